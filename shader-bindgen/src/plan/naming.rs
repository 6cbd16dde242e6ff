//! The name and the module of each struct of a pipeline.

use super::{Root, layout::Layouts};
use crate::{
    collections::{IntoVec, order, sort_by},
    link::{
        Pipeline, Usage,
        shapes::{Shape, ShapeId},
    },
    names::{Case, Namespace},
};

/// Whose module an item is in: the pipeline's, or one part's.
pub(super) type Scope = Option<usize>;

/// The names in use in a pipeline's module and in its parts' modules.
pub(super) struct Scopes {
    types: Vec<Namespace>,
    values: Vec<Namespace>,
    /// A compute pipeline's module is its part's.
    is_one_module: bool,
}

fn is_reserved_value(name: &str) -> bool {
    matches!(
        name,
        "ENTRY_POINT"
            | "ENTRY_POINT_NAME"
            | "INDEX"
            | "LAYOUT_HASH"
            | "OUTPUTS"
            | "PUSH_CONSTANT_RANGES"
            | "SPIRV"
            | "STAGE"
            | "STAGES"
            | "VERTEX_BUFFERS"
            | "WGSL"
            | "WORKGROUP_SIZE"
    )
}

impl Scopes {
    pub fn new(pipeline: &Pipeline) -> Self {
        let each = |case, reserved| {
            (0..=pipeline.parts.len()).map(|_| Namespace::reserving(case, reserved)).into_vec()
        };
        Self {
            types: each(Case::Camel, |name| name == "Specialization"),
            values: each(Case::Screaming, is_reserved_value),
            is_one_module: pipeline.parts[0].module == pipeline.module,
        }
    }

    fn index(&self, scope: Scope) -> usize {
        scope.filter(|_| !self.is_one_module).map_or(0, |part| part + 1)
    }

    pub fn types(&mut self, scope: Scope) -> &mut Namespace {
        let index = self.index(scope);
        &mut self.types[index]
    }

    pub fn values(&mut self, scope: Scope) -> &mut Namespace {
        let index = self.index(scope);
        &mut self.values[index]
    }

    /// Names items that may be in different scopes, all of a scope together.
    pub fn take_all(&mut self, case: Case, wanted: &[(Scope, String)]) -> Vec<String> {
        let mut names = vec![String::new(); wanted.len()];

        let scopes = wanted.iter().map(|(scope, _)| self.index(*scope)).into_vec();
        let order = order(wanted.len(), &|a, b| scopes[a].cmp(&scopes[b]));
        for items in order.chunk_by(|a, b| scopes[*a] == scopes[*b]) {
            let namespace = if case == Case::Camel { &mut self.types } else { &mut self.values };
            let originals = items.iter().map(|&item| &*wanted[item].1).into_vec();
            for (&item, name) in items.iter().zip(namespace[scopes[items[0]]].take_all(&originals))
            {
                names[item] = name;
            }
        }
        names
    }
}

/// The items that want the same name, as indices, group by group.
pub(super) fn clashes(case: Case, wanted: &[(Scope, String)]) -> Vec<Vec<usize>> {
    let keys = wanted.iter().map(|(scope, name)| (*scope, case.convert(name))).into_vec();
    order(wanted.len(), &|a, b| keys[a].cmp(&keys[b]))
        .chunk_by(|a, b| keys[*a] == keys[*b])
        .filter(|group| group.len() > 1)
        .map(<[usize]>::to_vec)
        .into_vec()
}

/// Items of one name that each belong to another stage move to their stages' modules.
pub(super) fn move_clashes_to_stages(
    case: Case,
    wanted: &mut [(Scope, String)],
    sole_parts: &[Scope],
) {
    for group in clashes(case, wanted) {
        let mut parts = group.iter().map(|&item| sole_parts[item]).into_vec();
        sort_by(&mut parts, &Scope::cmp);
        if parts[0].is_some() && parts.windows(2).all(|pair| pair[0] != pair[1]) {
            group.iter().for_each(|&item| wanted[item].0 = sole_parts[item]);
        }
    }
}

/// Which blocks a shape is in.
#[derive(Clone, Copy)]
pub(super) struct Reach {
    first_root: usize,
    /// The only part that has it.
    sole_part: Scope,
    /// Every block that it is in belongs in that part's module.
    is_private: bool,
}

pub(super) struct StructName {
    pub shape: ShapeId,
    pub scope: Scope,
    pub name: String,
    pub fields_name: String,
}

fn reach(pipeline: &Pipeline, roots: &[Root]) -> Vec<Option<Reach>> {
    fn add(known: &mut Option<Reach>, new: Reach) {
        let old = known.unwrap_or(new);
        let sole_part = old.sole_part.filter(|_| old.sole_part == new.sole_part);
        *known = Some(Reach {
            first_root: old.first_root.min(new.first_root),
            sole_part,
            is_private: old.is_private && new.is_private,
        });
    }
    let mut all = vec![None; pipeline.shapes.len()];
    for (first_root, root) in roots.iter().enumerate() {
        add(
            &mut all[root.shape],
            Reach { first_root, sole_part: root.sole_part, is_private: root.is_private },
        );
    }
    for id in (0..all.len()).rev() {
        match (&pipeline.shapes[id], all[id]) {
            (Shape::Array { element, .. }, Some(own)) => add(&mut all[*element], own),
            (Shape::Struct(found), Some(own)) => {
                found.members.iter().for_each(|member| add(&mut all[member.shape], own))
            }
            _ => {}
        }
    }
    all
}

/// In the order of their plans.
pub(super) fn name_structs(
    pipeline: &Pipeline,
    roots: &[Root],
    layouts: &Layouts<'_>,
    scopes: &mut Scopes,
    settings: &crate::config::Settings,
) -> Vec<StructName> {
    let all = reach(pipeline, roots);
    let (mut shapes, mut reaches, mut wanted) = (Vec::new(), Vec::new(), Vec::new());
    for id in (0..all.len()).filter(|&id| layouts.plans[id].is_some()) {
        let (Some(found), Some(reach)) = (pipeline.shapes.as_struct(id), all[id]) else { continue };
        let module = &reach.sole_part.map_or(&pipeline.module, |part| &pipeline.parts[part].module);
        wanted.push((
            reach.sole_part.filter(|_| reach.is_private),
            settings.names.renamed(module, &found.name, Case::Camel).to_string(),
        ));
        shapes.push(id);
        reaches.push(reach);
    }
    let sole_parts = reaches.iter().map(|reach| reach.sole_part).into_vec();
    move_clashes_to_stages(Case::Camel, &mut wanted, &sole_parts);

    // One struct under several layouts: by use where that tells them apart, else by block.
    for group in clashes(Case::Camel, &wanted) {
        let root = |item: usize| &roots[reaches[item].first_root];
        for &item in &group {
            let shares_use =
                group.iter().any(|&other| other != item && root(other).usage == root(item).usage);
            let suffix = match root(item).usage {
                _ if shares_use
                    && root(item).shape == shapes[item]
                    && Case::Camel.convert(&root(item).name)
                        == Case::Camel.convert(&wanted[item].1) =>
                {
                    ""
                }
                _ if shares_use => &root(item).name,
                Usage::Uniform => "uniform",
                Usage::Storage => "storage",
                Usage::Push => "push",
                Usage::Record => "record",
                Usage::Pointee => "pointee",
                Usage::Vertex => "input",
            };
            let name = Case::Camel.convert(&format!("{} {suffix}", wanted[item].1));
            wanted[item].1 = settings.names.renamed(&pipeline.module, &name, Case::Camel).into();
        }
    }
    let mut named = Vec::new();
    for (index, name) in scopes.take_all(Case::Camel, &wanted).into_iter().enumerate() {
        let scope = wanted[index].0;
        let fields_name =
            scopes.types(scope).take_exact(format!("{}Fields", name.trim_end_matches('_')));
        named.push(StructName { shape: shapes[index], scope, name, fields_name });
    }
    named
}
