name: Installers

on:
  push:
    tags: ["v*"]
  workflow_dispatch:

permissions:
  contents: read

jobs:
  build:
    strategy:
      fail-fast: false
      matrix:
        # Not the latest: a build needs the glibc, or the macOS, that it was made on.
        os: [ubuntu-22.04, windows-latest, macos-15]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version-file: .python-version
      - name: Install OpenMP, which the app then carries
        if: runner.os == 'macOS'
        run: brew install libomp
      - name: Install NSIS
        if: runner.os == 'Windows'
        run: choco install nsis --no-progress --yes
      - name: Build, run the frozen app's self-test, and package
        run: python packaging/launch.py build
      - name: Check the package in a minimal Debian
        if: runner.os == 'Linux'
        run: |
          sudo apt-get install --yes debootstrap debian-archive-keyring
          sudo packaging/linux/check-release.sh dist/*.deb
      - name: Install, use and uninstall the packages
        if: runner.os == 'Windows'
        run: python packaging/launch.py test tests/release/windows_trials.py
      - uses: actions/upload-artifact@v4
        with:
          name: precedent-${{ runner.os }}
          if-no-files-found: error
          path: |
            dist/*.deb
            dist/*.tar.gz
            dist/*-setup.exe
            dist/*-portable.zip
            dist/*.dmg
