//! Which of a shader's entry points have which of its resources.

use crate::model::{
    Shader, is_entry_parameter,
    pipeline::{Pipeline, StageId},
};
use spirv_reflect_core::{EntryPoint, VariableId};
use std::ptr;

/// The stages of a pipeline that come from one shader.
pub(super) struct ShaderStages<'s> {
    pub shader: &'s Shader,
    /// Never empty.
    pub stages: Vec<(StageId, Option<&'s EntryPoint<'static>>)>,
}

impl<'s> ShaderStages<'s> {
    pub fn of(pipeline: &Pipeline<'s>) -> Vec<Self> {
        let mut all: Vec<Self> = Vec::new();
        for id in pipeline.stage_ids() {
            let shader = pipeline[id].shader;
            let stage = (id, pipeline[id].entry);
            match all.iter_mut().find(|known| ptr::eq(known.shader, shader)) {
                Some(known) => known.stages.push(stage),
                None => all.push(Self { shader, stages: vec![stage] }),
            }
        }
        all
    }

    /// Those that are not among these.
    pub fn others(&self, these: &[StageId]) -> Vec<StageId> {
        self.stages.iter().map(|(id, _)| *id).filter(|id| !these.contains(id)).collect()
    }

    /// Whether the source declares a resource for all of its entry points.
    pub fn all_see(&self, compiled_name: &str) -> bool {
        !is_entry_parameter(compiled_name) || self.shader.module.entry_points().len() == 1
    }

    /// Those that use or list a resource. One that nobody uses or lists is everybody's.
    pub fn having(&self, resource: VariableId, is_used_by_any: bool) -> Vec<StageId> {
        let module = &self.shader.module;
        let lists = |entry: &EntryPoint<'_>| module.version() >= (1, 4) && entry.declares(resource);
        let has = |entry: &EntryPoint<'_>| {
            module.entry_points().len() == 1
                || entry.uses(resource)
                || lists(entry)
                || !is_used_by_any && !module.entry_points().iter().any(lists)
        };
        self.stages.iter().filter(|(_, entry)| entry.is_none_or(has)).map(|(id, _)| *id).collect()
    }
}
