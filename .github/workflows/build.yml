# Tests on the pinned Electron, and builds the installers. It publishes nothing.
#
# Left to .ci/run: `npm run test:servers`, `npm run test:browser` and the specs that need mail or calendar servers or
# other people's files. The tests are written for Linux, so on macOS and Windows the installers are built and not started.
name: Build

on:
  push:
    branches: [main]
    tags: ['v*']
  pull_request:

permissions:
  contents: read

concurrency:
  group: ${{ github.workflow }}-${{ github.ref }}
  cancel-in-progress: ${{ github.event_name == 'pull_request' }}

defaults:
  run:
    shell: bash

env:
  AWS_EC2_METADATA_DISABLED: 'true'

jobs:
  core:
    runs-on: ubuntu-24.04
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v5
        with: { persist-credentials: false }
      - uses: actions/setup-node@v5
        with: { node-version: 24, cache: npm }
      - run: npm ci
      - run: npm run lint
      - run: npm run typecheck
      - run: npm test
      - run: npm run test:install

  desktop:
    runs-on: ubuntu-24.04
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v5
        with: { persist-credentials: false }
      - uses: actions/setup-node@v5
        with: { node-version: 24, cache: npm }
      - name: Install a desktop
        run: |
          sudo apt-get update -qq
          sudo apt-get install -y -qq --no-install-recommends \
            xvfb xauth openbox dunst dbus dbus-x11 libnotify4 gnome-keyring libsecret-1-0 xdotool fonts-inter
          # Chromium's sandbox needs user namespaces, which Ubuntu keeps from programs that are not installed.
          sudo sysctl kernel.apparmor_restrict_unprivileged_userns=0
      - run: npm ci
      - run: npx --no install-electron
      - name: Test the window
        run: |
          mapfile -t specs < <(grep -LE 'real-world|mail/servers|calendar/server|WD_SHARED' test/{desktop,screens}/*.spec.ts)
          .github/on-desktop npm run test:desktop -- "${specs[@]}"
      - name: Test the package
        run: .github/on-desktop npm run test:package

  installers:
    needs: [core, desktop]
    strategy:
      fail-fast: false
      matrix:
        os: [macos-15, windows-2025, ubuntu-24.04]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v5
        with: { persist-credentials: false }
      # With no cache, so that nothing another run wrote can end up in an installer.
      - uses: actions/setup-node@v5
        with: { node-version: 24, package-manager-cache: false }
      - run: npm ci
      - if: github.ref_type != 'tag'
        run: npm run package
      - name: Package, and sign if there are certificates
        if: github.ref_type == 'tag'
        env:
          CSC_LINK: ${{ runner.os == 'macOS' && secrets.MAC_CERTIFICATE || '' }}
          CSC_KEY_PASSWORD: ${{ runner.os == 'macOS' && secrets.MAC_CERTIFICATE_PASSWORD || '' }}
          APPLE_ID: ${{ runner.os == 'macOS' && secrets.APPLE_ID || '' }}
          APPLE_APP_SPECIFIC_PASSWORD: ${{ runner.os == 'macOS' && secrets.APPLE_APP_SPECIFIC_PASSWORD || '' }}
          APPLE_TEAM_ID: ${{ runner.os == 'macOS' && secrets.APPLE_TEAM_ID || '' }}
          WIN_CSC_LINK: ${{ runner.os == 'Windows' && secrets.WINDOWS_CERTIFICATE || '' }}
          WIN_CSC_KEY_PASSWORD: ${{ runner.os == 'Windows' && secrets.WINDOWS_CERTIFICATE_PASSWORD || '' }}
        run: |
          # electron-builder would take an empty value for the path of a certificate.
          [ -n "$CSC_LINK" ] || unset CSC_LINK
          [ -n "$WIN_CSC_LINK" ] || unset WIN_CSC_LINK
          npm run package
      - uses: actions/upload-artifact@v4
        with:
          name: who-decides-${{ runner.os }}
          path: |
            dist/*.dmg
            dist/*.exe
            dist/*.deb
            dist/*.AppImage
          if-no-files-found: error
