// Adds up an array whose length is specialized.
#version 460
layout(constant_id = 0) const uint TAPS = 2;
layout(binding = 0) uniform Kernel { float gain; vec4 taps[TAPS]; } kernel;
layout(binding = 1) buffer Out { float total; } result;
void main() { for (uint i = 0; i < TAPS; i++) result.total += kernel.gain * kernel.taps[i].w; }
