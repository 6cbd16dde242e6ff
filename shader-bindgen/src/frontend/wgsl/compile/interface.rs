//! What SPIR-V forgets of a module's interface, and the names that Rust should see.

use super::program::Program;
use crate::{
    frontend::wgsl::described,
    model::{Declarations, VertexParameter, source_types::STRUCT_BUFFER},
};
use naga::{
    AddressSpace, Binding, FunctionArgument, GlobalVariable, Handle, ImageClass, Module,
    ResourceBinding, ShaderStage, Span, StorageAccess, StorageFormat, Type, TypeInner,
    valid::{ModuleInfo, TypeFlags},
};
use std::sync::Arc;

/// Gives resources and structs their names for Rust.
pub(super) fn rename(module: &mut Module, program: &Program) {
    for (_, variable) in module.global_variables.iter_mut() {
        variable.name = variable.name.as_ref().map(|name| program.rust_name(name));
    }
    let renamed = module.types.iter().filter_map(|(handle, ty)| {
        let name = ty.name.as_ref().map(|name| program.rust_name(name));
        (name != ty.name).then(|| (handle, Type { name, inner: ty.inner.clone() }))
    });
    for (handle, ty) in renamed.collect::<Vec<_>>() {
        module.types.replace(handle, ty);
    }
}

/// The comments, the kinds of some resources and the structs' sizes, in a renamed module.
pub(super) fn declarations(module: &Module, program: &Program) -> Declarations {
    let mut items: Vec<_> = program.items.iter().collect();
    items.sort_by_key(|(name, _)| *name);
    let mut declared = described::declared(items.into_iter().map(|(_, item)| item));
    for (_, variable) in module.global_variables.iter() {
        let Some(name) = &variable.name else { continue };
        let words = type_words(module, variable.ty).iter().map(ToString::to_string).collect();
        declared.entry(format!(".{name}")).or_default().type_words = words;
    }
    let struct_sizes = module.types.iter().filter_map(|(_, ty)| match ty.inner {
        TypeInner::Struct { span, .. } => Some((ty.name.clone()?, span)),
        _ => None,
    });
    let layers = vec![Arc::new(declared)];
    Declarations { layers, struct_sizes: struct_sizes.collect(), ..Declarations::default() }
}

/// The words that the dialect asks for. An alias would hide them in the text.
fn type_words(module: &Module, ty: Handle<Type>) -> &'static [&'static str] {
    match module.types[ty].inner {
        TypeInner::BindingArray { base, .. } => type_words(module, base),
        TypeInner::Sampler { comparison: true } => &["sampler_comparison"],
        TypeInner::AccelerationStructure { vertex_return: true } => &["vertex_return"],
        TypeInner::Image { class, .. } => match class {
            ImageClass::External => &["texture_external"],
            ImageClass::Storage { format: StorageFormat::Bgra8Unorm, .. } => &["bgra8unorm"],
            ImageClass::Storage { access, .. } if access.contains(StorageAccess::ATOMIC) => {
                &["atomic"]
            }
            _ => &[],
        },
        _ => &[],
    }
}

/// Puts each wanted struct in a buffer, so that naga lays it out. Returns those that fit in none.
pub(super) fn add_struct_buffers(
    module: &mut Module,
    info: &ModuleInfo,
    is_wanted: impl Fn(&str) -> bool,
) -> Vec<String> {
    let mut refused = Vec::new();
    for (binding, (handle, ty)) in (0..).zip(module.types.iter()) {
        let is_struct = matches!(ty.inner, TypeInner::Struct { .. });
        let Some(name) = ty.name.as_ref().filter(|name| is_struct && is_wanted(name)) else {
            continue;
        };
        if !info[handle].contains(TypeFlags::HOST_SHAREABLE) {
            refused.push(name.clone());
        } else {
            let variable = GlobalVariable {
                name: Some(format!("{STRUCT_BUFFER}{binding}")),
                space: AddressSpace::Storage { access: StorageAccess::LOAD | StorageAccess::STORE },
                binding: Some(ResourceBinding { group: 30, binding }),
                ty: handle,
                init: None,
                memory_decorations: Default::default(),
            };
            module.global_variables.append(variable, Span::UNDEFINED);
        }
    }
    refused
}

/// The parameters of vertex entry points, which naga's SPIR-V has as loose variables.
pub(super) fn vertex_parameters(
    module: &Module,
    spirv: &spirv_reflect_core::Module<'_>,
) -> Vec<VertexParameter> {
    let parameter = |entry: &str, argument: &FunctionArgument| {
        let inputs = &spirv.entry_points().iter().find(|found| found.name == entry)?.inputs;
        let ty = &module.types[argument.ty];
        let (struct_name, members) = match &ty.inner {
            TypeInner::Struct { members, .. } => {
                let members = members.iter().map(|member| (&member.name, &member.binding));
                (ty.name.as_deref(), members.collect())
            }
            _ => (None, vec![(&argument.name, &argument.binding)]),
        };
        let members = members.into_iter().filter_map(|(name, binding)| {
            let Some(Binding::Location { location, .. }) = *binding else { return None };
            Some((name.clone()?, inputs.iter().find(|input| input.io.location == Some(location))?))
        });
        VertexParameter::new(entry, argument.name.as_ref()?, struct_name, members, spirv)
    };
    let mut parameters = Vec::new();
    for entry in module.entry_points.iter().filter(|entry| entry.stage == ShaderStage::Vertex) {
        let arguments = entry.function.arguments.iter();
        parameters.extend(arguments.filter_map(|argument| parameter(&entry.name, argument)));
    }
    parameters
}
