#define LEVELS 4
static const float KNEE = 0.5;

cbuffer Bloom {
    float threshold = KNEE * 2;
    uint levels = LEVELS;
    column_major float2x3 shear = float2x3(1, 2, 3, 4, 5, 6);
    float2 offsets[2] = { float2(1, 2), float2(3, 4) };
    float none;
};
float strength = 0.75;
RWStructuredBuffer<float> result;

[numthreads(1, 1, 1)] void main() { result[0] = threshold + strength; }
