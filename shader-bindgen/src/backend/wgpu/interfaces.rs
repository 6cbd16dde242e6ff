//! The stages that Vulkan would join and wgpu will not, since it wants both sides declared alike.

use super::versions::Version;
use crate::{
    diagnostics::{Problem, code},
    model::{
        pipeline::{Pipeline, PipelineStage, StageId},
        stage_variable_name,
    },
};
use spirv_reflect_core::{ScalarKind, Stage, StageVariable};

/// Each vertex stage with a fragment stage that it does not feed, for whichever reason. With them
/// comes a problem for each fragment stage whose last vertex stage only wgpu's rules take away.
pub(super) fn mismatched(
    pipeline: &Pipeline<'_>,
    version: &Version,
) -> (Vec<[StageId; 2]>, Vec<Problem>) {
    let of_kind = |kind| pipeline.stage_ids().filter(move |&id| pipeline[id].stage() == Some(kind));
    let mut pairs = pipeline.mismatched_stages.clone();
    let mut problems = Vec::new();
    for reader in of_kind(Stage::Fragment) {
        let mut faults = Vec::new();
        let mut is_fed = false;
        for writer in of_kind(Stage::Vertex) {
            if pipeline.mismatched_stages.contains(&[writer, reader]) {
                continue;
            }
            let permuted = pipeline.permutations.iter().map(|permutation| &permutation.stages);
            let mut forms = [&pipeline.stages].into_iter().chain(permuted);
            match forms.find_map(|stages| fault(&stages[writer.0], &stages[reader.0], version)) {
                Some(problem) => {
                    pairs.push([writer, reader]);
                    faults.push(problem);
                }
                None => is_fed = true,
            }
        }
        problems.extend(faults.into_iter().next().filter(|_| !is_fed));
    }
    (pairs, problems)
}

fn fault(
    writer: &PipelineStage<'_>,
    reader: &PipelineStage<'_>,
    version: &Version,
) -> Option<Problem> {
    let outputs = &writer.entry?.outputs;
    reader.entry?.inputs.iter().find_map(|input| {
        let location = input.io.location?;
        let output = outputs.iter().find(|output| output.io.location == Some(location))?;
        // Integers are flat, whether or not an output says so.
        let scalar = reader.shader.module.location_slots(input)?.first()?.scalar;
        let is_interpolated = scalar.kind == ScalarKind::Float;
        let (difference, help) = if is_interpolated && interpolation(input) != interpolation(output)
        {
            ("interpolation", "declare the same interpolation on both")
        } else if version.needs_equal_varyings && input.vk_format != output.vk_format {
            ("type", "give both one type")
        } else {
            return None;
        };
        let message = format!(
            "wgpu will refuse the input {} at location {location}, so these stages get no \
             `Pipeline`\nit is written as {} in {}, with another {difference}",
            code(stage_variable_name(&input.name)),
            code(stage_variable_name(&output.name)),
            code(&writer.shader.label)
        );
        Some(Problem::new(&reader.shader.path, message, help))
    })
}

fn interpolation(variable: &StageVariable<'_>) -> impl PartialEq + use<> {
    (variable.io.interpolation, variable.io.centroid, variable.io.sample)
}
