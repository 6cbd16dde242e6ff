/// The shape of an image view, with the value of `VkImageViewType`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum ViewDimension {
    /// A row of texels.
    D1,
    /// A plane.
    D2,
    /// A volume.
    D3,
    /// The six faces of a cube.
    Cube,
    /// Layers of rows.
    D1Array,
    /// Layers of planes.
    D2Array,
    /// Layers of cubes.
    CubeArray,
}

/// What a shader takes an image's texels for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum SampleType {
    /// Floats, from a float, normalised or depth format.
    Float,
    /// Depth: the image is declared as such, or the shader compares with it.
    Depth,
    /// Signed integers.
    Sint,
    /// Unsigned integers.
    Uint,
}

/// The usage that a binding needs of its image, with the bit of `VkImageUsageFlags`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum ImageUsage {
    /// It is sampled, or its texels are fetched.
    Sampled = 0x4,
    /// It is a storage image.
    Storage = 0x8,
    /// It is an attachment that a fragment stage reads.
    InputAttachment = 0x80,
}

/// What a shader requires of the image behind a binding.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct ImageType {
    /// The shape of its view.
    pub dimension: ViewDimension,
    /// What its texels are read as.
    pub sample_type: SampleType,
    /// Whether it has several samples for each texel.
    pub multisampled: bool,
    /// The format that a storage image declares.
    pub format: Option<Format>,
    /// An input attachment's place among those of its subpass.
    pub input_attachment_index: Option<u32>,
    /// The usage that it needs.
    pub usage: ImageUsage,
    pub(super) _private: (),
}

/// Marks an [`ImageBinding`] whose shader states the format.
#[derive(Clone, Copy, Debug)]
pub enum StatedFormat {}

/// Marks an [`ImageBinding`] whose format is the app's choice.
#[derive(Clone, Copy, Debug)]
pub enum AnyFormat {}

/// The binding of an image. `F` is [`StatedFormat`] or [`AnyFormat`].
#[derive(Clone, Copy, Debug)]
pub struct ImageBinding<F> {
    /// The descriptor set, or bind group.
    pub set: u32,
    /// The binding in that set.
    pub binding: u32,
    /// What it holds.
    pub kind: DescriptorKind,
    /// The number of descriptors; 0 for an unbounded array that the builder gave no bound.
    pub count: u32,
    /// The stages that see it.
    pub stages: Stages,
    /// What they may do with it.
    pub access: Access,
    /// What they require of the image.
    pub image: ImageType,
    pub(super) marker: ::core::marker::PhantomData<F>,
}

impl<F> ImageBinding<F> {
    /// The same binding, as lists of bindings hold it.
    pub const fn as_binding(self) -> Binding {
        let Self { set, binding, kind, count, stages, access, image, .. } = self;
        Binding { set, binding, kind, count, stages, access, image: Some(image), _private: () }
    }
}

impl ImageBinding<StatedFormat> {
    /// The format that the shader states.
    pub const fn format(self) -> Format {
        self.image.format.expect("the marker is only given to an image with a format")
    }
}

impl<F> From<ImageBinding<F>> for Binding {
    fn from(image: ImageBinding<F>) -> Self {
        image.as_binding()
    }
}
