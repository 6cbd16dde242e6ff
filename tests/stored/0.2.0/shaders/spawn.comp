#version 450
#include "emitter.glsl"
#define GRAVITY -9.5
const uint PER_FRAME = uint(max(RATE, 2));
const bool LOOPS = true;
layout(binding = 0) buffer Rates { float rates[MOST_EMITTERS]; };
void main() { rates[PER_FRAME] = GRAVITY; }
