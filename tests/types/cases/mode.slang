enum Blend : uint { Over, Add = 4, Multiply }
struct Range<T> { T low; T high; };
struct Bits { uint layer : 4; uint lit : 1; uint id : 27; };
namespace fx { struct Params { Blend blend; Range<float> fade; Range<int2> area; Bits bits; }; }
ConstantBuffer<fx::Params> params; RWStructuredBuffer<float> result;
[shader("compute")][numthreads(1,1,1)] void run(){ result[0]=params.blend==Blend.Add?params.fade.low:params.area.high.x+params.bits.id; }
