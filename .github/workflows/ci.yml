name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

concurrency:
  group: ${{ github.workflow }}-${{ github.ref }}
  cancel-in-progress: true

env:
  RUSTUP_TOOLCHAIN: 1.95.0

jobs:
  linux:
    runs-on: ubuntu-latest
    # The tasks install packages by the names that they have on Debian 12.
    container: rust:1.95.0-bookworm
    timeout-minutes: 90
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-node@v4
        with:
          node-version: 20
      - uses: mamba-org/setup-micromamba@v2
        with:
          init-shell: none
      - name: Set up Rust and git
        run: |
          rustup component add clippy rustfmt
          git config --global --add safe.directory "$GITHUB_WORKSPACE"
      - run: .ci/run
      - uses: actions/upload-artifact@v4
        with:
          name: built-on-linux
          path: target/dist

  windows:
    runs-on: windows-latest
    timeout-minutes: 90
    steps:
      - name: Keep line endings as they are committed
        run: git config --global core.autocrlf false
      - uses: actions/checkout@v4
      - run: rustup toolchain install $env:RUSTUP_TOOLCHAIN --profile minimal
      - uses: mamba-org/setup-micromamba@v2
        with:
          init-shell: none
      # The runner has no GPU, and Windows alone offers only OpenGL 1.1. Its own opengl32.dll loads this driver.
      - name: Install Mesa as the OpenGL driver
        run: |
          $PSNativeCommandUseErrorActionPreference = $true
          micromamba create --yes --channel conda-forge --prefix "$env:RUNNER_TEMP\mesa" mesa-llvmpipe
          $driver = Get-Item "$env:RUNNER_TEMP\mesa\Library\bin\libgallium_wgl.dll"
          Add-Content $env:GITHUB_PATH $driver.DirectoryName
          $key = 'HKLM\SOFTWARE\Microsoft\Windows NT\CurrentVersion\OpenGLDrivers\MSOGL'
          reg add $key /f /v DLL /t REG_SZ /d $driver.FullName
          reg add $key /f /v DriverVersion /t REG_DWORD /d 1
          reg add $key /f /v Flags /t REG_DWORD /d 1
          reg add $key /f /v Version /t REG_DWORD /d 2
      - run: cargo test --workspace --locked --no-fail-fast
      - run: cargo xtask dist --windows --check
        if: ${{ !cancelled() }}
      - uses: actions/upload-artifact@v4
        with:
          name: built-on-windows
          path: target/dist
