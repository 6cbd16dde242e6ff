static const float SCALE = {{scale:2.0|0.5|3.25}};
struct Terms { {{terms:float first; float second;|float first, second;|!float second; float first;}} };
[[vk::binding(10)]] {{access:StructuredBuffer|/* Read. */ StructuredBuffer|!RWStructuredBuffer}}<Terms> terms;
[[vk::binding(11)]] RWStructuredBuffer<{{element:float| float|!float2}}> results;
[shader("compute")] [numthreads({{size:4|2 * 2|!8}}, 1, 1)]
void {{adder:add|total}}(uint index : SV_GroupIndex) {
    results[index] += {{term:terms[0].first|terms[0].second|terms[0].first * terms[0].second|?terms[0].third}} * SCALE;
}
