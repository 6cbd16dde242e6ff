//! The WGSL that an optimised build embeds: no comments, no unused items, and few of its names.

use super::{
    outline::{Item, Kind, Outline},
    scopes::{Role, roles, with_all_needed, words_with},
};
use crate::{frontend::binary::without_names, model::Shader};
use std::collections::{HashMap, HashSet};

impl Shader {
    /// Leaves out what an optimised build must not embed, if the shader is WGSL.
    pub(in crate::frontend) fn minify_wgsl(&mut self) {
        if let Some(wgsl) = &mut self.wgsl {
            *wgsl = minified(wgsl);
            self.spirv = self.spirv.as_deref().map(without_names);
        }
    }
}

/// Entry points, overrides and structs' members keep their names.
fn minified(wgsl: &str) -> String {
    let outline = Outline::of(wgsl);
    let named = outline.items.iter().filter(|item| is_named_by_app(&outline, item));
    let items = with_all_needed(&outline, named);
    let names = new_names(&outline, &items);
    let mut text = String::new();
    for item in items {
        for (at, role) in roles(&outline, item) {
            // Tokens that touch must stay so, as the outline splits some, such as `->`.
            if at > item.tokens.start && !outline.gap_before(at).is_empty() {
                text.push(' ');
            }
            let word = outline.token(at);
            text += names.get(word).filter(|_| role != Role::Other).map_or(word, String::as_str);
        }
        text.push('\n');
    }
    text
}

/// wgpu is given these by name, and refuses an override that the text lacks.
fn is_named_by_app(outline: &Outline<'_>, item: &Item) -> bool {
    item.kind == Kind::Override || outline.is_entry_point(item)
}

/// A word gets one new name wherever it stands, so each scope hides what it hid before.
fn new_names<'t>(outline: &Outline<'t>, items: &[&Item]) -> HashMap<&'t str, String> {
    let private = items.iter().filter(|item| !is_named_by_app(outline, item));
    let private: Vec<_> = private.filter_map(|item| Some(outline.token(item.name?))).collect();
    let with = |role| items.iter().flat_map(move |item| words_with(role, outline, item));
    // A local may be named as something that must keep its name, such as the function `min`.
    let mut kept: HashSet<_> = with(Role::Outer).collect();
    for name in &private {
        kept.remove(name);
    }
    let taken: HashSet<_> = outline.words(0..outline.len()).collect();
    let mut free = (0..).map(|number| format!("v{number}")).filter(|name| !taken.contains(&**name));
    let mut names = HashMap::new();
    for word in private.into_iter().chain(with(Role::Local)).filter(|word| !kept.contains(word)) {
        names.entry(word).or_insert_with(|| free.next().unwrap_or_default());
    }
    names
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_what_the_app_or_the_language_names_keeps_its_name() {
        let wgsl = "enable f16; // A secret.
            override idle: u32; const_assert true; fn unused() { unused_too(); } fn unused_too() {}
            struct Lamp { x: f32, v0: f32 }
            @group(0) @binding(0) var<uniform> lamp: Lamp;
            fn lit(x: f32)/* a /* nested */ secret */->f32 { let min = min(x, lamp.x); return min; }
            @fragment fn main(@builtin(position) position: vec4f) { _ = lit(position.x); }";
        let expected = "enable f16;\noverride idle: u32;\nstruct v1 { x: f32, v0: f32 }\n\
            @group(0) @binding(0) var<uniform> v2: v1;\n\
            fn v3(v4: f32) ->f32 { let min = min(v4, v2.x); return min; }\n\
            @fragment fn main(@builtin(position) v5: vec4f) { _ = v3(v5.x); }\n";
        assert_eq!(minified(wgsl), expected);
    }
}
