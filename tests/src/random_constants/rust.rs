//! Reading the constants of generated code.

use super::{expressions::Kind, results::Value};
use crate::seeded::Dialect;
use quote::ToTokens;
use std::collections::BTreeMap;

/// The constants named `K` and a number, anywhere in one top-level module.
pub fn constants(file: &syn::File, module: &str) -> BTreeMap<usize, Value> {
    let mut found = BTreeMap::new();
    let is_wanted = |item: &&syn::Item| matches!(item, syn::Item::Mod(it) if it.ident == module);
    collect(file.items.iter().find(is_wanted).expect("each source has a module"), &mut found);
    found
}

fn collect(item: &syn::Item, found: &mut BTreeMap<usize, Value>) {
    match item {
        syn::Item::Mod(syn::ItemMod { content: Some((_, items)), .. }) => {
            items.iter().for_each(|item| collect(item, found));
        }
        syn::Item::Const(constant) => {
            let name = constant.ident.to_string();
            if let Some(number) = name.strip_prefix('K').and_then(|digits| digits.parse().ok()) {
                let (ty, digits) = (spelling(&constant.ty), spelling(&constant.expr));
                let value = value(&ty, &digits);
                found.insert(number, value.unwrap_or_else(|| panic!("{name}: {ty} = {digits}")));
            }
        }
        _ => {}
    }
}

fn spelling(tokens: &impl ToTokens) -> String {
    tokens.to_token_stream().to_string().replace(' ', "")
}

/// `None` for what rustc would refuse too, such as a number that its type cannot hold.
fn value(ty: &str, digits: &str) -> Option<Value> {
    let ty = ty.rsplit("::").next()?;
    let kind = *Kind::all(Dialect::Glsl).iter().find(|kind| kind.in_rust() == ty)?;
    let digits = digits.replace('_', "");
    if let Some((_, bits)) = digits.split_once("frombits(0x") {
        return Some(Value { kind, bits: u64::from_str_radix(bits.strip_suffix(')')?, 16).ok()? });
    }
    let bits = match kind {
        Kind::Bool => digits.parse::<bool>().ok()?.into(),
        Kind::Int16 => digits.parse::<i16>().ok()? as u64,
        Kind::Int => digits.parse::<i32>().ok()? as u64,
        Kind::Int64 => digits.parse::<i64>().ok()? as u64,
        Kind::Uint16 => digits.parse::<u16>().ok()?.into(),
        Kind::Uint => digits.parse::<u32>().ok()?.into(),
        Kind::Uint64 => digits.parse().ok()?,
        Kind::Float => digits.parse::<f32>().ok()?.to_bits().into(),
        Kind::Double => digits.parse::<f64>().ok()?.to_bits(),
        Kind::Half => return None,
    };
    Some(Value { kind, bits })
}
