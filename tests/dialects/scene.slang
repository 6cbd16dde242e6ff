// What Slang adds: layout suffixes, wrappers round arrays and matrices, counters, parameter blocks.
struct Light { float3 position; float radius; float3x4 by_column; row_major float3x4 by_row; float gains[3]; bool on; int2x2 cells; };
struct Material { float4 tint; Texture2D albedo; SamplerState linear_sampler; };
struct Node { float3x3 frame; float weights[2]; Node* next; };
struct Corner { float3 position : POSITION; float4x4 pose : POSE; };

ConstantBuffer<Light> light;
ConstantBuffer<float4> fog;
ParameterBlock<Material> material;
cbuffer Frame { float4 clock; Light sun; }
RWStructuredBuffer<Light> lights;
StructuredBuffer<float3> points;
AppendStructuredBuffer<uint> visible;
RWByteAddressBuffer raw;
uniform float loose;

[shader("compute")] [numthreads(4, 1, 1)]
void cull(uniform Node* head, uniform uint count) {
    lights[0] = light;
    lights[1] = sun;
    visible.Append(count);
    raw.Store(0, uint(head.next.frame[0][0] + head.weights[1] + points[0].x + clock.x + fog.x + loose + material.tint.x));
}

[shader("vertex")]
float4 place(Corner corner, uniform float scale) : SV_Position { return mul(corner.pose, float4(corner.position, scale)); }

[shader("fragment")]
float4 shade() : SV_Target { return material.albedo.Sample(material.linear_sampler, float2(0.5)); }
