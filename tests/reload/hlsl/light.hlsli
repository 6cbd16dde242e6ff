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
struct Pixel { float4 {{output:pixel|colour}} : SV_Target{{target:0|!1}}; };
