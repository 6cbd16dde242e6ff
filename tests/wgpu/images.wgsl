// One pass writes a texture, and the other reports what it finds in that and in each other kind.
@group(0) @binding(0) var faces: texture_storage_2d_array<rgba16float, write>;

@compute @workgroup_size(1) fn paint(@builtin(global_invocation_id) id: vec3u) {
    textureStore(faces, id.xy, id.z, vec4f(f32(id.z) + 0.5));
}

@group(0) @binding(1) var sky: texture_cube<f32>;
@group(0) @binding(2) var nearest: sampler;
@group(0) @binding(3) var ramp: texture_1d<u32>;
@group(0) @binding(4) var volume: texture_3d<i32>;
@group(0) @binding(5) var layers: texture_2d_array<f32>;
@group(0) @binding(6) var skies: texture_cube_array<f32>;
@group(0) @binding(7) var smoothed: texture_multisampled_2d<f32>;
@group(0) @binding(8) var depth: texture_depth_2d;
@group(0) @binding(9) var stencil: texture_2d<u32>;
@group(0) @binding(10) var<storage, read_write> seen: array<vec4f>;

@compute @workgroup_size(1) fn look() {
    seen[0] = textureSampleLevel(sky, nearest, vec3f(0, -1, 0), 0);
    seen[1] = vec4f(textureLoad(ramp, 2, 0));
    seen[2] = vec4f(vec3f(textureDimensions(volume)), f32(textureNumLevels(volume)));
    seen[3] = vec4f(vec4u(
        textureNumLayers(layers), textureNumLayers(skies), textureNumSamples(smoothed), 0
    ));
    seen[4] = vec4f(vec4u(textureDimensions(depth), textureDimensions(stencil)));
}
