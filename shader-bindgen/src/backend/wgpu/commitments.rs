//! What the `for_wgpu` modules settle for a running app, which reloaded code must keep to.

use super::{
    binding_types::BindingType,
    items::{Entry, WgpuItem},
    limits::Limit,
};
use crate::model::Commitment;

pub(super) fn of(item: &WgpuItem) -> Vec<Commitment> {
    match item {
        WgpuItem::Group(group) | WgpuItem::SharedGroup(group) => {
            group.entries.iter().map(|entry| binding(group.index, entry)).collect()
        }
        WgpuItem::Features(names) => {
            let needed = names.iter().map(|name| (name.to_string(), 1)).collect();
            vec![Commitment::Device { needed, implied: Vec::new() }]
        }
        WgpuItem::Limits(limits) => {
            let of_code = limits.raised.iter().filter(|(name, _)| Limit::follows_code(name));
            let needed = of_code.map(|(name, &amount)| (name.to_string(), amount)).collect();
            vec![Commitment::Device { needed, implied: Vec::new() }]
        }
        WgpuItem::Pipeline(_) => vec![Commitment::Pipeline],
        _ => Vec::new(),
    }
}

fn binding(set: u32, entry: &Entry) -> Commitment {
    let mut bytes = 0;
    let mut traits = match entry.ty {
        BindingType::Buffer { storage_read_only, min_size, .. } => {
            bytes = min_size;
            // wgpu wants the very access that the shader declares.
            let access = if storage_read_only == Some(false) { "writable" } else { "read-only" };
            vec![format!("a {access} buffer")]
        }
        // Any sampler that does not compare serves where a filtering one would.
        BindingType::Sampler("Filtering") => vec!["a plain sampler".into()],
        BindingType::Sampler("NonFiltering") => {
            vec!["a plain sampler".into(), "a sampler that does not filter".into()]
        }
        BindingType::Texture { sample_type, filterable, .. } => {
            let filtered = (filterable == Some(true)).then(|| "a filterable texture".into());
            [format!("the sample type {sample_type}")].into_iter().chain(filtered).collect()
        }
        other => vec![format!("{other:?}")],
    };
    if entry.queried_array.is_some() {
        traits.push("to be bound with its exact length".into());
    }
    Commitment::Binding { set, binding: entry.binding, stages: entry.visibility, traits, bytes }
}
