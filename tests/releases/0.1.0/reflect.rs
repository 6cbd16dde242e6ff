//! Every public item of spirv-reflect-core 0.1.0, on the modules in `shaders/`.

use spirv_reflect_core::*;
use std::{
    borrow::Cow,
    fmt::{Debug, Display},
    hash::Hash,
    iter::FusedIterator,
};

const VERT: &[u8] = include_bytes!("shaders/forward.vert.spv");
const FRAG: &[u8] = include_bytes!("shaders/forward.frag.spv");
const FLOCK: &[u8] = include_bytes!("shaders/flock.comp.spv");
const MIX: &[u8] = include_bytes!("shaders/post/mix.comp.spv");
const FADE: &[u8] = include_bytes!("shaders/post/fade.cs.hlsl.spv");
const SUM: &[u8] = include_bytes!("shaders/post/sum.slang.spv");
const SPRITE: &[u8] = include_bytes!("shaders/sprite.wgsl.spv");
const LEGACY: &[u8] = include_bytes!("shaders/legacy.spvasm.spv");
const RCHIT: &[u8] = include_bytes!("shaders/rays/trace.rchit.spv");

const FLOAT: Scalar = Scalar::new(ScalarKind::Float, 32);

fn named<'m, 'a>(module: &'m Module<'a>, name: &str) -> &'m Descriptor<'a> {
    module.descriptors().iter().find(|descriptor| descriptor.name == name).unwrap()
}

fn kind_at<'m, 'a>(module: &'m Module<'a>, descriptor: &str, path: &str) -> &'m TypeKind<'a> {
    &module[module.find(named(module, descriptor).ty, path).unwrap().ty].kind
}

#[test]
fn layout_hashes() {
    let pipeline = |files: &[&[u8]]| {
        let modules: Vec<_> = files.iter().map(|bytes| reflect(bytes).unwrap()).collect();
        pipeline_layout_hash(
            modules
                .iter()
                .flat_map(|module| module.entry_points().iter().map(move |entry| (module, entry))),
        )
    };
    assert_eq!(LAYOUT_HASH_VERSION, 1_u32);
    assert_eq!(pipeline(&[FRAG, VERT]), 0x04d9_8eb6_aeda_b58b);
    assert_eq!(pipeline(&[FLOCK]), 0x8b27_f53e_add4_294b);
    assert_eq!(pipeline(&[MIX]), 0xa174_c93a_574a_a5a5);
    assert_eq!(pipeline(&[FADE]), 0xaa43_0ec4_928a_38de);
    assert_eq!(pipeline(&[SUM]), 0x8b15_ad39_765c_9e56);
    assert_eq!(pipeline(&[SPRITE]), 0x4ab3_6008_9824_fcd6);
    assert_eq!(pipeline(&[LEGACY]), 0x65ad_2996_60ff_2a11);
    for (bytes, name, hash) in [
        (VERT, "view", 0x7cf7_7df4_e4ce_88b4),
        (FLOCK, "flock", 0xa257_f2a6_1620_5f49),
        (FLOCK, "weather", 0x12ae_25da_6144_3e4e),
        (FLOCK, "tally", 0x85c0_1e98_b377_4ddc),
        (MIX, "blend", 0x6771_f175_f3cf_623b),
        (MIX, "curve", 0x1a27_42e8_42fb_0203),
    ] {
        let module = reflect(bytes).unwrap();
        let hashes: LayoutHashes = module.layout_hashes();
        assert_eq!(hashes.of_type(named(&module, name).ty), hash, "{name}");
    }
}

#[test]
fn headers() {
    let module: Module<'static> = reflect(&Vec::from(MIX)).unwrap().into_owned();
    assert_eq!(module, reflect(MIX).unwrap());
    assert_eq!(
        (module.version(), module.source_language(), module.source_version()),
        ((1_u8, 0_u8), SourceLanguage::GLSL, 460_u32)
    );
    assert!(module.capabilities().contains(&Capability::SHADER));
    assert!(module.extensions().contains(&Cow::from("SPV_KHR_16bit_storage")));
    let Generator { id, version, .. } = module.generator();
    assert_eq!((id, version), (13_u16, 11_u16));
    let makers = [MIX, FADE, SUM, SPRITE].map(|bytes| reflect(bytes).unwrap().generator().name());
    assert_eq!(makers, ["glslc", "DXC", "Slang", "naga"].map(Some));
}

#[test]
fn entry_points() {
    let module = reflect(VERT).unwrap();
    let entry: &EntryPoint<'_> = &module.entry_points()[0];
    let view: VariableId = named(&module, "view").id;
    assert!(entry.name == "main" && entry.stage == Stage::Vertex && entry.workgroup_size.is_none());
    assert!(entry.declares(view) && entry.uses(view) && view.get() > 0_u32);
    assert!(entry.outputs.iter().any(|output| output.is_built_in));
    assert_eq!(entry.host_variables(), entry.inputs);
    let heaps = entry
        .heap_accesses
        .iter()
        .map(|&HeapAccess { heap, kind, stride, ty, .. }| (heap, kind, stride, ty));
    assert_eq!(heaps.collect::<Vec<(Heap, DescriptorKind, Option<u32>, TypeId)>>(), []);

    let turn: &StageVariable<'_> = entry.inputs.iter().find(|input| input.name == "turn").unwrap();
    assert!(turn.used && entry.uses(turn.id) && module.type_name(turn.ty) == "mat2");
    assert_eq!(
        (turn.locations, turn.per_vertex_array, turn.vk_format),
        (2_u32, None::<TypeId>, Some(103_i32))
    );
    let Io { location, component, index, built_in, interpolation, ref semantic, .. } = turn.io;
    assert_eq!((location, component, index), (Some(2_u32), None::<u32>, None::<u32>));
    assert_eq!(
        (built_in, interpolation, semantic),
        (None::<BuiltIn>, Interpolation::Smooth, &None::<Cow<'_, str>>)
    );
    let Io { centroid, sample, patch, invariant, per_primitive, .. } = Io::default();
    assert_eq!([centroid, sample, patch, invariant, per_primitive], [false; 5]);
    let LocationSlot { location, component, lanes, scalar, path, .. } =
        module.location_slots(turn).unwrap().remove(1);
    assert_eq!(
        (location, component, lanes, scalar, path),
        (3_u32, 0_u32, 2_u32, FLOAT, String::new())
    );

    let used: MemberUse = module.member_use(module.entry_points());
    assert!(used.is_used(view, &[0]) && !used.is_used(view, &[1]));
    let modes = reflect(FRAG).unwrap().entry_points()[0].execution_modes.clone();
    let ExecutionMode { kind, operands, .. } = &modes[0];
    assert_eq!((*kind, operands), (ExecutionModeKind::ORIGIN_UPPER_LEFT, &Vec::<Operand>::new()));
}

#[test]
fn resources() {
    let module = reflect(MIX).unwrap();
    let layers = named(&module, "layers");
    assert_eq!((layers.set, layers.binding, layers.count), (Some(0_u32), Some(0_u32), None::<u32>));
    assert_eq!(
        (layers.kind, &layers.dimensions),
        (DescriptorKind::CombinedImageSampler, &vec![ArrayLength::Runtime])
    );
    let Access { read, write, .. } = layers.access;
    assert!(read && !write && layers.used && !layers.compares_depth);
    assert_eq!((layers.counter, &layers.user_type), (None::<VariableId>, &None::<Cow<'_, str>>));
    assert_eq!([layers.input_attachment_index, layers.offset], [None::<u32>; 2]);
    assert_eq!(
        (module.without_arrays(layers.declared_type), module.aliases(layers).count()),
        (layers.ty, 0)
    );
    let TypeKind::SampledImage(Image {
        dimension,
        format,
        sampled_type,
        depth,
        arrayed,
        multisampled,
        storage,
        ..
    }) = module[layers.ty].kind
    else {
        panic!()
    };
    assert_eq!(
        (dimension, format, sampled_type, depth),
        (Dimension::TWO, ImageFormat::UNKNOWN, Some(FLOAT), Some(false))
    );
    assert!(!arrayed && !multisampled && !storage);
    let TypeKind::Pointer(Pointer { pointee, stride, .. }) = *kind_at(&module, "blend", "first")
    else {
        panic!()
    };
    assert_eq!((module.type_name(pointee.unwrap()), stride), (String::from("Link"), None::<u32>));

    let (vert, rchit) = (reflect(VERT).unwrap(), reflect(RCHIT).unwrap());
    let Block { id, ref name, offset, size, ty, used, .. } = vert.push_constants()[0];
    assert!(
        name == "draw" && used && vert.entry_points()[0].uses(id) && vert.type_name(ty) == "Draw"
    );
    assert_eq!((offset, size, rchit.shader_records()[0].size), (0_u32, Some(12_u32), Some(12)));

    let legacy = reflect(LEGACY).unwrap();
    let LooseUniform { id, ref name, location, ty, std140_type, used, .. } =
        legacy.loose_uniforms()[0];
    assert!(name == "glow" && used && legacy.entry_points()[0].uses(id));
    assert_eq!(
        (location, legacy[ty].size, legacy[std140_type].size),
        (Some(3_u32), Some(12), Some(12))
    );
}

#[test]
fn types_and_layouts() {
    let mut module = reflect(VERT).unwrap();
    let view: TypeId = named(&module, "view").ty;
    let (_, Type { size, .. }) = module.types().rev().find(|(id, _)| *id == view).unwrap();
    assert!(*size == Some(292_u32) && module.types().len() > 10);
    let block: &Struct<'_> = module.as_struct(view).unwrap();
    assert!(
        block.is_block
            && block.name == "View"
            && block.members_by_offset().len() == block.members.len()
    );
    let Member { name, offset, ty, access, io, .. } =
        block.members_by_offset().next_back().unwrap();
    assert!(name == "fog" && *offset == Some(288_u32) && access.read && *io == Io::default());
    assert_eq!(module[*ty].kind, TypeKind::Scalar(Scalar::new(ScalarKind::Uint, 32)));

    let TypeKind::Matrix(tint @ Matrix { scalar, columns, rows, stride, row_major, .. }) =
        *kind_at(&module, "view", "tint")
    else {
        panic!()
    };
    assert_eq!(
        (scalar, columns, rows, stride, row_major),
        (FLOAT, 3_u32, 3_u32, Some(16_u32), true)
    );
    let (count, Vector { scalar, lanes, .. }) = tint.stored_vectors();
    assert_eq!((count, scalar, lanes), (3_u32, FLOAT, 3_u32));
    let TypeKind::Array(Array { element, length, stride, .. }) = *kind_at(&module, "view", "lamps")
    else {
        panic!()
    };
    assert_eq!(
        (module[element].size, length, stride),
        (Some(28), ArrayLength::Fixed(3), Some(32_u32))
    );

    let place: Place = module.find(view, "lamps[1].reach").unwrap();
    assert_eq!(
        (place.offset, &place.members, &place.path),
        (Some(204_u64), &vec![3_u32, 1], &String::from("lamps[1].reach"))
    );
    let mut walk: Walk<'_, '_> = module.walk(view);
    assert!(walk.clone().count() == 20 && walk.any(|found| found == place));

    assert_eq!(module.layout_fit(view, LayoutRule::Std140), LayoutFit::Exact);
    let scalar = module.lay_out(view, LayoutRule::Scalar).unwrap();
    assert_eq!(
        (module[scalar].size, module.layout_fit(scalar, LayoutRule::Std140)),
        (Some(232), LayoutFit::Violates)
    );
    let flock = reflect(FLOCK).unwrap();
    let order = module.tighter_order(view, LayoutRule::Std140);
    assert_eq!(
        order.map(|MemberOrder { members, size, .. }| (members, size)),
        None::<(Vec<usize>, u32)>
    );
    assert!(matches!(
        flock[named(&flock, "trails").ty].kind,
        TypeKind::Image(Image { storage: true, .. })
    ));
}

#[test]
fn specialization() {
    let module = reflect_specialized(FLOCK, &[(0, Value::Int(6)), (2, Value::Uint(3))]).unwrap();
    let SpecConstant { id, ref name, scalar, default, default_bits, value, .. } =
        *module.spec_constants().iter().find(|it| it.id == 0).unwrap();
    assert!(name == "BINS" && (id, default_bits) == (0_u32, 4_u64));
    assert_eq!(
        (scalar.kind, scalar.bits, default, value),
        (ScalarKind::Int, 32_u8, Value::Int(4), Value::Int(6))
    );
    let defaults: Vec<Value> = module.spec_constants().iter().map(|it| it.default).collect();
    assert!(defaults.contains(&Value::Float(0.5_f64)) && defaults.contains(&Value::Bool(true)));
    assert!(matches!(
        kind_at(&module, "tally", "bins"),
        TypeKind::Array(Array { length: ArrayLength::Specialized(6), .. })
    ));
    assert_eq!(module.spec_ids_of_types([named(&module, "tally").ty]), vec![0_u32]);
    let size: [Operand; 3] = module.entry_points()[0].workgroup_size.unwrap();
    assert_eq!(
        size.map(|it| (it.value, it.spec_id)),
        [(32_u32, None), (3, Some(2_u32)), (1, None)]
    );
    assert_eq!(module.spec_ids_of_operand(&size[1]), vec![2_u32]);
    let derived = module
        .derived_constants()
        .iter()
        .map(|DerivedConstant { name, value, .. }| (&**name, *value));
    assert_eq!(derived.collect::<Vec<(&str, Option<Value>)>>(), []);
}

#[test]
fn patches_and_differences() -> Result<(), Error> {
    let old = reflect(FLOCK)?;
    let flock = named(&old, "flock").id;
    let bytes: Vec<u8> = Patch::new(FLOCK)?
        .set_binding(flock, 9)?
        .set_descriptor_set(flock, 1)?
        .set_spec_default(1, Value::Float(2.0))?
        .to_bytes();
    let new = reflect(&bytes)?;
    assert_eq!((named(&new, "flock").set, named(&new, "flock").binding), (Some(1), Some(9)));
    assert!(new.spec_constants().iter().any(|it| it.default == Value::Float(2.0)));
    let changes: Vec<Change> = diff(&old, &new);
    let Change { subject, description, .. } =
        changes.iter().find(|change| change.breaking).unwrap();
    assert!(String::as_str(subject).contains("flock") && !String::is_empty(description));
    assert_eq!(diff(&old, &old), []);

    let pixel = reflect(FRAG)?.entry_points()[0].outputs[0].id;
    let moved = Patch::new(FRAG)?.set_location(pixel, 2)?.to_bytes();
    assert_eq!(reflect(&moved)?.entry_points()[0].outputs[0].io.location, Some(2));
    Ok(())
}

#[test]
fn errors_and_limits() {
    let kind = |bytes: &[u8]| reflect(bytes).unwrap_err().kind().clone();
    assert_eq!(
        [kind(b""), kind(&[7; 40]), kind(&VERT[..201])],
        [ErrorKind::Empty, ErrorKind::NotSpirv, ErrorKind::Truncated]
    );
    assert!(reflect(&VERT[..200]).unwrap_err().word_offset() <= 50_usize);
    let too_large = reflect_specialized(FLOCK, &[(0, Value::Int(i64::MAX))]).unwrap_err();
    assert_eq!(too_large.kind(), &ErrorKind::ValueDoesNotFit(0_u32));
    let _ = [
        ErrorKind::CannotPatch(""),
        ErrorKind::LimitExceeded(""),
        ErrorKind::Malformed(0_u16),
        ErrorKind::UndefinedId(0_u32),
        ErrorKind::UnsupportedVersion(0_u8),
    ];
}

// Limits may rise.
const _: () = {
    assert!(limits::ID_BOUND >= 4_194_303_u32 && limits::MODULE_BYTES >= 256_usize << 20);
    assert!(limits::TYPE_DEPTH >= 255_u32 && limits::LOCATIONS >= 4096_u32);
    assert!(limits::TYPE_BYTES as u64 >= u32::MAX as u64);
};

/// The numbers are the SPIR-V and Vulkan specifications'.
#[test]
fn names_and_numbers() {
    macro_rules! codes {
        ($ty:ident: $($name:ident $number:literal)*) => { $(assert_eq!($ty::$name, $ty($number));)* };
    }
    codes!(Capability: SHADER 1 LINKAGE 5);
    codes!(BuiltIn: POSITION 0 FRAG_COORD 15 FRAG_DEPTH 22 WORKGROUP_SIZE 25 VERTEX_INDEX 42);
    codes!(BuiltIn: INSTANCE_INDEX 43 SAMPLER_HEAP 5122 RESOURCE_HEAP 5123);
    codes!(ExecutionModeKind: INVOCATIONS 0 ORIGIN_UPPER_LEFT 7 ORIGIN_LOWER_LEFT 8);
    codes!(ExecutionModeKind: LOCAL_SIZE 17 OUTPUT_VERTICES 26 LOCAL_SIZE_ID 38);
    codes!(SourceLanguage: UNKNOWN 0 ESSL 1 GLSL 2 HLSL 5 WGSL 10 SLANG 11);
    codes!(StorageClass: UNIFORM_CONSTANT 0 INPUT 1 UNIFORM 2 OUTPUT 3 PUSH_CONSTANT 9);
    codes!(StorageClass: ATOMIC_COUNTER 10 STORAGE_BUFFER 12 TILE_ATTACHMENT 4491);
    codes!(StorageClass: SHADER_RECORD_BUFFER 5343 PHYSICAL_STORAGE_BUFFER 5349);
    codes!(Dimension: ONE 0 TWO 1 THREE 2 CUBE 3 RECT 4 BUFFER 5 SUBPASS_DATA 6);
    codes!(ImageFormat: UNKNOWN 0);
    assert_eq!(BuiltIn::FRAG_COORD.to_string(), "FragCoord");

    let stages = {
        use Stage::*;
        [
            Vertex,
            TessellationControl,
            TessellationEvaluation,
            Geometry,
            Fragment,
            Compute,
            Task,
            Mesh,
            RayGeneration,
            AnyHit,
            ClosestHit,
            Miss,
            Intersection,
            Callable,
        ]
    };
    assert_eq!(stages.map(Stage::vk_flag), std::array::from_fn(|bit| 1_u32 << bit));
    assert_eq!(
        stages.map(Stage::name).join(" "),
        "vertex tessellation_control tessellation_evaluation geometry fragment compute task mesh ray_generation any_hit closest_hit miss intersection callable"
    );
    let kinds = {
        use DescriptorKind::*;
        [
            Sampler,
            CombinedImageSampler,
            SampledImage,
            StorageImage,
            UniformTexelBuffer,
            StorageTexelBuffer,
            UniformBuffer,
            StorageBuffer,
            InputAttachment,
            AccelerationStructure,
            SampleWeightImage,
            BlockMatchImage,
            Tensor,
        ]
    };
    assert_eq!(
        kinds.map(DescriptorKind::vk_descriptor_type),
        [0, 1, 2, 3, 4, 5, 6, 7, 10, 1_000_150_000, 1_000_440_000, 1_000_440_001, 1_000_460_000]
            .map(Some)
    );
    assert_eq!(
        kinds.map(DescriptorKind::name).join(" "),
        "sampler combined_image_sampler sampled_image storage_image uniform_texel_buffer storage_texel_buffer uniform_buffer storage_buffer input_attachment acceleration_structure sample_weight_image block_match_image tensor"
    );
    let rules = [
        LayoutRule::Std140,
        LayoutRule::Std430,
        LayoutRule::Scalar,
        LayoutRule::HlslConstantBuffer,
    ];
    assert_eq!(rules.map(LayoutRule::name), ["std140", "std430", "scalar", "hlsl"]);
    assert!(rules.iter().all(|rule| LayoutRule::ALL.contains(rule)));
    assert!([LayoutFit::Violates, LayoutFit::WithExplicitOffsets, LayoutFit::Exact].is_sorted());

    const FACTS: (u32, Option<i32>, Option<u32>) =
        (FLOAT.size(), FLOAT.vk_format(3), ArrayLength::Fixed(2).get());
    assert_eq!(FACTS, (4, Some(106), Some(2)));
    assert_eq!(
        [FLOAT.to_string(), Scalar::new(ScalarKind::Uint, 32).glsl_prefix()],
        ["float", "u"]
    );
}

// What no module here has, and the traits.
const _: () = {
    let _ = (Stage::Kernel.name(), Stage::Other(0_u32).vk_flag(), Heap::Resource, Heap::Sampler);
    let _ = (DescriptorKind::AtomicCounter.name(), DescriptorKind::Unknown.vk_descriptor_type());
    let _ = (
        ScalarKind::Bool,
        ScalarKind::EncodedFloat(0_u16),
        ArrayLength::Unknown,
        LayoutRule::Scalar.name(),
    );
    let _ = [Interpolation::Flat, Interpolation::NoPerspective, Interpolation::PerVertex];
    let _: &[TypeKind<'_>] = &[
        TypeKind::Sampler,
        TypeKind::AccelerationStructure,
        TypeKind::Other(0_u16),
        TypeKind::HeapBuffer(StorageClass::UNIFORM),
    ];
    let _: fn(Vector) -> TypeKind<'static> = TypeKind::Vector;
    let _: fn(Struct<'static>) -> TypeKind<'static> = TypeKind::Struct;

    const fn shared<T: Clone + Debug + Send + Sync + Unpin>() {}
    const fn compared<T: Clone + Debug + Send + Sync + Unpin + PartialEq>() {}
    const fn equal<T: Clone + Debug + Eq>() {}
    const fn hashed<T: Copy + Debug + Eq + Hash>() {}
    const fn ordered<T: Copy + Debug + Ord + Hash>() {}
    const fn shown<T: Display>() {}
    const fn copied<T: Copy + PartialEq>() {}
    const fn error<T: std::error::Error + Send + Sync + 'static>() {}
    const fn fused<T: FusedIterator<Item = Place>>() {}
    macro_rules! each { ($check:ident: $($ty:ty),*) => { $($check::<$ty>();)* }; }
    each!(shared: Patch<'_>, Walk<'_, '_>, MemberUse, LayoutHashes);
    each!(compared: Module<'_>, EntryPoint<'_>, StageVariable<'_>, Descriptor<'_>, Block<'_>);
    each!(compared: LooseUniform<'_>, SpecConstant<'_>, DerivedConstant<'_>);
    each!(compared: Type<'_>, TypeKind<'_>, Struct<'_>, Member<'_>);
    each!(equal: Change, Error, ErrorKind, ExecutionMode, Io<'_>, LocationSlot, MemberOrder, Place);
    each!(hashed: Access, Array, ArrayLength, Generator, Image, Interpolation, Operand, Pointer);
    each!(ordered: DescriptorKind, Heap, HeapAccess, LayoutFit, LayoutRule, Matrix, Scalar);
    each!(ordered: ScalarKind, Stage, TypeId, VariableId, Vector, BuiltIn, Capability, Dimension);
    each!(ordered: ExecutionModeKind, ImageFormat, SourceLanguage, StorageClass);
    each!(shown: Change, ErrorKind, Scalar, Value, BuiltIn, Capability, Dimension);
    each!(shown: ExecutionModeKind, ImageFormat, SourceLanguage, StorageClass);
    copied::<Value>();
    error::<Error>();
    fused::<Walk<'_, '_>>();
};
