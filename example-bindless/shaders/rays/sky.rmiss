#version 460
#extension GL_EXT_ray_tracing : require
#extension GL_GOOGLE_include_directive : require
#include "surface.glsl"

layout(shaderRecordEXT, std430) buffer Sky { vec3 color; } sky;
layout(location = 0) rayPayloadInEXT Surface found;

void main() {
    found = Surface(sky.color, vec3(0.0), -1.0);
}
