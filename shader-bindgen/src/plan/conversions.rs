//! `From` both ways between the layouts of one struct.

use super::{modules::PipelineModules, structs::Structs};
use crate::model::{
    items::{Conversion, ConversionStep, Item},
    shapes::{Matrix, Shape, ShapeId, Shapes},
    types::Ty,
};
use std::collections::{BTreeMap, HashSet};

/// Conversions come in pairs, so one name with very many layouts gets none.
const MOST_LAYOUTS: usize = 6;

/// The pairs that can be converted, from and to.
type Convertible = HashSet<(ShapeId, ShapeId)>;

pub(super) fn plan(structs: &Structs, modules: &mut PipelineModules<'_>) {
    let mut by_name: BTreeMap<_, Vec<ShapeId>> = BTreeMap::new();
    for (&id, plan) in structs {
        by_name.entry(&plan.shader_name).or_default().push(id);
    }
    let mut pairs = Vec::new();
    for layouts in by_name.values().filter(|layouts| layouts.len() <= MOST_LAYOUTS) {
        for &from in layouts {
            pairs.extend(layouts.iter().filter(|&&to| to != from).map(|&to| (from, to)));
        }
    }
    // Parts first, so that a struct finds its members' conversions done.
    pairs.sort_by_key(|&(from, to)| from.max(to));
    let pipeline = modules.pipeline;
    let mut done = Convertible::new();
    for pair in pairs {
        let Some(conversion) = conversion(pair, structs, &pipeline.shapes, &done) else { continue };
        let from = &conversion.from.path.module;
        let to = &conversion.to.path.module;
        modules
            .all
            .at(if from == to { from } else { &pipeline.module })
            .items
            .push(Item::Conversion(conversion));
        done.insert(pair);
    }
}

fn conversion(
    pair: (ShapeId, ShapeId),
    structs: &Structs,
    shapes: &Shapes,
    done: &Convertible,
) -> Option<Conversion> {
    let from = structs[&pair.0].clone();
    let to = structs[&pair.1].clone();
    let old = &shapes.as_struct(pair.0)?.members;
    let new = &shapes.as_struct(pair.1)?.members;
    if old.len() != new.len()
        || [&from, &to].iter().any(|plan| plan.foreign.is_some() || plan.tail.is_some())
    {
        return None;
    }
    let types = from.members().zip(to.members()).map(|((_, from), (_, to))| (from, to));
    let steps = old.iter().zip(new).zip(types).map(|((old, new), types)| match types {
        _ if old.name != new.name => None,
        (Ty::Foreign(_), _) | (_, Ty::Foreign(_)) => {
            (types.0 == types.1).then_some(ConversionStep::Keep)
        }
        _ => step(old.shape, new.shape, shapes, done),
    });
    Some(Conversion { steps: steps.collect::<Option<_>>()?, from, to })
}

/// How a member's value without padding gets from one layout to the other.
fn step(from: ShapeId, to: ShapeId, shapes: &Shapes, done: &Convertible) -> Option<ConversionStep> {
    use ConversionStep::{Convert, Keep};
    match (&shapes[from], &shapes[to]) {
        _ if from == to => Some(Keep),
        (Shape::Matrix(a), Shape::Matrix(b)) => {
            (*a == Matrix { stride: a.stride, ..*b }).then_some(Keep)
        }
        (
            Shape::Array { element: a, length: old, .. },
            Shape::Array { element: b, length: new, .. },
        ) if old == new => Some(match step(*a, *b, shapes, done)? {
            Keep => Keep,
            Convert { arrays } => Convert { arrays: arrays + 1 },
        }),
        _ => done.contains(&(from, to)).then_some(Convert { arrays: 0 }),
    }
}
