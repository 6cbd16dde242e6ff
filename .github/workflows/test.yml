name: test
on: [push, pull_request]
permissions:
  contents: read

jobs:
  test:
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v4
      - uses: mamba-org/setup-micromamba@v2
      - name: Fetch the corpus
        run: |
          fetch() {
            git clone --quiet "https://github.com/$1" "$RUNNER_TEMP/clone-$4"
            git -C "$RUNNER_TEMP/clone-$4" checkout --quiet "$2"
            mkdir -p "$RUNNER_TEMP/corpus"
            mv "$RUNNER_TEMP/clone-$4/$3" "$RUNNER_TEMP/corpus/$4"
          }
          fetch KhronosGroup/SPIRV-Reflect 3954c1e tests spirv-reflect
          fetch PENGUINLIONG/spirq-rs 6770484 assets spirq
          find "$RUNNER_TEMP/corpus" -name '*.spv' | while read -r module; do
            [ -e "$module.yaml" ] || [ -e "$module.json" ] || rm "$module"
          done
      - run: scripts/test
        env:
          SPIRV_CORPUS: ${{ runner.temp }}/corpus
