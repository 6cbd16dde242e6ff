//! Putting the result on disk, so that the old output or the new one is always whole.

mod cargo;
mod print;
mod print_cache;

pub(crate) use cargo::tell_cargo;
pub(crate) use print::print;
pub(crate) use print_cache::PrintCache;

use crate::{config::OutputSettings, diagnostics::Problem, model::plan::EmbeddedFile};
use std::{
    collections::HashSet,
    env, fs,
    path::{Path, PathBuf},
    process,
    sync::atomic::{AtomicUsize, Ordering},
};

pub(crate) struct Output {
    pub rust: String,
    pub embedded: Vec<EmbeddedFile>,
}

/// The Rust file's path. What it embeds lies in a folder beside it.
pub(crate) struct Destination(PathBuf);

impl Destination {
    pub fn of(settings: &OutputSettings) -> Result<Self, Problem> {
        let in_cargo = || Some(Path::new(&env::var_os("OUT_DIR")?).join(&settings.file_name));
        settings.path.clone().or_else(in_cargo).map(Self).ok_or_else(|| {
            Problem::in_settings(
                "OUT_DIR is not set",
                "call `generate` from build.rs, or give a path with `.output(..)`",
            )
        })
    }

    pub fn path(&self) -> &Path {
        &self.0
    }

    pub fn folder_name(&self) -> String {
        format!("{}.embedded", self.0.file_stem().unwrap_or_default().to_string_lossy())
    }

    pub fn folder(&self) -> PathBuf {
        self.0.with_file_name(self.folder_name())
    }

    /// The Rust file comes last and in one step, so it never names a file that is not there.
    pub fn write(&self, output: &Output) -> Result<(), Problem> {
        let folder = self.folder();
        for EmbeddedFile { name, bytes } in &output.embedded {
            replace(&folder.join(name), bytes)?;
        }
        replace(&self.0, output.rust.as_bytes())?;
        // Another build may have tidied these away before our Rust file was in place.
        for file in output.embedded.iter().filter(|file| !folder.join(&file.name).exists()) {
            replace(&folder.join(&file.name), &file.bytes)?;
        }
        self.remove_stale(output)
    }

    /// Removes what earlier runs embedded. Should another build have replaced the Rust file
    /// meanwhile, what that one names is put back.
    fn remove_stale(&self, output: &Output) -> Result<(), Problem> {
        let current: HashSet<_> = output.embedded.iter().map(|file| &file.name).collect();
        let mut removed = Vec::new();
        for entry in fs::read_dir(self.folder()).into_iter().flatten().flatten() {
            let name = entry.file_name().to_string_lossy().into_owned();
            if is_ours(&name) && !current.contains(&name) {
                if let (Ok(bytes), Ok(())) = (fs::read(entry.path()), fs::remove_file(entry.path()))
                {
                    removed.push((name, bytes));
                }
            }
        }
        let rust = if removed.is_empty() {
            String::new()
        } else {
            fs::read_to_string(&self.0).unwrap_or_default()
        };
        for (name, bytes) in
            removed.iter().filter(|(name, _)| rust != output.rust && rust.contains(name))
        {
            replace(&self.folder().join(name), bytes)?;
        }
        Ok(())
    }

    pub fn check(&self, output: &Output) -> Result<(), Problem> {
        let stale = |path: &Path, message: String| {
            Problem::new(path, message, "generate it again, without `--check`")
        };
        // Git may have given text files other line ends.
        let text_of = |path: &Path| fs::read_to_string(path).map(|text| text.replace("\r\n", "\n"));
        let found =
            text_of(&self.0).map_err(|error| stale(&self.0, format!("cannot read it: {error}")))?;
        if found != output.rust {
            let line =
                found.lines().zip(output.rust.lines()).take_while(|(old, new)| old == new).count()
                    + 1;
            return Err(stale(&self.0, format!("it is out of date, from line {line} on")));
        }
        for EmbeddedFile { name, bytes } in &output.embedded {
            let path = self.folder().join(name);
            let found = if name.ends_with(".wgsl") {
                text_of(&path).map(String::into_bytes)
            } else {
                fs::read(&path)
            };
            if !found.is_ok_and(|found| found == *bytes) {
                return Err(stale(&path, "it is missing or damaged".into()));
            }
        }
        Ok(())
    }
}

fn is_ours(name: &str) -> bool {
    let stem = name.strip_suffix(".spv").or(name.strip_suffix(".wgsl"));
    let hash = stem.and_then(|stem| stem.rsplit_once('-')).map(|(_, hash)| hash);
    hash.is_some_and(|hash| hash.len() == 16 && hash.bytes().all(|byte| byte.is_ascii_hexdigit()))
}

/// Replaces a file in one step. One that already has these bytes keeps its date, so that cargo
/// has nothing to rebuild.
pub(crate) fn replace(path: &Path, bytes: &[u8]) -> Result<(), Problem> {
    static NEXT: AtomicUsize = AtomicUsize::new(0);
    match fs::metadata(path) {
        Ok(found) if !found.is_file() => {
            return Err(Problem::new(
                path,
                "cannot write it: it is not a regular file",
                "give the path of a file",
            ));
        }
        Ok(found)
            if found.len() == bytes.len() as u64
                && fs::read(path).is_ok_and(|old| old == bytes) =>
        {
            return Ok(());
        }
        _ => {}
    }
    // A link is written through, not replaced.
    let target = path.canonicalize().unwrap_or_else(|_| path.into());
    let draft = target.with_file_name(format!(
        ".shader-bindgen-{}-{}",
        process::id(),
        NEXT.fetch_add(1, Ordering::Relaxed)
    ));
    let written = (target.parent().map_or(Ok(()), fs::create_dir_all))
        .and_then(|()| fs::write(&draft, bytes))
        .and_then(|()| fs::rename(&draft, &target));
    written.map_err(|error| {
        let _ = fs::remove_file(&draft);
        Problem::io(path, "write it", &error)
    })
}
