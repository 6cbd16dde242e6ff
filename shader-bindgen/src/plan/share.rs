//! Making equal plans one Rust type, without comparing every struct with every other.

use super::{
    modules::Modules,
    other_layouts::{self, Namesakes},
    structs::aliases,
};
use crate::{
    config::Rules,
    diagnostics::{Problem, Report, code, printable},
    model::{
        ItemPath, ModulePath,
        items::Item,
        plan::Module,
        types::{FieldValue, StoredValue, StructDefault, StructPlan, Ty},
    },
};
use std::{
    collections::{BTreeMap, HashMap, HashSet},
    hash::Hash,
    mem,
    rc::Rc,
};

/// Every struct, and for each the first that equals it, which is the one that is defined.
pub(super) struct Definitions {
    structs: Vec<Rc<StructPlan>>,
    by_path: HashMap<ItemPath, Rc<StructPlan>>,
}

impl Definitions {
    /// `declared` are those of headers, which come last.
    pub fn of(in_pipelines: Vec<Rc<StructPlan>>, declared: Vec<Rc<StructPlan>>) -> Self {
        let count = in_pipelines.len();
        let structs = [in_pipelines, declared].concat();
        let namesakes = other_layouts::namesakes(&structs, count);
        let firsts = first_equals(&structs, &namesakes);
        let noted = other_layouts::with_notes(&structs, &firsts, &namesakes);
        let firsts = firsts.into_iter().map(|index| noted[index].clone());
        Self {
            by_path: structs.iter().map(|plan| plan.path.clone()).zip(firsts).collect(),
            structs,
        }
    }

    /// The definition of a struct, or else what stands for that in the struct's module.
    fn items(&self, plan: &StructPlan, is_home: bool) -> Vec<Item> {
        let defined = self.of_path(&plan.path);
        let path = &plan.path;
        if defined.path.name != path.name {
            let docs = plan.docs.last().cloned().unwrap_or_default();
            return aliases(path.name.clone(), Some(plan.twin_name.clone()), docs, defined)
                .collect();
        }
        let item = if is_home && defined.path == *path { Item::Struct } else { Item::SharedStruct };
        vec![item(defined.clone())]
    }

    pub fn of_path(&self, path: &ItemPath) -> &Rc<StructPlan> {
        &self.by_path[path]
    }

    /// The structs that are defined, in the order in which they were planned.
    pub fn all(&self) -> impl Iterator<Item = &Rc<StructPlan>> {
        self.structs.iter().filter(|plan| self.of_path(&plan.path).path == plan.path)
    }

    /// Turns each later definition into a re-export, and drops the conversions that then repeat.
    pub fn replace_repeats(&self, modules: &mut [Module<Item>]) {
        let defined = |plan: &StructPlan| self.of_path(&plan.path);
        let mut converted = HashSet::new();
        for module in modules {
            let replace = |item| match &item {
                Item::Struct(plan) => self.items(plan, true),
                Item::Conversion(conversion) => {
                    let pair = (&defined(&conversion.from).path, &defined(&conversion.to).path);
                    Vec::from_iter((pair.0 != pair.1 && converted.insert(pair)).then_some(item))
                }
                _ => vec![item],
            };
            module.items = mem::take(&mut module.items).into_iter().flat_map(replace).collect();
        }
    }

    /// Re-exports the structs that the user declares to be the same everywhere.
    pub fn add_types_module(&self, modules: &mut Modules, rules: &Rules<()>, report: &mut Report) {
        let is_named = |plan: &&Rc<StructPlan>| {
            rules.select(&plan.path.module, &[&plan.path.name, &plan.shader_name]).is_some()
        };
        let mut named: Vec<_> = self.structs.iter().filter(is_named).collect();
        // An element of a vertex buffer is meant only where no block's struct has the name.
        let in_blocks = named.iter().filter(|plan| !plan.is_vertex);
        let in_blocks: HashSet<_> = in_blocks.map(|&plan| &plan.shader_name).collect();
        named.retain(|plan| !plan.is_vertex || !in_blocks.contains(&plan.shader_name));
        let mut shared = BTreeMap::new();
        for plan in named {
            let first = *shared.entry(&plan.path.name).or_insert(plan);
            if self.of_path(&first.path).path != self.of_path(&plan.path).path {
                report.error(disagreement([first, plan]));
            }
        }
        for plan in shared.into_values() {
            let module = modules.at(&ModulePath::default().child("types"));
            module.docs = vec!["The structs that are the same in every pipeline.".into()];
            // A header named `types` may have put it there.
            if module.types.has(&plan.path.name) {
                continue;
            }
            module.items.extend(self.items(plan, false));
        }
    }
}

/// All that makes a struct the type that it is, except which structs it refers to. It goes by
/// the names of `named`.
fn own_features<'p>(plan: &'p StructPlan, named: &'p StructPlan) -> impl Hash + Eq + use<'p> {
    let anonymous = |ty: &Ty| {
        ty.map(&|layer| match layer {
            Ty::Struct(_) => Ty::Struct(ItemPath::default()),
            Ty::Tail(_, element) => Ty::Tail(ItemPath::default(), element),
            other => other,
        })
    };
    let fields =
        plan.members().map(|(field, ty)| (&field.name, field.offset, field.size, anonymous(ty)));
    let names = (&named.path.name, &named.twin_name, &plan.foreign);
    (
        names,
        (plan.hash, &plan.declaring_file),
        plan.size,
        (plan.packed, &plan.derives.extra, &plan.encase),
        fields.collect::<Vec<_>>(),
        plan.bit_fields.iter().map(|bit_field| &bit_field.bits).collect::<Vec<_>>(),
        plan.tail.as_ref().map(anonymous),
        match &plan.default {
            StructDefault::Zero => None,
            StructDefault::Fields(fields) => Some(without_types(fields)),
            StructDefault::Unknown { .. } => Some("unknown".into()),
        },
    )
}

/// Values as text that is equal wherever their structs are defined.
fn without_types(fields: &[FieldValue]) -> String {
    fn text(value: &StoredValue) -> String {
        match value {
            StoredValue::Number(literal) => format!("{:?}", literal.digits),
            StoredValue::List(items) => items.iter().map(text).collect(),
            StoredValue::Fields(fields) => format!("({})", without_types(fields)),
            StoredValue::Default => "default".into(),
        }
    }
    fields.iter().map(|field| format!("{}={},", field.name, text(&field.value))).collect()
}

/// For each struct, the index of the first that equals it.
///
/// Structs start in classes by their own features, which are then split by the classes of the
/// structs that they refer to until nothing changes. That also settles cycles of pointers.
fn first_equals(structs: &[Rc<StructPlan>], namesakes: &Namesakes) -> Vec<usize> {
    let indices: HashMap<_, _> = structs.iter().map(|plan| &plan.path).zip(0..).collect();
    let mut by_features = HashMap::new();
    let mut classes = Vec::new();
    let mut referring = Vec::new();
    for (index, plan) in structs.iter().enumerate() {
        // A header's struct is a pipeline's even if that goes by another name in Rust.
        let others = namesakes.get(&index).into_iter().flatten().map(|&other| &structs[other]);
        let alike = others.filter(|other| (other.hash, other.size) == (plan.hash, plan.size));
        let named = alike.min_by_key(|other| other.path.name != plan.path.name).unwrap_or(plan);
        classes.push(*by_features.entry(own_features(plan, named)).or_insert(index));
        let references = plan.types().filter_map(|ty| match ty {
            Ty::Struct(path) | Ty::Tail(path, _) => Some(indices[path]),
            _ => None,
        });
        let itself_and_references: Vec<usize> = [index].into_iter().chain(references).collect();
        referring.extend(Some(itself_and_references).filter(|all| all.len() > 1));
    }
    loop {
        let mut by_references = HashMap::new();
        let mut refined = classes.clone();
        for all in &referring {
            let key: Vec<_> = all.iter().map(|&index| classes[index]).collect();
            refined[all[0]] = *by_references.entry(key).or_insert(all[0]);
        }
        if refined == classes {
            return classes;
        }
        classes = refined;
    }
}

fn disagreement(pair: [&StructPlan; 2]) -> Problem {
    let [a, b] = pair.map(|plan| {
        let fields = plan.members().take(24).filter_map(|(field, _)| field.docs.last().cloned());
        format!(
            "{} ({} bytes): {}",
            plan.path.module,
            plan.size,
            printable(&fields.collect::<Vec<_>>().join(" "))
        )
    });
    let name = code(&pair[0].path.name);
    Problem::in_settings(
        format!(
            "{name} is declared shared, but it or a struct in it differs between pipelines\n{a}\n{b}"
        ),
        "declare it once, in an include, and use it under one layout",
    )
}
