// Specialization constants, one of which an optimiser drops, push constants, and a permutation.
#version 450
layout(local_size_x = 2) in;
layout(constant_id = 3) const int STEP = 1;
layout(constant_id = 4) const bool NEGATES = false;
layout(constant_id = 5) const float UNUSED = 1.0;
layout(push_constant) uniform Start { int first; } start;
layout(binding = 0) buffer Numbers { int numbers[]; };
void main() {
    int number = start.first + STEP * int(gl_GlobalInvocationID.x);
#ifdef TWICE
    number *= 2;
#endif
    numbers[gl_GlobalInvocationID.x] = NEGATES ? -number : number;
}
