fn main() -> Result<(), shader_bindgen::Error> {
    shader_bindgen::Builder::new("shaders").ash(true).wgpu(true).reload(true).generate()
}
