//! The layouts in which `types` can give a header's structs.

use super::{Builder, choices::choice};

choice! {
    /// A rule by which the members of a struct are placed in memory.
    pub enum BlockLayout {
        /// As in GLSL's uniform blocks.
        Std140 = "std140",
        /// As in GLSL's storage blocks.
        Std430 = "std430",
        /// Every scalar is aligned to its own size, and nothing else is.
        Scalar = "scalar",
    }
}

/// What `types` says of a file.
#[derive(Clone, Copy, Debug)]
#[cfg_attr(feature = "reload", derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct TypesRule {
    /// `None` is the language's own for storage buffers.
    pub layout: Option<BlockLayout>,
}

/// # Input
impl Builder {
    /// As [`types`](Self::types), with the structs laid out by this rule.
    ///
    /// WGSL has only its own layout, and HLSL needs DXC for another.
    pub fn types_with_layout(mut self, glob: impl Into<String>, layout: BlockLayout) -> Self {
        self.0.input.types.add(glob, TypesRule { layout: Some(layout) });
        self
    }
}
