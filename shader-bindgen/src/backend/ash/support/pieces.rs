/// Creates `N` objects, or destroys those made and returns the error.
fn create_all<T: Copy + Default, const N: usize>(
    create: impl Fn(usize) -> VkResult<T>,
    destroy: impl Fn(T),
) -> VkResult<[T; N]> {
    let mut all = [T::default(); N];
    for index in 0..N {
        all[index] =
            create(index).inspect_err(|_| all[..index].iter().for_each(|made| destroy(*made)))?;
    }
    Ok(all)
}

pub(in super::super) unsafe fn create_set_layouts<const N: usize>(
    device: &Device,
    sets: [SetSource<'_>; N],
) -> VkResult<[vk::DescriptorSetLayout; N]> {
    let destroy = |layout| unsafe { device.destroy_descriptor_set_layout(layout, None) };
    create_all(|index| unsafe { sets[index].layout(device) }, destroy)
}

pub(in super::super) unsafe fn create_pipeline_layout(
    device: &Device,
    set_layouts: &[vk::DescriptorSetLayout],
    ranges: &[vk::PushConstantRange],
) -> VkResult<vk::PipelineLayout> {
    let info = vk::PipelineLayoutCreateInfo::default().set_layouts(set_layouts);
    unsafe { device.create_pipeline_layout(&info.push_constant_ranges(ranges), None) }
}

pub(in super::super) unsafe fn create_shader_modules<const N: usize>(
    device: &Device,
    stages: &[Stage],
) -> VkResult<[vk::ShaderModule; N]> {
    let create = |index: usize| {
        let info = vk::ShaderModuleCreateInfo::default().code(stages[index].code);
        unsafe { device.create_shader_module(&info, None) }
    };
    create_all(create, |module| unsafe { device.destroy_shader_module(module, None) })
}

fn stage_info<'a>(
    stage: &Stage,
    module: vk::ShaderModule,
    specialization: Option<&'a vk::SpecializationInfo<'a>>,
) -> vk::PipelineShaderStageCreateInfo<'a> {
    let info = vk::PipelineShaderStageCreateInfo::default().stage(stage.stage.to_vk());
    let info = info.module(module).name(stage.entry_point);
    specialization.map_or(info, |values| info.specialization_info(values))
}

pub(in super::super) fn stages<'a, const N: usize>(
    stages: &[Stage],
    modules: &[vk::ShaderModule; N],
    specializations: [Option<&'a vk::SpecializationInfo<'a>>; N],
) -> [vk::PipelineShaderStageCreateInfo<'a>; N] {
    ::core::array::from_fn(|at| stage_info(&stages[at], modules[at], specializations[at]))
}
