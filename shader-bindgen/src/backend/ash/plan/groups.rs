//! The shader groups of a ray-tracing pipeline.

use crate::{
    model::{GroupKind, ShaderGroup, plan::PipelinePlan, types::Ty},
    names::{Case, Namespace},
};
use spirv_reflect_core::Stage;
use std::ops::Range;

#[derive(Debug, PartialEq)]
pub(crate) struct Groups {
    pub groups: Vec<Group>,
    /// Where the groups of each kind are, with that constant's name.
    pub ranges: Vec<(GroupKind, String, Range<usize>)>,
}

#[derive(Debug, PartialEq)]
pub(crate) struct Group {
    pub constant: String,
    pub kind: GroupKind,
    pub stages: GroupStages,
    /// Its stages' files.
    pub files: Vec<String>,
    pub record: Ty,
}

/// By their indices.
#[derive(Debug, PartialEq)]
pub(crate) enum GroupStages {
    General(usize),
    /// Closest hit, any hit and intersection.
    Hit([Option<usize>; 3]),
}

impl Groups {
    pub(super) fn of(pipeline: &PipelinePlan<'_>) -> Option<Self> {
        let all = &pipeline.linked.ray_tracing.groups;
        let wanted: Vec<_> =
            all.iter().map(|group| format!("{} {}", group.name, group.kind.name())).collect();
        let constants = Namespace::new(Case::Screaming).take_all(&wanted);
        let ranges = GroupKind::ALL.map(|kind| {
            let range = all.partition_point(|group| group.kind < kind)
                ..all.partition_point(|group| group.kind <= kind);
            (kind, Case::Screaming.convert(&format!("{} groups", kind.name())), range)
        });
        let groups = all
            .iter()
            .zip(constants)
            .map(|(shader_group, constant)| group(shader_group, constant, pipeline));
        (!all.is_empty()).then(|| Self { groups: groups.collect(), ranges: ranges.into() })
    }
}

fn group(group: &ShaderGroup, constant: String, pipeline: &PipelinePlan<'_>) -> Group {
    let linked = &pipeline.linked;
    let find =
        |stage| group.stages.iter().find(|&&id| linked[id].stage() == Some(stage)).map(|id| id.0);
    let stages = match group.kind {
        GroupKind::Hit => {
            GroupStages::Hit([Stage::ClosestHit, Stage::AnyHit, Stage::Intersection].map(find))
        }
        _ => GroupStages::General(group.stages[0].0),
    };
    let mut files: Vec<_> =
        group.stages.iter().map(|&id| linked[id].shader.label.clone()).collect();
    files.dedup();
    let mut records: Vec<_> =
        group.stages.iter().filter_map(|id| pipeline.stages[id.0].record.as_ref()).collect();
    records.dedup();
    let record = match records[..] {
        [] => Ty::Scalar("()"),
        [only] if !matches!(only, Ty::Tail(..)) => only.clone(),
        // No one value has all that its stages read.
        _ => Ty::Slice(Box::new(Ty::Scalar("u8"))),
    };
    Group { constant, kind: group.kind, stages, files, record }
}
