#version 450
#extension GL_GOOGLE_include_directive : require
#include "camera.glsl"

#define LIGHT_COUNT 3

// The exponent of highlights.
layout(constant_id = 0) const float SHININESS = 16.0;

struct Light {
    vec3 position;
    float radius; // Where its brightness has halved.
    vec3 color;
};

layout(set = 0, binding = 1) uniform Lighting {
    vec3 ambient;
    Light lights[LIGHT_COUNT];
} lighting;

layout(set = 1, binding = 0) uniform sampler2D albedo;

layout(location = 0) in vec3 world_position;
layout(location = 1) in vec3 world_normal;
layout(location = 2) in vec2 surface_uv;
layout(location = 3) in vec3 surface_color;

layout(location = 0) out vec4 pixel;

void main() {
    vec3 base = texture(albedo, surface_uv).rgb * surface_color;
    vec3 to_eye = normalize(camera.eye - world_position);
    vec3 sum = base * lighting.ambient;
    for (int i = 0; i < LIGHT_COUNT; i++) {
        Light light = lighting.lights[i];
        vec3 to_light = light.position - world_position;
        float falloff = 1.0 / (1.0 + dot(to_light, to_light) / (light.radius * light.radius));
        to_light = normalize(to_light);
        float diffuse = max(dot(world_normal, to_light), 0.0);
        float highlight = pow(max(dot(world_normal, normalize(to_light + to_eye)), 0.0), SHININESS);
        sum += light.color * falloff * diffuse * (base + 0.5 * highlight);
    }
    pixel = vec4(sqrt(1.0 - exp(-camera.exposure * (camera.grade * sum))), 1.0);
}
