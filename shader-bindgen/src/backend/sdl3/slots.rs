//! Which slot each of a stage's resources has, and where SDL looks for it.
//!
//! A resource that the stage does not use keeps its slot, so that the counts are the same under each
//! compiler and profile. Where it has no right place it is passed over, as another stage's would be.

use super::{
    classes::{Class, Place, spelling},
    samplers::Samplers,
};
use crate::{
    backend::api_modules::Refusal,
    diagnostics::code,
    model::{
        Shader,
        pipeline::{Pipeline, Resource, StageId},
    },
};
use spirv_reflect_core::{DescriptorKind, Stage};
use std::collections::HashMap;

#[derive(Clone, Copy)]
pub(super) struct Slot<'p> {
    pub resource: &'p Resource,
    /// Its position among the pipeline's resources, which those of shared sets follow.
    pub position: usize,
    pub class: Class,
    pub is_used: bool,
    /// It is an unused texture that could as well be a sampled one.
    pub is_undecided: bool,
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
    let mut samplers = Samplers::of(&pipeline[id]);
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
                    is_undecided: false,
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
    if !samplers.names.is_empty() {
        declared = with_undecided_textures(declared);
    }

    let mut slots = numbered(without_unused_strays(&declared), stage);
    if slots.iter().any(|slot| slot.place != slot.right_place) {
        // The advice must not put a resource where an unused one is.
        slots = numbered(declared, stage);
        refusals.push(misplacement(&slots, &samplers, shader, stage));
    }
    refusals.extend(samplers.clash.take());
    let sampled = slots.iter().filter(|slot| slot.class == Class::Sampler);
    let right_places = sampled.map(|slot| (slot.place, slot.right_place)).collect();
    refusals.extend(samplers.without_textures(&right_places, shader));
    slots
}

/// Marks the unused textures between the sampled ones and the rest, since only a use would tell
/// their class. Where nothing follows them they need no slot, and are dropped.
fn with_undecided_textures(mut by_place: Vec<Slot<'_>>) -> Vec<Slot<'_>> {
    let mut kept = Vec::new();
    for set in by_place.chunk_by_mut(|a, b| a.place.0 == b.place.0) {
        let after_sampled = set.iter_mut().skip_while(|slot| slot.class == Class::Sampler);
        let is_idle_texture = |slot: &&mut Slot<'_>| {
            !slot.is_used
                && slot.resource.kind == DescriptorKind::SampledImage
                && slot.class == Class::StorageTexture
        };
        after_sampled.take_while(is_idle_texture).for_each(|slot| slot.is_undecided = true);
        let end = set.iter().rposition(|slot| !slot.is_undecided).map_or(0, |last| last + 1);
        kept.extend(&set[..end]);
    }
    kept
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
    let partners = samplers.partners();
    for slot in slots.iter().filter(|slot| as_written(slot.place, shader) != slot.right_place) {
        let name = &slot.resource.names[0];
        let place = spelling(shader, name, slot.class.letter(), slot.right_place);
        if holds_globals(slot, shader) {
            reason += &format!(
                "\nthe global variables need a `cbuffer` with {place}, and constants need `static`"
            );
            continue;
        }
        reason += &format!("\nthe {} {} needs {place}", slot.class.noun(), code(name));
        if let Some(sampler) = partners.get(&slot.place).filter(|other| **other != name) {
            let place = spelling(shader, sampler, 's', slot.right_place);
            reason += &format!(", and its sampler {} needs {place}", code(sampler));
        }
    }
    let help = "write these. Each set counts from 0 without a gap: sampled textures, then storage \
                textures, then storage buffers. Storage is read-write unless it is `readonly`, \
                or lacks `RW`";
    Refusal::new(reason, help)
}

fn holds_globals(slot: &Slot<'_>, shader: &Shader) -> bool {
    let mut descriptors = shader.module.descriptors().iter();
    descriptors.any(|found| {
        (found.set.unwrap_or(0), found.binding) == (slot.place.0, Some(slot.place.1))
            && slot.class == Class::Uniform
            && shader.holds_loose_uniforms(found.ty)
    })
}

/// The place that the source gives to a register which has been moved away from another.
fn as_written((set, binding): Place, shader: &Shader) -> Place {
    let moved = shader.moved_registers.iter().find(|(from, to)| (from.set, **to) == (set, binding));
    (set, moved.map_or(binding, |(from, _)| from.number))
}
