//! SPIR-V from naga's module: to embed where that is right, and always to reflect.

use super::{messages::with_causes, overrides::key};
use crate::{config::TargetEnv, frontend::binary::needed_minor_version};
use naga::{
    AddressSpace, Barrier, Block, EntryPoint, Expression, Function, GlobalVariable, Handle,
    ImageClass, Module, ScalarKind, ShaderStage, Span, Statement, TypeInner,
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
    let first_minor = || if validate(&module, !late).is_ok() { 0 } else { 5 };
    let minor = target.map_or_else(first_minor, TargetEnv::spirv_minor_version);
    let lacks_values = lacks_values(&module);
    let (mut module, mut info) =
        if module.overrides.is_empty() { (module, info) } else { with_values(module, &info)? };
    if declare_cooperative_matrix(&mut module, &info) {
        info = validate(&module, Capabilities::all())?;
    }
    // A subgroup barrier has no capability in SPIR-V, but Vulkan 1.0 refuses it.
    let least_minor = if widen_subgroup_barriers(&mut module) { 3 } else { 0 };
    let had_external_textures = replace_external_textures(&mut module);
    let write_as = |minor| -> Result<Vec<u8>, String> {
        let mut options = spv::Options { lang_version: (1, minor), ..Default::default() };
        options.flags |= spv::WriterFlags::DEBUG;
        let words =
            spv::write_vec(&module, &info, &options, None).map_err(|error| with_causes(&error))?;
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
    module.overrides.iter().any(|(_, found)| found.init.is_none())
}

/// Gives each override its default, or else the first made-up value that the shader accepts.
fn with_values(mut module: Module, info: &ModuleInfo) -> Result<(Module, ModuleInfo), String> {
    let entry_count = module.entry_points.len();
    let is_resource = |(_, variable): &(_, &GlobalVariable)| {
        variable.binding.is_some() || variable.space == AddressSpace::Immediate
    };
    module.entry_points.extend(module.global_variables.iter().filter(is_resource).map(keeper));
    let open = || module.overrides.iter().filter(|(_, found)| found.init.is_none());
    let attempt = |value: f64| {
        let values: PipelineConstants =
            open().filter_map(|(_, found)| Some((key(found)?, value))).collect();
        process_overrides(&module, info, None, &values)
    };
    let (resolved, info) = [64.0, 2.0, 4096.0]
        .into_iter()
        .fold(attempt(1.0), |result, value| result.or_else(|_| attempt(value)))
        .map_err(|error| with_causes(&error))?;
    let mut resolved = resolved.into_owned();
    resolved.entry_points.truncate(entry_count);
    Ok((resolved, info.into_owned()))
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

/// naga declares the extension for cooperative matrices only if the module's types include one.
/// Adds the type of some expression that has one, and returns whether there was any.
fn declare_cooperative_matrix(module: &mut Module, info: &ModuleInfo) -> bool {
    let functions = module.functions.iter().map(|(handle, function)| (function, &info[handle]));
    let entries = module.entry_points.iter().enumerate();
    let entries = entries.map(|(index, entry)| (&entry.function, info.get_entry_point(index)));
    let types = &module.types;
    let matrix = functions.chain(entries).find_map(|(function, info)| {
        let mut all = function.expressions.iter().map(|(id, _)| info[id].ty.inner_with(types));
        all.find(|ty| matches!(ty, TypeInner::CooperativeMatrix { .. }))
    });
    let Some(inner) = matrix.cloned() else { return false };
    module.types.insert(naga::Type { name: None, inner }, Span::UNDEFINED);
    true
}

/// Vulkan has no subgroup memory, and refuses a barrier that orders nothing else. WGSL's
/// `subgroupBarrier` gets workgroup memory too. Returns whether there was one.
fn widen_subgroup_barriers(module: &mut Module) -> bool {
    let functions = module.functions.iter_mut().map(|(_, function)| function);
    let functions =
        functions.chain(module.entry_points.iter_mut().map(|entry| &mut entry.function));
    let mut blocks: Vec<&mut Block> = functions.map(|function| &mut function.body).collect();
    let mut is_found = false;
    while let Some(block) = blocks.pop() {
        for statement in block.iter_mut() {
            match statement {
                Statement::ControlBarrier(flags) if flags.contains(Barrier::SUB_GROUP) => {
                    *flags |= Barrier::WORK_GROUP;
                    is_found = true;
                }
                Statement::Block(inner) => blocks.push(inner),
                Statement::If { accept, reject, .. } => blocks.extend([accept, reject]),
                Statement::Loop { body, continuing, .. } => blocks.extend([body, continuing]),
                Statement::Switch { cases, .. } => {
                    blocks.extend(cases.iter_mut().map(|case| &mut case.body));
                }
                _ => {}
            }
        }
    }
    is_found
}

pub(super) fn validate(module: &Module, allowed: Capabilities) -> Result<ModuleInfo, String> {
    let info = Validator::new(ValidationFlags::all(), allowed).validate(module);
    info.map_err(|error| with_causes(&error))
}
