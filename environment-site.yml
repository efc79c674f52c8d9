# What only the website and its tests need: npm, to fetch the scripts in package.json,
# and a linter for the workflow.
name: credible
channels:
  - conda-forge
dependencies:
  - actionlint=1.7
  - nodejs=24
