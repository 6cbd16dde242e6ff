//! Defines that change nothing. A language without a preprocessor takes them only as conditions.
//!
//! One for all sources may be meant for shaders to come, so it is reported only beside such a
//! language. One for some files, such as an axis of their permutations, always is.

use super::{job::Job, load::Loaded};
use crate::{
    config::CompileSettings,
    diagnostics::{Problem, Warning, WarningKind, code},
};
use std::collections::BTreeMap;

pub(super) fn warnings(
    jobs: &[Job],
    loaded: &[Loaded],
    settings: &CompileSettings,
) -> Vec<Warning> {
    let all = || jobs.iter().zip(loaded);
    let mut warnings = idle_among(&settings.defines, &all().collect::<Vec<_>>(), "");
    for variant in settings.variants.iter().map(|rule| &rule.value) {
        let is_of_variant = |job: &Job| {
            job.file.compilation.variant.as_ref().is_some_and(|found| found.name == variant.name)
        };
        let of_variant: Vec<_> = all().filter(|(job, _)| is_of_variant(job)).collect();
        let scope = format!(" of the variant {}", code(&variant.name));
        warnings.extend(idle_among(&variant.defines, &of_variant, &scope));
    }
    let mut jobs_by_define = BTreeMap::<_, Vec<_>>::new();
    for (job, loaded) in all() {
        let compilation = &job.file.compilation;
        let of_pipeline = compilation.pipeline_variant.iter().flat_map(|variant| &variant.defines);
        let names = compilation.defines.iter().chain(of_pipeline).map(|(name, _)| name);
        for name in names.chain(compilation.permutation.iter().map(|axis| &axis.name)) {
            jobs_by_define.entry(name).or_default().push((job, loaded));
        }
    }
    for (name, jobs) in jobs_by_define {
        if !jobs.iter().any(|(job, loaded)| may_use(name, job, loaded)) {
            warnings.push(warning(name, " that is given it"));
        }
    }
    warnings
}

fn idle_among(defines: &[(String, String)], jobs: &[(&Job, &Loaded)], scope: &str) -> Vec<Warning> {
    if jobs.iter().all(|(_, loaded)| loaded.side.tested_defines.is_none()) {
        return Vec::new();
    }
    let names = defines.iter().map(|(name, _)| name);
    let idle = names.filter(|name| !jobs.iter().any(|(job, loaded)| may_use(name, job, loaded)));
    idle.map(|name| warning(name, scope)).collect()
}

fn may_use(name: &String, job: &Job, loaded: &Loaded) -> bool {
    match &loaded.side.tested_defines {
        _ if loaded.shader.is_err() => true,
        Some(tested) => tested.contains(name),
        None => {
            !job.options.syntax.has_preprocessor || job.scan.lost_track || job.scan.mentions(name)
        }
    }
}

fn warning(name: &str, scope: &str) -> Warning {
    let message = format!("no shader{scope} uses the define {}", code(name));
    let help = format!(
        "check its spelling. Plain WGSL has no defines: test it with `@if({name})` or `#ifdef \
         {name}`, or take its value as `constants::{name}` or `#{{{name}}}`"
    );
    Warning::new(WarningKind::UnusedDefine, Problem::in_settings(message, help))
}
