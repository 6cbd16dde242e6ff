#version 450
layout(constant_id = 0) const float GAIN = 1.0;
layout(location = 0) in float count;
layout(location = 0) out vec4 pixel;
void main() { pixel = vec4(count / 255.0, GAIN, 0.0, 1.0); }
