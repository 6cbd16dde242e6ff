//! Structs that no resource leads to, since the shader makes its pointer from a plain address.

use super::{
    change::{Changes, name_or},
    pairing::{Pairing, pair, pair_rest},
    types::TypeQueue,
};
use crate::{
    analysis::hash::LayoutHashes,
    model::{Module, Pointer, TypeId, TypeKind},
};
use alloc::{
    collections::BTreeMap,
    string::{String, ToString},
    vec,
    vec::Vec,
};

#[derive(Clone, Copy)]
struct Pointee<'m> {
    /// A struct, or an array of them.
    ty: TypeId,
    name: &'m str,
    hash: u64,
    /// The step of pointer arithmetic.
    stride: Option<u32>,
    /// Whether it is part of a resource or of another pointee. A pointer to it then comes and goes
    /// with the shader's code.
    is_part: bool,
}

pub(super) fn compare(
    modules: [&Module<'_>; 2],
    hashes: [&LayoutHashes; 2],
    types: &mut TypeQueue<'_>,
    changes: &mut Changes,
) {
    let [old, new] = [0, 1].map(|side| pointees(modules[side], hashes[side]));
    let mut pairings = pair(old, new, |pointee| (pointee.name, pointee.hash.to_string()));
    pairings.retain(|pairing| matches!(pairing, Pairing::Kept(..)) || !pairing.either().is_part);
    // What has neither its name nor its layout left is paired in the module's order.
    for pairing in pair_rest(pairings, |_| ("", String::new())) {
        let subject = name_or(pairing.either().name, || "pointee".into());
        match pairing {
            Pairing::Kept(old, new) => {
                if let (Some(old), Some(new)) = (old.stride, new.stride) {
                    changes.compare(&subject, "stride", old, new);
                }
                types.push(subject, old.ty, new.ty);
            }
            Pairing::Removed(_) => changes.note(&subject, "no longer reached by address", false),
            Pairing::Added(_) => changes.note(&subject, "now reached by address", true),
        }
    }
}

fn pointees<'m>(module: &'m Module<'_>, hashes: &LayoutHashes) -> Vec<Pointee<'m>> {
    let blocks = module.push_constants.iter().chain(&module.shader_records).map(|block| block.ty);
    let bound = module.reachable_types(module.descriptors.iter().map(|d| d.ty).chain(blocks), true);
    let mut strides = BTreeMap::new();
    for (_, ty) in module.types().filter(|(id, _)| !bound.contains(id)) {
        if let TypeKind::Pointer(Pointer { pointee: Some(pointee), stride }) = ty.kind {
            let known = strides.entry(pointee).or_insert(stride);
            *known = known.or(stride);
        }
    }
    let inner = strides.keys().flat_map(|&ty| match &module[ty].kind {
        TypeKind::Struct(declared) => declared.members.iter().map(|member| member.ty).collect(),
        TypeKind::Array(array) => vec![array.element],
        _ => Vec::new(),
    });
    let nested = module.reachable_types(inner, false);
    let pointees = strides.iter().filter_map(|(&ty, &stride)| {
        let name = &module.as_struct(module.without_arrays(ty))?.name;
        let is_part = bound.contains(&ty) || nested.contains(&ty);
        Some(Pointee { ty, name, hash: hashes.of_type(ty), stride, is_part })
    });
    // A part's members are compared with its whole, so only its stride is of interest.
    pointees.filter(|pointee| !pointee.is_part || pointee.stride.is_some()).collect()
}
