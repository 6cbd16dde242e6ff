const uint MOST_EMITTERS = 64;
struct Emitter { float rate; vec3 origin; };
