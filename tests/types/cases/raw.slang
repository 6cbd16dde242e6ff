struct Decal { float3 center; float radius; uint layer; };
ByteAddressBuffer decals; RWStructuredBuffer<float> result;
[shader("compute")][numthreads(1,1,1)] void run(uint3 id: SV_DispatchThreadID){ Decal d=decals.Load<Decal>(id.x*sizeof(Decal)); result[id.x]=d.radius; }
