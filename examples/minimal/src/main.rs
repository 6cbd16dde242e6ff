mod shaders {
    include!(concat!(env!("OUT_DIR"), "/shaders.rs"));
}
use shaders::glow::{LIGHT, Light, LightFields};

fn main() {
    let fields = LightFields { position: [0.0, 4.0, 0.0], radius: 20.0, color: [1.0; 3] };
    let floats: [f32; 8] = bytemuck::cast(Light::new(fields));
    println!("set {}, binding {}: {floats:?}", LIGHT.set, LIGHT.binding);
}
