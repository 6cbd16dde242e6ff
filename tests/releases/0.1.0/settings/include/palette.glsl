struct Swatch { vec3 rgb; float gloss; };
