#version 450
layout(set = 0, binding = 0) uniform Light { vec3 position; float radius; vec3 color; } light;
layout(location = 0) out vec4 pixel;
void main() { pixel = vec4(light.color, light.radius); }
