#version 450
#extension GL_GOOGLE_include_directive : require
#include "light.glsl"
{{|#include "more/tint.glsl"|#include "missing.glsl"}}
layout(set = 0, binding = {{1|2|0x1}}) uniform Lighting { Light lights[LIGHTS]; } lighting;
layout(push_constant) uniform Draw { {{float alpha;|float alpha; uint id;|layout(offset = 0) float alpha;}} } draw;
layout(constant_id = {{0|1}}) const float BIAS = {{0.25|0.5|2.5e-1}};
layout(location = 0) in vec2 passed;
layout(location = {{0|1}}) out vec4 pixel;
void main() {
    {{|const float local = 3.0;|if (passed.x < 0.0) discard;|double wide = double(passed.x) * 2.0lf;}}
    pixel = vec4({{passed|passed.yx|sin(passed)}}, falloff(lighting.lights[{{0|1|3}}]) * GAIN + BIAS, draw.alpha);
}
