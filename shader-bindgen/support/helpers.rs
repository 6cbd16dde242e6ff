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

/// Shows a struct. `names` has its own name and then its fields', with spaces between them.
pub(super) fn debug(
    f: &mut ::core::fmt::Formatter<'_>,
    names: &str,
    values: &[&dyn ::core::fmt::Debug],
) -> ::core::fmt::Result {
    let mut names = names.split_ascii_whitespace();
    let mut next_name = || names.next().unwrap_or_default();
    let mut output = f.debug_struct(next_name());
    for value in values {
        output.field(next_name(), value);
    }
    output.finish()
}

/// Copies of a struct's fields. rustc checks a tuple of them faster than a slice of references.
pub(super) trait Values {
    /// As [`debug`].
    fn debug(self, f: &mut ::core::fmt::Formatter<'_>, names: &str) -> ::core::fmt::Result;
}

macro_rules! values {
    ($(($($ty:ident $index:tt),*))*) => {$(
        impl<$($ty: ::core::fmt::Debug),*> Values for ($($ty,)*) {
            fn debug(self, f: &mut ::core::fmt::Formatter<'_>, names: &str) -> ::core::fmt::Result {
                debug(f, names, &[$(&self.$index),*])
            }
        }
    )*};
}

values! {
    (A 0)
    (A 0, B 1)
    (A 0, B 1, C 2)
    (A 0, B 1, C 2, D 3)
    (A 0, B 1, C 2, D 3, E 4)
    (A 0, B 1, C 2, D 3, E 4, F 5)
}

/// Stops the build at the caller's line, which names the field. It costs rustc less than `assert!`.
#[track_caller]
pub(super) const fn assert_offset(in_rust: usize, in_shader: usize) {
    assert!(in_rust == in_shader, "assertion failed: the shader has this field at another offset");
}

/// Stops the build at the caller's line, which names the type.
#[track_caller]
pub(super) const fn assert_size(in_rust: usize, in_shader: usize) {
    assert!(in_rust == in_shader, "assertion failed: the shader gives this another size");
}

/// The size of a type that must be `Pod`.
pub(super) const fn size_of_pod<T: ::bytemuck::Pod>() -> usize {
    size_of::<T>()
}

/// The size of the field that `read` reads.
pub(super) const fn size_of_field<T, F>(_read: fn(&T) -> F) -> usize {
    size_of::<F>()
}
