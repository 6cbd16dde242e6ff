// Sizes by WGSL's rules, none of them rounded as a std140 block is.
struct Pair { a: f32, b: f32 }
struct Wide { @size(40) a: f32 }
struct Aligned { @align(32) a: f32 }
@group(0) @binding(0) var<uniform> three: vec3f;
@group(0) @binding(1) var<uniform> pair: Pair;
@group(0) @binding(2) var<uniform> narrow: mat3x2f;
@group(0) @binding(3) var<uniform> wide: Wide;
@group(0) @binding(4) var<storage> aligned: Aligned;
@group(0) @binding(5) var<storage, read_write> points: array<vec3f>;
@compute @workgroup_size(1) fn main() { points[0] = three * pair.a * narrow[0].x * wide.a * aligned.a; }
