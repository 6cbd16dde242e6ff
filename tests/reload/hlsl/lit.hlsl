#include "light.hlsli"
#define RESULT result.{{output:pixel|colour}}
cbuffer Camera : register(b0) { {{order:column_major|/* By columns. */ column_major|!row_major}} float4x4 view; };
cbuffer Lighting : register(b1) { Light lights[LIGHTS]; };
{{texture:|//||||}}{{texture:Texture2D|Texture2D|Texture2D|!TextureCube|!Texture2D<uint4>|!Texture2DMS<float4>}} albedo : register(t0);
Texture2D detail : register({{binding:t1|t1, space0|!t9}});
SamplerState nearest : register(s0);

[shader("vertex")]
Passed {{vertex:place|put}}(Vertex input) {
    Passed passed;
    passed.uv = {{passed:input.uv|input.uv.yx|input.uv * 0.5|?input.uvw}} * {{camera:view[1].x|view[2].y|0.5}};
    {{input:passed.uv += input.normal.xy * 0.25;||}}
    passed.clip = float4(input.position.xy, 0.5, 1);
    return passed;
}

[shader("pixel")]
Pixel {{entry:shade|paint}}({{varying:Passed passed|in Passed passed|?float4 clip : SV_Position, float3 uv : TEXCOORD0}}) {
    Pixel result;
    float2 at = {{varying:passed.uv|passed.uv|uv.xz}};
    {{red:|if (at.x >= 0) { RESULT = float4(1, 0, 0, 1); return result; } |RESULT = float4(1, 0, 0, 1); return result;}}
    Light light = lights[{{index:0|1}}];
    float3 sum = light.tint * {{light:light.radius|light.radius|light.radius|light.reach}} * light.{{plane:near|far}};
    sum += {{texture:albedo.Sample(nearest, at).rgb|0|0.5|albedo.Sample(nearest, at.xyy).rgb|float3(albedo.Load(int3(0, 0, 0)).rgb)|albedo.Load(int2(0, 0), 0).rgb}};
    sum += detail.Sample(nearest, at).{{detail:bgr|rgb}};
    RESULT = float4(sum / (2 + STEPS) + AMBIENT + at.xyx * 0.2, 1);
    return result;
}
