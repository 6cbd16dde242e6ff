enum Blend { {{Add, Multiply|Multiply, Add|Add = 0, Multiply = 1|Add, Multiply = 4}} };
struct Material { Blend blend; {{float|uint|float /* 0 to 1 */}} amount; };
[[vk::binding(0, 2)]] RWStructuredBuffer<Material> materials;
[shader("compute")] [numthreads({{1|2|1 * 1}}, 1, 1)]
void mix() { if (materials[0].blend == Blend.{{Add|Multiply}}) materials[{{0|1|2}}].amount += {{1|2|3}}; }
