// Compares what the host takes for the default with what the compiler constructs.
struct Curve { float toe = 0.25; int steps; }
struct Tone {
    float exposure = 1;
    column_major float2x3 by_columns = float2x3(1, 2, 3, 4, 5, 6);
    row_major float2x3 by_rows = float2x3(1, 2, 3, 4, 5, 6);
    Curve curve = { 4, -5 };
}
[[vk::binding(0)]] ConstantBuffer<Tone> tone;
[[vk::binding(1)]] RWStructuredBuffer<float> agrees;

[shader("compute")] [numthreads(1, 1, 1)]
void main() {
    Tone expected = {};
    agrees[0] = float(tone.exposure == expected.exposure);
    agrees[1] = float(all(tone.by_columns == expected.by_columns));
    agrees[2] = float(all(tone.by_rows == expected.by_rows));
    agrees[3] = float(tone.curve.toe == expected.curve.toe && tone.curve.steps == expected.curve.steps);
}
