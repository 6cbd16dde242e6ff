use crate::{Stripes, compute::RampInputs, shaders};
use bevy::{
    prelude::*,
    render::{render_resource::AsBindGroup, storage::ShaderBuffer},
};

#[test]
fn the_material_fits_its_shader() {
    shaders::stripes::set2::for_bevy::check_layout::<Stripes>().unwrap();
}

#[test]
fn the_compute_inputs_fit_their_shader() {
    shaders::ramp::set0::for_bevy::check_layout::<RampInputs>().unwrap();
}

#[test]
fn each_binding_that_differs_is_named() {
    #[derive(AsBindGroup)]
    struct Wrong {
        #[uniform(0)]
        look: Vec4,
        #[storage(1)]
        cells: Handle<ShaderBuffer>,
        #[texture(2, dimension = "cube")]
        paper: Handle<Image>,
    }

    let error = shaders::stripes::set2::for_bevy::check_layout::<Wrong>().unwrap_err().to_string();
    let expected = [
        "binding 0, `look`, has 32 bytes in the shader, and 16 in Rust",
        "binding 1, `cells`, is `var<storage, read>` in the shader, and `var<storage, read_write>` in Rust",
        "binding 2, `paper`, is `texture_2d<f32>` in the shader, and `texture_cube<f32>` in Rust",
        "binding 3, `paper_sampler`, is `sampler` in the shader, and missing in Rust",
    ];
    assert_eq!(error.lines().skip(1).collect::<Vec<_>>(), expected);
}
