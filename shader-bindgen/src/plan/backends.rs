//! What ash and wgpu get for a pipeline, and why they sometimes cannot.

use super::{
    Planner,
    items::{Binding, Item, ItemPath},
    types::Ty,
    wgpu_types::{WgpuType, wgpu_type},
};
use crate::{
    WarningKind,
    error::Problem,
    link::{Kind, Slot},
    names::{Case, Namespace},
    text::code,
};
use spirv_reflect_core::{DescriptorKind, Stage};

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

pub(crate) enum AshItem {
    /// The counts are of bindings and of pool sizes.
    SetLayout {
        set: u32,
        bindings: usize,
        pool_sizes: usize,
        partially_bound: Option<Vec<bool>>,
    },
    Writer(Writer<()>),
    PushRanges(usize),
    /// For each set up to the last: whether it has bindings, and whether it has flags.
    SetLayouts(Vec<Option<bool>>),
    /// From this many set layouts.
    PipelineLayout(usize),
    Stages(usize),
    /// The count is of entries, and the size of the data.
    Specialization {
        entries: usize,
        size: u64,
    },
    VertexInput {
        buffers: usize,
        attributes: usize,
    },
    RayTracingGroups(RayTracingGroups),
}

/// Indices of stages, group by group.
pub(crate) struct RayTracingGroups {
    pub before_hit: Vec<usize>,
    /// Closest hit, any hit and intersection.
    pub hit: Option<[Option<usize>; 3]>,
    pub after_hit: Vec<usize>,
    /// Where the ray-generation, miss, hit and callable groups end.
    pub ends: [usize; 4],
}

pub(crate) enum WgpuItem {
    BindGroup(Writer<WgpuType>),
    /// For each group up to the last, whether it has bindings.
    GroupLayouts {
        groups: Vec<bool>,
        label: String,
    },
    PipelineLayout {
        groups: Vec<bool>,
        immediate_size: u64,
        label: String,
    },
    ShaderModule {
        is_wgsl: bool,
        label: String,
    },
    /// Each buffer's constant, and its number of attributes.
    VertexBuffers(Vec<(ItemPath, usize)>),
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
        docs.extend([String::new(), format!("{message}; {help}.")]);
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
        let wanted: Vec<String> = wanted.collect();
        let names = Namespace::new(Case::Snake)
            .take_all(&wanted.iter().map(|name| &**name).collect::<Vec<_>>());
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
        Writer { set: slots[0].set, fields: fields.collect() }
    }

    pub(super) fn plan_ash(&mut self) {
        let pipeline = self.pipeline;
        let mut items = vec![AshItem::PushRanges(pipeline.push_ranges.len())];
        if let Some(sets) = self.layout_slots("ash") {
            for slots in sets.iter().filter(|slots| !slots.is_empty()) {
                let mut kinds: Vec<_> = slots
                    .iter()
                    .filter(|slot| Binding::from(*slot).count > 0)
                    .map(|slot| (slot.kind, slot.is_dynamic))
                    .collect();
                kinds.sort_unstable();
                kinds.dedup();
                let flags = Some(slots.iter().map(|slot| slot.is_partially_bound).collect())
                    .filter(|flags: &Vec<_>| flags.contains(&true));
                items.push(AshItem::SetLayout {
                    set: slots[0].set,
                    bindings: slots.len(),
                    pool_sizes: kinds.len(),
                    partially_bound: flags,
                });
                // ash has no tensors, and what another pipeline declares is that one's to write.
                let is_ours = |slot: &Slot| {
                    slot.kind != DescriptorKind::Tensor && !self.resources_on(slot).is_empty()
                };
                let writer = self
                    .writer(slots, slots.iter().map(|slot| is_ours(slot).then_some(())).collect());
                items.extend((!writer.fields.is_empty()).then_some(AshItem::Writer(writer)));
            }
            let has_flags = |slots: &Vec<Slot>| slots.iter().any(|slot| slot.is_partially_bound);
            items.push(AshItem::SetLayouts(
                sets.iter().map(|slots| (!slots.is_empty()).then(|| has_flags(slots))).collect(),
            ));
            items.extend(pipeline.is_complete().then_some(AshItem::PipelineLayout(sets.len())));
        }
        items.extend(self.has_code().then_some(AshItem::Stages(pipeline.parts.len())));
        items.extend(self.ray_tracing_groups().map(AshItem::RayTracingGroups));
        self.backend_module(&pipeline.module, "ash").items.extend(items.into_iter().map(Item::Ash));

        let mut modules: Vec<&Vec<String>> =
            pipeline.parts.iter().map(|part| &part.module).collect();
        modules.extend((*modules[0] != pipeline.module).then_some(&pipeline.module));
        for module in modules {
            let found = self.plan.module(module).items.iter().filter_map(|item| match item {
                Item::Specialization(plan) => {
                    Some(AshItem::Specialization { entries: plan.entries.len(), size: plan.size })
                }
                Item::VertexBuffers(buffers) => Some(AshItem::VertexInput {
                    buffers: buffers.len(),
                    attributes: buffers.iter().map(|buffer| buffer.attributes.len()).sum(),
                }),
                _ => None,
            });
            for item in found.collect::<Vec<_>>() {
                self.backend_module(module, "ash").items.push(Item::Ash(item));
            }
        }
    }

    /// Only where it is plain which shaders form the hit group.
    fn ray_tracing_groups(&self) -> Option<RayTracingGroups> {
        let parts = &self.pipeline.parts;
        let of = |stage| {
            (0..parts.len()).filter(|&part| parts[part].stage == Some(stage)).collect::<Vec<_>>()
        };
        let hit = [Stage::ClosestHit, Stage::AnyHit, Stage::Intersection].map(of);
        if self.pipeline.kind != Kind::RayTracing
            || !self.pipeline.is_complete()
            || hit.iter().any(|parts| parts.len() > 1)
        {
            return None;
        }
        let hit = Some(hit.map(|parts| parts.first().copied()))
            .filter(|hit| hit.iter().any(Option::is_some));
        let (generation, miss, after_hit) =
            (of(Stage::RayGeneration), of(Stage::Miss), of(Stage::Callable));
        let mut ends = [generation.len(), miss.len(), hit.iter().len(), after_hit.len()];
        (1..4).for_each(|index| ends[index] += ends[index - 1]);
        Some(RayTracingGroups { before_hit: [generation, miss].concat(), hit, after_hit, ends })
    }

    pub(super) fn plan_wgpu(&mut self) {
        let pipeline = self.pipeline;
        let has = |stage| {
            matches!(
                stage,
                Stage::Vertex | Stage::Fragment | Stage::Compute | Stage::Task | Stage::Mesh
            )
        };
        if let Some(stage) =
            pipeline.parts.iter().filter_map(|part| part.stage).find(|stage| !has(*stage))
        {
            let what = format!("wgpu has no {} stage", stage.name().replace('_', " "));
            return self.unsupported("wgpu", &what, "do that work in a vertex or compute shader");
        }
        for part in &pipeline.parts {
            let shader = &self.shaders[part.shader];
            let mut items = Vec::new();
            if self.embedding.is_some() {
                items.push(WgpuItem::ShaderModule {
                    is_wgsl: shader.wgsl.is_some(),
                    label: shader.label.clone(),
                });
            }
            items.extend(self.wgpu_vertex_buffers(&part.module, part.shader));
            for item in items {
                self.backend_module(&part.module, "wgpu").items.push(Item::Wgpu(item));
            }
        }
        let Some(sets) = self.layout_slots("wgpu") else { return };
        let mut items = Vec::new();
        for slots in sets.iter().filter(|slots| !slots.is_empty()) {
            let mut types = Vec::new();
            for slot in slots {
                match wgpu_type(slot, self.min_binding_size(slot)) {
                    Ok(ty) => types.push(Some(ty)),
                    Err((what, help)) => {
                        return self.unsupported(
                            "wgpu",
                            &format!("{} is {what}", code(&slot.name)),
                            help,
                        );
                    }
                }
            }
            items.push(WgpuItem::BindGroup(self.writer(slots, types)));
        }
        items.push(WgpuItem::GroupLayouts {
            groups: sets.iter().map(|slots| !slots.is_empty()).collect(),
            label: pipeline.module.join("::"),
        });
        if pipeline.is_complete() {
            // wgpu counts a struct's padding at the end too.
            let alignments = pipeline
                .push_blocks
                .iter()
                .map(|block| pipeline.shapes.measures(block.shape).std430_alignment);
            let alignment = if pipeline.shares_layout { 16 } else { alignments.max().unwrap_or(4) };
            let immediate_size = pipeline
                .push_ranges
                .last()
                .map_or(0, |range| range.end.next_multiple_of(alignment).min(u32::MAX.into()));
            let groups = sets.iter().map(|slots| !slots.is_empty()).collect();
            items.push(WgpuItem::PipelineLayout {
                groups,
                immediate_size,
                label: pipeline.module.join("::"),
            });
        }
        self.backend_module(&pipeline.module, "wgpu")
            .items
            .extend(items.into_iter().map(Item::Wgpu));
    }

    /// A struct that is also an array's element may be smaller than a block would be.
    fn min_binding_size(&self, slot: &Slot) -> u64 {
        match self.contents_on(slot) {
            Some(Ty::Struct(plan)) if !self.pipeline.shares_layout => {
                slot.min_size.min(self.plan.structs[plan.0].size)
            }
            _ => slot.min_size,
        }
    }

    fn wgpu_vertex_buffers(&mut self, module: &[String], shader: usize) -> Option<WgpuItem> {
        let mut items = self.plan.module(module).items.iter();
        let buffers = items.find_map(|item| {
            if let Item::VertexBuffers(buffers) = item { Some(buffers) } else { None }
        })?;
        if let Some(attribute) = buffers
            .iter()
            .flat_map(|buffer| &buffer.attributes)
            .find(|attribute| attribute.format.wgpu.is_none())
        {
            let message = format!(
                "wgpu has no vertex format {} for location {}",
                attribute.format.name, attribute.location
            );
            let help =
                "feed it from another with `VertexBuffer::format`, such as one of four lanes";
            self.report.warn(
                WarningKind::Unsupported,
                Problem::new(&self.shaders[shader].path, message, help),
            );
            return None;
        }
        let constants = buffers.iter().map(|buffer| {
            (
                ItemPath { module: module.to_vec(), name: buffer.name.clone() },
                buffer.attributes.len(),
            )
        });
        Some(WgpuItem::VertexBuffers(constants.collect()))
    }
}
