name: CI

on:
  pull_request:
  workflow_call:

permissions:
  contents: read

jobs:
  test:
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v5
      - uses: mamba-org/setup-micromamba@v2
      # The lab needs Debian 12's packages, user namespaces and, for its node, root.
      - run: >-
          docker run --privileged --volume "$PWD:/bowline" --workdir /bowline
          --volume "$MAMBA_EXE:/usr/local/bin/micromamba:ro" node:20-bookworm
          sh -c 'git config --global safe.directory "*" && apt-get update && apt-get install -y iproute2 tmux && .ci/run'
