//! What only the source of a shader for OpenGL can say.

use spirv_reflect_core::{Descriptor, Module};
use std::collections::{HashMap, HashSet};

/// Each by its name in OpenGL.
#[derive(Clone, Default)]
pub(crate) struct OpenGlSource {
    /// The bindings that it states. Its module has none.
    pub bindings: HashMap<String, u32>,
    /// What it states a location for. Any other location in its module is made up.
    pub located: HashSet<String>,
    /// The blocks whose offsets the driver chooses.
    pub blocks_without_layout: HashSet<String>,
}

/// OpenGL knows a block by the block's name, and not by its variable's.
pub(crate) fn name_in_opengl<'m>(
    descriptor: &'m Descriptor<'_>,
    module: &'m Module<'_>,
) -> &'m str {
    module.as_struct(descriptor.ty).map_or(&descriptor.name, |block| &block.name)
}
