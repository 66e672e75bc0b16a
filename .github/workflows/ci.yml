# The tests that need only Node, the API suite in a desktop VS Code, and a VSIX for each platform.
# Tests on real footage skip here, since its licences keep it out of the repository.
name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

env:
  ORT_DISABLE_TELEMETRY: '1'

jobs:
  test:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-latest, windows-latest, macos-latest]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-node@v5
        with:
          node-version: 20
          cache: npm
      - run: npm ci
      - if: runner.os == 'Linux'
        run: npm run lint && npm run typecheck
      - run: npm test
      - run: ${{ runner.os == 'Linux' && 'xvfb-run -a' || '' }} npm run test:desktop

  package:
    strategy:
      fail-fast: false
      matrix:
        target: [linux-x64, linux-arm64, win32-x64, win32-arm64, darwin-arm64]
    runs-on: ubuntu-latest
    timeout-minutes: 15
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-node@v5
        with:
          node-version: 20
          cache: npm
      - run: npm ci
      - run: npm run package -- --target ${{ matrix.target }}
      - uses: actions/upload-artifact@v4
        with:
          name: retac-debugger-${{ matrix.target }}
          path: '*.vsix'
          if-no-files-found: error
