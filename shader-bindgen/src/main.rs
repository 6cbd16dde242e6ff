//! The `shader-bindgen` command.

fn main() -> std::process::ExitCode {
    shader_bindgen::run_command()
}
