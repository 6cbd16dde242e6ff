//! Names, numbers, paths and types as tokens, seen from one module.

use crate::{
    Math,
    config::Settings,
    diagnostics::printable,
    names::is_keyword,
    plan::{
        Plan,
        items::ItemPath,
        types::{MathType, Ty},
    },
};
use proc_macro2::{Ident, Literal, Span, TokenStream};
use quote::quote;
use spirv_reflect_core::{Scalar, ScalarKind, Value};

/// For names from a [`Namespace`](crate::names::Namespace), or our own.
pub(super) fn ident(name: &str) -> Ident {
    if is_keyword(name) {
        Ident::new_raw(name, Span::call_site())
    } else {
        Ident::new(name, Span::call_site())
    }
}

pub(super) fn number(value: impl TryInto<u64>) -> Literal {
    Literal::u64_unsuffixed(value.try_into().unwrap_or(u64::MAX))
}

/// For settings whose syntax has been checked, and for literals of our own.
pub(super) fn parsed(text: &str) -> TokenStream {
    text.parse().expect("settings are parsed before anything is emitted")
}

pub(super) fn hash(value: u64) -> TokenStream {
    parsed(&format!(
        "0x{:04x}_{:04x}_{:04x}_{:04x}",
        value >> 48,
        value >> 32 & 0xffff,
        value >> 16 & 0xffff,
        value & 0xffff
    ))
}

pub(super) fn docs(lines: &[impl AsRef<str>]) -> TokenStream {
    let lines = lines.iter().map(|line| printable(line.as_ref()));
    quote!(#(#[doc = #lines])*)
}

/// The module that tokens are written for.
#[derive(Clone, Copy)]
pub(super) struct Place<'a> {
    pub plan: &'a Plan,
    pub settings: &'a Settings,
    pub module: &'a [String],
}

impl Place<'_> {
    pub fn path(&self, module: &[String], name: &str) -> TokenStream {
        let name = ident(name);
        if self.module == module {
            return quote!(#name);
        }
        let shared = self.module.iter().zip(module).take_while(|(own, other)| own == other).count();
        let ups = self.module[shared..].iter().map(|_| quote!(super));
        let downs = module[shared..].iter().map(|part| ident(part));
        quote!(#(#ups::)* #(#downs::)* #name)
    }

    pub fn item(&self, item: &ItemPath) -> TokenStream {
        self.path(&item.module, &item.name)
    }

    pub fn struct_path(&self, index: usize) -> TokenStream {
        let plan = &self.plan.structs[index];
        self.path(&plan.module.0, &plan.name)
    }

    pub fn scalar(&self, scalar: Scalar) -> TokenStream {
        let name = match (scalar.kind, scalar.bits) {
            (ScalarKind::Float, 32) => return quote!(f32),
            (ScalarKind::Bool, _) => return quote!(support::Bool32),
            (ScalarKind::Float, 16) if self.settings.code.half => return quote!(::half::f16),
            (ScalarKind::Float, 16) => return quote!(support::F16),
            (ScalarKind::Float, 64) => "f64".into(),
            (ScalarKind::Int, bits) => format!("i{}", bits.next_power_of_two().max(8)),
            (_, bits) => format!("u{}", bits.next_power_of_two().max(8)),
        };
        let name = ident(&name);
        quote!(#name)
    }

    /// The type of a constant, where a `bool` is just that.
    pub fn constant_type(&self, scalar: Scalar) -> TokenStream {
        if scalar.kind == ScalarKind::Bool { quote!(bool) } else { self.scalar(scalar) }
    }

    pub fn constant(&self, scalar: Scalar, value: Value, bits: u64) -> TokenStream {
        match value {
            Value::Float(value) if value.is_finite() && scalar.bits == 64 => {
                parsed(&format!("{value:?}"))
            }
            Value::Float(value) if value.is_finite() && scalar.bits == 32 => {
                parsed(&format!("{:?}", value as f32))
            }
            Value::Float(_) if matches!(scalar.bits, 16 | 32 | 64) => {
                let (ty, bits) = (self.scalar(scalar), parsed(&format!("{bits:#x}")));
                quote!(#ty::from_bits(#bits))
            }
            Value::Float(_) => parsed(&bits.to_string()),
            other => parsed(&other.to_string()),
        }
    }

    /// A type as a struct stores it.
    pub fn ty(&self, ty: &Ty) -> TokenStream {
        match ty {
            Ty::Scalar(scalar) => self.scalar(*scalar),
            Ty::Array(element, length) => {
                let (element, length) = (self.ty(element), number(*length));
                quote!([#element; #length])
            }
            Ty::Padded { inner, pad, .. } => {
                let (inner, pad) = (self.ty(inner), number(*pad));
                quote!(support::Padded<#inner, #pad>)
            }
            Ty::Trimmed { element, pad, head, .. } => {
                let (element, pad, head) = (self.ty(element), number(*pad), number(*head));
                quote!(support::Trimmed<#element, #pad, #head>)
            }
            Ty::Struct(index) => self.struct_path(index.0),
            Ty::Pointer(pointee) => {
                let pointee =
                    pointee.as_ref().map_or_else(|| quote!(()), |pointee| self.ty(pointee));
                quote!(support::DevicePtr<#pointee>)
            }
            Ty::Slice(element) => {
                let element = self.ty(element);
                quote!([#element])
            }
            Ty::Tail(header, element) => {
                let (header, element) = (self.struct_path(header.0), self.ty(element));
                quote!(support::Tail<#header, #element>)
            }
            Ty::Math(math) => self.math(math),
            Ty::Adapted(_, stored) => self.ty(stored),
            Ty::Foreign(path) => parsed(path),
        }
    }

    /// A type as `new` takes it.
    pub fn plain_ty(&self, ty: &Ty) -> TokenStream {
        match ty {
            Ty::Array(element, length) | Ty::Trimmed { element, length, .. } => {
                let (element, length) = (self.plain_ty(element), number(*length));
                quote!([#element; #length])
            }
            Ty::Padded { inner, .. } => self.plain_ty(inner),
            Ty::Adapted(math, _) => self.math(math),
            _ => self.ty(ty),
        }
    }

    pub fn math(&self, math: &MathType) -> TokenStream {
        let (scalar, lanes) = (self.scalar(math.scalar), math.lanes);
        let shape =
            math.vectors.map(|vectors| if math.rows { (vectors, lanes) } else { (lanes, vectors) });
        match (math.library, shape) {
            (Math::Glam, _) => {
                let kind = if shape.is_some() { "Mat" } else { "Vec" };
                let name = ident(&format!(
                    "{}{kind}{lanes}",
                    math.scalar.glsl_prefix().to_ascii_uppercase()
                ));
                quote!(::glam::#name)
            }
            (Math::Mint, _) => {
                let order = if math.rows { "Row" } else { "Column" };
                let name = ident(&match shape {
                    None => format!("Vector{lanes}"),
                    Some((rows, columns)) if rows == columns => format!("{order}Matrix{rows}"),
                    Some((rows, columns)) => format!("{order}Matrix{rows}x{columns}"),
                });
                quote!(::mint::#name<#scalar>)
            }
            (Math::Nalgebra, None) => {
                let lanes = number(lanes);
                quote!(::nalgebra::SVector<#scalar, #lanes>)
            }
            (Math::Nalgebra, Some((rows, columns))) => {
                let (rows, columns) = (number(rows), number(columns));
                quote!(::nalgebra::SMatrix<#scalar, #rows, #columns>)
            }
        }
    }
}
