/// A field type that can feed a vertex input whose lanes are of type `Lane`.
#[diagnostic::on_unimplemented(
    message = "a field of type `{Self}` cannot feed a vertex input of `{Lane}`",
    note = "change the field, or name its format with `VertexBuffer::format` in build.rs"
)]
pub(super) trait Feeds<Lane> {
    const FORMAT: Format;
}

/// The format of the field that `read` reads.
pub(super) const fn format_of<Lane, T, F: Feeds<Lane>>(_read: fn(&T) -> F) -> Format {
    F::FORMAT
}

/// `format`, once the field that `read` reads is known to be `size` bytes long.
pub(super) const fn checked_format<T, F>(format: Format, size: usize, read: fn(&T) -> F) -> Format {
    assert!(size_of_field(read) == size, "a vertex field is not as large as its format needs");
    format
}
