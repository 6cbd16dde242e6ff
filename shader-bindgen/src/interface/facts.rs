//! What generated items say, in words that tell a user what has changed.

use super::tokens;
use crate::{
    diagnostics::code,
    emit::{
        Emit,
        tokens::{Here, literal},
    },
    hash::Hash,
    model::{
        items::{Binding, Item, Literal, StagePlan},
        overrides::OverrideDefault,
        pipeline::{Pipeline, PushRange},
        stages::STAGES,
        types::{StructPlan, Ty},
    },
};
use proc_macro2::TokenStream;
use serde::{Deserialize, Serialize};
use std::{collections::HashMap, fmt::Display};

/// Things by their names, each with its properties and their values.
#[derive(Default, PartialEq, Serialize, Deserialize)]
pub(super) struct Facts(Vec<(String, Vec<(String, String)>)>);

/// The property whose values are not worth showing.
const OPAQUE: &str = "";

impl Facts {
    /// One line for each, such as `Light.radius: offset 12 -> 16`.
    pub fn changes(&self, newer: &Self, prefix: &str) -> Vec<String> {
        let mut gone: HashMap<_, _> = self.0.iter().map(|(name, all)| (name, all)).collect();
        let mut lines = Vec::new();
        for (name, properties) in &newer.0 {
            let Some(before) = gone.remove(name) else {
                lines.push(format!("{prefix}{name} is new"));
                continue;
            };
            for ((property, new), (_, old)) in properties.iter().zip(before) {
                lines.extend((old != new).then(|| match &**property {
                    OPAQUE => format!("{prefix}{name} has changed"),
                    _ => format!("{prefix}{name}: {property} {old} -> {new}"),
                }));
            }
        }
        let gone = self.0.iter().filter(|(name, _)| gone.contains_key(name));
        lines.extend(gone.map(|(name, _)| format!("{prefix}{name} is gone")));
        lines
    }

    fn add(&mut self, name: impl Into<String>, properties: &[(&str, &dyn Display)]) {
        let texts = properties.iter().map(|(name, value)| (name.to_string(), value.to_string()));
        self.0.push((name.into(), texts.collect()));
    }

    pub fn add_opaque(&mut self, name: impl Into<String>, hash: u64) {
        self.add(name, &[(OPAQUE, &hash)]);
    }

    /// Which stages use each resource.
    pub fn add_uses(&mut self, pipeline: &Pipeline<'_>) {
        for resource in pipeline.resources.iter().filter(|resource| !resource.is_disputed) {
            let name =
                resource.names.iter().chain(&resource.block_names).find(|name| !name.is_empty());
            let users = stages_text(pipeline.stage_flags(&resource.users));
            self.add(code(name.unwrap_or(&resource.type_name)), &[("used by", &users)]);
        }
    }

    /// What sums other items up.
    pub fn add_summary(&mut self, item: &Item) {
        if let Item::Pipeline { ranges, .. } = item {
            let ranges: Vec<_> = ranges.iter().map(range_text).collect();
            self.add("PUSH_CONSTANT_RANGES", &[("bytes", &format!("[{}]", ranges.join(", ")))]);
        }
    }

    pub fn add_item(&mut self, item: &Item, here: Here<'_>) {
        match item {
            Item::Struct(plan) => self.add_struct(plan, here),
            Item::Enum(plan) => {
                for value in &plan.values {
                    self.add_value(format!("{}::{}", plan.name, value.name), &value.value);
                }
            }
            Item::Constant { name, value, .. } => self.add_value(name, value),
            Item::Values { name, .. } => {
                self.add_opaque(name, tokens::add(Hash::NEW, item.emit(here)).0)
            }
            Item::Binding(constant) => self.add_binding(&constant.name, &constant.value),
            Item::PushConstant { name, range, .. } => {
                self.add(name, &[("bytes", &range_text(range))])
            }
            Item::Stage(plan) => self.add_stage(plan),
            Item::Specialization(plan) => {
                for entry in &plan.entries {
                    let default = text(literal(&entry.default));
                    self.add(
                        format!("Specialization.{}", entry.name),
                        &[("id", &entry.id), ("type", &entry.default.ty), ("default", &default)],
                    );
                }
            }
            Item::Overrides(plan) => {
                for field in &plan.fields {
                    let default = match &field.default {
                        OverrideDefault::Fixed(value) => text(literal(value)),
                        OverrideDefault::Missing => "none".into(),
                        OverrideDefault::Computed => "computed".into(),
                    };
                    let name = format!("{}.{}", plan.ty.name, field.name);
                    self.add(name, &[("type", &field.ty), ("default", &default)]);
                }
            }
            _ => {}
        }
    }

    fn add_value(&mut self, name: impl Into<String>, value: &Literal) {
        self.add(name, &[("type", &value.ty), ("value", &text(literal(value)))]);
    }

    fn add_struct(&mut self, plan: &StructPlan, here: Here<'_>) {
        let (name, type_text) = (&plan.path.name, |ty: &Ty| text(here.plain_ty(ty)));
        for (field, ty) in plan.members() {
            let properties: [(_, &dyn Display); 2] =
                [("offset", &field.offset), ("type", &type_text(ty))];
            self.add(format!("{name}.{}", field.name), &properties);
        }
        for bits in plan.bit_fields.iter().map(|bit_field| &bit_field.bits) {
            let mask = format!("{:#x}", bits.mask);
            self.add(
                format!("{name}.{}()", bits.methods[0]),
                &[("mask", &mask), ("type", &bits.ty)],
            );
        }
        let tail = plan.tail.as_ref().map_or("none".into(), type_text);
        self.add(name, &[("size", &plan.size), ("runtime array of", &tail)]);
    }

    fn add_binding(&mut self, name: &str, binding: &Binding) {
        let access = ["none", "read", "write", "read and write"];
        let properties: [(_, &dyn Display); 6] = [
            ("set", &binding.set),
            ("binding", &binding.binding),
            ("kind", &binding.kind.name()),
            ("count", &binding.count),
            ("stages", &stages_text(binding.stages)),
            ("access", &access[usize::from(binding.reads) + 2 * usize::from(binding.writes)]),
        ];
        self.add(name, &properties);
    }

    fn add_stage(&mut self, plan: &StagePlan) {
        if let Some((_, name)) = &plan.entry {
            self.add("ENTRY_POINT", &[("name", &format!("{name:?}"))]);
        }
        if let Some(workgroup) = &plan.workgroup {
            self.add("WORKGROUP_SIZE", &[("value", &format!("{:?}", workgroup.size))]);
        }
        for attribute in plan.vertex_buffers.iter().flatten().flat_map(|buffer| &buffer.attributes)
        {
            self.add(
                format!("input {}", attribute.location),
                &[("format", &attribute.format.name)],
            );
        }
        for output in plan.outputs.iter().flatten() {
            self.add(
                &output.name,
                &[("location", &output.location), ("format", &output.format.name)],
            );
        }
    }
}

fn text(tokens: TokenStream) -> String {
    tokens.to_string().replace(' ', "").replace(';', "; ").replace(',', ", ")
}

fn stages_text(flags: u32) -> String {
    let stages = STAGES.iter().filter(|names| flags & names.stage.vk_flag() != 0);
    format!("({})", stages.map(|names| names.suffix).collect::<Vec<_>>().join(", "))
}

fn range_text(range: &PushRange) -> String {
    format!("{}..{} {}", range.start, range.start + range.size(), stages_text(range.stages))
}
