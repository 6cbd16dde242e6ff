fn main() -> Result<(), shader_bindgen::Error> {
    shader_bindgen::Builder::new("assets/shaders")
        .bevy(true)
        .derive_for("Look", "bevy::prelude::Component")
        .generate()
}
