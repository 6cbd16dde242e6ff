struct ScalarLight {
    float range;
    vec3 color;
    float weights[2];
    mat2 uv;
};
