enable f16;
struct Pair { a: f32, b: f32 }
const COUNT = 3;
const THIRD = 1.0 / 3.0;
const ALPHA = 0xff000000;
const RED = ALPHA >> 8;
const HUGE = 1 << 40;
const ROOT = sqrt(16.0);
const TINT = vec4(vec3(0.5), 1);
const TURN = mat2x2f(0, 1, -1, 0);
const TAPS = array(vec2i(1, 2), vec2i(3, 4));
const BLANK = array<u32, 100000>();
const FLAGS = vec2(true, false);
const HALF = 1.5h;
const PAIR = Pair(1, 2);
const SECOND = PAIR.b;
const count = max(7, 8);
@compute @workgroup_size(1) fn main() {}
