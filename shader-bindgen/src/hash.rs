//! A content hash that is the same on every machine and Rust version.

use std::hash::Hasher;

const PRIME: u64 = 0x0000_0100_0000_01b3;

/// 64-bit FNV-1a.
#[derive(Clone, Copy)]
pub(crate) struct Hash(pub u64);

impl Hash {
    pub const NEW: Self = Self(0xcbf2_9ce4_8422_2325);

    /// Adds one field. Its length takes part, so that neighbours cannot trade bytes.
    pub fn add(mut self, bytes: &[u8]) -> Self {
        self.write(bytes);
        Self((self.0 ^ bytes.len() as u64).wrapping_mul(PRIME))
    }

    pub fn add_number(self, number: u64) -> Self {
        self.add(&number.to_le_bytes())
    }
}

impl Default for Hash {
    fn default() -> Self {
        Self::NEW
    }
}

/// For maps only: what `std::hash::Hash` writes differs between machines.
impl Hasher for Hash {
    fn write(&mut self, bytes: &[u8]) {
        let mut index = 0;
        while index < bytes.len() {
            self.0 = (self.0 ^ bytes[index] as u64).wrapping_mul(PRIME);
            index += 1;
        }
    }

    fn write_u64(&mut self, number: u64) {
        self.0 = (self.0 ^ number).wrapping_mul(PRIME);
        self.0 ^= self.0 >> 32;
    }

    fn write_usize(&mut self, number: usize) {
        self.write_u64(number as u64);
    }

    fn finish(&self) -> u64 {
        self.0
    }
}
