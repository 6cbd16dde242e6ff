//! Which samplers filter and which textures are filtered, from what each stage samples with what.

use super::usage::{Place, places};
use crate::model::{
    ModulePath,
    pipeline::{Pipeline, PipelineStage, StageId},
};
use spirv_reflect_core::{ScalarKind, TypeKind};
use std::collections::BTreeSet;

/// A binding, told from those at the same place in other layouts by the module that has its set.
type BindingId<'p> = (&'p ModulePath, Place);

/// A texture that a stage samples, and the sampler that it does so with.
struct Sampling<'p> {
    texture: BindingId<'p>,
    sampler: BindingId<'p>,
    may_filter: bool,
}

pub(super) struct Filtering<'p> {
    non_filtering_samplers: BTreeSet<BindingId<'p>>,
    filtered_textures: BTreeSet<BindingId<'p>>,
}

impl<'p> Filtering<'p> {
    /// All pipelines are judged together, since a shared set ties their samplings to each other.
    pub fn of(pipelines: impl Iterator<Item = &'p Pipeline<'p>>) -> Self {
        let samplings = pipelines.flat_map(|pipeline| samplings(pipeline, pipeline.stage_ids()));
        Self::new(samplings.collect())
    }

    /// For some stages that have groups of their own, beside the pipeline's in `common_sets`.
    pub fn of_choice(
        &self,
        pipeline: &'p Pipeline<'p>,
        stages: &[StageId],
        common_sets: &[u32],
    ) -> Self {
        let is_common = |(_, (set, _)): &BindingId<'_>| common_sets.contains(set);
        let mut samplings = samplings(pipeline, stages.iter().copied());
        for Sampling { texture, sampler, may_filter } in &mut samplings {
            if is_common(texture) && !self.filtered_textures.contains(texture)
                || is_common(sampler) && self.non_filtering_samplers.contains(sampler)
            {
                *may_filter = false;
            }
        }
        Self::new(samplings)
    }

    fn new(samplings: Vec<Sampling<'p>>) -> Self {
        let non_filtering_samplers: BTreeSet<_> =
            samplings.iter().filter(|pair| !pair.may_filter).map(|pair| pair.sampler).collect();
        let filtered =
            samplings.iter().filter(|pair| !non_filtering_samplers.contains(&pair.sampler));
        let filtered_textures = filtered.map(|pair| pair.texture).collect();
        Self { non_filtering_samplers, filtered_textures }
    }

    pub fn sampler_filters(&self, pipeline: &Pipeline<'_>, place: Place) -> bool {
        !self.non_filtering_samplers.contains(&binding_id(pipeline, place))
            && !is_set_non_filtering(pipeline, place)
    }

    pub fn texture_is_filtered(&self, pipeline: &Pipeline<'_>, place: Place) -> bool {
        self.filtered_textures.contains(&binding_id(pipeline, place))
    }
}

fn binding_id<'p>(pipeline: &'p Pipeline<'_>, place: Place) -> BindingId<'p> {
    let layout = &pipeline.layout;
    let shared_in = layout.shared_sets.get(&place.0).or(layout.first_sharer.as_ref());
    (shared_in.unwrap_or(&pipeline.module), place)
}

/// Whether the setting `non_filtering` names this binding.
fn is_set_non_filtering(pipeline: &Pipeline<'_>, place: Place) -> bool {
    let slots = &pipeline.layout.slots;
    let found = slots.binary_search_by_key(&place, |slot| (slot.set, slot.binding));
    found.is_ok_and(|index| slots[index].is_non_filtering)
}

fn samplings<'p>(
    pipeline: &'p Pipeline<'p>,
    stages: impl Iterator<Item = StageId>,
) -> Vec<Sampling<'p>> {
    let mut all = Vec::new();
    for PipelineStage { shader, entry, .. } in stages.flat_map(|id| pipeline[id].forms()) {
        for pair in entry.iter().flat_map(|entry| &entry.samplings) {
            let find = |id| places(shader).find(|(descriptor, _)| descriptor.id == id);
            let (Some((descriptor, texture)), Some((_, sampler))) =
                (find(pair.texture), find(pair.sampler))
            else {
                continue;
            };
            let has_integers = matches!(shader.module[descriptor.ty].kind, TypeKind::Image(image)
                if image.sampled_type.is_some_and(|scalar| scalar.kind != ScalarKind::Float));
            all.push(Sampling {
                texture: binding_id(pipeline, texture),
                sampler: binding_id(pipeline, sampler),
                may_filter: !has_integers
                    && !is_set_non_filtering(pipeline, texture)
                    && !is_set_non_filtering(pipeline, sampler),
            });
        }
    }
    all
}
