struct Pose { row_major float4x4 by_row; float4x4 by_column; };

[[vk::binding(0)]] StructuredBuffer<Pose> poses;
[[vk::binding(1)]] RWStructuredBuffer<float4> seen;

[numthreads(1, 1, 1)] void main() {
    seen[0] = mul(poses[0].by_row, float4(0, 0, 0, 1));
    seen[1] = mul(poses[0].by_column, float4(0, 0, 0, 1));
}
