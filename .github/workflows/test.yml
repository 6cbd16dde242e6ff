name: test
on: [push, pull_request]
permissions:
  contents: read

jobs:
  test:
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v4
        with:
          # A test reads the last release's manual from the history.
          fetch-depth: 0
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
      - name: Install DXC
        working-directory: ${{ runner.temp }}
        env:
          ARCHIVE: v1.8.2505.1/linux_dxc_2025_07_14.x86_64.tar.gz
          SHA256: f2213da1fc99dc8778c8823078e16ba97c7f80f86a1d4520ab1adf4b462bc48c
        run: |
          curl --fail --silent --show-error --location --output dxc.tar.gz \
            "https://github.com/microsoft/DirectXShaderCompiler/releases/download/$ARCHIVE"
          echo "$SHA256  dxc.tar.gz" | sha256sum --check
          mkdir dxc
          tar -xzf dxc.tar.gz -C dxc
          chmod +x dxc/bin/dxc
          dxc/bin/dxc --version
      - run: scripts/test
        env:
          SHADER_BINDGEN_DXC: ${{ runner.temp }}/dxc/bin/dxc
          CURRENT_DXC: ${{ runner.temp }}/dxc/bin/dxc
          SPIRV_CORPUS: ${{ runner.temp }}/corpus

  windows:
    runs-on: windows-2025
    steps:
      - uses: actions/checkout@v4
      - run: cargo build --locked -p example-app
