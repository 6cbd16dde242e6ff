use shader_bindgen::{Builder, Permutations};

fn main() -> Result<(), shader_bindgen::Error> {
    Builder::new("shaders")
        .ash(true)
        .share_set("frame", 0)
        .bindless("textures", 1024)
        .immutable_sampler("nearest")
        .push_descriptors("rays::set1")
        .permutations("tiles.frag", Permutations::new().switch("ALPHA_TEST"))
        .generate()
}
