// Uses `output/plain.rs`. Offsets follow std140 and std430; constants are the sources'.

use super::shaders::{support::*, *};
use std::mem::offset_of;

pub fn main() {
    use forward::{Lamp, LampFields, View, ViewFields};
    const LAMP: types::Lamp =
        Lamp::new(LampFields { position: [1.0; 3], reach: 2.0, color: [3.0; 3] });
    let columns = [[1.0, 2.0, 3.0], [4.0, 5.0, 6.0], [7.0, 8.0, 9.0]];
    let mut view = View::new(ViewFields {
        clip: [[0.5; 4]; 4],
        normals: columns,
        tint: columns,
        lamps: [LAMP; 3],
        gains: [4.0, 5.0],
        fog: 1,
    });
    *view.gains[1] += 1.0;
    let floats: &[f32] = bytemuck::cast_slice(forward::VIEW.bytes(&view));
    assert_eq!((floats.len(), offset_of!(View, fog)), (76, 288));
    assert_eq!(floats[16..24], [1.0, 2.0, 3.0, 0.0, 4.0, 5.0, 6.0, 0.0]);
    assert_eq!(floats[28..40], floats[16..28]);
    assert_eq!(floats[48..56], [1.0, 1.0, 1.0, 2.0, 3.0, 3.0, 3.0, 0.0]);
    assert_eq!((floats[64], floats[68]), (4.0, 6.0));
    assert_eq!(View::from(ViewFields::from(view)), view);
    assert_eq!(View { fog: 0, ..View::ZERO }, View::default());

    assert_eq!(
        (forward::MAX_LAMPS, forward::EXPOSURE, forward::FLAG_MASK, forward::SOFT),
        (3, 1.5, 15, true)
    );
    assert_eq!((post::fade::STEPS, post::sum::LIMIT, sprite::LAYERS, flock::BINS), (2, 9, 6, 4));

    let Buffer { set, binding, kind, count, stages, access, layout_hash, .. } = forward::VIEW;
    assert_eq!((set, binding, kind.raw(), count, stages.bits()), (0, 0, 6, 1, 0x11));
    assert_eq!((access, layout_hash), (Access::READ, View::LAYOUT_HASH));
    assert_eq!(
        (forward::VIEW.stride(256), forward::VIEW.dynamic_offset(2, 256)),
        (512, Some(1024))
    );
    assert_eq!(
        forward::set1::BINDINGS,
        [forward::ALBEDO, forward::BLEND, forward::SHADOW, forward::COMPARE]
    );
    assert!(matches!(forward::BLEND.kind, DescriptorKind::SAMPLER));
    assert_eq!((post::mix::LAYERS.count, flock::TRAILS.access), (0, Access::WRITE));
    let pool = PoolSizes::new().with(forward::set1::POOL_SIZES, 3);
    assert_eq!((pool.max_sets(), pool.sizes().iter().map(|size| size.count).sum::<u32>()), (3, 12));
    let range = forward::PUSH_CONSTANT_RANGES[0];
    assert_eq!(
        (range.stages, range.offset, range.size, forward::DRAW.size),
        (Stages::VERTEX, 0, 12, 12)
    );

    let stage = forward::STAGES[forward::frag::INDEX];
    assert_eq!(
        (stage.stage, stage.entry_point, stage.code[0]),
        (Stages::FRAGMENT, c"main", 0x0723_0203)
    );
    assert!(sprite::vert::WGSL.contains("fn place"));
    let buffer = forward::vert::VERTEX_BUFFER;
    let attributes: Vec<_> =
        buffer.attributes.iter().map(|it| (it.location, it.format.raw(), it.offset)).collect();
    assert_eq!(
        (buffer.stride, attributes),
        (44, vec![(0, 106, 0), (1, 109, 12), (2, 103, 28), (3, 103, 36)])
    );
    assert_eq!(forward::frag::PIXEL_OUTPUT.format, Format::R32G32B32A32_SFLOAT);

    let mut words = vec![0_u32; flock::FLOCK.size_for(2).unwrap() / 4];
    let (head, birds) = flock::Flock::split_mut(bytemuck::cast_slice_mut(&mut words)).unwrap();
    (head.alive, birds[1].kind) = (2, 7);
    assert_eq!((words.len(), words[0], words[15]), (20, 2, 7));
    assert_eq!(flock::Grid::view(bytemuck::cast_slice(&words)).err(), Some(ViewError::TOO_SHORT));
    let wind = flock::WindUniform::from(flock::WindStorage { gusts: [1.0, 2.0] });
    assert_eq!(bytemuck::cast::<_, [f32; 8]>(wind), [1.0, 0.0, 0.0, 0.0, 2.0, 0.0, 0.0, 0.0]);

    let constants = flock::Specialization { workgroup_size_y: 3, ..Default::default() };
    let data = constants.data();
    let value = |id| {
        let entry = flock::Specialization::ENTRIES.iter().find(|entry| entry.id == id).unwrap();
        bytemuck::pod_read_unaligned::<u32>(&data[entry.offset as usize..][..entry.size as usize])
    };
    assert_eq!([0, 1, 2, 3].map(value), [4, 0.5_f32.to_bits(), 3, 1]);
    assert_eq!(
        (flock::workgroup_size(&constants), flock::workgroups_for([33, 1, 1])),
        ([32, 3, 1], [2, 1, 1])
    );

    let blend = post::mix::Blend {
        first: DevicePtr::new(1 << 32 | 8),
        bias: [F16::from_bits(1); 2],
        r#type: 5,
        total: 0.0,
    };
    assert_eq!(bytemuck::cast::<_, [u32; 6]>(blend), [8, 1, 0x1_0001, 5, 0, 0]);
}
