#version 450
#include "lib/view.glsl"
layout(push_constant) uniform Draw { vec2 shift; float scale; } draw;
layout(location = 0) in vec3 position;
layout(location = 1) in vec4 color;
layout(location = 2) in mat2 turn;
layout(location = 0) out vec4 shade;
void main() {
    gl_Position = view.clip * vec4(turn * position.xy * draw.scale + draw.shift, position.z, 1.0);
    shade = color;
}
