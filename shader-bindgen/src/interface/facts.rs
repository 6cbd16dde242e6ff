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
        for resource in pipeline.resources.iter().filter(|own| !own.is_disputed) {
            let name =
                resource.names.iter().chain(&resource.block_names).find(|own| !own.is_empty());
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
                for own in &plan.values {
                    self.add_value(format!("{}::{}", plan.name, own.name), &own.value);
                }
            }
            Item::Constant { name, value, .. } => self.add_value(name, value),
            Item::Values { name, .. } => {
                self.add_opaque(name, tokens::add(Hash::NEW, item.emit(here)).0)
            }
            Item::Binding(own) => self.add_binding(&own.name, &own.value),
            Item::PushConstant { name, range, .. } => {
                self.add(name, &[("bytes", &range_text(range))])
            }
            Item::Stage(plan) => self.add_stage(plan),
            Item::Specialization(plan) => {
                for own in &plan.entries {
                    let default = text(literal(&own.default));
                    self.add(
                        format!("Specialization.{}", own.name),
                        &[("id", &own.id), ("type", &own.default.ty), ("default", &default)],
                    );
                }
            }
            Item::Overrides(plan) => {
                for own in &plan.fields {
                    let default = match &own.default {
                        OverrideDefault::Fixed(value) => text(literal(value)),
                        OverrideDefault::Missing => "none".into(),
                        OverrideDefault::Computed => "computed".into(),
                    };
                    let name = format!("{}.{}", plan.ty.name, own.name);
                    self.add(name, &[("type", &own.ty), ("default", &default)]);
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
        for bits in plan.bit_fields.iter().map(|own| &own.bits) {
            let mask = format!("{:#x}", bits.mask);
            self.add(
                format!("{name}.{}()", bits.methods[0]),
                &[("mask", &mask), ("type", &bits.ty)],
            );
        }
        let tail = plan.tail.as_ref().map_or("none".into(), type_text);
        self.add(name, &[("size", &plan.size), ("runtime array of", &tail)]);
    }

    fn add_binding(&mut self, name: &str, own: &Binding) {
        let access = ["none", "read", "write", "read and write"];
        let properties: [(_, &dyn Display); 6] = [
            ("set", &own.set),
            ("binding", &own.binding),
            ("kind", &own.kind.name()),
            ("count", &own.count),
            ("stages", &stages_text(own.stages)),
            ("access", &access[usize::from(own.reads) + 2 * usize::from(own.writes)]),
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
        for own in plan.vertex_buffers.iter().flatten().flat_map(|buffer| &buffer.attributes) {
            self.add(format!("input {}", own.location), &[("format", &own.format.name)]);
        }
        for own in plan.outputs.iter().flatten() {
            self.add(&own.name, &[("location", &own.location), ("format", &own.format.name)]);
        }
    }
}

fn text(tokens: TokenStream) -> String {
    tokens.to_string().replace(' ', "").replace(';', "; ").replace(',', ", ")
}

fn stages_text(flags: u32) -> String {
    let own = STAGES.iter().filter(|names| flags & names.stage.vk_flag() != 0);
    format!("({})", own.map(|names| names.suffix).collect::<Vec<_>>().join(", "))
}

fn range_text(range: &PushRange) -> String {
    format!("{}..{} {}", range.start, range.start + range.size(), stages_text(range.stages))
}
