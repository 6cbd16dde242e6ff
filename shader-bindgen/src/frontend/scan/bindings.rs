//! Which resources of an HLSL or Slang source have a Vulkan binding that the user chose.

use super::{
    outline::Outline,
    preprocess::{Expanded, ScanOptions},
};
use crate::model::FixedBindings;
use std::{collections::HashSet, sync::Arc};

/// In doubt a binding counts as chosen, since it then stays where it is.
pub(super) fn fixed(
    expanded: &Expanded,
    outlines: &[Arc<Outline>],
    options: &ScanOptions,
) -> FixedBindings {
    if !options.syntax.has_registers || options.unread_flags.iter().any(|flag| maps_registers(flag))
    {
        return FixedBindings::All;
    }
    let macros = binding_macros(expanded);
    let mut names = HashSet::new();
    for head in outlines.iter().flat_map(|outline| &outline.heads) {
        if writes_binding(head) || head.iter().any(|word| macros.contains(&**word)) {
            names.extend(head.iter().cloned());
        }
    }
    // A macro may declare a resource whose name only its body has, or pastes together.
    for (_, body) in macro_bodies(expanded).filter(|(name, _)| macros.contains(name)) {
        if names.is_empty() {
            break;
        }
        if body.windows(2).any(|pair| pair == ["#", "#"]) && declares_more(body) {
            return FixedBindings::All;
        }
        names.extend(body.iter().cloned());
    }
    FixedBindings::Of(Arc::new(names))
}

/// DXC's and slangc's `-fvk-t-shift`, glslc's `-ftexture-binding-base`, and all their kin.
fn maps_registers(flag: &str) -> bool {
    const GLSLANG_SHORT: [&str; 8] =
        ["--rsb", "--sbb", "--scb", "--sib", "--ssb", "--stb", "--suavb", "--sub"];
    ["-shift", "-binding", "-binding-base"].iter().any(|end| flag.ends_with(end))
        || flag.starts_with("-fvk-bind-register")
        || GLSLANG_SHORT.contains(&flag)
}

/// As in `[[vk::binding(1)]]`, and in Slang's `[vk_binding(1)]` and `layout(binding = 1)`.
fn writes_binding(tokens: &[String]) -> bool {
    tokens.windows(3).any(|three| {
        matches!(
            [&*three[0], &*three[1], &*three[2]],
            ["::", "binding" | "counter_binding", "("]
                | [_, "vk_binding", "("]
                | ["(" | ",", "binding", "="]
        )
    })
}

/// Whether something follows the attributes in a macro's body.
fn declares_more(body: &[String]) -> bool {
    body.last().is_some_and(|last| last != "]")
}

/// Each definition that may have been live, by its macro's name.
fn macro_bodies(expanded: &Expanded) -> impl Iterator<Item = (&str, &[String])> {
    let macros = expanded.macros.iter().flat_map(|macros| macros.by_name.values());
    let definitions = macros.flat_map(|found| &found.history).map(|defined| &defined.definition);
    definitions.map(|definition| (&*definition.name, &*definition.body))
}

/// The macros that write a binding, themselves or through others.
fn binding_macros(expanded: &Expanded) -> HashSet<&str> {
    let writers = macro_bodies(expanded).filter(|(_, body)| writes_binding(body));
    let mut found: HashSet<_> = writers.map(|(name, _)| name).collect();
    let mut known = 0;
    while found.len() > known {
        known = found.len();
        for (name, body) in macro_bodies(expanded) {
            if body.iter().any(|word| found.contains(&**word)) {
                found.insert(name);
            }
        }
    }
    found
}
