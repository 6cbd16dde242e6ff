//! Compiling WGSL with naga.

use super::jobs::Job;
use crate::{TargetEnv, diagnostics::Problem};
use naga::{
    back::{PipelineConstants, pipeline_constants::process_overrides, spv},
    valid::{Capabilities, ValidationFlags, Validator},
};

pub(super) struct Translated {
    pub spirv: Vec<u8>,
    pub struct_sizes: Vec<(String, u32)>,
    /// An `override` has no default, so the SPIR-V holds a made-up value and only describes the interface.
    pub has_open_overrides: bool,
    /// The entry points whose workgroup size then is not known.
    pub open_workgroups: Vec<String>,
}

pub(super) fn translate(job: &Job, env: Option<TargetEnv>) -> Result<Translated, Problem> {
    let (text, path) = (&job.scan.files[0].text, job.file.path.to_string_lossy());
    let failed = |message: String| {
        Problem::new(&job.file.path, format!("naga failed\n{}", message.trim_end()), "")
    };
    let module = naga::front::wgsl::parse_str(text)
        .map_err(|error| failed(error.emit_to_string_with_path(text, &path)))?;
    let mut validator = Validator::new(ValidationFlags::all(), Capabilities::all());
    let info = validator
        .validate(&module)
        .map_err(|error| failed(error.emit_to_string_with_path(text, &path)))?;

    let open = module
        .overrides
        .iter()
        .map(|(_, constant)| constant)
        .filter(|constant| constant.init.is_none());
    let stand_ins: PipelineConstants = open
        .filter_map(|constant| {
            Some((constant.id.map(|id| id.to_string()).or(constant.name.clone())?, 1.0))
        })
        .collect();
    let (resolved, info) = process_overrides(&module, &info, None, &stand_ins)
        .map_err(|error| failed(error.to_string()))?;

    let defaults = spv::Options::default();
    let write = |minor| {
        let options = spv::Options {
            lang_version: (1, minor),
            flags: defaults.flags | spv::WriterFlags::DEBUG,
            ..defaults.clone()
        };
        spv::write_vec(&resolved, &info, &options, None)
    };
    let words = write(env.map_or_else(|| oldest_version(&module), TargetEnv::spirv_minor_version));
    let words = words.map_err(|error| failed(error.to_string()))?;

    let struct_sizes = module.types.iter().filter_map(|(_, ty)| match ty.inner {
        naga::TypeInner::Struct { span, .. } => Some((ty.name.clone()?, span)),
        _ => None,
    });
    let overridden = module
        .entry_points
        .iter()
        .filter(|entry| entry.workgroup_size_overrides.is_some() && !stand_ins.is_empty());
    Ok(Translated {
        spirv: words.iter().flat_map(|word| word.to_le_bytes()).collect(),
        struct_sizes: struct_sizes.collect(),
        has_open_overrides: !stand_ins.is_empty(),
        open_workgroups: overridden.map(|entry| entry.name.clone()).collect(),
    })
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
