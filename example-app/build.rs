use shader_bindgen::{Builder, VertexBuffer};

fn main() -> Result<(), shader_bindgen::Error> {
    // The storage buffer that the compute pass writes is also the instance buffer.
    let instances = VertexBuffer::per_instance("Instance")
        .inputs(["center", "size", "color"])
        .existing_type("crate::shaders::particles::Particle");
    Builder::new("../shaders").ash(true).vertex_buffer("lit", instances).generate()
}
