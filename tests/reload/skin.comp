#version 460
#extension GL_GOOGLE_include_directive : require
#extension GL_EXT_buffer_reference2 : require
#extension GL_EXT_scalar_block_layout : require
#extension GL_EXT_shader_explicit_arithmetic_types_int64 : require
{{#include "light.glsl"|#include "./light.glsl"|}}
layout(local_size_x = {{64|32|8 * 8}}) in;
struct Vertex { {{vec3|vec4|highp vec3}} place; vec3 normal; };
layout(buffer_reference, scalar) buffer Vertices { Vertex all[]; };
layout(push_constant) uniform Push { uint64_t address; } push;
layout(set = 0, binding = 3) {{|readonly|restrict}} buffer Weights { float weights[]; };
void main() {
    Vertices(push.address).all[{{0|1|gl_GlobalInvocationID.x}}].normal = vec3({{weights[0]|weights[1] * 2.0|1}});
}
