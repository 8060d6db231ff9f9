# Tests, then builds the wheel and the VS Code packages. A tag makes a draft release of them.
name: Release

on:
  push:
    tags: ["v*"]
  workflow_dispatch:

permissions:
  contents: read

jobs:
  checks:
    runs-on: ubuntu-latest
    container: python:3.11-bookworm
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v5
      - run: git config --global --add safe.directory "$GITHUB_WORKSPACE"
      - uses: actions/setup-node@v5
        with:
          node-version: 20
      - uses: mamba-org/setup-micromamba@v2
        with:
          micromamba-binary-path: /usr/local/bin/micromamba
          init-shell: none
      - run: .ci/run

  packages:
    needs: checks
    strategy:
      fail-fast: false
      matrix:
        # The oldest Ubuntu, since a package needs the glibc that it was built with.
        os: [ubuntu-22.04, ubuntu-22.04-arm, macos-latest, windows-latest]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 60
    env:
      FILES: ${{ github.server_url }}/${{ github.repository }}/raw/${{ github.sha }}
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-python@v6
        with:
          python-version: "3.11"
      - uses: actions/setup-node@v5
        with:
          node-version: 20
      - run: pip install -c .ci/constraints.txt ".[neural,test]" build pyinstaller
      # What .ci/wine runs, and the neural model's tests, which Wine cannot run.
      - run: >-
          pytest -m 'not neural' tests/test_{windows,frozen_server}.py tests/{server,builder,released,neural}
          tests/models/{discovery,personal,reading,workspace,test_*.py}
      - run: python editors/vscode/build.py --files-url "$FILES"
      - run: python editors/vscode/build.py --no-neural --files-url "$FILES"
      - if: matrix.os == 'ubuntu-22.04'
        run: |
          python -m build
          python editors/vscode/build.py --no-server --files-url "$FILES"
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.os }}
          path: dist/
          compression-level: 0

  release:
    if: github.ref_type == 'tag'
    needs: packages
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v5
        with:
          path: dist
          merge-multiple: true
      - run: gh release create "$GITHUB_REF_NAME" dist/* --draft --title "$GITHUB_REF_NAME" --notes "See CHANGELOG.md."
        env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}
