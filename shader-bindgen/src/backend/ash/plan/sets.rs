//! Each set's flags, and what is written to its bindings.

use crate::{
    model::{
        items::{SetBinding, SetPlan},
        pipeline::{BindingSlot, Pipeline},
        types::Ty,
    },
    names::{Case, Namespace},
};
use spirv_reflect_core::DescriptorKind;
use std::rc::Rc;

pub(crate) fn uses_descriptor_buffers(pipeline: &Pipeline<'_>) -> bool {
    pipeline.layout.slots.iter().any(|slot| slot.options.is_in_buffer)
}

pub(crate) fn pushes_descriptors(pipeline: &Pipeline<'_>) -> bool {
    pipeline.layout.slots.iter().any(|slot| slot.options.is_pushed)
}

/// Where a set's descriptors are.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Home {
    InPool,
    Pushed,
    InBuffer,
}

/// Flags are given by the names of ash's constants.
#[derive(Debug, PartialEq)]
pub(crate) struct SetLayout {
    pub set: Rc<SetPlan>,
    pub home: Home,
    pub flags: Vec<&'static str>,
    /// For each binding; empty if none has any.
    pub binding_flags: Vec<Vec<&'static str>>,
    /// For each binding; empty if none is mutable.
    pub mutable_kinds: Vec<Vec<DescriptorKind>>,
    /// The positions of the bindings that have immutable samplers.
    pub samplers: Vec<usize>,
    /// It has a writer unless this is empty.
    pub slots: Vec<Slot>,
}

/// A way to write one binding.
#[derive(Debug, PartialEq)]
pub(crate) struct Slot {
    pub constant: String,
    pub position: usize,
    pub ty: DescriptorType,
    /// It writes one kind to a heap, and has no field in the writer.
    pub view: Option<DescriptorKind>,
}

/// The Rust type of a descriptor.
#[derive(Debug, PartialEq)]
pub(crate) enum DescriptorType {
    /// With what the buffer holds, if that is known.
    BufferRange(Option<Ty>),
    AddressRange(Option<Ty>),
    /// Any other, by its path.
    Plain(&'static str),
}

fn names_if<const N: usize>(flags: [(bool, &'static str); N]) -> Vec<&'static str> {
    flags.into_iter().filter(|(is_set, _)| *is_set).map(|(_, name)| name).collect()
}

fn unless_all_empty<T>(parts: impl Iterator<Item = Vec<T>>) -> Vec<Vec<T>> {
    let parts: Vec<_> = parts.collect();
    if parts.iter().all(Vec::is_empty) { Vec::new() } else { parts }
}

impl SetLayout {
    pub(super) fn of(set: Rc<SetPlan>) -> Rc<Self> {
        let options = || set.bindings.iter().map(|binding| &binding.slot.options);
        let is_pushed = options().any(|chosen| chosen.is_pushed);
        let is_in_buffer = options().any(|chosen| chosen.is_in_buffer);
        let home = match (is_pushed, is_in_buffer) {
            (true, _) => Home::Pushed,
            (_, true) => Home::InBuffer,
            _ => Home::InPool,
        };
        let flags = names_if([
            (options().any(|chosen| chosen.needs_update_after_bind()), "UPDATE_AFTER_BIND_POOL"),
            (is_pushed, "PUSH_DESCRIPTOR_KHR"),
            (is_in_buffer, "DESCRIPTOR_BUFFER_EXT"),
        ]);
        let mutable = options()
            .map(|chosen| if chosen.is_mutable() { chosen.heap_kinds.clone() } else { Vec::new() });
        let samplers = options().enumerate().filter(|(_, chosen)| chosen.has_immutable_samplers);
        Rc::new(Self {
            home,
            flags,
            binding_flags: unless_all_empty(
                set.bindings.iter().map(|binding| binding_flags(&binding.slot)),
            ),
            mutable_kinds: unless_all_empty(mutable),
            samplers: samplers.map(|(position, _)| position).collect(),
            slots: slots(&set, home),
            set: set.clone(),
        })
    }
}

fn binding_flags(slot: &BindingSlot) -> Vec<&'static str> {
    names_if([
        (slot.is_partially_bound, "PARTIALLY_BOUND"),
        (slot.options.needs_update_after_bind(), "UPDATE_AFTER_BIND"),
        (slot.options.updates_while_pending, "UPDATE_UNUSED_WHILE_PENDING"),
        (slot.options.has_variable_count, "VARIABLE_DESCRIPTOR_COUNT"),
    ])
}

fn slots(set: &SetPlan, home: Home) -> Vec<Slot> {
    let mut slots = Vec::new();
    let mut names = Namespace::new(Case::Screaming);
    // What another pipeline declares is that one's to write.
    let ours = || set.bindings.iter().enumerate().filter(|(_, binding)| binding.is_declared);
    for (position, binding) in ours().filter(|(_, binding)| !binding.slot.options.is_mutable()) {
        if let Some(ty) =
            descriptor_type(binding.slot.kind, binding, binding.contents.clone(), home)
        {
            let constant = names.take_exact(binding.field.to_ascii_uppercase());
            slots.push(Slot { constant, position, ty, view: None });
        }
    }
    for (position, binding) in ours() {
        for &kind in &binding.slot.options.heap_kinds {
            if let Some(ty) = descriptor_type(kind, binding, None, home) {
                let constant = names.take(&format!("{}s", kind.name()));
                slots.push(Slot { constant, position, ty, view: Some(kind) });
            }
        }
    }
    slots
}

/// `None` where there is nothing to write, or ash cannot.
fn descriptor_type(
    kind: DescriptorKind,
    binding: &SetBinding,
    contents: Option<Ty>,
    home: Home,
) -> Option<DescriptorType> {
    use DescriptorKind as Kind;
    use DescriptorType::{AddressRange, BufferRange, Plain};
    let by_address = home == Home::InBuffer;
    // A descriptor buffer must be given even the samplers that its layout has.
    let has_sampler = binding.slot.options.has_immutable_samplers && !by_address;
    Some(match kind {
        Kind::UniformBuffer | Kind::StorageBuffer if by_address => AddressRange(contents),
        Kind::UniformBuffer | Kind::StorageBuffer => BufferRange(contents),
        Kind::Tensor => return None,
        Kind::Sampler if has_sampler => return None,
        Kind::Sampler => Plain("vk::Sampler"),
        Kind::CombinedImageSampler if !has_sampler => {
            Plain("support::for_ash::CombinedImageSampler")
        }
        Kind::UniformTexelBuffer | Kind::StorageTexelBuffer if by_address => {
            Plain("support::for_ash::TexelRange")
        }
        Kind::UniformTexelBuffer | Kind::StorageTexelBuffer => Plain("vk::BufferView"),
        Kind::AccelerationStructure if by_address => Plain("vk::DeviceAddress"),
        Kind::AccelerationStructure => Plain("vk::AccelerationStructureKHR"),
        _ => Plain("support::for_ash::Image"),
    })
}

/// The sets of a pipeline layout.
#[derive(Debug, PartialEq)]
pub(crate) struct Sources {
    /// Each up to the last, with `None` for a gap.
    pub sets: Vec<Option<Source>>,
    pub uses_descriptor_buffers: bool,
}

#[derive(Debug, PartialEq)]
pub(crate) struct Source {
    pub layout: Rc<SetLayout>,
    /// The parameter that takes its immutable samplers, if it has any.
    pub samplers: Option<String>,
    /// The parameter that takes its layout, if it is shared.
    pub shared: Option<String>,
}

impl Sources {
    pub(super) fn of(sets: Vec<Option<Rc<SetPlan>>>, pipeline: &Pipeline<'_>) -> Self {
        let source = |layout: Rc<SetLayout>| Source {
            samplers: (!layout.samplers.is_empty())
                .then(|| format!("set{}_samplers", layout.set.index)),
            shared: layout.set.shared_in.as_ref().map(|home| format!("{}_layout", home.name())),
            layout,
        };
        let sets = sets.into_iter().map(|set| set.map(SetLayout::of).map(source)).collect();
        Self { sets, uses_descriptor_buffers: uses_descriptor_buffers(pipeline) }
    }

    pub fn layouts(&self) -> impl Iterator<Item = &Rc<SetLayout>> {
        self.sets.iter().flatten().map(|source| &source.layout)
    }
}
