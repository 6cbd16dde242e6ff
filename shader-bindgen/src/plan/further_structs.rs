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
        pipeline::{FurtherStructs, PipelineKind, Usage},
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
    let (further, mut all) = (&modules.pipeline.further, Vec::new());
    for sizes in sizes_by_round(further).iter().rev() {
        let planner = Planner { further, shapes: &further.shapes, sizes, enums, settings };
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
        add_source_names(&further.shapes, &structs, modules);
        all.extend(structs.into_values());
    }
    all
}

/// A struct must be as large as its stride in a buffer of its own. Where another struct leaves it
/// less room than that, it is sized again in a later round, and so becomes two types.
fn sizes_by_round(further: &FurtherStructs) -> Vec<BTreeMap<ShapeId, StructSize>> {
    let choose = |roots: &[(ShapeId, Option<u64>)]| {
        let root =
            |&(shape, stride): &_| Root { stride, ..Root::new(shape, Usage::Storage, "", None) };
        let roots: Vec<_> =
            roots.iter().map(root).chain(roots::pointees(&further.shapes)).collect();
        sizes::choose(&further.shapes, &roots)
    };
    let (mut rounds, mut pending) = (Vec::new(), further.roots.clone());
    loop {
        let sizes = choose(&pending);
        let fits = |(id, stride): &(ShapeId, Option<u64>)| {
            sizes.get(id).zip(*stride).is_none_or(|(own, stride)| own.size == stride)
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
        is_added: false,
        path: plan.path.clone(),
        twin_name: plan.twin_name.clone(),
    }
}

struct Planner<'a> {
    further: &'a FurtherStructs,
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
            Some((id, structs::one(id, name, self.shapes, types, self.settings, modules.names)?))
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
            let declared_as = structs::declared_as(found, origin);
            let is_it = |plan: &&Rc<StructPlan>| {
                (plan.hash, plan.size) == (origin.hash, size.size)
                    && declared_as.iter().all(|name| plan.declared_as.contains(name))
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
        let name_at = |id| self.shapes.source_name(id);
        let own = modules.renamed(None, name_at(id), Case::Camel);
        let instance = self.shapes.origin(id).and_then(|origin| origin.notes.instance.as_ref());
        let is_one_of_several =
            || self.sizes.keys().any(|&other| other != id && name_at(other) == name_at(id));
        let plain = if instance.is_some() && is_one_of_several() {
            None
        } else {
            modules.of(None).types.take_if_free(&own)
        };
        let is_cramped = |&(root, stride): &(ShapeId, Option<u64>)| {
            root == id && stride.is_some_and(|stride| stride != self.sizes[&id].size)
        };
        let suffix = match modules.pipeline.kind {
            _ if self.further.roots.iter().any(is_cramped) => "member",
            PipelineKind::Header => "declared",
            _ => "bytes",
        };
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

/// `Range<float3>` is also `RangeFloat3`, and DXC's `Params` also `FxParams`, where that name is free
/// and can mean no other layout.
pub(super) fn add_source_names(
    shapes: &Shapes,
    structs: &Structs,
    modules: &mut PipelineModules<'_>,
) {
    let names_of = |id| shapes.origin(id).into_iter().flat_map(|origin| origin.notes.names());
    let named: Vec<_> =
        structs.iter().flat_map(|(&id, plan)| names_of(id).map(move |name| (name, plan))).collect();
    for &(original, plan) in &named {
        let is_rival = |(name, other): &(_, &Rc<StructPlan>)| {
            *name == original && other.path != plan.path && other.path.module == plan.path.module
        };
        if named.iter().any(is_rival) {
            continue;
        }
        let module = modules.all.at(&plan.path.module);
        let Some(name) = module.types.take_if_free(original) else { continue };
        let twin = module.types.take_if_free(&format!("{name}Fields"));
        module.items.extend(aliases(name, twin, format!("The shader's {}.", code(original)), plan));
    }
}

/// Other names for a struct and for its twin.
pub(super) fn aliases(
    name: String,
    twin: Option<String>,
    docs: String,
    target: &StructPlan,
) -> impl Iterator<Item = Item> {
    let twin = twin.filter(|_| target.foreign.is_none()).map(|name| Item::Instance {
        name,
        docs: format!("{docs} It has no padding."),
        target: target.twin_path(),
    });
    [Item::Instance { name, docs, target: target.path.clone() }].into_iter().chain(twin)
}
