//! The parts for what ash's and wgpu's modules settle.

use super::part::{Part, Place, visibility};
use crate::{
    emit::AnyModule,
    model::{Commitment, pipeline::Pipeline},
};
use std::collections::{BTreeMap, BTreeSet, HashMap};

/// By the modules that they lie in.
pub(super) struct ApiModules<'m>(HashMap<&'m [String], Vec<&'m AnyModule>>);

impl<'m> ApiModules<'m> {
    pub fn of(modules: &'m [AnyModule]) -> Self {
        let mut by_parent = HashMap::<_, Vec<_>>::new();
        for module in modules {
            by_parent.entry(&module.path[..module.path.len() - 1]).or_default().push(module);
        }
        Self(by_parent)
    }

    /// One for each API's module that has a layout or a pipeline. An app can have used no other,
    /// so it does not matter what one needs that only new code would get.
    pub fn parts(&self, pipeline: &Pipeline<'_>, declared: &[Part], shared: &[Part]) -> Vec<Part> {
        let homes = pipeline.stages.iter().map(|stage| &stage.module).chain([&pipeline.module]);
        let homes: BTreeSet<_> = homes.collect();
        let mut parts = BTreeMap::new();
        for module in homes.into_iter().filter_map(|home| self.0.get(&home[..])).flatten() {
            let name = module.path.get(pipeline.module.len()..).unwrap_or(&module.path).join("::");
            for commitment in module.items.iter().flat_map(|item| item.commitments()) {
                let part = parts.entry(name.clone()).or_insert_with(|| Part::optional(&name));
                part.rules.must_stay = true;
                add(commitment, part, declared, shared);
            }
        }
        parts.into_values().collect()
    }
}

fn add(commitment: Commitment, api: &mut Part, declared: &[Part], shared: &[Part]) {
    match commitment {
        Commitment::Device { needed, implied } => {
            let of_device = |name| format!("a device with {name}");
            for (name, amount) in needed {
                api.need_amount(&of_device(name), amount);
            }
            api.offer(implied.into_iter().map(of_device));
        }
        Commitment::Provided { what, is_needed: true } => api.need([what]),
        Commitment::Provided { what, is_needed: false } => api.offer([what]),
        Commitment::Pipeline => {
            let mut call = Part::optional(format!("{}::Pipeline", api.label));
            call.rules.must_stay = true;
            api.members.push(call);
        }
        Commitment::Binding { set, binding, stages, traits, bytes } => {
            let place = Some(Place::Binding { set, binding });
            let declared = declared.iter().map(|part| (part, part.rules.is_used));
            let resources = declared.chain(shared.iter().map(|part| (part, false)));
            for (resource, is_used) in resources.filter(|(part, _)| part.place == place) {
                let label = format!("{} in {}", resource.label, api.label);
                let mut entry = Part { label, names: resource.names.clone(), ..Part::default() };
                entry.offer(traits.iter().cloned().chain(visibility(stages)));
                entry.offers.insert("bytes".into(), bytes);
                if is_used {
                    // The resource's own part says so if the layout lacks it altogether.
                    let users = visibility(stages).filter(|need| resource.needs.contains_key(need));
                    entry.need(traits.iter().cloned().chain(users));
                    entry.need_amount("bytes", bytes);
                }
                api.members.push(entry);
            }
        }
    }
}
