fn main() -> Result<(), shader_bindgen::Error> {
    shader_bindgen::Builder::new("shaders").wgpu(true).generate()
}
