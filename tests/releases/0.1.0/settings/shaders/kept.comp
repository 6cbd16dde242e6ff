[[vk::binding(0)]] RWStructuredBuffer<uint> marks;
[numthreads(2, 1, 1)] void Clear() { marks[0] = 0; }
[numthreads(4, 1, 1)] void Mark() { marks[0] = 1; }
