#version 460
#extension GL_EXT_scalar_block_layout : require
#include "std140.h"
#include "std430.h"
#include "scalar.h"

layout(binding = 0, std140) buffer A { Std140Light a[]; };
layout(binding = 1, std430) buffer B { Std430Light b[]; };
layout(binding = 2, scalar) buffer C { ScalarLight c[]; };
layout(binding = 3) buffer Seen { vec4 seen[]; };

#define VALUES(light) vec4(light.range, light.color.z, light.weights[1], light.uv[1][0])

void main() {
    seen[0] = VALUES(a[1]);
    seen[1] = VALUES(b[1]);
    seen[2] = VALUES(c[1]);
}
