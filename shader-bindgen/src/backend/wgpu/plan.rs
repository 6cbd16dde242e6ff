//! Which items each `for_wgpu` module gets.

use super::{
    browser,
    features::{self, Features},
    filtering::Filtering,
    groups::STAGES,
    interfaces,
    items::{Group, Layout, WgpuItem},
    layouts::{LayoutPlanner, SharedGroups},
    limits::{Limits, USUAL_WORKGROUP_MEMORY, WORKGROUP_MEMORY},
    pipelines::Choice,
    shaders::ShaderNeeds,
    stages::StageItems,
    tally::Tally,
    usage::Usage,
    versions::Version,
};
use crate::{
    backend::api_modules::{ApiModules, Refusal, sets_by_index},
    config::Limits as Target,
    diagnostics::{Problem, Report, WarningKind, code, list},
    model::{
        ModulePath,
        pipeline::{Grouping, Pipeline, PipelineKind, PipelineStage, StageId},
        plan::PipelinePlan,
    },
};
use spirv_reflect_core::Stage;
use std::{collections::BTreeMap, rc::Rc};

type Modules = ApiModules<WgpuItem>;

/// What the builder has chosen for wgpu.
#[derive(Clone, Copy)]
pub(super) struct Setup {
    pub version: &'static Version,
    /// Each pipeline gets `with_code`.
    pub is_reloadable: bool,
    /// No other API gets code, so stages that wgpu will not join are of no use.
    pub is_only_api: bool,
    /// With one, what wgpu cannot run stops the build.
    pub target: Option<Target>,
}

/// What a device must have for all pipelines.
#[derive(Default)]
struct Overall {
    features: Features,
    limits: Limits,
}

/// Shared sets come before their members.
pub(super) fn plan(pipelines: &[PipelinePlan<'_>], setup: Setup, report: &mut Report) -> Modules {
    let version = setup.version;
    let mut overall = Overall::default();
    let mut modules = Modules::new("wgpu");
    let mut shaders = ShaderNeeds::new(version, setup.target);
    let shared_usages = usages_of_shared_layouts(pipelines);
    let mut shared = SharedGroups::new();
    // A shared set has copies of its members' stages, but only they know their other sets.
    let linked = pipelines.iter().map(|pipeline| &pipeline.linked);
    let filtering = &Filtering::of(linked.filter(|linked| linked.kind != PipelineKind::SharedSet));
    for pipeline in pipelines.iter().filter(|plan| plan.linked.kind != PipelineKind::Library) {
        let unshared_usage;
        let usage = match &pipeline.linked.layout.first_sharer {
            Some(first) => &shared_usages[first],
            None => {
                unshared_usage =
                    Usage::of(pipeline.linked.stages.iter().filter(|stage| is_in_wgpu(stage)));
                &unshared_usage
            }
        };
        let layouts = LayoutPlanner { version, pipeline, usage, filtering, shared: &shared };
        let mut planner = Planner {
            layouts,
            setup,
            overall: &mut overall,
            modules: &mut modules,
            shaders: &mut shaders,
            report,
        };
        let planned = match pipeline.linked.kind {
            PipelineKind::SharedSet => planner.shared_set(),
            _ => planner.pipeline().map(|()| SharedGroups::new()),
        };
        match planned {
            Ok(groups) => shared.extend(groups),
            Err(refusal) => {
                let problem = modules.refuse(pipeline, refusal);
                report.deny_if(setup.target.is_some(), WarningKind::Unsupported, problem);
            }
        }
    }
    let is_unread = |plan: &PipelinePlan<'_>| plan.linked.stages[0].shader.is_declarations_only;
    if setup.target.is_some() && pipelines.iter().any(is_unread) {
        let message = "`limits` checks pipelines, and `declarations_only` makes none";
        report.warn(
            WarningKind::BrowserLimit,
            Problem::in_settings(message, "leave one of them out"),
        );
    }
    let top = modules.below(&ModulePath::default());
    top.docs = vec!["What a wgpu device must have for all pipelines.".into()];
    top.items.extend(device_items(version, overall.features, overall.limits));
    modules
}

fn device_items(version: &Version, features: Features, limits: Limits) -> [WgpuItem; 2] {
    let names = features.into_iter().map(|name| version.name_of(name));
    [WgpuItem::Features(names.collect()), WgpuItem::Limits(limits)]
}

/// Pipelines that share a layout must get equal entries.
fn usages_of_shared_layouts<'p>(
    pipelines: &'p [PipelinePlan<'_>],
) -> BTreeMap<&'p ModulePath, Usage> {
    let mut stages: BTreeMap<_, Vec<_>> = BTreeMap::new();
    for PipelinePlan { linked, .. } in pipelines {
        if let Some(first) = &linked.layout.first_sharer {
            stages
                .entry(first)
                .or_default()
                .extend(linked.stages.iter().filter(|stage| is_in_wgpu(stage)));
        }
    }
    stages.into_iter().map(|(first, stages)| (first, Usage::of(stages))).collect()
}

fn is_in_wgpu(stage: &PipelineStage<'_>) -> bool {
    stage.stage().is_none_or(|kind| STAGES.contains(&kind))
}

fn check_stages(pipeline: &Pipeline<'_>) -> Result<(), Refusal> {
    match pipeline.stages.iter().find(|stage| !is_in_wgpu(stage)).and_then(PipelineStage::stage) {
        None => Ok(()),
        Some(stage) => {
            let reason = format!("wgpu has no {} stage", stage.name().replace('_', " "));
            Err(Refusal::new(reason, "do that work in a vertex or compute shader"))
        }
    }
}

/// Plans one pipeline or shared set.
struct Planner<'p> {
    layouts: LayoutPlanner<'p>,
    setup: Setup,
    overall: &'p mut Overall,
    modules: &'p mut Modules,
    shaders: &'p mut ShaderNeeds,
    report: &'p mut Report,
}

impl Planner<'_> {
    fn add(&mut self, home: &ModulePath, item: WgpuItem) {
        self.modules.below(home).items.push(item);
    }

    fn warn(&mut self, problems: impl IntoIterator<Item = Problem>) {
        for problem in problems {
            self.report.deny_if(self.setup.target.is_some(), WarningKind::Unsupported, problem);
        }
    }

    fn shared_set(&mut self) -> Result<SharedGroups, Refusal> {
        let set = self.layouts.pipeline;
        let mut groups = SharedGroups::new();
        for plan in sets_by_index(set)?.iter().flatten() {
            let group = self.layouts.group(plan)?;
            self.warn(self.layouts.faults(&group, self.layouts.usage));
            self.add_group(&group.home, &group);
            let stages: Vec<_> = set.linked.stage_ids().collect();
            let mut tally = Tally::new(self.setup.version, set, &stages);
            tally.add_groups(&[&group]);
            self.add_needs(&group.home, features::of_group(&group), tally.limits);
            groups.insert(group.home.clone(), group);
        }
        Ok(groups)
    }

    fn pipeline(&mut self) -> Result<(), Refusal> {
        let pipeline = self.layouts.pipeline;
        let version = self.layouts.version;
        let linked = &pipeline.linked;
        check_stages(linked)?;
        let stages =
            linked.stage_ids().map(|id| StageItems::plan(pipeline, id, version, self.report));
        let stages: Vec<_> = stages.collect();
        let planned = self.layouts_and_pipelines(&stages);
        for (stage, items) in linked.stages.iter().zip(stages) {
            items.into_items().for_each(|item| self.add(&stage.module, item));
        }
        planned
    }

    fn layouts_and_pipelines(&mut self, stages: &[StageItems]) -> Result<(), Refusal> {
        let linked = &self.layouts.pipeline.linked;
        let whole = self.layouts.whole().map(Rc::new);
        let (mismatched, problems) = interfaces::mismatched(linked, self.setup.version);
        let is_wrong = self.setup.is_only_api && linked.grouping == Grouping::Chosen;
        for problem in problems {
            self.report.deny_if(is_wrong, WarningKind::StageInterface, problem);
        }
        let choices = Choice::all(linked, &mismatched);
        if let Ok(layout) = &whole {
            self.add_layout(&linked.module, layout, &linked.stage_ids().collect::<Vec<_>>());
        }
        if choices.len() > 1 {
            return self.add_choices(&choices, stages, whole.err());
        }
        let layout = whole?;
        self.warn_of_faults(&linked.module, &layout, self.layouts.usage);
        choices.iter().for_each(|choice| self.add_pipeline(choice, stages, &layout));
        Ok(())
    }

    /// Each may have a layout even where all stages together were refused one.
    fn add_choices(
        &mut self,
        choices: &[Choice<'_>],
        stages: &[StageItems],
        refusal: Option<Refusal>,
    ) -> Result<(), Refusal> {
        let linked = &self.layouts.pipeline.linked;
        let common = self.layouts.common_groups();
        let of_choice =
            |choice: &Choice<'_>| self.layouts.of_choice(choice.home, &choice.stages(), &common);
        let layouts: Vec<_> = choices.iter().map(of_choice).collect();
        match refusal {
            Some(refusal) if layouts.iter().all(Result::is_err) => return Err(refusal),
            Some(_) => common.iter().for_each(|group| self.add_group(&linked.module, group)),
            None => {}
        }
        let homes: Vec<_> = choices.iter().map(|choice| code(choice.home.name())).collect();
        let hint =
            format!("Each of {} has a `Pipeline`, with a layout that fits it.", list(&homes));
        self.modules.below(&linked.module).docs.extend([String::new(), hint]);
        let enums = choices.iter().filter_map(|choice| {
            Some((choice.vertex_home(linked), choice.vertex_variants(linked)?))
        });
        for (home, variants) in BTreeMap::from_iter(enums) {
            self.add(home, WgpuItem::VertexStages(variants));
        }
        for (choice, layout) in choices.iter().zip(layouts) {
            self.add_choice(choice, stages, layout);
        }
        Ok(())
    }

    fn add_choice(
        &mut self,
        choice: &Choice<'_>,
        stages: &[StageItems],
        layout: Result<Layout, Refusal>,
    ) {
        let linked = &self.layouts.pipeline.linked;
        let ids = choice.stages();
        match layout.map(Rc::new) {
            Ok(layout) => {
                let usage = Usage::of(ids.iter().map(|&id| &linked[id]));
                self.warn_of_faults(&linked.module, &layout, &usage);
                self.warn_of_faults(choice.home, &layout, &usage);
                self.add_layout(choice.home, &layout, &ids);
                self.add_pipeline(choice, stages, &layout);
            }
            Err(Refusal { reason, help }) => {
                let name = code(&choice.home.to_string());
                let message = format!("{name} gets no wgpu layout: {reason}");
                self.warn([Problem::new(&linked[ids[0]].shader.path, message, help)]);
            }
        }
    }

    /// In the groups that `home` defines.
    fn warn_of_faults(&mut self, home: &ModulePath, layout: &Layout, usage: &Usage) {
        for group in layout.groups.iter().flatten().filter(|group| group.home == *home) {
            self.warn(self.layouts.faults(group, usage));
        }
    }

    fn add_group(&mut self, home: &ModulePath, group: &Rc<Group>) {
        let item = if group.home == *home { WgpuItem::Group } else { WgpuItem::SharedGroup };
        self.add(home, item(group.clone()));
    }

    fn add_layout(&mut self, home: &ModulePath, layout: &Rc<Layout>, stages: &[StageId]) {
        layout.groups.iter().flatten().for_each(|group| self.add_group(home, group));
        self.add(home, WgpuItem::GroupLayouts(layout.clone()));
        let pipeline = self.layouts.pipeline;
        if pipeline.linked.is_complete() {
            self.add(home, WgpuItem::PipelineLayout(layout.clone()));
        }
        let mut needed = features::of_layout(layout);
        let mut tally = Tally::new(self.setup.version, pipeline, stages);
        tally.add_layout(layout);
        for &id in stages {
            for form in pipeline.linked[id].forms() {
                let verdict = self.shaders.of(form.shader, self.report);
                needed.extend(&verdict.features);
                let bytes = form.entry.and_then(|entry| verdict.workgroup_bytes.get(&*entry.name));
                tally.add_code(&form, bytes.copied().unwrap_or(0));
            }
            let buffers = pipeline.stages[id.0].vertex_buffers.iter().flatten();
            let mut attributes = buffers.flat_map(|buffer| &buffer.attributes);
            let has_doubles = attributes.any(|attribute| attribute.format.scalar.bits == 64);
            if has_doubles {
                needed.insert("VERTEX_ATTRIBUTE_64BIT");
            }
            // Otherwise the first variable that an edit shares would need a rebuild.
            if self.setup.is_reloadable && pipeline.linked[id].stage() == Some(Stage::Compute) {
                let name = WORKGROUP_MEMORY.name;
                tally.limits.raise(self.setup.version, name, USUAL_WORKGROUP_MEMORY);
            }
        }
        if let Some(target) = self.setup.target {
            for problem in self.refusals_by(target, layout, stages, &needed, &tally) {
                self.report.deny(WarningKind::BrowserLimit, problem);
            }
        }
        // What cannot run anyway must not keep the app from getting a device.
        let mut forms = stages.iter().flat_map(|&id| pipeline.linked[id].forms());
        if !forms.any(|form| self.shaders.of(form.shader, self.report).is_refused) {
            self.overall.features.extend(&needed);
            self.overall.limits.include(&tally.limits);
        }
        self.add_needs(home, needed, tally.limits);
    }

    fn add_needs(&mut self, home: &ModulePath, features: Features, limits: Limits) {
        self.modules.below(home).items.extend(device_items(self.setup.version, features, limits));
    }

    fn refusals_by(
        &mut self,
        target: Target,
        layout: &Layout,
        stages: &[StageId],
        needed: &Features,
        tally: &Tally<'_>,
    ) -> Vec<Problem> {
        let linked = &self.layouts.pipeline.linked;
        let mut problems = Vec::new();
        for &id in stages.iter().filter(|_| target == Target::WebGl2) {
            if let Some(problem) = browser::compute_in_webgl2(&linked[id]) {
                return vec![problem];
            }
            problems.extend(browser::beyond_webgl2(&linked[id], layout));
            problems.extend(browser::misread_uniforms(linked, id));
        }
        problems.extend(browser::exceeded(target, &tally.figures));
        let mut of_layout = needed.clone();
        let mut untranslated = Vec::new();
        for form in stages.iter().flat_map(|&id| linked[id].forms()) {
            problems.extend(browser::filtered_depth(&form, layout));
            let verdict = self.shaders.of(form.shader, self.report);
            problems.extend(browser::lacked(target, form.shader, &verdict.features));
            of_layout.retain(|feature| !verdict.features.contains(feature));
            let cause = verdict.browser_refusal.as_deref();
            untranslated
                .extend(cause.map(|cause| browser::untranslated(target, form.shader, cause)));
        }
        problems.extend(browser::lacked(target, linked[stages[0]].shader, &of_layout));
        // naga would only say the same again, in its own words.
        if problems.is_empty() { untranslated } else { problems }
    }

    fn add_pipeline(&mut self, choice: &Choice<'_>, stages: &[StageItems], layout: &Rc<Layout>) {
        let linked = &self.layouts.pipeline.linked;
        let ids = choice.stages();
        let mut forms = ids.iter().flat_map(|&id| linked[id].forms());
        if forms.any(|form| self.shaders.of(form.shader, self.report).is_refused)
            || !self.layouts.is_accepted(layout, &ids)
        {
            return;
        }
        if let Some(whole) =
            choice.plan(self.layouts.pipeline, stages, layout.clone(), self.setup.is_reloadable)
        {
            self.add(choice.home, WgpuItem::Pipeline(whole));
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::Example;

    #[test]
    fn a_layout_is_planned_or_refused_with_its_reason() {
        let example = Example::new(|builder| builder);
        let pipelines = example.plan().pipelines;
        let layout = |pipeline: &PipelinePlan<'_>| {
            let usage = &Usage::of(&pipeline.linked.stages);
            let shared = &SharedGroups::new();
            let filtering = &Filtering::of([&pipeline.linked].into_iter());
            let version = Version::numbered(31).unwrap();
            LayoutPlanner { version, pipeline, usage, filtering, shared }.whole()
        };
        let refusal = layout(&pipelines[0]).unwrap_err();
        assert_eq!(refusal.reason, "`albedo` is a combined image sampler");
        let layout = layout(&pipelines[1]).unwrap();
        assert_eq!((&*layout.label, layout.groups.len()), ("particles::comp", 1));
        assert_eq!(layout.immediate_size, 4);
        assert_eq!(features::of_layout(&layout), ["IMMEDIATES"].into());
    }
}
