// What a ray finds. The sky has a negative distance.
struct Surface {
    vec3 color;
    vec3 normal;
    float distance;
};
