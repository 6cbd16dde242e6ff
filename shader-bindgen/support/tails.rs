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
