//! The names of the constants for resources and push-constant blocks.

use super::modules::{Owner, PipelineModules, Wanted, move_clashes_to_stages, sole_stage};
use crate::{model::pipeline::StageId, names::Case};
use std::collections::HashMap;

/// What follows a byte-address buffer's name in that of its constant.
pub(super) const BYTES_SUFFIX: &str = "_BYTES";

/// The constants of one resource or push-constant block: one for each name that it is declared under.
#[derive(Clone)]
pub(super) struct ConstantNames {
    pub owner: Owner,
    pub names: Vec<String>,
}

/// In the order of the pipeline's own lists.
pub(super) struct BlockNames {
    /// A compiler may declare several views of a byte-address buffer. They share one constant.
    pub resources: Vec<ConstantNames>,
    pub push_blocks: Vec<ConstantNames>,
}

/// What needs constants.
struct Declaration<'p> {
    names: &'p [String],
    suffix: &'static str,
    stages: &'p [StageId],
    is_disputed: bool,
}

impl BlockNames {
    pub fn take(modules: &mut PipelineModules<'_>) -> Self {
        let pipeline = modules.pipeline;
        let mut declarations = Vec::new();
        let mut first_views = HashMap::new();
        let mut declaration_of_resource = Vec::new();
        for resource in &pipeline.resources {
            let is_bytes = pipeline.is_byte_buffer(resource);
            let mut index = declarations.len();
            if is_bytes {
                index = *first_views.entry((resource.place(), &resource.names[0])).or_insert(index);
            }
            if index == declarations.len() {
                declarations.push(Declaration {
                    names: &resource.names,
                    suffix: if is_bytes { BYTES_SUFFIX } else { "" },
                    stages: &resource.stages,
                    is_disputed: resource.is_disputed && !is_bytes,
                });
            }
            declaration_of_resource.push(index);
        }
        let first_push_block = declarations.len();
        declarations.extend(pipeline.push_blocks.iter().map(|block| Declaration {
            names: &block.names,
            suffix: "",
            stages: &block.stages,
            is_disputed: block.is_disputed,
        }));
        let mut names = take_all(&declarations, modules);
        let push_blocks = names.split_off(first_push_block);
        let resources = declaration_of_resource.iter().map(|&index| names[index].clone());
        Self { resources: resources.collect(), push_blocks }
    }
}

fn take_all(
    declarations: &[Declaration<'_>],
    modules: &mut PipelineModules<'_>,
) -> Vec<ConstantNames> {
    let mut wanted = Vec::new();
    for Declaration { names, suffix, stages, is_disputed } in declarations {
        let sole_stage = sole_stage(stages);
        let name = modules.renamed(sole_stage, &names[0], Case::Screaming) + suffix;
        wanted.push(Wanted { name, owner: sole_stage.filter(|_| *is_disputed), sole_stage });
    }
    move_clashes_to_stages(Case::Screaming, &mut wanted);

    let mut all = Vec::new();
    for (index, first) in modules.take_all(Case::Screaming, &wanted).into_iter().enumerate() {
        let owner = wanted[index].owner;
        let mut names = vec![first];
        for other in &declarations[index].names[1..] {
            let other = modules.renamed(owner, other, Case::Screaming) + declarations[index].suffix;
            names.extend(modules.of(owner).constants.take_if_free(&other));
        }
        all.push(ConstantNames { owner, names });
    }
    all
}
