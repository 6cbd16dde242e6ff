//! Which slot each of a stage's resources has, and where SDL looks for it.
//!
//! A resource that the stage does not use keeps its slot, so that the counts are the same under each
//! compiler and profile. Where it has no right place it is passed over, as another stage's would be.

use super::classes::{Class, spelling};
use crate::{
    backend::api_modules::Refusal,
    diagnostics::code,
    model::{
        Shader,
        pipeline::{Pipeline, PipelineStage, Resource, StageId},
    },
};
use spirv_reflect_core::{Descriptor, DescriptorKind, Stage};
use std::collections::{BTreeMap, HashMap, HashSet};

/// A set and a binding.
pub(super) type Place = (u32, u32);

#[derive(Clone, Copy)]
pub(super) struct Slot<'p> {
    pub resource: &'p Resource,
    /// Its position among the pipeline's resources, which those of shared sets follow.
    pub position: usize,
    pub class: Class,
    pub is_used: bool,
    pub place: Place,
    /// Where SDL looks for it.
    pub right_place: Place,
    /// What SDL's calls know it by, within its class.
    pub index: u32,
}

/// How many slots of a class there are.
pub(super) fn count(slots: &[Slot<'_>], class: Class) -> u32 {
    slots.iter().rfind(|slot| slot.class == class).map_or(0, |last| last.index + 1)
}

/// Sorted by class and index. They are right only if no refusal is added.
pub(super) fn of<'p>(
    pipeline: &'p Pipeline<'_>,
    id: StageId,
    stage: Stage,
    refusals: &mut Vec<Refusal>,
) -> Vec<Slot<'p>> {
    let shader = pipeline[id].shader;
    let samplers = Samplers::of(&pipeline[id]);
    let mut declared = Vec::new();
    let resources = pipeline.resources.iter().chain(&pipeline.shared_resources).enumerate();
    for (position, resource) in resources.filter(|(_, resource)| resource.stages.contains(&id)) {
        let Some(binding) = resource.binding else { continue };
        let place = (resource.set, binding);
        let is_used = resource.users.contains(&id);
        if resource.kind == DescriptorKind::Sampler && !samplers.textures.contains(&place) {
            continue;
        }
        match Class::of(resource, stage, samplers.serve(place, is_used)) {
            Ok(class) if is_used || class.set(stage) == resource.set => {
                let right_place = place;
                declared.push(Slot {
                    resource,
                    position,
                    class,
                    is_used,
                    place,
                    right_place,
                    index: 0,
                });
            }
            Err(refusal) if is_used => refusals.push(refusal),
            _ => {}
        }
    }
    declared.sort_by_key(|slot| (slot.place, !slot.is_used));
    declared.dedup_by(|later, first| later.place == first.place && !later.is_used);

    let mut slots = numbered(without_unused_strays(&declared), stage);
    if slots.iter().any(|slot| slot.place != slot.right_place) {
        // The advice must not put a resource where an unused one is.
        slots = numbered(declared, stage);
        refusals.push(misplacement(&slots, &samplers, shader, stage));
    }
    refusals.extend(samplers.without_textures(&slots, shader));
    slots
}

/// Drops the unused resources that are out of order, or after a gap, at the end of their sets.
fn without_unused_strays<'p>(by_place: &[Slot<'p>]) -> Vec<Slot<'p>> {
    let mut kept: Vec<Slot<'p>> = Vec::new();
    for set in by_place.chunk_by(|a, b| a.place.0 == b.place.0) {
        let needed = set.iter().rposition(|slot| slot.is_used).map_or(0, |last| last + 1);
        let follows = |&at: &usize| match at.checked_sub(1).map(|before| &set[before]) {
            Some(before) => set[at].place.1 - before.place.1 == 1 && set[at].class >= before.class,
            None => set[at].place.1 == 0,
        };
        kept.extend(&set[..needed + (needed..set.len()).take_while(follows).count()]);
    }
    kept
}

fn numbered(mut slots: Vec<Slot<'_>>, stage: Stage) -> Vec<Slot<'_>> {
    slots.sort_by_key(|slot| (slot.class, slot.place.0 != slot.class.set(stage), slot.place));
    let mut bindings = HashMap::new();
    for of_class in slots.chunk_by_mut(|a, b| a.class == b.class) {
        let set = of_class[0].class.set(stage);
        let binding = bindings.entry(set).or_insert(0);
        // Several views of one buffer have one slot.
        for (index, views) in (0..).zip(of_class.chunk_by_mut(|a, b| a.place == b.place)) {
            for slot in views {
                slot.right_place = (set, *binding);
                slot.index = index;
            }
            *binding += 1;
        }
    }
    slots
}

fn misplacement(slots: &[Slot<'_>], samplers: &Samplers, shader: &Shader, stage: Stage) -> Refusal {
    let mut reason = format!("SDL looks elsewhere for the resources of a {} shader", stage.name());
    for slot in slots.iter().filter(|slot| as_written(slot.place, shader) != slot.right_place) {
        let name = &slot.resource.names[0];
        let place = spelling(shader, name, slot.class.letter(), slot.right_place);
        reason += &format!("\nthe {} {} needs {place}", slot.class.noun(), code(name));
        if let Some(sampler) = samplers.names.get(&slot.place).filter(|other| *other != name) {
            let place = spelling(shader, sampler, 's', slot.right_place);
            reason += &format!(", and its sampler {} needs {place}", code(sampler));
        }
    }
    let help = "write these. Each set counts from 0 without a gap: sampled textures, then storage \
                textures, then storage buffers. Storage is read-write unless it is `readonly`, \
                or lacks `RW`";
    Refusal::new(reason, help)
}

/// The place that the source gives to a register which has been moved away from another.
fn as_written((set, binding): Place, shader: &Shader) -> Place {
    let moved = shader.moved_registers.iter().find(|(from, to)| (from.set, **to) == (set, binding));
    (set, moved.map_or(binding, |(from, _)| from.number))
}

/// The textures and samplers that a stage declares apart, in all its permutations.
#[derive(Default)]
struct Samplers {
    textures: HashSet<Place>,
    names: HashMap<Place, String>,
    /// The textures that each sampler is used with.
    sampled: BTreeMap<Place, Vec<Place>>,
}

impl Samplers {
    fn of(stage: &PipelineStage<'_>) -> Self {
        let place = |found: &Descriptor<'_>| (found.set.unwrap_or(0), found.binding.unwrap_or(0));
        let mut all = Self::default();
        for PipelineStage { shader, entry, .. } in stage.forms() {
            let compiled = shader.module.descriptors();
            let dropped = shader.with_unused.iter().flat_map(|whole| whole.module.descriptors());
            for descriptor in compiled.iter().chain(dropped) {
                if descriptor.kind == DescriptorKind::Sampler {
                    let name = shader.resource_name(&descriptor.name);
                    all.names.entry(place(descriptor)).or_insert(name);
                } else if descriptor.kind == DescriptorKind::SampledImage {
                    all.textures.insert(place(descriptor));
                }
            }
            let place_of = |id| compiled.iter().find(|found| found.id == id).map(place);
            for pair in entry.iter().flat_map(|entry| &entry.samplings) {
                if let Some(sampler) = place_of(pair.sampler) {
                    all.sampled.entry(sampler).or_default().extend(place_of(pair.texture));
                }
            }
        }
        all
    }

    /// Whether a texture is a sampled one. Without a use to tell, so is any before such a one.
    fn serve(&self, texture: Place, is_used: bool) -> bool {
        let is_told_by = |other: &Place| {
            *other == texture || !is_used && other.0 == texture.0 && *other > texture
        };
        self.names.contains_key(&texture) || self.sampled.values().flatten().any(is_told_by)
    }

    /// SDL binds a sampler only together with the texture on its binding.
    fn without_textures(&self, slots: &[Slot<'_>], shader: &Shader) -> Vec<Refusal> {
        let at =
            |place| slots.iter().find(|slot| (slot.place, slot.class) == (place, Class::Sampler));
        let lone = self.sampled.iter().filter(|(sampler, _)| at(**sampler).is_none());
        let refusals = lone.filter_map(|(sampler, textures)| {
            let name = self.names.get(sampler)?;
            let texture = at(*textures.iter().min()?)?;
            let help = if shader.wgsl.is_some() {
                "WGSL cannot put two resources on one binding: use `textureLoad`, or another language"
                    .into()
            } else if self.names.contains_key(&texture.place) {
                "declare the texture once more, on the sampler's binding".into()
            } else {
                format!("give it {}", spelling(shader, name, 's', texture.right_place))
            };
            let reason = format!("SDL cannot bind {} without a texture on its binding", code(name));
            Some(Refusal::new(reason, help))
        });
        refusals.collect()
    }
}
