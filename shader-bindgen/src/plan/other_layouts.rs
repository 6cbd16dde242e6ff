//! The structs of headers that pipelines have too, and the docs that tell their layouts apart.

use crate::{
    diagnostics::{code, counted, list},
    model::types::StructPlan,
};
use std::{
    collections::{BTreeMap, BTreeSet, HashMap},
    rc::Rc,
};

/// For each struct of a header, the pipelines' structs of its name and members. All are indices.
pub(super) type Namesakes = BTreeMap<usize, BTreeSet<usize>>;

/// The structs of headers start at `first_declared`.
pub(super) fn namesakes(structs: &[Rc<StructPlan>], first_declared: usize) -> Namesakes {
    let mut by_name: HashMap<_, Vec<usize>> = HashMap::new();
    for (index, plan) in structs.iter().enumerate().skip(first_declared) {
        by_name.entry(&plan.shader_name).or_default().push(index);
    }
    let mut namesakes = Namesakes::new();
    for (index, plan) in structs[..first_declared].iter().enumerate() {
        for &declared in by_name.get(&plan.shader_name).into_iter().flatten() {
            let [a, b] = [plan, &structs[declared]]
                .map(|declaration| declaration.members().map(|(field, _)| &field.name));
            if a.eq(b) {
                namesakes.entry(declared).or_default().insert(index);
            }
        }
    }
    namesakes
}

/// The structs, of which each definition names the other layouts of its declaration.
/// `firsts` has the index of each one's definition.
pub(super) fn with_notes(
    structs: &[Rc<StructPlan>],
    firsts: &[usize],
    namesakes: &Namesakes,
) -> Vec<Rc<StructPlan>> {
    // By definition: one struct for each other definition.
    let mut others: BTreeMap<usize, BTreeMap<usize, usize>> = BTreeMap::new();
    for (&declared, all) in namesakes {
        let layout = |index: usize| (structs[index].hash, structs[index].size);
        for &used in all.iter().filter(|&&used| layout(used) != layout(declared)) {
            for (one, other) in [(declared, used), (used, declared)] {
                others.entry(firsts[one]).or_default().entry(firsts[other]).or_insert(other);
            }
        }
    }
    let mut noted = structs.to_vec();
    for (index, others) in others {
        let note = note(others.into_values().map(|other| &*structs[other]).collect());
        Rc::make_mut(&mut noted[index]).docs.extend([String::new(), note]);
    }
    noted
}

fn note(others: Vec<&StructPlan>) -> String {
    const MOST_NAMED: usize = 3;
    let describe = |plan: &&StructPlan| {
        let path = code(&format!("{}::{}", plan.path.module, plan.path.name));
        format!("{path} ({})", counted(plan.size, "byte"))
    };
    let mut named: Vec<_> = others.iter().take(MOST_NAMED).map(describe).collect();
    named.extend((others.len() > MOST_NAMED).then(|| "others".into()));
    format!(
        "The same declaration is also laid out as {}. Do not put the bytes of one where a shader \
         reads another: a pipeline's own module has the type for its buffers.",
        list(&named)
    )
}
