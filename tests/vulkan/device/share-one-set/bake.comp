#version 460
layout(set = 0, binding = 0) uniform Frame { float time; } frame;
layout(set = 1, binding = 0) buffer Dst { vec4 dst[]; };
void main() {}
