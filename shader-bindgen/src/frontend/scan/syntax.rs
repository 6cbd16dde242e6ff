//! What the scanner must know of a language.

/// Where a language departs from C.
pub(crate) struct Syntax {
    pub is_scanned: bool,
    /// Without one, comments nest and a backslash does not continue a line.
    pub has_preprocessor: bool,
    /// Preludes and includes are joined to a source as text.
    pub is_joined: bool,
    pub imports: Option<Imports>,
    /// A `const` without `static` is a uniform.
    pub constants_are_static: bool,
    /// A resource may have a Direct3D register in place of a binding.
    pub has_registers: bool,
}

impl Syntax {
    pub const C_LIKE: Self = Self {
        is_scanned: true,
        has_preprocessor: true,
        is_joined: false,
        imports: None,
        constants_are_static: false,
        has_registers: false,
    };
}

/// Modules, which share no macros with their importers.
pub(crate) struct Imports {
    pub keywords: &'static [&'static str],
    /// The paths that a module of this name may have, best first and without an extension.
    pub stems: fn(&str) -> Vec<String>,
    pub source_extension: &'static str,
    /// That of precompiled modules, which the compiler reads but does not list.
    pub binary_extension: &'static str,
}
