//! Push-constant blocks and ranges.

use super::{
    Linker, compiler_names, or,
    shapes::{Role, Shape, ShapeId},
};
use crate::{WarningKind, diagnostics::Problem, diagnostics::printable};

pub(crate) struct PushBlock {
    pub names: Vec<String>,
    pub block_names: Vec<String>,
    /// Once linked, a struct that covers exactly `range`.
    pub shape: ShapeId,
    pub range: PushRange,
    pub parts: Vec<usize>,
    /// The stages disagree, so it belongs in its stage's module.
    pub is_disputed: bool,
}

#[derive(Clone, Copy)]
pub(crate) struct PushRange {
    pub stages: u32,
    pub start: u64,
    pub end: u64,
}

impl PushRange {
    pub fn overlaps(&self, other: &Self) -> bool {
        self.start < other.end && other.start < self.end
    }

    fn hull(self, other: Self) -> Self {
        Self {
            stages: self.stages | other.stages,
            start: self.start.min(other.start),
            end: self.end.max(other.end),
        }
    }
}

/// Vulkan allows a stage one range. Ranges that overlap become one too, since a push must name
/// all stages that see its bytes.
pub(super) fn add_range(ranges: &mut Vec<PushRange>, mut new: PushRange) {
    while let Some(index) =
        ranges.iter().position(|old| old.overlaps(&new) || old.stages & new.stages != 0)
    {
        new = new.hull(ranges.remove(index));
    }
    ranges.insert(ranges.partition_point(|old| old.start < new.start), new);
}

impl Linker<'_, '_> {
    pub(super) fn link_push_constants(&mut self) {
        let mut blocks: Vec<PushBlock> = Vec::new();
        for parts in self.parts_by_shader() {
            for declared in self.shader(parts[0]).module.push_constants() {
                let having = self.parts_having(&parts, declared.id, declared.used);
                if let Some(block) =
                    (!having.is_empty()).then(|| self.declare_push(declared, having)).flatten()
                {
                    self.add_push(&mut blocks, block);
                }
            }
        }
        for mut block in blocks {
            let shapes = &mut self.pipeline.shapes;
            let Some(mut contents) = shapes.as_struct(shapes.unwrapped(block.shape)).cloned()
            else {
                continue;
            };
            contents.members.iter_mut().for_each(|member| member.offset -= block.range.start);
            contents.role = Role::PushConstants {
                start: block.range.start,
                size: block.range.end - block.range.start,
            };
            block.shape = shapes.intern(Shape::Struct(contents));
            add_range(&mut self.pipeline.push_ranges, block.range);
            self.pipeline.push_blocks.push(block);
        }
    }

    fn declare_push(
        &mut self,
        declared: &spirv_reflect_core::Block<'_>,
        parts: Vec<usize>,
    ) -> Option<PushBlock> {
        let shader = self.shader(parts[0]);
        let block_name = shader
            .module
            .as_struct(declared.ty)
            .map_or("", |block| compiler_names::struct_name(&block.name, shader));
        let name = or(&declared.name, or(block_name, "push constants"));
        let shape = self.import(parts[0], declared.ty, name)?;
        let shapes = &self.pipeline.shapes;
        if shapes.measures(shape).is_open {
            self.report.error(Problem::new(
                &shader.path,
                "the push constants end in a runtime array",
                "give the array a length",
            ));
            return None;
        }
        let contents = shapes.as_struct(shapes.unwrapped(shape))?;
        let (start, end) = (
            contents.members.first()?.offset / 4 * 4,
            shapes.strided_extent(shape).next_multiple_of(4),
        );
        if end > u32::MAX.into() {
            self.report.error(Problem::new(
                &shader.path,
                "limit exceeded: push constants of 4 GiB",
                "use a storage buffer",
            ));
            return None;
        }
        let range = PushRange { stages: self.pipeline.stage_flags(&parts), start, end };
        Some(PushBlock {
            names: vec![name.into()],
            block_names: vec![contents.name.clone()],
            shape,
            range,
            parts,
            is_disputed: false,
        })
    }

    /// Merges a block with those of other stages that it overlaps.
    fn add_push(&mut self, blocks: &mut Vec<PushBlock>, mut new: PushBlock) {
        let mut index = 0;
        while let Some(old) = blocks.get_mut(index) {
            index += 1;
            if !old.range.overlaps(&new.range)
                || old.parts.iter().any(|part| new.parts.contains(part))
            {
                continue;
            }
            let shapes = &mut self.pipeline.shapes;
            match shapes.merge(old.shape, new.shape) {
                Some(shape) => {
                    let old = blocks.remove(index - 1);
                    let joined = |mut first: Vec<String>, second: Vec<String>| {
                        first.retain(|name| !second.contains(name));
                        [first, second].concat()
                    };
                    // Merging may have put back a shell, which starts at 0.
                    let first = shapes
                        .as_struct(shapes.unwrapped(shape))
                        .and_then(|contents| contents.members.first());
                    let range = old.range.hull(new.range);
                    new = PushBlock {
                        names: joined(old.names, new.names),
                        block_names: joined(old.block_names, new.block_names),
                        shape,
                        range: PushRange {
                            start: first.map_or(range.start, |first| first.offset / 4 * 4),
                            ..range
                        },
                        parts: [old.parts, new.parts].concat(),
                        is_disputed: old.is_disputed || new.is_disputed,
                    };
                    index = 0;
                }
                None => {
                    (old.is_disputed, new.is_disputed) = (true, true);
                    self.warn_of_push(old, &new);
                }
            }
        }
        blocks.push(new);
    }

    fn warn_of_push(&mut self, a: &PushBlock, b: &PushBlock) {
        let mut message = String::from(
            "stages disagree on push constants that overlap, so each keeps its own struct",
        );
        for block in [a, b] {
            let shader = self.shader(block.parts[0]);
            let line = format!(
                "{}: {}",
                shader.label,
                self.pipeline.shapes.outline(block.shape, shader.dialect)
            );
            message += &format!("\n{}", printable(&line));
        }
        let help =
            "declare the same members in both, or move one stage's with `layout(offset = ...)`";
        self.report.warn(
            WarningKind::PushConstantMismatch,
            Problem::new(&self.shader(b.parts[0]).path, message, help),
        );
    }
}
