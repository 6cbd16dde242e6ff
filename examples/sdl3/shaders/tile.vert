#version 450
layout(location = 0) in vec2 corner;
layout(location = 1) in float left;
layout(location = 0) out vec2 uv;

layout(set = 1, binding = 0) uniform Tile { vec2 size; } tile;

void main() {
    uv = corner;
    gl_Position = vec4(left + corner.x * tile.size.x, 1 - corner.y * tile.size.y, 0, 1);
}
