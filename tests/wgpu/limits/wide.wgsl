// Each stage's interface, the uniform and the group are one step past what WebGL2 has.
@group(4) @binding(0) var<uniform> table: array<vec4f, 1025>;

struct Between {
    @builtin(position) at: vec4f,
    @location(0) a: vec4f, @location(1) b: vec4f, @location(2) c: vec4f, @location(3) d: vec4f,
    @location(4) e: vec4f, @location(5) f: vec4f, @location(6) g: vec4f, @location(7) h: vec4f,
    @location(8) i: f32, @location(9) j: f32, @location(10) k: f32, @location(11) l: f32,
    @location(12) m: f32, @location(13) n: f32, @location(14) o: f32,
}

@vertex fn place(@builtin(vertex_index) index: u32) -> Between {
    var out = Between();
    out.at = vec4f(vec2f(vec2(index & 1, index >> 1)) * 4 - 1, 0, 1);
    out.o = 0.2;
    return out;
}

// `front_facing` counts as a sixteenth variable.
@fragment fn paint(in: Between, @builtin(front_facing) is_front: bool) -> @location(4) vec4f {
    return table[1024] + select(0, in.o, is_front);
}
