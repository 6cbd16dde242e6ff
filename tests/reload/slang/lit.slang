{{comment:// A light.|/* A lamp. */|}}
struct Light {
    {{light:float3 tint; float radius;|float3 tint;  float radius; // Reach.|!float radius; float3 tint;|!float3 tint; float reach;}}
    {{planes:float near; float far;|float near, far;|!float far; float near;|!float near; int far;|!float near, far, spare;}}
};
static const uint LIGHTS = {{count:2|1 + 1|!3}};
#define AMBIENT {{ambient:0.1|0.25|0|0.4}}
#define STEPS {{steps:2|3|1}}
{{pi:|static const float PI = 3.14159;|static const int SHADES = 3;|struct Spare { float a; };}}
struct Vertex {
    {{position:float3|vector<float, 3>|!float4}} position : POSITION;
    {{input:|//|}}float3 normal : NORMAL;
    float2 uv : TEXCOORD0;
};
struct Passed { float4 clip : SV_Position; float2 uv : TEXCOORD0; };
struct Pixel { {{target:|![[vk::location(1)]]}} float4 {{output:pixel|colour}} : SV_Target0; };
#define RESULT result.{{output:pixel|colour}}
cbuffer Camera { {{order:column_major|/* By columns. */ column_major|!row_major}} float4x4 view; };
{{texture:|//||||}}{{texture:Texture2D|Texture2D|Texture2D|!TextureCube|!Texture2D<uint4>|!Texture2DMS<float4>}} albedo;
cbuffer Lighting { Light lights[LIGHTS]; };
{{binding:|/* Close up. */|![[vk::binding(9)]]}} Texture2D detail;
SamplerState nearest;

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
