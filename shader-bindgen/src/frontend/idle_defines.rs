//! Defines that change nothing. A language without a preprocessor takes them only as conditions.

use super::{job::Job, load::Loaded};
use crate::{
    config::CompileSettings,
    diagnostics::{Problem, Warning, WarningKind, code},
};

pub(super) fn warnings(
    jobs: &[Job],
    loaded: &[Loaded],
    settings: &CompileSettings,
) -> Vec<Warning> {
    let all: Vec<_> = jobs.iter().zip(loaded).collect();
    let mut idle: Vec<_> =
        idle_among(&settings.defines, &all).map(|name| (name, String::new())).collect();
    for variant in settings.variants.iter().map(|rule| &rule.value) {
        let is_own =
            |job: &Job| job.file.variant_label.is_some() && job.file.name.stem == variant.name;
        let own: Vec<_> = all.iter().copied().filter(|(job, _)| is_own(job)).collect();
        let scope = format!(" of the variant {}", code(&variant.name));
        idle.extend(idle_among(&variant.defines, &own).map(|name| (name, scope.clone())));
    }
    let warning = |(name, scope): (&String, String)| {
        let message = format!("no shader{scope} uses the define {}", code(name));
        let help = format!(
            "plain WGSL has no defines: test it with `@if({name})` or `#ifdef {name}`, or take its \
             value as `constants::{name}` or `#{{{name}}}`"
        );
        Warning::new(WarningKind::UnusedDefine, Problem::in_settings(message, help))
    };
    idle.into_iter().map(warning).collect()
}

fn idle_among<'d>(
    defines: &'d [(String, String)],
    jobs: &[(&Job, &Loaded)],
) -> impl Iterator<Item = &'d String> {
    let may_use = |(job, loaded): &(&Job, &Loaded), name: &String| match &loaded.side.tested_defines
    {
        _ if loaded.shader.is_err() => true,
        Some(tested) => tested.contains(name),
        None => {
            !job.options.syntax.has_preprocessor || job.scan.lost_track || job.scan.mentions(name)
        }
    };
    let applies = jobs.iter().any(|(_, loaded)| loaded.side.tested_defines.is_some());
    let names = defines.iter().map(|(name, _)| name);
    names.filter(move |name| applies && !jobs.iter().any(|job| may_use(job, name)))
}
