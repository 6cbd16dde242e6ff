#version 460
#extension GL_EXT_buffer_reference : require
#extension GL_EXT_nonuniform_qualifier : require
#extension GL_EXT_shader_16bit_storage : require
layout(buffer_reference) buffer Link { float weight; };
layout(binding = 0) uniform sampler2D layers[];
layout(binding = 1) uniform samplerBuffer curve;
layout(binding = 2) buffer Blend { Link first; f16vec2 bias; int type; double total; } blend;
void main() {
    blend.first.weight = textureLod(layers[blend.type], vec2(0.0), 0.0).x + texelFetch(curve, 0).x;
}
