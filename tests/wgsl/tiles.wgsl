// Cells along x.
override width: u32 = 16;
override height = max(width / 4, 2u);
override deep = width > 32;
override steps: i32;
override unused = 0.5;
struct Overrides { total: u32 }
@group(0) @binding(0) var<storage, read_write> sums: Overrides;
var<workgroup> cells: array<u32, width * 2>;
@compute @workgroup_size(width * 2, height, select(1u, 2u, deep)) fn add() { sums.total = cells[0]; }
@compute @workgroup_size(64 / (steps - 1)) fn scale() { sums.total *= 2u; }
@compute @workgroup_size(8) fn clear() { sums.total = 0u; }
