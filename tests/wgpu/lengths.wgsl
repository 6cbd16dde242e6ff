// wgpu binds no fewer than 32 bytes of a `List`, which four items fill.
struct List { tint: vec4f, items: array<u32> }
@group(0) @binding(0) var<storage> list: List;
@group(0) @binding(1) var<storage, read_write> seen: u32;
@compute @workgroup_size(1) fn count() { seen = arrayLength(&list.items); }
