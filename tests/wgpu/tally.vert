// This stage never uses the writable buffer, so it does not see it.
#version 450
layout(set=0,binding=0) buffer Stats { uint hits; } stats;
void main(){ gl_Position=vec4(0); }
