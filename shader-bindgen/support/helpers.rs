/// `array.map(|item| ...)` in a `const fn`.
macro_rules! map_array {
    ($array:expr, |$item:ident| $convert:expr $(,)?) => {{
        let (source, mut mapped, mut index) = ($array, None, 0);
        while index < source.len() {
            let $item = source[index];
            support::store(&mut mapped, &source, index, $convert);
            index += 1;
        }
        mapped.unwrap()
    }};
}

pub(super) use map_array;

/// Sets one element of an array as long as `_like`, which the first element creates.
pub(super) const fn store<T, U: Copy, const N: usize>(
    array: &mut Option<[U; N]>,
    _like: &[T; N],
    index: usize,
    value: U,
) {
    match array {
        Some(array) => array[index] = value,
        None => *array = Some([value; N]),
    }
}

pub(super) const fn pad<T: Copy, const PAD: usize, const N: usize>(
    values: [T; N],
) -> [Padded<T, PAD>; N] {
    use super::support;
    map_array!(values, |value| Padded::new(value))
}

pub(super) fn unpad<T: Copy, const PAD: usize, const N: usize>(
    values: [Padded<T, PAD>; N],
) -> [T; N] {
    values.map(|padded| padded.value)
}

pub(super) const fn transpose<T: Copy, const M: usize, const N: usize>(
    vectors: [[T; M]; N],
) -> [[T; N]; M] {
    let (mut transposed, mut index) = ([[vectors[0][0]; N]; M], 0);
    while index < M * N {
        transposed[index % M][index / M] = vectors[index / M][index % M];
        index += 1;
    }
    transposed
}

pub(super) fn view<T: ::bytemuck::Pod>(bytes: &[u8]) -> Result<&T, ViewError> {
    let bytes = bytes.get(..size_of::<T>()).ok_or(ViewError::TOO_SHORT)?;
    ::bytemuck::try_from_bytes(bytes).map_err(|_| ViewError::MISALIGNED)
}

pub(super) fn view_mut<T: ::bytemuck::Pod>(bytes: &mut [u8]) -> Result<&mut T, ViewError> {
    let bytes = bytes.get_mut(..size_of::<T>()).ok_or(ViewError::TOO_SHORT)?;
    ::bytemuck::try_from_bytes_mut(bytes).map_err(|_| ViewError::MISALIGNED)
}

pub(super) fn debug(
    f: &mut ::core::fmt::Formatter<'_>,
    name: &str,
    fields: &[(&str, &dyn ::core::fmt::Debug)],
) -> ::core::fmt::Result {
    let mut output = f.debug_struct(name);
    for (name, value) in fields {
        output.field(name, value);
    }
    output.finish()
}

/// The size of a type that must be `Pod`.
pub(super) const fn size_of_pod<T: ::bytemuck::Pod>() -> usize {
    size_of::<T>()
}

/// The size of the field that `read` reads.
pub(super) const fn size_of_field<T, F>(_read: fn(&T) -> F) -> usize {
    size_of::<F>()
}
