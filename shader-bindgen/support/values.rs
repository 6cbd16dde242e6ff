/// A matrix that the shader stores as its rows.
///
/// It neither derefs to its array nor converts from one, so code that was written for the other
/// order does not compile.
#[repr(transparent)]
#[derive(Clone, Copy, Debug, Default, PartialEq)]
// derives of RowMajor
pub struct RowMajor<Rows>(pub Rows);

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
