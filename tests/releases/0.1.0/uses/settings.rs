// Uses what `build.rs settings` writes. Each line names the settings that it shows.

use shaders::*;

#[repr(C)]
pub struct Mesh {
    pub color: [u8; 4],
    pub at: [f32; 3],
}

#[repr(C)]
#[derive(Clone, Copy, Debug, PartialEq, bytemuck::Pod, bytemuck::Zeroable, serde::Serialize)]
pub struct Swatch {
    pub rgb: [f32; 3],
    pub gloss: f32,
}

fn main() {
    fn contents<T: bytemuck::Zeroable>(_: support::Buffer<T>) -> T {
        T::zeroed()
    }
    // pipeline, rename
    let params = contents(halo::PARAMS);
    // define, tool_flag, variant
    assert_eq!(
        [
            params.defined.len(),
            params.flagged.len(),
            params.rings.len(),
            contents(ringed::UBO).rings.len()
        ],
        [2, 3, 1, 4]
    );
    // include_dir, map_struct, map_field
    let _: (Swatch, [u32; 2]) = (params.swatch, params.centre);
    // input, specialize, derive
    assert_eq!(serde_json::to_string(&contents(count::COUNTS)).unwrap(), r#"{"bins":[0,0,0,0,0]}"#);
    // target_env
    assert_eq!(count::SPIRV[1], 0x1_0300);
    // language, entry_point, stage_entry_point
    assert_eq!(
        (kept::WORKGROUP_SIZE, both::vert::ENTRY_POINT, both::frag::ENTRY_POINT),
        ([4, 1, 1], c"Place", c"Paint")
    );
    // share_layout
    assert_eq!((halo::set0::BINDINGS, count::set0::BINDINGS.len()), (count::set0::BINDINGS, 2));
    // vertex_buffer
    let _ = halo::vert::Instance { shift: [0.0; 2] };
    let buffers = halo::vert::VERTEX_BUFFERS.iter().map(|buffer| {
        let attributes =
            buffer.attributes.iter().map(|it| (it.location, it.format.raw(), it.offset));
        (buffer.stride, buffer.per_instance, attributes.collect::<Vec<_>>())
    });
    assert_eq!(
        buffers.collect::<Vec<_>>(),
        [(16, false, vec![(0, 106, 4), (1, 37, 0)]), (8, true, vec![(2, 103, 0)])]
    );
}
