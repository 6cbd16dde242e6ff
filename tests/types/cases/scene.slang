enum LightKind : uint { Point, Spot, Directional = 7 };
[Flags] enum MaterialFlags : uint { AlphaTest, DoubleSided };
#define BIT(n) (1u << (n))
#define EMISSIVE BIT(2)
namespace shadow { static const uint CASCADES = 4; }
static const uint3 CLUSTERS = uint3(16, 9, 24);
struct Meshlet { float4 sphere; uint first; uint count; };
struct Range<T> { T lo; T hi; };
struct P { LightKind kind; MaterialFlags flags; uint lod : 4; uint id : 28; Range<float3> box; Range<int2> rect; };
ConstantBuffer<P> p;
ByteAddressBuffer raw;
RWStructuredBuffer<float> result;
[shader("compute")] [numthreads(1, 1, 1)] void main() { result[0] = raw.Load<Meshlet>(p.id * sizeof(Meshlet)).sphere.w + shadow::CASCADES + CLUSTERS.x + EMISSIVE; }
