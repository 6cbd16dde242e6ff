//! What a module's offsets and strides need, by the specification's "Offset and Stride Assignment".

use spirv_reflect_core::{DescriptorKind, Module, Pointer, Struct, TypeId, TypeKind, Vector};
use std::collections::HashMap;

/// From the strictest on.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Rule {
    Standard,
    /// Vectors are only as aligned as their scalars.
    Relaxed,
    Scalar,
}

/// How a type lies in a block.
#[derive(Clone, Copy)]
struct Fit {
    alignment: u64,
    /// The strictest that it keeps.
    rule: Rule,
}

/// As the registry's words.
pub(super) fn needs(module: &Module<'_>) -> Vec<&'static str> {
    let of_kind = |kind| {
        module
            .descriptors()
            .iter()
            .filter(move |found| found.kind == kind)
            .map(|descriptor| descriptor.ty)
    };
    let pointees = module.types().filter_map(|(_, ty)| match ty.kind {
        TypeKind::Pointer(Pointer { pointee, .. }) => pointee,
        _ => None,
    });
    let blocks =
        module.push_constants().iter().chain(module.shader_records()).map(|block| block.ty);
    let base = fits(module, 1);
    let extended = fits(module, 16);
    let storage = of_kind(DescriptorKind::StorageBuffer).chain(blocks).chain(pointees);
    let rules = storage.map(|ty| (base[&ty].rule, base[&ty].rule));
    let uniform =
        of_kind(DescriptorKind::UniformBuffer).map(|ty| (base[&ty].rule, extended[&ty].rule));
    let words = rules.chain(uniform).map(|rules| match rules {
        (_, Rule::Standard) => "",
        (_, Rule::Relaxed) => "1.1",
        (Rule::Scalar, Rule::Scalar) => "scalarBlockLayout",
        (_, Rule::Scalar) => "uniformBufferStandardLayout",
    });
    words.collect()
}

/// For every type, where arrays, matrices and structs are aligned to at least `least`.
fn fits(module: &Module<'_>, least: u64) -> HashMap<TypeId, Fit> {
    let mut all: HashMap<TypeId, Fit> = HashMap::new();
    let aligned = |alignment: u64| Fit { alignment: alignment.max(1), rule: Rule::Standard };
    let vector = |vector: Vector| {
        aligned(u64::from(vector.scalar.size()) * u64::from(vector.lanes).next_power_of_two())
    };
    let strided = |element: Fit, stride: Option<u32>| {
        let alignment = element.alignment.max(least);
        let is_aligned = stride.is_none_or(|stride| u64::from(stride) % alignment == 0);
        Fit { alignment, rule: if is_aligned { element.rule } else { Rule::Scalar } }
    };
    for (id, ty) in module.types() {
        let fit = match &ty.kind {
            TypeKind::Scalar(scalar) => aligned(scalar.size().into()),
            TypeKind::Vector(found) => vector(*found),
            TypeKind::Matrix(matrix) => strided(vector(matrix.stored_vectors().1), matrix.stride),
            TypeKind::Array(array) => strided(all[&array.element], array.stride),
            TypeKind::Struct(found) => struct_fit(found, module, &all, least),
            TypeKind::Pointer(_) => aligned(8),
            _ => aligned(1),
        };
        all.insert(id, fit);
    }
    all
}

fn struct_fit(
    found: &Struct<'_>,
    module: &Module<'_>,
    parts: &HashMap<TypeId, Fit>,
    least: u64,
) -> Fit {
    let mut fit = Fit { alignment: least, rule: Rule::Standard };
    let mut free = 0;
    for member in found.members_by_offset() {
        let part = parts[&member.ty];
        let ty = &module[member.ty];
        let offset = u64::from(member.offset.unwrap_or(0));
        let size = u64::from(ty.size.unwrap_or(0));
        let straddles = if size <= 16 { offset % 16 + size > 16 } else { offset % 16 != 0 };
        let place = match ty.kind {
            _ if member.offset.is_some() && offset < free => Rule::Scalar,
            _ if offset % part.alignment == 0 => Rule::Standard,
            TypeKind::Vector(_) if !straddles => Rule::Relaxed,
            _ => Rule::Scalar,
        };
        fit = Fit {
            alignment: fit.alignment.max(part.alignment),
            rule: fit.rule.max(part.rule).max(place),
        };
        // Nothing may lie in the padding that ends a struct, an array or a matrix.
        let pads =
            matches!(ty.kind, TypeKind::Struct(_) | TypeKind::Array(_) | TypeKind::Matrix(_));
        free = (offset + size).next_multiple_of(if pads { part.alignment } else { 1 });
    }
    fit
}
