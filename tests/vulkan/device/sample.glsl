// Reads one texel through each kind of binding, and one value. There is no set 1.
#extension GL_EXT_nonuniform_qualifier : require
layout(set = 0, binding = 0) uniform Pick { uint index; } pick;
layout(set = 0, binding = 1) buffer Out { vec4 reds; } result;
layout(set = 2, binding = 0) uniform sampler nearest;
layout(set = 2, binding = 1) uniform sampler2D pair[2];
layout(set = 2, binding = 4) uniform texture2D images[];

void main() {
    vec2 middle = vec2(0.5);
    float picked = textureLod(sampler2D(images[pick.index], nearest), middle, 0.0).r;
    vec2 both = vec2(textureLod(pair[0], middle, 0.0).r, textureLod(pair[1], middle, 0.0).r);
    result.reds = vec4(round(vec3(picked, both) * 255.0), pick.index);
}
