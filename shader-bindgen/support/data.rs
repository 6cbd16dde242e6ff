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

/// A matrix that the shader stores as its rows.
///
/// It neither derefs to its array nor converts from one, so code that was written for the other
/// order does not compile.
#[repr(transparent)]
#[derive(Clone, Copy, Debug, Default, PartialEq)]
// derives of RowMajor
pub struct RowMajor<Rows>(pub Rows);

/// A header `H` and a runtime array of `E` after it. Only names a buffer's contents.
pub struct Tail<H, E>(::core::marker::PhantomData<H>, [E]);

impl<H, E> Tail<H, E> {
    /// The bytes that the header and `len` elements take, or `None` on overflow.
    pub const fn size_for(len: usize) -> Option<usize> {
        match size_of::<E>().checked_mul(len) {
            Some(elements) => elements.checked_add(size_of::<H>()),
            None => None,
        }
    }
}

impl<H: ::bytemuck::Pod, E: ::bytemuck::Pod> Tail<H, E> {
    /// Views bytes as the header and as many whole elements as follow it.
    ///
    /// # Errors
    ///
    /// If the bytes are misaligned, or too few for the header.
    pub fn split(bytes: &[u8]) -> Result<(&H, &[E]), ViewError> {
        let (header, rest) = bytes.split_at_checked(size_of::<H>()).ok_or(ViewError::TOO_SHORT)?;
        let whole = rest.len() - rest.len() % size_of::<E>();
        let elements = ::bytemuck::try_cast_slice(&rest[..whole]);
        Ok((view(header)?, elements.map_err(|_| ViewError::MISALIGNED)?))
    }

    /// As [`split`](Self::split), for writing.
    ///
    /// # Errors
    ///
    /// If the bytes are misaligned, or too few for the header.
    pub fn split_mut(bytes: &mut [u8]) -> Result<(&mut H, &mut [E]), ViewError> {
        let (header, rest) =
            bytes.split_at_mut_checked(size_of::<H>()).ok_or(ViewError::TOO_SHORT)?;
        let whole = rest.len() - rest.len() % size_of::<E>();
        let elements = ::bytemuck::try_cast_slice_mut(&mut rest[..whole]);
        Ok((view_mut(header)?, elements.map_err(|_| ViewError::MISALIGNED)?))
    }
}

impl<H, E> ::core::fmt::Debug for Tail<H, E> {
    fn fmt(&self, f: &mut ::core::fmt::Formatter<'_>) -> ::core::fmt::Result {
        f.write_str("Tail")
    }
}

/// Why bytes cannot be viewed as a struct.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct ViewError(&'static str);

impl ViewError {
    /// There are too few bytes.
    pub const TOO_SHORT: Self = Self("there are too few bytes for the struct");
    /// The bytes are not aligned for the struct.
    pub const MISALIGNED: Self = Self("the bytes are not aligned for the struct");
}

impl ::core::fmt::Display for ViewError {
    fn fmt(&self, f: &mut ::core::fmt::Formatter<'_>) -> ::core::fmt::Result {
        f.write_str(self.0)
    }
}

impl ::core::error::Error for ViewError {}

/// The device address of a `T`: a buffer reference.
#[repr(transparent)]
// derives of DevicePtr
pub struct DevicePtr<T: ?Sized> {
    /// Two halves, because scalar layouts align an address to only 4 bytes.
    address: [u32; 2],
    pointee: ::core::marker::PhantomData<fn(&T)>,
}

impl<T: ?Sized> DevicePtr<T> {
    /// Address 0.
    pub const NULL: Self = Self::new(0);

    /// From an address that `vkGetBufferDeviceAddress` gave.
    pub const fn new(address: u64) -> Self {
        let address = [address as u32, (address >> 32) as u32];
        Self { address, pointee: ::core::marker::PhantomData }
    }

    /// The address.
    pub const fn address(self) -> u64 {
        self.address[0] as u64 | (self.address[1] as u64) << 32
    }
}

impl<T: ?Sized> Clone for DevicePtr<T> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<T: ?Sized> Copy for DevicePtr<T> {}

impl<T: ?Sized> Default for DevicePtr<T> {
    fn default() -> Self {
        Self::NULL
    }
}

impl<T: ?Sized> PartialEq for DevicePtr<T> {
    fn eq(&self, other: &Self) -> bool {
        self.address == other.address
    }
}

impl<T: ?Sized> ::core::fmt::Debug for DevicePtr<T> {
    fn fmt(&self, f: &mut ::core::fmt::Formatter<'_>) -> ::core::fmt::Result {
        write!(f, "DevicePtr({:#x})", self.address())
    }
}

/// A 16-bit float, as its bits.
#[repr(transparent)]
#[derive(Clone, Copy, Debug, Default, PartialEq)]
// derives of F16
pub struct F16(u16);

impl F16 {
    /// From IEEE 754 bits.
    pub const fn from_bits(bits: u16) -> Self {
        Self(bits)
    }

    /// Its IEEE 754 bits.
    pub const fn to_bits(self) -> u16 {
        self.0
    }
}

/// A shader's `bool`: four bytes, true unless 0.
#[repr(transparent)]
#[derive(Clone, Copy, Default, PartialEq)]
// derives of Bool32
pub struct Bool32(u32);

impl Bool32 {
    /// 0.
    pub const FALSE: Self = Self(0);
    /// 1.
    pub const TRUE: Self = Self(1);

    /// From a `bool`.
    pub const fn new(value: bool) -> Self {
        Self(value as u32)
    }

    /// As a `bool`.
    pub const fn get(self) -> bool {
        self.0 != 0
    }
}

impl From<bool> for Bool32 {
    fn from(value: bool) -> Self {
        Self::new(value)
    }
}

impl From<Bool32> for bool {
    fn from(value: Bool32) -> Self {
        value.get()
    }
}

impl ::core::fmt::Debug for Bool32 {
    fn fmt(&self, f: &mut ::core::fmt::Formatter<'_>) -> ::core::fmt::Result {
        self.get().fmt(f)
    }
}
