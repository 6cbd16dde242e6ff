// What glslang's HLSL adds: `@data`, and blocks named after variables.
struct Item { float3 place; uint id; float3x3 frame; float tail; };
[[vk::binding(0)]] ConstantBuffer<Item> first;
[[vk::binding(1)]] StructuredBuffer<Item> items;
[[vk::binding(2)]] RWStructuredBuffer<float3> moved;
[[vk::binding(4)]] ByteAddressBuffer raw;
struct Step { float by[3]; float after; };
[[vk::push_constant]] ConstantBuffer<Step> step_size;

[numthreads(8, 8, 1)]
void main(uint3 id : SV_DispatchThreadID) {
    moved[id.x] = items[id.x].place + first.place * step_size.by[2] * step_size.after + raw.Load(0);
}
