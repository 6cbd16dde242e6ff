//! Comparing with a `.json` file of spirq.

use super::Facts;
use serde_json::Value as Json;
use spirv_reflect_core::*;

fn compare_type(facts: &mut Facts, what: &str, module: &Module<'_>, ty: TypeId, theirs: &Json) {
    let number = |value: &Json| value.as_u64().map(|value| value as u32);
    match &module[ty].kind {
        TypeKind::Struct(declared) => {
            let records = theirs["Members"].as_array().unwrap();
            facts.compare(&format!("{what} member count"), declared.members.len(), records.len());
            for (member, theirs) in declared.members.iter().zip(records) {
                let what = format!("{what}.{}", member.name);
                facts.compare(&format!("{what} offset"), member.offset, number(&theirs["Offset"]));
                compare_type(facts, &what, module, member.ty, &theirs["MemberType"]);
            }
        }
        TypeKind::Array(array) => {
            facts.compare(
                &format!("{what} array"),
                (array.length.get(), array.stride),
                (number(&theirs["Count"]), number(&theirs["Stride"])),
            );
            compare_type(facts, what, module, array.element, &theirs["ElementType"]);
        }
        TypeKind::Matrix(matrix) => facts.compare(
            &format!("{what} matrix stride"),
            matrix.stride,
            number(&theirs["Stride"]),
        ),
        TypeKind::Scalar(scalar) | TypeKind::Vector(Vector { scalar, .. }) => {
            let name = match scalar.kind {
                ScalarKind::Bool => "bool".into(),
                kind => format!("{}{}", format!("{kind:?}")[..1].to_lowercase(), scalar.bits),
            };
            let name = if let TypeKind::Vector(vector) = module[ty].kind {
                format!("vec{}<{name}>", vector.lanes)
            } else {
                name
            };
            facts.compare(&format!("{what} type"), Some(&*name), theirs.as_str());
        }
        _ => {}
    }
}

pub fn compare(facts: &mut Facts, module: &Module<'_>, record: &Json) {
    let (entry, variables) = (&module.entry_points()[0], &record["Variables"]);
    let (list, number) = (
        |key: &str| variables[key].as_array().unwrap(),
        |value: &Json| value.as_u64().map(|value| value as u32),
    );
    facts.compare("entry point", Some(&*entry.name), record["EntryPoint"].as_str());
    facts.compare(
        "mode count",
        entry.execution_modes.len(),
        record["ExecutionModes"].as_array().unwrap().len(),
    );
    for (key, ours) in [("Inputs", &entry.inputs), ("Outputs", &entry.outputs)] {
        facts.compare(
            &format!("{key} count"),
            ours.iter().filter(|ours| ours.io.location.is_some()).count(),
            list(key).len(),
        );
        for theirs in list(key) {
            let found = ours.iter().find(|ours| {
                (ours.io.location, ours.io.component.or(Some(0)))
                    == (number(&theirs["Location"]), number(&theirs["Component"]))
            });
            facts.compare(
                &format!("{key} name"),
                found.map(|ours| &*ours.name),
                theirs["Name"].as_str().or(Some("")),
            );
            found.into_iter().for_each(|ours| {
                compare_type(
                    facts,
                    &ours.name,
                    module,
                    ours.per_vertex_array.unwrap_or(ours.ty),
                    &theirs["Type"],
                )
            });
        }
    }
    let places: std::collections::BTreeSet<_> =
        module.descriptors().iter().map(|ours| (ours.set, ours.binding)).collect();
    facts.compare(
        "bindings",
        places,
        list("Descriptors")
            .iter()
            .map(|theirs| (number(&theirs["Set"]), number(&theirs["Binding"])))
            .collect(),
    );
    for theirs in list("Descriptors") {
        let is_it = |ours: &&Descriptor<'_>| {
            (ours.set, ours.binding, &*ours.name)
                == (
                    number(&theirs["Set"]),
                    number(&theirs["Binding"]),
                    theirs["Name"].as_str().unwrap_or_default(),
                )
        };
        let ours = module
            .descriptors()
            .iter()
            .find(is_it)
            .unwrap_or_else(|| panic!("{theirs} is missing"));
        let recorded = theirs["DescriptorType"]
            .as_str()
            .unwrap()
            .replace("AccelStruct", "AccelerationStructure");
        let (kind, detail) =
            recorded.trim_end_matches(')').split_once('(').unwrap_or((&recorded, ""));
        facts.compare(&format!("{} kind", ours.name), &*format!("{:?}", ours.kind), kind);
        facts.compare(
            &format!("{} count", ours.name),
            ours.count.or(Some(0)),
            number(&theirs["Count"]),
        );
        if detail.starts_with(['R', 'W']) {
            facts.compare(
                &format!("{} access", ours.name),
                (ours.access.read, ours.access.write),
                (detail.contains("Read"), detail.contains("Write")),
            );
        }
        compare_type(facts, &ours.name, module, ours.ty, &theirs["Type"]);
    }
    facts.compare(
        "push-constant count",
        module.push_constants().len(),
        list("PushConstants").len(),
    );
    module
        .push_constants()
        .iter()
        .zip(list("PushConstants"))
        .for_each(|(ours, theirs)| compare_type(facts, "push", module, ours.ty, &theirs["Type"]));
    let ids: std::collections::BTreeSet<_> =
        module.spec_constants().iter().map(|ours| Some(ours.id)).collect();
    facts.compare(
        "specialization ids",
        ids,
        list("SpecConstants").iter().map(|theirs| number(&theirs["SpecId"])).collect(),
    );
}
