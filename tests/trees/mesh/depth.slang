// Uses the position alone, and the matrix alone.
import common;
[shader("vertex")] float4 vs(MeshVertex v) : SV_Position { return mul(scene.viewProj, float4(v.pos, 1)); }
