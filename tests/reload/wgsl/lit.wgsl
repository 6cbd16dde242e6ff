{{comment:// A light.|/* A lamp. */|}}
struct Light {
    {{light:tint: vec3f, radius: f32,|tint : vec3f, radius : f32, // Reach.|!radius: f32, tint: vec3f,|!tint: vec3f, reach: f32,}}
    {{planes:near: f32, far: f32|near: f32, far: f32,|!far: f32, near: f32|!near: f32, far: i32|!near: f32, far: f32, spare: f32}}
}
const LIGHTS = {{count:2u|1u + 1u|!3u}};
const AMBIENT = {{ambient:0.1|0.25|0|0.4}};
const STEPS = {{steps:2|3|1}};
{{pi:|const PI = 3.14159;|const SHADES = 3;|struct Spare { a: f32 } }}
@id({{id:0|!1}}) override bias: f32 = {{bias:0.05|5e-2|!0.2}};
struct Vertex {
    @location(0) position: {{position:vec3f|vec3<f32>|!vec4f}},
    {{input:|//|}}@location(1) normal: vec3f,
    @location({{location:2|!3}}) uv: vec2f,
}
struct Passed { @builtin(position) clip: vec4f, @location(0) uv: vec2f }
struct Pixel { @location({{target:0|!1}}) {{output:pixel|colour}}: vec4f }
@group(0) @binding(0) var<uniform> view: {{order:mat4x4f|mat4x4<f32>|!mat3x4f}};
@group(0) @binding({{binding:1|0x1|!7}}) var<uniform> lights: array<Light, LIGHTS>;
{{texture:|//||||}}@group(0) @binding(2) var albedo: {{texture:texture_2d<f32>|texture_2d<f32>|texture_2d<f32>|!texture_cube<f32>|!texture_2d<u32>|!texture_multisampled_2d<f32>}};
@group(0) @binding(3) var detail: texture_2d<f32>;
@group(0) @binding(4) var nearest: sampler;

@vertex fn {{vertex:place|put}}(input: Vertex) -> Passed {
    var uv = {{passed:input.uv|input.uv.yx|input.uv * 0.5|?input.uvw}} * {{camera:view[1].x|view[2].y|0.5}};
    {{input:uv += input.normal.xy * 0.25;||}}
    return Passed(vec4f(input.position.xy, 0.5, 1), uv);
}

@fragment fn {{entry:shade|paint}}({{varying:passed: Passed|passed : Passed|?@location(1) uv: vec2f}}) -> Pixel {
    let at = {{varying:passed.uv|passed.uv|uv}};
    {{red:|if bias >= 0 { return Pixel(vec4f(1, 0, 0, 1)); } |return Pixel(vec4f(1, 0, 0, 1));}}
    let light = lights[{{index:0|1}}];
    var sum = light.tint * {{light:light.radius|light.radius|light.radius|light.reach}} * f32(light.{{plane:near|far}});
    sum += {{texture:textureSample(albedo, nearest, at).rgb|vec3f(0)|vec3f(0.5)|textureSample(albedo, nearest, at.xyy).rgb|vec3f(textureLoad(albedo, vec2(0), 0).rgb)|textureLoad(albedo, vec2(0), 0).rgb}};
    sum += {{detail:textureSample(detail, nearest, at).bgr|textureLoad(detail, vec2(1), 0).rgb}};
    return Pixel(vec4f(sum / (2 + STEPS) + AMBIENT + bias + at.xyx * 0.2, 1));
}
