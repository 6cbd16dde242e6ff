import super::{lamp, sun::Light};
@group(1) @binding(0) var<storage, read_write> out: vec3f;
@group(1) @binding(1) var<uniform> daylight: Light;
@group(1) @binding(3) var<uniform> spare: vec4f;
@compute @workgroup_size(lamp::lanes2) fn main2() {
    let view = 2.0;
    out = super::view::view.eye * view * lamp::saturate(saturate(daylight.direction.x));
}
