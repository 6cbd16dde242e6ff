impl<T, const PAD: usize> ::core::ops::Deref for Padded<T, PAD> {
    type Target = T;

    fn deref(&self) -> &T {
        &self.value
    }
}

impl<T, const PAD: usize> ::core::ops::DerefMut for Padded<T, PAD> {
    fn deref_mut(&mut self) -> &mut T {
        &mut self.value
    }
}

impl<T, const PAD: usize, const HEAD: usize> ::core::ops::Index<usize> for Trimmed<T, PAD, HEAD> {
    type Output = T;

    fn index(&self, index: usize) -> &T {
        if index == HEAD { &self.last } else { &self.head[index].value }
    }
}

impl<T, const PAD: usize, const HEAD: usize> ::core::ops::IndexMut<usize>
    for Trimmed<T, PAD, HEAD>
{
    fn index_mut(&mut self, index: usize) -> &mut T {
        if index == HEAD { &mut self.last } else { &mut self.head[index].value }
    }
}

// SAFETY: it is a transparent wrapper round bytes.
unsafe impl<const N: usize> ::bytemuck::Zeroable for Pad<N> {}
unsafe impl<const N: usize> ::bytemuck::Pod for Pad<N> {}

pub(super) const fn zeroed<T: ::bytemuck::Zeroable>() -> T {
    // SAFETY: this is what `Zeroable` promises.
    unsafe { ::core::mem::zeroed() }
}

/// Bytes on a word boundary.
#[repr(C, align(4))]
pub(super) struct Aligned<Bytes: ?Sized>(pub(super) Bytes);

pub(super) const fn words(bytes: &'static Aligned<[u8]>) -> &'static [u32] {
    // SAFETY: the bytes are aligned for `u32`, immutable and at least this long.
    unsafe { ::core::slice::from_raw_parts(bytes.0.as_ptr().cast(), bytes.0.len() / 4) }
}

macro_rules! as_words {
    ($bytes:expr) => {
        support::words(&const { support::Aligned(*$bytes) })
    };
}

pub(super) use as_words;
