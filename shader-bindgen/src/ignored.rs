//! A field that comparisons skip.

use std::hash::{Hash, Hasher};

/// Equal to every other, so that derived traits see only what identifies a value.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Ignored<T>(pub T);

impl<T> PartialEq for Ignored<T> {
    fn eq(&self, _: &Self) -> bool {
        true
    }
}

impl<T> Eq for Ignored<T> {}

impl<T> Hash for Ignored<T> {
    fn hash<H: Hasher>(&self, _: &mut H) {}
}
