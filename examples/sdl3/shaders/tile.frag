#version 450
layout(location = 0) in vec2 uv;
layout(location = 0) out vec4 pixel;

layout(set = 2, binding = 0) uniform sampler2D board;
layout(set = 2, binding = 1) readonly buffer Glow { vec4 color; } glow;
layout(set = 3, binding = 0) uniform Look { vec3 tint; float opacity; } look;

void main() {
    pixel = vec4(texture(board, uv).rgb * look.tint, look.opacity) + glow.color;
}
