// Slang puts its heap into set 0, with all but samplers on one mutable binding.
struct Handles {
    DescriptorHandle<RWStructuredBuffer<float>> result;
    DescriptorHandle<Texture2D> image;
    DescriptorHandle<SamplerState> how;
};
[[vk::push_constant]] Handles handles;

[shader("compute")] [numthreads(1, 1, 1)]
void main() {
    RWStructuredBuffer<float> result = handles.result;
    result[0] = round(handles.image.SampleLevel(handles.how, float2(0.5), 0).r * 255);
}
