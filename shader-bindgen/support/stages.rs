/// One stage of a pipeline.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Stage {
    /// Which stage it is.
    pub stage: Stages,
    /// Its SPIR-V.
    pub code: &'static [u32],
    /// Its entry point.
    pub entry_point: &'static ::core::ffi::CStr,
    pub(super) _private: (),
}

/// One location of a vertex stage, and where a vertex buffer holds it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct VertexAttribute {
    /// The shader's location.
    pub location: u32,
    /// The format in the buffer.
    pub format: Format,
    /// Bytes from the start of the buffer's element.
    pub offset: u32,
    _private: (),
}

impl VertexAttribute {
    pub(super) const fn new(location: u32, format: Format, offset: usize) -> Self {
        Self { location, format, offset: offset as u32, _private: () }
    }
}

/// The layout of a vertex buffer.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct VertexBuffer {
    /// The slot that it is bound to.
    pub binding: u32,
    /// Bytes from one element to the next.
    pub stride: u32,
    /// Whether it has an element for each instance, rather than for each vertex.
    pub per_instance: bool,
    /// What each element holds.
    pub attributes: &'static [VertexAttribute],
    pub(super) _private: (),
}

/// An output of a fragment stage.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct FragmentOutput {
    /// The colour attachment that it writes.
    pub location: u32,
    /// Its index for dual-source blending.
    pub index: u32,
    /// The format that would hold it exactly. The attachment's may be narrower.
    pub format: Format,
    pub(super) _private: (),
}

/// Where specialization data holds one constant.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct SpecializationEntry {
    /// The constant's id.
    pub id: u32,
    /// Its offset in the data.
    pub offset: u32,
    /// Its size in bytes.
    pub size: u32,
    pub(super) _private: (),
}

/// How many workgroups of this size cover `items` invocations, rounding up.
///
/// # Panics
///
/// If the size is 0 along an axis.
pub const fn workgroups_for(size: [u32; 3], items: [u32; 3]) -> [u32; 3] {
    [items[0].div_ceil(size[0]), items[1].div_ceil(size[1]), items[2].div_ceil(size[2])]
}

/// As [`workgroups_for`], but `None` unless the workgroups cover `items` exactly.
///
/// # Panics
///
/// If the size is 0 along an axis.
pub const fn exact_workgroups_for(size: [u32; 3], items: [u32; 3]) -> Option<[u32; 3]> {
    match [items[0] % size[0], items[1] % size[1], items[2] % size[2]] {
        [0, 0, 0] => Some(workgroups_for(size, items)),
        _ => None,
    }
}

/// Copies `bytes` into `data` at `offset`.
pub(super) const fn put(data: &mut [u8], offset: usize, bytes: &[u8]) {
    let mut index = 0;
    while index < bytes.len() {
        data[offset + index] = bytes[index];
        index += 1;
    }
}
