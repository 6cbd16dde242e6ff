//! What some stages do with each binding. wgpu checks a layout against this, not against what
//! they declare.

use super::buffer_sizes::{RuntimeArray, least_binding_size};
use crate::model::{ResourceHints, Shader, pipeline::PipelineStage};
use spirv_reflect_core::{Descriptor, DescriptorKind, Image, TypeKind, VariableId};
use std::collections::{BTreeMap, BTreeSet};

/// A set and a binding.
pub(super) type Place = (u32, u32);

/// What a shader takes a binding for.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct Reading {
    pub name: String,
    pub kind: DescriptorKind,
    pub image: Option<Image>,
    pub reads: bool,
    pub writes: bool,
    pub hints: ResourceHints,
    /// An acceleration structure whose hits give their triangle's corners.
    pub returns_vertices: bool,
    /// The least that a buffer's binding may hold.
    pub size: u64,
    /// A buffer's runtime array, if the shader asks for its length.
    pub queried_array: Option<RuntimeArray>,
    /// The stages that use it so, as `VkShaderStageFlags`.
    pub users: u32,
}

#[derive(Default)]
pub(super) struct Usage {
    readings: BTreeMap<Place, Vec<Reading>>,
    /// All the stages, as `VkShaderStageFlags`.
    pub stages: u32,
}

impl Usage {
    pub fn of<'s>(stages: impl IntoIterator<Item = &'s PipelineStage<'s>>) -> Self {
        let mut usage = Self::default();
        stages.into_iter().flat_map(PipelineStage::forms).for_each(|form| usage.add(&form));
        usage
    }

    fn add(&mut self, PipelineStage { shader, entry, .. }: &PipelineStage<'_>) {
        let Some(entry) = entry else { return };
        self.stages |= entry.stage.vk_flag();
        let compared = compared(shader);
        for (descriptor, place) in places(shader) {
            let users = if entry.uses(descriptor.id) { entry.stage.vk_flag() } else { 0 };
            let new = reading(shader, descriptor, compared.contains(&descriptor.id));
            let here = self.readings.entry(place).or_default();
            match here.iter_mut().find(|old| Reading { users: 0, ..(*old).clone() } == new) {
                Some(old) => old.users |= users,
                None => here.push(Reading { users, ..new }),
            }
        }
    }

    /// The readings that a stage uses.
    pub fn used(&self, place: Place) -> impl Iterator<Item = &Reading> {
        self.declared(place).filter(|reading| reading.users != 0)
    }

    pub fn declared(&self, place: Place) -> impl Iterator<Item = &Reading> {
        self.readings.get(&place).into_iter().flatten()
    }
}

/// Each descriptor that has a binding.
pub(super) fn places(shader: &Shader) -> impl Iterator<Item = (&Descriptor<'static>, Place)> {
    let descriptors = shader.module.descriptors().iter();
    descriptors.filter_map(|found| Some((found, (found.set.unwrap_or(0), found.binding?))))
}

/// naga types a variable once for its whole module, whichever entry point compares with it.
fn compared(shader: &Shader) -> BTreeSet<VariableId> {
    let samplings = shader.module.entry_points().iter().flat_map(|entry| &entry.samplings);
    let comparisons = samplings.filter(|pair| pair.compares_depth);
    comparisons.flat_map(|pair| [pair.texture, pair.sampler]).collect()
}

fn reading(shader: &Shader, descriptor: &Descriptor<'_>, is_compared: bool) -> Reading {
    let name = shader.resource_name(&descriptor.name);
    let variable = shader.declarations.variable(&name);
    let mut hints = variable.map(|found| shader.dialect.resource_hints(found)).unwrap_or_default();
    hints.compares_depth |= descriptor.compares_depth || is_compared;
    let (image, size) = match shader.module[descriptor.ty].kind {
        TypeKind::Image(image) | TypeKind::SampledImage(image) => (Some(image), 0),
        TypeKind::Struct(_) => (None, least_binding_size(shader, descriptor.ty)),
        _ => (None, 0),
    };
    let kind = descriptor.kind;
    let reads = descriptor.access.read;
    let writes = descriptor.access.write;
    let returns_vertices = variable.is_some_and(|found| found.has_word("vertex_return"));
    let queried_array =
        RuntimeArray::of(shader, descriptor.ty).filter(|_| descriptor.length_is_queried);
    Reading {
        name,
        kind,
        image,
        reads,
        writes,
        hints,
        returns_vertices,
        size,
        queried_array,
        users: 0,
    }
}
