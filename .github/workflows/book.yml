# Tests every change, publishes main to Pages, and each week tries the newest dependencies.
name: Book

on:
  push:
    branches: [main]
  pull_request:
  schedule:
    - cron: "17 4 * * 1"
  workflow_dispatch:

permissions:
  contents: read

jobs:
  test:
    name: Test (${{ github.event_name == 'schedule' && 'newest' || 'locked' }} dependencies)
    runs-on: ubuntu-24.04 # its image has Chrome
    timeout-minutes: 90
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: mamba-org/setup-micromamba@v2
      - name: Move the lock to the newest releases
        if: github.event_name == 'schedule'
        run: |
          make .conda/ready
          make lock UPGRADE=--upgrade
          git diff requirements.lock
      - run: make test
      - if: github.ref == 'refs/heads/main' && github.event_name != 'schedule'
        uses: actions/upload-pages-artifact@v4
        with:
          path: _build/html

  publish:
    if: github.ref == 'refs/heads/main' && github.event_name != 'schedule'
    needs: test
    runs-on: ubuntu-24.04
    concurrency: pages
    permissions:
      pages: write
      id-token: write
    environment:
      name: github-pages
      url: ${{ steps.deployment.outputs.page_url }}
    steps:
      - id: deployment
        uses: actions/deploy-pages@v4
