// Each permutation has its own code, and one of them needs a feature.
@if(HALF) enable f16;
@group(0) @binding(0) var<storage, read_write> out: f32;
@compute @workgroup_size(1) fn main() {
    @if(HALF) { out = f32(0.5h); }
    @if(!HALF) { out = 1.0; }
}
