//! Running what `tests/releases/0.1.0` holds, in a copy of it.

use crate::{project::Project, repository, tools};
use std::{path::PathBuf, process::Command};

/// A path in the release's folder.
pub fn held(path: &str) -> PathBuf {
    repository("tests/releases/0.1.0").join(path)
}

pub fn copy() -> Project {
    let project = Project::default();
    project.copy(&held(""), ".");
    project
}

/// Has `program`, the release's `build.rs`, write `output/` again where no compiler can be found.
/// Returns the kinds of its warnings.
pub fn regenerate_without_compilers(program: &str, project: &Project) -> String {
    let mut command = Command::new(program);
    tools::succeed(command.arg("outputs").current_dir(project.path("")).env_clear().env("PATH", ""))
}
