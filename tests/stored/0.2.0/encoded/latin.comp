#version 450
// Größe in €.
const uint SIZE = 4;
const vec2 UP = vec2(0, 1);
void main() {}
