{{// A light.|// A lamp.|/* Something that shines. */|}}
struct Light {
    {{vec3 position; float radius;|float radius; vec3 position;|vec3 position;  float radius; // Reach.|vec3 position; float radius; float spare;}}
    {{float near; float far;|float far; float near;|float near, far;}}
};
const uint LIGHTS = {{4u|2u + 2u|8u|0x4u}};
#define GAIN {{1.5|1.50|2.5}}
float falloff(Light light) { return {{light.near|light.far|light.near * light.far|1.0|light.nearest}}; }
