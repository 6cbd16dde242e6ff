pub(in super::super) unsafe fn create_set_layouts<const N: usize>(
    device: &Device,
    sets: [SetSource<'_>; N],
) -> VkResult<[vk::DescriptorSetLayout; N]> {
    let mut layouts = [vk::DescriptorSetLayout::null(); N];
    for index in 0..N {
        match unsafe { sets[index].layout(device) } {
            Ok(layout) => layouts[index] = layout,
            Err(error) => {
                for layout in &layouts[..index] {
                    unsafe { device.destroy_descriptor_set_layout(*layout, None) };
                }
                return Err(error);
            }
        }
    }
    Ok(layouts)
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
    let mut modules = [vk::ShaderModule::null(); N];
    unsafe { fill_modules(device, stages, &[], &mut modules) }?;
    Ok(modules)
}

/// `code` replaces that of the stages, unless it is empty. After an error, no module is left.
unsafe fn fill_modules(
    device: &Device,
    stages: &[Stage],
    code: &[&[u32]],
    modules: &mut [vk::ShaderModule],
) -> VkResult<()> {
    for index in 0..stages.len() {
        let words = if code.is_empty() { stages[index].code } else { code[index] };
        let info = vk::ShaderModuleCreateInfo::default().code(words);
        match unsafe { device.create_shader_module(&info, None) } {
            Ok(module) => modules[index] = module,
            Err(error) => {
                unsafe { destroy_modules(device, &modules[..index]) };
                return Err(error);
            }
        }
    }
    Ok(())
}

unsafe fn destroy_modules(device: &Device, modules: &[vk::ShaderModule]) {
    for module in modules {
        unsafe { device.destroy_shader_module(*module, None) };
    }
}

fn stage_info<'a>(
    stage: &Stage,
    module: vk::ShaderModule,
    specialization: Option<&'a vk::SpecializationInfo<'a>>,
) -> vk::PipelineShaderStageCreateInfo<'a> {
    let info = vk::PipelineShaderStageCreateInfo::default().stage(stage.stage.to_vk());
    let info = info.module(module).name(stage.entry_point);
    if let Some(values) = specialization { info.specialization_info(values) } else { info }
}

pub(in super::super) fn stages<'a, const N: usize>(
    stages: &[Stage],
    modules: &[vk::ShaderModule; N],
    specializations: [Option<&'a vk::SpecializationInfo<'a>>; N],
) -> [vk::PipelineShaderStageCreateInfo<'a>; N] {
    ::core::array::from_fn(|at| stage_info(&stages[at], modules[at], specializations[at]))
}
