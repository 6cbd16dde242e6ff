//! One layout for several pipelines.

use super::{
    LinkSettings,
    layout::{add_range, widened},
};
use crate::{
    diagnostics::{Problem, Report, code},
    model::pipeline::{BindingSlot, Layout, Pipeline},
};
use std::collections::BTreeMap;

/// The pipelines that the builder gives one layout, as indices.
pub(super) fn groups(
    pipelines: &[Pipeline<'_>],
    settings: LinkSettings<'_>,
    report: &mut Report,
) -> Vec<Vec<usize>> {
    let mut groups: Vec<Vec<usize>> = Vec::new();
    for names in &settings.pipelines.shared_layouts {
        let found = names.iter().map(|name| find(name, pipelines));
        let found = found.filter(|found| found.is_ok() || !settings.is_partial);
        join(&mut groups, found.filter_map(|found| report.ok(found)).collect());
    }
    groups
}

/// Adds a group. Groups with a pipeline in common are one group.
pub(super) fn join(groups: &mut Vec<Vec<usize>>, mut members: Vec<usize>) {
    let (joined, apart): (Vec<_>, Vec<_>) = std::mem::take(groups)
        .into_iter()
        .partition(|group| group.iter().any(|index| members.contains(index)));
    members.extend(joined.concat());
    *groups = apart;
    groups.push(members);
}

/// Gives each group of pipelines the union of their layouts.
pub(super) fn share(pipelines: &mut [Pipeline<'_>], groups: &[Vec<usize>], report: &mut Report) {
    for members in groups {
        let layouts = members.iter().map(|&index| (&pipelines[index], &pipelines[index].layout));
        let first_sharer = members.first().map(|&index| pipelines[index].module.clone());
        let layout = Layout { first_sharer, ..union(layouts, "a layout", report) };
        members.iter().for_each(|&index| pipelines[index].layout = layout.clone());
    }
}

fn find(name: &str, pipelines: &[Pipeline<'_>]) -> Result<usize, Problem> {
    pipelines.iter().position(|pipeline| pipeline.is_named(name)).ok_or_else(|| {
        Problem::in_settings(
            format!("`share_layout` names {name:?}, which is not a pipeline"),
            "give a pipeline's module, such as \"lit\", \"post::blur\" or \"cloth::comp\"",
        )
    })
}

/// `shared` says what they share, for a message.
pub(super) fn union<'p>(
    layouts: impl Iterator<Item = (&'p Pipeline<'p>, &'p Layout)>,
    shared: &str,
    report: &mut Report,
) -> Layout {
    let mut layout = Layout { is_shared: true, ..Layout::default() };
    let mut slots = BTreeMap::new();
    for (pipeline, part) in layouts {
        for slot in &part.slots {
            let (owner, known) =
                slots.entry((slot.set, slot.binding)).or_insert((pipeline, slot.clone()));
            if known.agrees_with(slot) {
                *known = widened(known, slot);
            } else {
                report.error(disagreement([(owner, known), (pipeline, slot)], shared));
            }
        }
        part.push_ranges.iter().for_each(|range| add_range(&mut layout.push_ranges, *range));
        layout.broken_sets.extend(&part.broken_sets);
    }
    Layout { slots: slots.into_values().map(|(_, slot)| slot).collect(), ..layout }
}

fn disagreement(sides: [(&Pipeline<'_>, &BindingSlot); 2], shared: &str) -> Problem {
    let [a, b] = sides.map(|(pipeline, slot)| {
        let count = slot.count.map_or("unbounded".into(), |count| count.to_string());
        format!("{}: {} is {count} of kind {}", pipeline.module, code(&slot.name), slot.kind.name())
    });
    let (pipeline, BindingSlot { set, binding, .. }) = sides[1];
    Problem::new(
        &pipeline.stages[0].shader.path,
        format!("pipelines that share {shared} disagree on set {set}, binding {binding}\n{a}\n{b}"),
        "give both the same kind and count, or move one",
    )
}
