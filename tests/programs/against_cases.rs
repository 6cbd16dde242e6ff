// A user's program over `tests/cases`. The numbers come from the heads of those shaders.

use bytemuck::{bytes_of, cast};
use shaders::{support::*, *};
use std::mem::offset_of;

fn structs() {
    use array_stride::kernel::{Kernel, KernelFields};
    const KERNEL: Kernel = Kernel::new(KernelFields {
        taps: [[1.0; 3]; 3],
        weights: [2.0; 40],
        basis: [[3.0, 4.0, 5.0]; 3],
        spin: [[6.0, 7.0], [8.0, 9.0]],
        enabled: 1,
        mirror: [0, 1],
    });
    let floats: &[f32] = bytemuck::cast_slice(bytes_of(&KERNEL));
    assert_eq!(
        (floats.len(), floats[12], floats[13], floats[176], floats[189]),
        (196, 2.0, 0.0, 3.0, 9.0)
    );
    assert_eq!(Kernel::from(KernelFields::from(KERNEL)), KERNEL);

    let mut kernel = Kernel { enabled: 1, ..Kernel::default() };
    kernel.weights[39] = 0.5.into();
    kernel.basis[1][2] = 2.0;
    assert_eq!((*kernel.weights[39], kernel.basis[1].get()), (0.5, [0.0, 0.0, 2.0]));
    let mut dirty = Kernel::ZERO;
    bytemuck::bytes_of_mut(&mut dirty)[12] = 1;
    bytemuck::bytes_of_mut(&mut dirty)[772] = 1;
    assert!(dirty == Kernel::ZERO && !format!("{dirty:?}").contains("pad"));

    let mut tail = hlsl_packing::tail::Tail::ZERO;
    (tail.steps[1], tail.bias, tail.frame[2][2], tail.depth) = (1.0, 2.0, 3.0, 4.0);
    assert!(matches!(cast::<_, [f32; 20]>(tail), [_, _, _, _, 1.0, 2.0, .., 3.0, 4.0]));

    use one_struct_two_layouts::waves::*;
    let live = WaveStorage { gain: 1.0, phase: [2.0, 3.0] };
    assert_eq!((size_of::<WaveUniform>(), WaveStorage::from(WaveUniform::from(live))), (48, live));
    let _: Buffer<[WaveStorage]> = LIVE;

    use awkward_names::words::{BASE_MAP, BASE_MAP_2, Option_};
    let offsets = [
        offset_of!(Option_, r#type),
        offset_of!(Option_, self_),
        offset_of!(Option_, pad0),
        offset_of!(Option_, fog_color),
    ];
    assert_eq!((offsets, BASE_MAP.binding + BASE_MAP_2.binding), ([0, 4, 28, 48], 3));
    assert_eq!(awkward_names::paths::ENTRY_POINT, c"passes::blur_cs");
    assert_eq!(offset_of!(awkward_names::paths::Globals, grosse), 0);

    use buffer_reference_cycle::graph::*;
    let trip = Trip { start: DevicePtr::<Town>::new(1 << 40 | 8), goal: DevicePtr::NULL, hops: 1 };
    assert_eq!((cast::<_, [u32; 5]>(trip), trip.start.address()), ([8, 256, 0, 0, 1], 1 << 40 | 8));
    let _: DevicePtr<Town> = Road::ZERO.leads_to;
    assert_eq!(scalar_small_types::ledger::Row::ZERO.facing, [F16::from_bits(0); 3]);
}

fn runtime_arrays() {
    use runtime_array_tail::swarm::*;
    let _: Buffer<Tail<Swarm, Boid>> = SWARM;
    assert_eq!(
        (SWARM.size_for(3), Swarm::size_for(usize::MAX / 32 + 1), TOTALS.size()),
        (Some(112), None, 8)
    );
    let mut words = [0_u32; 23];
    let (header, boids) = Swarm::split_mut(bytemuck::cast_slice_mut(&mut words)).unwrap();
    (header.alive, boids[1].flock) = (boids.len() as u32, 7);
    assert_eq!((words[0], words[15]), (2, 7));
    let bytes: &[u8] = bytemuck::cast_slice(&words);
    assert_eq!(
        [&bytes[..8], &bytes[1..]].map(|bytes| Swarm::split(bytes).unwrap_err()),
        [ViewError::TOO_SHORT, ViewError::MISALIGNED]
    );
    assert_eq!(
        (
            workgroups_for([33, 1, 1]),
            exact_workgroups_for([33, 1, 1]),
            exact_workgroups_for([64, 2, 1])
        ),
        ([2, 1, 1], None, Some([2, 2, 1]))
    );
}

fn bindings() {
    use shared_include::terrain;
    let Buffer { set, binding, kind, count, stages, access, .. } = terrain::SCENE;
    assert_eq!(
        (set, binding, kind, count, access),
        (0, 0, DescriptorKind::UNIFORM_BUFFER, 1, Access::READ)
    );
    assert_eq!((stages, stages.bits(), kind.raw()), (Stages::VERTEX | Stages::FRAGMENT, 0x11, 6));
    assert_eq!(
        (terrain::set0::INDEX, terrain::set0::BINDINGS),
        (0, &[terrain::SCENE.as_binding()][..])
    );
    assert_eq!(
        (terrain::SCENE.size(), terrain::SCENE.stride(256), terrain::SCENE.dynamic_offset(3, 64)),
        (112, 256, Some(384))
    );
    assert_eq!(
        format!("{:?}", (stages, kind, access, Stages::NONE, Format::R32G32_SFLOAT)),
        "(VERTEX | FRAGMENT, UNIFORM_BUFFER, READ, NONE, R32G32_SFLOAT)"
    );
    assert_eq!(terrain::SCENE.bytes(&Default::default()), [0; 112]);
    let Stage { stage, code, entry_point, .. } = terrain::STAGES[terrain::frag::INDEX];
    assert_eq!(
        (stage, code, entry_point, code[0]),
        (Stages::FRAGMENT, terrain::frag::SPIRV, c"main", 0x0723_0203)
    );
    assert_eq!((terrain::frag::RESULT_OUTPUT.location, terrain::frag::OUTPUTS.len()), (0, 1));

    use descriptor_arrays::heap;
    assert_eq!(
        [heap::FLATS.count, heap::CUBES.binding, heap::PALETTES.count, heap::DECALS.count],
        [0, 0, 3, 4]
    );
    let pool = PoolSizes::new()
        .with(terrain::set0::POOL_SIZES, 2)
        .with(heap::set2::POOL_SIZES, 5)
        .with(terrain::set0::POOL_SIZES, 1);
    assert_eq!(
        (pool.sizes().iter().map(|size| size.count).collect::<Vec<_>>(), pool.max_sets()),
        (vec![3, 15, 20], 8)
    );

    use push_constant_range::overlay::*;
    let ranges: Vec<_> =
        PUSH_CONSTANT_RANGES.iter().map(|range| (range.stages, range.offset, range.size)).collect();
    assert_eq!(ranges, [(Stages::VERTEX, 0, 12), (Stages::FRAGMENT, 64, 16)]);
    let _: PushConstant<Placement> = PLACEMENT;
    assert_eq!(PLACEMENT.bytes(&Placement::ZERO), [0; 12]);
    assert_eq!((OVERLAY.offset, size_of::<Overlay>(), offset_of!(Overlay, opacity)), (64, 16, 12));
}

fn stages() {
    use spec_constant_length::bins::*;
    let constants = Specialization { workgroup_size_x: 8, wrap: false, ..Default::default() };
    assert_eq!((cast::<_, [u32; 4]>(constants.data()), BANDS), ([8, 6, 0.5_f32.to_bits(), 0], 6));
    assert_eq!(
        Specialization::ENTRIES.iter().map(|entry| (entry.id, entry.offset)).collect::<Vec<_>>(),
        [(0, 0), (4, 4), (7, 8), (9, 12)]
    );
    assert_eq!(
        [workgroup_size(&Specialization::DEFAULT), workgroup_size(&constants)],
        [[16, 2, 1], [8, 2, 1]]
    );
    assert_eq!(Peaks::ZERO.peaks.len(), 13);

    use vertex_inputs::crowd::vert::*;
    let _ = Vertex { corner: [0.0; 3], pose: [[0.0; 4]; 4], uv: [[0.0; 2]; 2], team: 1 };
    let attributes: Vec<_> = VERTEX_BUFFER
        .attributes
        .iter()
        .map(|it| (it.location, it.format.raw(), it.offset))
        .collect();
    assert_eq!(
        attributes,
        [
            (0, 106, 0),
            (1, 109, 12),
            (2, 109, 28),
            (3, 109, 44),
            (4, 109, 60),
            (5, 103, 76),
            (6, 103, 84),
            (7, 98, 92)
        ]
    );
    assert_eq!(
        (VERTEX_BUFFERS, VERTEX_BUFFER.stride, VERTEX_BUFFER.per_instance),
        (&[VERTEX_BUFFER][..], 96, false)
    );
}

fn main() {
    structs();
    runtime_arrays();
    bindings();
    stages();
}
