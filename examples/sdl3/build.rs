use shader_bindgen::{Builder, Error, VertexBuffer};

fn main() -> Result<(), Error> {
    Builder::new("shaders")
        .sdl3(true)
        .vertex_buffer("tile", VertexBuffer::per_instance("Instance").inputs(["left"]))
        .strict(true)
        .generate()
}
