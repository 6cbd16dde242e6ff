/// What a buffer can be read back as: a struct, a slice or a [`Tail`].
pub trait Readable {
    /// The struct itself, a `Vec` of the elements, or the header and such a `Vec`.
    type Value;

    /// Copies it from bytes of any alignment. `None` if they are too few for the struct or header.
    fn copy_from(bytes: &[u8]) -> Option<Self::Value>;
}

impl<T: Pod> Readable for T {
    type Value = T;

    fn copy_from(bytes: &[u8]) -> Option<T> {
        bytes.get(..size_of::<T>()).map(::bytemuck::pod_read_unaligned)
    }
}

impl<E: Pod> Readable for [E] {
    type Value = Vec<E>;

    fn copy_from(bytes: &[u8]) -> Option<Vec<E>> {
        let mut elements = alloc::vec![E::zeroed(); bytes.len() / size_of::<E>()];
        let target: &mut [u8] = ::bytemuck::cast_slice_mut(&mut elements);
        target.copy_from_slice(&bytes[..target.len()]);
        Some(elements)
    }
}

impl<H: Pod, E: Pod> Readable for Tail<H, E> {
    type Value = (H, Vec<E>);

    fn copy_from(bytes: &[u8]) -> Option<(H, Vec<E>)> {
        Some((H::copy_from(bytes)?, <[E]>::copy_from(&bytes[size_of::<H>()..])?))
    }
}

/// Why a buffer was not read.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct ReadError(&'static str);

impl ReadError {
    /// The buffer lacks the usage `COPY_SRC`.
    pub const NO_COPY_SOURCE: Self =
        Self("the buffer lacks the usage `COPY_SRC`: add it with its builder's `with_usage`");
    /// The range is too short for its type, or its last word is not all inside the buffer.
    pub const OUT_OF_BOUNDS: Self =
        Self("the range is too short for its type, or its last word runs past the buffer's end");
    /// The device cannot be waited for, as in a browser.
    pub const CANNOT_WAIT: Self = Self("this device cannot be waited for: use `read_async`");
    /// wgpu could not map the copy.
    pub const NOT_MAPPED: Self = Self("wgpu could not map the copy, as when the device is lost");
}

impl ::core::fmt::Display for ReadError {
    fn fmt(&self, f: &mut ::core::fmt::Formatter<'_>) -> ::core::fmt::Result {
        f.write_str(self.0)
    }
}

impl ::core::error::Error for ReadError {}

impl<T: Readable + ?Sized> Buffer<T> {
    /// Waits for the work that has been submitted, and returns the contents.
    ///
    /// # Errors
    ///
    /// As [`BufferRange::read`].
    pub fn read(
        &self,
        device: &::wgpu::Device,
        queue: &::wgpu::Queue,
    ) -> Result<T::Value, ReadError> {
        self.range().read(device, queue)
    }

    /// Reads the contents without waiting, as [`BufferRange::read_async`] does.
    pub fn read_async(
        &self,
        device: &::wgpu::Device,
        queue: &::wgpu::Queue,
        callback: impl FnOnce(Result<T::Value, ReadError>) + ::wgpu::WasmNotSend + 'static,
    ) {
        self.range().read_async(device, queue, callback);
    }
}

impl<T: Readable + ?Sized> BufferRange<'_, T> {
    /// Waits for the work that has been submitted, and returns what the range then holds.
    ///
    /// # Errors
    ///
    /// If the buffer cannot be copied from, or the device is lost or cannot be waited for.
    pub fn read(
        &self,
        device: &::wgpu::Device,
        queue: &::wgpu::Queue,
    ) -> Result<T::Value, ReadError> {
        use ::core::sync::atomic::{AtomicU8, Ordering};
        const PENDING: u8 = 0;
        const MAPPED: u8 = 1;
        const FAILED: u8 = 2;

        let copy = StagedCopy::submit(device, queue, &self.binding, self.padding)?;
        let state = alloc::sync::Arc::new(AtomicU8::new(PENDING));
        let shared_state = state.clone();
        copy.buffer.map_async(::wgpu::MapMode::Read, .., move |result| {
            shared_state.store(if result.is_ok() { MAPPED } else { FAILED }, Ordering::Release);
        });
        loop {
            device.poll(::wgpu::PollType::wait_indefinitely()).or(Err(ReadError::CANNOT_WAIT))?;
            match state.load(Ordering::Acquire) {
                MAPPED => return copy.value::<T>(),
                FAILED => return Err(ReadError::NOT_MAPPED),
                // A browser calls back only once this has returned.
                _ if cfg!(target_family = "wasm") => return Err(ReadError::CANNOT_WAIT),
                // Another thread that polls the device is about to call back.
                _ => ::core::hint::spin_loop(),
            }
        }
    }

    /// Gives `callback` what the range holds after the work that has been submitted, and returns
    /// at once. wgpu calls back from a later `poll` or `submit`, or from a browser's event loop.
    pub fn read_async(
        &self,
        device: &::wgpu::Device,
        queue: &::wgpu::Queue,
        callback: impl FnOnce(Result<T::Value, ReadError>) + ::wgpu::WasmNotSend + 'static,
    ) {
        match StagedCopy::submit(device, queue, &self.binding, self.padding) {
            Ok(copy) => copy.buffer.clone().map_async(::wgpu::MapMode::Read, .., move |result| {
                callback(result.or(Err(ReadError::NOT_MAPPED)).and_then(|()| copy.value::<T>()));
            }),
            Err(error) => callback(Err(error)),
        }
    }
}

/// A copy of a range, in a buffer that the host can map.
struct StagedCopy {
    buffer: ::wgpu::Buffer,
    /// wgpu copies whole words, so the contents may start and end inside one.
    contents: ::core::ops::Range<usize>,
}

impl StagedCopy {
    fn submit(
        device: &::wgpu::Device,
        queue: &::wgpu::Queue,
        &::wgpu::BufferBinding { buffer: source, offset, size }: &::wgpu::BufferBinding<'_>,
        padding: u64,
    ) -> Result<Self, ReadError> {
        if !source.usage().contains(::wgpu::BufferUsages::COPY_SRC) {
            return Err(ReadError::NO_COPY_SOURCE);
        }
        let end = size.map_or(source.size(), |size| offset.saturating_add(size.get() - padding));
        if offset > end || end > source.size() / 4 * 4 {
            return Err(ReadError::OUT_OF_BOUNDS);
        }
        let start = offset / 4 * 4;
        let copied = (end - start).next_multiple_of(4);
        let usage = ::wgpu::BufferUsages::COPY_DST | ::wgpu::BufferUsages::MAP_READ;
        // An empty buffer cannot be mapped.
        let buffer = create_buffer(device, Some("read back"), usage, copied.max(4), &[]);
        let mut encoder = device.create_command_encoder(&Default::default());
        encoder.copy_buffer_to_buffer(source, start, &buffer, 0, copied);
        queue.submit([encoder.finish()]);
        Ok(Self { buffer, contents: (offset - start) as usize..(end - start) as usize })
    }

    /// Call it once the buffer is mapped.
    fn value<T: Readable + ?Sized>(self) -> Result<T::Value, ReadError> {
        let bytes = mapped_bytes(&self.buffer).ok_or(ReadError::NOT_MAPPED)?;
        T::copy_from(&bytes[self.contents]).ok_or(ReadError::OUT_OF_BOUNDS)
    }
}
