/// A texture, with the view that its binding takes. It dereferences to wgpu's texture.
#[derive(Clone, Debug)]
pub struct Texture {
    /// wgpu's own.
    pub raw: ::wgpu::Texture,
    /// What goes into the binding's field.
    pub view: ::wgpu::TextureView,
}

impl ::core::ops::Deref for Texture {
    type Target = ::wgpu::Texture;

    fn deref(&self) -> &::wgpu::Texture {
        &self.raw
    }
}

/// The shader states no format. [`TextureBuilder::with_format`] gives one.
#[derive(Clone, Copy, Debug)]
pub struct NoFormat;

/// Creates the textures and views of one binding, with its dimension and usage.
///
/// A size has `N` numbers: the width, the height, and then the depth or the number of layers or of
/// cubes.
#[derive(Clone, Copy, Debug)]
pub struct TextureBuilder<'a, const N: usize, Format = ::wgpu::TextureFormat> {
    format: Format,
    settings: TextureSettings<'a>,
}

#[derive(Clone, Copy, Debug)]
struct TextureSettings<'a> {
    label: &'a str,
    view_dimension: ::wgpu::TextureViewDimension,
    /// That of the binding which samples it. OpenGL fixes this when a texture is created.
    sampled_dimension: ::wgpu::TextureViewDimension,
    /// `None` for a storage texture.
    sample_type: Option<::wgpu::TextureSampleType>,
    usage: ::wgpu::TextureUsages,
    sample_count: u32,
    mip_level_count: u32,
}

impl<'a> TextureSettings<'a> {
    const fn of(label: &'a str, binding: ::wgpu::BindingType) -> Self {
        use ::wgpu::{BindingType, StorageTextureAccess, TextureUsages};
        let (view_dimension, sample_type, usage, sample_count) = match binding {
            BindingType::Texture { view_dimension, sample_type, multisampled: false } => {
                (view_dimension, Some(sample_type), TextureUsages::TEXTURE_BINDING, 1)
            }
            // Such a texture can only be drawn into, and every device has four samples.
            BindingType::Texture { view_dimension, sample_type, multisampled: true } => {
                let usage = TextureUsages::TEXTURE_BINDING.union(TextureUsages::RENDER_ATTACHMENT);
                (view_dimension, Some(sample_type), usage, 4)
            }
            BindingType::StorageTexture {
                view_dimension,
                access: StorageTextureAccess::Atomic,
                ..
            } => {
                let usage = TextureUsages::STORAGE_BINDING.union(TextureUsages::STORAGE_ATOMIC);
                (view_dimension, None, usage, 1)
            }
            BindingType::StorageTexture { view_dimension, .. } => {
                (view_dimension, None, TextureUsages::STORAGE_BINDING, 1)
            }
            _ => panic!("this binding holds no texture"),
        };
        Self {
            label,
            view_dimension,
            sampled_dimension: view_dimension,
            sample_type,
            usage,
            sample_count,
            mip_level_count: 1,
        }
    }
}

impl<'a, const N: usize> TextureBuilder<'a, N, NoFormat> {
    pub(in super::super) const fn new(label: &'a str, binding: ::wgpu::BindingType) -> Self {
        Self { format: NoFormat, settings: TextureSettings::of(label, binding) }
    }

    /// With this format, which must suit the binding's [`sample_type`](Self::sample_type).
    #[must_use]
    pub const fn with_format(self, format: ::wgpu::TextureFormat) -> TextureBuilder<'a, N> {
        TextureBuilder { format, settings: self.settings }
    }
}

impl<'a, const N: usize, Format> TextureBuilder<'a, N, Format> {
    /// The dimension of the binding's views.
    pub const fn view_dimension(&self) -> ::wgpu::TextureViewDimension {
        self.settings.view_dimension
    }

    /// What the shader samples. `None` for a storage texture.
    pub const fn sample_type(&self) -> Option<::wgpu::TextureSampleType> {
        self.settings.sample_type
    }

    /// The samples in each texel: 4 for a multisampled binding unless it was changed, and else 1.
    pub const fn sample_count(&self) -> u32 {
        self.settings.sample_count
    }

    /// The usages that the binding needs, and those that were added.
    pub const fn usage(&self) -> ::wgpu::TextureUsages {
        self.settings.usage
    }

    /// Adds to the usages, such as `RENDER_ATTACHMENT`.
    #[must_use]
    pub const fn with_usage(mut self, usage: ::wgpu::TextureUsages) -> Self {
        self.settings.usage = self.settings.usage.union(usage);
        self
    }

    /// For textures that another binding takes too: with its usage, and with its dimension as the
    /// one to sample in, such as a cube's for what this binding writes as an array.
    #[must_use]
    pub const fn also_for<const M: usize, Other>(
        mut self,
        other: &TextureBuilder<'_, M, Other>,
    ) -> Self {
        if other.settings.sample_type.is_some() {
            self.settings.sampled_dimension = other.settings.view_dimension;
        }
        self.with_usage(other.settings.usage)
    }

    /// Replaces the label.
    #[must_use]
    pub const fn with_label(mut self, label: &'a str) -> Self {
        self.settings.label = label;
        self
    }

    /// With this many mip levels, rather than one.
    #[must_use]
    pub const fn with_mip_level_count(mut self, count: u32) -> Self {
        self.settings.mip_level_count = count;
        self
    }

    /// With this many samples in each texel, for a multisampled binding.
    #[must_use]
    pub const fn with_sample_count(mut self, count: u32) -> Self {
        self.settings.sample_count = count;
        self
    }

    /// The view that this binding takes of any texture. A storage binding gets the first mip level,
    /// and any other all of them.
    pub fn create_view(&self, texture: &::wgpu::Texture) -> ::wgpu::TextureView {
        let is_storage = self.settings.sample_type.is_none();
        self.settings.create_view(texture, is_storage.then_some(0))
    }

    /// Likewise of one mip level.
    pub fn create_level_view(&self, texture: &::wgpu::Texture, level: u32) -> ::wgpu::TextureView {
        self.settings.create_view(texture, Some(level))
    }
}

impl TextureSettings<'_> {
    fn create_view(&self, texture: &::wgpu::Texture, level: Option<u32>) -> ::wgpu::TextureView {
        // A shader reads either the depth or the stencil of a texture that has both.
        let aspect = match self.sample_type {
            _ if !texture.format().is_combined_depth_stencil_format() => ::wgpu::TextureAspect::All,
            Some(::wgpu::TextureSampleType::Uint) => ::wgpu::TextureAspect::StencilOnly,
            _ => ::wgpu::TextureAspect::DepthOnly,
        };
        texture.create_view(&::wgpu::TextureViewDescriptor {
            label: Some(self.label),
            dimension: Some(self.view_dimension),
            aspect,
            base_mip_level: level.unwrap_or(0),
            mip_level_count: level.map(|_| 1),
            ..Default::default()
        })
    }
}

impl<'a, const N: usize> TextureBuilder<'a, N> {
    /// The format that the shader states, or that was given.
    pub const fn format(&self) -> ::wgpu::TextureFormat {
        self.format
    }

    /// What [`create`](Self::create) asks wgpu for.
    pub fn descriptor(&self, size: [u32; N]) -> ::wgpu::TextureDescriptor<'a> {
        use ::wgpu::{TextureDimension, TextureViewDimension as View};
        let [width, height, third] = [0, 1, 2].map(|axis| size.get(axis).copied().unwrap_or(1));
        let (dimension, depth_or_array_layers) = match self.settings.view_dimension {
            View::D1 => (TextureDimension::D1, third),
            View::D2 | View::D2Array => (TextureDimension::D2, third),
            View::Cube | View::CubeArray => (TextureDimension::D2, third.saturating_mul(6)),
            View::D3 => (TextureDimension::D3, third),
        };
        let size = ::wgpu::Extent3d { width, height, depth_or_array_layers };
        texture_descriptor(&self.settings, self.format, dimension, size)
    }

    /// A texture that holds zeros.
    pub fn create(&self, device: &::wgpu::Device, size: [u32; N]) -> Texture {
        let raw = device.create_texture(&self.descriptor(size));
        Texture { view: self.create_view(&raw), raw }
    }

    /// A texture that holds `texels`: layer after layer, each with all its mip levels, without gaps.
    ///
    /// # Panics
    ///
    /// If there are too few of them.
    pub fn create_with_data(
        &self,
        device: &::wgpu::Device,
        queue: &::wgpu::Queue,
        size: [u32; N],
        texels: &[u8],
    ) -> Texture {
        use ::wgpu::util::{DeviceExt, TextureDataOrder::LayerMajor};
        let raw =
            device.create_texture_with_data(queue, &self.descriptor(size), LayerMajor, texels);
        Texture { view: self.create_view(&raw), raw }
    }
}
