struct Scene { float4x4 viewProj; Texture2D albedo; SamplerState how; };
struct MeshVertex { float3 pos : POSITION; float3 normal : NORMAL; float2 uv : TEXCOORD; };
ParameterBlock<Scene> scene;
