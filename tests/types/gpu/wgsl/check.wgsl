struct Light { range: f32, color: vec3f, @size(16) weights: array<f32, 2>, uv: mat2x2f }
// No buffer holds it, so the shader reads one as words.
struct Unused { id: u32, @align(16) place: vec2f }
const MOST = 4u;

@group(0) @binding(0) var<storage> lights: array<Light>;
@group(0) @binding(1) var<storage> words: array<f32>;
@group(0) @binding(2) var<storage, read_write> seen: array<vec4f>;

@compute @workgroup_size(1)
fn main() {
    let light = lights[1];
    seen[0] = vec4f(light.range, light.color.z, light.weights[1], light.uv[1][0]);
    seen[1] = vec4f(words[12], words[13], f32(MOST), 0);
}
