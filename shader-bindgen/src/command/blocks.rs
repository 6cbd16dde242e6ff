//! The blocks that `layout` shows, and the list of their members under `--walk`.

use crate::diagnostics::printable;
use spirv_reflect_core::{DescriptorKind, LayoutRule, Module, TypeId, TypeKind};
use std::io::{self, Write};

pub struct Block {
    pub title: String,
    pub ty: TypeId,
    /// Bytes before it are other stages' push constants, not waste.
    pub start: u64,
    /// The rules that it may have been written for, the likeliest first.
    pub rules: [LayoutRule; 4],
}

pub fn blocks(module: &Module<'_>) -> Vec<Block> {
    use LayoutRule::*;
    let uniform = [Std140, HlslConstantBuffer, Std430, Scalar];
    let other = [Std430, Scalar, Std140, HlslConstantBuffer];
    let block = |name: &str, ty, place: String, start: u32, rules| {
        let title = printable(&format!("{} {name}", module.type_name(ty)));
        Block { title: format!("{} ({place})", title.trim_end()), ty, start: start.into(), rules }
    };
    let mut all = Vec::new();
    for d in module
        .descriptors()
        .iter()
        .filter(|d| matches!(d.kind, DescriptorKind::UniformBuffer | DescriptorKind::StorageBuffer))
    {
        let binding = d.binding.map_or(String::new(), |binding| {
            format!(", set {}, binding {binding}", d.set.unwrap_or(0))
        });
        let rules = if d.kind == DescriptorKind::UniformBuffer { uniform } else { other };
        all.push(block(&d.name, d.ty, d.kind.name().replace('_', " ") + &binding, 0, rules));
    }
    for (place, blocks) in
        [("push constants", module.push_constants()), ("shader record", module.shader_records())]
    {
        all.extend(blocks.iter().map(|b| block(&b.name, b.ty, place.into(), b.offset, other)));
    }
    all.extend(
        module
            .loose_uniforms()
            .iter()
            .map(|u| block(&u.name, u.std140_type, "loose uniform, as std140".into(), 0, uniform)),
    );
    let mut reached: Vec<TypeId> = module
        .entry_points()
        .iter()
        .flat_map(|entry| &entry.heap_accesses)
        .map(|access| access.ty)
        .collect();
    reached.extend(module.types().filter_map(|(_, ty)| {
        if let TypeKind::Pointer(pointer) = ty.kind { pointer.pointee } else { None }
    }));
    reached.sort_unstable();
    reached.dedup();
    let reached = reached.into_iter().filter(|ty| module.as_struct(*ty).is_some());
    all.extend(reached.map(|ty| block("", ty, "behind a pointer or in a heap".into(), 0, other)));
    all
}

pub fn print_walk(module: &Module<'_>, out: &mut dyn Write) -> io::Result<()> {
    for block in blocks(module) {
        writeln!(out, "# {}", block.title)?;
        for place in module.walk(block.ty) {
            let offset = place.offset.map_or("?".into(), |offset| offset.to_string());
            writeln!(
                out,
                "{} {offset} {}",
                printable(&place.path),
                printable(&module.type_name(place.ty))
            )?;
        }
    }
    Ok(())
}
