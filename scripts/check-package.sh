#!/usr/bin/env bash
# Installs the package in a temporary directory outside the checkout and runs test/consumer against it, first
# alone and then with its optional packages.
# `pack` installs a tarball of the working tree; `git` installs the last commit. The default is both.
set -euo pipefail
cd "$(dirname "$0")/.."
root=$PWD
temp_directory=$(mktemp -d)
trap 'rm -rf "$temp_directory"' EXIT

install_packages() { npm install --prefer-offline --no-audit --no-fund "$@"; }
measure_megabytes() { du -sk "$1" | awk '{ printf "%.0f MB", $1 * 1024 / 1e6 }'; }

for method in ${@:-pack git}; do
  case $method in
    pack)
      npm pack --silent --pack-destination "$temp_directory" >/dev/null
      package=$(echo "$temp_directory"/*.tgz)
      ;;
    git) package="git+file://$root#$(git rev-parse HEAD)" ;;
    *) echo "Usage: $0 [pack] [git]" >&2 && exit 2 ;;
  esac
  echo "Installing from $package"
  cp -R test/consumer "$temp_directory/$method"
  cp test/cases/footnotes.html src/formats/documents/fixtures/{report.pdf,scan.png} "$temp_directory/$method"
  node test/write-samples.ts "$temp_directory/$method/samples"
  (
    cd "$temp_directory/$method"
    install_packages "$package"
    echo "Installed size: $(measure_megabytes node_modules), of which Unhusk itself is $(measure_megabytes node_modules/unhusk)"
    install_packages @types/node@26
    "$root/node_modules/.bin/tsc"
    node --test --test-reporter=spec consumer.js
    install_packages bullmq ioredis tesseract-wasm @tesseract.js-data/eng
    node --test --test-reporter=spec optional.js
  )
done
