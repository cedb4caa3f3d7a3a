name: Checks

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

concurrency:
  group: ${{ github.workflow }}-${{ github.ref }}
  cancel-in-progress: true

defaults:
  run:
    shell: bash

env:
  PYWEKA_PS_CACHE: ${{ github.workspace }}/build/cache
  HF_HOME: ${{ github.workspace }}/build/cache/huggingface

jobs:
  tests:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-latest, macos-latest, windows-latest]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-python@v6
        with:
          python-version: "3.13"
      - uses: actions/setup-java@v5
        with:
          distribution: temurin
          java-version: "21"
      - uses: actions/cache@v4
        with:
          path: build/cache
          key: downloads-${{ runner.os }}-${{ hashFiles('pyweka_ps/data/loading/sources.tsv', 'pyweka_ps/meka/_release.py') }}
      - name: Install what the tests of windows and reports need
        if: runner.os == 'Linux'
        run: |
          sudo apt-get update -qq
          sudo apt-get install -y -qq --no-install-recommends xvfb xdotool texlive-latex-base texlive-latex-recommended libreoffice-calc-nogui
      - name: Set up
        run: |
          python tests/run --version
          python -c 'import os; print(os.path.abspath(".venv/Scripts" if os.name == "nt" else ".venv/bin"))' >> "$GITHUB_PATH"
      - name: Download the benchmark sets
        run: |
          folder=$(python tests/download_data.py)
          echo "PYWEKA_PS_DATA=$folder" >> "$GITHUB_ENV"
      # The text data sets cannot be downloaded as they are, and under CI their tests would fail.
      - name: Test
        run: env -u CI python tests/run --slow --quiet
      - name: Build the site
        run: sphinx-build -W -E docs build/site
      - name: Lint
        if: runner.os == 'Linux'
        run: .ci/lint

  versions:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-latest, macos-latest, windows-latest]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-python@v6
        with:
          python-version: "3.13"
      - uses: mamba-org/setup-micromamba@v2
        with:
          init-shell: none
      - name: Test the oldest and the newest versions
        run: python tests/versions
