//! What SDL cannot run, and what it runs only on some devices.

use super::{
    classes::{Class, spelling},
    slots::{self, Slot},
    vertices,
};
use crate::{
    backend::api_modules::Refusal,
    config::TargetEnv,
    diagnostics::{Problem, Report, WarningKind, code},
    model::pipeline::{Pipeline, StageId},
};
use spirv_reflect_core::{DescriptorKind, Stage};

/// How much of a uniform buffer SDL's Vulkan driver lets a shader see.
const UNIFORM_BYTES: u64 = 4096;

pub(super) fn report(
    pipeline: &Pipeline<'_>,
    id: StageId,
    target: Option<TargetEnv>,
    report: &mut Report,
) {
    let (is_refused, faults) = match slots_or_refusals(pipeline, id) {
        Ok(slots) => (false, doubts(pipeline, id, &slots, target)),
        Err(refusals) => (true, refusals),
    };
    for Refusal { reason, help } in faults {
        let problem = Problem::new(&pipeline[id].shader.path, reason, help);
        report.deny_if(is_refused, WarningKind::Unsupported, problem);
    }
}

pub(super) fn slots_or_refusals<'p>(
    pipeline: &'p Pipeline<'_>,
    id: StageId,
) -> Result<Vec<Slot<'p>>, Vec<Refusal>> {
    let stage = match pipeline[id].stage() {
        Some(stage @ (Stage::Vertex | Stage::Fragment | Stage::Compute)) => stage,
        other => {
            let name = other.map_or("such", Stage::name).replace('_', " ");
            let help = "use vertex, fragment and compute shaders, and `exclude` this file";
            return Err(vec![Refusal::new(format!("SDL has no {name} shaders"), help)]);
        }
    };
    let mut refusals = Vec::new();
    let slots = slots::of(pipeline, id, stage, &mut refusals);
    for slot in &slots {
        let Slot { resource, class, .. } = *slot;
        let name = code(&resource.names[0]);
        if slot.index == class.limit() {
            let reason =
                format!("{name} is one more than SDL's {} {}s", class.limit(), class.noun());
            refusals.push(Refusal::new(reason, "declare fewer in this stage"));
        }
        let size = resource.block.map_or(0, |block| pipeline.shapes.measures(block.shape).extent);
        if class == Class::Uniform && slot.is_used && size > UNIFORM_BYTES {
            let reason =
                format!("{name} takes {size} bytes, and SDL binds {UNIFORM_BYTES} of them");
            refusals.push(Refusal::new(reason, "make it a storage buffer"));
        }
    }
    let has_push_constants = pipeline[id].forms().any(|form| {
        let mut blocks = form.shader.module.push_constants().iter();
        blocks.any(|block| form.entry.is_some_and(|entry| entry.uses(block.id)))
    });
    if has_push_constants {
        let place = (Class::Uniform.set(stage), slots::count(&slots, Class::Uniform));
        let place = spelling(pipeline[id].shader, "", 'b', place);
        let help = format!("put them in a uniform block with {place}");
        refusals.push(Refusal::new("SDL has no push constants", help));
    }
    let inputs = pipeline.vertex_inputs.iter().filter(|input| input.stage == id);
    refusals.extend(inputs.filter_map(vertices::refusal));
    if refusals.is_empty() { Ok(slots) } else { Err(refusals) }
}

fn doubts(
    pipeline: &Pipeline<'_>,
    id: StageId,
    slots: &[Slot<'_>],
    target: Option<TargetEnv>,
) -> Vec<Refusal> {
    let shader = pipeline[id].shader;
    let mut doubts = Vec::new();
    for slot in slots.iter().filter(|slot| slot.is_used && slot.class == Class::StorageTexture) {
        if slot.resource.kind == DescriptorKind::StorageImage {
            let name = code(&slot.resource.names[0]);
            doubts.push(Refusal::new(
                format!("on Vulkan, SDL binds {name} as a sampled image, which not every driver reads"),
                "declare it as a texture without a sampler, such as `texture2D`, and fetch its texels",
            ));
        }
    }
    for slot in slots.iter().filter(|slot| slot.is_undecided) {
        let name = code(&slot.resource.names[0]);
        let sampler = spelling(shader, "", 's', slot.place);
        doubts.push(Refusal::new(
            format!("{name} is unused and has no sampler, so it counts as a storage texture and gets no constant"),
            format!("if you bind it with a sampler, declare one with {sampler}"),
        ));
    }
    let (_, minor) = shader.module.version();
    if shader.spirv.is_none() {
        let reason = "it has no SPIR-V, so SDL gets only its counts and slots";
        doubts.push(Refusal::new(reason, "give each override a default"));
    } else if minor > 0 && target.is_none() {
        doubts.push(Refusal::new(
            format!(
                "it is SPIR-V 1.{minor}, and SDL asks for Vulkan 1.0 unless it is told otherwise"
            ),
            "create the device with `SDL_GPUVulkanOptions`, and give `target_env` the same version",
        ));
    }
    doubts
}
