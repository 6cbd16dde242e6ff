//! An image for dynamic rendering and for shaders' stores, which stays in the `GENERAL` layout.

use crate::{Gpu, Image, memory::whole_image};
use ash::{Device, vk};

pub struct Canvas<'gpu> {
    gpu: &'gpu Gpu,
    size: [u32; 2],
    pub image: Image,
}

/// Sets the viewport and the scissor to a whole image.
pub(crate) unsafe fn cover(
    device: &Device,
    commands: vk::CommandBuffer,
    [width, height]: [u32; 2],
) {
    let viewport = vk::Viewport::default().width(width as f32).height(height as f32).max_depth(1.0);
    unsafe { device.cmd_set_viewport(commands, 0, &[viewport]) };
    unsafe { device.cmd_set_scissor(commands, 0, &[vk::Extent2D { width, height }.into()]) };
}

impl<'gpu> Canvas<'gpu> {
    pub const FORMAT: vk::Format = vk::Format::R8G8B8A8_UNORM;
    pub const LAYOUT: vk::ImageLayout = vk::ImageLayout::GENERAL;

    pub fn new(gpu: &'gpu Gpu, size: [u32; 2]) -> Self {
        type Usage = vk::ImageUsageFlags;
        let usage = Usage::COLOR_ATTACHMENT | Usage::STORAGE | Usage::TRANSFER_SRC;
        let image = gpu.image(Self::FORMAT, size, usage, vk::ImageAspectFlags::COLOR);
        gpu.make_general(image.handle, vk::ImageAspectFlags::COLOR);
        Self { gpu, size, image }
    }

    /// Records a pass that clears the image and then draws.
    ///
    /// # Safety
    ///
    /// The buffer is recording, and the device has dynamic rendering.
    pub unsafe fn render(
        &self,
        commands: vk::CommandBuffer,
        background: [f32; 4],
        draw: impl FnOnce(),
    ) {
        let attachments = [vk::RenderingAttachmentInfo::default()
            .image_view(self.image.view)
            .image_layout(Self::LAYOUT)
            .load_op(vk::AttachmentLoadOp::CLEAR)
            .clear_value(vk::ClearValue { color: vk::ClearColorValue { float32: background } })];
        let area = vk::Extent2D { width: self.size[0], height: self.size[1] };
        let info = vk::RenderingInfo::default().render_area(area.into()).layer_count(1);
        unsafe {
            self.gpu.device.cmd_begin_rendering(commands, &info.color_attachments(&attachments));
            cover(&self.gpu.device, commands, self.size);
            draw();
            self.gpu.device.cmd_end_rendering(commands);
        }
    }

    /// Row by row.
    pub fn pixels(&self) -> Vec<[u8; 4]> {
        let pixels = self.gpu.buffer((self.size[0] * self.size[1] * 4) as usize);
        let (image, regions) = (self.image.handle, [whole_image(self.size)]);
        // SAFETY: the buffer is recording, and the sizes agree.
        self.gpu.run(|commands| unsafe {
            self.gpu.device.cmd_copy_image_to_buffer(
                commands,
                image,
                Self::LAYOUT,
                pixels.handle,
                &regions,
            );
        });
        bytemuck::cast_slice(pixels.bytes).to_vec()
    }
}
