// How many fit.
const MOST_LAMPS = 4;
override lanes2 = 64u;
struct Light { @size(16) power: f32, @align(16) reach2: f32 }
@if(FOG) {
    @group(0) @binding(9) var<uniform> lamps: array<Light, 1>;
} @else {
    @group(constants::GROUP) @binding(0) var<uniform> lamps: array<Light, MOST_LAMPS>;
}
fn saturate(value: f32) -> f32 {
    @if(FOG) { let power = 0.5; } @else { let power = lamps[0].power; }
    return value * power;
}
