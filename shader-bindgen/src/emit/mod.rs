//! From the plan to tokens. Emitters choose no name, type or number, and cannot fail.

pub(crate) mod basic_traits;
mod bindings;
mod convert;
mod defaults;
mod encase;
mod enums;
mod handles;
mod overrides;
mod permutations;
mod serde;
mod shared_support;
mod specialization;
mod stages;
mod structs;
mod support;
mod tables;
pub(crate) mod tokens;
mod values;

pub(crate) use bindings::stage_union;

use crate::model::{
    ApiSupport, Commitment, ModulePath, Piece,
    items::Item,
    plan::{Module, SupportPlan},
    types::{StructPlan, Ty},
};
use proc_macro2::TokenStream;
use quote::quote;
use std::rc::Rc;
use tokens::{Here, docs, ident, literal, parsed};

/// Planned items that know their tokens.
pub(crate) trait Emit {
    fn emit(&self, here: Here<'_>) -> TokenStream;

    /// What an API's item settles, beyond what the plan says.
    #[cfg_attr(not(feature = "reload"), allow(dead_code))]
    fn commitments(&self) -> Vec<Commitment> {
        Vec::new()
    }
}

/// A module of the plan's own items, or of a graphics API's.
pub(crate) type AnyModule = Module<Box<dyn Emit>>;

/// The whole file. Tokens are made as they are printed, so memory follows the text alone.
pub(crate) fn file(
    planned: Vec<Module<Item>>,
    support: &SupportPlan,
    api_modules: Vec<AnyModule>,
    api_support: Vec<ApiSupport>,
) -> impl Iterator<Item = Piece> {
    let mut modules: Vec<_> = planned.into_iter().map(completed).chain(api_modules).collect();
    modules.sort_by(|a, b| a.path.cmp(&b.path));
    // `support` comes last, at the top.
    let next_depths: Vec<_> =
        modules.iter().skip(1).map(|module| module.path.len()).chain([1]).collect();
    let modules = modules.into_iter().zip(next_depths).flat_map(
        move |(Module { path, docs, items }, next_depth)| {
            let closes = (next_depth..=path.len()).map(|_| Piece::Close);
            let head = open(&path, &docs, support);
            let items = items.into_iter().map(move |item| Piece::Items(item.emit(Here(&path))));
            head.into_iter().chain(items).chain(closes)
        },
    );
    let path = ModulePath::default().child("support");
    let head = open(&path, &["Types that the generated modules have in common.".into()], support);
    let body = support::pieces(support, api_support, Here(&path));
    modules.chain(head).chain(body).chain([Piece::Close])
}

/// The constant that a reloader starts from. It is empty without the path of a snapshot.
pub(crate) fn reload(snapshot: Option<&str>) -> Piece {
    let value = snapshot.map_or(quote!(""), |path| quote!(include_str!(#path)));
    Piece::Items(quote! {
        /// What `Reloader::new` takes. It is empty in a build that does not reload.
        #[allow(dead_code, unreachable_pub, clippy::all, clippy::pedantic, clippy::restriction)]
        pub const RELOAD: &str = #value;
    })
}

/// Inner attributes are illegal under `include!`, so each top-level module has its own.
fn open(path: &ModulePath, lines: &[String], support: &SupportPlan) -> [Piece; 2] {
    let for_pod =
        if support.derives_pod { quote!(long_running_const_eval) } else { quote!(unsafe_code) };
    let attributes = (path.len() == 1).then(|| {
        quote! {
            #[rustfmt::skip]
            #[allow(dead_code, nonstandard_style, unreachable_pub, unused, unused_qualifications, #for_pod)]
            #[allow(clippy::all, clippy::nursery, clippy::pedantic, clippy::restriction, rustdoc::all)]
        }
    });
    let docs = docs(lines);
    let name = ident(path.name());
    [
        Piece::Open(quote!(#docs #attributes pub mod #name {})),
        Piece::Text("use super::support;".into()),
    ]
}

/// With the import that its items need, and the proof of its structs' layouts.
fn completed(module: Module<Item>) -> AnyModule {
    let uses_offsets = module.items.iter().any(|item| match item {
        Item::Struct(_) | Item::SharedStruct(_) => true,
        Item::Stage(stage) => stage
            .vertex_buffers
            .iter()
            .flatten()
            .any(|buffer| matches!(buffer.element, Ty::Foreign(_))),
        _ => false,
    });
    let proof = LayoutProof::of(&module.items);
    let mut module = boxed(module);
    module.items.extend(proof.map(|proof| Box::new(proof) as Box<dyn Emit>));
    if uses_offsets {
        module.items.insert(0, Box::new(ImportOffsetOf));
    }
    module
}

pub(crate) fn boxed(Module { path, docs, items }: Module<impl Emit + 'static>) -> AnyModule {
    Module { path, docs, items: items.into_iter().map(|item| Box::new(item) as _).collect() }
}

struct ImportOffsetOf;

impl Emit for ImportOffsetOf {
    fn emit(&self, _: Here<'_>) -> TokenStream {
        quote! { use ::core::mem::offset_of; }
    }
}

/// The assertions of offsets and sizes for a module's structs.
pub(crate) struct LayoutProof(Vec<Rc<StructPlan>>);

impl LayoutProof {
    pub fn of(items: &[Item]) -> Option<Self> {
        let structs = items.iter().filter_map(|item| match item {
            Item::Struct(plan) if plan.foreign.is_none() => Some(plan.clone()),
            _ => None,
        });
        Some(Self(structs.collect())).filter(|proof| !proof.0.is_empty())
    }
}

impl Emit for LayoutProof {
    fn emit(&self, here: Here<'_>) -> TokenStream {
        structs::layout_proof(&self.0, here)
    }
}

impl Emit for Item {
    fn emit(&self, here: Here<'_>) -> TokenStream {
        match self {
            Item::Struct(plan) => structs::definition(plan, here),
            Item::SharedStruct(plan) => structs::reexport(plan, here),
            Item::Alias { name, docs, target } => {
                let docs = tokens::doc(docs);
                let name = ident(name);
                let target = here.path(target);
                quote!(#docs pub type #name = #target;)
            }
            Item::Enum(plan) => enums::definition(plan),
            Item::Conversion(conversion) => convert::between_layouts(conversion, here),
            Item::Reexport(child) => {
                let child = ident(child);
                quote!(#[doc(inline)] pub use self::#child::*;)
            }
            Item::Import(path) => {
                let path = here.path(path);
                quote!(#[doc(inline)] pub use #path;)
            }
            Item::Constant { name, docs: lines, value } => {
                let docs = docs(lines);
                let name = ident(name);
                let ty = parsed(value.ty);
                let value = literal(value);
                quote!(#docs pub const #name: #ty = #value;)
            }
            Item::Binding(constant) => bindings::resource(constant, here),
            Item::PushConstant { name, docs, ty, range } => {
                bindings::push_constant(name, docs, &here.ty(ty), range)
            }
            Item::Set(set) => bindings::set(set, here),
            Item::Pipeline { ranges, stages } => {
                bindings::pipeline(ranges, stages.as_deref(), here)
            }
            Item::Permutations(plan) => permutations::key(plan, here),
            Item::Stage(stage) => stages::stage(stage, here),
            Item::Specialization(plan) => specialization::specialization(plan),
            Item::Overrides(plan) => overrides::definition(plan, here),
            Item::Values { name, docs, value } => values::constant(name, docs, value),
        }
    }
}
