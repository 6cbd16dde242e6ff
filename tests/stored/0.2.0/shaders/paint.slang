// How many coats a wall gets.
static const uint COATS = 3;
static const float3 PRIMER = float3(0.25, 0.5, 1);
enum Blend : uint { Over, Add = 4, Multiply }
struct Brush { Blend blend; uint layer : 4; int bias : 28; }
struct Stroke { float3 start; float width; uint count; }

RWStructuredBuffer<Brush> brushes;
ByteAddressBuffer strokes;
[shader("compute")] [numthreads(1, 1, 1)] void main() {
    brushes[0].layer = strokes.Load<Stroke>(0).count + COATS;
}
