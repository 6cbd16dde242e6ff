import materials;

/// How a tile is drawn.
enum Tile : uint8_t { Flat, Sloped = 200 }
enum Side { Back = -1, Front }
enum Quality {
    Low,
#ifdef __SLANG_COMPILER__
    High = 8,
#endif
#ifdef __HLSL_VERSION_OF_NO_COMPILER
    Never,
#endif
}
enum E { A, B }
static const int E_COUNT = 2;

namespace fx.post {
    enum Mode { Blur, Bloom }
    static const float GAIN = 0.5;
    struct Pass {
        static const uint MOST = 6;
        Mode mode;
        Mode stack[2];
    }
}

static const float2x3 SHEAR = float2x3(1, 2, 3, 4, 5, 6);
static const int2x2 SWAP = int2x2(0, 1, 2, 3);
static const float2 TAPS[] = { float2(1, 2), float2(3, 4) * 2.0, -float2(1, 0) / 4.0 };
static const bool2 MASKS = bool2(true, false);
#define UP float3(0, 1, 0)

struct Pair<A, B> { A first; B second; }
struct Span<T, let N : int> { Pair<T, uint> items[N]; }
typealias Heights = Span<float, 2>;

struct Cell { uint id; float weight; }
struct Stamp { uint at; uint by; }
struct Mark { float3 place; }
T fetch<T>(ByteAddressBuffer from, uint at) { return from.Load<T>(at); }

ConstantBuffer<fx.post.Pass> pass;
ConstantBuffer<Mark> mark;
StructuredBuffer<Heights> heights;
StructuredBuffer<Cell> cells;
StructuredBuffer<Surface> surfaces;
ByteAddressBuffer input;
RWByteAddressBuffer output;

[shader("compute")] [numthreads(1, 1, 1)]
void main(uniform Side side) {
    Stamp stamp = { uint(pass.mode) + uint(side), fetch<Cell>(input, 8).id + cells[0].id };
    stamp.by += uint(heights[0].items[1].first + input.Load<Mark>(0).place.x + mark.place.y);
    output.Store(surfaces[0].layer, stamp);
}
