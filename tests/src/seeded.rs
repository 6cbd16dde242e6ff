//! What the seeded tests of constants and of histories share.

use crate::tools;
use std::{
    path::{Path, PathBuf},
    process::Command,
};

/// A language, as one family of compilers reads it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Dialect {
    Glsl,
    HlslByDxc,
    HlslByGlslang,
    Slang,
}

impl Dialect {
    pub fn compute_extension(self) -> &'static str {
        match self {
            Self::Glsl => "comp",
            Self::HlslByDxc | Self::HlslByGlslang => "comp.hlsl",
            Self::Slang => "comp.slang",
        }
    }
}

#[derive(Clone, Debug)]
pub struct Compiler {
    pub dialect: Dialect,
    /// As `--tool` names it.
    pub tool: &'static str,
    pub path: PathBuf,
}

impl Compiler {
    /// The current release, where the tests have two.
    pub fn find(dialect: Dialect, tool: &'static str) -> Result<Self, String> {
        let path = match tool {
            "dxc" => tools::dxc(),
            "slangc" => tools::slangc(),
            _ => tools::current(tool),
        }?;
        Ok(Self { dialect, tool, path })
    }

    /// The distribution's release of glslc or glslang.
    pub fn older(&self) -> Result<Self, String> {
        let program = if self.tool == "glslang" { "glslangValidator" } else { self.tool };
        Ok(Self { path: tools::on_path(program)?, ..self.clone() })
    }

    /// A verb of some release of the command, in a folder, where it finds no other compiler.
    pub fn command(&self, program: &Path, verb: &str, folder: &Path) -> Command {
        let mut command = Command::new(program);
        if self.tool != "dxc" {
            command.env_clear().env("PATH", "");
        }
        // Cargo sets `OUT_DIR` for some tests, and that would switch a cache on.
        command.env_remove("OUT_DIR").current_dir(folder).args([verb, "shaders"]);
        command.arg(format!("--tool={}={}", self.tool, self.path.display()));
        command
    }
}

/// The path of today's command.
pub fn own_command() -> PathBuf {
    tools::command().get_program().into()
}

/// Removes ever shorter runs of items, for as long as the rest still fails.
pub fn shrink<T: Clone>(mut items: Vec<T>, fails: impl Fn(&[T]) -> bool) -> Vec<T> {
    let mut run = items.len();
    while run > 1 {
        run = run.div_ceil(2);
        let mut end = items.len();
        while end > 0 {
            let start = end.saturating_sub(run);
            let rest = [&items[..start], &items[end..]].concat();
            if fails(&rest) {
                items = rest;
            }
            end = start;
        }
    }
    items
}
