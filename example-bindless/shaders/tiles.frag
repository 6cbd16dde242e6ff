#version 460
#extension GL_GOOGLE_include_directive : require
#include "frame.glsl"

layout(location = 0) in vec2 uv;
layout(location = 1) flat in uint texture_index;
layout(location = 0) out vec4 pixel;

void main() {
    vec4 color = texel(texture_index, uv);
#ifdef ALPHA_TEST
    if (color.a < 0.5) discard;
#endif
    pixel = vec4(color.rgb, 1.0);
}
