layout(shaderRecordEXT, std430) buffer Ball { vec3 center; float radius; vec3 color; } ball;
