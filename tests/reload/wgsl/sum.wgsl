const SCALE = {{scale:2.0|0.5|3.25}};
struct Terms { {{terms:first: f32, second: f32|first: f32, second: f32,|!second: f32, first: f32}} }
@group(0) @binding(5) var<storage, {{access:read| read|!read_write}}> terms: Terms;
@group(0) @binding(6) var<storage, read_write> results: array<{{element:f32| f32|!vec2f}}>;
@compute @workgroup_size({{size:4|2 * 2|!8}})
fn {{adder:add|total}}(@builtin(local_invocation_index) index: u32) {
    results[index] += {{term:terms.first|terms.second|terms.first * terms.second|?terms.third}} * SCALE;
}
