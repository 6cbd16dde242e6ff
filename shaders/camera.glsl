layout(set = 0, binding = 0) uniform Camera {
    mat4 world_to_clip;
    vec3 eye;
    float exposure;
    // Applied to the lit colour.
    mat3 grade;
} camera;
