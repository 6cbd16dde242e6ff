// Instances, a dynamic offset, immediates, a gap between groups, and a gap between targets.
struct Corner { @location(0) position: vec2f }
struct Placement { @location(5) offset: vec2f, @location(6) blue: f32 }
struct Between { @builtin(position) at: vec4f, @location(0) blue: f32 }
struct Pixels { @location(0) colour: vec4f, @location(2) mirrored: vec4f }
struct Extra { green: f32 }
@group(1) @binding(3) var<uniform> red: f32;
var<immediate> extra: Extra;

@vertex fn place(corner: Corner, placement: Placement) -> Between {
    return Between(vec4f(corner.position + placement.offset, 0.0, 1.0), placement.blue);
}

@fragment fn paint(between: Between) -> Pixels {
    let colour = vec4f(red, extra.green, between.blue, 0.8);
    return Pixels(colour, colour.abgr);
}
