//! What a browser refuses, with the default limits and features of WebGPU or of WebGL2.

use super::{
    advice,
    binding_types::BindingType,
    features::Features,
    items::Layout,
    limits::{Limit, STORAGE_BUFFERS, STORAGE_TEXTURES},
    std140,
    tally::{Figure, is_built_in},
    usage::{Usage, places},
};
use crate::{
    config::Limits as Target,
    diagnostics::{Problem, code},
    model::{
        Shader,
        pipeline::{Pipeline, PipelineStage, StageId},
    },
};
use spirv::BuiltIn;
use spirv_reflect_core::{DescriptorKind, Interpolation, Stage, StageVariable};
use std::collections::BTreeMap;

fn name(target: Target) -> &'static str {
    match target {
        Target::WebGpu => "WebGPU",
        Target::WebGl2 => "WebGL2",
    }
}

pub(super) fn exceeded(target: Target, figures: &BTreeMap<Limit, Figure<'_>>) -> Vec<Problem> {
    let too_high = figures.iter().filter(|(limit, figure)| figure.amount > limit.of(target));
    let problems = too_high.map(|(&limit, Figure { amount, shader, cause })| {
        let allowed = limit.of(target);
        let mut message = format!(
            "{} allows {allowed} {} ({}), and this shader needs {amount}",
            name(target),
            limit.counts,
            code(limit.name)
        );
        message.extend(cause.iter().map(|cause| format!("\n{cause}")));
        let help = match limit {
            STORAGE_BUFFERS | STORAGE_TEXTURES if allowed == 0 => {
                "read a uniform buffer or a sampled texture instead, or `exclude` the shader"
            }
            _ if limit.name.ends_with("per_shader_stage") => {
                "declare fewer: a stage counts each that its layout shows it, used or not"
            }
            _ => "keep within the limit, or `exclude` the shader from the build for browsers",
        };
        Problem::new(&shader.path, message, help)
    });
    problems.collect()
}

pub(super) fn lacked(target: Target, shader: &Shader, features: &Features) -> Vec<Problem> {
    // Only wgpu's own back ends make a feature of this part of WebGPU.
    let is_core = |feature: &str| target == Target::WebGpu && feature == "EXTERNAL_TEXTURE";
    let problems = features.iter().filter(|feature| !is_core(feature)).map(|&feature| {
        let message = format!(
            "this shader needs the feature {}, which {} does not have by default",
            code(feature),
            name(target)
        );
        let help = match feature {
            "IMMEDIATES" => "put the push constants or immediates into a uniform buffer",
            "TEXTURE_ADAPTER_SPECIFIC_FORMAT_FEATURES" => {
                "give each storage texture a format of `r32`, `rg32` or `rgba`, and both read and \
                 write only those of `r32`"
            }
            "VERTEX_WRITABLE_STORAGE" => {
                "declare the storage that a vertex stage uses as read-only"
            }
            _ => "do without it, or `exclude` the shader from the build for browsers",
        };
        Problem::new(&shader.path, message, help)
    });
    problems.collect()
}

pub(super) fn untranslated(target: Target, shader: &Shader, cause: &str) -> Problem {
    let message = format!("wgpu cannot translate this shader for {}: {cause}", name(target));
    let help = match shader.wgsl {
        Some(_) => advice::known_fix(cause).unwrap_or("do without this, or `exclude` the shader"),
        None => advice::for_cause(cause),
    };
    Problem::new(&shader.path, message, help)
}

/// Only wgpu's own back ends let a sampler that filters read depth without comparing it.
pub(super) fn filtered_depth(stage: &PipelineStage<'_>, layout: &Layout) -> Option<Problem> {
    let entry_of = |variable| {
        let (_, (index, binding)) = places(stage.shader).find(|(found, _)| found.id == variable)?;
        let group = layout.groups.get(index as usize)?.as_ref()?;
        group.entries.iter().find(|entry| entry.binding == binding)
    };
    stage.entry?.samplings.iter().find_map(|pair| {
        let texture = entry_of(pair.texture)?;
        let sampler = entry_of(pair.sampler)?;
        let is_depth = matches!(texture.ty, BindingType::Texture { sample_type: "Depth", .. });
        (is_depth && sampler.ty == BindingType::Sampler("Filtering")).then(|| {
            let message = format!(
                "a browser does not filter depth, and {} is sampled with the filtering sampler {}",
                code(&texture.name),
                code(&sampler.name)
            );
            let help = format!("set {}", code(&format!(".non_filtering({:?})", sampler.name)));
            Problem::new(&stage.shader.path, message, help)
        })
    })
}

/// It would exceed every limit for compute, so this is said in their place.
pub(super) fn compute_in_webgl2(stage: &PipelineStage<'_>) -> Option<Problem> {
    let entry = stage.entry.filter(|entry| entry.stage == Stage::Compute)?;
    let message = format!("WebGL2 has no compute shaders, and {} is one", code(&entry.name));
    let help = "do that work in a fragment shader, or `exclude` the shader";
    Some(Problem::new(&stage.shader.path, message, help))
}

/// The uniforms of a stage that WebGL2 would read at other offsets than the shader's.
pub(super) fn misread_uniforms(pipeline: &Pipeline<'_>, id: StageId) -> Vec<Problem> {
    let all = pipeline.resources.iter().chain(&pipeline.shared_resources);
    let uniforms =
        all.filter(|it| it.kind == DescriptorKind::UniformBuffer && it.users.contains(&id));
    let problems = uniforms.filter_map(|uniform| {
        let difference = std140::difference(uniform.block?.shape, &pipeline.shapes)?;
        let message = format!("WebGL2 reads {} by std140's rules: {difference}", code(&uniform.names[0]));
        let help = "pad with members in place of `@align`, `@size` or offsets, and give each matrix \
                    three or four rows";
        Some(Problem::new(&pipeline[id].shader.path, message, help))
    });
    problems.collect()
}

/// What needs one of wgpu's downlevel flags that WebGL2 lacks, or a later OpenGL ES than 3.0.
pub(super) fn beyond_webgl2(stage: &PipelineStage<'_>, layout: &Layout) -> Vec<Problem> {
    let mut problems = Vec::new();
    let mut refuse = |message: String, help: &str| {
        problems.push(Problem::new(&stage.shader.path, message, help));
    };
    let usage = Usage::of([stage]);
    for group in layout.groups.iter().flatten() {
        for entry in &group.entries {
            for reading in usage.used((group.index, entry.binding)) {
                let name = code(&reading.name);
                let size = reading.size;
                match entry.ty {
                    _ if reading.kind == DescriptorKind::UniformBuffer && size % 16 != 0 => refuse(
                        format!(
                            "WebGL2 needs a uniform's size to be a multiple of 16, and {name} has \
                             {size} bytes"
                        ),
                        &format!(
                            "make it a struct, with members that fill {} bytes",
                            size.next_multiple_of(16)
                        ),
                    ),
                    BindingType::Texture { dimension: "CubeArray", .. } => refuse(
                        format!("WebGL2 has no arrays of cubes, and {name} is one"),
                        "use single cubes, or a 2D array",
                    ),
                    BindingType::Texture { multisampled: true, .. } => refuse(
                        format!("WebGL2 cannot read a multisampled texture, and {name} is one"),
                        "resolve it first, and read the result",
                    ),
                    _ => {}
                }
            }
        }
    }
    let variables: Vec<_> =
        stage.entry.iter().flat_map(|entry| entry.inputs.iter().chain(&entry.outputs)).collect();
    if variables.iter().any(|found| found.io.interpolation == Interpolation::NoPerspective) {
        let message = "WebGL2 has no linear interpolation, which is GLSL's `noperspective`";
        refuse(message.into(), "multiply the output by the position's w, and divide the input");
    }
    if variables.into_iter().any(is_per_sample) {
        let message = "WebGL2 does not shade each sample, and has no sample index or mask";
        refuse(message.into(), "interpolate at the centre or the centroid");
    }
    problems
}

fn is_per_sample(variable: &StageVariable<'_>) -> bool {
    variable.io.sample
        || is_built_in(variable, BuiltIn::SampleId)
        || is_built_in(variable, BuiltIn::SampleMask)
}
