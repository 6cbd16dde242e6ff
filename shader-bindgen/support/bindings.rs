const _: () = assert!(cfg!(target_endian = "little"), "shader structs need a little-endian target");

/// A set of shader stages, with the bits of `VkShaderStageFlags`.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Stages(u32);

impl Stages {
    /// The `VkShaderStageFlags` value.
    pub const fn bits(self) -> u32 {
        self.0
    }

    /// The stages in either set.
    #[must_use]
    pub const fn union(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }

    /// Whether every stage of `other` is in this set.
    pub const fn contains(self, other: Self) -> bool {
        self.0 & other.0 == other.0
    }
}

impl ::core::ops::BitOr for Stages {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        self.union(other)
    }
}

impl ::core::fmt::Debug for Stages {
    fn fmt(&self, f: &mut ::core::fmt::Formatter<'_>) -> ::core::fmt::Result {
        if self.0 == 0 {
            return f.write_str(self.name());
        }
        let mut separator = "";
        for bit in 0..32 {
            let stage = Self(1 << bit);
            if self.contains(stage) {
                f.write_str(separator)?;
                f.write_str(stage.name())?;
                separator = " | ";
            }
        }
        Ok(())
    }
}

/// What a binding holds, with the value of `VkDescriptorType`.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct DescriptorKind(i32);

impl DescriptorKind {
    /// The `VkDescriptorType` value; negative for kinds that Vulkan lacks.
    pub const fn raw(self) -> i32 {
        self.0
    }
}

impl ::core::fmt::Debug for DescriptorKind {
    fn fmt(&self, f: &mut ::core::fmt::Formatter<'_>) -> ::core::fmt::Result {
        f.write_str(self.name())
    }
}

/// A format of vertex or pixel data, with the value of `VkFormat`.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Format(i32);

impl Format {
    /// The `VkFormat` value.
    pub const fn raw(self) -> i32 {
        self.0
    }
}

impl ::core::fmt::Debug for Format {
    fn fmt(&self, f: &mut ::core::fmt::Formatter<'_>) -> ::core::fmt::Result {
        f.write_str(self.name())
    }
}

/// What a shader may do with a resource.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Access(u8);

impl Access {
    /// It may only ask for the resource's size.
    pub const NONE: Self = Self(0);
    /// It may read.
    pub const READ: Self = Self(1);
    /// It may write.
    pub const WRITE: Self = Self(2);
    /// It may read and write.
    pub const READ_WRITE: Self = Self(3);

    /// Whether it may read.
    pub const fn reads(self) -> bool {
        self.0 & 1 != 0
    }

    /// Whether it may write.
    pub const fn writes(self) -> bool {
        self.0 & 2 != 0
    }
}

impl ::core::fmt::Debug for Access {
    fn fmt(&self, f: &mut ::core::fmt::Formatter<'_>) -> ::core::fmt::Result {
        f.write_str(["NONE", "READ", "WRITE", "READ_WRITE"][usize::from(self.0)])
    }
}

/// Where a resource is bound, and as what.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Binding {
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
    /// What they require of its image. An image that is declared with several types has `None`.
    pub image: Option<ImageType>,
    pub(super) _private: (),
}

/// The binding of a buffer that holds a `T`: a struct, a slice or a [`Tail`].
pub struct Buffer<T: ?Sized> {
    /// The descriptor set, or bind group.
    pub set: u32,
    /// The binding in that set.
    pub binding: u32,
    /// Uniform or storage.
    pub kind: DescriptorKind,
    /// The number of descriptors; 0 for an unbounded array that the builder gave no bound.
    pub count: u32,
    /// The stages that see it.
    pub stages: Stages,
    /// What they may do with it.
    pub access: Access,
    pub(super) contents: ::core::marker::PhantomData<fn(&T)>,
}

impl<T: ?Sized> Buffer<T> {
    /// The same binding, without its type.
    pub const fn as_binding(self) -> Binding {
        let Self { set, binding, kind, count, stages, access, .. } = self;
        Binding { set, binding, kind, count, stages, access, image: None, _private: () }
    }
}

impl<T> Buffer<T> {
    /// The size of one `T`, in bytes.
    pub const fn size(self) -> u64 {
        size_of::<T>() as u64
    }

    /// The distance between `T`s that share a buffer, one for each frame or draw, given the
    /// device's minimum offset alignment.
    pub const fn stride(self, alignment: u64) -> u64 {
        aligned_stride(self.size(), alignment)
    }

    /// The dynamic offset of the `T` with this index, or `None` if it needs over 32 bits.
    pub const fn dynamic_offset(self, index: u32, alignment: u64) -> Option<u32> {
        match self.stride(alignment).checked_mul(index as u64) {
            Some(offset) if offset <= u32::MAX as u64 => Some(offset as u32),
            _ => None,
        }
    }
}

impl<T: ::bytemuck::Pod> Buffer<T> {
    /// The bytes to upload. Unlike `bytemuck::bytes_of`, it takes only what this buffer holds.
    pub fn bytes(self, value: &T) -> &[u8] {
        ::bytemuck::bytes_of(value)
    }
}

impl<E: ::bytemuck::Pod> Buffer<[E]> {
    /// The bytes to upload. Unlike `bytemuck::cast_slice`, it refuses another stride.
    pub fn bytes(self, elements: &[E]) -> &[u8] {
        ::bytemuck::cast_slice(elements)
    }
}

impl<E> Buffer<[E]> {
    /// The bytes that `len` elements take, or `None` on overflow.
    pub const fn size_for(self, len: usize) -> Option<usize> {
        size_of::<E>().checked_mul(len)
    }
}

impl<H, E> Buffer<Tail<H, E>> {
    /// The bytes that the header and `len` elements take, or `None` on overflow.
    pub const fn size_for(self, len: usize) -> Option<usize> {
        Tail::<H, E>::size_for(len)
    }
}

impl<T: ?Sized> Clone for Buffer<T> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<T: ?Sized> Copy for Buffer<T> {}

impl<T: ?Sized> ::core::fmt::Debug for Buffer<T> {
    fn fmt(&self, f: &mut ::core::fmt::Formatter<'_>) -> ::core::fmt::Result {
        f.debug_tuple("Buffer").field(&self.as_binding()).finish()
    }
}

impl<T: ?Sized> From<Buffer<T>> for Binding {
    fn from(buffer: Buffer<T>) -> Self {
        buffer.as_binding()
    }
}

/// `size` rounded up to a device's minimum offset alignment.
pub const fn aligned_stride(size: u64, alignment: u64) -> u64 {
    if alignment == 0 { size } else { size.next_multiple_of(alignment) }
}

/// Where a `T` goes among the push constants.
pub struct PushConstant<T> {
    /// The offset to push at.
    pub offset: u32,
    /// The size of a `T`.
    pub size: u32,
    /// The stages to name when pushing.
    pub stages: Stages,
    pub(super) contents: ::core::marker::PhantomData<fn(&T)>,
}

impl<T: ::bytemuck::Pod> PushConstant<T> {
    /// The bytes to push.
    pub fn bytes(self, value: &T) -> &[u8] {
        ::bytemuck::bytes_of(value)
    }
}

impl<T> Clone for PushConstant<T> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<T> Copy for PushConstant<T> {}

impl<T> ::core::fmt::Debug for PushConstant<T> {
    fn fmt(&self, f: &mut ::core::fmt::Formatter<'_>) -> ::core::fmt::Result {
        let Self { offset, size, stages, .. } = self;
        debug(f, "PushConstant offset size stages", &[offset, size, stages])
    }
}

/// A push-constant range of a pipeline layout.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct PushConstantRange {
    /// Its first byte.
    pub offset: u32,
    /// Its length in bytes.
    pub size: u32,
    /// The stages that see it.
    pub stages: Stages,
    pub(super) _private: (),
}

/// How many descriptors of one kind a pool needs.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct PoolSize {
    /// The kind.
    pub kind: DescriptorKind,
    /// How many.
    pub count: u32,
    /// The pool must allow updates after binding.
    is_updated_after_bind: bool,
}

impl PoolSize {
    pub(super) const fn new(kind: DescriptorKind, count: u32) -> Self {
        Self { kind, count, is_updated_after_bind: false }
    }

    pub(super) const fn updated_after_bind(self) -> Self {
        Self { is_updated_after_bind: true, ..self }
    }
}

/// Adds up what a descriptor pool needs for several sets.
#[derive(Clone, Copy, Debug)]
pub struct PoolSizes {
    sizes: [PoolSize; Self::KINDS],
    len: usize,
    max_sets: u32,
}

impl PoolSizes {
    /// More than there are kinds of descriptor.
    const KINDS: usize = 24;

    /// An empty pool.
    pub const fn new() -> Self {
        let unused = PoolSize::new(DescriptorKind::SAMPLER, 0);
        Self { sizes: [unused; Self::KINDS], len: 0, max_sets: 0 }
    }

    /// Adds room for `sets` sets with these `POOL_SIZES`. Counts saturate.
    #[must_use]
    pub fn with(mut self, sizes: &[PoolSize], sets: u32) -> Self {
        for size in sizes.iter().filter(|_| sets > 0) {
            let known = self.sizes().iter().position(|total| total.kind == size.kind);
            let index = known.unwrap_or(self.len);
            let total = &mut self.sizes[index];
            total.kind = size.kind;
            total.count = total.count.saturating_add(size.count.saturating_mul(sets));
            total.is_updated_after_bind |= size.is_updated_after_bind;
            self.len = self.len.max(index + 1);
        }
        self.max_sets = self.max_sets.saturating_add(sets);
        self
    }

    /// The total for each kind.
    pub fn sizes(&self) -> &[PoolSize] {
        &self.sizes[..self.len]
    }

    /// The total number of sets.
    pub const fn max_sets(&self) -> u32 {
        self.max_sets
    }
}

impl Default for PoolSizes {
    fn default() -> Self {
        Self::new()
    }
}
