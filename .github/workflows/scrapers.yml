# Publishers change their pages without notice, so the built-in scrapers are tried on them every day.
name: Scrapers

on:
  schedule:
    - cron: "17 5 * * *"
  workflow_dispatch:

permissions:
  contents: read

jobs:
  live:
    runs-on: ubuntu-latest
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v7
      - uses: actions/setup-node@v7
        with:
          node-version: 26
      - run: npm ci --ignore-scripts && npm run build
      - run: node dist/cli.js scrape lint scrapers
      - run: node dist/cli.js scrape test scrapers --live
