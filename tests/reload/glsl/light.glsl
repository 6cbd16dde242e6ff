{{comment:// A light.|/* A lamp. */|}}
struct Light {
    {{light:vec3 tint; float radius;|vec3 tint;  float radius; // Reach.|!float radius; vec3 tint;|!vec3 tint; float reach;}}
    {{planes:float near; float far;|float near, far;|!float far; float near;|!float near; int far;|!float near, far, spare;}}
};
const uint LIGHTS = {{count:2u|1u + 1u|!3u}};
#define AMBIENT {{ambient:0.1|0.25|0|0.4}}
#define STEPS {{steps:2|3|1}}
{{pi:|const float PI = 3.14159;|const int SHADES = 3;|struct Spare { float a; };}}
