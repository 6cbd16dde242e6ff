//! SPIR-V from naga's module: to embed where that is right, and always to reflect.

use super::overrides::key;
use crate::config::TargetEnv;
use naga::{
    EntryPoint, Expression, Function, ImageClass, Module, ScalarKind, ShaderStage, Span, TypeInner,
    back::{PipelineConstants, pipeline_constants::process_overrides, spv},
    valid::{Capabilities, ModuleInfo, ValidationFlags, Validator},
};

pub(super) struct Spirv {
    pub bytes: Vec<u8>,
    /// It holds made-up values or types, so it only describes the interface.
    pub is_stand_in: bool,
}

pub(super) fn write(
    module: Module,
    info: ModuleInfo,
    target: Option<TargetEnv>,
) -> Result<Spirv, String> {
    let minor = target.map_or_else(|| oldest_version(&module), TargetEnv::spirv_minor_version);
    let lacks_values = lacks_values(&module);
    let (mut module, info) =
        if module.overrides.is_empty() { (module, info) } else { with_values(module, &info)? };
    let had_external_textures = replace_external_textures(&mut module);
    let mut options = spv::Options { lang_version: (1, minor), ..Default::default() };
    options.flags |= spv::WriterFlags::DEBUG;
    let words =
        spv::write_vec(&module, &info, &options, None).map_err(|error| error.to_string())?;
    let bytes = words.iter().flat_map(|word| word.to_le_bytes()).collect();
    Ok(Spirv { bytes, is_stand_in: lacks_values || had_external_textures })
}

pub(super) fn lacks_values(module: &Module) -> bool {
    module.overrides.iter().any(|(_, own)| own.init.is_none())
}

/// Gives each override its default, or else the first made-up value that the shader accepts.
fn with_values(mut module: Module, info: &ModuleInfo) -> Result<(Module, ModuleInfo), String> {
    module.entry_points.push(keeper_of_resources(&module));
    let open = || module.overrides.iter().filter(|(_, own)| own.init.is_none());
    let attempt = |value: f64| {
        let values: PipelineConstants =
            open().filter_map(|(_, own)| Some((key(own)?, value))).collect();
        process_overrides(&module, info, None, &values)
    };
    let (resolved, info) = [64.0, 2.0, 4096.0]
        .into_iter()
        .fold(attempt(1.0), |result, value| result.or_else(|_| attempt(value)))
        .map_err(|error| error.to_string())?;
    let (mut resolved, info) = (resolved.into_owned(), info.into_owned());
    resolved.entry_points.pop();
    Ok((resolved, info))
}

/// naga drops what no entry point names when it applies overrides. This one names every resource.
fn keeper_of_resources(module: &Module) -> EntryPoint {
    let mut function = Function::default();
    for (handle, variable) in module.global_variables.iter() {
        if variable.binding.is_some() || variable.space == naga::AddressSpace::Immediate {
            let named = Expression::GlobalVariable(handle);
            let named = function.expressions.append(named, Span::UNDEFINED);
            function.named_expressions.insert(named, String::new());
        }
    }
    EntryPoint {
        name: "keeps resources".into(),
        stage: ShaderStage::Compute,
        early_depth_test: None,
        workgroup_size: [1; 3],
        workgroup_size_overrides: None,
        function,
        mesh_info: None,
        task_payload: None,
        incoming_ray_payload: None,
    }
}

/// SPIR-V has no `texture_external`, so it becomes `texture_2d<f32>`. Returns whether there was one.
fn replace_external_textures(module: &mut Module) -> bool {
    let external = module.types.iter().filter_map(|(handle, ty)| match ty.inner {
        TypeInner::Image { dim, arrayed, class: ImageClass::External } => {
            let class = ImageClass::Sampled { kind: ScalarKind::Float, multi: false };
            Some((handle, TypeInner::Image { dim, arrayed, class }))
        }
        _ => None,
    });
    let external: Vec<_> = external.collect();
    for (handle, inner) in external.iter().cloned() {
        // The name keeps it apart from a real `texture_2d<f32>`, as the arena demands.
        let name = Some(format!("external {}", handle.index()));
        module.types.replace(handle, naga::Type { name, inner });
    }
    !external.is_empty()
}

/// naga writes whichever version it is asked for, so the features in use must pick it.
fn oldest_version(module: &Module) -> u8 {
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
