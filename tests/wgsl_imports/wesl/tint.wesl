import package::wesl::view::view;
@group(1) @binding(0) var<storage, read_write> out: vec3f;
@compute @workgroup_size(1) fn main() { out = view.eye; }
