#version 460
#extension GL_EXT_samplerless_texture_functions : require

layout(binding = 0) buffer Result { uint layers[4]; } result;
layout(binding = 1) uniform texture1DArray rows;
layout(binding = 2) uniform itexture3D volume;
layout(binding = 3) uniform textureCube sky;
layout(binding = 4) uniform textureCubeArray probes;
layout(binding = 5) uniform texture2DMS edges;
layout(binding = 6) uniform sampler2DArrayShadow shadows;
layout(binding = 7) uniform utexture2D stencil;

// An image of each storage format but the two of 64 bits. The validation layer compares the format
// of each that is written with its view's.
#define FORMATS(X) \
    X(0, rgba32f, image2D, vec4) X(1, rgba16f, image2D, vec4) X(2, r32f, image2D, vec4) \
    X(3, rgba8, image2D, vec4) X(4, rgba8_snorm, image2D, vec4) X(5, rg32f, image2D, vec4) \
    X(6, rg16f, image2D, vec4) X(7, r11f_g11f_b10f, image2D, vec4) X(8, r16f, image2D, vec4) \
    X(9, rgba16, image2D, vec4) X(10, rgb10_a2, image2D, vec4) X(11, rg16, image2D, vec4) \
    X(12, rg8, image2D, vec4) X(13, r16, image2D, vec4) X(14, r8, image2D, vec4) \
    X(15, rgba16_snorm, image2D, vec4) X(16, rg16_snorm, image2D, vec4) X(17, rg8_snorm, image2D, vec4) \
    X(18, r16_snorm, image2D, vec4) X(19, r8_snorm, image2D, vec4) X(20, rgba32i, iimage2D, ivec4) \
    X(21, rgba16i, iimage2D, ivec4) X(22, rgba8i, iimage2D, ivec4) X(23, r32i, iimage2D, ivec4) \
    X(24, rg32i, iimage2D, ivec4) X(25, rg16i, iimage2D, ivec4) X(26, rg8i, iimage2D, ivec4) \
    X(27, r16i, iimage2D, ivec4) X(28, r8i, iimage2D, ivec4) X(29, rgba32ui, uimage2D, uvec4) \
    X(30, rgba16ui, uimage2D, uvec4) X(31, rgba8ui, uimage2D, uvec4) X(32, r32ui, uimage2D, uvec4) \
    X(33, rgb10_a2ui, uimage2D, uvec4) X(34, rg32ui, uimage2D, uvec4) X(35, rg16ui, uimage2D, uvec4) \
    X(36, rg8ui, uimage2D, uvec4) X(37, r16ui, uimage2D, uvec4) X(38, r8ui, uimage2D, uvec4)
#define DECLARE(n, format, image, texel) layout(set = 1, binding = n, format) uniform image of_##format;
#define WRITE(n, format, image, texel) imageStore(of_##format, ivec2(0), texel(0));
FORMATS(DECLARE)

void main() {
    FORMATS(WRITE)
    result.layers[0] = textureSize(rows, 0).y + 10 * textureSize(volume, 0).z;
    result.layers[1] = textureSize(sky, 0).x + 10 * textureSize(probes, 0).z;
    result.layers[2] = textureSamples(edges) + 10 * textureSize(shadows, 0).z;
    result.layers[3] = textureSize(stencil, 0).x;
}
