//! Compiling WGSL with naga.

use crate::{
    config::{CompileSettings, TargetEnv},
    diagnostics::Problem,
    frontend::job::Job,
    model::Shader,
};
use naga::{
    back::{PipelineConstants, pipeline_constants::process_overrides, spv},
    valid::{Capabilities, ValidationFlags, Validator},
};

/// Returns the shader and its plain SPIR-V.
pub(super) fn translate(
    job: &Job,
    settings: &CompileSettings,
) -> Result<(Shader, Vec<u8>), Problem> {
    let (text, path) = (&job.scan.files[0].text, job.file.path.to_string_lossy());
    let failed = |message: String| {
        Problem::new(&job.file.path, format!("naga failed\n{}", message.trim_end()), "")
    };
    let module = naga::front::wgsl::parse_str(text)
        .map_err(|error| failed(error.emit_to_string_with_path(text, &path)))?;
    let info = Validator::new(ValidationFlags::all(), Capabilities::all())
        .validate(&module)
        .map_err(|error| failed(error.emit_to_string_with_path(text, &path)))?;
    let stand_ins = stand_ins(&module);
    let (resolved, info) = process_overrides(&module, &info, None, &stand_ins)
        .map_err(|error| failed(error.to_string()))?;

    let minor = settings.target_env.map(TargetEnv::spirv_minor_version);
    let lang_version = (1, minor.unwrap_or_else(|| oldest_version(&module)));
    let mut options = spv::Options { lang_version, ..Default::default() };
    options.flags |= spv::WriterFlags::DEBUG;
    let words = spv::write_vec(&resolved, &info, &options, None)
        .map_err(|error| failed(error.to_string()))?;
    let spirv: Vec<u8> = words.iter().flat_map(|word| word.to_le_bytes()).collect();

    let mut shader = Shader::new(&job.file, spirv.clone(), None, settings)?;
    shader.declarations.struct_sizes = struct_sizes(&module);
    if !stand_ins.is_empty() {
        // The SPIR-V holds made-up values, so it only describes the interface.
        shader.spirv = None;
        let open = module.entry_points.iter().filter(|e| e.workgroup_size_overrides.is_some());
        shader.open_workgroups = open.map(|entry| entry.name.clone()).collect();
    }
    Ok((shader, spirv))
}

/// A made-up value for each `override` that has no default.
fn stand_ins(module: &naga::Module) -> PipelineConstants {
    let open = module.overrides.iter().filter(|(_, constant)| constant.init.is_none());
    let keys = open.filter_map(|(_, open)| open.id.map(|id| id.to_string()).or(open.name.clone()));
    keys.map(|key| (key, 1.0)).collect()
}

fn struct_sizes(module: &naga::Module) -> Vec<(String, u32)> {
    let sizes = module.types.iter().filter_map(|(_, ty)| match ty.inner {
        naga::TypeInner::Struct { span, .. } => Some((ty.name.clone()?, span)),
        _ => None,
    });
    sizes.collect()
}

/// naga writes whichever version it is asked for, so the features in use must pick it.
fn oldest_version(module: &naga::Module) -> u8 {
    let needs = |feature: Capabilities| {
        Validator::new(ValidationFlags::all(), Capabilities::all() - feature)
            .validate(module)
            .is_err()
    };
    if needs(
        Capabilities::RAY_QUERY | Capabilities::MESH_SHADER | Capabilities::RAY_TRACING_PIPELINE,
    ) {
        5
    } else if needs(Capabilities::SUBGROUP | Capabilities::SUBGROUP_BARRIER) {
        3
    } else {
        0
    }
}
