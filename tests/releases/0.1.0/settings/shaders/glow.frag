#version 450
#include <palette.glsl>
#ifndef RINGS
#define RINGS 1
#endif
layout(binding = 0) uniform UBO {
    Swatch swatch;
    vec4 defined[SIZE];
    vec4 flagged[FLAGGED];
    vec4 rings[RINGS];
    vec2 centre;
    bool on;
} ubo;
layout(location = 0) out vec4 pixel;
void main() { float gloss = ubo.swatch.gloss; pixel = vec4(gloss); }
