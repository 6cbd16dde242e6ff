//! The name and the module of each struct of a pipeline.

use super::{
    modules::{Owner, PipelineModules, Wanted, clashes, move_clashes_to_stages},
    roots::Root,
    rust_paths::unique_short_names,
};
use crate::{
    model::{
        ItemPath,
        pipeline::Usage,
        shapes::{Shape, ShapeId, Shapes},
    },
    names::Case,
};
use std::collections::BTreeMap;

pub(super) struct StructName {
    pub owner: Owner,
    pub path: ItemPath,
    pub twin_name: String,
    /// Settings for the structs of blocks do not apply to [such a struct](super::vertex_structs).
    pub is_of_vertex_buffer: bool,
}

impl StructName {
    /// From a name that is already taken for it.
    pub fn new(name: String, owner: Owner, modules: &mut PipelineModules<'_>) -> Self {
        let twin_name =
            modules.of(owner).types.take_exact(format!("{}Fields", name.trim_end_matches('_')));
        Self {
            owner,
            path: modules.pipeline.module_of(owner).item(name),
            twin_name,
            is_of_vertex_buffer: false,
        }
    }
}

/// Which roots a shape is in.
#[derive(Clone, Copy)]
struct Reach {
    first_root: usize,
    /// The only stage that has it.
    sole_stage: Owner,
    /// Every root that it is in belongs in that stage's module.
    is_private: bool,
}

/// For each struct that a root reaches.
pub(super) fn take(
    roots: &[Root],
    modules: &mut PipelineModules<'_>,
) -> BTreeMap<ShapeId, StructName> {
    let shapes = &modules.pipeline.shapes;
    let short_names = unique_short_names(shapes);
    let mut structs = Vec::new();
    let mut wanted = Vec::new();
    for (id, Reach { first_root, sole_stage, is_private }) in reach(shapes, roots) {
        let Some(found) = shapes.as_struct(id) else { continue };
        let mut name = modules.renamed(sole_stage, &found.name, Case::Camel);
        if let Some(short) = short_names.get(&*name).filter(|_| name == found.name) {
            name = modules.renamed(sole_stage, short, Case::Camel);
        }
        wanted.push(Wanted { name, owner: sole_stage.filter(|_| is_private), sole_stage });
        structs.push((id, &roots[first_root]));
    }
    move_clashes_to_stages(Case::Camel, &mut wanted);
    for group in clashes(Case::Camel, &wanted) {
        for &item in &group {
            let (id, root) = structs[item];
            let shares_use =
                group.iter().any(|&other| other != item && structs[other].1.usage == root.usage);
            let name = layout_name(&wanted[item].name, id, root, shares_use);
            wanted[item].name = modules.renamed(None, &name, Case::Camel);
        }
    }
    let names = modules.take_all(Case::Camel, &wanted);
    let named = names
        .into_iter()
        .zip(wanted)
        .map(|(name, item)| StructName::new(name, item.owner, modules));
    structs.into_iter().map(|(id, _)| id).zip(named).collect()
}

/// For one of several layouts of a struct: by use where that tells them apart, else by block.
fn layout_name(name: &str, id: ShapeId, root: &Root, shares_use: bool) -> String {
    let is_that_block =
        root.shape == id && Case::Camel.convert(&root.name) == Case::Camel.convert(name);
    let suffix = match root.usage {
        _ if shares_use && is_that_block => "",
        _ if shares_use => &root.name,
        Usage::Uniform => "uniform",
        Usage::Storage => "storage",
        Usage::Push => "push",
        Usage::Record => "record",
        Usage::Pointee => "pointee",
        Usage::Vertex => "input",
    };
    Case::Camel.convert(&format!("{name} {suffix}"))
}

fn reach(shapes: &Shapes, roots: &[Root]) -> BTreeMap<ShapeId, Reach> {
    fn add(all: &mut BTreeMap<ShapeId, Reach>, id: ShapeId, new: Reach) {
        let old = all.entry(id).or_insert(new);
        *old = Reach {
            first_root: old.first_root.min(new.first_root),
            sole_stage: old.sole_stage.filter(|_| old.sole_stage == new.sole_stage),
            is_private: old.is_private && new.is_private,
        };
    }
    let mut all = BTreeMap::new();
    for (first_root, &Root { shape, sole_stage, is_private, .. }) in roots.iter().enumerate() {
        add(&mut all, shape, Reach { first_root, sole_stage, is_private });
    }
    for id in shapes.ids().rev() {
        match (&shapes[id], all.get(&id).copied()) {
            (Shape::Array { element, .. }, Some(outer)) => add(&mut all, *element, outer),
            (Shape::Struct(found), Some(outer)) => {
                found.members.iter().for_each(|member| add(&mut all, member.shape, outer))
            }
            _ => {}
        }
    }
    all
}
