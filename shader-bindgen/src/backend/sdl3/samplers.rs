//! Textures and samplers that a stage declares apart. SDL binds each sampler with the texture on
//! its binding.

use super::classes::{Place, spelling};
use crate::{
    backend::api_modules::Refusal,
    diagnostics::code,
    model::{Shader, pipeline::PipelineStage},
};
use spirv_reflect_core::{Descriptor, DescriptorKind};
use std::collections::{BTreeMap, HashMap, HashSet};

/// Those of all of a stage's permutations.
#[derive(Default)]
pub(super) struct Samplers {
    pub textures: HashSet<Place>,
    pub names: BTreeMap<Place, String>,
    /// The textures that each sampler is used with.
    sampled: BTreeMap<Place, Vec<Place>>,
    /// Set if two that are used have one binding.
    pub clash: Option<Refusal>,
}

impl Samplers {
    pub fn of(stage: &PipelineStage<'_>) -> Self {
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
            let with_id = |id| compiled.iter().find(|found| found.id == id);
            let mut used = HashMap::new();
            for pair in entry.iter().flat_map(|entry| &entry.samplings) {
                let Some(sampler) = with_id(pair.sampler) else { continue };
                let textures = all.sampled.entry(place(sampler)).or_default();
                textures.extend(with_id(pair.texture).map(place));
                let first = *used.entry(place(sampler)).or_insert(sampler);
                if first.id != sampler.id && sampler.kind == DescriptorKind::Sampler {
                    let [first, second] =
                        [first, sampler].map(|it| code(&shader.resource_name(&it.name)));
                    let reason = format!("the samplers {first} and {second} have one binding");
                    all.clash = Some(Refusal::new(reason, "give each the number of its texture"));
                }
            }
        }
        all
    }

    /// Whether a texture is a sampled one. Without a use to tell, so is any before such a one.
    pub fn serve(&self, texture: Place, is_used: bool) -> bool {
        let is_told_by = |other: &Place| {
            *other == texture || !is_used && other.0 == texture.0 && *other > texture
        };
        self.names.contains_key(&texture) || self.sampled.values().flatten().any(is_told_by)
    }

    /// The name of the sampler that belongs with each texture: one that samples it, or else the one
    /// on its binding. No sampler has two textures.
    pub fn partners(&self) -> HashMap<Place, &String> {
        let mut partners = HashMap::new();
        let mut left: Vec<_> = self.names.iter().collect();
        // Pairs that are right already have the first choice.
        for (must_sample, must_share) in [(true, true), (true, false), (false, true)] {
            left.retain(|&(sampler, name)| {
                let textures = match must_sample {
                    true => self.sampled.get(sampler).cloned().unwrap_or_default(),
                    false => vec![*sampler],
                };
                let suits =
                    |it: &Place| !partners.contains_key(it) && (!must_share || it == sampler);
                let texture = textures.into_iter().filter(suits).min();
                partners.extend(texture.map(|texture| (texture, name)));
                texture.is_none()
            });
        }
        partners
    }

    /// `right_places` tells where SDL looks for each sampled texture.
    pub fn without_textures(
        &self,
        right_places: &HashMap<Place, Place>,
        shader: &Shader,
    ) -> Vec<Refusal> {
        let partners = self.partners();
        let lone = self.sampled.iter().filter(|(sampler, _)| !right_places.contains_key(sampler));
        let refusals = lone.filter_map(|(sampler, textures)| {
            let name = self.names.get(sampler)?;
            let partner = textures.iter().find(|texture| partners.get(texture) == Some(&name));
            let help = if shader.wgsl.is_some() {
                "WGSL cannot put two resources on one binding: use `textureLoad`, or another language"
                    .into()
            } else if let Some(&place) = partner.and_then(|texture| right_places.get(texture)) {
                format!("give it {}", spelling(shader, name, 's', place))
            } else {
                "declare the texture once more, on the sampler's binding".into()
            };
            let reason = format!("SDL cannot bind {} without a texture on its binding", code(name));
            Some(Refusal::new(reason, help))
        });
        refusals.collect()
    }
}
