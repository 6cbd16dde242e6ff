//! An image to draw into, with a depth buffer.

use crate::{Gpu, Image, canvas::cover, memory::whole_image};
use ash::vk;

pub struct Target<'gpu> {
    gpu: &'gpu Gpu,
    size: [u32; 2],
    color: Image,
    pub pass: vk::RenderPass,
    framebuffer: vk::Framebuffer,
}

impl<'gpu> Target<'gpu> {
    pub fn new(gpu: &'gpu Gpu, size: [u32; 2]) -> Self {
        type Usage = vk::ImageUsageFlags;
        let (color_format, depth_format) = (vk::Format::R8G8B8A8_UNORM, vk::Format::D32_SFLOAT);
        let color = gpu.image(
            color_format,
            size,
            Usage::COLOR_ATTACHMENT | Usage::TRANSFER_SRC,
            vk::ImageAspectFlags::COLOR,
        );
        let depth = gpu.image(
            depth_format,
            size,
            Usage::DEPTH_STENCIL_ATTACHMENT,
            vk::ImageAspectFlags::DEPTH,
        );
        let attachment = vk::AttachmentDescription::default()
            .samples(vk::SampleCountFlags::TYPE_1)
            .load_op(vk::AttachmentLoadOp::CLEAR)
            .stencil_load_op(vk::AttachmentLoadOp::DONT_CARE)
            .final_layout(vk::ImageLayout::TRANSFER_SRC_OPTIMAL);
        let layouts = [
            vk::ImageLayout::COLOR_ATTACHMENT_OPTIMAL,
            vk::ImageLayout::DEPTH_STENCIL_ATTACHMENT_OPTIMAL,
        ];
        let attachments = [
            attachment.format(color_format),
            attachment.format(depth_format).final_layout(layouts[1]),
        ];
        let [to_color, to_depth] = [0, 1].map(|attachment| {
            [vk::AttachmentReference { attachment, layout: layouts[attachment as usize] }]
        });
        let subpasses = [vk::SubpassDescription::default()
            .color_attachments(&to_color)
            .depth_stencil_attachment(&to_depth[0])];
        // SAFETY: the attachments match the images.
        unsafe {
            let info =
                vk::RenderPassCreateInfo::default().attachments(&attachments).subpasses(&subpasses);
            let (pass, views) =
                (gpu.keep(gpu.device.create_render_pass(&info, None)), [color.view, depth.view]);
            let info = vk::FramebufferCreateInfo::default()
                .render_pass(pass)
                .attachments(&views)
                .width(size[0])
                .height(size[1])
                .layers(1);
            Self {
                gpu,
                size,
                color,
                pass,
                framebuffer: gpu.keep(gpu.device.create_framebuffer(&info, None)),
            }
        }
    }

    fn area(&self) -> vk::Rect2D {
        vk::Extent2D { width: self.size[0], height: self.size[1] }.into()
    }

    /// A pipeline for opaque triangle lists.
    pub fn pipeline(
        &self,
        stages: &[vk::PipelineShaderStageCreateInfo<'_>],
        vertex_input: &vk::PipelineVertexInputStateCreateInfo<'_>,
        layout: vk::PipelineLayout,
    ) -> vk::Pipeline {
        let assembly = vk::PipelineInputAssemblyStateCreateInfo::default()
            .topology(vk::PrimitiveTopology::TRIANGLE_LIST);
        let viewports = [vk::Viewport::default()
            .width(self.size[0] as f32)
            .height(self.size[1] as f32)
            .max_depth(1.0)];
        let scissors = [self.area()];
        let viewport = vk::PipelineViewportStateCreateInfo::default()
            .viewports(&viewports)
            .scissors(&scissors);
        let raster = vk::PipelineRasterizationStateCreateInfo::default().line_width(1.0);
        let samples = vk::PipelineMultisampleStateCreateInfo::default()
            .rasterization_samples(vk::SampleCountFlags::TYPE_1);
        let depth = vk::PipelineDepthStencilStateCreateInfo::default()
            .depth_test_enable(true)
            .depth_write_enable(true)
            .depth_compare_op(vk::CompareOp::LESS);
        let opaque = [vk::PipelineColorBlendAttachmentState::default()
            .color_write_mask(vk::ColorComponentFlags::RGBA)];
        let blend = vk::PipelineColorBlendStateCreateInfo::default().attachments(&opaque);
        let info = vk::GraphicsPipelineCreateInfo::default()
            .stages(stages)
            .vertex_input_state(vertex_input)
            .input_assembly_state(&assembly)
            .viewport_state(&viewport)
            .rasterization_state(&raster)
            .multisample_state(&samples)
            .depth_stencil_state(&depth)
            .color_blend_state(&blend)
            .layout(layout)
            .render_pass(self.pass);
        // SAFETY: the handles are this device's.
        let created = unsafe {
            self.gpu.device.create_graphics_pipelines(vk::PipelineCache::null(), &[info], None)
        };
        self.gpu.keep(created.map(|all| all[0]).map_err(|(_, error)| error))
    }

    /// Clears, draws, and returns the pixels row by row.
    pub fn draw(
        &self,
        background: [f32; 4],
        record: impl FnOnce(vk::CommandBuffer),
    ) -> Vec<[u8; 4]> {
        let (device, pixels) =
            (&self.gpu.device, self.gpu.buffer((self.size[0] * self.size[1] * 4) as usize));
        let clears = [
            vk::ClearValue { color: vk::ClearColorValue { float32: background } },
            vk::ClearValue { depth_stencil: vk::ClearDepthStencilValue { depth: 1.0, stencil: 0 } },
        ];
        let begin = vk::RenderPassBeginInfo::default()
            .render_pass(self.pass)
            .framebuffer(self.framebuffer)
            .render_area(self.area())
            .clear_values(&clears);
        // SAFETY: the buffer is recording, and the sizes agree.
        self.gpu.run(|commands| unsafe {
            device.cmd_begin_render_pass(commands, &begin, vk::SubpassContents::INLINE);
            cover(device, commands, self.size);
            record(commands);
            device.cmd_end_render_pass(commands);
            self.gpu.barrier(commands);
            device.cmd_copy_image_to_buffer(
                commands,
                self.color.handle,
                vk::ImageLayout::TRANSFER_SRC_OPTIMAL,
                pixels.handle,
                &[whole_image(self.size)],
            );
        });
        bytemuck::cast_slice(pixels.bytes).to_vec()
    }
}
