extern crate alloc;

use super::super::support::{self, Tail};
use ::bytemuck::Pod;
use ::core::marker::PhantomData;
use alloc::vec::Vec;

/// A part of a buffer that holds a `T`.
pub struct BufferRange<'a, T: ?Sized> {
    binding: ::wgpu::BufferBinding<'a>,
    /// The bytes at its end that are there only so that wgpu binds it.
    padding: u64,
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
        Self {
            binding: ::wgpu::BufferBinding { buffer, offset, size },
            padding: 0,
            contents: PhantomData,
        }
    }

    /// The whole buffer.
    pub const fn whole(buffer: &'a ::wgpu::Buffer) -> Self {
        let binding = ::wgpu::BufferBinding { buffer, offset: 0, size: None };
        Self { binding, padding: 0, contents: PhantomData }
    }

    /// The range as wgpu takes it.
    pub const fn binding(self) -> ::wgpu::BufferBinding<'a> {
        let ::wgpu::BufferBinding { buffer, offset, size } = self.binding;
        ::wgpu::BufferBinding { buffer, offset, size }
    }

    pub(in super::super) fn buffer_slice(self) -> ::wgpu::BufferSlice<'a> {
        let ::wgpu::BufferBinding { buffer, offset, size } = self.binding;
        buffer.slice(offset..size.map_or(buffer.size(), |size| offset + size.get()))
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

    /// As other elements of the same size: what one shader writes may be another's vertices.
    pub const fn cast<F>(self) -> BufferRange<'a, [F]> {
        const { assert!(size_of::<E>() == size_of::<F>(), "the elements differ in size") };
        BufferRange { padding: self.padding, binding: self.binding(), contents: PhantomData }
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
        Self { binding: ::wgpu::BufferBinding { buffer, offset, size }, ..*self }
    }
}

impl<T: ?Sized> ::core::fmt::Debug for BufferRange<'_, T> {
    fn fmt(&self, f: &mut ::core::fmt::Formatter<'_>) -> ::core::fmt::Result {
        self.binding.fmt(f)
    }
}
