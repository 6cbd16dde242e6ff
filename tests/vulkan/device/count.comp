// Counts its invocations, at a size that is specialized.
#version 460
layout(local_size_x_id = 0) in;
layout(binding = 0) buffer Out { uint total; } result;
layout(push_constant) uniform Step { uint by; } step;
void main() { atomicAdd(result.total, step.by); }
