//! SDL's classes of resource. Sets and order are from `SDL_gpu.h`, and limits from `SDL_sysgpu.h`.

use crate::{
    backend::api_modules::Refusal,
    diagnostics::code,
    model::{FixedBindings, Shader, image_type::ViewDimension, pipeline::Resource},
};
use spirv_reflect_core::{DescriptorKind, Stage};

/// A set and a binding.
pub(super) type Place = (u32, u32);

/// In the order in which a stage must declare them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Class {
    Sampler,
    StorageTexture,
    StorageBuffer,
    WritableTexture,
    WritableBuffer,
    Uniform,
}

use Class::{Sampler, StorageBuffer, StorageTexture, Uniform, WritableBuffer, WritableTexture};

impl Class {
    /// Each that a stage can have, with the constant for its count, which is named as SDL's field.
    pub fn counted_in(stage: Stage) -> &'static [(Self, &'static str)] {
        match stage {
            Stage::Compute => &[
                (Sampler, "NUM_SAMPLERS"),
                (StorageTexture, "NUM_READONLY_STORAGE_TEXTURES"),
                (StorageBuffer, "NUM_READONLY_STORAGE_BUFFERS"),
                (WritableTexture, "NUM_READWRITE_STORAGE_TEXTURES"),
                (WritableBuffer, "NUM_READWRITE_STORAGE_BUFFERS"),
                (Uniform, "NUM_UNIFORM_BUFFERS"),
            ],
            _ => &[
                (Sampler, "NUM_SAMPLERS"),
                (StorageTexture, "NUM_STORAGE_TEXTURES"),
                (StorageBuffer, "NUM_STORAGE_BUFFERS"),
                (Uniform, "NUM_UNIFORM_BUFFERS"),
            ],
        }
    }

    /// `has_sampler` says that a sampler shares its binding, or samples it.
    pub fn of(resource: &Resource, stage: Stage, has_sampler: bool) -> Result<Self, Refusal> {
        use DescriptorKind as Kind;
        let refuse = |what: &str, help: &str| {
            let name = code(&resource.names[0]);
            Err(Refusal::new(format!("SDL cannot bind {name}, which is {what}"), help))
        };
        let class = match resource.kind {
            Kind::UniformBuffer => Uniform,
            Kind::CombinedImageSampler | Kind::Sampler => Sampler,
            Kind::SampledImage if has_sampler => Sampler,
            Kind::StorageImage if resource.writes => WritableTexture,
            Kind::StorageBuffer if resource.writes => WritableBuffer,
            Kind::SampledImage | Kind::StorageImage => StorageTexture,
            Kind::StorageBuffer => StorageBuffer,
            other => {
                let what = format!("of the kind {}", other.name().replace('_', " "));
                return refuse(&what, "use a texture or a storage buffer");
            }
        };
        let dimension = resource.image_type.map(|image| image.dimension);
        if resource.count != Some(1) {
            refuse("an array", "declare each element by itself, or use a texture with layers")
        } else if matches!(class, WritableTexture | WritableBuffer) && stage != Stage::Compute {
            let help = "declare it `readonly`, or without `RW`: only compute shaders can write";
            refuse(&format!("writable, in a {} shader", stage.name()), help)
        } else if matches!(dimension, Some(ViewDimension::D1 | ViewDimension::D1Array)) {
            refuse("a 1D texture", "use a 2D texture of one row")
        } else if class == Sampler && resource.image.is_some_and(|image| image.multisampled) {
            refuse("multisampled and has a sampler", "declare it without one, as `texture2DMS`")
        } else {
            Ok(class)
        }
    }

    pub fn set(self, stage: Stage) -> u32 {
        match (stage, self) {
            (Stage::Fragment, Uniform) => 3,
            (Stage::Fragment, _) | (Stage::Compute, Uniform) => 2,
            (_, WritableTexture | WritableBuffer | Uniform) => 1,
            _ => 0,
        }
    }

    /// How many a stage can have.
    pub fn limit(self) -> u32 {
        match self {
            Sampler => 16,
            Uniform => 4,
            _ => 8,
        }
    }

    pub fn noun(self) -> &'static str {
        match self {
            Sampler => "sampled texture",
            StorageTexture => "read-only storage texture",
            StorageBuffer => "read-only storage buffer",
            WritableTexture => "read-write storage texture",
            WritableBuffer => "read-write storage buffer",
            Uniform => "uniform buffer",
        }
    }

    /// The letter of its registers in HLSL.
    pub fn letter(self) -> char {
        match self {
            Uniform => 'b',
            WritableTexture | WritableBuffer => 'u',
            _ => 't',
        }
    }
}

/// What a shader's source must say to put the resource of this name on a set and a binding.
pub(super) fn spelling(shader: &Shader, name: &str, letter: char, place: Place) -> String {
    let (set, binding) = place;
    let has_attribute = match &shader.declarations.fixed_bindings {
        FixedBindings::Of(names) => names.contains(name),
        FixedBindings::All => false,
    };
    code(&if shader.wgsl.is_some() {
        format!("@group({set}) @binding({binding})")
    } else if has_attribute {
        format!("[[vk::binding({binding}, {set})]]")
    } else if shader.dialect.has_registers() {
        format!("register({letter}{binding}, space{set})")
    } else {
        format!("layout(set = {set}, binding = {binding})")
    })
}
