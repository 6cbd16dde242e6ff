// The shader for both HLSL and Slang. It lists every value that it reads, and then writes its own.

struct Corner { float weight; uint2 cell; };
struct Decal {
    float fade;
    float3 center;
    float2x3 shear;
    Corner corners[2];
    bool is_lit;
    float2 size;
    double age;
};

[[vk::binding(0)]] ByteAddressBuffer decals;
[[vk::binding(1)]] RWByteAddressBuffer written;
[[vk::binding(2)]] RWStructuredBuffer<Material> materials;
[[vk::binding(3)]] RWStructuredBuffer<float> seen;

static uint count = 0;
void see(float value) { seen[count++] = value; }

[numthreads(1, 1, 1)]
void main() {
    Decal decal = decals.Load<Decal>(uint(seen[0]));
    see(decal.fade); see(decal.center.x); see(decal.center.z);
    see(decal.shear[0][1]); see(decal.shear[1][0]); see(decal.shear[1][2]);
    see(decal.corners[0].weight); see(decal.corners[1].weight); see(decal.corners[1].cell.y);
    see(decal.is_lit ? 1 : 0); see(decal.size.y); see(float(decal.age));
    written.Store<Decal>(0, decal);

    Material material = materials[1];
    see(material.blend == Blend::Multiply ? 1 : 0);
    see(material.flags == (MaterialFlags::AlphaTest | MaterialFlags::Emissive) ? 1 : 0);
    see(material.tint.z); see(material.uv[1][0]); see(material.gloss);
    see(SHEAR[0][1]); see(fx::TAPS[1].y);
    material.blend = Blend::Add;
#ifdef __SLANG__
    see(material.layer); see(material.bias); see(material.id); see(material.level);
    material.layer = 9;
    material.bias = -16;
    material.level = 2;
#endif
    materials[0] = material;
}
