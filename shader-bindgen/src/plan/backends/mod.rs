//! What ash and wgpu get for a pipeline, and why they sometimes cannot.

mod ash;
mod wgpu;
mod wgpu_types;

pub(crate) use ash::{AshItem, RayTracingGroups};
pub(crate) use wgpu::WgpuItem;
pub(crate) use wgpu_types::WgpuType;

use super::{Planner, items::Binding, types::Ty};
use crate::{
    WarningKind,
    collections::{IntoVec, PushAll},
    diagnostics::Problem,
    diagnostics::code,
    link::Slot,
    names::{Case, Namespace},
};

/// Layouts list every set up to the last, and no device has this many.
const MOST_SETS: u32 = 64;

/// A set with a field for each resource.
pub(crate) struct Writer<Extra> {
    pub set: u32,
    pub fields: Vec<WriterField<Extra>>,
}

pub(crate) struct WriterField<Extra> {
    pub name: String,
    pub docs: String,
    pub binding: Binding,
    /// The position in the set's `BINDINGS`.
    pub position: usize,
    /// A buffer's contents; `None` for bytes.
    pub contents: Option<Ty>,
    pub is_array: bool,
    /// The array need not be written whole.
    pub is_open: bool,
    pub extra: Extra,
}

impl Planner<'_, '_> {
    fn backend_module(&mut self, parent: &[String], api: &str) -> &mut super::Module {
        let module = self.plan.module(&[parent, &[format!("for_{api}")]].concat());
        if module.docs.is_empty() {
            module.docs.push(format!("This module's parent, in {api}'s terms."));
        }
        module
    }

    fn unsupported(&mut self, api: &str, what: &str, help: &str) {
        let message =
            format!("{} gets no {api} layout: {what}", code(&self.pipeline.module.join("::")));
        let path = &self.shaders[self.pipeline.parts[0].shader].path;
        self.report.warn(WarningKind::Unsupported, Problem::new(path, message.clone(), help));
        let docs = &mut self.backend_module(&self.pipeline.module, api).docs;
        docs.push_all([String::new(), format!("{message}; {help}.")]);
    }

    /// The slots of each set up to the last, or `None` with a warning where there is no layout.
    fn layout_slots(&mut self, api: &str) -> Option<Vec<Vec<Slot>>> {
        let pipeline = self.pipeline;
        if let Some(set) = pipeline.broken_sets.first() {
            let what = format!("a binding of set {set} is missing, disputed or of an unknown kind");
            self.unsupported(api, &what, "give each resource a binding of its own");
        } else if let Some(slot) =
            pipeline.slots.iter().find(|slot| slot.count.or(slot.bound).is_none())
        {
            let help = format!(
                "set its length with {} or `--array-bound`",
                code(&format!(".array_bound({:?}, 1024)", slot.name))
            );
            self.unsupported(api, &format!("{} is an unbounded array", code(&slot.name)), &help);
        } else if pipeline.slots.last().is_some_and(|slot| slot.set >= MOST_SETS) {
            self.unsupported(api, "it has more than 64 sets", "number the sets from 0");
        } else {
            let mut sets =
                vec![Vec::new(); pipeline.slots.last().map_or(0, |slot| slot.set as usize + 1)];
            pipeline.slots.iter().for_each(|slot| sets[slot.set as usize].push(slot.clone()));
            return Some(sets);
        }
        None
    }

    /// `extras` has a value for each slot; `None` leaves the slot out.
    fn writer<Extra>(&self, slots: &[Slot], extras: Vec<Option<Extra>>) -> Writer<Extra> {
        let wanted = slots.iter().map(|slot| {
            match self.resources_on(slot).first().map(|&index| &self.constants[index]) {
                Some(constants) => match constants
                    .scope
                    .filter(|&part| self.pipeline.parts[part].module != self.pipeline.module)
                {
                    Some(part) => format!(
                        "{} {}",
                        self.pipeline.parts[part].module.last().map_or("", |name| name),
                        constants.names[0]
                    ),
                    None => constants.names[0].clone(),
                },
                None => slot.name.clone(),
            }
        });
        let wanted = wanted.into_vec();
        let names =
            Namespace::new(Case::Snake).take_all(&wanted.iter().map(|name| &**name).into_vec());
        let fields = slots.iter().zip(names).zip(extras).enumerate().filter_map(
            |(position, ((slot, name), extra))| {
                Some(WriterField {
                    name,
                    docs: format!("Binding {}: {}.", slot.binding, code(&slot.name)),
                    binding: slot.into(),
                    position,
                    contents: self.contents_on(slot),
                    is_array: slot.is_array,
                    is_open: slot.count.is_none() || slot.is_partially_bound,
                    extra: extra?,
                })
            },
        );
        Writer { set: slots[0].set, fields: fields.into_vec() }
    }
}
