//! The values of members' initialisers.
//!
//! No compiler tells them for every struct: HLSL's ignore them, and Slang applies them only in a
//! constructor that many structs lack. So the probe gives each initialiser's text to a variable of
//! the member's type, and prints that.

use crate::{
    config::Language,
    frontend::{
        job::Job,
        scan::types::{Declarator, Initializer, Place, SourceStruct, StructKind},
    },
    model::Shader,
};
use std::collections::HashSet;

/// A member, or a uniform outside any block, that has an initialiser.
#[derive(Clone, Copy)]
pub(super) struct Initialized<'a> {
    pub owner: Option<&'a SourceStruct>,
    pub member: &'a Declarator,
    initializer: &'a Initializer,
    /// The namespaces round it, as far as the first struct.
    namespaces: &'a [String],
    /// The rest of its struct's path, if the probe can extend that struct and so ask inside it.
    extended: Option<&'a [String]>,
    /// Why its text may mean something else in the probe, which then only tells that it is live.
    pub obstacle: Option<&'static str>,
}

impl<'a> Initialized<'a> {
    pub fn all(job: &'a Job, shader: &Shader) -> Vec<(Self, Place)> {
        let structs = job.scan.types.all(|outline| &outline.structs);
        let structs: HashSet<_> = structs.map(|(found, _)| &found.path[..]).collect();
        let mut all = Vec::new();
        for (owner, member, places) in job.scan.types.initialized() {
            // A null pointer is all zeros, and no compiler prints it as a number.
            let initializer = member.initializer.as_deref().filter(|found| found.text != "nullptr");
            let Some(initializer) = initializer else { continue };
            let scope = &member.scope;
            let first_struct = (1..=scope.len()).find(|&length| structs.contains(&scope[..length]));
            let (namespaces, inside) =
                scope.split_at(first_struct.map_or(scope.len(), |at| at - 1));
            let is_extensible = job.language == Language::Slang
                && owner.is_some_and(|owner| owner.kind == StructKind::Plain);
            let extended = is_extensible.then_some(inside);
            let mut found =
                Self { owner, member, initializer, namespaces, extended, obstacle: None };
            let place = places[member.run];
            let words = &initializer.words;
            let runs = places.get(member.run..=initializer.last_run).unwrap_or_default();
            if runs.iter().any(|other| other.mark != place.mark) {
                found.obstacle = Some("a part of it is under a condition");
            } else if words.iter().any(|word| job.scan.changing_macros.contains(word)) {
                found.obstacle = Some("it names a macro that is defined again with another text");
            } else if found.names_what_is_out_of_sight(shader) {
                found.obstacle = Some("it depends on a parameter or a member of its struct");
            }
            all.push((found, place));
        }
        all
    }

    /// Whether it names a parameter or a member of a struct that the probe cannot ask inside.
    fn names_what_is_out_of_sight(&self, shader: &Shader) -> bool {
        let Some(owner) = self.owner else { return false };
        let outside = self.member.scope.len() - usize::from(self.extended.is_some());
        let lengths = self.namespaces.len() + 1..=outside;
        let structs: Vec<_> = lengths.map(|length| self.member.scope[..length].join(".")).collect();
        let type_words = self.member.ty.words();
        self.initializer.words.iter().chain(&type_words).any(|word| {
            owner.parameters.contains(word)
                || structs.iter().any(|path| shader.declarations.member(path, word).is_some())
        })
    }

    /// The definition of a function that gives the value to `print`, and the statement that calls it.
    pub fn code(&self, function: &str, print: impl Fn(&str) -> String) -> (String, String) {
        const VARIABLE: &str = "shader_bindgen_initial";
        if self.obstacle.is_some() {
            return (String::new(), print("0"));
        }
        let Initializer { dimensions, text, .. } = self.initializer;
        let ty = &self.member.ty;
        let body = format!("{ty} {VARIABLE}{dimensions} = {text}; {}", print(VARIABLE));
        let mut definition = format!("void {function}() {{ {body} }}");
        if let Some(path) = self.extended {
            definition = format!("extension {} {{ static {definition} }}", path.join("::"));
        }
        for namespace in self.namespaces.iter().rev() {
            definition = format!("namespace {namespace} {{ {definition} }}");
        }
        let path =
            [self.namespaces, self.extended.unwrap_or_default(), &[function.into()]].concat();
        (definition, format!("{}();", path.join("::")))
    }
}

/// The names of the members that a module gives an offset. Other initialisers mean nothing to Rust.
pub(super) fn stored_members(shader: &Shader) -> HashSet<&str> {
    let module = &shader.module;
    let structs = module.types().filter_map(|(ty, _)| module.as_struct(ty));
    let members = structs.flat_map(|found| &found.members);
    members.filter(|member| member.offset.is_some()).map(|member| &*member.name).collect()
}
