//! The types and constants that a source declares, as names to ask the compiler about.

use super::{
    expressions::{is_vector, scalar_type},
    macros::Mark,
    outline::Outline,
    preprocess::{Expanded, ModuleId, Run},
};
use spirv_reflect_core::Scalar;
use std::{fmt, sync::Arc};

/// Each `run` says which of the outline's runs holds the item.
#[derive(Default)]
pub(crate) struct TypeOutline {
    pub structs: Vec<SourceStruct>,
    pub enums: Vec<SourceEnum>,
    pub constants: Vec<Declarator>,
    pub variables: Vec<Declarator>,
    /// Each function, with the type that it returns.
    pub results: Vec<Declarator>,
    pub aliases: Vec<Alias>,
    pub generic_uses: Vec<GenericUse>,
    pub generic_entries: Vec<GenericEntry>,
    /// It has something that neither SPIR-V nor the probe of scalars tells.
    pub says_more: bool,
}

/// Such as `fx::Range<float3>`. A number among the arguments is a name too.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct TypeName {
    pub path: Vec<String>,
    pub arguments: Vec<TypeName>,
}

impl TypeName {
    pub fn last(&self) -> &str {
        self.path.last().map_or("", String::as_str)
    }

    /// Whether it is a scalar, a vector or a matrix.
    pub fn is_numbers(&self) -> bool {
        scalar_type(self.last()).is_some() || is_vector(self.last())
    }

    pub fn mentions(&self, name: &str) -> bool {
        self.path == [name] || self.arguments.iter().any(|argument| argument.mentions(name))
    }
}

impl fmt::Display for TypeName {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let arguments: Vec<_> = self.arguments.iter().map(Self::to_string).collect();
        f.write_str(&self.path.join("::"))?;
        if arguments.is_empty() { Ok(()) } else { write!(f, "<{}>", arguments.join(", ")) }
    }
}

/// A variable, a member or a constant.
#[derive(Clone, Default)]
pub(crate) struct Declarator {
    pub scope: Vec<String>,
    pub name: String,
    pub ty: TypeName,
    pub qualifiers: Vec<String>,
    /// Its type is plainly a scalar's.
    pub is_scalar: bool,
    /// The token after its colon: a bit field's width, or a semantic.
    pub width: Option<String>,
    pub is_initialized: bool,
    /// It has an attribute or a layout, which may make it specializable.
    pub is_decorated: bool,
    pub comment: Vec<String>,
    pub run: usize,
}

impl Declarator {
    pub fn has(&self, qualifier: &str) -> bool {
        self.qualifiers.iter().any(|own| own == qualifier)
    }
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum StructKind {
    Plain,
    /// It, or a struct around it, has parameters.
    Generic,
    /// It has only functions and constants.
    Empty,
    /// Its name is no type's.
    Block,
}

pub(crate) struct SourceStruct {
    pub path: Vec<String>,
    pub kind: StructKind,
    /// A `typedef` round it gives it its name, which a compiler then need not know.
    pub is_typedef: bool,
    pub parameters: Vec<String>,
    pub members: Vec<Declarator>,
    pub run: usize,
}

impl SourceStruct {
    /// DXC leaves out namespaces, and the name that a `typedef` gives.
    pub fn may_lose_name(&self) -> bool {
        self.kind == StructKind::Plain && (self.is_typedef || self.path.len() > 1)
    }
}

pub(crate) struct Alias {
    pub path: Vec<String>,
    pub target: TypeName,
    pub run: usize,
}

pub(crate) struct SourceEnum {
    pub scope: Vec<String>,
    pub name: Option<String>,
    pub underlying: Option<Scalar>,
    /// It is marked `[Flags]`, or shifts its values.
    pub is_flags: bool,
    /// A macro writes some of its names.
    pub is_partial: bool,
    pub values: Vec<SourceEnumerator>,
    pub comment: Vec<String>,
    pub run: usize,
}

pub(crate) struct SourceEnumerator {
    pub name: String,
    pub comment: Vec<String>,
    pub run: usize,
}

/// One argument of a generic function or type, such as `Meshlet` in `Load<Meshlet>`.
pub(crate) struct GenericUse {
    pub name: String,
    pub argument: TypeName,
    /// The function or struct whose own parameter is in the argument.
    pub passed_on_by: Option<String>,
    pub scope: Vec<String>,
    pub run: usize,
}

pub(crate) struct GenericEntry {
    pub name: String,
    pub stage: String,
    pub parameters: Vec<String>,
    pub run: usize,
}

/// Where an item stands in a scan.
#[derive(Clone, Copy, Default)]
pub(crate) struct Place {
    pub file: usize,
    pub module: ModuleId,
    /// `None` if it is certainly live.
    pub mark: Option<Mark>,
}

#[derive(Default)]
pub(crate) struct ScannedTypes {
    /// Each with the places of its runs.
    outlines: Vec<(Arc<Outline>, Vec<Place>)>,
}

impl ScannedTypes {
    pub(super) fn new(expanded: &Expanded, outlines: &[(&[Run], Arc<Outline>)]) -> Self {
        let place = |run: &Run| {
            let file = &expanded.files[run.file];
            let offset = || file.tokens[file.code(run.piece).tokens.start].text.start;
            let mark = (!run.is_certain).then(|| Mark { file: run.file, offset: offset() });
            Place { file: run.file, module: run.module, mark }
        };
        let outlines =
            outlines.iter().map(|(runs, own)| (own.clone(), runs.iter().map(place).collect()));
        Self { outlines: outlines.collect() }
    }

    /// Whether there is anything to ask or to note. Most sources have nothing.
    pub fn says_more(&self) -> bool {
        self.outlines.iter().any(|(own, _)| own.types.says_more)
    }

    /// The items of one kind, each with the places that its runs stand for.
    pub fn all<'a, T: 'a>(
        &'a self,
        kind: fn(&TypeOutline) -> &Vec<T>,
    ) -> impl Iterator<Item = (&'a T, &'a [Place])> {
        let outlines = self.outlines.iter();
        outlines.flat_map(move |(own, places)| {
            kind(&own.types).iter().map(move |item| (item, &places[..]))
        })
    }
}
