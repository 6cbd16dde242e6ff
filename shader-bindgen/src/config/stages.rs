//! The names that files, pragmas, attributes and profiles give to shader stages.

use spirv_reflect_core::Stage;

#[derive(PartialEq)]
pub(crate) struct StageNames {
    pub stage: Stage,
    /// The file extension, which also names the stage's module.
    pub suffix: &'static str,
    /// The start of an HLSL profile.
    pub profile: &'static str,
    /// As in `[shader("...")]` and slangc's `-stage`.
    pub attribute: &'static str,
    others: &'static [&'static str],
}

const fn names(
    stage: Stage,
    suffix: &'static str,
    profile: &'static str,
    attribute: &'static str,
    others: &'static [&'static str],
) -> StageNames {
    StageNames { stage, suffix, profile, attribute, others }
}

pub(crate) const STAGES: &[StageNames] = &[
    names(Stage::Vertex, "vert", "vs", "vertex", &[]),
    names(Stage::TessellationControl, "tesc", "hs", "hull", &["tesscontrol"]),
    names(Stage::TessellationEvaluation, "tese", "ds", "domain", &["tesseval"]),
    names(Stage::Geometry, "geom", "gs", "geometry", &[]),
    names(Stage::Task, "task", "as", "amplification", &[]),
    names(Stage::Mesh, "mesh", "ms", "mesh", &[]),
    names(Stage::Fragment, "frag", "ps", "fragment", &["pixel", "fs"]),
    names(Stage::Compute, "comp", "cs", "compute", &[]),
    names(Stage::RayGeneration, "rgen", "lib", "raygeneration", &["raygen"]),
    names(Stage::Miss, "rmiss", "lib", "miss", &[]),
    names(Stage::ClosestHit, "rchit", "lib", "closesthit", &["closest"]),
    names(Stage::AnyHit, "rahit", "lib", "anyhit", &[]),
    names(Stage::Intersection, "rint", "lib", "intersection", &["intersect"]),
    names(Stage::Callable, "rcall", "lib", "callable", &[]),
];

impl StageNames {
    pub fn of(stage: Stage) -> Option<&'static Self> {
        STAGES.iter().find(|names| names.stage == stage)
    }

    /// Accepts any of a stage's names, in any letter case.
    pub fn parse(word: &str) -> Option<&'static Self> {
        let word = word.to_ascii_lowercase();
        STAGES.iter().find(|names| {
            word != "lib"
                && ([names.suffix, names.profile, names.attribute].contains(&&*word)
                    || names.others.contains(&&*word))
        })
    }

    /// The stage that a function such as `PSMain` or `main_vertex` is named after.
    pub fn in_function_name(name: &str) -> Option<&'static Self> {
        Self::parse(name.to_ascii_lowercase().replace("main", "").trim_matches('_'))
    }

    pub fn is_ray_tracing(&self) -> bool {
        self.profile == "lib"
    }
}
