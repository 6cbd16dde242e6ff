#extension GL_EXT_buffer_reference : require

struct Tile {
    vec2 center;
    float side;
    uint texture_index;
};
layout(buffer_reference, std430) buffer Tiles { Tile tiles[]; };
