//! Defines that change nothing. A language without a preprocessor takes them only as conditions.
//!
//! One for all sources may be meant for shaders to come, so it is reported only beside such a
//! language. One for some files, such as an axis of their permutations, always is.

use super::{job::Job, load::Loaded};
use crate::{
    config::CompileSettings,
    diagnostics::{Problem, Warning, WarningKind, code},
};
use std::collections::BTreeSet;

pub(super) fn warnings(
    jobs: &[Job],
    loaded: &[Loaded],
    settings: &CompileSettings,
) -> Vec<Warning> {
    let all: Vec<_> = jobs.iter().zip(loaded).collect();
    let mut idle: Vec<_> =
        idle_among(&settings.defines, &all).map(|name| (name, String::new())).collect();
    for variant in settings.variants.iter().map(|rule| &rule.value) {
        let is_own = |job: &Job| {
            job.file.variant_label.is_some()
                && job.file.name.stem == variant.name.clone() + &job.file.own.marks
        };
        let own: Vec<_> = all.iter().copied().filter(|(job, _)| is_own(job)).collect();
        let scope = format!(" of the variant {}", code(&variant.name));
        idle.extend(idle_among(&variant.defines, &own).map(|name| (name, scope.clone())));
    }
    let of_files = jobs.iter().flat_map(|job| &job.file.own.defines).map(|(name, _)| name);
    for name in of_files.collect::<BTreeSet<_>>() {
        let has_it = |job: &Job| job.file.own.defines.iter().any(|(own, _)| own == name);
        let own: Vec<_> = all.iter().copied().filter(|(job, _)| has_it(job)).collect();
        idle.extend(is_idle(name, &own).then(|| (name, " that is given it".into())));
    }
    let warning = |(name, scope): (&String, String)| {
        let message = format!("no shader{scope} uses the define {}", code(name));
        let help = format!(
            "check its spelling. Plain WGSL has no defines: test it with `@if({name})` or `#ifdef \
             {name}`, or take its value as `constants::{name}` or `#{{{name}}}`"
        );
        Warning::new(WarningKind::UnusedDefine, Problem::in_settings(message, help))
    };
    idle.into_iter().map(warning).collect()
}

fn idle_among<'d>(
    defines: &'d [(String, String)],
    jobs: &[(&Job, &Loaded)],
) -> impl Iterator<Item = &'d String> {
    let takes_conditions = jobs.iter().any(|(_, loaded)| loaded.side.tested_defines.is_some());
    defines.iter().map(|(name, _)| name).filter(move |name| takes_conditions && is_idle(name, jobs))
}

fn is_idle(name: &String, jobs: &[(&Job, &Loaded)]) -> bool {
    let may_use = |(job, loaded): &(&Job, &Loaded)| match &loaded.side.tested_defines {
        _ if loaded.shader.is_err() => true,
        Some(tested) => tested.contains(name),
        None => {
            !job.options.syntax.has_preprocessor || job.scan.lost_track || job.scan.mentions(name)
        }
    };
    !jobs.iter().any(may_use)
}
