#import "shaders/cell.wgsl"::Cell

const WORKGROUP_WIDTH: u32 = 2;

struct Ramp {
    start: vec3f,
    step: vec3f,
}

@group(0) @binding(0) var<uniform> ramp: Ramp;
@group(0) @binding(1) var<storage, read_write> cells: array<Cell>;

@compute @workgroup_size(WORKGROUP_WIDTH)
fn main(@builtin(global_invocation_id) id: vec3u) {
    cells[id.x].color = ramp.start + ramp.step * f32(id.x);
}
