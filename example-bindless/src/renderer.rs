//! The device, the set that all passes share, and one frame.

use crate::{
    petals::Petals,
    rays::Rays,
    scene,
    shaders::{
        sets::frame::for_ash as frame,
        support::{
            PoolSizes,
            for_ash::{BufferRange, Image, REQUIREMENTS, Requirements},
        },
        tiles::Permutation,
    },
    tiles::Tiles,
};
use ash::{prelude::VkResult, vk};
use headless_vulkan::{Adapter, Canvas, Gpu};

/// A device with what the shaders need, and nothing else.
pub fn open_device(validate: bool) -> Result<Gpu, String> {
    let needed = REQUIREMENTS.and(&Requirements::DYNAMIC_RENDERING);
    let adapter = Adapter::new(validate, needed.version())?;
    let (instance, physical) = (&adapter.instance, adapter.physical);
    // SAFETY: the instance has the version that is needed.
    unsafe {
        let missing = needed.missing(instance, physical).map_err(|error| error.to_string())?;
        if !missing.is_empty() {
            return Err(format!("the device lacks {}", missing.join(", ")));
        }
        let mut enabled = needed.enable(instance, physical);
        Gpu::open(adapter, enabled.apply(vk::DeviceCreateInfo::default()))
    }
}

/// The pixels of the tiles, of the flower and of the ray-traced scene.
pub fn render(gpu: &Gpu, permutation: Permutation) -> VkResult<[Vec<[u8; 4]>; 3]> {
    let (device, canvases) = (&gpu.device, [(); 3].map(|()| Canvas::new(gpu, [scene::SIDE; 2])));
    // SAFETY: every handle is this device's, and `run` waits for the commands.
    unsafe {
        let layout = frame::create_layout(device, &frame::Samplers { nearest: gpu.sampler() })?;
        gpu.defer(move |device| layout.destroy(device));
        let sizes = PoolSizes::new().with(frame::POOL_SIZES, 1);
        let pool = gpu.keep(sizes.create_pool(device, Default::default()));
        let uniforms = BufferRange::new(gpu.upload(&[scene::FRAME]).handle, 0);
        let resources = frame::Resources { frame: uniforms, textures: &[] };
        let set = layout.create_set(device, pool, &resources.writes())?;

        let tiles = Tiles::new(gpu, layout, permutation)?;
        let (petals, rays) = (Petals::new(gpu, layout)?, Rays::new(gpu, layout)?);
        gpu.run(|commands| {
            tiles.record(gpu, commands, set, &canvases[0]);
            petals.record(gpu, commands, set, &canvases[1]);
            rays.record(gpu, commands, set, &canvases[2]);
            // Only now do the textures arrive, as they would from a loader's thread.
            (0..scene::TINTS.len()).for_each(|index| stream_in(gpu, set, index));
        });
        tiles.destroy(device);
        petals.destroy(device);
        rays.destroy(device);
    }
    Ok(canvases.map(|canvas| canvas.pixels()))
}

unsafe fn stream_in(gpu: &Gpu, set: frame::Set, index: usize) {
    let view = gpu.texture([scene::TEXTURE_SIDE; 2], &scene::texels(index)).view;
    let image = Image { view, layout: vk::ImageLayout::GENERAL };
    unsafe { set.update(&gpu.device, &[frame::Resources::TEXTURES.element(index as u32, image)]) };
}
