enum Mode { Off, Filmic = 5 }
static const float GAIN = 9;
typealias Picture = DescriptorHandle<Texture2D<float4>>;

struct Curve { float toe = 0.25; int steps; }
struct Grade {
    static const float GAIN = 3;
    float exposure = 1.0e+0, gamma = -2.2;
    float3 tint = float3(1, 0.5, GAIN);
    float4 lift = 0.5;
    float none;
    Curve inherited;
    Curve each[2];
    Curve given = { 4, -5 };
    Mode mode = Mode.Filmic;
    bool is_on = true;
    column_major float4x4 turn = float4x4(0, 1, 0, 0, 2, 0, 0, 0, 0, 0, 3, 0, 0, 0, 0, 4);
    float weights[2] = { 1, 2 };
    Texture2D.Handle table;
}
struct Handles {
    Picture pictures[2];
    SamplerState.Handle how;
    Sampler2D.Handle both;
    RWTexture2D<float4>.Handle target;
    ConstantBuffer<Curve>.Handle curve;
    StructuredBuffer<Curve>.Handle curves;
    Buffer<float>.Handle texels;
    RWBuffer<float>.Handle written;
    uint2 plain;
}
struct Packed { uint low : 4 = 3; int high : 28 = -1; }
namespace fx { static const float GAIN = 4; struct Fog { float density = GAIN; }; }
struct Range<T> { T low; float width = 2; }
// No buffer holds it, so nobody misses its value.
struct Ray { float3 towards = normalize(float3(1, 2, 3)); }

ConstantBuffer<Grade> grade;
ConstantBuffer<Handles> handles;
ConstantBuffer<Range<int>> range;
StructuredBuffer<Packed> packed;
[[vk::push_constant]] ConstantBuffer<fx.Fog> fog;
cbuffer Loose { float amount = GAIN; }
StructuredBuffer<Texture2D.Handle> listed;
RWStructuredBuffer<float> result;

[shader("compute")] [numthreads(1, 1, 1)] void main() {
    result[0] = grade.exposure + handles.plain.x + range.width + amount + uint2(listed[0]).x;
    result[1] = packed[0].low + fog.density;
}
