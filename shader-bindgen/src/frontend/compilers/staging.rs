//! The files that one run of a compiler reads: the sources themselves, or else copies of them.
//!
//! If any source must change, all are copied into a tree of the same shape, so that includes find
//! each other as they do among the originals.

use super::{
    paths::{LONG_PATH, for_tool, without_verbatim_prefix},
    scratch::Scratch,
};
use crate::{
    config::Tool,
    diagnostics::Problem,
    frontend::{
        job::{Edit, Job},
        scan::SourceFile,
    },
};
use std::{
    fs, io,
    path::{Component, MAIN_SEPARATOR, Path, PathBuf},
};

/// The paths to pass to the compiler.
pub(super) struct Staged {
    pub source: PathBuf,
    pub include_dirs: Vec<PathBuf>,
    /// Each folder as the compiler knows it and as the user does, the innermost first.
    renamed_folders: Vec<(PathBuf, PathBuf)>,
}

impl Staged {
    /// Makes the copies that are needed.
    pub fn new(
        tool: Tool,
        job: &Job,
        edits: &[Edit],
        has_debug_info: bool,
        scratch: &Scratch,
    ) -> Result<Self, Problem> {
        let source = &job.scan.files[0];
        let include_dirs = &job.options.include_dirs;
        let mut staged = Self {
            source: for_tool(tool, &job.file.path),
            include_dirs: Vec::new(),
            renamed_folders: Vec::new(),
        };
        let is_unfit = |file: &SourceFile| {
            let is_unfit_for_dxc = || {
                has_debug_info && needs_bom(tool, &file.text)
                    || cfg!(windows) && absolute(&file.path).as_os_str().len() > LONG_PATH
            };
            file.was_converted || tool == Tool::Dxc && is_unfit_for_dxc()
        };
        if !edits.is_empty() || job.scan.files.iter().any(is_unfit) {
            let mirror = Mirror::new(job, scratch);
            mirror.fill(tool, job, edits)?;
            staged.source = for_tool(tool, &mirror.copy_of(&source.path));
            for folder in include_dirs {
                staged.search(tool, &mirror.copy_of(folder), folder);
            }
            staged.rename(tool, &mirror.copy_of(source.folder()), source.folder());
            staged.rename(tool, &mirror.folder, &mirror.root);
            // The originals come last, for what was not copied.
            if job.options.syntax.has_preprocessor {
                staged.search(tool, source.folder(), source.folder());
            }
        }
        staged.rename(tool, source.folder(), source.folder());
        for folder in include_dirs {
            staged.search(tool, folder, folder);
        }
        staged.renamed_folders.sort_by_key(|(known, _)| std::cmp::Reverse(known.as_os_str().len()));
        Ok(staged)
    }

    fn search(&mut self, tool: Tool, folder: &Path, original: &Path) {
        self.include_dirs.push(for_tool(tool, folder));
        self.rename(tool, folder, original);
    }

    fn rename(&mut self, tool: Tool, folder: &Path, original: &Path) {
        let known = for_tool(tool, folder);
        // A plain relative path is as good as the original, and too short to be found in a message.
        if folder != original || known != original && known.starts_with("..") {
            self.renamed_folders.push((known, original.into()));
        }
    }

    /// The user's path for one that the compiler gave.
    pub fn original(&self, path: &Path) -> PathBuf {
        let path = path.strip_prefix(".").unwrap_or(path);
        let mut folders = self.renamed_folders.iter();
        let renamed = folders
            .find_map(|(known, original)| Some(original.join(path.strip_prefix(known).ok()?)));
        renamed.unwrap_or_else(|| path.into())
    }

    /// A compiler's messages with the user's paths.
    pub fn with_original_paths(&self, messages: &str) -> String {
        let mut messages = messages.to_owned();
        for (known, original) in &self.renamed_folders {
            let known = known.display();
            let original = original.join("");
            // DXC puts `./` before a relative path.
            for start in [format!(".{MAIN_SEPARATOR}{known}"), known.to_string()] {
                for separator in ['/', '\\'] {
                    let spelling = format!("{start}{separator}");
                    messages =
                        replace_at_word_start(&messages, &spelling, &original.to_string_lossy());
                }
            }
        }
        messages
    }
}

/// `../a/` also occurs within `../../a/`, where it is another folder.
fn replace_at_word_start(text: &str, from: &str, to: &str) -> String {
    let mut pieces = text.split(from);
    let mut replaced = pieces.next().unwrap_or_default().to_owned();
    for piece in pieces {
        let is_within_path = replaced.ends_with(['.', '/', '\\']);
        replaced.extend([if is_within_path { from } else { to }, piece]);
    }
    replaced
}

/// Without a BOM, DXC may decode a file in the system's code page.
fn needs_bom(tool: Tool, text: &str) -> bool {
    tool == Tool::Dxc && !text.is_ascii()
}

fn absolute(path: &Path) -> PathBuf {
    let path = Path::new(".").join(without_verbatim_prefix(path));
    std::path::absolute(&path).unwrap_or(path)
}

/// A folder that stands for the folder `root`.
struct Mirror {
    folder: PathBuf,
    root: PathBuf,
}

impl Mirror {
    /// The root lies as deep as it can, which keeps the copies' paths short.
    fn new(job: &Job, scratch: &Scratch) -> Self {
        let mut root = absolute(job.scan.files[0].folder());
        let mut most_levels_up = 0;
        for file in &job.scan.files {
            for path in [absolute(&file.path), absolute(&file.state.real_path)] {
                let shared = root.components().zip(path.components());
                let shared = shared.take_while(|(a, b)| a == b && *a != Component::ParentDir);
                root = shared.map(|(component, _)| component).collect();
            }
            let levels_up = file.path.components().filter(|part| *part == Component::ParentDir);
            most_levels_up = most_levels_up.max(levels_up.count());
        }
        // An include's `..` must not lead out of the mirror.
        for _ in 0..most_levels_up {
            root.pop();
        }
        // slangc names files by their real paths.
        let real = scratch.folder().canonicalize();
        let folder = absolute(real.as_deref().unwrap_or(scratch.folder())).join("copies");
        Self { folder, root }
    }

    fn fill(&self, tool: Tool, job: &Job, edits: &[Edit]) -> Result<(), Problem> {
        for file in &job.scan.files {
            let mut contents = Edit::apply(edits, file);
            if needs_bom(tool, &contents) {
                contents.insert(0, '\u{feff}');
            }
            let copy = self.copy_of(&file.path);
            let written = self.make_folder(file.folder()).and_then(|()| fs::write(&copy, contents));
            written.map_err(|error| Problem::io(&copy, "write it", &error))?;
        }
        Ok(())
    }

    /// Where the copy of a file or folder goes.
    fn copy_of(&self, original: &Path) -> PathBuf {
        let original = absolute(original);
        let (mut copy, rest) = match original.strip_prefix(&self.root) {
            Ok(rest) => (self.folder.clone(), rest),
            Err(_) => (self.folder.with_file_name("others"), &*original),
        };
        for component in rest.components() {
            match component {
                Component::Prefix(drive) => {
                    copy.push(drive.as_os_str().to_string_lossy().replace([':', '\\', '?'], ""));
                }
                Component::RootDir => {}
                other => copy.push(other),
            }
        }
        copy
    }

    /// Makes the copy of a folder, and of each folder on the way to it.
    fn make_folder(&self, original: &Path) -> io::Result<()> {
        let original = absolute(original);
        let copy = self.copy_of(&original);
        if copy.is_dir() {
            return Ok(());
        }
        let Some(parent) = original.parent().filter(|_| original != self.root) else {
            return fs::create_dir_all(copy);
        };
        self.make_folder(parent)?;
        // On Unix, `link/..` is the parent of the link's target, so a link must stay a link.
        #[cfg(unix)]
        if original.is_symlink() {
            let target = original.canonicalize()?;
            self.make_folder(&target)?;
            return std::os::unix::fs::symlink(self.copy_of(&target), copy);
        }
        fs::create_dir_all(copy)
    }
}
