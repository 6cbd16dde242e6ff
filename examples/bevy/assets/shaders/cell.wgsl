const CELL_COUNT: u32 = 4;

struct Cell {
    // The app sets this.
    brightness: f32,
    // The compute shader sets this.
    color: vec3f,
}
