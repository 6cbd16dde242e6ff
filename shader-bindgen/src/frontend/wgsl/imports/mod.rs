//! From a source with imports and conditions to one text of plain WGSL.
//!
//! WESL and naga_oil each resolve the conditions and say which item a name means. Both then hand
//! over [`Part`]s in which every top-level name is a unique symbol, and linking turns the symbols
//! back into the source's names.

#[cfg(feature = "wesl")]
mod blocks;
mod link;
#[cfg(feature = "naga-oil")]
mod oil;
#[cfg(feature = "wesl")]
mod wesl;

use super::{
    flavor::Flavor,
    modules::{ModuleId, Modules},
    program::{Described, Place, Program},
};
use crate::diagnostics::Problem;

/// One top-level item.
struct Part {
    text: String,
    origin: Place,
    described: Described,
}

/// Stands between a name and its module's number.
const SYMBOL_MARK: &str = "_of_shader_bindgen_module_";

fn symbol(module: ModuleId, name: &str) -> String {
    format!("{name}{SYMBOL_MARK}{}", module.0)
}

fn split_symbol(word: &str) -> Option<(ModuleId, &str)> {
    let (name, module) = word.rsplit_once(SYMBOL_MARK)?;
    Some((ModuleId(module.parse().ok()?), name))
}

/// `flavor` must be one that this build has.
#[cfg_attr(not(any(feature = "wesl", feature = "naga-oil")), allow(unused_variables))]
pub(super) fn resolve(
    flavor: Flavor,
    modules: &Modules<'_>,
    defines: &[(String, String)],
) -> Result<Program, Problem> {
    let parts: Option<Vec<Part>> = match flavor {
        #[cfg(feature = "wesl")]
        Flavor::Wesl => Some(wesl::parts(modules, defines)?),
        #[cfg(feature = "naga-oil")]
        Flavor::NagaOil => Some(oil::parts(modules, defines)?),
        _ => None,
    };
    let plain = || Program::plain(&modules.source(ModuleId::ROOT).text);
    Ok(parts.map_or_else(plain, |parts| link::link(&parts, modules)))
}
