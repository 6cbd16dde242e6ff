#version 450
layout(local_size_x = 32, local_size_y_id = 2) in;
layout(constant_id = 0) const int BINS = 4;
layout(constant_id = 1) const float DRAG = 0.5;
layout(constant_id = 3) const bool WRAP = true;
struct Wind { float gusts[2]; };
struct Bird { vec3 position; uint kind; vec2 velocity; };
layout(binding = 0) buffer Flock { uint alive; Bird birds[]; } flock;
layout(binding = 1) readonly buffer Perches { vec3 perches[]; };
layout(binding = 2) uniform Weather { Wind wind; float time; } weather;
layout(binding = 3) buffer Tally { Wind wind; uint bins[BINS]; } tally;
layout(binding = 4, rgba8) writeonly uniform image2D trails;
layout(binding = 5) buffer Grid { vec4 cells[5000]; } grid;
void main() {
    if (WRAP) flock.birds[gl_GlobalInvocationID.x].position = perches[0] * DRAG * weather.time;
    tally.bins[0] = flock.alive;
    imageStore(trails, ivec2(0), grid.cells[0]);
}
