// Pointers to runtime arrays, and to themselves through one.
#version 460
#extension GL_EXT_buffer_reference : require
struct Bone { vec3 origin; };
layout(buffer_reference) buffer Children;
layout(buffer_reference, std430) buffer Children { Children all[]; };
layout(buffer_reference, std430) buffer Bones { Bone all[]; };
layout(buffer_reference, std430) buffer Skin { uint count; float weights[][40]; };
layout(push_constant) uniform Roots { Children tree; Bones bones; Skin skin; } roots;
void main() { roots.skin.weights[1][2] = roots.bones.all[1].origin.x; roots.tree.all[0] = roots.tree; }
