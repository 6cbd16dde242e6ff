//! Moving data to the device and back, which has nothing to do with shaders.

use sdl3::{Error, gpu::*, sys::gpu as sys};

pub fn upload<T: bytemuck::Pod>(
    device: &Device,
    usage: BufferUsageFlags,
    values: &[T],
) -> Result<Buffer, Error> {
    let size = size_of_val(values) as u32;
    let buffer = device.create_buffer().with_usage(usage).with_size(size).build()?;
    let staging = staging(device, TransferBufferUsage::UPLOAD, size)?;
    let mut mapped = staging.map::<u8>(device, false);
    mapped.mem_mut().copy_from_slice(bytemuck::cast_slice(values));
    mapped.unmap();

    let commands = device.acquire_command_buffer()?;
    let pass = device.begin_copy_pass(&commands)?;
    let from = TransferBufferLocation::new().with_transfer_buffer(&staging);
    pass.upload_to_gpu_buffer(
        from,
        BufferRegion::new().with_buffer(&buffer).with_size(size),
        false,
    );
    device.end_copy_pass(pass);
    commands.submit()?;
    Ok(buffer)
}

/// The texels of an RGBA texture, row by row.
pub fn download(device: &Device, texture: &Texture<'_>) -> Result<Vec<[u8; 4]>, Error> {
    let (w, h) = (texture.width(), texture.height());
    let staging = staging(device, TransferBufferUsage::DOWNLOAD, 4 * w * h)?;
    let commands = device.acquire_command_buffer()?;
    let pass = device.begin_copy_pass(&commands)?;
    let from =
        sys::SDL_GPUTextureRegion { texture: texture.raw(), w, h, d: 1, ..Default::default() };
    let to =
        sys::SDL_GPUTextureTransferInfo { transfer_buffer: staging.raw(), ..Default::default() };
    // SAFETY: the pass is open, and the buffer has room for the region. The crate lacks this call.
    unsafe { sys::SDL_DownloadFromGPUTexture(pass.raw(), &from, &to) };
    device.end_copy_pass(pass);
    device.wait_fences(true, &[commands.submit_and_acquire_fence(device)?])?;

    let mapped = staging.map::<[u8; 4]>(device, false);
    let texels = mapped.mem().to_vec();
    mapped.unmap();
    Ok(texels)
}

fn staging(
    device: &Device,
    usage: TransferBufferUsage,
    size: u32,
) -> Result<TransferBuffer, Error> {
    device.create_transfer_buffer().with_usage(usage).with_size(size).build()
}
