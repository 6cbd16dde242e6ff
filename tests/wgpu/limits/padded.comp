#version 450
// WebGPU pads each `vec3`, and rounds each variable up to 16 bytes: 160 + 96 + 16.
layout(local_size_x = 3, local_size_y = 2) in;
layout(binding = 0) buffer Out { float value; };

struct Cell { float weight; vec3 at; };
shared vec3 points[10];
shared Cell cells[3];
shared uint count;
shared float idle[100];

void main() {
    uint index = atomicAdd(count, 1) % 3;
    points[index] = vec3(1);
    cells[index].weight = 2;
    barrier();
    value = points[0].x + cells[0].weight;
}
