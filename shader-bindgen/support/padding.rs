/// Bytes that the shader does not read. Any two are equal.
#[repr(transparent)]
#[derive(Clone, Copy, Debug)]
// derives of Pad
pub struct Pad<const N: usize> {
    #[doc(hidden)]
    pub _pad: [u8; N],
}

impl<const N: usize> Pad<N> {
    /// Zeroes.
    pub const ZERO: Self = Self { _pad: [0; N] };
}

impl<const N: usize> Default for Pad<N> {
    fn default() -> Self {
        Self::ZERO
    }
}

impl<const N: usize> PartialEq for Pad<N> {
    fn eq(&self, _: &Self) -> bool {
        true
    }
}

impl<const N: usize> Eq for Pad<N> {}

impl<const N: usize> PartialOrd for Pad<N> {
    fn partial_cmp(&self, other: &Self) -> Option<::core::cmp::Ordering> {
        Some(Ord::cmp(self, other))
    }
}

impl<const N: usize> Ord for Pad<N> {
    fn cmp(&self, _: &Self) -> ::core::cmp::Ordering {
        ::core::cmp::Ordering::Equal
    }
}

impl<const N: usize> ::core::hash::Hash for Pad<N> {
    fn hash<H: ::core::hash::Hasher>(&self, _: &mut H) {}
}

/// An array element and the padding up to the next.
#[repr(C)]
#[derive(Clone, Copy, PartialEq)]
// derives of Padded
// bound of Padded
pub struct Padded<T, const PAD: usize> {
    /// The element.
    pub value: T,
    #[doc(hidden)]
    // gap of Padded
    pub _pad: Pad<PAD>,
}

impl<T: Copy, const PAD: usize> Padded<T, PAD> {
    /// The element with zeroed padding.
    pub const fn new(value: T) -> Self {
        Self { value, _pad: Pad::ZERO }
    }

    /// A copy of the element.
    pub const fn get(&self) -> T {
        self.value
    }

    /// Replaces the element.
    pub const fn set(&mut self, value: T) {
        self.value = value;
    }
}

impl<T: Copy, const PAD: usize> From<T> for Padded<T, PAD> {
    fn from(value: T) -> Self {
        Self::new(value)
    }
}

impl<T: Copy + Default, const PAD: usize> Default for Padded<T, PAD> {
    fn default() -> Self {
        Self::new(T::default())
    }
}

impl<T: Copy + ::core::fmt::Debug, const PAD: usize> ::core::fmt::Debug for Padded<T, PAD> {
    fn fmt(&self, f: &mut ::core::fmt::Formatter<'_>) -> ::core::fmt::Result {
        self.get().fmt(f)
    }
}

/// An array of `HEAD + 1` elements whose last has no padding, because the next member lies there.
#[repr(C)]
#[derive(Clone, Copy, PartialEq)]
// derives of Trimmed
pub struct Trimmed<T, const PAD: usize, const HEAD: usize> {
    /// All elements but the last.
    pub head: [Padded<T, PAD>; HEAD],
    /// The last element.
    pub last: T,
}

impl<T: Copy, const PAD: usize, const HEAD: usize> Trimmed<T, PAD, HEAD> {
    /// The number of elements.
    pub const LEN: usize = HEAD + 1;

    /// From all its elements. Another number of them does not compile.
    pub const fn new<const N: usize>(values: [T; N]) -> Self {
        const { assert!(N == Self::LEN, "this array has another length") };
        let mut array = Self { head: [Padded::new(values[0]); HEAD], last: values[HEAD] };
        let mut index = 1;
        while index < HEAD {
            array.set(index, values[index]);
            index += 1;
        }
        array
    }

    /// A copy of all its elements. Asking for another number of them does not compile.
    pub fn to_array<const N: usize>(&self) -> [T; N] {
        const { assert!(N == Self::LEN, "this array has another length") };
        ::core::array::from_fn(|index| self.get(index))
    }

    /// A copy of one element.
    ///
    /// # Panics
    ///
    /// If the index is out of bounds.
    pub const fn get(&self, index: usize) -> T {
        if index == HEAD { self.last } else { self.head[index].value }
    }

    /// Replaces one element.
    ///
    /// # Panics
    ///
    /// If the index is out of bounds.
    pub const fn set(&mut self, index: usize, value: T) {
        if index == HEAD { self.last = value } else { self.head[index].value = value }
    }
}

impl<T: Copy + ::core::fmt::Debug, const PAD: usize, const HEAD: usize> ::core::fmt::Debug
    for Trimmed<T, PAD, HEAD>
{
    fn fmt(&self, f: &mut ::core::fmt::Formatter<'_>) -> ::core::fmt::Result {
        f.debug_list().entries((0..Self::LEN).map(|index| self.get(index))).finish()
    }
}
