#import bevy_sprite::mesh2d_vertex_output::VertexOutput
#import "shaders/cell.wgsl"::{Cell, CELL_COUNT}

struct Look {
    gain: f32,
    tint: vec3f,
}

@group(#{MATERIAL_BIND_GROUP}) @binding(0) var<uniform> look: Look;
@group(#{MATERIAL_BIND_GROUP}) @binding(1) var<storage> cells: array<Cell>;
@group(#{MATERIAL_BIND_GROUP}) @binding(2) var paper: texture_2d<f32>;
@group(#{MATERIAL_BIND_GROUP}) @binding(3) var paper_sampler: sampler;

@fragment
fn fragment(mesh: VertexOutput) -> @location(0) vec4f {
    let cell = cells[u32(mesh.uv.x * f32(CELL_COUNT))];
    let color = cell.color * cell.brightness * look.gain + look.tint;
    return vec4f(color, 1.0) * textureSample(paper, paper_sampler, mesh.uv);
}
