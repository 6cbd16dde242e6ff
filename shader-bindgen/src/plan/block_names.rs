//! The names of the constants for resources and push-constant blocks.

use super::modules::{Owner, PipelineModules, Wanted, move_clashes_to_stages, sole_stage};
use crate::names::Case;

/// The constants of one resource or push-constant block: one for each name that it is declared under.
pub(super) struct ConstantNames {
    pub owner: Owner,
    pub names: Vec<String>,
}

/// In the order of the pipeline's own lists.
pub(super) struct BlockNames {
    pub resources: Vec<ConstantNames>,
    pub push_blocks: Vec<ConstantNames>,
}

impl BlockNames {
    pub fn take(modules: &mut PipelineModules<'_>) -> Self {
        let pipeline = modules.pipeline;
        let resources =
            pipeline.resources.iter().map(|own| (&own.names, &own.stages, own.is_disputed));
        let push_blocks =
            pipeline.push_blocks.iter().map(|own| (&own.names, &own.stages, own.is_disputed));
        let (mut wanted, mut aliases) = (Vec::new(), Vec::new());
        for (names, stages, is_disputed) in resources.chain(push_blocks) {
            let sole_stage = sole_stage(stages);
            let name = modules.renamed(sole_stage, &names[0], Case::Screaming);
            wanted.push(Wanted { name, owner: sole_stage.filter(|_| is_disputed), sole_stage });
            aliases.push(&names[1..]);
        }
        move_clashes_to_stages(Case::Screaming, &mut wanted);

        let mut all = Vec::new();
        let firsts = modules.take_all(Case::Screaming, &wanted);
        for ((first, Wanted { owner, .. }), aliases) in firsts.into_iter().zip(wanted).zip(aliases)
        {
            let mut names = vec![first];
            for alias in aliases {
                let alias = modules.renamed(owner, alias, Case::Screaming);
                names.extend(modules.of(owner).constants.take_if_free(&alias));
            }
            all.push(ConstantNames { owner, names });
        }
        let push_blocks = all.split_off(pipeline.resources.len());
        Self { resources: all, push_blocks }
    }
}
