//! The structs that no block holds. They come last, so that they change no other's name or size.

use super::{
    enums::MemberEnums,
    member_types::MemberTypes,
    modules::PipelineModules,
    roots::{self, Root},
    size_multiples,
    sizes::{self, StructSize},
    struct_names::StructName,
    structs::{self, Structs},
};
use crate::{
    config::CodeSettings,
    model::{
        items::Item,
        pipeline::{PipelineKind, StandaloneStructs, Usage},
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
) -> Vec<Rc<StructPlan>> {
    let standalone = &modules.pipeline.standalone;
    let mut all = Vec::new();
    for sizes in sizes_by_round(standalone).iter().rev() {
        let planner = Planner { standalone, shapes: &standalone.shapes, sizes, enums, settings };
        let present = planner.present(modules);
        let name = |(&id, _)| {
            (
                id,
                present
                    .get(&id)
                    .map_or_else(|| planner.take_name(id, modules), |plan| name_of(plan)),
            )
        };
        let names = sizes.iter().map(name).collect();
        let mut structs = planner.plans(&names, modules);
        structs.retain(|id, _| !present.contains_key(id));
        structs.values().for_each(|plan| modules.add(None, Item::Struct(plan.clone())));
        structs::add_merged_names(&standalone.shapes, &structs, modules);
        all.extend(structs.into_values());
    }
    all
}

/// A struct must be as large as its stride in a buffer of its own. Where another struct leaves it
/// less room than that, it is sized again in a later round, and so becomes two types.
fn sizes_by_round(standalone: &StandaloneStructs) -> Vec<BTreeMap<ShapeId, StructSize>> {
    let choose = |roots: &[(ShapeId, Option<u64>)]| {
        let root =
            |&(shape, stride): &_| Root { stride, ..Root::new(shape, Usage::Storage, "", None) };
        let roots: Vec<_> =
            roots.iter().map(root).chain(roots::pointees(&standalone.shapes)).collect();
        sizes::choose(&standalone.shapes, &roots)
    };
    let mut rounds = Vec::new();
    let mut pending = standalone.roots.clone();
    loop {
        let sizes = choose(&pending);
        let fits = |(id, stride): &(ShapeId, Option<u64>)| {
            sizes.get(id).zip(*stride).is_none_or(|(chosen, stride)| chosen.size == stride)
        };
        let (fitting, cramped): (Vec<_>, Vec<_>) = pending.into_iter().partition(fits);
        if cramped.is_empty() || fitting.is_empty() {
            rounds.push(sizes);
            return rounds;
        }
        rounds.push(choose(&fitting));
        pending = cramped;
    }
}

fn name_of(plan: &StructPlan) -> StructName {
    StructName {
        owner: None,
        is_of_vertex_buffer: false,
        path: plan.path.clone(),
        twin_name: plan.twin_name.clone(),
    }
}

struct Planner<'a> {
    standalone: &'a StandaloneStructs,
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
        structs::all(names, self.shapes, types, self.settings, modules.names)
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
                plan.hash == origin.hash
                    && plan.shader_name == found.name
                    && (plan.size == size.size
                        || size_multiples::wanted(plan, self.settings).is_some())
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
                is_of_vertex_buffer: false,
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

    /// Its own name, or else that with where its layout is from.
    fn take_name(&self, id: ShapeId, modules: &mut PipelineModules<'_>) -> StructName {
        let original = self.shapes.as_struct(id).map_or("", |found| &found.name);
        let wanted = modules.renamed(None, original, Case::Camel);
        let is_cramped = |&(root, stride): &(ShapeId, Option<u64>)| {
            root == id && stride.is_some_and(|stride| stride != self.sizes[&id].size)
        };
        let suffix = match modules.pipeline.kind {
            _ if self.standalone.roots.iter().any(is_cramped) => "member",
            PipelineKind::Header | PipelineKind::Library => "declared",
            _ => "bytes",
        };
        let name = modules.of(None).types.take_if_free(&wanted).unwrap_or_else(|| {
            let name = Case::Camel.convert(&format!("{wanted} {suffix}"));
            let name = modules.renamed(None, &name, Case::Camel);
            modules.of(None).types.take(&name)
        });
        StructName::new(name, None, modules)
    }
}
