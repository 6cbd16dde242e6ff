//! Which files `compile` writes and removes. It loses none that it did not make.

use super::record::{self, Record, RecordFile};
use crate::{
    config::{InputSettings, glob},
    diagnostics::{Problem, Report},
    frontend::{job::Job, spirv_file},
    model::File,
};
use std::{
    collections::{BTreeMap, HashSet},
    fs,
    path::{Path, PathBuf},
};

/// The most bytes that common file systems allow in a file's name.
const LONGEST_NAME: usize = 255;

/// What a job gave to store.
pub(in crate::frontend) struct Made {
    pub job: Job,
    pub spirv: Vec<u8>,
    pub record: Record,
}

/// The changes that bring the stored files up to date.
#[derive(Default)]
pub(crate) struct Refresh {
    pub written: BTreeMap<PathBuf, Vec<u8>>,
    pub removed: Vec<PathBuf>,
}

/// `files` are all that were found, and `searched` has the real paths of the folders searched.
pub(in crate::frontend) fn refresh(
    made: &[Made],
    files: &[File],
    searched: &HashSet<PathBuf>,
    settings: &InputSettings,
    report: &mut Report,
) -> Refresh {
    let mut refresh = Refresh::default();
    for Made { job, spirv, record } in made {
        let Some(path) = report.ok(destination(job, spirv)) else { continue };
        refresh.written.insert(record::path_beside(path), record.to_string().into());
        if refresh.written.insert(path.into(), spirv.clone()).is_some_and(|other| other != *spirv) {
            let help = "rename one of their sources, or the variant";
            report.error(Problem::new(path, "two shaders would be stored in this file", help));
        }
    }

    let sources: HashSet<_> = files.iter().map(|file| &file.path).collect();
    let shader_sources = || made.iter().map(|made| &made.job).filter(|job| job.header.is_none());
    for (folder, label) in folders_of(files) {
        // A folder without sources may hold the only copies of shaders that were made elsewhere.
        let is_source_folder = shader_sources().any(|job| job.file.path.starts_with(folder))
            && Path::new(".")
                .join(folder)
                .canonicalize()
                .is_ok_and(|real| searched.contains(&real));
        for name in names_with_records(folder) {
            let path = folder.join(&name);
            let label = format!("{label}{name}");
            let is_excluded = settings.excluded.iter().any(|key| glob::matches(key, &label));
            if is_excluded || refresh.written.contains_key(&path) {
                continue;
            }
            let Some(record) = record_of(&path) else { continue };
            let source = record.source_of(&path);
            if sources.contains(&source) || is_source_folder && !source.exists() {
                let record_path = record::path_beside(&path);
                refresh.removed.extend([path, record_path]);
            }
        }
    }
    refresh
}

/// Where a job's module goes, unless a file that is not ours is in the way.
fn destination<'j>(job: &'j Job, spirv: &[u8]) -> Result<&'j Path, Problem> {
    // A file under another name, such as `x_frag.spv`, keeps it if we made it. But `x.hlsl.f.spv`
    // is the name for one of several entry points.
    let is_of_entry = job.spirv_path.with_extension("").with_extension("") == job.file.path;
    let keeps_name = !is_of_entry && record_of(&job.spirv_path).is_some();
    let path = if keeps_name { &job.spirv_path } else { &job.default_spirv_path };

    if record::path_beside(path).file_name().is_some_and(|name| name.len() > LONGEST_NAME) {
        let message = format!(
            "it cannot be stored: the names of its files would be over {LONGEST_NAME} bytes long"
        );
        let help = "they hold the names of the source, its variant, its entry point and each axis \
            of its permutations, so shorten some of those";
        return Err(Problem::new(&job.file.path, message, help));
    }
    let is_named_after_source = job.header.is_none() && path.with_extension("") == job.file.path;
    // Writing a record anew is the cure for one that cannot be read.
    let has_our_record = || match Record::read(path) {
        Ok(RecordFile::Missing) => false,
        Ok(RecordFile::Read(_)) => record_of(path).is_some(),
        Ok(RecordFile::UnknownVersion) | Err(_) => true,
    };
    let is_same = || fs::read(path).is_ok_and(|old| old == spirv);
    if is_named_after_source || !path.exists() || has_our_record() || is_same() {
        return Ok(path);
    }
    let message = format!(
        "no record shows that shader-bindgen made it, so it is not replaced with the code of {}",
        job.file.label
    );
    Err(Problem::new(path, message, "move or delete it"))
}

/// The record beside a path, unless another module than its own lies there.
fn record_of(spirv_path: &Path) -> Option<Record> {
    let Ok(RecordFile::Read(record)) = Record::read(spirv_path) else { return None };
    let is_its_own = spirv_file::read(spirv_path).is_ok_and(|spirv| record.is_of(&spirv));
    (is_its_own || !spirv_path.exists()).then_some(*record)
}

/// The folders that hold these files, each with the start of its files' labels.
fn folders_of(files: &[File]) -> BTreeMap<&Path, &str> {
    let folders = files.iter().filter_map(|file| {
        let name_start = file.label.rfind('/').map_or(0, |slash| slash + 1);
        Some((file.path.parent()?, &file.label[..name_start]))
    });
    folders.collect()
}

/// The names of the `.spv` and `.types` files that a folder has records for.
fn names_with_records(folder: &Path) -> Vec<String> {
    let entries = fs::read_dir(Path::new(".").join(folder)).into_iter().flatten().flatten();
    let names = entries
        .filter_map(|entry| Some(entry.file_name().to_str()?.strip_suffix(".record")?.to_owned()));
    let is_stored = |name: &String| name.ends_with(".spv") || name.ends_with(".types");
    names.filter(|name| is_stored(name) && !name.starts_with('.')).collect()
}
