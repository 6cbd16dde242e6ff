//! Shader code that stores a constant's type and bits in a buffer, and running it.
//!
//! Overloading tells the type: there is one function `put` for each.

use super::{
    expressions::Kind,
    statements::{Constant, Form},
};
use crate::seeded::Dialect;
use ash::vk;
use headless_vulkan::Gpu;

/// Slots for each constant.
const READINGS: usize = 3;
const MOST_CONSTANTS: usize = 256;

#[derive(Clone, Copy, PartialEq)]
pub struct Value {
    pub kind: Kind,
    /// An integer's are extended to 64 by its sign.
    pub bits: u64,
}

impl std::fmt::Debug for Value {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let number = match self.kind {
            Kind::Float => format!("{:?}", f32::from_bits(self.bits as u32)),
            Kind::Double => format!("{:?}", f64::from_bits(self.bits)),
            Kind::Half => format!("{:#x}", self.bits),
            Kind::Uint64 => self.bits.to_string(),
            _ => (self.bits as i64).to_string(),
        };
        write!(formatter, "{number} ({})", self.kind.in_rust())
    }
}

/// The buffer, and each `put`.
pub fn functions(dialect: Dialect) -> String {
    let is_glsl = dialect == Dialect::Glsl;
    let (mut text, vector) = if is_glsl {
        ("layout(binding = 0) buffer Results { uvec4 results[]; };".to_owned(), "uvec4")
    } else {
        ("[[vk::binding(0)]] RWStructuredBuffer<uint4> results;".to_owned(), "uint4")
    };
    let visibility = if dialect == Dialect::Slang { "public " } else { "" };
    for (index, kind) in Kind::all(dialect).iter().enumerate() {
        let halves = match kind {
            Kind::Bool => "low = v ? 1u : 0u",
            Kind::Int | Kind::Int16 => "low = uint(int(v)); high = int(v) < 0 ? ~0u : 0u",
            Kind::Uint | Kind::Uint16 => "low = uint(v)",
            Kind::Int64 | Kind::Uint64 => "low = uint(v); high = uint(v >> 32)",
            Kind::Half if is_glsl => "low = uint(float16BitsToUint16(v))",
            Kind::Half => "low = uint(asuint16(v))",
            Kind::Float if is_glsl => "low = floatBitsToUint(v)",
            Kind::Float => "low = asuint(v)",
            Kind::Double if is_glsl => "low = unpackDouble2x32(v).x; high = unpackDouble2x32(v).y",
            Kind::Double => "asuint(v, low, high)",
        };
        text += &format!(
            "\n{visibility}void put(uint slot, {} v) {{ uint low, high = 0u; {halves}; \
             results[slot] = {vector}(1, {index}, low, high); }}",
            kind.in_shader()
        );
    }
    text
}

/// Statements that store a constant, if it is declared.
pub fn store(constant: &Constant, dialect: Dialect) -> String {
    assert!(constant.number < MOST_CONSTANTS);
    let name = constant.name();
    // In DXC a literal without a suffix has no type until it meets a value that has one.
    let readings = match constant.kind {
        _ if dialect != Dialect::HlslByDxc || !constant.is_macro() => vec![name.clone()],
        Kind::Bool => vec![name.clone()],
        Kind::Int => {
            vec![format!("({name}) * int(1)"), format!("int64_t({name})"), format!("uint({name})")]
        }
        _ => vec![format!("({name}) * int(1)")],
    };
    let slots = constant.number * READINGS..;
    let calls: String =
        slots.zip(readings).map(|(slot, value)| format!(" put({slot}u, {value});")).collect();
    match constant.form {
        Form::RareMacro => format!("#ifdef {name}\n{calls}\n#endif"),
        Form::RareVariable => format!("#ifdef HAS_{name}\n{calls}\n#endif"),
        _ => calls,
    }
}

/// For each constant's number, the values that are right: none if the shader has no such constant,
/// and several for DXC's untyped integers that an `int` cannot hold.
pub fn compute(gpu: &mut Gpu, spirv: &[u8], dialect: Dialect) -> Vec<Vec<Value>> {
    let words = dispatch(gpu, &ash::util::read_spv(&mut std::io::Cursor::new(spirv)).unwrap());
    gpu.clear();
    let value = |slot: &[u32]| Value {
        kind: Kind::all(dialect)[slot[1] as usize],
        bits: u64::from(slot[3]) << 32 | u64::from(slot[2]),
    };
    let readings = |slots: &[u32]| {
        let mut values: Vec<_> = slots.chunks(4).filter(|slot| slot[0] == 1).map(value).collect();
        if values.len() > 1 && values[0].bits == values[1].bits {
            values.truncate(1);
        }
        values
    };
    words.chunks(4 * READINGS).map(readings).collect()
}

fn dispatch(gpu: &Gpu, code: &[u32]) -> Vec<u32> {
    let (device, buffer) = (&gpu.device, gpu.buffer(16 * READINGS * MOST_CONSTANTS));
    let (storage, compute) = (vk::DescriptorType::STORAGE_BUFFER, vk::ShaderStageFlags::COMPUTE);
    let bindings = [vk::DescriptorSetLayoutBinding::default()
        .descriptor_type(storage)
        .descriptor_count(1)
        .stage_flags(compute)];
    let sizes = [vk::DescriptorPoolSize { ty: storage, descriptor_count: 1 }];
    // SAFETY: the module is valid, and its one resource is this buffer.
    unsafe {
        let info = vk::DescriptorSetLayoutCreateInfo::default().bindings(&bindings);
        let set_layouts = [gpu.keep(device.create_descriptor_set_layout(&info, None))];
        let info = vk::PipelineLayoutCreateInfo::default().set_layouts(&set_layouts);
        let layout = gpu.keep(device.create_pipeline_layout(&info, None));
        let info = vk::ShaderModuleCreateInfo::default().code(code);
        let module = gpu.keep(device.create_shader_module(&info, None));
        let stage = vk::PipelineShaderStageCreateInfo::default().stage(compute).module(module);
        let pipeline = gpu.compute_pipeline(stage.name(c"main"), layout);
        let info = vk::DescriptorPoolCreateInfo::default().max_sets(1).pool_sizes(&sizes);
        let pool = gpu.keep(device.create_descriptor_pool(&info, None));
        let sets = gpu.allocate_sets(pool, &set_layouts);
        let whole =
            [vk::DescriptorBufferInfo::default().buffer(buffer.handle).range(vk::WHOLE_SIZE)];
        let write = vk::WriteDescriptorSet::default().dst_set(sets[0]).descriptor_type(storage);
        device.update_descriptor_sets(&[write.buffer_info(&whole)], &[]);
        gpu.run(|commands| {
            let point = vk::PipelineBindPoint::COMPUTE;
            device.cmd_bind_pipeline(commands, point, pipeline);
            device.cmd_bind_descriptor_sets(commands, point, layout, 0, &sets, &[]);
            device.cmd_dispatch(commands, 1, 1, 1);
        });
    }
    bytemuck::cast_slice(buffer.bytes).to_vec()
}
