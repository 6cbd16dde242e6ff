//! GLSL that is written for OpenGL: how to know it, and what its `layout` qualifiers state.

use super::glsl::SYNTAX;
use crate::frontend::scan::{
    Scan,
    lex::{Kind, lex},
};

/// What a source's `#version` says.
#[derive(Clone, Copy)]
pub(crate) struct Version {
    number: u32,
    is_es: bool,
    is_core: bool,
}

impl Version {
    pub fn of(scan: &Scan) -> Option<Self> {
        let words = scan.files[0].tokens().map(|(word, _)| word);
        let mut words = words.skip_while(|word| *word != "version").skip(1);
        let number = words.next()?.parse().ok()?;
        let profile = words.next()?;
        Some(Self { number, is_es: profile == "es" || number == 100, is_core: profile == "core" })
    }

    /// The first version that has SPIR-V, if this is an earlier one. Blocks have the same layout in both.
    pub fn stand_in(scan: &Scan) -> Option<&'static str> {
        let version = Self::of(scan).filter(|_| !scan.mentions("__VERSION__"))?;
        match (version.is_es, version.number) {
            (true, 300) => Some("310es"),
            (false, ..330) => Some("330"),
            _ => None,
        }
    }

    /// Defines for the functions that the stand-in knows only by their later names.
    pub fn renames(scan: &Scan) -> impl Iterator<Item = String> {
        let is_old = Self::stand_in(scan) == Some("330");
        let each = ["1D", "2D", "3D", "Cube"].into_iter().filter(move |_| is_old);
        each.flat_map(|shape| {
            ["", "Lod", "Proj"].map(|how| format!("-Dtexture{shape}{how}=texture{how}"))
        })
    }

    pub fn predates_spirv(self) -> bool {
        self.number < if self.is_es { 310 } else { 330 }
    }

    pub fn predates_vulkan(self) -> bool {
        self.number < if self.is_es { 310 } else { 140 }
    }
}

/// Tells a source for OpenGL from one for Vulkan that has forgotten something, once Vulkan's rules
/// have refused it. `text` is preprocessed.
pub(crate) fn is_meant(version: Version, text: &str) -> bool {
    let declarations = declarations(text);
    let any_states = |qualifier| declarations.iter().any(|found| found.states(qualifier));
    let mentions = |words: &[&str]| {
        text.split(|c: char| !c.is_alphanumeric() && c != '_').any(|word| words.contains(&word))
    };
    if any_states("set") || mentions(&["push_constant", "gl_VertexIndex", "gl_InstanceIndex"]) {
        return false;
    }
    let varyings = declarations.iter().filter(|found| !found.is_bound());
    let (located, unlocated): (Vec<_>, Vec<_>) =
        varyings.partition(|found: &&Declaration<'_>| found.states("location"));
    // Sources for Vulkan seldom name a profile, or a desktop version before 450.
    let has_opengl_version = version.is_core || !version.is_es && version.number < 450;
    declarations.iter().any(Declaration::is_loose_uniform)
        || mentions(&["gl_VertexID", "gl_InstanceID", "gl_FragColor", "atomic_uint"])
        || has_opengl_version && (!any_states("binding") || !unlocated.is_empty())
        || located.is_empty() && unlocated.len() > 1
}

/// A uniform, a buffer, an input or an output.
#[derive(Clone, Default)]
pub(crate) struct Declaration<'t> {
    /// For a block, the block's name.
    pub name: &'t str,
    pub is_block: bool,
    storage: &'t str,
    /// Its type and its plain qualifiers.
    words: Vec<&'t str>,
    /// The words in its `layout(..)`, in those of its members, and in a default before it.
    layout: Vec<&'t str>,
}

impl Declaration<'_> {
    pub fn states(&self, qualifier: &str) -> bool {
        self.layout.contains(&qualifier)
    }

    /// Whether the app gives it a value or a buffer, rather than another stage.
    pub fn is_bound(&self) -> bool {
        matches!(self.storage, "uniform" | "buffer")
    }

    fn is_loose_uniform(&self) -> bool {
        const OPAQUE: [&str; 5] =
            ["sampler", "image", "texture", "subpass", "accelerationStructure"];
        let is_opaque = |word: &&str| {
            let forms = [*word, word.strip_prefix(['i', 'u']).unwrap_or(word)];
            forms.iter().any(|form| OPAQUE.iter().any(|start| form.starts_with(start)))
        };
        self.storage == "uniform" && !self.is_block && !self.words.iter().any(is_opaque)
    }
}

/// Those of a preprocessed text, in order.
pub(crate) fn declarations(text: &str) -> Vec<Declaration<'_>> {
    const STORAGE: [&str; 6] = ["uniform", "buffer", "in", "out", "attribute", "varying"];
    let mut all = Vec::new();
    let mut defaults: Vec<(&str, &str)> = Vec::new();
    for Statement { outer, mut layout } in statements(text) {
        let Some(&storage) = outer.iter().find(|word| STORAGE.contains(word)) else { continue };
        if outer.last() == Some(&storage) {
            defaults.extend(layout.into_iter().map(|word| (storage, word)));
            continue;
        }
        layout.extend(defaults.iter().filter(|(of, _)| *of == storage).map(|(_, word)| word));
        let body = outer.iter().position(|word| matches!(*word, "{" | "="));
        let body = body.filter(|&at| outer[at] == "{" && !outer.contains(&"struct"));
        let pieces = outer[..body.unwrap_or(outer.len())].split(|word| *word == ",");
        let mut common =
            Declaration { storage, layout, is_block: body.is_some(), ..Default::default() };
        for piece in pieces.filter_map(|piece| piece.split(|word| *word == "=").next()) {
            let Some((&name, words)) = piece.split_last() else { continue };
            common.words.extend(words);
            if !name.starts_with("gl_") {
                all.push(Declaration { name, ..common.clone() });
            }
        }
    }
    all
}

#[derive(Default)]
struct Statement<'t> {
    /// Its tokens outside all brackets, with a `{` for each pair of braces.
    outer: Vec<&'t str>,
    layout: Vec<&'t str>,
}

/// Those at the top level, without functions.
fn statements(text: &str) -> Vec<Statement<'_>> {
    let mut all = Vec::new();
    let mut statement = Statement::default();
    // For each open bracket, the token before it.
    let mut open = Vec::new();
    let mut previous = "";
    let mut in_directive = false;
    for span in lex(text, &SYNTAX) {
        if in_directive || span.kind == Kind::Directive {
            in_directive = span.kind != Kind::DirectiveEnd;
            continue;
        }
        let token = &text[span.text];
        match token {
            "(" | "[" | "{" => {
                if token == "{" && open.is_empty() {
                    statement.outer.push(token);
                }
                open.push(previous);
            }
            ")" | "]" | "}" => {
                let ends_function = open.pop() == Some(")") && token == "}";
                if ends_function && open.is_empty() {
                    statement = Statement::default();
                }
            }
            ";" if open.is_empty() => all.push(std::mem::take(&mut statement)),
            "layout" => {}
            _ if open.is_empty() => statement.outer.push(token),
            _ if open.last() == Some(&"layout") && previous != "=" => statement.layout.push(token),
            _ => {}
        }
        previous = token;
    }
    all
}
