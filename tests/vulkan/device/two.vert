// The two stages give one id different types.
#version 450
layout(constant_id = 0) const int COUNT = 4;
layout(location = 0) out float count;
void main() {
    count = COUNT;
    gl_Position = vec4(vec2(gl_VertexIndex & 1, gl_VertexIndex >> 1) * 4.0 - 1.0, 0.0, 1.0);
}
