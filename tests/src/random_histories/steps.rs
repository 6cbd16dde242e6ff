//! What happens to a project between two builds.

use crate::{project::Project, seeded::Compiler, tools};
use std::{fs, io, os::unix::fs::symlink, path::PathBuf, process::Command};

/// In every file, the digit after these two may be changed.
pub const DIAL: &str = "70";

#[derive(Clone, Debug)]
pub enum Step {
    /// Puts a new file in the place of whatever is there.
    Write {
        path: String,
        text: String,
    },
    /// Changes one digit in place, and so keeps the size. Some tools keep the time too.
    Edit {
        path: String,
        dial: usize,
        keeps_time: bool,
    },
    Rename {
        from: String,
        to: String,
    },
    Delete {
        path: String,
    },
    Link {
        path: String,
        target: PathBuf,
    },
    /// Has slangc make a `.slang-module`.
    Precompile {
        path: String,
        text: String,
    },
    /// The flags of all later builds.
    Flags(Vec<String>),
}

impl Step {
    /// Does nothing to a file that is not there, as in a history that has been shortened.
    pub fn apply(&self, project: &Project, compiler: &Compiler, flags: &mut Vec<String>) {
        match self.try_apply(project, compiler, flags) {
            Err(error) if error.kind() != io::ErrorKind::NotFound => panic!("{self:?}: {error}"),
            _ => {}
        }
    }

    fn try_apply(
        &self,
        project: &Project,
        compiler: &Compiler,
        flags: &mut Vec<String>,
    ) -> io::Result<()> {
        let draft = project.path("draft");
        match self {
            Self::Write { path, text } => {
                fs::rename(project.write("draft", text), project.path(path))
            }
            Self::Edit { path, dial, keeps_time } => {
                let path = project.path(path);
                let time = fs::metadata(&path)?.modified()?;
                fs::write(&path, turn(&fs::read_to_string(&path)?, *dial))?;
                if *keeps_time { fs::File::open(path)?.set_modified(time) } else { Ok(()) }
            }
            Self::Rename { from, to } => fs::rename(project.path(from), project.path(to)),
            Self::Delete { path } => fs::remove_file(project.path(path)),
            Self::Link { path, target } => {
                symlink(project.path("").join(target), &draft)?;
                fs::rename(draft, project.path(path))
            }
            Self::Precompile { path, text } => {
                let mut slangc = Command::new(&compiler.path);
                // The module names its source by a path from the working folder.
                slangc.current_dir(project.path("")).arg(project.write("elsewhere/m.slang", text));
                tools::succeed(slangc.arg("-o").arg(project.path(path)));
                Ok(())
            }
            Self::Flags(new) => {
                flags.clone_from(new);
                Ok(())
            }
        }
    }
}

fn turn(text: &str, dial: usize) -> Vec<u8> {
    let places: Vec<_> = text.match_indices(DIAL).map(|(at, _)| at + DIAL.len()).collect();
    let mut bytes = text.as_bytes().to_vec();
    if let Some(place) = dial.checked_rem(places.len()) {
        bytes[places[place]] = b'1' + (bytes[places[place]] - b'0') % 6;
    }
    bytes
}
