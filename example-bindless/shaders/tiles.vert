#version 460
#extension GL_GOOGLE_include_directive : require
#include "tile.glsl"

layout(push_constant) uniform Batch { Tiles visible; } batch;
layout(location = 0) out vec2 uv;
layout(location = 1) flat out uint texture_index;

void main() {
    Tile tile = batch.visible.tiles[gl_InstanceIndex];
    uv = vec2(gl_VertexIndex & 1, gl_VertexIndex >> 1);
    texture_index = tile.texture_index;
    gl_Position = vec4(tile.center + (uv - 0.5) * tile.side, 0.0, 1.0);
}
