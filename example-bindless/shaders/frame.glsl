// The set that all passes share.
#extension GL_EXT_nonuniform_qualifier : require

layout(set = 0, binding = 0) uniform Frame {
    // Towards the sun.
    vec3 sun;
    // Tiles further from the middle than this are culled.
    float reach;
} frame;
layout(set = 0, binding = 1) uniform sampler nearest;
layout(set = 0, binding = 2) uniform texture2D textures[];

vec4 texel(uint index, vec2 uv) {
    return textureLod(nonuniformEXT(sampler2D(textures[index], nearest)), uv, 0.0);
}
