//! What SPIR-V forgets of a module: comments, the kinds of some resources, and structs' sizes.

use super::program::Program;
use crate::model::{Declarations, Declared};
use naga::{Handle, ImageClass, Module, StorageAccess, StorageFormat, Type, TypeInner};
use std::{collections::HashMap, sync::Arc};

/// Call it before [`rename`].
pub(super) fn read(module: &Module, program: &Program) -> Declarations {
    let mut declared = HashMap::new();
    let commented =
        |comment: &Vec<String>| Declared { comment: comment.clone(), ..Declared::default() };
    for item in program.items.values() {
        declared.insert(item.name.clone(), commented(&item.comment));
        for (member, comment) in &item.member_comments {
            declared.insert(format!("{}.{member}", item.name), commented(comment));
        }
    }
    for (_, variable) in module.global_variables.iter() {
        let Some(name) = &variable.name else { continue };
        let type_words = type_words(module, variable.ty).into_iter().map(Into::into).collect();
        let own = Declared { type_words, ..commented(&program.comment(name)) };
        declared.insert(format!(".{}", program.rust_name(name)), own);
    }
    let struct_sizes = module.types.iter().filter_map(|(_, ty)| match ty.inner {
        TypeInner::Struct { span, .. } => Some((program.rust_name(ty.name.as_ref()?), span)),
        _ => None,
    });
    let (layers, struct_sizes) = (vec![Arc::new(declared)], struct_sizes.collect());
    Declarations { layers, struct_sizes, ..Declarations::default() }
}

/// Those that the dialect asks for. An alias would hide them in the text.
fn type_words(module: &Module, ty: Handle<Type>) -> Vec<&'static str> {
    match module.types[ty].inner {
        TypeInner::BindingArray { base, .. } => type_words(module, base),
        TypeInner::Sampler { comparison: true } => vec!["sampler_comparison"],
        TypeInner::AccelerationStructure { vertex_return: true } => vec!["vertex_return"],
        TypeInner::Image { class: ImageClass::External, .. } => vec!["texture_external"],
        TypeInner::Image { class: ImageClass::Storage { format, access }, .. } => {
            let atomic = access.contains(StorageAccess::ATOMIC).then_some("atomic");
            atomic
                .into_iter()
                .chain((format == StorageFormat::Bgra8Unorm).then_some("bgra8unorm"))
                .collect()
        }
        _ => Vec::new(),
    }
}

/// Gives resources and structs the names that Rust should see.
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
