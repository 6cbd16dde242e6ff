//! The structs that no block holds. They come last, so that they change no other's name or size.

use super::{
    enums::MemberEnums,
    member_types::MemberTypes,
    modules::PipelineModules,
    roots::{self, Root},
    sizes::{self, StructSize},
    struct_names::StructName,
    structs::{self, Structs},
};
use crate::{
    config::CodeSettings,
    diagnostics::code,
    model::{
        items::Item,
        pipeline::{PipelineKind, Usage},
        shapes::{ShapeId, Shapes},
        types::StructPlan,
    },
    names::Case,
};
use std::{collections::BTreeMap, rc::Rc};

/// Returns those that the module did not have yet.
pub(super) fn plan(
    enums: &MemberEnums,
    settings: &CodeSettings,
    modules: &mut PipelineModules<'_>,
) -> Structs {
    let further = &modules.pipeline.further;
    let root = |&(shape, stride): &_| Root { stride, ..Root::new(shape, Usage::Storage, "", None) };
    let roots: Vec<_> =
        further.roots.iter().map(root).chain(roots::pointees(&further.shapes)).collect();
    let sizes = &sizes::choose(&further.shapes, &roots);
    let planner = Planner { shapes: &further.shapes, sizes, enums, settings };
    let present = planner.present(modules);
    let name = |(&id, _)| {
        (id, present.get(&id).map_or_else(|| planner.take_name(id, modules), |plan| name_of(plan)))
    };
    let names = sizes.iter().map(name).collect();
    let mut structs = planner.plans(&names, modules);
    structs.retain(|id, _| !present.contains_key(id));
    structs.values().for_each(|plan| modules.add(None, Item::Struct(plan.clone())));
    add_instance_names(&further.shapes, &structs, modules);
    structs
}

fn name_of(plan: &StructPlan) -> StructName {
    StructName {
        owner: None,
        is_added: false,
        path: plan.path.clone(),
        twin_name: plan.twin_name.clone(),
    }
}

struct Planner<'a> {
    shapes: &'a Shapes,
    sizes: &'a BTreeMap<ShapeId, StructSize>,
    enums: &'a MemberEnums,
    settings: &'a CodeSettings,
}

impl Planner<'_> {
    fn plans(
        &self,
        names: &BTreeMap<ShapeId, StructName>,
        modules: &PipelineModules<'_>,
    ) -> Structs {
        let types = &MemberTypes::new(self.shapes, self.sizes, names, self.enums, self.settings);
        let plan = |(&id, name)| {
            Some((
                id,
                structs::one(id, name, self.shapes, types, self.settings, modules.names, None)?,
            ))
        };
        names.iter().filter_map(plan).collect()
    }

    /// The structs that the pipeline has already, field for field.
    fn present(&self, modules: &mut PipelineModules<'_>) -> Structs {
        let pipeline = modules.pipeline;
        let mut old: Vec<Rc<StructPlan>> = Vec::new();
        for module in [&pipeline.module].into_iter().chain(pipeline.layout.shared_sets.values()) {
            old.extend(modules.all.at(module).items.iter().filter_map(|item| match item {
                Item::Struct(plan) => Some(plan.clone()),
                _ => None,
            }));
        }
        let likely = |(&id, size): (&ShapeId, &StructSize)| {
            let (found, origin) = self.shapes.struct_with_origin(id)?;
            let is_it = |plan: &&Rc<StructPlan>| {
                (&plan.shader_name, plan.hash, plan.size) == (&found.name, origin.hash, size.size)
            };
            Some((id, old.iter().find(is_it)?.clone()))
        };
        let (mut present, mut count): (Structs, _) =
            (self.sizes.iter().filter_map(likely).collect(), 0);
        // One that turns out to differ makes those differ that hold it.
        while present.len() != count {
            count = present.len();
            let unnamed = || StructName {
                owner: None,
                is_added: false,
                path: Default::default(),
                twin_name: String::new(),
            };
            let names = self
                .sizes
                .keys()
                .map(|id| (*id, present.get(id).map_or_else(unnamed, |plan| name_of(plan))));
            let plans = self.plans(&names.collect(), modules);
            present.retain(|id, old| old.has_fields_of(&plans[id]));
        }
        present
    }

    /// Its own name, or else that with its generic arguments, or with where its layout is from.
    fn take_name(&self, id: ShapeId, modules: &mut PipelineModules<'_>) -> StructName {
        let name_at = |id| self.shapes.as_struct(id).map_or("", |found| &found.name);
        let own = modules.renamed(None, name_at(id), Case::Camel);
        let instance = self.shapes.origin(id).and_then(|origin| origin.notes.instance.as_ref());
        let is_one_of_several =
            || self.sizes.keys().any(|&other| other != id && name_at(other) == name_at(id));
        let plain = if instance.is_some() && is_one_of_several() {
            None
        } else {
            modules.of(None).types.take_if_free(&own)
        };
        let suffix =
            if modules.pipeline.kind == PipelineKind::Header { "declared" } else { "bytes" };
        let name =
            plain.or_else(|| modules.of(None).types.take_if_free(instance?)).unwrap_or_else(|| {
                let name = Case::Camel.convert(&format!("{} {suffix}", instance.unwrap_or(&own)));
                let name = modules.renamed(None, &name, Case::Camel);
                modules.of(None).types.take(&name)
            });
        let twin_name =
            modules.of(None).types.take_exact(format!("{}Fields", name.trim_end_matches('_')));
        StructName {
            owner: None,
            is_added: false,
            path: modules.pipeline.module.item(name),
            twin_name,
        }
    }
}

/// `Range<float3>` is also `RangeFloat3`, where that name is free.
pub(super) fn add_instance_names(
    shapes: &Shapes,
    structs: &Structs,
    modules: &mut PipelineModules<'_>,
) {
    for (&id, plan) in structs {
        let Some(instance) = shapes.origin(id).and_then(|origin| origin.notes.instance.as_ref())
        else {
            continue;
        };
        let module = modules.all.at(&plan.path.module);
        let Some(name) = module.types.take_if_free(instance) else { continue };
        let twin = plan
            .foreign
            .is_none()
            .then(|| module.types.take_if_free(&format!("{name}Fields")))
            .flatten();
        let docs = format!("The shader's {}.", code(instance));
        module.items.push(Item::Instance { name, docs: docs.clone(), target: plan.path.clone() });
        module.items.extend(twin.map(|name| Item::Instance {
            name,
            docs: format!("{docs} It has no padding."),
            target: plan.twin_path(),
        }));
    }
}
