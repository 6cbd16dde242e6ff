//! Push-constant blocks, merged over a pipeline's stages.

use super::{
    disputes::run_together, import::Importer, merge::merge_blocks, shader_stages::ShaderStages,
};
use crate::{
    diagnostics::{Problem, Report, WarningKind, printable},
    model::{
        Shader,
        pipeline::{Pipeline, PushBlock, PushRange, StageId, overlap},
        shapes::{Role, ShapeId, Shapes},
    },
    names::first_named,
};

pub(super) fn link(
    pipeline: &Pipeline<'_>,
    keeps_unused: bool,
    importer: &mut Importer<'_>,
    report: &mut Report,
) -> Vec<PushBlock> {
    let mut blocks = Vec::new();
    for of_shader in ShaderStages::of(pipeline) {
        for declared in of_shader.shader.module.push_constants() {
            let stages = of_shader.having(declared.id, declared.used);
            if let Some(block) =
                declare(declared, of_shader.shader, stages, pipeline, importer, report)
            {
                add(&mut blocks, block, pipeline, &mut importer.shapes, report);
            }
        }
    }
    for of_shader in ShaderStages::of(pipeline).iter().filter(|_| keeps_unused) {
        let shader = of_shader.shader.with_unused.as_deref().unwrap_or(of_shader.shader);
        let mut declared =
            shader.module.push_constants().iter().filter(|block| of_shader.all_see(&block.name));
        // Of several blocks, an entry point has only the one that it uses.
        let (Some(only), None) = (declared.next(), declared.next()) else { continue };
        let stages = of_shader
            .others(&blocks.iter().flat_map(|block| block.stages.clone()).collect::<Vec<_>>());
        if let Some(block) = declare(only, shader, stages, pipeline, importer, report) {
            add(&mut blocks, block, pipeline, &mut importer.shapes, report);
        }
    }
    blocks.into_iter().filter_map(|block| fit_to_range(block, &mut importer.shapes)).collect()
}

/// `None` if no stage has it, if it is empty, or after an error.
fn declare(
    declared: &spirv_reflect_core::Block<'_>,
    shader: &Shader,
    stages: Vec<StageId>,
    pipeline: &Pipeline<'_>,
    importer: &mut Importer<'_>,
    report: &mut Report,
) -> Option<PushBlock> {
    stages.first()?;
    let name = first_named([&declared.name, shader.struct_name(declared.ty), "push constants"]);
    let shape = importer.block(shader, declared.ty, name, report)?;
    let shapes = &importer.shapes;
    let end = shapes.strided_extent(shape).next_multiple_of(4);
    let (fault, help) = if shapes.measures(shape).is_open {
        ("the push constants end in a runtime array", "give the array a length")
    } else if end > u32::MAX.into() {
        ("limit exceeded: push constants of 4 GiB", "use a storage buffer")
    } else {
        return Some(PushBlock {
            names: vec![name.into()],
            block_names: vec![shapes.as_struct(shapes.unwrapped(shape))?.name.clone()],
            shape,
            range: PushRange {
                stages: pipeline.stage_flags(&stages),
                start: start_of(shape, shapes)?,
                end,
            },
            stages,
            is_used: declared.used,
            is_disputed: false,
        });
    };
    report.error(Problem::new(&shader.path, fault, help));
    None
}

fn start_of(block: ShapeId, shapes: &Shapes) -> Option<u64> {
    Some(shapes.as_struct(shapes.unwrapped(block))?.members.first()?.offset / 4 * 4)
}

/// Merges a block with those of other stages that it overlaps.
fn add(
    blocks: &mut Vec<PushBlock>,
    mut new: PushBlock,
    pipeline: &Pipeline<'_>,
    shapes: &mut Shapes,
    report: &mut Report,
) {
    let mut index = 0;
    while let Some(old) = blocks.get_mut(index) {
        if old.range.overlaps(&new.range) && !overlap(&old.stages, &new.stages) {
            if let Some(shape) = merge_blocks(shapes, old.shape, new.shape) {
                new = joined(blocks.remove(index), new, shape, shapes);
                // It has grown, and may now overlap blocks that it did not.
                index = 0;
                continue;
            }
            (old.is_disputed, new.is_disputed) = (true, true);
            if run_together(&old.stages, &new.stages, pipeline) {
                let problem = mismatch([old, &new], pipeline, shapes);
                report.deny_if(
                    old.is_used && new.is_used,
                    WarningKind::PushConstantMismatch,
                    problem,
                );
            }
        }
        index += 1;
    }
    blocks.push(new);
}

fn joined(old: PushBlock, new: PushBlock, shape: ShapeId, shapes: &Shapes) -> PushBlock {
    let both = |mut first: Vec<String>, second: Vec<String>| {
        first.retain(|name| !second.contains(name));
        [first, second].concat()
    };
    let range = old.range.hull(new.range);
    PushBlock {
        names: both(old.names, new.names),
        block_names: both(old.block_names, new.block_names),
        shape,
        // Merging may have put back a shell, which starts at 0.
        range: PushRange { start: start_of(shape, shapes).unwrap_or(range.start), ..range },
        stages: [old.stages, new.stages].concat(),
        is_used: old.is_used || new.is_used,
        is_disputed: old.is_disputed || new.is_disputed,
    }
}

fn mismatch(pair: [&PushBlock; 2], pipeline: &Pipeline<'_>, shapes: &Shapes) -> Problem {
    let [a, b] = pair.map(|block| {
        let shader = pipeline[block.stages[0]].shader;
        printable(&format!("{}: {}", shader.label, shapes.outline(block.shape, shader.dialect)))
    });
    Problem::new(
        &pipeline[pair[1].stages[0]].shader.path,
        format!("stages disagree on push constants that overlap\n{a}\n{b}"),
        "give the stages one struct of push constants, with the members of both",
    )
}

/// Makes the block's struct cover exactly its range.
fn fit_to_range(block: PushBlock, shapes: &mut Shapes) -> Option<PushBlock> {
    let (contents, origin) = shapes.struct_with_origin(shapes.unwrapped(block.shape))?;
    let mut contents = contents.clone();
    let start = block.range.start;
    contents.members.iter_mut().for_each(|member| member.offset -= start);
    contents.role = Role::PushConstants { start, size: block.range.size() };
    Some(PushBlock { shape: shapes.add_struct(contents, origin.clone()), ..block })
}
