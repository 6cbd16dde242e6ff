#pragma once

enum Blend : uint { Over, Add = 4, Multiply };
enum MaterialFlags : uint { AlphaTest = 1 << 0, DoubleSided = 1 << 1, Emissive = 1 << 2 };

struct Material {
    Blend blend;
    float3 tint;
    MaterialFlags flags;
    float2x2 uv;
    float gloss;
};

static const float2x3 SHEAR = float2x3(1, 2, 3, 4, 5, 6);
namespace fx { static const float2 TAPS[2] = { float2(1, 2), float2(3, 4) * 2.0 }; }
