//! Which additions to WGSL a source uses.

use super::outline::{Kind, Outline};
use std::path::Path;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Flavor {
    Plain,
    Wesl,
    NagaOil,
}

impl Flavor {
    pub fn of(path: &Path, outline: &Outline<'_>) -> Self {
        let is_wesl = |at| outline.token(at) == "::" || outline.is_condition(at);
        let has_import = outline.items.iter().any(|item| item.kind == Kind::Import);
        if path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("wesl")) {
            Self::Wesl
        } else if outline.position("#").is_some() {
            Self::NagaOil
        } else if has_import || (0..outline.len()).any(is_wesl) {
            Self::Wesl
        } else {
            Self::Plain
        }
    }

    /// As messages write it.
    pub fn name(self) -> &'static str {
        match self {
            Self::Plain => "WGSL",
            Self::Wesl => "WESL",
            Self::NagaOil => "WGSL with `#` directives",
        }
    }

    /// The cargo feature that compiles it.
    pub fn feature(self) -> &'static str {
        match self {
            Self::Plain => "wgsl",
            Self::Wesl => "wesl",
            Self::NagaOil => "naga-oil",
        }
    }

    pub fn is_built(self) -> bool {
        match self {
            Self::Plain => cfg!(feature = "wgsl"),
            Self::Wesl => cfg!(feature = "wesl"),
            Self::NagaOil => cfg!(feature = "naga-oil"),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_extension_or_else_the_code_tells_the_flavor() {
        for (name, text, flavor) in [
            ("a.wgsl", "// #import a::b\n/* @if(A) */ fn f() {}", Flavor::Plain),
            ("a.wesl", "fn f() {}", Flavor::Wesl),
            ("a.wgsl", "@if(A) fn f() {}", Flavor::Wesl),
            ("a.wgsl", "const A = package::b::C;", Flavor::Wesl),
            ("a.wgsl", "#import a::b", Flavor::NagaOil),
            ("a.wgsl", "const A = #{B};", Flavor::NagaOil),
        ] {
            assert_eq!(Flavor::of(Path::new(name), &Outline::of(text)), flavor, "{text}");
        }
    }
}
