#version 450
layout(set = 0, binding = 0) uniform Camera { {{order:|layout(column_major)|!layout(row_major)}} mat4 view; } camera;
layout(location = 0) in {{position:vec3|highp vec3|!vec4}} position;
{{input:|//|}}layout(location = 1) in vec3 normal;
layout(location = {{location:2|!3}}) in vec2 uv;
layout(location = 0) out vec2 passed;
void main() {
    passed = {{passed:uv|uv.yx|uv * 0.5|?uvw}} * {{camera:camera.view[1].x|camera.view[2].y|0.5}};
    {{input:passed += normal.xy * 0.25;||}}
    gl_Position = vec4(position.xy, 0.5, 1);
}
