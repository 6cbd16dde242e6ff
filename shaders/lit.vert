#version 450
#extension GL_GOOGLE_include_directive : require
#include "camera.glsl"

layout(push_constant) uniform Draw {
    // Turns every instance about its centre.
    mat3 spin;
} draw;

layout(location = 0) in vec3 position;
layout(location = 1) in vec3 normal;
layout(location = 2) in vec2 uv;
layout(location = 3) in vec3 center;
layout(location = 4) in float size;
layout(location = 5) in vec3 color;

layout(location = 0) out vec3 world_position;
layout(location = 1) out vec3 world_normal;
layout(location = 2) out vec2 surface_uv;
layout(location = 3) out vec3 surface_color;

void main() {
    world_position = center + draw.spin * position * size;
    world_normal = draw.spin * normal;
    surface_uv = uv;
    surface_color = color;
    gl_Position = camera.world_to_clip * vec4(world_position, 1.0);
}
