/// What this module needs of bytemuck, for a crate that does not depend on it. In one that does,
/// the structs implement bytemuck's traits instead.
pub mod plain_data {
    /// A type of which all zeroes are a value.
    ///
    /// # Safety
    ///
    /// They must be.
    pub unsafe trait Zeroable: Sized {}

    /// A type without gaps, of which any bytes are a value.
    ///
    /// # Safety
    ///
    /// It must be such a type.
    pub unsafe trait Pod: Zeroable + Copy + 'static {}

    macro_rules! numbers {
        ($($ty:ty)*) => {$(
            // SAFETY: any bits are a number.
            unsafe impl Zeroable for $ty {}
            unsafe impl Pod for $ty {}
        )*};
    }

    numbers!(u8 u16 u32 u64 i8 i16 i32 i64 f32 f64);

    // SAFETY: an array has no gaps between its elements.
    unsafe impl<T: Zeroable, const N: usize> Zeroable for [T; N] {}
    unsafe impl<T: Pod, const N: usize> Pod for [T; N] {}

    pub(in super::super) fn cast_slice<T: Pod>(values: &[T]) -> &[u8] {
        // SAFETY: `T` has no gaps, so every byte is initialised.
        unsafe { ::core::slice::from_raw_parts(values.as_ptr().cast(), size_of_val(values)) }
    }

    pub(in super::super) fn bytes_of<T: Pod>(value: &T) -> &[u8] {
        cast_slice(::core::slice::from_ref(value))
    }

    pub(in super::super) fn bytes_of_mut<T: Pod>(value: &mut T) -> &mut [u8] {
        let start = ::core::ptr::from_mut(value).cast();
        // SAFETY: every byte is initialised, and any bytes are a `T`.
        unsafe { ::core::slice::from_raw_parts_mut(start, size_of::<T>()) }
    }

    pub(in super::super) fn try_cast_slice<T: Pod>(bytes: &[u8]) -> Result<&[T], ()> {
        // SAFETY: any bytes are a `T`.
        if let ([], values, []) = unsafe { bytes.align_to() } { Ok(values) } else { Err(()) }
    }

    pub(in super::super) fn try_cast_slice_mut<T: Pod>(bytes: &mut [u8]) -> Result<&mut [T], ()> {
        // SAFETY: any bytes are a `T`, and a `T` leaves none uninitialised.
        if let ([], values, []) = unsafe { bytes.align_to_mut() } { Ok(values) } else { Err(()) }
    }

    pub(in super::super) fn try_from_bytes<T: Pod>(bytes: &[u8]) -> Result<&T, ()> {
        try_cast_slice(bytes)?.first().ok_or(())
    }

    pub(in super::super) fn try_from_bytes_mut<T: Pod>(bytes: &mut [u8]) -> Result<&mut T, ()> {
        try_cast_slice_mut(bytes)?.first_mut().ok_or(())
    }
}
