//! DXC, for HLSL.

use super::driver::{Driver, NEWER_SPIRV_PHRASES, Refusal, followed_by, strings};
use crate::{
    config::TargetEnv,
    frontend::{
        binary::{retain_entry_points, without_foreign_payloads},
        job::{Job, Target},
    },
    model::stages::StageNames,
};
use spirv_reflect_core::{EntryPoint, Module};
use std::{ffi::OsString, path::Path};

/// The last shader model that is tried unasked, as 6.x.
const NEWEST_MODEL: u8 = 9;

/// What the DXC of the Windows SDK answers to `-spirv`, in lower case.
pub(super) const NO_SPIRV: &str = "spir-v codegen not available";

pub(super) struct Dxc;

impl Driver for Dxc {
    fn flags(&self, job: &Job, target: Target) -> Vec<String> {
        // DXC's targets end at 1.3, which has the same SPIR-V as 1.4.
        let env = format!("-fspv-target-env={}", target.env.min(TargetEnv::Vulkan1_3).keyword());
        let mut flags = strings(&["-spirv", &env, "-T", &profile(job, target)]);
        if !job.entry.is_ray_tracing() {
            flags.extend(strings(&["-E", job.entry.function_or_main()]));
        }
        if target.profile.debug_info {
            flags.push("-Zi".into());
        }
        // DXC refuses a level beside the user's own list of passes.
        if !job.options.unread_flags.iter().any(|flag| flag.starts_with("-Oconfig")) {
            flags.push(if target.profile.optimize { "-O3" } else { "-O0" }.into());
        }
        flags
    }

    /// DXC has no depfile in the run that compiles, and its `-Vi` lists nothing beside `-Zi`. The
    /// marks in its preprocessed text name the files instead.
    fn output_flags(&self, output: &Path, _depfile: &Path) -> Vec<OsString> {
        vec!["-Fo".into(), output.into()]
    }

    fn preprocess_flags(&self, flags: Vec<String>, output: &Path, version: &str) -> Vec<OsString> {
        match has_fi_flag(version) {
            true => followed_by(flags, vec!["-P".into(), "-Fi".into(), output.into()]),
            false => followed_by(flags, vec!["-P".into(), output.into()]),
        }
    }

    fn refusal(&self, errors: &str) -> Refusal {
        // DXC blames the profile for any misplaced semantic, but a later model helps only these.
        const LATER_SEMANTICS: &[&str] = &[
            "'sv_barycentrics",
            "'sv_cullprimitive",
            "'sv_shadingrate",
            "'sv_startinstancelocation",
            "'sv_startvertexlocation",
            "'sv_viewid",
        ];
        let phrases: &[(Refusal, &[&str])] = &[
            (Refusal::NoSpirv, &[NO_SPIRV]),
            (Refusal::NeedsNewerSpirv, NEWER_SPIRV_PHRASES),
            (Refusal::NeedsNewerModel, LATER_SEMANTICS),
            (Refusal::Other, &["invalid usage of semantic"]),
            (Refusal::NeedsNewerModel, &["shader model", "shader profile", "descriptorheap'"]),
            (Refusal::UnknownTarget, &["unknown shader module", "invalid profile"]),
            (Refusal::UnknownTarget, &["target environment"]),
            (Refusal::MissingInclude, &["file not found"]),
            (Refusal::EndlessIncludes, &["nested too deeply"]),
        ];
        Refusal::by_phrase(errors, phrases)
    }
}

/// Before 1.8, `-P` may take the next argument for its file, even if that is `-Fi`.
fn has_fi_flag(version: &str) -> bool {
    let number = version.split_once(": ").map_or("", |(_, number)| number);
    let mut parts = number.split(|c: char| !c.is_ascii_digit()).map_while(|part| part.parse().ok());
    (parts.next(), parts.next()) >= (Some(1_u32), Some(8))
}

/// The argument of `-T`, such as `vs_6_0`.
pub(in crate::frontend) fn profile(job: &Job, target: Target) -> String {
    let kind = job.entry.stage.map_or("lib", |stage| stage.profile);
    match job.shader_model.as_deref() {
        Some(profile) if !profile.starts_with(char::is_numeric) => profile.into(),
        Some(model) => format!("{kind}_{model}"),
        None => format!("{kind}_6_{}", model(job, target)),
    }
}

/// The shader model to use unless the user chose one, as 6.x.
fn model(job: &Job, target: Target) -> u8 {
    let earliest = match job.entry.stage.map_or("lib", |stage| stage.profile) {
        "as" | "ms" => 5,
        "lib" => 3,
        _ => 0,
    };
    target.least_model.max(earliest)
}

/// The same target with the next shader model, if that may be tried.
pub(super) fn with_newer_model(job: &Job, target: Target) -> Option<Target> {
    let least_model = model(job, target) + 1;
    let may_be_tried = job.shader_model.is_none() && least_model <= NEWEST_MODEL;
    may_be_tried.then_some(Target { least_model, ..target })
}

/// A library has every marked function of its source, whichever was asked for.
pub(super) fn wanted_part_of_library(job: &Job, module: &Module<'_>, spirv: &[u8]) -> Vec<u8> {
    let is_wanted = |entry: &&EntryPoint<'_>| match job.entry.is_chosen {
        true => entry.name == job.entry.function_or_main(),
        false => StageNames::of(entry.stage).is_some_and(StageNames::is_ray_tracing),
    };
    let wanted: Vec<_> = module.entry_points().iter().filter(is_wanted).collect();
    let has_others = (1..module.entry_points().len()).contains(&wanted.len());
    let is_kept = |name: &str| !has_others || wanted.iter().any(|entry| entry.name == name);
    without_foreign_payloads(&retain_entry_points(spirv, is_kept))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_version_decides_how_the_preprocessed_file_is_named() {
        assert!(has_fi_flag("dxcompiler.dll: 1.9.2602.17"));
        assert!(has_fi_flag("libdxcompiler.so: 1.10(dev;4662-416fab6b)"));
        assert!(!has_fi_flag("libdxcompiler.so: 1.6\n"));
        assert!(!has_fi_flag("dxc failed : Unknown argument: '--version'"));
    }

    #[test]
    fn only_a_later_semantic_asks_for_a_later_model() {
        let refusal = |name: &str| {
            Dxc.refusal(&format!("invalid usage of semantic '{name}' in shader profile ps_6_0"))
        };
        assert_eq!(refusal("sv_shadingrate"), Refusal::NeedsNewerModel);
        assert_eq!(refusal("sv_dispatchthreadid"), Refusal::Other);
    }
}
