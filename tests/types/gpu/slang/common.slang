enum Blend : uint { Over, Add = 4, Multiply }
[Flags] enum MaterialFlags : uint { AlphaTest, DoubleSided, Emissive }

struct Material {
    Blend blend;
    float3 tint;
    MaterialFlags flags;
    float2x2 uv;
    float gloss;
    uint layer : 4;
    int bias : 5;
    uint id : 23;
    uint level : 3;
}

static const float2x3 SHEAR = float2x3(1, 2, 3, 4, 5, 6);
namespace fx { static const float2 TAPS[2] = { float2(1, 2), float2(3, 4) * 2.0 }; }
