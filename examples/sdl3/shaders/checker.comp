#version 450
layout(local_size_x = 4, local_size_y = 2) in;

layout(set = 1, binding = 0, rgba8) writeonly uniform image2D board;
layout(set = 2, binding = 0) uniform Squares {
    uint side; // In texels.
    vec4 colors[2];
} squares;

void main() {
    uvec2 square = gl_GlobalInvocationID.xy / squares.side;
    imageStore(board, ivec2(gl_GlobalInvocationID.xy), squares.colors[(square.x + square.y) % 2]);
}
