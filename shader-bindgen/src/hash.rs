//! A content hash that is the same on every machine and Rust version.

const PRIME: u64 = 0x0000_0100_0000_01b3;

/// 64-bit FNV-1a.
#[derive(Clone, Copy)]
pub(crate) struct Hash(pub u64);

impl Hash {
    pub const NEW: Self = Self(0xcbf2_9ce4_8422_2325);

    /// Adds one field. Its length takes part, so that neighbours cannot trade bytes.
    pub fn add(self, bytes: &[u8]) -> Self {
        let mix = |hash: u64, value: u64| (hash ^ value).wrapping_mul(PRIME);
        Self(mix(
            bytes.iter().fold(self.0, |hash, &byte| mix(hash, byte.into())),
            bytes.len() as u64,
        ))
    }

    pub fn add_number(self, number: u64) -> Self {
        self.add(&number.to_le_bytes())
    }
}
