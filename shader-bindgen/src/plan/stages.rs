//! The items of each stage: code, workgroups, vertex buffers, outputs and constants.

use super::{
    Planner,
    items::{Code, Item, ItemPath, Output, SpecEntry, Specialization, StagePlan, VertexBuffer},
    naming::Scope,
    structs::docs,
    types::Ty,
};
use crate::{
    collections::{IntoVec, PushAll, Set, sort_by},
    compile::Shader,
    hash::Hash,
    link::{self, stage_variable_name},
    names::{Case, Namespace},
    text::code,
    vertex_format::Format,
};
use spirv_reflect_core::{EntryPoint, Stage, TypeKind, pipeline_layout_hash};

impl Planner<'_, '_> {
    pub(super) fn plan_stages(&mut self) {
        let (pipeline, shaders) = (self.pipeline, self.shaders);
        let fields = pipeline
            .specializations
            .iter()
            .map(|group| (group, self.plan_specialization(group)))
            .into_vec();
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
            if let Some(axes) = entry
                .workgroup_size
                .filter(|_| !shader.open_workgroups.iter().any(|name| *name == entry.name))
            {
                let group =
                    fields.iter().find(|(group, _)| group.owner.is_none_or(|owner| owner == index));
                let specialized = group.map(|(group, fields)| {
                    let field = |id| {
                        fields
                            .iter()
                            .find(|(own, _)| Some(*own) == id)
                            .map(|(_, name)| name.clone())
                    };
                    (
                        ItemPath {
                            module: self.module_of(group.owner).to_vec(),
                            name: "Specialization".into(),
                        },
                        axes.map(|axis| field(axis.spec_id)),
                    )
                });
                let specialized =
                    specialized.filter(|(_, fields)| fields.iter().any(Option::is_some));
                self.add(
                    Some(index),
                    Item::Workgroup { size: axes.map(|axis| axis.value), specialized },
                );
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

    /// Whether every stage's SPIR-V is embedded.
    pub(super) fn has_code(&self) -> bool {
        self.embedding.is_some()
            && self
                .pipeline
                .parts
                .iter()
                .all(|part| part.entry.is_some() && self.shaders[part.shader].spirv.is_some())
    }

    fn embed(&mut self, index: usize, module: &[String]) -> (Option<Code>, Option<Code>) {
        let (Some(embedding), shader) = (self.embedding, &self.shaders[index]) else {
            return (None, None);
        };
        let first = self.plan.embedded_in[index].get_or_insert_with(|| module.to_vec()).clone();
        let mut embed = |bytes: &[u8], extension: &str| {
            if first != module {
                return Code::SameAs(first.clone());
            }
            // Checked-in structs must never meet other code. In `$OUT_DIR`, code may change
            // under the same name while its interface stays, which leaves the Rust file alone.
            let hash =
                if embedding.checked_in { Hash::NEW.add(bytes) } else { interface_hash(shader) };
            let stem: String = module.join(".").chars().take(120).collect();
            let name =
                format!("{stem}-{:016x}.{extension}", hash.add(module.join(".").as_bytes()).0);
            let path = format!("{}/{name}", embedding.folder);
            self.plan.embedded.push((name, bytes.to_vec()));
            Code::File(path)
        };
        (
            shader.spirv.as_ref().map(|bytes| embed(bytes, "spv")),
            shader.wgsl.as_ref().map(|text| embed(text.as_bytes(), "wgsl")),
        )
    }

    /// Returns the id and name of each field.
    fn plan_specialization(&mut self, group: &link::Specialization) -> Vec<(u32, String)> {
        let module = self.module_of(group.owner);
        let case = |constant: &link::SpecConstant| {
            if constant.is_frozen { Case::Screaming } else { Case::Snake }
        };
        let wanted = group
            .constants
            .iter()
            .map(|constant| self.report.renamed(module, &constant.name, case(constant)))
            .into_vec();
        let field_names = Namespace::new(Case::Snake).take_all(&wanted);
        let mut plan = Specialization { entries: Vec::new(), size: 0 };
        for ((constant, wanted), field) in group.constants.iter().zip(wanted).zip(field_names) {
            let &link::SpecConstant { id, scalar, value, bits, is_frozen, .. } = constant;
            let name = if is_frozen { self.scopes.values(group.owner).take(wanted) } else { field };
            let frozen = if is_frozen {
                " Generated code depends on it, so it is always sent with this value."
            } else {
                ""
            };
            let docs = docs(
                &constant.comment,
                format!("{}: specialization constant {id}.{frozen}", code(&constant.name)),
            );
            if is_frozen {
                self.add(
                    group.owner,
                    Item::Constant { name: name.clone(), docs: docs.clone(), scalar, value, bits },
                );
            }
            let offset = plan.size.next_multiple_of(scalar.size().next_power_of_two().into());
            plan.size = offset + u64::from(scalar.size().next_power_of_two());
            plan.entries.push(SpecEntry { name, is_frozen, docs, id, offset, scalar, value, bits });
        }
        let fields = plan
            .entries
            .iter()
            .filter(|entry| !entry.is_frozen)
            .map(|entry| (entry.id, entry.name.clone()))
            .into_vec();
        self.add(group.owner, Item::Specialization(plan));
        fields
    }

    /// A constant is the pipeline's unless its stages give it different values.
    fn plan_source_constants(&mut self) {
        let mut all = Vec::new();
        for (index, part) in self.pipeline.parts.iter().enumerate() {
            all.push_all(
                self.shaders[part.shader].facts.constants.iter().map(|constant| (index, constant)),
            );
        }
        sort_by(&mut all, &|a, b| a.1.name.cmp(&b.1.name));
        let (mut wanted, mut constants): (Vec<(Scope, String)>, Vec<_>) = Default::default();
        for same_name in all.chunk_by(|a, b| a.1.name == b.1.name) {
            let agree = same_name.iter().all(|(_, other)| {
                (other.scalar, other.value) == (same_name[0].1.scalar, same_name[0].1.value)
            });
            for &(part, constant) in if agree { &same_name[..1] } else { same_name } {
                let scope = (!agree).then_some(part);
                wanted.push((
                    scope,
                    self.report
                        .renamed(self.module_of(scope), &constant.name, Case::Screaming)
                        .into(),
                ));
                constants.push((scope, constant));
            }
        }
        for (name, (scope, constant)) in
            self.scopes.take_all(Case::Screaming, &wanted).into_iter().zip(constants)
        {
            let docs = docs(&constant.comment, format!("The shader's {}.", code(&constant.name)));
            self.add(
                scope,
                Item::Constant {
                    name,
                    docs,
                    scalar: constant.scalar,
                    value: constant.value,
                    bits: 0,
                },
            );
        }
    }

    fn plan_vertex_buffers(&mut self, part: usize) {
        let sources = self.pipeline.vertex_sources.iter().filter(|source| source.part == part);
        let buffers = sources.enumerate().map(|(binding, source)| VertexBuffer {
            name: self.scopes.values(Some(part)).take(&format!("{} buffer", source.name)),
            binding,
            per_instance: source.per_instance,
            element: source
                .element
                .clone()
                .map_or_else(Ty::Foreign, |shape| self.layouts.contents(shape)),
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
                let name =
                    match self.report.renamed(self.module_of(Some(part)), own, Case::Screaming) {
                        "" => format!("output {}", slot.location),
                        name if slots.len() > 1 => format!("{name} output {element}"),
                        name => format!("{name} output"),
                    };
                let comment = shader.facts.variable(own).map_or(&[][..], |found| &found.comment);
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

/// Changes whenever structs made for a shader would not fit it any more.
fn interface_hash(shader: &Shader) -> Hash {
    let module = &shader.module;
    let mut hash = Hash::NEW.add_number(pipeline_layout_hash(
        module.entry_points().iter().map(|entry| (module, entry)),
    ));
    let mut pending = module.push_constants().iter().map(|block| block.ty).into_vec();
    for descriptor in module.descriptors() {
        hash = hash
            .add(descriptor.name.as_bytes())
            .add_number(descriptor.binding.map_or(0, u64::from));
        pending.push(descriptor.ty);
    }
    // Layout hashes leave names out, and two members of one type may have traded places.
    let mut seen = Set::default();
    while let Some(ty) = pending.pop() {
        match &module[module.without_arrays(ty)].kind {
            TypeKind::Struct(found) if seen.add(module.without_arrays(ty)) => {
                hash = found
                    .members
                    .iter()
                    .fold(hash, |hash, member| hash.add(member.name.as_bytes()));
                pending.push_all(found.members.iter().map(|member| member.ty));
            }
            TypeKind::Pointer(pointer) => {
                pending.push_all(pointer.pointee.filter(|_| seen.add(module.without_arrays(ty))))
            }
            _ => {}
        }
    }
    hash
}
