/// A part of a buffer that holds a `T`.
#[repr(transparent)]
pub struct BufferRange<T: ?Sized> {
    info: vk::DescriptorBufferInfo,
    contents: PhantomData<fn(&T)>,
}

impl<T: ?Sized> BufferRange<T> {
    /// `size` bytes from `offset` on.
    pub const fn from_bytes(buffer: vk::Buffer, offset: u64, size: u64) -> Self {
        Self {
            info: vk::DescriptorBufferInfo { buffer, offset, range: size },
            contents: PhantomData,
        }
    }

    /// The whole buffer.
    pub const fn whole(buffer: vk::Buffer) -> Self {
        Self::from_bytes(buffer, 0, vk::WHOLE_SIZE)
    }

    /// The range as Vulkan takes it.
    pub const fn info(self) -> vk::DescriptorBufferInfo {
        self.info
    }
}

impl<T> BufferRange<T> {
    /// One `T` at `offset`.
    pub const fn new(buffer: vk::Buffer, offset: u64) -> Self {
        Self::from_bytes(buffer, offset, size_of::<T>() as u64)
    }
}

impl<E> BufferRange<[E]> {
    /// `len` elements at `offset`.
    pub const fn slice(buffer: vk::Buffer, offset: u64, len: u32) -> Self {
        Self::from_bytes(buffer, offset, size_of::<E>() as u64 * len as u64)
    }
}

impl<H, E> BufferRange<Tail<H, E>> {
    /// A header and `len` elements at `offset`.
    pub const fn with_tail(buffer: vk::Buffer, offset: u64, len: u32) -> Self {
        Self::from_bytes(buffer, offset, size_of::<H>() as u64 + size_of::<E>() as u64 * len as u64)
    }
}

impl<T: ?Sized> Clone for BufferRange<T> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<T: ?Sized> Copy for BufferRange<T> {}

impl<T: ?Sized> ::core::fmt::Debug for BufferRange<T> {
    fn fmt(&self, f: &mut ::core::fmt::Formatter<'_>) -> ::core::fmt::Result {
        let vk::DescriptorBufferInfo { buffer, offset, range } = &self.info;
        support::debug(f, "BufferRange buffer offset size", &[buffer, offset, range])
    }
}

/// An image for a sampled-image, storage-image or input-attachment binding.
#[derive(Clone, Copy)]
pub struct Image {
    /// The view.
    pub view: vk::ImageView,
    /// The layout that it will be in.
    pub layout: vk::ImageLayout,
}

/// An image and its sampler.
#[derive(Clone, Copy)]
pub struct CombinedImageSampler {
    /// The view.
    pub view: vk::ImageView,
    /// The layout that it will be in.
    pub layout: vk::ImageLayout,
    /// The sampler.
    pub sampler: vk::Sampler,
}

// Not derived, since a layout is only `Debug` with ash's feature `debug`.
impl ::core::fmt::Debug for Image {
    fn fmt(&self, f: &mut ::core::fmt::Formatter<'_>) -> ::core::fmt::Result {
        support::debug(f, "Image view layout", &[&self.view, &self.layout.as_raw()])
    }
}

impl ::core::fmt::Debug for CombinedImageSampler {
    fn fmt(&self, f: &mut ::core::fmt::Formatter<'_>) -> ::core::fmt::Result {
        let image = Image { view: self.view, layout: self.layout };
        support::debug(f, "CombinedImageSampler image sampler", &[&image, &self.sampler])
    }
}
