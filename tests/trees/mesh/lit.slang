// Uses the members before and after `normal`.
import common;
struct Out { float4 pos : SV_Position; float2 uv; };
[shader("vertex")] Out vs(MeshVertex v) { return { mul(scene.viewProj, float4(v.pos, 1)), v.uv }; }
[shader("fragment")] float4 fs(Out i) : SV_Target { return scene.albedo.Sample(scene.how, i.uv); }
