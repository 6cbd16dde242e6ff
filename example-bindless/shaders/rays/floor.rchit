#version 460
#extension GL_EXT_ray_tracing : require
#extension GL_GOOGLE_include_directive : require
#include "../frame.glsl"
#include "surface.glsl"

layout(shaderRecordEXT, std430) buffer Floor { uint texture_index; float repeats; } ground;
layout(location = 0) rayPayloadInEXT Surface found;

void main() {
    vec3 at = gl_WorldRayOriginEXT + gl_WorldRayDirectionEXT * gl_HitTEXT;
    vec3 color = texel(ground.texture_index, at.xz * ground.repeats).rgb;
    found = Surface(color, vec3(0.0, 1.0, 0.0), gl_HitTEXT);
}
