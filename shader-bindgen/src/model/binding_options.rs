//! How the app keeps and updates a binding's descriptors.

use spirv_reflect_core::DescriptorKind;

#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct BindingOptions {
    pub is_bindless: bool,
    /// Asked for by itself. A bindless array gets it wherever it needs it.
    pub updates_after_bind: bool,
    pub updates_while_pending: bool,
    pub has_variable_count: bool,
    pub has_immutable_samplers: bool,
    /// Its set is pushed rather than allocated.
    pub is_pushed: bool,
    /// Its pipeline takes descriptors from buffers.
    pub is_in_buffer: bool,
    /// If it is part of a compiler's descriptor heap, the kinds that shaders take from it, sorted.
    pub heap_kinds: Vec<DescriptorKind>,
}

impl BindingOptions {
    /// Each descriptor may be of another kind.
    pub fn is_mutable(&self) -> bool {
        self.heap_kinds.len() > 1
    }

    /// Descriptors in a buffer can be updated after binding without asking.
    pub fn needs_update_after_bind(&self) -> bool {
        self.updates_after_bind || self.is_bindless && !self.is_in_buffer
    }

    /// All that either asks for.
    pub fn union(&self, other: &Self) -> Self {
        let mut heap_kinds = [&self.heap_kinds[..], &other.heap_kinds].concat();
        heap_kinds.sort();
        heap_kinds.dedup();
        Self {
            is_bindless: self.is_bindless || other.is_bindless,
            updates_after_bind: self.updates_after_bind || other.updates_after_bind,
            updates_while_pending: self.updates_while_pending || other.updates_while_pending,
            has_variable_count: self.has_variable_count || other.has_variable_count,
            has_immutable_samplers: self.has_immutable_samplers || other.has_immutable_samplers,
            is_pushed: self.is_pushed || other.is_pushed,
            is_in_buffer: self.is_in_buffer || other.is_in_buffer,
            heap_kinds,
        }
    }
}
