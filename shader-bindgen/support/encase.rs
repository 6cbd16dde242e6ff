extern crate alloc;

/// encase's traits for a struct that has the shader's bytes already. `size` is WGSL's, which is the
/// stride in a `Vec`. Rust's differs from it only by padding at the end.
macro_rules! shader_type {
    ($ty:ty, size = $size:literal, alignment = $alignment:literal, suits_uniforms = $suits:literal $(,)?) => {
        impl ::encase::ShaderType for $ty {
            type ExtraMetadata = ();
            const METADATA: ::encase::private::Metadata<()> = support::metadata($alignment, $size);
            const UNIFORM_COMPAT_ASSERT: fn() = || support::assert_uniform::<Self>($suits);
        }

        impl ::encase::ShaderSize for $ty {}

        impl ::encase::internal::WriteInto for $ty {
            fn write_into<B: ::encase::internal::BufferMut>(
                &self,
                writer: &mut ::encase::internal::Writer<B>,
            ) {
                support::write_bytes(::bytemuck::bytes_of(self), $size, writer);
            }
        }

        impl ::encase::internal::ReadFrom for $ty {
            fn read_from<B: ::encase::internal::BufferRef>(
                &mut self,
                reader: &mut ::encase::internal::Reader<B>,
            ) {
                support::read_bytes(::bytemuck::bytes_of_mut(self), $size, reader);
            }
        }

        impl ::encase::internal::CreateFrom for $ty {
            fn create_from<B: ::encase::internal::BufferRef>(
                reader: &mut ::encase::internal::Reader<B>,
            ) -> Self {
                let mut value = Self::ZERO;
                ::encase::internal::ReadFrom::read_from(&mut value, reader);
                value
            }
        }
    };
}

pub(super) use shader_type;

pub(super) const fn metadata(alignment: u64, size: u64) -> ::encase::private::Metadata<()> {
    let mut metadata = ::encase::private::Metadata::from_alignment_and_size(alignment, size);
    metadata.has_uniform_min_alignment = true;
    metadata
}

pub(super) fn assert_uniform<T>(suits_uniforms: bool) {
    assert!(
        suits_uniforms,
        "`{}` cannot be in a uniform buffer, where each array has a length, and arrays and structs \
         keep to multiples of 16 bytes",
        ::core::any::type_name::<T>()
    );
}

pub(super) fn write_bytes<B: ::encase::internal::BufferMut>(
    bytes: &[u8],
    size: usize,
    writer: &mut ::encase::internal::Writer<B>,
) {
    let length = bytes.len().min(size);
    writer.write_slice(&bytes[..length]);
    writer.advance(size - length);
}

pub(super) fn read_bytes<B: ::encase::internal::BufferRef>(
    bytes: &mut [u8],
    size: usize,
    reader: &mut ::encase::internal::Reader<B>,
) {
    let length = bytes.len().min(size);
    reader.read_slice(&mut bytes[..length]);
    reader.advance(size - length);
}

/// The part of a shader's struct that precedes its runtime array.
pub trait Header: ::bytemuck::Pod {
    /// An element of that array.
    type Element: ::bytemuck::Pod + ::core::fmt::Debug + PartialEq;
    /// What WGSL aligns the whole struct to.
    const ALIGNMENT: u64;
}

/// A whole struct that ends in a runtime array, for encase.
#[derive(Clone, Debug, PartialEq)]
pub struct WithTail<H: Header> {
    /// The members before the array.
    pub header: H,
    /// The array.
    pub elements: alloc::vec::Vec<H::Element>,
}

impl<H: Header> WithTail<H> {
    /// As in WGSL, the array counts as at least one element.
    const fn size_for(len: u64) -> ::encase::internal::SizeValue {
        let len = if len == 0 { 1 } else { len };
        let end = size_of::<H>() as u64 + size_of::<H::Element>() as u64 * len;
        ::encase::internal::SizeValue::new(end.next_multiple_of(H::ALIGNMENT))
    }
}

impl<H: Header + Default> Default for WithTail<H> {
    fn default() -> Self {
        Self { header: H::default(), elements: alloc::vec::Vec::new() }
    }
}

impl<H: Header> ::encase::ShaderType for WithTail<H> {
    type ExtraMetadata = ();
    const METADATA: ::encase::private::Metadata<()> =
        metadata(H::ALIGNMENT, Self::size_for(1).get());
    const UNIFORM_COMPAT_ASSERT: fn() = || assert_uniform::<Self>(false);

    fn size(&self) -> ::core::num::NonZeroU64 {
        Self::size_for(self.elements.len() as u64).0
    }
}

impl<H: Header> ::encase::CalculateSizeFor for WithTail<H> {
    fn calculate_size_for(len: u64) -> ::core::num::NonZeroU64 {
        Self::size_for(len).0
    }
}

impl<H: Header> ::encase::internal::WriteInto for WithTail<H> {
    fn write_into<B: ::encase::internal::BufferMut>(
        &self,
        writer: &mut ::encase::internal::Writer<B>,
    ) {
        writer.write_slice(::bytemuck::bytes_of(&self.header));
        writer.write_slice(::bytemuck::cast_slice(&self.elements));
    }
}

impl<H: Header> ::encase::internal::ReadFrom for WithTail<H> {
    fn read_from<B: ::encase::internal::BufferRef>(
        &mut self,
        reader: &mut ::encase::internal::Reader<B>,
    ) {
        reader.read_slice(::bytemuck::bytes_of_mut(&mut self.header));
        self.elements.resize(reader.remaining() / size_of::<H::Element>(), zeroed());
        for element in &mut self.elements {
            reader.read_slice(::bytemuck::bytes_of_mut(element));
        }
    }
}

impl<H: Header> ::encase::internal::CreateFrom for WithTail<H> {
    fn create_from<B: ::encase::internal::BufferRef>(
        reader: &mut ::encase::internal::Reader<B>,
    ) -> Self {
        let mut value = Self { header: zeroed(), elements: alloc::vec::Vec::new() };
        ::encase::internal::ReadFrom::read_from(&mut value, reader);
        value
    }
}
