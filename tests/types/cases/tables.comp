#version 460
/// Where the sun is.
const vec3 SUN = normalize(vec3(0, 3, 4));
const mat2x3 SHEAR = mat2x3(1, 2, 3, 4, 5, 6);
const uint PRIMES[] = { 2, 3, 5 };
const ivec2 STEPS[2][1] = { { ivec2(-1, 0) }, { ivec2(0, 1) } };
#define TILE uvec2(8, 4)
void main() {}
