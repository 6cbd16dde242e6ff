// How many steps a fade has.
static const uint STEPS = 2;
[[vk::binding(0)]] cbuffer Fade {
    float levels[STEPS];
    float floor_level; // The darkest that it gets.
};
[[vk::binding(1)]] RWStructuredBuffer<float> faded;
[numthreads(4, 2, 1)] void main() { faded[0] = levels[1] + floor_level; }
