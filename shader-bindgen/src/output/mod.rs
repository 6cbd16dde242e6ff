//! Putting the result on disk, so that the old output or the new one is always whole.

mod cargo;
mod crate_paths;
mod print;
mod print_cache;

pub(crate) use cargo::tell_cargo;
pub(crate) use crate_paths::{move_crates, spare_bytemuck};
pub(crate) use print::print;
pub(crate) use print_cache::PrintCache;

use crate::{
    config::{InputSettings, OutputSettings},
    diagnostics::Problem,
    files::{clear_drafts, remove, replace},
    model::plan::EmbeddedFile,
};
use std::{
    collections::{BTreeMap, HashSet},
    env, fs,
    path::{Path, PathBuf},
    sync::{Mutex, PoisonError},
};

pub(crate) struct Output {
    pub rust: String,
    pub embedded: Vec<EmbeddedFile>,
}

/// The Rust file's path. What it embeds lies in a folder beside it.
pub(crate) struct Destination {
    path: PathBuf,
    /// It lies among the user's own files, rather than in `$OUT_DIR`.
    pub is_checked_in: bool,
}

impl Destination {
    pub fn of(settings: &OutputSettings) -> Result<Self, Problem> {
        let in_cargo = || Some(Path::new(&env::var_os("OUT_DIR")?).join(&settings.file_name));
        settings
            .path
            .clone()
            .or_else(in_cargo)
            .map(|path| Self { path, is_checked_in: settings.path.is_some() })
            .ok_or_else(|| {
                Problem::in_settings(
                    "OUT_DIR is not set",
                    "call `generate` from build.rs, or give a path with `.output(..)`",
                )
            })
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    pub fn folder_name(&self) -> String {
        format!("{}.embedded", self.path.file_stem().unwrap_or_default().to_string_lossy())
    }

    pub fn folder(&self) -> PathBuf {
        self.path.with_file_name(self.folder_name())
    }

    /// Keeps a build script's second builder from replacing what its first has written.
    pub fn claim(&self, input: &InputSettings) -> Result<(), Problem> {
        static CLAIMS: Mutex<BTreeMap<PathBuf, Vec<PathBuf>>> = Mutex::new(BTreeMap::new());
        let given = input.wgsl_sources.iter().map(|(name, _)| name.into());
        let inputs: Vec<_> = input.paths.iter().cloned().chain(given).collect();
        let mut claims = CLAIMS.lock().unwrap_or_else(PoisonError::into_inner);
        let earlier = claims.insert(self.path.clone(), inputs.clone());
        if self.is_checked_in || !self.path.exists() || earlier.is_none_or(|it| it == inputs) {
            return Ok(());
        }
        let help = "give this one another `.file_name(..)`, or add its folder to the first with `.input(..)`";
        Err(Problem::new(
            &self.path,
            "another builder has just written it from other shaders",
            help,
        ))
    }

    /// The Rust file comes last and in one step, so it never names a file that is not there.
    pub fn write(&self, output: &Output) -> Result<(), Problem> {
        self.refuse_users_file()?;
        let folder = self.folder();
        self.path.parent().into_iter().chain([&*folder]).for_each(clear_drafts);
        for EmbeddedFile { name, bytes } in &output.embedded {
            replace(&folder.join(name), bytes)?;
        }
        replace(&self.path, output.rust.as_bytes())?;
        // Another build may have tidied these away before our Rust file was in place.
        for file in output.embedded.iter().filter(|file| !folder.join(&file.name).exists()) {
            replace(&folder.join(&file.name), &file.bytes)?;
        }
        self.remove_stale(output)
    }

    fn refuse_users_file(&self) -> Result<(), Problem> {
        if !self.is_checked_in || !self.path.is_file() {
            return Ok(());
        }
        let old =
            fs::read(&self.path).map_err(|error| Problem::io(&self.path, "read it", &error))?;
        if may_be_replaced(&String::from_utf8_lossy(&old)) {
            return Ok(());
        }
        let message = "it was not written by shader-bindgen, so it is not replaced";
        Err(Problem::new(&self.path, message, "give the output another path, or delete this file"))
    }

    /// Removes what earlier runs embedded. Should another build have replaced the Rust file
    /// meanwhile, what that one names is put back.
    fn remove_stale(&self, output: &Output) -> Result<(), Problem> {
        let current: HashSet<_> = output.embedded.iter().map(|file| &file.name).collect();
        let mut removed = Vec::new();
        for entry in fs::read_dir(self.folder()).into_iter().flatten().flatten() {
            let name = entry.file_name().to_string_lossy().into_owned();
            if !is_ours(&name) || current.contains(&name) {
                continue;
            }
            if let (Ok(bytes), Ok(())) = (fs::read(entry.path()), remove(&entry.path())) {
                removed.push((name, bytes));
            }
        }
        if removed.is_empty() {
            return Ok(());
        }
        let rust = fs::read_to_string(&self.path).unwrap_or_default();
        for (name, bytes) in removed {
            if rust != output.rust && rust.contains(&name) {
                replace(&self.folder().join(name), &bytes)?;
            }
        }
        Ok(())
    }

    pub fn check(&self, output: &Output) -> Result<(), Problem> {
        let stale = |path: &Path, message: String| {
            Problem::new(path, message, "generate it again, without `--check`")
        };
        // Git may have given text files other line ends.
        let text_of = |path: &Path| fs::read_to_string(path).map(|text| text.replace("\r\n", "\n"));
        let found = text_of(&self.path)
            .map_err(|error| stale(&self.path, format!("cannot read it: {error}")))?;
        if found != output.rust {
            let line =
                found.lines().zip(output.rust.lines()).take_while(|(old, new)| old == new).count()
                    + 1;
            return Err(stale(&self.path, format!("it is out of date, from line {line} on")));
        }
        for EmbeddedFile { name, bytes } in &output.embedded {
            let path = self.folder().join(name);
            let found = if !name.ends_with(".spv") {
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
    let stem = [".spv", ".wgsl", ".txt"].iter().find_map(|extension| name.strip_suffix(extension));
    let hash = stem.and_then(|stem| stem.rsplit_once('-')).map(|(_, hash)| hash);
    hash.is_some_and(|hash| hash.len() == 16 && hash.bytes().all(|byte| byte.is_ascii_hexdigit()))
}

/// Whether a file is empty or ours. A project may put comments, such as its licence, above our mark.
fn may_be_replaced(text: &str) -> bool {
    let text = text.trim_start_matches('\u{feff}').trim();
    let mut leading =
        text.lines().map(str::trim).take_while(|line| line.is_empty() || line.starts_with("//"));
    text.is_empty() || leading.any(|line| line.starts_with(print::HEADER))
}
