#version 450
layout(set = 7, binding = 0) uniform sampler far;
void main() {}
