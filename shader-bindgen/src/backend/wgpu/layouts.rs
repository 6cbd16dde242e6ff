//! The layout of a pipeline, and of each entry point that reads a binding in a way of its own.

use super::{
    features,
    filtering::Filtering,
    groups::{GroupPlanner, Planned, place},
    items::{Group, Layout},
    usage::Usage,
    versions::{Version, upgrade_advice},
};
use crate::{
    backend::api_modules::{Refusal, sets_by_index},
    diagnostics::{Problem, code},
    model::{
        ModulePath,
        items::SetPlan,
        pipeline::{BindingSlot, Pipeline, StageId, overlap},
        plan::PipelinePlan,
    },
    names::{Case, Namespace},
};
use std::{collections::BTreeMap, rc::Rc};

/// The groups of the shared sets that wgpu can bind, by their modules.
pub(super) type SharedGroups = BTreeMap<ModulePath, Rc<Group>>;

pub(super) struct LayoutPlanner<'p> {
    pub version: &'static Version,
    pub pipeline: &'p PipelinePlan<'p>,
    /// By all stages that the pipeline's layout serves, other pipelines' too.
    pub usage: &'p Usage,
    pub filtering: &'p Filtering<'p>,
    pub shared: &'p SharedGroups,
}

impl LayoutPlanner<'_> {
    fn planner<'u>(&'u self, usage: &'u Usage) -> GroupPlanner<'u> {
        GroupPlanner { usage, filtering: self.filtering, pipeline: &self.pipeline.linked }
    }

    /// For all stages together.
    pub fn whole(&self) -> Result<Layout, Refusal> {
        let sets = sets_by_index(self.pipeline)?;
        let groups = sets.iter().map(|set| set.as_ref().map(|set| self.group(set)).transpose());
        Ok(self.layout(&self.pipeline.linked.module, groups.collect::<Result<_, _>>()?))
    }

    pub fn group(&self, set: &SetPlan) -> Result<Rc<Group>, Refusal> {
        let home = &self.pipeline.linked.module;
        if let Some(shared_in) = set.shared_in.as_ref().filter(|shared_in| *shared_in != home) {
            return self.shared.get(shared_in).cloned().ok_or_else(|| lacks_shared_set(shared_in));
        }
        if set.bindings.iter().any(|binding| binding.slot.options.is_mutable()) {
            let reason = format!("set {} is a heap with several kinds on one binding", set.index);
            return Err(Refusal::new(reason, "declare an array for each kind of resource"));
        }
        let bindings = set.bindings.iter().map(|binding| Planned {
            slot: &binding.slot,
            field: binding.field.clone(),
            contents: binding.contents.as_ref(),
        });
        self.checked(self.planner(self.usage).group(home, &bindings.collect::<Vec<_>>())?)
    }

    fn checked(&self, group: Group) -> Result<Rc<Group>, Refusal> {
        let mut needed = features::of_group(&group).into_iter();
        match needed.find_map(|name| Some((name, self.version.lacks(name)?))) {
            None => Ok(Rc::new(group)),
            Some((name, since)) => {
                let index = group.index;
                let major = self.version.major;
                let reason = format!("set {index} needs `{name}`, which wgpu {major} lacks");
                Err(Refusal::new(reason, upgrade_advice(since)))
            }
        }
    }

    /// The groups that serve each choice among the pipeline's stages.
    pub fn common_groups(&self) -> Vec<Rc<Group>> {
        let sets = self.pipeline.sets.iter().filter(|set| !self.differs_by_choice(set));
        sets.filter_map(|set| self.group(set).ok()).collect()
    }

    /// For some stages, which are one choice among the pipeline's.
    pub fn of_choice(
        &self,
        home: &ModulePath,
        stages: &[StageId],
        common: &[Rc<Group>],
    ) -> Result<Layout, Refusal> {
        let pipeline = &self.pipeline.linked;
        let usage = &Usage::of(stages.iter().map(|&id| &pipeline[id]));
        let common_sets: Vec<_> = common.iter().map(|group| group.index).collect();
        let filtering = &self.filtering.of_choice(pipeline, stages, &common_sets);
        let planner = GroupPlanner { usage, filtering, pipeline };
        let groups = (0..self.set_count()?).map(|index| {
            let shared = self.pipeline.linked.layout.shared_sets.get(&index);
            match (common.iter().find(|group| group.index == index), shared) {
                (Some(group), _) => Ok(Some(group.clone())),
                (None, Some(shared)) => Err(lacks_shared_set(shared)),
                (None, None) => self.own_group(home, index, stages, &planner),
            }
        });
        Ok(self.layout(home, groups.collect::<Result<_, _>>()?))
    }

    fn set_count(&self) -> Result<u32, Refusal> {
        let linked = &self.pipeline.linked;
        let sets = linked.layout.slots.iter().map(|slot| slot.set);
        match sets.chain(linked.layout.broken_sets.iter().copied()).max() {
            Some(64..) => Err(Refusal::new("it has more than 64 sets", "number the sets from 0")),
            last => Ok(last.map_or(0, |last| last + 1)),
        }
    }

    /// What other pipelines share stays whole.
    fn differs_by_choice(&self, set: &SetPlan) -> bool {
        let is_shared = self.pipeline.linked.layout.is_shared || set.shared_in.is_some();
        let planner = self.planner(self.usage);
        !is_shared && set.bindings.iter().any(|binding| planner.is_read_differently(&binding.slot))
    }

    /// From the resources that these stages have. `None` if they have none in this set.
    fn own_group(
        &self,
        home: &ModulePath,
        set: u32,
        stages: &[StageId],
        planner: &GroupPlanner<'_>,
    ) -> Result<Option<Rc<Group>>, Refusal> {
        let resources = self.pipeline.linked.resources.iter().zip(&self.pipeline.contents);
        let declared: Vec<_> = resources
            .filter(|(resource, _)| resource.set == set && overlap(&resource.stages, stages))
            .collect();
        let mut fields = Namespace::new(Case::Snake);
        let mut bindings = Vec::new();
        for here in declared.chunk_by(|a, b| a.0.place() == b.0.place()) {
            let mut users = here.iter().filter(|(resource, _)| overlap(&resource.users, stages));
            let (resource, contents) = users.next().unwrap_or(&here[0]);
            let slot = resource.slot.as_ref().ok_or_else(|| {
                let reason = format!("{} has no binding", code(&resource.names[0]));
                Refusal::new(reason, "give it one in the source")
            })?;
            // Stages that read one texture as different types have a name each for it.
            let mut used = planner.usage.used(place(slot)).map(|reading| &reading.name);
            let name = used.find(|name| resource.names.contains(name)).unwrap_or(&slot.name);
            let contents = contents.as_ref().filter(|_| users.all(|(_, other)| other == contents));
            bindings.push(Planned { slot, field: fields.take(name), contents });
        }
        let group = (!bindings.is_empty()).then(|| planner.group(home, &bindings));
        group.map(|group| self.checked(group?)).transpose()
    }

    fn layout(&self, home: &ModulePath, groups: Vec<Option<Rc<Group>>>) -> Layout {
        let linked = &self.pipeline.linked;
        Layout {
            version: self.version,
            label: home.to_string(),
            groups,
            immediate_size: immediate_size(linked),
            push_ranges: linked.module.item("PUSH_CONSTANT_RANGES"),
        }
    }

    /// Whether wgpu makes a pipeline of these stages with this layout.
    pub fn is_accepted(&self, layout: &Layout, stages: &[StageId]) -> bool {
        let linked = &self.pipeline.linked;
        let usage = Usage::of(stages.iter().map(|&id| &linked[id]));
        let is_served = |slot: &BindingSlot| {
            let group = layout.groups.get(slot.set as usize).and_then(Option::as_ref);
            let mut entries = group.into_iter().flat_map(|group| &group.entries);
            let entry = entries.find(|entry| entry.binding == slot.binding);
            entry.is_none_or(|entry| {
                !entry.is_disputed || self.planner(&usage).accepts(slot, entry.ty)
            })
        };
        layout.groups.iter().flatten().all(|group| group.clash().is_none())
            && linked.layout.slots.iter().all(is_served)
    }

    /// What wgpu will refuse of the groups that `home` defines for stages with this usage.
    pub fn faults(&self, group: &Group, usage: &Usage) -> Vec<Problem> {
        let linked = &self.pipeline.linked;
        let problem = |fault: String, help| {
            let message = format!("wgpu will refuse {}: {fault}", code(&group.label));
            Problem::new(&linked.stages[0].shader.path, message, help)
        };
        let slots = linked.layout.slots.iter().filter(|slot| slot.set == group.index);
        let disputed = |slot: &&BindingSlot| self.planner(usage).is_disputed(slot);
        let disputes = slots.filter(disputed).map(|slot| {
            let fault = format!("its stages use binding {} as different types", slot.binding);
            let help = "declare it alike in all, `readonly` too, or regroup them with `pipeline`";
            problem(fault, help)
        });
        let clash = group.clash().map(|entries| {
            let [array, buffer] = entries.map(|entry| code(&entry.name));
            let fault =
                format!("it has the array {array} and the uniform or dynamic buffer {buffer}");
            problem(fault, "give arrays a set without such buffers")
        });
        disputes.chain(clash).collect()
    }
}

fn lacks_shared_set(set: &ModulePath) -> Refusal {
    let reason = format!("{} has none", code(&set.to_string()));
    Refusal::new(reason, "mend that set, or leave this pipeline out of it")
}

/// wgpu counts a struct's padding at the end too.
fn immediate_size(pipeline: &Pipeline<'_>) -> u64 {
    let alignments = pipeline
        .push_blocks
        .iter()
        .map(|block| pipeline.shapes.measures(block.shape).std430_alignment);
    let alignment = if pipeline.layout.is_shared { 16 } else { alignments.max().unwrap_or(4) };
    let end = pipeline.layout.push_ranges.last().map_or(0, |range| range.end);
    end.next_multiple_of(alignment).min(u32::MAX.into())
}
