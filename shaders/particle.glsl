// Moved by the compute pass, then drawn as one instance.
struct Particle {
    vec3 center;
    float size; // Half the length of an edge.
    vec3 velocity;
    vec3 color;
};
