//! The struct that picks one of a pipeline's permutations.

use super::tokens::{Here, doc, ident, number};
use crate::{
    diagnostics::{code, list},
    model::permutations::{CodeTable, KeyField, PermutationsPlan},
};
use proc_macro2::TokenStream;
use quote::quote;

pub(super) fn key(plan: &PermutationsPlan, here: Here<'_>) -> TokenStream {
    let name = ident(&plan.name);
    let fields = plan.fields.iter().map(field);
    let keys: Vec<_> = plan.keys.iter().map(|values| value(&plan.fields, values)).collect();
    let indices = (0..keys.len()).map(number);
    let varying: Vec<_> = plan.varying_constants.iter().map(|name| code(name)).collect();
    let left_out = (!varying.is_empty()).then(|| {
        [
            doc(""),
            doc(format!(
                "What has no one value in all of them has no constant: {}.",
                list(&varying)
            )),
        ]
    });
    let left_out = left_out.into_iter().flatten();
    let spirv = plan.spirv.as_ref().map(|table| stages(table, plan, here));
    let wgsl = plan.wgsl.as_ref().map(|table| wgsl(table, plan, here));
    quote! {
        /// Picks the code of one permutation. All have this module's types and layout.
        #(#left_out)*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub struct #name { #(#fields)* }

        impl #name {
            /// The first, whose code the stages' own constants hold.
            pub const DEFAULT: Self = Self::ALL[0];
            /// Every permutation that is not excluded.
            pub const ALL: &[Self] = &[#(#keys),*];
            /// Its place in [`ALL`](Self::ALL), or `None` if it is not there.
            pub const fn index(self) -> Option<usize> {
                match self { #(#keys => Some(#indices),)* _ => None, }
            }
            #spirv
            #wgsl
        }

        impl Default for #name {
            fn default() -> Self { Self::DEFAULT }
        }
    }
}

fn field(KeyField { name, axis, is_switch }: &KeyField) -> TokenStream {
    let name = ident(name);
    let axis = code(axis);
    let (docs, ty) = match is_switch {
        true => (doc(format!("Whether {axis} is defined.")), quote!(bool)),
        false => (doc(format!("The value of {axis}.")), quote!(u32)),
    };
    quote!(#docs pub #name: #ty,)
}

fn value(fields: &[KeyField], values: &[u32]) -> TokenStream {
    let fields = fields.iter().zip(values).map(|(field, &value)| {
        let name = ident(&field.name);
        let is_on = value != 0;
        let value = number(value);
        if field.is_switch { quote!(#name: #is_on) } else { quote!(#name: #value) }
    });
    quote!(Self { #(#fields),* })
}

/// Statements that leave this permutation's positions in `row`.
fn look_up(table: &CodeTable, plan: &PermutationsPlan) -> TokenStream {
    let rows = table.rows.iter().map(|row| {
        let row = row.iter().map(|&position| number(position));
        quote!([#(#row),*])
    });
    let stages = number(plan.stage_modules.len());
    quote! {
        const ROWS: &[[usize; #stages]] = &[#(#rows),*];
        let Some(index) = self.index() else { return None };
        let row = ROWS[index];
    }
}

fn stages(table: &CodeTable, plan: &PermutationsPlan, here: Here<'_>) -> TokenStream {
    let codes = table.codes.iter().map(|code| super::stages::spirv(code, here));
    let stages = plan.stage_modules.iter().enumerate().map(|(index, module)| {
        let index = number(index);
        let stage = here.path(&module.item("STAGE"));
        quote!(support::Stage { code: CODE[row[#index]], ..#stage })
    });
    let count = number(plan.stage_modules.len());
    let look_up = look_up(table, plan);
    quote! {
        /// Its stages, as in [`STAGES`], or `None` if it is not among [`ALL`](Self::ALL).
        pub const fn stages(self) -> Option<[support::Stage; #count]> {
            const CODE: &[&[u32]] = &[#(#codes),*];
            #look_up
            Some([#(#stages),*])
        }
    }
}

fn wgsl(table: &CodeTable, plan: &PermutationsPlan, here: Here<'_>) -> TokenStream {
    let codes = table.codes.iter().map(|code| super::stages::wgsl(code, here));
    let indices = (0..plan.stage_modules.len()).map(number);
    let count = number(plan.stage_modules.len());
    let look_up = look_up(table, plan);
    quote! {
        /// Each stage's WGSL, by its `INDEX`, or `None` if it is not among [`ALL`](Self::ALL).
        pub const fn wgsl(self) -> Option<[&'static str; #count]> {
            const CODE: &[&str] = &[#(#codes),*];
            #look_up
            Some([#(CODE[row[#indices]]),*])
        }
    }
}
