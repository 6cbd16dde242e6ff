//! Buffers that naga and the WGSL specification lay out differently.
//!
//! The specification aligns a struct as its most aligned member. naga forgets `@align` once it has
//! placed that member, so the two can part wherever such a struct lies within another type.

use super::program::Program;
use crate::{
    diagnostics::{Problem, Warning, WarningKind, code, list},
    frontend::wgsl::outline::{Kind, Outline},
};
use naga::{
    AddressSpace, ArraySize, Expression, Handle, Literal, Module, Type, TypeInner, proc::Layouter,
};
use std::{
    collections::{BTreeSet, HashMap},
    path::Path,
};

/// The value of each `@align` and `@size`, by its struct's name in Rust, its member and its name.
type Attributes = HashMap<[String; 3], u64>;

/// A type as the specification lays it out.
#[derive(Clone, Default)]
struct Layout {
    size: u64,
    alignment: u64,
    /// The first offset or stride within it that naga has otherwise.
    difference: Option<String>,
    /// The members within it that need an `@align` for the two to agree: struct, member and value.
    fixes: BTreeSet<(String, String, u64)>,
}

/// `module` has Rust's names, and a buffer for each struct that is generated. `alignments` gets
/// each struct's, by its name.
pub(super) fn check(
    module: &Module,
    program: &Program,
    path: &Path,
    alignments: &mut HashMap<String, u64>,
) -> Result<Vec<Warning>, String> {
    let attributes = attributes(program)?;
    let mut by_naga = Layouter::default();
    by_naga.update(module.to_ctx()).map_err(|error| error.to_string())?;
    let mut layouts = Vec::new();
    for (ty, found) in module.types.iter() {
        let layout = lay_out(ty, module, &by_naga, &attributes, &layouts);
        if let (Some(name), TypeInner::Struct { .. }) = (&found.name, &found.inner) {
            alignments.insert(name.clone(), layout.alignment);
        }
        layouts.push(layout);
    }

    let mut warnings = Vec::new();
    for (_, variable) in module.global_variables.iter() {
        use AddressSpace::{Immediate, Storage, Uniform};
        if !matches!(variable.space, Uniform | Storage { .. } | Immediate) {
            continue;
        }
        let ty = match module.types[variable.ty].inner {
            TypeInner::BindingArray { base, .. } => base,
            _ => variable.ty,
        };
        let layout = &layouts[ty.index()];
        let size = u64::from(by_naga[ty].size);
        let name = code(module.types[ty].name.as_deref().unwrap_or("array"));
        let other_size = || format!("{name} has {size} bytes, and {} in a browser", layout.size);
        let difference = layout.difference.clone().or((size != layout.size).then(other_size));
        if let Some(difference) = difference {
            warnings.push(refusal(&difference, layout, program, path));
        }
    }
    Ok(warnings)
}

/// `known` has the types before this one, which include its parts.
fn lay_out(
    ty: Handle<Type>,
    module: &Module,
    by_naga: &Layouter,
    attributes: &Attributes,
    known: &[Layout],
) -> Layout {
    let natural_alignment = |ty: Handle<Type>| u64::from(by_naga[ty].alignment * 1);
    let name_of = |ty: Handle<Type>| module.types[ty].name.clone().unwrap_or("array".into());
    match &module.types[ty].inner {
        &TypeInner::Array { base, size, stride: naga_stride } => {
            let mut layout = known[base.index()].clone();
            let stride = layout.size.next_multiple_of(layout.alignment);
            let length = if let ArraySize::Constant(length) = size { length.get() } else { 1 };
            if stride != u64::from(naga_stride) && (length > 1 || size == ArraySize::Dynamic) {
                layout.difference.get_or_insert(format!(
                    "an array of {} has a stride of {naga_stride}, and of {stride} in a browser",
                    code(&name_of(base))
                ));
            }
            Layout { size: stride.saturating_mul(length.into()).min(u32::MAX.into()), ..layout }
        }
        TypeInner::Struct { members, .. } => {
            let name = name_of(ty);
            let mut layout = Layout { alignment: 1, ..Layout::default() };
            for member in members {
                let inner = &known[member.ty.index()];
                let member_name = member.name.clone().unwrap_or_default();
                let stated = |attribute: &str| {
                    attributes.get(&[name.clone(), member_name.clone(), attribute.into()]).copied()
                };
                let alignment = stated("align").unwrap_or(inner.alignment);
                let offset = layout.size.next_multiple_of(alignment);
                layout.size = offset + stated("size").unwrap_or(inner.size);
                layout.alignment = layout.alignment.max(alignment);
                if offset != u64::from(member.offset) {
                    layout.difference.get_or_insert(format!(
                        "`{name}.{member_name}` lies at byte {}, and at {offset} in a browser",
                        member.offset
                    ));
                }
                // A browser refuses an `@align` that is less than its type's.
                if alignment < inner.alignment {
                    layout.difference.get_or_insert(format!(
                        "`{name}.{member_name}` has `@align({alignment})`, and its type needs {} in \
                         a browser",
                        inner.alignment
                    ));
                    layout.fixes.insert((name.clone(), member_name.clone(), inner.alignment));
                }
                layout.difference = layout.difference.or(inner.difference.clone());
                layout.fixes.extend(inner.fixes.iter().cloned());
                if stated("align").is_none() && alignment > natural_alignment(member.ty) {
                    layout.fixes.insert((name.clone(), member_name, alignment));
                }
            }
            Layout { size: layout.size.next_multiple_of(layout.alignment), ..layout }
        }
        _ => {
            let size = by_naga[ty].size.into();
            Layout { size, alignment: natural_alignment(ty), ..Layout::default() }
        }
    }
}

/// naga keeps no attribute, so it is asked for each one's value as a constant.
fn attributes(program: &Program) -> Result<Attributes, String> {
    const PROBE: &str = "shader_bindgen_attribute_";
    let outline = Outline::of(&program.text);
    let mut keys = Vec::new();
    let mut text = program.text.clone();
    for item in outline.items_of(Kind::Struct) {
        for member in outline.members(item) {
            for at in (member.tokens.start..member.keyword).filter(|&at| outline.token(at) == "@") {
                let attribute @ ("align" | "size") = outline.token(at + 1) else { continue };
                let value = &program.text[outline.bytes(&(at + 2..outline.after_attribute(at)))];
                text += &format!("\nconst {PROBE}{}: u32 = u32{value};", keys.len());
                let name = program.rust_name(outline.name(item));
                keys.push([name, outline.name(&member).into(), attribute.into()]);
            }
        }
    }
    if keys.is_empty() {
        return Ok(Attributes::new());
    }
    let module = naga::front::wgsl::parse_str(&text).map_err(|error| error.to_string())?;
    let values = module.constants.iter().filter_map(|(_, constant)| {
        let index: usize = constant.name.as_ref()?.strip_prefix(PROBE)?.parse().ok()?;
        match module.global_expressions[constant.init] {
            Expression::Literal(Literal::U32(value)) => {
                Some((keys.get(index)?.clone(), value.into()))
            }
            _ => None,
        }
    });
    Ok(values.collect())
}

fn refusal(difference: &str, layout: &Layout, program: &Program, path: &Path) -> Warning {
    let fixes = layout
        .fixes
        .iter()
        .map(|(name, member, alignment)| format!("`@align({alignment})` to `{name}.{member}`"));
    let help = format!("add {}", list(&fixes.collect::<Vec<_>>()));
    // The struct to change may be an imported one.
    let outline = Outline::of(&program.text);
    let is_first =
        |name: &str| layout.fixes.first().is_some_and(|fix| fix.0 == program.rust_name(name));
    let item = outline.items_of(Kind::Struct).find(|item| is_first(outline.name(item)));
    let path =
        item.and_then(|item| program.file_of(outline.bytes(&item.tokens).start)).unwrap_or(path);
    let message = format!(
        "naga passes over `@align` in a nested struct, unlike the WGSL specification: {difference}"
    );
    Warning::denied(WarningKind::WgslLayout, Problem::new(path, message, help))
}
