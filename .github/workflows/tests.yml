name: tests

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  wheel:
    strategy:
      fail-fast: false
      matrix:
        system: [ubuntu-latest, macos-latest, windows-latest]
    runs-on: ${{ matrix.system }}
    timeout-minutes: 60
    defaults:
      run:
        shell: bash
    env:
      PYTHONUTF8: "1"
    steps:
      - name: Keep the line ends of the repository
        run: git config --global core.autocrlf false
      - uses: actions/checkout@v5
      - uses: actions/setup-python@v6
        with:
          python-version: "3.11"
      - uses: actions/setup-java@v5
        with:
          distribution: temurin
          java-version: "17"
      - name: Build the wheel
        run: |
          python -m pip install build
          python -m build
      - name: Install it
        run: |
          wheels=(dist/*.whl)
          python -m pip install "${wheels[0]}[test,all]"
          # The tests import the package from the checkout, so the wheel's files go there too.
          python -m zipfile --extract "${wheels[0]}" .
      - name: Test it
        run: python -m pytest --numprocesses auto --dist worksteal -m "not long"
      - uses: actions/upload-artifact@v4
        with:
          name: wheel-${{ matrix.system }}
          path: dist/*.whl
