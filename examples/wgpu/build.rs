use shader_bindgen::{Builder, Error, Limits, Math, VertexBuffer};

fn main() -> Result<(), Error> {
    let materials = ["glazed", "tiled"];
    let mut builder = Builder::new("shaders")
        .wgpu(true)
        .limits(Limits::WebGpu)
        .math(Math::Glam)
        .share_set_among("frame", 0, materials);
    for material in materials {
        let instances = VertexBuffer::per_instance("Placement").inputs(["centre", "half_size"]);
        builder = builder
            .vertex_buffer(material, VertexBuffer::per_vertex("Corner"))
            .vertex_buffer(material, instances);
    }
    builder.generate()
}
