// The fixed part of the round trip's program. The test adds `CASES` and a `by_name!` for each struct.

use ash::vk;
use bytemuck::Pod;
use headless_vulkan::Gpu;
use shaders::support::{
    Buffer, DescriptorKind, DevicePtr, F16, Padded, PushConstant, RowMajor, Tail, Trimmed,
};

/// A distinct value for each leaf and direction: all its bytes in use, and as a float, normal.
fn pattern(leaf: usize, is_reply: bool, scalar: &str) -> u64 {
    let bits: u32 = scalar[1..].parse().unwrap();
    let low = (leaf % 60) as u64 + if is_reply { 64 } else { 1 };
    let noise = (leaf as u64 * 2 + 1 + u64::from(is_reply)).wrapping_mul(0x9e37_79b9_7f4a_7c15);
    match bits {
        8 => low,
        _ => (noise >> (64 - bits + 4) | 0b0011 << (bits - 4)) & !0xff | low,
    }
}

/// The state of one pass over one block's leaves.
struct Pass<'gpu> {
    gpu: &'gpu Gpu,
    next: usize,
    /// The type and bits of each leaf read.
    found: Vec<(&'static str, u64)>,
    buffers: Vec<headless_vulkan::Buffer<'gpu>>,
}

impl Pass<'_> {
    fn store(&mut self, bytes: &[u8]) -> usize {
        // The slack keeps a layout that is too short from crashing the driver.
        let buffer = self.gpu.buffer(bytes.len() + 256);
        buffer.bytes[..bytes.len()].copy_from_slice(bytes);
        self.buffers.push(buffer);
        self.buffers.len() - 1
    }

    fn load<T: Pod + Leaves>(&mut self, buffer: usize, offset: usize) {
        bytemuck::pod_read_unaligned::<T>(&self.buffers[buffer].bytes[offset..][..size_of::<T>()])
            .read(self);
    }
}

trait Leaves: Copy {
    fn fill(pass: &mut Pass<'_>) -> Self;
    fn read(self, pass: &mut Pass<'_>);
}

macro_rules! scalars {
    ($($ty:ident $name:literal)*) => {$(
        impl Leaves for $ty {
            fn fill(pass: &mut Pass<'_>) -> Self {
                pass.next += 1;
                bytemuck::pod_read_unaligned(&pattern(pass.next - 1, false, $name).to_le_bytes()[..size_of::<Self>()])
            }

            fn read(self, pass: &mut Pass<'_>) {
                let bits = bytemuck::bytes_of(&self).iter().rev().fold(0, |bits, byte| bits << 8 | u64::from(*byte));
                pass.found.push(($name, bits));
            }
        }
    )*};
}

scalars!(f32 "f32" f64 "f64" F16 "f16" i8 "i8" u8 "u8" i16 "i16" u16 "u16" i32 "i32" u32 "u32" i64 "i64" u64 "u64");

impl<T: Leaves, const N: usize> Leaves for [T; N] {
    fn fill(pass: &mut Pass<'_>) -> Self {
        std::array::from_fn(|_| T::fill(pass))
    }

    fn read(self, pass: &mut Pass<'_>) {
        for element in self {
            element.read(pass);
        }
    }
}

impl<T: Leaves, const PAD: usize> Leaves for Padded<T, PAD> {
    fn fill(pass: &mut Pass<'_>) -> Self {
        T::fill(pass).into()
    }

    fn read(self, pass: &mut Pass<'_>) {
        (*self).read(pass);
    }
}

impl<Rows: Leaves> Leaves for RowMajor<Rows> {
    fn fill(pass: &mut Pass<'_>) -> Self {
        Self(Rows::fill(pass))
    }

    fn read(self, pass: &mut Pass<'_>) {
        self.0.read(pass);
    }
}

impl<T: Leaves, const PAD: usize, const HEAD: usize> Leaves for Trimmed<T, PAD, HEAD> {
    fn fill(pass: &mut Pass<'_>) -> Self {
        Self { head: Leaves::fill(pass), last: T::fill(pass) }
    }

    fn read(self, pass: &mut Pass<'_>) {
        (0..Self::LEN).for_each(|index| self[index].read(pass));
    }
}

impl<T: Leaves + Pod> Leaves for DevicePtr<T> {
    fn fill(pass: &mut Pass<'_>) -> Self {
        let pointee = T::fill(pass);
        let buffer = pass.store(bytemuck::bytes_of(&pointee));
        Self::new(pass.buffers[buffer].address)
    }

    fn read(self, pass: &mut Pass<'_>) {
        if let Some(buffer) =
            pass.buffers.iter().position(|buffer| buffer.address == self.address())
        {
            pass.load::<T>(buffer, 0);
        }
    }
}

macro_rules! by_name {
    ($module:ident $name:ident $fields:ident; $($member:ident)*) => {
        impl Leaves for shaders::$module::$name {
            fn fill(pass: &mut Pass<'_>) -> Self {
                Self::new(shaders::$module::$fields { $($member: Leaves::fill(pass)),* })
            }

            fn read(self, pass: &mut Pass<'_>) {
                let fields = shaders::$module::$fields::from(self);
                $(Leaves::read(fields.$member, pass);)*
            }
        }
    };
}

/// A block's constant.
trait Block {
    /// The binding and its kind, or else the push-constant offset.
    fn place(&self) -> Result<(u32, DescriptorKind), u32>;
    fn bytes(&self, pass: &mut Pass<'_>) -> Vec<u8>;
    fn read(&self, pass: &mut Pass<'_>, buffer: usize);
}

macro_rules! block {
    ($ty:ty, [$($part:ident * $count:expr),*], |$this:ident| $place:expr) => {
        impl<$($part: Leaves + Pod),*> Block for $ty {
            fn place(&self) -> Result<(u32, DescriptorKind), u32> {
                let $this = self;
                $place
            }

            fn bytes(&self, pass: &mut Pass<'_>) -> Vec<u8> {
                let mut bytes = Vec::new();
                $(for _ in 0..$count {
                    bytes.extend_from_slice(bytemuck::bytes_of(&$part::fill(pass)));
                })*
                bytes
            }

            fn read(&self, pass: &mut Pass<'_>, buffer: usize) {
                let mut end = 0;
                $(for _ in 0..$count {
                    end += size_of::<$part>();
                    pass.load::<$part>(buffer, end - size_of::<$part>());
                })*
            }
        }
    };
}

block!(PushConstant<T>, [T * 1], |this| Err(this.offset));
block!(Buffer<T>, [T * 1], |this| Ok((this.binding, this.kind)));
block!(Buffer<[E]>, [E * TAIL_LENGTH], |this| Ok((this.binding, this.kind)));
block!(Buffer<Tail<H, E>>, [H * 1, E * TAIL_LENGTH], |this| Ok((this.binding, this.kind)));

macro_rules! run_case {
    ($gpu:ident, $index:literal, $module:ident, $blocks:expr) => {{
        use shaders::$module::{IO, for_ash as api, set0};
        let (gpu, device) = (&*$gpu, &$gpu.device);
        unsafe {
            let layouts = gpu.keep(api::create_set_layouts(device));
            let layout = gpu.keep(api::create_pipeline_layout(device, &layouts));
            let pipeline = gpu.compute_pipeline(
                api::stages(&gpu.keep(api::create_shader_modules(device)), None)[0],
                layout,
            );
            let pool = gpu.keep(
                shaders::support::PoolSizes::new()
                    .with(set0::POOL_SIZES, 1)
                    .create_pool(device, Default::default()),
            );
            run_case(
                gpu,
                $index,
                pipeline,
                layout,
                gpu.allocate_sets(pool, &layouts)[0],
                IO.binding,
                &$blocks,
            );
        }
        $gpu.clear();
    }};
}

static CHECKED: std::sync::atomic::AtomicUsize = std::sync::atomic::AtomicUsize::new(0);
static WRONG: std::sync::atomic::AtomicBool = std::sync::atomic::AtomicBool::new(false);

/// Each block comes with its leaves' types; a `+` marks one that the shader writes.
unsafe fn run_case(
    gpu: &Gpu,
    case: usize,
    pipeline: vk::Pipeline,
    layout: vk::PipelineLayout,
    set: vk::DescriptorSet,
    io_binding: u32,
    blocks: &[(&dyn Block, &'static str)],
) {
    let device = &gpu.device;
    let leaves = blocks.iter().flat_map(|(_, leaves)| leaves.split(' '));
    let replies: Vec<u64> = leaves
        .enumerate()
        .map(|(leaf, scalar)| pattern(leaf, true, scalar.trim_start_matches('+')))
        .collect();
    let io = gpu.upload(&replies);
    let bind = |binding, kind: DescriptorKind, buffer| {
        let info = [vk::DescriptorBufferInfo { buffer, offset: 0, range: vk::WHOLE_SIZE }];
        let write = vk::WriteDescriptorSet::default()
            .dst_set(set)
            .dst_binding(binding)
            .descriptor_type(kind.to_vk());
        unsafe { device.update_descriptor_sets(&[write.buffer_info(&info)], &[]) };
    };
    bind(io_binding, DescriptorKind::STORAGE_BUFFER, io.handle);

    let (mut pass, mut stored, mut pushed) =
        (Pass { gpu, next: 0, found: Vec::new(), buffers: Vec::new() }, Vec::new(), None);
    let mut printed = Vec::new();
    for (block, _) in blocks {
        let bytes = block.bytes(&mut pass);
        if let Ok((binding, _)) = block.place() {
            printed.push(format!(r#"{{"binding": {binding}, "bytes": {bytes:?}}}"#));
        }
        stored.push(pass.store(&bytes));
        match block.place() {
            Ok((binding, kind)) => bind(binding, kind, pass.buffers[pass.buffers.len() - 1].handle),
            Err(offset) => pushed = Some((offset, bytes)),
        }
    }
    gpu.run(|commands| unsafe {
        device.cmd_bind_pipeline(commands, vk::PipelineBindPoint::COMPUTE, pipeline);
        device.cmd_bind_descriptor_sets(
            commands,
            vk::PipelineBindPoint::COMPUTE,
            layout,
            0,
            &[set],
            &[],
        );
        if let Some((offset, bytes)) = &pushed {
            device.cmd_push_constants(
                commands,
                layout,
                vk::ShaderStageFlags::COMPUTE,
                *offset,
                bytes,
            );
        }
        device.cmd_dispatch(commands, 1, 1, 1);
    });

    let (seen_by_shader, mut leaf): (&[u64], _) = (bytemuck::cast_slice(io.bytes), 0);
    // With these, Dawn repeats the run.
    if std::env::var_os("PRINT_BLOCKS").is_some() {
        let values = &seen_by_shader[..replies.len()];
        println!(r#"{{"blocks": [{}], "values": {values:?}}}"#, printed.join(", "));
    }
    for (index, ((block, leaves), buffer)) in blocks.iter().zip(stored).enumerate() {
        pass.found.clear();
        block.read(&mut pass, buffer);
        let mut faults = Vec::new();
        for (own, described) in leaves.split(' ').enumerate() {
            let scalar = described.trim_start_matches('+');
            if seen_by_shader[leaf] != pattern(leaf, false, scalar) {
                faults.push(format!(
                    "the shader read leaf {own} ({scalar}) as {:#x}",
                    seen_by_shader[leaf]
                ));
            }
            if pass.found.get(own) != Some(&(scalar, pattern(leaf, scalar != described, scalar))) {
                faults
                    .push(format!("Rust read leaf {own} ({scalar}) as {:x?}", pass.found.get(own)));
            }
            leaf += 1;
        }
        if !faults.is_empty() || pass.found.len() != leaves.split(' ').count() {
            println!("wrong {case} {index}: {faults:?}");
            WRONG.store(true, std::sync::atomic::Ordering::Relaxed);
        }
        CHECKED.fetch_add(1, std::sync::atomic::Ordering::Relaxed);
    }
}

fn main() {
    // No validation layer: it rejects Direct3D's packing, which drivers follow all the same.
    let mut gpu = Gpu::new(false).unwrap();
    CASES.iter().for_each(|case| case(&mut gpu));
    println!("checked {CHECKED:?} blocks on {}", gpu.name);
    std::process::exit(WRONG.load(std::sync::atomic::Ordering::Relaxed).into());
}
