//! The items of each stage: its entry point, workgroups, vertex buffers and outputs.

use super::{
    Planner,
    items::{Item, ItemPath, Output, StagePlan, VertexBuffer},
    naming::Scope,
    structs::docs,
    types::Ty,
};
use crate::{
    collections::{IntoVec, sort_by},
    diagnostics::code,
    link::{VertexElement, stage_variable_name},
    model::Shader,
    model::vertex_format::Format,
    names::Case,
};
use spirv_reflect_core::{EntryPoint, Operand, Stage, pipeline_layout_hash};

impl Planner<'_, '_> {
    pub(super) fn plan_stages(&mut self) {
        let (pipeline, shaders) = (self.pipeline, self.shaders);
        let mut fields = Vec::new();
        for group in &pipeline.specializations {
            fields.push((group.owner, self.plan_specialization(group)));
        }
        self.plan_source_constants();
        for (index, part) in pipeline.parts.iter().enumerate() {
            let (shader, entry) = (&shaders[part.shader], part.entry_point(shaders));
            let (spirv, wgsl) = self.embed(part.shader, &part.module);
            let stage = StagePlan {
                index,
                entry: entry.map(|entry| (entry.stage, entry.name.to_string())),
                spirv,
                wgsl,
            };
            self.add(Some(index), Item::Stage(stage));
            let Some(entry) = entry else { continue };
            if part.module != pipeline.module {
                let docs = format!(
                    "The {} stage, from {}.",
                    entry.stage.name().replace('_', " "),
                    code(&shader.label)
                );
                self.plan.module(&part.module).docs = vec![docs];
            }
            if let (Some(axes), false) = (
                entry.workgroup_size,
                shader.open_workgroups.iter().any(|name| *name == entry.name),
            ) {
                self.plan_workgroup(index, axes, &fields);
            }
            match entry.stage {
                Stage::Vertex => self.plan_vertex_buffers(index),
                Stage::Fragment => self.plan_outputs(index, entry, shader),
                _ => {}
            }
        }
        let entries = pipeline
            .parts
            .iter()
            .filter_map(|part| Some((&shaders[part.shader].module, part.entry_point(shaders)?)));
        let stages = self
            .has_code()
            .then(|| pipeline.parts.iter().map(|part| part.module.clone()).into_vec());
        let ranges = pipeline.push_ranges.iter().map(|range| (*range).into()).into_vec();
        self.add(None, Item::Pipeline { hash: pipeline_layout_hash(entries), ranges, stages });
    }

    /// `groups` has each `Specialization`'s scope, and the id and name of its fields.
    fn plan_workgroup(
        &mut self,
        part: usize,
        axes: [Operand; 3],
        groups: &[(Scope, Vec<(u32, String)>)],
    ) {
        let size = [axes[0].value, axes[1].value, axes[2].value];
        let mut specialized = None;
        if let Some((owner, fields)) =
            groups.iter().find(|(owner, _)| owner.is_none_or(|owner| owner == part))
        {
            let mut names = [None, None, None];
            for (id, name) in fields {
                for axis in 0..3 {
                    if axes[axis].spec_id == Some(*id) {
                        names[axis] = Some(name.clone());
                    }
                }
            }
            let path =
                ItemPath { module: self.module_of(*owner).to_vec(), name: "Specialization".into() };
            specialized = names.iter().any(Option::is_some).then_some((path, names));
        }
        self.add(Some(part), Item::Workgroup { size, specialized });
    }

    fn plan_vertex_buffers(&mut self, part: usize) {
        let sources = self.pipeline.vertex_sources.iter().filter(|source| source.part == part);
        let buffers = sources.enumerate().map(|(binding, source)| VertexBuffer {
            name: self.scopes.values(Some(part)).take(&format!("{} buffer", source.name)),
            binding,
            per_instance: source.per_instance,
            element: match &source.element {
                VertexElement::Generated(shape) => self.layouts.contents(*shape),
                VertexElement::Existing(path) => Ty::Foreign(path.clone()),
            },
            attributes: source.attributes.clone(),
        });
        let buffers = buffers.into_vec();
        if !self.pipeline.unfed_parts.contains(&part) {
            self.add(Some(part), Item::VertexBuffers(buffers));
        }
    }

    fn plan_outputs(&mut self, part: usize, entry: &EntryPoint<'_>, shader: &Shader) {
        const MOST_OUTPUTS: usize = 64;
        let mut outputs = Vec::new();
        for variable in
            entry.outputs.iter().filter(|variable| variable.locations as usize <= MOST_OUTPUTS)
        {
            let slots = shader.module.location_slots(variable).unwrap_or_default();
            let own = stage_variable_name(&variable.name);
            for (element, slot) in slots.iter().enumerate() {
                let Some(format) = Format::exact(slot.scalar, slot.lanes) else { continue };
                let name = match self.settings.names.renamed(
                    self.module_of(Some(part)),
                    own,
                    Case::Screaming,
                ) {
                    "" => format!("output {}", slot.location),
                    name if slots.len() > 1 => format!("{name} output {element}"),
                    name => format!("{name} output"),
                };
                let comment =
                    shader.declarations.variable(own).map_or(&[][..], |found| &found.comment);
                let docs = docs(comment, format!("The output at location {}.", slot.location));
                let name = self.scopes.values(Some(part)).take(&name);
                outputs.push(Output {
                    name,
                    docs,
                    location: slot.location,
                    index: variable.io.index.unwrap_or(0),
                    format,
                });
            }
        }
        sort_by(&mut outputs, &|a, b| (a.location, a.index).cmp(&(b.location, b.index)));
        self.add(Some(part), Item::Outputs(outputs));
    }
}
