impl support::ViewDimension {
    /// As ash's type.
    pub const fn to_vk(self) -> vk::ImageViewType {
        vk::ImageViewType::from_raw(self as i32)
    }
}

impl support::ImageUsage {
    /// As ash's type.
    pub const fn to_vk(self) -> vk::ImageUsageFlags {
        vk::ImageUsageFlags::from_raw(self as u32)
    }
}

impl support::ImageBinding<support::StatedFormat> {
    /// Describes an image for this binding, which also has the usage `also`.
    ///
    /// `size` ends in a volume's depth, or else in the number of layers, which is rounded up to
    /// whole cubes. The image has one level, and four samples if it is multisampled.
    pub fn image_info(
        self,
        size: [u32; 3],
        also: vk::ImageUsageFlags,
    ) -> vk::ImageCreateInfo<'static> {
        image_info(self.image, size, self.format().to_vk(), also)
    }
}

impl support::ImageBinding<support::AnyFormat> {
    /// Describes an image of this format for this binding, which also has the usage `also`.
    ///
    /// `size` ends in a volume's depth, or else in the number of layers, which is rounded up to
    /// whole cubes. The image has one level, and four samples if it is multisampled.
    pub fn image_info(
        self,
        size: [u32; 3],
        format: vk::Format,
        also: vk::ImageUsageFlags,
    ) -> vk::ImageCreateInfo<'static> {
        image_info(self.image, size, format, also)
    }
}

fn image_info(
    image: support::ImageType,
    [width, height, third]: [u32; 3],
    format: vk::Format,
    also: vk::ImageUsageFlags,
) -> vk::ImageCreateInfo<'static> {
    use support::ViewDimension::{Cube, CubeArray, D1, D1Array, D2, D2Array, D3};
    let mut info = vk::ImageCreateInfo {
        image_type: vk::ImageType::TYPE_2D,
        format,
        extent: vk::Extent3D { width, height, depth: 1 },
        mip_levels: 1,
        array_layers: third,
        samples: vk::SampleCountFlags::from_raw(if image.multisampled { 4 } else { 1 }),
        usage: image.usage.to_vk() | also,
        ..Default::default()
    };
    match image.dimension {
        D1 | D1Array => info.image_type = vk::ImageType::TYPE_1D,
        D2 | D2Array => {}
        D3 => {
            info.image_type = vk::ImageType::TYPE_3D;
            info.extent.depth = third;
            info.array_layers = 1;
        }
        Cube | CubeArray => {
            info.flags = vk::ImageCreateFlags::CUBE_COMPATIBLE;
            info.array_layers = third.next_multiple_of(6);
        }
    }
    info
}

impl<F> support::ImageBinding<F> {
    /// Describes this binding's view of an image that was created from `info`.
    ///
    /// It has as many layers as its shape allows, and all levels if it is sampled. Of a format with
    /// depth and stencil it shows the depth, unless the shader reads integers.
    pub fn view_info(
        self,
        image: vk::Image,
        info: &vk::ImageCreateInfo<'_>,
    ) -> vk::ImageViewCreateInfo<'static> {
        use support::ViewDimension::{Cube, CubeArray, D1, D1Array, D2, D2Array, D3};
        let support::ImageType { dimension, sample_type, format, usage, .. } = self.image;
        let aspect_mask = if has_stencil(info.format) && sample_type == support::SampleType::Uint {
            vk::ImageAspectFlags::STENCIL
        } else if has_depth(info.format) {
            vk::ImageAspectFlags::DEPTH
        } else {
            vk::ImageAspectFlags::COLOR
        };
        let subresource_range = vk::ImageSubresourceRange {
            aspect_mask,
            base_mip_level: 0,
            level_count: if usage == support::ImageUsage::Sampled { info.mip_levels } else { 1 },
            base_array_layer: 0,
            layer_count: match dimension {
                D1 | D2 | D3 => 1,
                Cube => 6,
                D1Array | D2Array | CubeArray => info.array_layers,
            },
        };
        vk::ImageViewCreateInfo {
            image,
            view_type: dimension.to_vk(),
            format: format.map_or(info.format, support::Format::to_vk),
            subresource_range,
            ..Default::default()
        }
    }
}
