#![cfg(test)]

use ::bevy::render::{
    render_resource::{
        AsBindGroup, BindGroupLayoutEntry, BindingType, BufferBindingType, SamplerBindingType,
        StorageTextureAccess, TextureSampleType, TextureViewDimension,
    },
    renderer::{RenderDevice, initialize_renderer},
    settings::{Backends, RenderResources, WgpuSettings},
};

/// How an `AsBindGroup` differs from a shader's group, with a line for each binding.
#[derive(Clone, PartialEq, Eq)]
pub struct LayoutError(String);

impl ::core::fmt::Display for LayoutError {
    fn fmt(&self, f: &mut ::core::fmt::Formatter<'_>) -> ::core::fmt::Result {
        f.write_str(&self.0)
    }
}

/// As `Display`, so that `unwrap` prints whole lines.
impl ::core::fmt::Debug for LayoutError {
    fn fmt(&self, f: &mut ::core::fmt::Formatter<'_>) -> ::core::fmt::Result {
        f.write_str(&self.0)
    }
}

impl ::core::error::Error for LayoutError {}

/// A shader's binding.
pub(in super::super) struct Declared {
    pub binding: u32,
    pub name: &'static str,
    /// In WGSL's words.
    pub ty: &'static str,
    /// What the right Rust type gives a buffer as its least size.
    pub sizes: Option<::core::ops::RangeInclusive<u64>>,
}

impl Declared {
    fn difference(&self, entries: &[BindGroupLayoutEntry]) -> Option<String> {
        let Self { binding, name, ty, sizes } = self;
        let subject = format!("binding {binding}, `{name}`,");
        let Some(entry) = entries.iter().find(|entry| entry.binding == *binding) else {
            return Some(format!("{subject} is `{ty}` in the shader, and missing in Rust"));
        };
        let found = match entry.count {
            Some(_) => format!("binding_array<{}>", in_wgsl(entry.ty)),
            None => in_wgsl(entry.ty),
        };
        if found != *ty {
            return Some(format!("{subject} is `{ty}` in the shader, and `{found}` in Rust"));
        }
        match (entry.ty, sizes) {
            (BindingType::Buffer { min_binding_size: Some(size), .. }, Some(sizes))
                if !sizes.contains(&size.get()) =>
            {
                let bytes = sizes.end();
                Some(format!("{subject} has {bytes} bytes in the shader, and {size} in Rust"))
            }
            _ => None,
        }
    }
}

pub(in super::super) fn check<T: AsBindGroup>(declared: &[Declared]) -> Result<(), LayoutError> {
    static DEVICE: ::std::sync::OnceLock<RenderDevice> = ::std::sync::OnceLock::new();
    let device = DEVICE.get_or_init(|| initialize_renderer.open(&WgpuSettings::default()).0);
    let differences = |force_no_bindless| -> Vec<String> {
        let entries = T::bind_group_layout_entries(device, force_no_bindless);
        declared.iter().filter_map(|binding| binding.difference(&entries)).collect()
    };
    // A bindless material has two layouts, and the shader's defines choose one.
    let lines = differences(true);
    if lines.is_empty() || differences(false).is_empty() {
        return Ok(());
    }
    let name = ::core::any::type_name::<T>();
    Err(LayoutError(format!("`{name}` does not fit the shader:\n{}", lines.join("\n"))))
}

/// Bevy's `initialize_renderer`, which has one more parameter under the feature `raw_vulkan_init`.
trait OpensDevice<Parameters> {
    fn open(self, settings: &WgpuSettings) -> RenderResources;
}

impl<F, Window> OpensDevice<(Window,)> for F
where
    F: AsyncFn(Backends, Option<Window>, &WgpuSettings) -> RenderResources,
{
    fn open(self, settings: &WgpuSettings) -> RenderResources {
        ::bevy::tasks::block_on(self(settings.backends.unwrap_or_default(), None, settings))
    }
}

impl<F, Window, Vulkan: Default> OpensDevice<(Window, Vulkan)> for F
where
    F: AsyncFn(Backends, Option<Window>, &WgpuSettings, Vulkan) -> RenderResources,
{
    fn open(self, settings: &WgpuSettings) -> RenderResources {
        let backends = settings.backends.unwrap_or_default();
        ::bevy::tasks::block_on(self(backends, None, settings, Vulkan::default()))
    }
}

fn in_wgsl(ty: BindingType) -> String {
    let words = match ty {
        BindingType::Buffer { ty, .. } => match ty {
            BufferBindingType::Uniform => "var<uniform>",
            BufferBindingType::Storage { read_only: true } => "var<storage, read>",
            BufferBindingType::Storage { read_only: false } => "var<storage, read_write>",
        },
        BindingType::Sampler(SamplerBindingType::Comparison) => "sampler_comparison",
        BindingType::Sampler(_) => "sampler",
        BindingType::Texture { sample_type, view_dimension, multisampled } => {
            let shape = if multisampled { "multisampled_2d" } else { dimension(view_dimension) };
            return match sample_type {
                TextureSampleType::Depth => format!("texture_depth_{shape}"),
                TextureSampleType::Float { .. } => format!("texture_{shape}<f32>"),
                TextureSampleType::Sint => format!("texture_{shape}<i32>"),
                TextureSampleType::Uint => format!("texture_{shape}<u32>"),
            };
        }
        BindingType::StorageTexture { access, format, view_dimension } => {
            let access = match access {
                StorageTextureAccess::WriteOnly => "write",
                StorageTextureAccess::ReadOnly => "read",
                StorageTextureAccess::ReadWrite => "read_write",
                StorageTextureAccess::Atomic => "atomic",
            };
            let format = format!("{format:?}").to_ascii_lowercase();
            return format!("texture_storage_{}<{format}, {access}>", dimension(view_dimension));
        }
        BindingType::AccelerationStructure { .. } => "acceleration_structure",
        BindingType::ExternalTexture => "texture_external",
    };
    words.into()
}

fn dimension(view: TextureViewDimension) -> &'static str {
    match view {
        TextureViewDimension::D1 => "1d",
        TextureViewDimension::D2 => "2d",
        TextureViewDimension::D2Array => "2d_array",
        TextureViewDimension::D3 => "3d",
        TextureViewDimension::Cube => "cube",
        TextureViewDimension::CubeArray => "cube_array",
    }
}
