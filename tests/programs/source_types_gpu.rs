// Sends enums, bit fields, byte-address structs and headers' structs through a GPU.

use ash::vk;
use bytemuck::{cast_slice, pod_read_unaligned};
use headless_vulkan::Gpu;
use shaders::support::{RowMajor, Stage};

/// Runs a shader on storage buffers at bindings 0, 1 and so on, and returns what they then hold.
fn dispatch(gpu: &Gpu, stage: Stage, spirv: &[u32], contents: &[&[u8]]) -> Vec<Vec<u8>> {
    let (device, kind) = (&gpu.device, vk::DescriptorType::STORAGE_BUFFER);
    let buffers: Vec<_> = contents.iter().map(|bytes| gpu.upload(bytes)).collect();
    let binding = |index| {
        vk::DescriptorSetLayoutBinding::default()
            .binding(index)
            .descriptor_type(kind)
            .descriptor_count(1)
            .stage_flags(vk::ShaderStageFlags::COMPUTE)
    };
    let bindings: Vec<_> = (0..8).map(binding).collect();
    unsafe {
        let info = vk::DescriptorSetLayoutCreateInfo::default().bindings(&bindings);
        let layouts = [gpu.keep(device.create_descriptor_set_layout(&info, None))];
        let info = vk::PipelineLayoutCreateInfo::default().set_layouts(&layouts);
        let layout = gpu.keep(device.create_pipeline_layout(&info, None));
        let sizes = [vk::DescriptorPoolSize { ty: kind, descriptor_count: 8 }];
        let info = vk::DescriptorPoolCreateInfo::default().max_sets(1).pool_sizes(&sizes);
        let sets =
            gpu.allocate_sets(gpu.keep(device.create_descriptor_pool(&info, None)), &layouts);
        for (binding, buffer) in (0..).zip(&buffers) {
            let info = [vk::DescriptorBufferInfo {
                buffer: buffer.handle,
                offset: 0,
                range: vk::WHOLE_SIZE,
            }];
            let write = vk::WriteDescriptorSet::default().dst_set(sets[0]).dst_binding(binding);
            device.update_descriptor_sets(&[write.descriptor_type(kind).buffer_info(&info)], &[]);
        }
        let module = gpu.keep(
            device.create_shader_module(&vk::ShaderModuleCreateInfo::default().code(spirv), None),
        );
        let info =
            vk::PipelineShaderStageCreateInfo::default().stage(vk::ShaderStageFlags::COMPUTE);
        let pipeline = gpu.compute_pipeline(info.module(module).name(stage.entry_point), layout);
        gpu.run(|commands| {
            let point = vk::PipelineBindPoint::COMPUTE;
            device.cmd_bind_pipeline(commands, point, pipeline);
            device.cmd_bind_descriptor_sets(commands, point, layout, 0, &sets, &[]);
            device.cmd_dispatch(commands, 1, 1, 1);
        });
    }
    buffers.iter().map(|buffer| buffer.bytes.to_vec()).collect()
}

fn floats(bytes: &[u8]) -> Vec<f32> {
    bytes.chunks_exact(4).map(pod_read_unaligned).collect()
}

/// Some versions of DXC load a matrix by rows, and the field's type says so.
trait Matrix2x3 {
    fn from_rows(rows: [[f32; 3]; 2]) -> Self;
}

impl Matrix2x3 for RowMajor<[[f32; 3]; 2]> {
    fn from_rows(rows: [[f32; 3]; 2]) -> Self {
        RowMajor(rows)
    }
}

impl Matrix2x3 for [[f32; 2]; 3] {
    fn from_rows(rows: [[f32; 3]; 2]) -> Self {
        [0, 1, 2].map(|column| rows.map(|row| row[column]))
    }
}

/// Returns what the shader saw after the values that both languages have, and its own material.
macro_rules! round_trip {
    ($gpu:ident, $language:ident, $material:ident => $with_bit_fields:expr) => {{
        use shaders::$language::{
            check,
            common::{self, Blend, Material, MaterialFlags},
        };
        let corner = |weight, y| check::Corner::new(check::CornerFields { weight, cell: [0, y] });
        let decal = check::Decal::new(check::DecalFields {
            fade: 1.0,
            center: [2.0, 0.5, 3.0],
            shear: Matrix2x3::from_rows([[0.25, 4.0, 1.5], [5.0, 0.75, 6.0]]),
            corners: [corner(7.0, 77), corner(8.0, 9)],
            is_lit: 1,
            size: [2.5, 10.0],
            age: 11.0,
        });
        let mut $material = Material::ZERO;
        ($material.blend, $material.flags) =
            (Blend::MULTIPLY, MaterialFlags::ALPHA_TEST | MaterialFlags::EMISSIVE);
        ($material.tint[2], $material.uv[0][1], $material.gloss) = (12.0, 13.0, 14.0);
        let (decals, materials) = ([check::Decal::ZERO, decal], [Material::ZERO, $with_bit_fields]);
        let mut seen = [0.0; 32];
        seen[0] = size_of::<check::Decal>() as f32;
        let inputs = [
            check::DECALS_BYTES.bytes(&decals),
            &[0; 256],
            check::MATERIALS.bytes(&materials),
            cast_slice(&seen),
        ];
        let after = dispatch(&$gpu, check::STAGE, check::SPIRV, &inputs);

        let seen = floats(&after[3]);
        assert_eq!(seen[..12], [1.0, 2.0, 3.0, 4.0, 5.0, 6.0, 7.0, 8.0, 9.0, 1.0, 10.0, 11.0]);
        assert_eq!(
            seen[12..19],
            [1.0, 1.0, 12.0, 13.0, 14.0, common::SHEAR[1][0], common::FX_TAPS[1][1]]
        );
        assert_eq!(pod_read_unaligned::<check::Decal>(&after[1][..size_of_val(&decal)]), decal);
        let written: Material = pod_read_unaligned(&after[2][..size_of::<Material>()]);
        assert!(written.blend == Blend::ADD && written.flags.contains(MaterialFlags::EMISSIVE));
        (seen[19..23].to_vec(), written)
    }};
}

macro_rules! lights {
    ($light:path, $fields:path) => {{
        use {$fields as Fields, $light as Light};
        let fields = Fields {
            range: 1.0,
            color: [0.0, 0.0, 2.0],
            weights: [0.0, 3.0],
            uv: [[0.0; 2], [4.0, 0.0]],
        };
        [Light::ZERO, Light::new(fields)]
    }};
}

fn main() {
    let gpu = Gpu::new(false).unwrap();

    round_trip!(gpu, hlsl, material => material);
    let (seen, written) = round_trip!(gpu, slang, material => material.with_layer(15).with_bias(-3).with_id(8_000_001).with_level(5));
    assert_eq!(seen, [15.0, -3.0, 8_000_001.0, 5.0]);
    assert_eq!(
        (written.layer(), written.bias(), written.id(), written.level()),
        (9, -16, 8_000_001, 2)
    );

    // Both matrices move the origin to (1, 2, 3).
    use shaders::hlsl::orders;
    let rows = [[1.0, 0.0, 0.0, 1.0], [0.0, 1.0, 0.0, 2.0], [0.0, 0.0, 1.0, 3.0], [0.0; 4]];
    let columns = [0, 1, 2, 3].map(|column| rows.map(|row| row[column]));
    let poses = [orders::Pose { by_row: RowMajor(rows), by_column: columns }];
    let after = dispatch(&gpu, orders::STAGE, orders::SPIRV, &[cast_slice(&poses), &[0; 32]]);
    assert_eq!(floats(&after[1])[..8], [1.0, 2.0, 3.0, 0.0].repeat(2));

    use shaders::glsl::{check, scalar, std140, std430};
    let a = lights!(std140::Std140Light, std140::Std140LightFields);
    let b = lights!(std430::Std430Light, std430::Std430LightFields);
    let c = lights!(scalar::ScalarLight, scalar::ScalarLightFields);
    let after = dispatch(
        &gpu,
        check::STAGE,
        check::SPIRV,
        &[check::A.bytes(&a), check::B.bytes(&b), check::C.bytes(&c), &[0; 48]],
    );
    assert_eq!(floats(&after[3])[..12], [1.0, 2.0, 3.0, 4.0].repeat(3));

    use shaders::wgsl::check as wgsl;
    let lights = lights!(wgsl::Light, wgsl::LightFields);
    let unused =
        [wgsl::Unused::ZERO, wgsl::Unused::new(wgsl::UnusedFields { id: 0, place: [5.0, 6.0] })];
    let after = dispatch(
        &gpu,
        wgsl::STAGE,
        wgsl::SPIRV,
        &[wgsl::LIGHTS.bytes(&lights), cast_slice(&unused), &[0; 32]],
    );
    assert_eq!(floats(&after[2])[..7], [1.0, 2.0, 3.0, 4.0, 5.0, 6.0, wgsl::MOST as f32]);
}
