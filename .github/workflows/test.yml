name: Tests

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  # Everything: the linter, the type checker, all tests with Chromium and Redis, and the installed package.
  linux:
    runs-on: ubuntu-latest
    container:
      image: node:26
      options: --init
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v7
      - run: git config --global --add safe.directory '*'
      - run: bash .ci/run

  # The code that depends on the operating system: files, locks, sockets and threads.
  portability:
    strategy:
      fail-fast: false
      matrix:
        os: [macos-latest, windows-latest]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 60
    steps:
      - run: git config --global core.autocrlf false
      - uses: actions/checkout@v7
      - uses: actions/setup-node@v7
        with:
          node-version: 26
      - run: npm ci --ignore-scripts
      - run: npm run build
      - run: >-
          npx vitest run src/core src/formats src/jobs/batch src/runtime/storage src/runtime/workers
          test/cli.test.ts test/contract.test.ts test/run
