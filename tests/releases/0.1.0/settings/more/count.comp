#version 450
layout(constant_id = 0) const int BINS = 1;
layout(binding = 1) buffer Counts { uint bins[BINS]; } counts;
void main() { counts.bins[0] = 1u; }
