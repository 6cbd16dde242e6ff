#version 460
#extension GL_EXT_ray_tracing : require
layout(shaderRecordEXT) buffer Surface { vec3 tint; };
void main() {}
