name: CI
on:
  push:
    branches: [main]
  pull_request:
permissions:
  contents: read
jobs:
  ci:
    runs-on: ubuntu-latest
    # The system tests install Debian's Chromium and Slurm, and run Slurm as root.
    container: debian:12
    timeout-minutes: 90
    steps:
      - run: apt-get update && apt-get install --yes --no-install-recommends git ca-certificates
      - uses: actions/checkout@v4
      - uses: actions/cache@v4
        with:
          path: ~/.cache/nacre
          key: nacre-${{ github.sha }}
          restore-keys: nacre-
      - run: .ci/run
