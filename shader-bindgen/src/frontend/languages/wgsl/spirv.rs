//! SPIR-V from naga's module: to embed where that is right, and always to reflect.

use super::overrides::key;
use crate::config::TargetEnv;
use naga::{
    AddressSpace, EntryPoint, Expression, Function, GlobalVariable, Handle, ImageClass, Module,
    ScalarKind, ShaderStage, Span, Statement, TypeInner,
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
    let own_count = module.entry_points.len();
    let variables = module.global_variables.iter();
    let resources =
        variables.filter(|(_, own)| own.binding.is_some() || own.space == AddressSpace::Immediate);
    module.entry_points.extend(resources.map(keeper));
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
    resolved.entry_points.truncate(own_count);
    Ok((resolved, info))
}

/// naga drops what no entry point names when it applies overrides. Each resource needs a keeper of
/// its own, since two may not share a binding within one entry point.
fn keeper((handle, variable): (Handle<GlobalVariable>, &GlobalVariable)) -> EntryPoint {
    let mut function = Function::default();
    let mut named =
        function.expressions.append(Expression::GlobalVariable(handle), Span::UNDEFINED);
    // naga lets an immediate be read, but not merely named.
    if variable.space == AddressSpace::Immediate {
        named = function.expressions.append(Expression::Load { pointer: named }, Span::UNDEFINED);
        function.body.push(Statement::Emit(function.expressions.range_from(1)), Span::UNDEFINED);
    }
    function.named_expressions.insert(named, String::new());
    EntryPoint {
        name: format!("keeper {}", handle.index()),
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
