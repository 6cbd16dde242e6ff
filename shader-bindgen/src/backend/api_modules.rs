//! What back ends have in common: their modules, and the reasons to refuse a layout.

use crate::{
    diagnostics::{Problem, code},
    emit::{
        AnyModule, Emit, boxed,
        tokens::{doc, ident, number},
    },
    model::{
        ApiSupport, ModulePath, Piece, SupportPart,
        items::{SetBinding, SetPlan},
        plan::{Module, PipelinePlan},
    },
};
use proc_macro2::TokenStream;
use quote::quote;
use std::{collections::BTreeMap, rc::Rc};

/// Why a pipeline gets no layout, and what to do about it.
#[derive(Debug)]
pub(super) struct Refusal {
    pub reason: String,
    pub help: String,
}

impl Refusal {
    pub fn new(reason: impl Into<String>, help: impl Into<String>) -> Self {
        Self { reason: reason.into(), help: help.into() }
    }
}

/// The modules `for_<api>` below one pipeline's modules.
pub(super) struct ApiModules<I> {
    api: &'static str,
    by_parent: BTreeMap<ModulePath, Module<I>>,
}

impl<I: Emit + 'static> ApiModules<I> {
    pub fn new(api: &'static str) -> Self {
        Self { api, by_parent: BTreeMap::new() }
    }

    pub fn below(&mut self, parent: &ModulePath) -> &mut Module<I> {
        self.by_parent.entry(parent.clone()).or_insert_with(|| Module {
            path: parent.child(format!("for_{}", self.api)),
            docs: vec![format!("This module's parent, in {}'s terms.", self.api)],
            items: Vec::new(),
        })
    }

    /// Says why in the docs of the module that lacks the layout, and returns the same to report.
    pub fn refuse(
        &mut self,
        pipeline: &PipelinePlan<'_>,
        Refusal { reason, help }: Refusal,
    ) -> Problem {
        let module = &pipeline.linked.module;
        let file = &pipeline.linked.stages[0].shader.path;
        let message =
            format!("{} gets no {} layout: {reason}", code(&module.to_string()), self.api);
        self.below(module).docs.extend([String::new(), format!("{message}; {help}.")]);
        Problem::new(file, message, help)
    }

    pub fn finish(self) -> Vec<AnyModule> {
        self.by_parent.into_values().map(boxed).collect()
    }
}

/// Each set up to the last, with `None` for a gap.
pub(super) fn sets_by_index(
    pipeline: &PipelinePlan<'_>,
) -> Result<Vec<Option<Rc<SetPlan>>>, Refusal> {
    /// Layouts list every set up to the last, and no device has this many.
    const MOST_SETS: u32 = 64;
    let layout = &pipeline.linked.layout;
    if let Some(set) = layout.broken_sets.first() {
        let reason = format!("a binding of set {set} is missing, disputed or of an unknown kind");
        return Err(Refusal::new(reason, "give each resource a binding of its own"));
    }
    if let Some(slot) = layout.slots.iter().find(|slot| slot.capacity().is_none()) {
        let setting = code(&format!(".array_bound({:?}, 1024)", slot.name));
        let help = format!("set its length with {setting} or `--array-bound`");
        return Err(Refusal::new(format!("{} is an unbounded array", code(&slot.name)), help));
    }
    let Some(last) = pipeline.sets.last() else { return Ok(Vec::new()) };
    if last.index >= MOST_SETS {
        return Err(Refusal::new("it has more than 64 sets", "number the sets from 0"));
    }
    Ok((0..=last.index)
        .map(|index| pipeline.sets.iter().find(|set| set.index == index).cloned())
        .collect())
}

/// The field for a binding whose descriptors are of type `ty`, in a struct with the lifetime `'a`.
pub(super) fn binding_field(binding: &SetBinding, ty: &TokenStream) -> TokenStream {
    let slot = &binding.slot;
    let name = ident(&binding.field);
    let docs = doc(format!("Binding {}: {}.", slot.binding, code(&slot.name)));
    match slot
        .count
        .filter(|_| !slot.is_partially_bound && !slot.options.has_variable_count)
        .map(number)
    {
        _ if !slot.is_array => quote!(#docs pub #name: #ty,),
        Some(count) => quote!(#docs pub #name: &'a [#ty; #count],),
        None => quote!(#docs pub #name: &'a [#ty],),
    }
}

/// An API's module in `support`, if all of it can be shared as the one part of this name.
pub(super) fn support_module(
    api: &'static str,
    name: String,
    body: impl IntoIterator<Item = Piece>,
) -> ApiSupport {
    let part = SupportPart { name, is_used: true, pieces: body.into_iter().collect() };
    ApiSupport { api, parts: vec![part], own: Vec::new() }
}
