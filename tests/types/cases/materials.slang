module materials;

public enum Finish : uint { Matte, Gloss }
enum Hidden { Inner = 3 }
static const float3 TINT = float3(1, 0.5, 0.25);

public struct Surface {
    public Finish finish;
    public uint layer : 4;
}
