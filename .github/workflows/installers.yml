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
        os: [ubuntu-22.04, windows-latest, macos-latest]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.11"
      - name: Install OpenMP, which the app then carries
        if: runner.os == 'macOS'
        run: brew install libomp
      - name: Install Inno Setup
        if: runner.os == 'Windows'
        run: choco install innosetup --no-progress --yes
      - name: Build, run the frozen app's self-test, and package
        run: python packaging/launch.py build
      - name: Check the package in a minimal Debian
        if: runner.os == 'Linux'
        run: |
          sudo apt-get install --yes debootstrap debian-archive-keyring
          sudo packaging/linux/check-release.sh dist/*.deb
      - uses: actions/upload-artifact@v4
        with:
          name: precedent-${{ runner.os }}
          if-no-files-found: error
          path: |
            dist/*.deb
            dist/*.tar.gz
            dist/*-setup.exe
            dist/*.dmg
