use super::super::support::{self, Tail};
use ::core::marker::PhantomData;

/// A part of a buffer that holds a `T`.
pub struct BufferRange<'a, T: ?Sized> {
    binding: ::wgpu::BufferBinding<'a>,
    contents: PhantomData<fn(&T)>,
}

impl<'a, T: ?Sized> BufferRange<'a, T> {
    /// `size` bytes from `offset` on.
    ///
    /// # Panics
    ///
    /// If `size` is 0, which wgpu cannot bind.
    pub const fn from_bytes(buffer: &'a ::wgpu::Buffer, offset: u64, size: u64) -> Self {
        let size = Some(::wgpu::BufferSize::new(size).expect("wgpu cannot bind an empty range"));
        Self { binding: ::wgpu::BufferBinding { buffer, offset, size }, contents: PhantomData }
    }

    /// The whole buffer.
    pub const fn whole(buffer: &'a ::wgpu::Buffer) -> Self {
        let binding = ::wgpu::BufferBinding { buffer, offset: 0, size: None };
        Self { binding, contents: PhantomData }
    }

    /// The range as wgpu takes it.
    pub const fn binding(self) -> ::wgpu::BufferBinding<'a> {
        let ::wgpu::BufferBinding { buffer, offset, size } = self.binding;
        ::wgpu::BufferBinding { buffer, offset, size }
    }
}

impl<'a, T> BufferRange<'a, T> {
    /// One `T` at `offset`.
    pub const fn new(buffer: &'a ::wgpu::Buffer, offset: u64) -> Self {
        Self::from_bytes(buffer, offset, size_of::<T>() as u64)
    }
}

impl<'a, E> BufferRange<'a, [E]> {
    /// `len` elements at `offset`.
    pub const fn slice(buffer: &'a ::wgpu::Buffer, offset: u64, len: u32) -> Self {
        Self::from_bytes(buffer, offset, size_of::<E>() as u64 * len as u64)
    }
}

impl<'a, H, E> BufferRange<'a, Tail<H, E>> {
    /// A header and `len` elements at `offset`.
    pub const fn with_tail(buffer: &'a ::wgpu::Buffer, offset: u64, len: u32) -> Self {
        Self::from_bytes(buffer, offset, size_of::<H>() as u64 + size_of::<E>() as u64 * len as u64)
    }
}

impl<T: ?Sized> Clone for BufferRange<'_, T> {
    fn clone(&self) -> Self {
        let ::wgpu::BufferBinding { buffer, offset, size } = self.binding;
        Self { binding: ::wgpu::BufferBinding { buffer, offset, size }, contents: PhantomData }
    }
}

impl<T: ?Sized> ::core::fmt::Debug for BufferRange<'_, T> {
    fn fmt(&self, f: &mut ::core::fmt::Formatter<'_>) -> ::core::fmt::Result {
        self.binding.fmt(f)
    }
}

pub(in super::super) fn create_layout(
    device: &::wgpu::Device,
    label: &str,
    entries: &[::wgpu::BindGroupLayoutEntry],
) -> ::wgpu::BindGroupLayout {
    device.create_bind_group_layout(&::wgpu::BindGroupLayoutDescriptor {
        label: Some(label),
        entries,
    })
}

pub(in super::super) const fn attributes<const N: usize>(
    buffer: support::VertexBuffer,
) -> [::wgpu::VertexAttribute; N] {
    let format = ::wgpu::VertexFormat::Float32;
    let mut all = [::wgpu::VertexAttribute { format, offset: 0, shader_location: 0 }; N];
    let mut index = 0;
    while index < N {
        let support::VertexAttribute { location, format, offset, .. } = buffer.attributes[index];
        let format = format.to_wgpu().expect("wgpu lacks the format of a vertex field");
        all[index] =
            ::wgpu::VertexAttribute { format, offset: offset as u64, shader_location: location };
        index += 1;
    }
    all
}

pub(in super::super) const fn vertex_buffer(
    buffer: support::VertexBuffer,
    attributes: &'static [::wgpu::VertexAttribute],
) -> Option<::wgpu::VertexBufferLayout<'static>> {
    let step_mode = match buffer.per_instance {
        true => ::wgpu::VertexStepMode::Instance,
        false => ::wgpu::VertexStepMode::Vertex,
    };
    Some(::wgpu::VertexBufferLayout { array_stride: buffer.stride as u64, step_mode, attributes })
}
