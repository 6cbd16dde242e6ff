//! One layout for a descriptor set, in pipelines whose other sets differ.
//!
//! A shared set is linked as if it were a pipeline, of all its members' stages and of nothing but
//! that set. Its resources then leave the members, which keep its slots.

use super::{
    LinkSettings, import::Importer, layout, permutations::other_interfaces, resources,
    shared_layouts,
};
use crate::{
    config::{SharedSet, glob},
    diagnostics::{Problem, Report, code},
    model::{
        ModulePath,
        pipeline::{Layout, Pipeline, PipelineKind, PipelineStage},
    },
    names::{Case, Namespace},
};
use std::{collections::BTreeSet, mem};

/// Returns the shared sets. `layout_groups` are the pipelines that share whole layouts.
pub(super) fn share<'s>(
    pipelines: &mut [Pipeline<'s>],
    layout_groups: &[Vec<usize>],
    settings: LinkSettings<'_>,
    report: &mut Report,
) -> Vec<Pipeline<'s>> {
    let mut sets = Vec::new();
    for wanted in &settings.pipelines.shared_sets {
        let home = home(wanted, pipelines.iter().chain(&sets));
        let members = members(wanted, pipelines, layout_groups, settings.is_partial);
        let (Some(home), Some(members)) = (report.ok(home), report.ok(members)) else { continue };
        if members.is_empty() {
            continue;
        }
        let set = link_set(
            home,
            wanted.index,
            members.iter().map(|&at| &pipelines[at]).collect(),
            settings,
            report,
        );
        members.into_iter().for_each(|at| join(&mut pipelines[at], wanted.index, &set));
        sets.push(set);
    }
    sets
}

/// All pipelines, as indices, in groups that have one layout for a set if they have the set at all.
pub(super) fn sharers(
    set: u32,
    pipelines: &[Pipeline<'_>],
    layout_groups: &[Vec<usize>],
    settings: LinkSettings<'_>,
) -> Vec<Vec<usize>> {
    let mut groups = layout_groups.to_vec();
    for shared in settings.pipelines.shared_sets.iter().filter(|shared| shared.index == set) {
        let globs = &shared.pipelines;
        let is_member = |&index: &usize| {
            globs.is_empty() || globs.iter().any(|glob| matches_module(glob, &pipelines[index]))
        };
        shared_layouts::join(&mut groups, (0..pipelines.len()).filter(is_member).collect());
    }
    let grouped: BTreeSet<_> = groups.concat().into_iter().collect();
    let alone = (0..pipelines.len()).filter(|index| !grouped.contains(index));
    groups.extend(alone.map(|index| vec![index]));
    groups
}

fn matches_module(glob: &str, pipeline: &Pipeline<'_>) -> bool {
    glob::matches(&glob.replace("::", "/").replace("r#", ""), &pipeline.module.join("/"))
}

fn home<'p>(
    wanted: &SharedSet,
    mut taken: impl Iterator<Item = &'p Pipeline<'p>>,
) -> Result<ModulePath, Problem> {
    let home =
        ModulePath::default().child("sets").child(Namespace::new(Case::Snake).take(&wanted.name));
    let is_in_home = |pipeline: &Pipeline<'_>| {
        pipeline.stages.iter().any(|stage| stage.module.starts_with(&home))
    };
    if taken.any(is_in_home) {
        let message =
            format!("`share_set` needs the module {}, which is taken", code(&home.to_string()));
        return Err(Problem::in_settings(message, "give the set another name"));
    }
    Ok(home)
}

fn members(
    wanted: &SharedSet,
    pipelines: &[Pipeline<'_>],
    layout_groups: &[Vec<usize>],
    is_partial: bool,
) -> Result<BTreeSet<usize>, Problem> {
    let SharedSet { name, index, pipelines: globs } = wanted;
    let matching = |test: &dyn Fn(&Pipeline<'_>) -> bool| -> BTreeSet<usize> {
        (0..pipelines.len())
            .filter(|&at| pipelines[at].kind != PipelineKind::Library && test(&pipelines[at]))
            .collect()
    };
    let declarers = matching(&|pipeline| {
        pipeline.layout.shared_sets.contains_key(index)
            || pipeline.resources.iter().any(|resource| resource.set == *index)
    });
    let mut members = if globs.is_empty() { declarers.clone() } else { BTreeSet::new() };
    for glob in globs {
        let found = matching(&|pipeline| matches_module(glob, pipeline));
        if found.is_empty() && !is_partial {
            let help = "give a pipeline's module or a glob of them, such as \"lit\" or \"post::*\"";
            return Err(Problem::in_settings(
                format!("`share_set` names {glob:?}, which matches nothing"),
                help,
            ));
        }
        members.extend(found);
    }
    // Pipelines with one layout must keep one.
    for group in layout_groups {
        if group.iter().any(|at| members.contains(at)) {
            members.extend(group);
        }
    }
    if let Some((pipeline, other)) = members
        .iter()
        .find_map(|&at| Some((&pipelines[at], pipelines[at].layout.shared_sets.get(index)?)))
    {
        let message = format!(
            "set {index} of {} is shared both as {} and as {}",
            code(&pipeline.module.to_string()),
            code(other.name()),
            code(name)
        );
        return Err(Problem::in_settings(
            message,
            "list each set's pipelines with `share_set_among`",
        ));
    }
    if members.is_disjoint(&declarers) {
        if is_partial {
            return Ok(BTreeSet::new());
        }
        let message = format!(
            "`share_set` names set {index} for {}, which none of its pipelines declares",
            code(name)
        );
        return Err(Problem::in_settings(
            message,
            "give the number that the shaders have in `set =`, `space` or `@group`",
        ));
    }
    Ok(members)
}

fn link_set<'s>(
    home: ModulePath,
    index: u32,
    members: Vec<&Pipeline<'s>>,
    settings: LinkSettings<'_>,
    report: &mut Report,
) -> Pipeline<'s> {
    // These modules come to exist only for what their stages disagree on.
    let mut modules = Namespace::of_modules(false);
    let stages = members.iter().flat_map(|member| &member.stages);
    let stages =
        stages.flat_map(|stage| [stage.clone()].into_iter().chain(other_interfaces(stage)));
    let stages = stages.map(|stage| PipelineStage {
        module: home.child(modules.take(&stage.module.join(" "))),
        ..stage.clone()
    });
    let stages: Vec<_> = stages.collect();
    let mut set = Pipeline::new(PipelineKind::SharedSet, home, stages[0].clone());
    set.stages = stages;

    let only_this_set = |layout: &Layout| Layout {
        slots: layout.slots.iter().filter(|slot| slot.set == index).cloned().collect(),
        broken_sets: layout.broken_sets.iter().copied().filter(|&broken| broken == index).collect(),
        ..Layout::default()
    };
    let mut layouts: Vec<_> =
        members.iter().map(|member| (*member, only_this_set(&member.layout))).collect();
    // Where the members' slots differ, comparing their resources would only say so again.
    let errors = report.error_count();
    shared_layouts::union(layouts.iter().map(|(owner, layout)| (*owner, layout)), "a set", report);
    if report.error_count() > errors {
        return set;
    }
    let mut importer = Importer::new(settings.code);
    set.resources = resources::link(
        &set,
        |number| number == index,
        settings.keeps_unused,
        &mut importer,
        report,
    );
    set.shapes = importer.shapes;
    layout::add_own_slots(&mut set, settings);
    // Settings may name a binding by the set's module, too.
    layouts.push((&set, layout::of(&set, settings)));
    set.layout = shared_layouts::union(
        layouts.iter().map(|(owner, layout)| (*owner, layout)),
        "a set",
        report,
    );
    set
}

fn join(member: &mut Pipeline<'_>, index: u32, set: &Pipeline<'_>) {
    let resources = mem::take(&mut member.resources).into_iter();
    let (shared, unshared): (Vec<_>, _) = resources.partition(|resource| resource.set == index);
    member.resources = unshared;
    member.shared_resources.extend(shared);
    let layout = &mut member.layout;
    layout.slots.retain(|slot| slot.set != index);
    layout.slots.extend(set.layout.slots.iter().cloned());
    layout.slots.sort_by_key(|slot| (slot.set, slot.binding));
    layout.broken_sets.extend(&set.layout.broken_sets);
    layout.shared_sets.insert(index, set.module.clone());
}
