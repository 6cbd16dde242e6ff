// Builds each of `CASES` twice: with wgpu's derived layout on a device that has every feature, and
// with ours on one that has only the features and limits that we name.

use shaders::support::FragmentOutput;
use std::collections::{HashMap, HashSet};
use wgpu::{Device, Features, Limits, TextureFormat, naga};

enum Code {
    Wgsl(&'static str),
    Spirv(&'static [u32]),
}

struct Stage {
    name: &'static str,
    code: Code,
    create_module: fn(&Device) -> wgpu::ShaderModule,
    entry_point: &'static str,
}

struct Ours {
    features: Features,
    limits: Limits,
    create_layout: fn(&Device) -> wgpu::PipelineLayout,
    entries: [&'static [wgpu::BindGroupLayoutEntry]; 8],
}

struct Case {
    /// The compute stage, or the vertex stage.
    first: Stage,
    vertex_buffers: Option<&'static [Option<wgpu::VertexBufferLayout<'static>>]>,
    fragment: Option<(Stage, &'static [FragmentOutput])>,
    ours: Option<Ours>,
}

macro_rules! stage {
    ($($module:ident)::+, $code:expr) => {
        Stage {
            name: stringify!($($module)::+),
            code: $code,
            create_module: $($module)::+::for_wgpu::create_shader_module,
            entry_point: $($module)::+::ENTRY_POINT_NAME,
        }
    };
}

macro_rules! ours {
    ($($module:ident)::+, $entries:expr) => {{
        use $($module)::+::for_wgpu as api;
        Ours {
            features: api::FEATURES,
            limits: api::LIMITS,
            create_layout: |device| {
                api::create_pipeline_layout(device, &api::create_bind_group_layouts(device))
            },
            entries: $entries,
        }
    }};
}

impl Case {
    fn stages(&self) -> impl Iterator<Item = &Stage> {
        [&self.first].into_iter().chain(self.fragment.as_ref().map(|(stage, _)| stage))
    }

    fn try_to_build(&self, device: &Device, ours: Option<&Ours>) -> Result<(), String> {
        let internal = device.push_error_scope(wgpu::ErrorFilter::Internal);
        let validation = device.push_error_scope(wgpu::ErrorFilter::Validation);
        self.build(device, ours.map(|ours| (ours.create_layout)(device)).as_ref());
        let errors = [validation.pop(), internal.pop()].map(pollster::block_on);
        errors.into_iter().flatten().next().map_or(Ok(()), |error| Err(error.to_string()))
    }

    fn build(&self, device: &Device, layout: Option<&wgpu::PipelineLayout>) {
        let (module, entry_point) =
            (&(self.first.create_module)(device), Some(self.first.entry_point));
        let (label, compilation_options, cache) = Default::default();
        let Some(buffers) = self.vertex_buffers else {
            let descriptor = wgpu::ComputePipelineDescriptor {
                label,
                layout,
                module,
                entry_point,
                compilation_options,
                cache,
            };
            return drop(device.create_compute_pipeline(&descriptor));
        };
        let fragment = self.fragment.as_ref();
        let fragment =
            fragment.map(|(own, outputs)| (own, (own.create_module)(device), targets(outputs)));
        let _ = device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
            label,
            layout,
            vertex: wgpu::VertexState { module, entry_point, compilation_options, buffers },
            fragment: fragment.as_ref().map(|(stage, module, targets)| wgpu::FragmentState {
                module,
                entry_point: Some(stage.entry_point),
                compilation_options: Default::default(),
                targets,
            }),
            primitive: Default::default(),
            depth_stencil: Some(wgpu::DepthStencilState {
                format: TextureFormat::Depth32Float,
                depth_write_enabled: Some(true),
                depth_compare: Some(wgpu::CompareFunction::Less),
                stencil: Default::default(),
                bias: Default::default(),
            }),
            multisample: Default::default(),
            multiview_mask: None,
            cache,
        });
    }

    /// A pipeline also builds with sizes that are too large, so they are compared with naga's.
    fn check_sizes(&self, ours: &Ours) -> Result<(), String> {
        let mut needed = HashMap::new();
        for (place, size) in self.stages().flat_map(used_buffers) {
            needed.entry(place).and_modify(|old: &mut u32| *old = size.max(*old)).or_insert(size);
        }
        needed.into_iter().try_for_each(|(place, size)| {
            let mut entries = ours.entries[place.group as usize].iter();
            match entries.find(|entry| entry.binding == place.binding).unwrap().ty {
                wgpu::BindingType::Buffer { min_binding_size: Some(least), .. }
                    if least.get() != u64::from(size) =>
                {
                    Err(format!("{place:?} asks for {least} bytes, and needs {size}"))
                }
                _ => Ok(()),
            }
        })
    }
}

fn used_buffers(stage: &Stage) -> Vec<(naga::ResourceBinding, u32)> {
    use naga::valid::{Capabilities, ValidationFlags, Validator};
    let module = match stage.code {
        Code::Wgsl(text) => naga::front::wgsl::parse_str(text).unwrap(),
        Code::Spirv(words) => {
            naga::front::spv::parse_u8_slice(bytemuck::cast_slice(words), &Default::default())
                .unwrap()
        }
    };
    let info =
        Validator::new(ValidationFlags::all(), Capabilities::all()).validate(&module).unwrap();
    let index = module.entry_points.iter().position(|entry| entry.name == stage.entry_point);
    let uses = info.get_entry_point(index.unwrap());
    let used = module.global_variables.iter().filter(|(handle, _)| !uses[*handle].is_empty());
    let sizes = used.filter_map(|(_, variable)| {
        let ty = match module.types[variable.ty].inner {
            naga::TypeInner::BindingArray { base, .. } => base,
            _ => variable.ty,
        };
        Some((variable.binding?, module.types[ty].inner.size(module.to_ctx())))
    });
    sizes.collect()
}

fn targets(outputs: &[FragmentOutput]) -> Vec<Option<wgpu::ColorTargetState>> {
    let mut targets = vec![None; outputs.last().map_or(0, |last| last.location as usize + 1)];
    for output in outputs {
        let format = match format!("{:?}", output.format) {
            name if name.ends_with("UINT") => TextureFormat::R8Uint,
            name if name.ends_with("SINT") => TextureFormat::R8Sint,
            _ => TextureFormat::R8Unorm,
        };
        targets[output.location as usize] = Some(format.into());
    }
    targets
}

/// For each limit that a pipeline's own figures have raised, the same limits with one less of it.
fn each_one_less(limits: &Limits) -> Vec<(&'static str, Limits)> {
    let lowest = Limits::downlevel_webgl2_defaults();
    // wgpu takes the highest of these and the limit for every stage.
    let limits = &Limits {
        max_storage_buffers_in_vertex_stage: 0,
        max_storage_buffers_in_fragment_stage: 0,
        max_storage_textures_in_vertex_stage: 0,
        max_storage_textures_in_fragment_stage: 0,
        ..limits.clone()
    };
    let mut all = Vec::new();
    macro_rules! lower {
        ($($name:ident)*) => {$(
            if limits.$name > lowest.$name {
                all.push((stringify!($name), Limits { $name: limits.$name - 1, ..limits.clone() }));
            }
        )*};
    }
    lower!(
        max_bind_groups max_bindings_per_bind_group max_dynamic_storage_buffers_per_pipeline_layout
        max_sampled_textures_per_shader_stage max_samplers_per_shader_stage
        max_storage_buffers_per_shader_stage max_storage_textures_per_shader_stage
        max_uniform_buffers_per_shader_stage max_binding_array_elements_per_shader_stage
        max_vertex_buffers max_vertex_attributes max_vertex_buffer_array_stride max_immediate_size
        max_inter_stage_shader_variables max_color_attachments max_compute_workgroup_storage_size
    );
    // Overrides get room for any size that every device has.
    if limits.max_compute_workgroup_size_y != Limits::default().max_compute_workgroup_size_y {
        lower!(
            max_compute_invocations_per_workgroup max_compute_workgroup_size_x
            max_compute_workgroup_size_y max_compute_workgroup_size_z
        );
    }
    all
}

fn main() {
    let instance = wgpu::Instance::new(wgpu::InstanceDescriptor {
        flags: wgpu::InstanceFlags::empty(),
        ..wgpu::InstanceDescriptor::new_without_display_handle()
    });
    let adapter = pollster::block_on(instance.request_adapter(&Default::default())).unwrap();
    let mut devices = HashMap::new();
    let mut device_with = |required_features, limits: &Limits| -> Result<Device, String> {
        let wanted = wgpu::DeviceDescriptor {
            required_features,
            required_limits: limits.clone(),
            // SAFETY: pipelines are only created.
            experimental_features: unsafe { wgpu::ExperimentalFeatures::enabled() },
            ..Default::default()
        };
        let create = || pollster::block_on(adapter.request_device(&wanted)).map(|own| own.0);
        let found = devices.entry((required_features, limits.clone())).or_insert_with(create);
        found.clone().map_err(|error| error.to_string())
    };
    let full = device_with(adapter.features(), &adapter.limits()).unwrap();
    let (mut pipelines, mut entry_points, mut failures) = (0, HashSet::new(), Vec::new());
    for case in CASES.iter().filter(|case| case.try_to_build(&full, None).is_ok()) {
        pipelines += 1;
        entry_points.extend(case.stages().map(|stage| stage.name));
        let checked = case.ours.as_ref().ok_or("it has no layout".into()).and_then(|ours| {
            case.try_to_build(&device_with(ours.features, &ours.limits)?, Some(ours))?;
            for (name, limits) in each_one_less(&ours.limits) {
                if case.try_to_build(&device_with(ours.features, &limits)?, Some(ours)).is_ok() {
                    println!("{} needs less of {name}", case.first.name);
                }
            }
            case.check_sizes(ours)
        });
        let names: Vec<_> = case.stages().map(|stage| stage.name).collect();
        failures.extend(checked.err().map(|cause| format!("{names:?}: {cause}")));
    }
    println!(
        "wgpu derives layouts for {pipelines} pipelines with {} entry points",
        entry_points.len()
    );
    assert!(failures.is_empty(), "{} failed:\n{}", failures.len(), failures.join("\n"));
}
