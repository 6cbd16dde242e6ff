#version 450
#extension GL_GOOGLE_include_directive : require
#include "light.glsl"
layout(set = 0, binding = {{binding:1|0x1|!7}}) uniform Lighting { Light lights[LIGHTS]; } lighting;
{{texture:|//||||}}layout(set = 0, binding = 2) uniform {{texture:sampler2D|sampler2D|sampler2D|!samplerCube|!usampler2D|!sampler2DMS}} albedo;
layout(set = 0, binding = 3) uniform sampler2D detail;
layout(set = 0, binding = 4) uniform sampler2D spare;
{{more:|layout(binding = 8) uniform sampler2D more;|!layout(binding = 8) uniform sampler2D more;}}
layout(push_constant) uniform Draw { {{push:float alpha; float unread;|float alpha;|!float unread; float alpha;}} } draw;
layout(constant_id = {{id:0|!1}}) const float BIAS = {{bias:0.05|5e-2|!0.2}};
layout(location = {{varying:0|0|?1}}) in {{varying:vec2|highp vec2|vec2}} passed;
layout(location = {{target:0|!1}}) out vec4 {{output:pixel|colour}};
#define RESULT {{output:pixel|colour}}
void main() {
    {{red:|if (gl_FragCoord.x >= 0.0) { RESULT = vec4(1, 0, 0, 1); return; } |RESULT = vec4(1, 0, 0, 1); return;}}
    Light light = lighting.lights[{{index:0|1}}];
    vec3 sum = light.tint * {{light:light.radius|light.radius|light.radius|light.reach}} * light.{{plane:near|far}};
    sum += {{texture:texture(albedo, passed).rgb|vec3(0)|vec3(0.5)|texture(albedo, passed.xyy).rgb|vec3(texture(albedo, passed).rgb)|texelFetch(albedo, ivec2(0), 0).rgb}};
    sum += texture({{detail:detail|spare}}, passed).bgr {{more:||+ texture(more, passed).rgb}};
    {{wide:|if (passed.x < 0.0) discard;|!sum.x = float(double(sum.x) * double(passed.x));}}
    RESULT = vec4(sum / (2 + STEPS) + AMBIENT + BIAS + passed.xyx * 0.2, draw.alpha);
}
