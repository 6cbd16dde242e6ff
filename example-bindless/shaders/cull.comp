#version 460
#extension GL_GOOGLE_include_directive : require
#include "frame.glsl"
#include "tile.glsl"

layout(local_size_x_id = 0) in;

// The arguments of an indirect draw.
layout(buffer_reference, std430) buffer Draw {
    uint vertices;
    uint instances;
    uint first_vertex;
    uint first_instance;
};
layout(push_constant) uniform Job { Tiles source; Tiles visible; Draw draw; uint count; } job;

void main() {
    uint index = gl_GlobalInvocationID.x;
    if (index < job.count && length(job.source.tiles[index].center) < frame.reach) {
        job.visible.tiles[atomicAdd(job.draw.instances, 1)] = job.source.tiles[index];
    }
}
