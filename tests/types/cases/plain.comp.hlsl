enum Access : uint { Read = 1 << 0, Write = 1 << 1, Last = 0x80000000 };
enum class Side { Back = -1, Front };
enum { LOOSE = 12 };
namespace fx {
    enum Mode { Blur, Bloom };
    static const uint CASCADES = 4;
    struct Pass { Mode mode; Access access; };
}
static const float2x3 SHEAR = float2x3(1, 2, 3, 4, 5, 6);
static const float WEIGHTS[3] = { 0.1, 0.2, 0.3 };
struct Meshlet { float4 sphere; uint first; uint count; uint2 range; };

ConstantBuffer<fx::Pass> pass;
ByteAddressBuffer meshlets;
RWStructuredBuffer<float> result;

[numthreads(1, 1, 1)]
void main() { result[0] = meshlets.Load<Meshlet>(pass.mode * 32).sphere.w; }
