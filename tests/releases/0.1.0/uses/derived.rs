// Uses `output/derived.rs`, in a crate under `forbid(unsafe_code)`.

use super::shaders::*;

pub fn main() {
    let mut view = forward::View { fog: true.into(), ..Default::default() };
    view.gains[1].set(2.0);
    assert!(view.fog.get() && view.gains[1].get() == 2.0);
    let words: &[u32] = bytemuck::cast_slice(bytemuck::bytes_of(&view));
    assert_eq!((words.len(), words[68], words[72]), (76, 2_f32.to_bits(), 1));

    let blend = post::mix::Blend { bias: [half::f16::ONE; 2], ..post::mix::Blend::ZERO };
    assert_eq!(bytemuck::cast::<_, [u32; 6]>(blend), [0, 0, 0x3c00_3c00, 0, 0, 0]);
}
