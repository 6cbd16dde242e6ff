#version 460
#extension GL_EXT_ray_tracing : require
#extension GL_GOOGLE_include_directive : require
#include "ball.glsl"
#include "surface.glsl"

layout(location = 0) rayPayloadInEXT Surface found;

void main() {
    vec3 at = gl_WorldRayOriginEXT + gl_WorldRayDirectionEXT * gl_HitTEXT;
    found = Surface(ball.color, normalize(at - ball.center), gl_HitTEXT);
}
