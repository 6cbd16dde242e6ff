/// What a byte-address buffer holds: plain data of any type, at any offset.
#[derive(Debug)]
pub struct AnyBytes([u8]);

impl Buffer<AnyBytes> {
    /// The bytes to upload, from values of any type.
    pub fn bytes<T: ::bytemuck::Pod>(self, values: &[T]) -> &[u8] {
        ::bytemuck::cast_slice(values)
    }
}
