/// A buffer that holds a `T`: a struct, a slice or a [`Tail`]. It dereferences to wgpu's.
pub struct Buffer<T: ?Sized> {
    raw: ::wgpu::Buffer,
    /// The bytes that one binding takes.
    bound: u64,
    /// How many of those are padding.
    padding: u64,
    /// Where the contents end and padding begins.
    end: u64,
    /// The distance between the values of a buffer that has several.
    stride: u64,
    contents: PhantomData<fn(&T)>,
}

/// Creates the buffers of one binding, with its usage, and never too small to bind.
///
/// # Panics
///
/// If a shader asks for the length of the binding's array, and wgpu cannot bind the length given.
pub struct BufferBuilder<'a, T: ?Sized> {
    label: &'a str,
    usage: ::wgpu::BufferUsages,
    least_size: u64,
    /// The offset and stride of its runtime array, if a shader asks for that array's length.
    queried_array: Option<(u64, u64)>,
    contents: PhantomData<fn(&T)>,
}

impl<'a, T: ?Sized> BufferBuilder<'a, T> {
    const fn new(label: &'a str, usage: ::wgpu::BufferUsages, least_size: u64) -> Self {
        let usage = usage.union(::wgpu::BufferUsages::COPY_DST);
        Self { label, usage, least_size, queried_array: None, contents: PhantomData }
    }

    pub(in super::super) const fn uniform(label: &'a str, least_size: u64) -> Self {
        Self::new(label, ::wgpu::BufferUsages::UNIFORM, least_size)
    }

    pub(in super::super) const fn storage(label: &'a str, least_size: u64) -> Self {
        let usage = ::wgpu::BufferUsages::STORAGE.union(::wgpu::BufferUsages::COPY_SRC);
        Self::new(label, usage, least_size)
    }

    pub(in super::super) const fn with_queried_array(self, offset: u64, stride: u64) -> Self {
        Self { queried_array: Some((offset, stride)), ..self }
    }

    /// Adds to the usages, such as `VERTEX` or `INDIRECT` for what a compute pass writes.
    #[must_use]
    pub const fn with_usage(self, usage: ::wgpu::BufferUsages) -> Self {
        Self { usage: self.usage.union(usage), ..self }
    }

    /// Replaces the label.
    #[must_use]
    pub const fn with_label(self, label: &'a str) -> Self {
        Self { label, ..self }
    }

    /// Room for `count` contents of `size` bytes. Without `bytes`, it holds zeros.
    fn allocate(&self, device: &::wgpu::Device, size: u64, count: u64, bytes: &[u8]) -> Buffer<T> {
        let (bound, stride) = self.bound_and_stride(device, size);
        let (label, usage, last) = (Some(self.label), self.usage, stride * (count.max(1) - 1));
        let raw = create_buffer(device, label, usage, last + bound, bytes);
        Buffer {
            raw,
            bound,
            padding: bound - size,
            end: last + size,
            stride,
            contents: PhantomData,
        }
    }

    /// The bytes that wgpu needs to bind `size` bytes of contents: whole words, and at least one
    /// element of a runtime array with the padding at the end of its struct.
    fn padded(&self, size: u64) -> u64 {
        let padded = size.max(self.least_size).max(1).next_multiple_of(4);
        if let Some((offset, stride)) = self.queried_array {
            let [given, seen] = [size, padded].map(|bytes| bytes.saturating_sub(offset) / stride);
            assert!(
                given == seen,
                "wgpu cannot bind `{}` with an array of length {given}: the shader asks for that \
                 length, and would get {seen}. Give it {seen} elements, or pass the count to the \
                 shader as a number",
                self.label
            );
        }
        padded
    }

    /// A range as this binding takes it, whichever binding its buffer was made for.
    pub(in super::super) fn bind<'r>(
        &self,
        range: &BufferRange<'r, T>,
    ) -> ::wgpu::BufferBinding<'r> {
        let ::wgpu::BufferBinding { buffer, offset, size } = range.binding;
        let room = buffer.size().saturating_sub(offset);
        let size = size.map_or(room, |size| size.get() - range.padding);
        let padded = self.padded(size);
        // wgpu itself explains a range that runs past its buffer.
        assert!(
            padded <= room || size > room,
            "wgpu cannot bind `{}` with fewer than {padded} bytes, and its buffer has {room}. Make \
             the buffer that large, or create it with the binding's `BufferBuilder`",
            self.label
        );
        ::wgpu::BufferBinding { buffer, offset, size: ::wgpu::BufferSize::new(padded) }
    }

    fn bound_and_stride(&self, device: &::wgpu::Device, size: u64) -> (u64, u64) {
        let bound = self.padded(size);
        let limits = device.limits();
        let alignment = match self.usage.contains(::wgpu::BufferUsages::STORAGE) {
            true => limits.min_storage_buffer_offset_alignment,
            false => 1,
        };
        let alignment = alignment.max(limits.min_uniform_buffer_offset_alignment);
        (bound, support::aligned_stride(bound, alignment.into()))
    }
}

impl<T: Pod> BufferBuilder<'_, T> {
    /// A buffer that holds `value`.
    pub fn create(&self, device: &::wgpu::Device, value: &T) -> Buffer<T> {
        self.allocate(device, bytes_in::<T>(1), 1, ::bytemuck::bytes_of(value))
    }

    /// A buffer that holds zeros.
    pub fn create_zeroed(&self, device: &::wgpu::Device) -> Buffer<T> {
        self.allocate(device, bytes_in::<T>(1), 1, &[])
    }

    /// A buffer that holds each of `values` at its own [`offset`](Buffer::offset), for a binding
    /// with a dynamic offset.
    pub fn create_many(&self, device: &::wgpu::Device, values: &[T]) -> Buffer<T> {
        let (_, stride) = self.bound_and_stride(device, bytes_in::<T>(1));
        let mut bytes = Vec::new();
        for (index, value) in values.iter().enumerate() {
            bytes.resize(index * stride as usize, 0);
            bytes.extend_from_slice(::bytemuck::bytes_of(value));
        }
        self.allocate(device, bytes_in::<T>(1), values.len() as u64, &bytes)
    }
}

impl<'a, E> BufferBuilder<'a, [E]> {
    /// Creates vertex buffers, of any elements.
    pub const fn vertex(label: &'a str) -> Self {
        Self::new(label, ::wgpu::BufferUsages::VERTEX, 0)
    }
}

impl<E: Pod> BufferBuilder<'_, [E]> {
    /// A buffer that holds `elements`.
    pub fn create(&self, device: &::wgpu::Device, elements: &[E]) -> Buffer<[E]> {
        self.allocate(device, bytes_in::<E>(elements.len()), 1, ::bytemuck::cast_slice(elements))
    }

    /// A buffer that holds `len` elements of zeros.
    pub fn create_zeroed(&self, device: &::wgpu::Device, len: usize) -> Buffer<[E]> {
        self.allocate(device, bytes_in::<E>(len), 1, &[])
    }
}

impl<H: Pod, E: Pod> BufferBuilder<'_, Tail<H, E>> {
    /// A buffer that holds `header`, then `elements`.
    pub fn create(
        &self,
        device: &::wgpu::Device,
        header: &H,
        elements: &[E],
    ) -> Buffer<Tail<H, E>> {
        let bytes = [::bytemuck::bytes_of(header), ::bytemuck::cast_slice(elements)].concat();
        self.allocate(device, bytes.len() as u64, 1, &bytes)
    }

    /// A buffer that holds a header and `len` elements, all of zeros.
    pub fn create_zeroed(&self, device: &::wgpu::Device, len: usize) -> Buffer<Tail<H, E>> {
        self.allocate(device, bytes_in::<H>(1) + bytes_in::<E>(len), 1, &[])
    }
}

impl<T: ?Sized> Buffer<T> {
    /// The contents, for a bind group or a vertex slot.
    pub const fn range(&self) -> BufferRange<'_, T> {
        BufferRange { padding: self.padding, ..BufferRange::from_bytes(&self.raw, 0, self.bound) }
    }

    /// wgpu writes whole words, so bytes that reach `padding` are filled up to one.
    fn write_bytes(&self, queue: &::wgpu::Queue, offset: u64, bytes: &[u8], padding: u64) {
        if bytes.len() % 4 == 0 || offset + bytes.len() as u64 != padding {
            return queue.write_buffer(&self.raw, offset, bytes);
        }
        let mut bytes = bytes.to_vec();
        bytes.resize(bytes.len().next_multiple_of(4), 0);
        queue.write_buffer(&self.raw, offset, &bytes);
    }
}

impl<T: Pod> Buffer<T> {
    /// Replaces the value.
    pub fn write(&self, queue: &::wgpu::Queue, value: &T) {
        self.write_at(queue, 0, value);
    }

    /// Replaces one of the values that [`create_many`](BufferBuilder::create_many) gave it.
    pub fn write_at(&self, queue: &::wgpu::Queue, index: u32, value: &T) {
        let offset = self.stride * u64::from(index);
        self.write_bytes(queue, offset, ::bytemuck::bytes_of(value), offset + bytes_in::<T>(1));
    }

    /// The dynamic offset of the value with this index.
    ///
    /// # Panics
    ///
    /// If that needs over 32 bits.
    pub fn offset(&self, index: u32) -> u32 {
        (self.stride * u64::from(index)).try_into().expect("a dynamic offset has 32 bits")
    }
}

impl<E: Pod> Buffer<[E]> {
    /// Replaces the elements from `first` on.
    pub fn write(&self, queue: &::wgpu::Queue, first: usize, elements: &[E]) {
        self.write_bytes(queue, bytes_in::<E>(first), ::bytemuck::cast_slice(elements), self.end);
    }
}

impl<H: Pod, E: Pod> Buffer<Tail<H, E>> {
    /// Replaces the header.
    pub fn write_header(&self, queue: &::wgpu::Queue, header: &H) {
        self.write_bytes(queue, 0, ::bytemuck::bytes_of(header), self.end);
    }

    /// Replaces the elements from `first` on.
    pub fn write(&self, queue: &::wgpu::Queue, first: usize, elements: &[E]) {
        let offset = bytes_in::<H>(1) + bytes_in::<E>(first);
        self.write_bytes(queue, offset, ::bytemuck::cast_slice(elements), self.end);
    }
}

impl<T: ?Sized> ::core::ops::Deref for Buffer<T> {
    type Target = ::wgpu::Buffer;

    fn deref(&self) -> &::wgpu::Buffer {
        &self.raw
    }
}

impl<T: ?Sized> Clone for Buffer<T> {
    fn clone(&self) -> Self {
        Self { raw: self.raw.clone(), ..*self }
    }
}

impl<T: ?Sized> ::core::fmt::Debug for Buffer<T> {
    fn fmt(&self, f: &mut ::core::fmt::Formatter<'_>) -> ::core::fmt::Result {
        self.raw.fmt(f)
    }
}

impl<T: ?Sized> Clone for BufferBuilder<'_, T> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<T: ?Sized> Copy for BufferBuilder<'_, T> {}

impl<T: ?Sized> ::core::fmt::Debug for BufferBuilder<'_, T> {
    fn fmt(&self, f: &mut ::core::fmt::Formatter<'_>) -> ::core::fmt::Result {
        support::debug(f, "BufferBuilder label usage", &[&self.label, &self.usage])
    }
}

fn bytes_in<T>(count: usize) -> u64 {
    (size_of::<T>() as u64).checked_mul(count as u64).expect("a buffer's size has 64 bits")
}

/// `size` bytes: `start`, then zeros.
fn create_buffer(
    device: &::wgpu::Device,
    label: Option<&str>,
    usage: ::wgpu::BufferUsages,
    size: u64,
    start: &[u8],
) -> ::wgpu::Buffer {
    if start.is_empty() {
        let descriptor = ::wgpu::BufferDescriptor { label, size, usage, mapped_at_creation: false };
        return device.create_buffer(&descriptor);
    }
    let mut contents = alloc::borrow::Cow::Borrowed(start);
    if (start.len() as u64) < size {
        contents.to_mut().resize(size as usize, 0);
    }
    let descriptor = ::wgpu::util::BufferInitDescriptor { label, contents: &contents, usage };
    ::wgpu::util::DeviceExt::create_buffer_init(device, &descriptor)
}
