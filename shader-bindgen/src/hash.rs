//! A content hash that is the same on every machine and Rust version.

/// 64-bit FNV-1a.
#[derive(Clone, Copy)]
pub(crate) struct Hash(pub u64);

impl Hash {
    pub const NEW: Self = Self(0xcbf2_9ce4_8422_2325);

    /// Adds one field. Its length takes part, so that neighbours cannot trade bytes.
    pub fn add(self, bytes: &[u8]) -> Self {
        const PRIME: u64 = 0x0000_0100_0000_01b3;
        let (mut state, mut index) = (self.0, 0);
        while index < bytes.len() {
            state = (state ^ bytes[index] as u64).wrapping_mul(PRIME);
            index += 1;
        }
        Self((state ^ bytes.len() as u64).wrapping_mul(PRIME))
    }

    pub fn add_number(self, number: u64) -> Self {
        self.add(&number.to_le_bytes())
    }
}
