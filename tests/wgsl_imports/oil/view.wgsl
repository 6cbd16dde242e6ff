#define_import_path scene::view
// What the camera sees.
struct View {
    to_clip: mat4x4f,
#ifdef FOG
    fog: vec4f,
#endif
    eye: vec3f, // Where it stands.
}
@group(0) @binding(0) var<uniform> view: View;
@group(0) @binding(1) var<uniform> unreached: View;
