#version 450
#include "lib/view.glsl"
layout(set = 1, binding = 0) uniform texture2D albedo;
layout(set = 1, binding = 1) uniform sampler blend;
layout(set = 1, binding = 2) uniform texture2D shadow;
layout(set = 1, binding = 3) uniform sampler compare;
layout(location = 0) in vec4 shade;
layout(location = 0) out vec4 pixel;
void main() {
    pixel = shade * texture(sampler2D(albedo, blend), shade.xy) * view.lamps[1].reach;
}
