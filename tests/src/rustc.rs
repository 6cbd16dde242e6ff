//! Compiling generated code with rustc, against libraries that are built once.

use crate::{repository, tools};
use std::{path::Path, process::Command, sync::OnceLock};

/// The crates that a program may name.
#[derive(Clone, Copy)]
pub enum Libraries {
    /// bytemuck without features: all that generated code needs by default.
    Plain,
    /// Also ash and headless-vulkan.
    Vulkan,
    /// bytemuck and encase.
    Encase,
    /// Those of `Vulkan`, wgpu, sdl3, the math libraries, serde, bytemuck's derives and our crates.
    All,
}

impl Libraries {
    /// rustc, rustdoc or clippy-driver on a source, with these libraries.
    pub fn command(self, program: &str, source: &Path) -> Command {
        let mut command = Command::new(program);
        command.arg(source).args(self.flags());
        command
    }

    fn flags(self) -> &'static [String] {
        static FLAGS: [OnceLock<Vec<String>>; 4] = [const { OnceLock::new() }; 4];
        FLAGS[self as usize].get_or_init(|| {
            // encase's derive needs more of syn, so with it much of the rest would be built twice.
            let features = ["", "vulkan", "encase", "math,ours,sdl3,vulkan,wgpu"][self as usize];
            let mut cargo = tools::cargo(&repository("tests/libraries"), "outside");
            let messages = tools::succeed(cargo.args([
                "build",
                "--locked",
                "--message-format=json",
                &format!("--features={features}"),
            ]));
            let wanted = [
                "ash",
                "bytemuck",
                "encase",
                "glam",
                "half",
                "headless_vulkan",
                "mint",
                "nalgebra",
                "pollster",
                "sdl3",
                "serde",
                "serde_json",
                "shader_bindgen",
                "spirv_reflect_core",
                "wgpu",
            ];
            let mut flags =
                vec![format!("-Ldependency={}", tools::target_dir("outside/debug/deps").display())];
            flags.extend(tools::sdl3().map(|folder| format!("-Lnative={}", folder.display())));
            for message in messages
                .lines()
                .map(|line| serde_json::from_str::<serde_json::Value>(line).unwrap())
                .filter(|message| message["reason"] == "compiler-artifact")
            {
                if let Some(name) =
                    message["target"]["name"].as_str().filter(|name| wanted.contains(name))
                {
                    flags.push(format!(
                        "--extern={name}={}",
                        message["filenames"][0].as_str().unwrap()
                    ));
                }
            }
            flags
        })
    }
}

/// Runs rustc, rustdoc or clippy-driver. The error is the start of what it printed.
pub fn compile(
    libraries: Libraries,
    program: &str,
    source: &Path,
    flags: &[&str],
) -> Result<(), String> {
    let mut command = libraries.command(program, source);
    command.args(flags);
    if !flags.contains(&"--edition") {
        command.arg("--edition=2024");
    }
    let output = command.output().unwrap();
    if output.status.success() {
        Ok(())
    } else {
        Err(tools::text(&output).chars().take(6000).collect())
    }
}
