pub(super) use ::bytemuck::zeroed;

pub(super) const fn words<const N: usize>(bytes: &[u8]) -> [u32; N] {
    let (mut words, mut index) = ([0; N], 0);
    while index < N {
        let at = index * 4;
        words[index] = u32::from_le_bytes([bytes[at], bytes[at + 1], bytes[at + 2], bytes[at + 3]]);
        index += 1;
    }
    words
}

macro_rules! as_words {
    ($bytes:expr) => {
        &support::words::<{ $bytes.len() / 4 }>($bytes)
    };
}

pub(super) use as_words;
