//! Translating a module as wgpu does in a browser: to WGSL for WebGPU, and to GLSL for WebGL2.

use crate::config::Limits as Target;
use naga::{
    Module, ShaderStage,
    back::{PipelineConstants, glsl, pipeline_constants::process_overrides, wgsl},
    valid::ModuleInfo,
};

/// The functions that came with OpenGL ES 3.1, which naga may call whatever the version.
const LATER_FUNCTIONS: [&str; 14] = [
    "bitCount",
    "bitfieldExtract",
    "bitfieldInsert",
    "bitfieldReverse",
    "findLSB",
    "findMSB",
    "frexp",
    "ldexp",
    "packSnorm4x8",
    "packUnorm4x8",
    "textureGather",
    "textureGatherOffset",
    "unpackSnorm4x8",
    "unpackUnorm4x8",
];

/// Why wgpu cannot translate the module for this target, if it cannot.
pub(super) fn untranslated(
    target: Target,
    is_wgsl: bool,
    module: &Module,
    info: &ModuleInfo,
) -> Option<String> {
    match target {
        Target::WebGpu if is_wgsl => None,
        Target::WebGpu => as_wgsl(module, info).err(),
        Target::WebGl2 => as_glsl(module, info).err(),
    }
}

fn as_wgsl(module: &Module, info: &ModuleInfo) -> Result<(), String> {
    let text = wgsl::write_string(module, info, wgsl::WriterFlags::empty())
        .map_err(|error| error.to_string())?;
    // wgpu asks for an entry point by its old name.
    match module.entry_points.iter().find(|entry| !text.contains(&format!("fn {}(", entry.name))) {
        None => Ok(()),
        Some(entry) => Err(format!("naga renames the entry point `{}`", entry.name)),
    }
}

fn as_glsl(module: &Module, info: &ModuleInfo) -> Result<(), String> {
    let options = glsl::Options {
        version: glsl::Version::Embedded { version: 300, is_webgl: true },
        ..Default::default()
    };
    let open = module.overrides.iter().map(|(_, found)| found).filter(|found| found.init.is_none());
    let keys = open.filter_map(|found| found.id.map(|id| id.to_string()).or(found.name.clone()));
    let made_up: PipelineConstants = keys.map(|key| (key, 1.0)).collect();
    for entry in module.entry_points.iter().filter(|entry| entry.stage != ShaderStage::Compute) {
        let chosen = Some((entry.stage, &*entry.name));
        // A shader that refuses the made-up values may take the app's.
        let Ok((module, info)) = process_overrides(module, info, chosen, &made_up) else {
            continue;
        };
        let stage = glsl::PipelineOptions {
            shader_stage: entry.stage,
            entry_point: entry.name.clone(),
            multiview: None,
        };
        let mut text = String::new();
        glsl::Writer::new(&mut text, &module, &info, &options, &stage, Default::default())
            .and_then(|mut writer| writer.write())
            .map_err(|error| error.to_string())?;
        let mut words = text.split(|c: char| !c.is_ascii_alphanumeric() && c != '_');
        if let Some(function) = words.find(|word| LATER_FUNCTIONS.contains(word)) {
            return Err(format!("it calls `{function}`, which GLSL ES 3.00 lacks"));
        }
    }
    Ok(())
}
