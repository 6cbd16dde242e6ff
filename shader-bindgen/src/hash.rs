//! A content hash that is the same on every machine and Rust version.

use fnv::FnvHasher;
use std::hash::Hasher;

/// 64-bit FNV-1a. Stored records hold these values, so they must never change.
#[derive(Clone, Copy)]
pub(crate) struct Hash(pub u64);

impl Hash {
    pub const NEW: Self = Self(0xcbf2_9ce4_8422_2325);

    /// Adds one field. Its length takes part, so that neighbours cannot trade bytes.
    pub fn add(self, bytes: &[u8]) -> Self {
        let mut hasher = FnvHasher::with_key(self.0);
        hasher.write(bytes);
        // The whole length goes in as one round, which a zero byte completes.
        let mut hasher = FnvHasher::with_key(hasher.finish() ^ bytes.len() as u64);
        hasher.write(&[0]);
        Self(hasher.finish())
    }

    pub fn add_number(self, number: u64) -> Self {
        self.add(&number.to_le_bytes())
    }
}
