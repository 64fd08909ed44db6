# Warns of what the next lock would break, and of a floor in pyproject.toml that has become false.
name: Other versions

on:
  schedule:
    - cron: "17 4 1 * *"
  workflow_dispatch:

permissions:
  contents: read

jobs:
  tests:
    name: ${{ matrix.name }}
    runs-on: ubuntu-latest
    timeout-minutes: 30
    strategy:
      fail-fast: false
      matrix:
        include:
          - name: newest
            python: "3.x"
          - name: newest, past our caps
            python: "3.x"
            overrides: anywidget jupyterhub jupyterlab nbgrader
          - name: floors
            python: "3.11"
            resolution: lowest-direct
            overrides: pyparsing<3.3  # it warns matplotlib 3.10.0, unseen except by strict tests
            # The notebooks and the hub are tested against the lock's versions.
            tests: >-
              statkit tests/comparison tests/data tests/fitting tests/formulas tests/methods
              tests/plots tests/teaching tests/test_report.py
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-python@v6
        with:
          python-version: ${{ matrix.python }}
      - name: Let bubblewrap sandbox the grading
        run: |
          sudo apt-get update -qq && sudo apt-get install -y -qq bubblewrap
          sudo sysctl -w kernel.apparmor_restrict_unprivileged_userns=0
      - name: Install without the lock
        run: |
          python -m pip install -c constraints.txt uv
          echo "${{ matrix.overrides }}" | tr ' ' '\n' > "$RUNNER_TEMP/overrides.txt"
          uv pip install --system --override "$RUNNER_TEMP/overrides.txt" -e ".[test]" \
            --resolution ${{ matrix.resolution || 'highest' }}
      - run: pytest -q -n auto --dist loadscope ${{ matrix.tests }}
      - run: statkit build 07
