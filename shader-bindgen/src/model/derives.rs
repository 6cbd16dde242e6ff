//! What generated structs and enums derive.

/// What structs derive besides the standard traits.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Derives {
    /// The user's, by path.
    pub extra: Vec<String>,
    /// `Pod` is derived, not implemented.
    pub pod: bool,
    /// Where that derive finds bytemuck, if the user has moved it.
    pub bytemuck_path: Option<String>,
    /// One of them is serde's, which must be told to skip gaps.
    pub has_serde: bool,
    /// One of them is Bevy's `Reflect`, which must be told the same.
    pub has_reflect: bool,
}
