// Prints each of `CASES` that has a `Pipeline` as WebGPU's own descriptors, in one line of JSON.

use serde_json::{Value, json};
use shaders::support::FragmentOutput;
use std::fmt::Debug;
use wgpu::{BindingType, BufferBindingType, ShaderStages as Stages, TextureSampleType};

enum Code {
    Wgsl(&'static str),
    #[allow(dead_code, reason = "some folders have only WGSL")]
    Spirv(&'static [u32]),
}

struct Case {
    first: Value,
    vertex_buffers: Option<&'static [Option<wgpu::VertexBufferLayout<'static>>]>,
    fragment: Option<(Value, &'static [FragmentOutput])>,
    ours: Option<Value>,
}

macro_rules! stage {
    ($($module:ident)::+, $code:expr) => {
        stage(stringify!($($module)::+), $($module)::+::ENTRY_POINT_NAME, $code)
    };
}

macro_rules! ours {
    ($($module:ident)::+, $entries:expr) => {{
        use $($module)::+::for_wgpu::{FEATURES, LIMITS};
        layout(FEATURES, &LIMITS, $entries)
    }};
}

fn stage(name: &str, entry_point: &str, code: Code) -> Value {
    match code {
        Code::Wgsl(text) => json!({ "name": name, "entryPoint": entry_point, "code": text }),
        Code::Spirv(words) => json!({ "name": name, "entryPoint": entry_point, "spirv": words }),
    }
}

/// WebGPU's spelling of one of wgpu's variants, such as `non-filtering` or `2d-array`.
fn keyword(variant: impl Debug) -> String {
    let name = format!("{variant:?}").replace("D1", "1d").replace("D2", "2d").replace("D3", "3d");
    let dashed = |c: char| if c.is_uppercase() { format!("-{c}") } else { c.into() };
    name.chars().map(dashed).collect::<String>().trim_start_matches('-').to_lowercase()
}

fn format_name(format: impl Debug) -> String {
    format!("{format:?}").to_lowercase().replace('_', "-").replace("4bgra", "4-bgra")
}

fn entry(entry: &wgpu::BindGroupLayoutEntry) -> Value {
    let (key, value) = match entry.ty {
        BindingType::Buffer { ty, has_dynamic_offset, min_binding_size } => {
            let ty = match ty {
                BufferBindingType::Uniform => "uniform",
                BufferBindingType::Storage { read_only: true } => "read-only-storage",
                BufferBindingType::Storage { read_only: false } => "storage",
            };
            let size = min_binding_size.map_or(0, u64::from);
            let buffer = json!({ "type": ty, "hasDynamicOffset": has_dynamic_offset, "minBindingSize": size });
            ("buffer", buffer)
        }
        BindingType::Sampler(ty) => ("sampler", json!({ "type": keyword(ty) })),
        BindingType::Texture { sample_type, view_dimension, multisampled } => {
            let ty = match sample_type {
                TextureSampleType::Float { filterable: true } => "float".into(),
                TextureSampleType::Float { filterable: false } => "unfilterable-float".into(),
                other => keyword(other),
            };
            let view = keyword(view_dimension);
            (
                "texture",
                json!({ "sampleType": ty, "viewDimension": view, "multisampled": multisampled }),
            )
        }
        BindingType::StorageTexture { access, format, view_dimension } => {
            let (access, format, view) =
                (keyword(access), format_name(format), keyword(view_dimension));
            ("storageTexture", json!({ "access": access, "format": format, "viewDimension": view }))
        }
        _ => ("externalTexture", json!({})),
    };
    let stages = [(Stages::VERTEX, 1), (Stages::FRAGMENT, 2), (Stages::COMPUTE, 4)];
    let seen_by = stages.into_iter().filter(|(stage, _)| entry.visibility.contains(*stage));
    let visibility: u32 = seen_by.map(|(_, bit)| bit).sum();
    json!({ "binding": entry.binding, "visibility": visibility, key: value })
}

fn layout(
    features: wgpu::Features,
    limits: &wgpu::Limits,
    groups: [&[wgpu::BindGroupLayoutEntry]; 8],
) -> Value {
    let count = groups.iter().rposition(|group| !group.is_empty()).map_or(0, |last| last + 1);
    let groups: Vec<Vec<_>> =
        groups[..count].iter().map(|it| it.iter().map(entry).collect()).collect();
    json!({
        "needsFeatures": !(features - wgpu::Features::EXTERNAL_TEXTURE).is_empty(),
        "isWithinLimits": limits.check_limits(&wgpu::Limits::default()),
        "groups": groups,
    })
}

fn vertex_buffer(buffer: &wgpu::VertexBufferLayout<'_>) -> Value {
    let attributes = buffer.attributes.iter().map(|it| {
        json!({ "format": format_name(it.format), "offset": it.offset, "shaderLocation": it.shader_location })
    });
    let attributes: Vec<_> = attributes.collect();
    let step_mode = keyword(buffer.step_mode);
    json!({ "arrayStride": buffer.array_stride, "stepMode": step_mode, "attributes": attributes })
}

fn targets(outputs: &[FragmentOutput]) -> Vec<Value> {
    let mut targets =
        vec![Value::Null; outputs.last().map_or(0, |last| last.location as usize + 1)];
    for output in outputs {
        let format = match format!("{:?}", output.format) {
            name if name.ends_with("UINT") => "r8uint",
            name if name.ends_with("SINT") => "r8sint",
            _ => "r8unorm",
        };
        targets[output.location as usize] = json!({ "format": format });
    }
    targets
}

fn main() {
    for Case { first, vertex_buffers, fragment, ours } in cases() {
        let Some(mut pipeline) = ours else { continue };
        pipeline["first"] = first;
        if let Some(buffers) = vertex_buffers {
            pipeline["buffers"] = buffers.iter().flatten().map(vertex_buffer).collect();
        }
        if let Some((stage, outputs)) = fragment {
            pipeline["fragment"] = stage;
            pipeline["targets"] = targets(outputs).into();
        }
        println!("{pipeline}");
    }
}
