//! SPIR-V from naga's module: to embed where that is right, and always to reflect.

use super::overrides::key;
use crate::{config::TargetEnv, frontend::binary::needed_minor_version};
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
    /// The version of SPIR-V that it needs and `target` lacks, as 1.x.
    pub lacking_version: Option<u8>,
}

pub(super) fn write(
    module: Module,
    info: ModuleInfo,
    target: Option<TargetEnv>,
) -> Result<Spirv, String> {
    // As in the other languages, ray tracing and mesh shaders start at Vulkan 1.2.
    let late =
        Capabilities::RAY_QUERY | Capabilities::MESH_SHADER | Capabilities::RAY_TRACING_PIPELINE;
    let first_minor = || if needs(&module, late) { 5 } else { 0 };
    let minor = target.map_or_else(first_minor, TargetEnv::spirv_minor_version);
    // A subgroup barrier has no capability in SPIR-V, but Vulkan 1.0 refuses it.
    let least_minor = if needs(&module, Capabilities::SUBGROUP_BARRIER) { 3 } else { 0 };
    let lacks_values = lacks_values(&module);
    let (mut module, info) =
        if module.overrides.is_empty() { (module, info) } else { with_values(module, &info)? };
    let had_external_textures = replace_external_textures(&mut module);
    let write_as = |minor| -> Result<Vec<u8>, String> {
        let mut options = spv::Options { lang_version: (1, minor), ..Default::default() };
        options.flags |= spv::WriterFlags::DEBUG;
        let words =
            spv::write_vec(&module, &info, &options, None).map_err(|error| error.to_string())?;
        Ok(words.iter().flat_map(|word| word.to_le_bytes()).collect())
    };
    // naga writes whichever version it is asked for, so what it wrote must tell what is needed.
    let mut bytes = write_as(minor)?;
    let needed = needed_minor_version(&bytes).max(least_minor);
    let mut lacking_version = (needed > minor).then_some(needed);
    if let Some(needed) = lacking_version.take_if(|_| target.is_none()) {
        bytes = write_as(needed)?;
    }
    Ok(Spirv { bytes, is_stand_in: lacks_values || had_external_textures, lacking_version })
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

/// Whether a module needs any of these capabilities.
fn needs(module: &Module, capabilities: Capabilities) -> bool {
    let others = Capabilities::all() - capabilities;
    Validator::new(ValidationFlags::all(), others).validate(module).is_err()
}
