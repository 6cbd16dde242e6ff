//! The defines that Bevy gives a shader when it makes a pipeline, as far as a build can know them.

use super::{imports::Files, program::Program};
use crate::{
    diagnostics::{Problem, Warning, WarningKind, code, list},
    frontend::{
        job::Job,
        wgsl::outline::{Item, Outline},
    },
};
use std::{collections::BTreeSet, env};

const MATERIAL_GROUP: &str = "MATERIAL_BIND_GROUP";
const FOR_WEBGL: &str = "SIXTEEN_BYTE_ALIGNMENT";

type Defines = Vec<(String, String)>;

/// Bevy has other values for WebGL 2 than for WebGPU, and only its cargo features tell which it is.
fn may_be_webgl(job: &Job) -> bool {
    is_chosen(FOR_WEBGL, job)
        || env::var("CARGO_CFG_TARGET_ARCH").is_ok_and(|target| target == "wasm32")
}

/// The job's defines, and Bevy's where the job has none of their names.
pub(super) fn defines(job: &Job) -> Defines {
    let mut known =
        vec![(MATERIAL_GROUP, material_group(job).unwrap_or(3)), ("MAX_RECT_LIGHTS", 8)];
    if !may_be_webgl(job) {
        known.extend([("MAX_DIRECTIONAL_LIGHTS", 10), ("MAX_CASCADES_PER_LIGHT", 4)]);
    }
    known.retain(|(name, _)| !is_chosen(name, job));
    let known = known.into_iter().map(|(name, value)| (name.into(), value.to_string()));
    known.chain(job.defines.iter().cloned()).collect()
}

/// A `Material2d` is in group 2 and a `Material` in group 3. The imports tell which a shader is for.
fn material_group(job: &Job) -> Option<u32> {
    let imports = |package| job.scan.mentions(package);
    if imports("bevy_sprite") || imports("bevy_sprite_render") {
        Some(2)
    } else {
        imports("bevy_pbr").then_some(3)
    }
}

fn is_chosen(name: &str, job: &Job) -> bool {
    job.defines.iter().any(|(defined, _)| defined == name)
        || job.file.compilation.permutation.iter().any(|axis| axis.name == name)
}

/// Says where the output rests on a guess at what the app will define. `link` gives the program
/// under other defines.
pub(super) fn assumptions(
    job: &Job,
    defines: &Defines,
    program: &Program,
    files: &Files<'_>,
    link: impl Fn(&Defines) -> Option<Program>,
) -> Vec<Warning> {
    let mut problems = Vec::new();
    let tested = &files.tested_defines;
    if tested.contains(MATERIAL_GROUP)
        && material_group(job).is_none()
        && !is_chosen(MATERIAL_GROUP, job)
    {
        let message = format!(
            "it imports neither `bevy_pbr` nor `bevy_sprite`, so `{MATERIAL_GROUP}` is taken to be \
             3, as for a 3D material"
        );
        let help = format!(
            "say so with `.define_for({:?}, {MATERIAL_GROUP:?}, \"3\")`, or give \"2\" for a 2D one",
            job.file.label
        );
        problems.push(Problem::new(&job.file.path, message, help));
    }

    let variants = files.workspace.settings.variants.iter();
    let in_variants: Vec<_> = variants.flat_map(|rule| &rule.value.defines).collect();
    let is_open = |name: &&String| {
        !is_chosen(name, job)
            && defines.iter().chain(in_variants.iter().copied()).all(|define| define.0 != **name)
            && (*name != FOR_WEBGL || may_be_webgl(job))
    };
    let changed_by = |names: &[&String]| {
        let more = names.iter().map(|name| (name.to_string(), "1".to_string()));
        let other = link(&more.chain(defines.iter().cloned()).collect());
        other.map_or(BTreeSet::new(), |other| differences(program, &other))
    };
    let open: Vec<_> = tested.iter().filter(is_open).collect();
    let mut deciding = Vec::new();
    let mut changed = BTreeSet::new();
    for &name in &open {
        let items = changed_by(&[name]);
        if !items.is_empty() {
            deciding.push(name);
            changed.extend(items);
        }
    }
    // A member may need several at once.
    if deciding.is_empty() && open.len() > 1 {
        changed = changed_by(&open);
        deciding = open;
    }
    if !changed.is_empty() {
        let names = list(&Vec::from_iter(deciding.iter().map(|name| code(name))));
        let message = format!(
            "{} would differ with {names}, which this build takes to be off",
            list(&Vec::from_iter(changed))
        );
        let help = "if the app sets that shader def, give it with `.define_for(..)`, or generate \
            both forms with `.variant(..)`";
        problems.push(Problem::new(&job.file.path, message, help));
    }
    problems.into_iter().map(|problem| Warning::new(WarningKind::AssumedDefine, problem)).collect()
}

/// The items that both programs have, in different words. No buffer holds a stage's inputs.
fn differences(program: &Program, other: &Program) -> BTreeSet<String> {
    let [first, second] = [program, other].map(|program| Outline::of(&program.text));
    let differs = |item: &&Item| {
        let words = || first.words(item.tokens.clone());
        let twin = item.name.and_then(|name| second.item_named(first.token(name)));
        twin.is_some_and(|twin| words().ne(second.words(twin.tokens.clone())))
            && !first.has_attribute(item, "location")
            && !first.has_attribute(item, "builtin")
    };
    let name = |item| code(&program.rust_name(first.name(item)));
    first.items.iter().filter(differs).map(name).collect()
}
