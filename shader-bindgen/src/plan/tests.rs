//! The example's plan, as data. Offsets and sizes are std140's and std430's for its sources.

use crate::{
    Math,
    model::{
        items::{Code, Item},
        plan::Plan,
        types::{StructPlan, Ty},
    },
    testing::Example,
};

fn items<'p>(plan: &'p Plan<'_>, module: &str) -> &'p [Item] {
    &plan.modules.iter().find(|other| other.path.to_string() == module).unwrap().items
}

fn defined<'p>(plan: &'p Plan<'_>, module: &str, name: &str) -> &'p StructPlan {
    let is_it = |item: &'p Item| match item {
        Item::Struct(found) if found.path.name == name => Some(found),
        _ => None,
    };
    items(plan, module).iter().find_map(is_it).unwrap()
}

fn fields(plan: &StructPlan) -> Vec<(&str, u64, u64)> {
    plan.fields.iter().map(|field| (&*field.name, field.offset, field.size)).collect()
}

#[test]
fn gaps_become_fields() {
    let example = Example::new(|builder| builder.rename("Light.color", "tint"));
    let plan = example.plan();
    let expected = [("position", 0, 12), ("radius", 12, 4), ("tint", 16, 12), ("_pad0", 28, 4)];
    assert_eq!(fields(defined(&plan, "lit", "Light")), expected);
    assert_eq!(
        fields(defined(&plan, "lit", "Lighting")),
        [("ambient", 0, 12), ("_pad0", 12, 4), ("lights", 16, 96)]
    );
}

#[test]
fn a_math_type_is_stored_only_where_it_fits() {
    let example = Example::new(|builder| builder.math(Math::Glam));
    let plan = example.plan();
    let types = defined(&plan, "lit", "Camera").members().filter_map(|(_, ty)| match ty {
        Ty::Math(math) => Some((&*math.path, "stored")),
        Ty::Adapted(math, _) => Some((&*math.path, "converted")),
        _ => None,
    });
    let expected =
        [("::glam::Mat4", "stored"), ("::glam::Vec3", "stored"), ("::glam::Mat3", "converted")];
    assert_eq!(types.collect::<Vec<_>>(), expected);
}

#[test]
fn equal_structs_and_code_stand_once() {
    let example =
        Example::new(|builder| builder.pipeline("lit", ["lit.*"]).pipeline("twin", ["lit.*"]));
    let plan = example.plan();
    let shared = items(&plan, "twin").iter().filter_map(|item| match item {
        Item::SharedStruct(defined) => {
            Some(format!("{}::{}", defined.path.module, defined.path.name))
        }
        Item::Struct(_) => panic!("it is defined again"),
        _ => None,
    });
    assert_eq!(
        shared.collect::<Vec<_>>(),
        ["lit::Camera", "lit::Light", "lit::Lighting", "lit::Draw"]
    );
    let twin = plan.pipelines.last().unwrap();
    assert!(
        matches!(&twin.stages[0].spirv, Some(Code::SameAs(module)) if module.to_string() == "lit::vert")
    );
    assert_eq!(plan.embedded.len(), 3);
}
