//! The parts for bytes that the app lays out.

use super::{
    constants,
    part::{Part, Place, visibility},
};
use crate::model::{
    Dialect,
    pipeline::{Pipeline, Usage},
    shapes::{Role, Shape, ShapeId, Shapes},
};
use std::collections::BTreeSet;

/// Gives a part the members of a block, and the structs that these hold.
pub(super) fn holding(part: Part, root: ShapeId, shapes: &Shapes, dialect: &dyn Dialect) -> Part {
    let mut part = match shapes.as_struct(root) {
        Some(_) => Part { members: members(root, shapes), ..part.with("contents", "a struct") },
        None => with_type(part, "contents", root, shapes, dialect),
    };
    // Structs can nest to any depth and be held many times over, so each is listed once.
    let mut seen = BTreeSet::from([root]);
    let mut pending = vec![root];
    while let Some(outer) = pending.pop() {
        let inner = match shapes.as_struct(outer) {
            Some(found) => found.members.iter().map(|member| member.shape).collect(),
            None => vec![outer],
        };
        for id in inner.into_iter().map(|id| shapes.without_arrays(id)) {
            if let Some(found) = shapes.as_struct(id).filter(|_| seen.insert(id)) {
                let name = format!("struct {}", found.name);
                part.members.push(Part { members: members(id, shapes), ..Part::optional(name) });
                pending.push(id);
            }
        }
    }
    part
}

fn members(id: ShapeId, shapes: &Shapes) -> Vec<Part> {
    let Some((found, origin)) = shapes.struct_with_origin(id) else { return Vec::new() };
    let start = match found.role {
        Role::PushConstants { start, .. } => start,
        _ => 0,
    };
    let named = |name: &str| {
        let label = format!("{}.{name}", found.name);
        // The languages that have registers are also those that have initialisers.
        let initializer = origin
            .dialect
            .has_registers()
            .then(|| constants::initializer(&label, origin.in_source.initializers.get(name)));
        Part { label, members: initializer.into_iter().collect(), ..Part::used(name) }
    };
    let plain = found.members.iter().map(|member| {
        let part = named(&member.name).at(Place::Offset(start + member.offset));
        let enumeration = origin.in_source.enums.get(&member.name).map_or("none", String::as_str);
        let handle = origin.in_source.handles.get(&member.name).map_or("none", |kind| kind.name());
        with_type(part, "type", member.shape, shapes, origin.dialect)
            .with("enum", enumeration)
            .with("handle", handle)
    });
    let bit_fields = origin.in_source.bit_fields.iter().map(|field| {
        let bits = format!("{}..{} of {}", field.shift, field.shift + field.width, field.member);
        named(&field.name).with("type", origin.dialect.scalar(field.scalar)).with("bits", bits)
    });
    plain.chain(bit_fields).collect()
}

fn with_type(
    part: Part,
    property: &str,
    mut id: ShapeId,
    shapes: &Shapes,
    dialect: &dyn Dialect,
) -> Part {
    let nameless = shapes.declaration("", id, dialect).replace(" [", "[");
    let mut part = part.with(property, nameless.trim_matches([':', ' ']));
    let mut strides = Vec::new();
    while let Shape::Array { element, stride, .. } = shapes[id] {
        strides.push(stride.to_string());
        id = element;
    }
    if !strides.is_empty() {
        part = part.with("stride", strides.join(", "));
    }
    match shapes[id] {
        Shape::Matrix(matrix) => part
            .with("order", if matrix.rows { "RowMajor" } else { "ColMajor" })
            .with("matrix stride", matrix.stride),
        _ => part,
    }
}

/// Push constants, shader records, and what the shader reaches by address or through bytes.
pub(super) fn without_bindings(pipeline: &Pipeline<'_>) -> Vec<Part> {
    let shapes = &pipeline.shapes;
    let dialect = pipeline.stages[0].shader.dialect;
    let name = |id| shapes.as_struct(shapes.without_arrays(id)).map_or("data", |found| &found.name);
    let mut parts = vec![push_constants(pipeline)];
    for block in &pipeline.unbound_blocks {
        let noun = if block.usage == Usage::Record { "shader record" } else { "block" };
        let mut part = Part::used(format!("{noun} {}", name(block.shape)));
        part.need(visibility(pipeline.stage_flags(&block.stages)));
        parts.push(holding(part, block.shape, shapes, dialect));
    }
    for pointee in shapes.pointees() {
        let Some(shape) = pointee.shape else { continue };
        let stride = pointee.stride.map_or("none".into(), |stride| stride.to_string());
        let part = Part::used(format!("pointer to {}", name(shape))).with("step", stride);
        parts.push(holding(part, shape, shapes, dialect));
    }
    parts.extend(standalone(pipeline));
    parts
}

/// Blocks join and part as stages start and stop using them, so this is one part for them all.
fn push_constants(pipeline: &Pipeline<'_>) -> Part {
    let mut all = Part::optional("push constants");
    for block in &pipeline.push_blocks {
        let dialect = pipeline[block.stages[0]].shader.dialect;
        let mut members = holding(Part::default(), block.shape, &pipeline.shapes, dialect).members;
        let ranges = pipeline.layout.push_ranges.iter();
        for range in ranges.filter(|range| range.overlaps(&block.range)) {
            for member in members.iter_mut().filter(|member| member.place.is_some()) {
                member.offer(visibility(range.stages));
                member.need(visibility(if block.is_used { block.range.stages } else { 0 }));
            }
        }
        all.members.extend(members);
    }
    all
}

pub(super) fn standalone(pipeline: &Pipeline<'_>) -> Vec<Part> {
    let shapes = &pipeline.standalone.shapes;
    let parts = pipeline.standalone.roots.iter().filter_map(|&(id, stride)| {
        let (found, origin) = shapes.struct_with_origin(id)?;
        let mut part = Part::optional(format!("struct {}", found.name));
        if let Some(stride) = stride {
            part = part.with("size", stride);
        }
        Some(holding(part, id, shapes, origin.dialect))
    });
    parts.collect()
}
