//! The warnings about what a source declares and Rust lacks.

use super::{
    reader::ShortSize,
    subjects::{Kind, Omission, Subject},
};
use crate::{
    diagnostics::{Problem, Warning, WarningKind, code, list},
    frontend::{
        job::Job,
        scan::{
            Lookup,
            types::{Place, TypeName},
        },
    },
};
use std::collections::{HashMap, HashSet};

pub(super) fn omission(job: &Job, Omission { place, message, help }: Omission) -> Warning {
    let kind = if job.header.is_some() { WarningKind::NotGenerated } else { WarningKind::LeftOut };
    Warning::new(kind, Problem::new(&job.scan.files[place.file].path, message, help))
}

/// One omission for all that neither a compiler nor a record could be asked about.
pub(super) fn unasked(subjects: &[Subject<'_>]) -> Option<Omission> {
    const MOST_NAMED: usize = 3;
    let is_missed = |subject: &&Subject<'_>| {
        subject.place.mark.is_none()
            && !matches!(subject.kind, Kind::Initializer(_))
            && !matches!(subject.kind, Kind::Macro(found) if found.expansion.is_doubtful)
    };
    let mut names: Vec<_> =
        subjects.iter().filter(is_missed).map(|subject| code(&subject.name)).collect();
    if names.len() > MOST_NAMED {
        let more = format!("{} more", names.split_off(MOST_NAMED).len());
        names.push(more);
    }
    (!names.is_empty()).then(|| Omission {
        place: Place::default(),
        message: format!(
            "Rust lacks {}: no compiler was found, and its `.spv` has no record",
            list(&names)
        ),
        help: "run `shader-bindgen compile` where there is a compiler",
    })
}

/// Only a source that asks for the struct's `sizeof` can step by it.
pub(super) fn overrun(job: &Job, lookup: &Lookup<'_>, short: &ShortSize) -> Option<Warning> {
    let ShortSize { name, place, loaded, size } = short;
    // A generic parameter, a macro's parameter or a variable may stand for it.
    let may_be_it = |word: &str| {
        let resolved =
            lookup.resolve(&TypeName { path: vec![word.into()], arguments: Vec::new() }, &[]);
        match resolved.structure {
            Some(found) => found.path == name.path,
            None => !resolved.is_enum && !resolved.name.is_numbers(),
        }
    };
    let measures_it = job.scan.files.iter().filter(|file| file.mentions("sizeof")).any(|file| {
        let words: Vec<_> = file.tokens().map(|(word, _)| word).collect();
        words.windows(3).any(|three| three[..2] == ["sizeof", "("] && may_be_it(three[2]))
    });
    measures_it.then(|| {
        let message = format!(
            "the compiler loads {loaded} bytes for {}, which is its size in Rust, but its `sizeof` \
             is {size}, so elements that lie `sizeof` apart overlap",
            code(&name.to_string())
        );
        let help = format!("write {loaded} in place of its `sizeof`, or use a `StructuredBuffer`");
        let path = &job.scan.files[place.file].path;
        Warning::denied(WarningKind::ArrayOverrun, Problem::new(path, message, help))
    })
}

/// Shaders reach one header by many paths, and `types` may name it too. What it lacks is said
/// once, and as `not-generated` if that is among the ways.
pub(crate) fn without_repeats(mut warnings: Vec<Warning>) -> Vec<Warning> {
    let mut real_paths = HashMap::new();
    let mut key = |warning: &Warning| {
        let path = warning.file()?.to_owned();
        let real = real_paths.entry(path).or_insert_with_key(|path| path.canonicalize().ok());
        let tag = format!(" [{}]", warning.kind().name());
        Some((real.clone()?, warning.problem.message.replacen(&tag, "", 1)))
    };
    let asked_for = warnings.iter().filter(|warning| warning.kind() == WarningKind::NotGenerated);
    let mut said: HashSet<_> = asked_for.filter_map(&mut key).collect();
    warnings.retain(|warning| {
        warning.kind() != WarningKind::LeftOut || key(warning).is_none_or(|key| said.insert(key))
    });
    warnings
}
