static const int BIAS = -2;
enum Side { Front, Back = 7 };
[[vk::binding(0)]] cbuffer View { float4 shift; };
[[vk::binding(1)]] Texture2D albedo;
struct MeshVertex { float3 position : POSITION; float3 normal : NORMAL; float2 uv : TEXCOORD0; };
struct Instance { float2x2 turn : TURN; uint material : MATERIAL; };
float4 main(MeshVertex v, Instance i) : SV_Position {
    return float4(mul(i.turn, v.position.xy), v.position.z, 1) + shift;
}
