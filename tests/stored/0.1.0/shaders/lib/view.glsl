// The most lamps in a view.
#define MAX_LAMPS 3
#define EXPOSURE 1.5
const uint FLAG_MASK = (1u << 4) - 1u;
const bool SOFT = true;

// A point of light.
struct Lamp {
    vec3 position;
    float reach; // In metres.
    vec3 color;
};

// What stays the same for a frame.
layout(set = 0, binding = 0) uniform View {
    mat4 clip;
    mat3 normals;
    layout(row_major) mat3 tint;
    Lamp lamps[MAX_LAMPS];
    float gains[2];
    bool fog;
} view;
