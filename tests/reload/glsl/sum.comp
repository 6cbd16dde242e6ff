#version 450
layout(local_size_x = {{size:4|2 * 2|!8}}) in;
const float SCALE = {{scale:2.0|0.5|3.25}};
layout(set = 0, binding = 5) {{access:readonly|readonly restrict|!}} buffer Terms { {{terms:float first; float second;|float first, second;|!float second; float first;}} } terms;
layout(set = 0, binding = 6) buffer Results { {{element:float|highp float|!vec2}} all[]; } results;
void main() {
    results.all[gl_LocalInvocationIndex] += {{term:terms.first|terms.second|terms.first * terms.second|?terms.third}} * SCALE;
}
