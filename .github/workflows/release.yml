# Builds the program that needs no Python, tests it, and drafts a release for a tag such as v1.2.0.
name: Release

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
        include:
          # A Linux build runs only where the C library is at least as new as the builder's.
          - { runner: ubuntu-22.04, name: linux-x64, scripts: bin, archive: gztar }
          - { runner: macos-latest, name: macos-arm64, scripts: bin, archive: gztar }
          - { runner: windows-latest, name: windows-x64, scripts: Scripts, archive: zip }
    runs-on: ${{ matrix.runner }}
    timeout-minutes: 30
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-python@v6
        with:
          python-version: "3.13"
      - name: Build
        run: |
          python -m venv .platforms/app
          .platforms/app/${{ matrix.scripts }}/python -m pip install '.[app]'
          .platforms/app/${{ matrix.scripts }}/pyinstaller --noconfirm scripts/app/memport.spec
          cp LICENSE dist/memport/
      - name: Test
        run: |
          python -m pip install '.[dev]'
          python -m pytest -q -m program tests/program
      - name: Pack
        shell: python
        run: |
          import shutil
          shutil.make_archive("release/memport-${{ matrix.name }}", "${{ matrix.archive }}", "dist", "memport")
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.name }}
          path: release/

  release:
    if: github.ref_type == 'tag'
    needs: build
    runs-on: ubuntu-latest
    timeout-minutes: 10
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v5
        with:
          path: release
          merge-multiple: true
      - name: Draft the release
        env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}
        run: gh release create "$GITHUB_REF_NAME" release/* --draft --verify-tag --generate-notes
