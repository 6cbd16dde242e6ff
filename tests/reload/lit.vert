#version 450
layout(set = 0, binding = 0) uniform Camera { {{mat4 view;|layout(row_major) mat4 view;|layout(column_major) mat4 view;}} } camera;
layout(location = 0) in {{vec3|vec4|highp vec3}} position;
layout(location = {{1|2}}) in vec2 {{uv|uv }};
layout(location = 0) out vec2 passed;
void main() {
    passed = {{uv|uv.yx|uv * 2.0|vec2(0)|uvw}};
    gl_Position = {{camera.view|transpose(camera.view)|mat4(1)}} * vec4(position.xyz, {{1|2|0.5}});
}
