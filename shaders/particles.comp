#version 450
#extension GL_GOOGLE_include_directive : require
#include "particle.glsl"

layout(local_size_x = 64) in;

layout(set = 0, binding = 0, std430) buffer Swarm {
    vec3 attractor;
    float pull; // Acceleration for each unit of distance.
    Particle particles[];
} swarm;

layout(push_constant) uniform Tick {
    float seconds;
} tick;

void main() {
    uint i = gl_GlobalInvocationID.x;
    if (i >= swarm.particles.length()) return;
    vec3 toward = swarm.attractor - swarm.particles[i].center;
    swarm.particles[i].velocity += toward * swarm.pull * tick.seconds;
    swarm.particles[i].center += swarm.particles[i].velocity * tick.seconds;
}
