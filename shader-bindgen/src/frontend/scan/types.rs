//! What a source declares, as names to ask the compiler about.

use crate::model::{Declarations, Declared};
use spirv_reflect_core::{Scalar, ScalarKind};
use std::{collections::HashMap, fmt, sync::Arc};

/// What some statements declare. Each `run` says which of their runs of code holds the item.
#[derive(Default)]
pub(crate) struct Outline {
    /// A layer of [`Declarations`](crate::model::Declarations).
    pub declared: Arc<HashMap<String, Declared>>,
    /// Those that are neither methods nor generic.
    pub functions: Vec<Function>,
    /// The words of each statement that chooses a Vulkan binding.
    pub bound_names: Vec<String>,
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
    /// Where the parser lost its place.
    pub fault: Option<Fault>,
}

pub(crate) struct Fault {
    pub run: usize,
    /// In the text that holds the run.
    pub offset: usize,
    pub cause: String,
}

pub(crate) struct Function {
    pub name: String,
    /// The argument of its `[shader("...")]`.
    pub stage: Option<String>,
    /// It has a semantic or an attribute that only entry functions have.
    pub looks_like_entry: bool,
    /// The size of its workgroups is stated.
    pub has_threads: bool,
    /// It says which primitives it makes.
    pub has_topology: bool,
    /// The tokens between its parentheses.
    pub parameters: Vec<String>,
    /// What those declare.
    pub inputs: Vec<Declarator>,
    pub run: usize,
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

    /// Each name in it, from left to right.
    pub fn words(&self) -> Vec<String> {
        let arguments = self.arguments.iter().flat_map(Self::words);
        self.path.iter().cloned().chain(arguments).collect()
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

/// The scalar type that a word names.
pub(super) fn scalar_type(word: &str) -> Option<Scalar> {
    let (kind, bits) = match word {
        "bool" => (ScalarKind::Bool, 32),
        "int" | "int32_t" => (ScalarKind::Int, 32),
        "uint" | "uint32_t" => (ScalarKind::Uint, 32),
        "int64_t" => (ScalarKind::Int, 64),
        "uint64_t" => (ScalarKind::Uint, 64),
        "float" | "float32_t" => (ScalarKind::Float, 32),
        "double" | "float64_t" => (ScalarKind::Float, 64),
        _ => return None,
    };
    Some(Scalar::new(kind, bits))
}

/// Such as `vec3`, `dmat4x2`, `float4x4` and `uint64_t2`.
pub(super) fn is_vector(type_name: &str) -> bool {
    let element = type_name.trim_end_matches(['1', '2', '3', '4', 'x']);
    let has_shape = element.len() < type_name.len();
    has_shape
        && (element.ends_with("vec")
            || element.ends_with("mat")
            || element == "half"
            || scalar_type(element).is_some())
}

/// As HLSL and Slang write one, such as `int2x3`.
pub(crate) fn is_matrix(type_name: &str) -> bool {
    type_name == "matrix"
        || is_vector(type_name) && matches!(type_name.as_bytes(), [.., b'x', b'1'..=b'4'])
}

/// A variable, a member, a parameter or a constant.
#[derive(Clone, Default)]
pub(crate) struct Declarator {
    pub scope: Vec<String>,
    pub name: String,
    pub ty: TypeName,
    pub qualifiers: Vec<String>,
    /// Its type is plainly a scalar's.
    pub is_scalar: bool,
    pub is_array: bool,
    /// It is an array whose first brackets are empty.
    pub is_unsized: bool,
    /// The token after its colon: a bit field's width, or a semantic.
    pub width: Option<String>,
    pub is_initialized: bool,
    /// For a member or a uniform of HLSL or Slang. Constants are asked for by name instead.
    pub initializer: Option<Box<Initializer>>,
    /// It has an attribute or a layout, which may make it specializable.
    pub is_decorated: bool,
    pub comment: Vec<String>,
    pub run: usize,
}

/// What it takes to declare a variable with a member's value.
#[derive(Clone)]
pub(crate) struct Initializer {
    /// The brackets of an array.
    pub dimensions: String,
    /// What follows the `=`, on one line.
    pub text: String,
    /// The names in that text.
    pub words: Vec<String>,
    /// The run in which the text ends.
    pub last_run: usize,
}

impl Declarator {
    pub fn has(&self, qualifier: &str) -> bool {
        self.qualifiers.iter().any(|word| word == qualifier)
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

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct ModuleId(pub usize);

impl ModuleId {
    pub const SOURCE: Self = Self(0);
}

/// The start of some text that the compiler may or may not take for live.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(crate) struct Mark {
    /// An index into the scan's files.
    pub file: usize,
    pub offset: usize,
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
    pub(super) outlines: Vec<(Arc<Outline>, Vec<Place>)>,
}

impl ScannedTypes {
    /// The comments and the words of the types.
    pub(super) fn declarations(&self) -> Declarations {
        let layers = self.outlines.iter().map(|(outline, _)| &outline.declared);
        let layers = layers.filter(|layer| !layer.is_empty()).cloned().collect();
        Declarations { layers, ..Declarations::default() }
    }

    /// Whether there is anything to ask or to note. Most sources have nothing.
    pub fn says_more(&self) -> bool {
        self.outlines.iter().any(|(outline, _)| outline.says_more)
    }

    /// Each member and uniform that has an initialiser, after its struct or block if it has one.
    pub fn initialized(
        &self,
    ) -> impl Iterator<Item = (Option<&SourceStruct>, &Declarator, &[Place])> {
        let outlines = self.outlines.iter().filter(|(outline, _)| outline.says_more);
        let all = outlines.flat_map(|(outline, places)| {
            let members = outline
                .structs
                .iter()
                .flat_map(|owner| owner.members.iter().map(move |member| (Some(owner), member)));
            let variables = outline.variables.iter().map(|variable| (None, variable));
            members.chain(variables).map(move |(owner, found)| (owner, found, &places[..]))
        });
        all.filter(|(_, found, _)| found.initializer.is_some())
    }

    /// The items of one kind, each with the places that its runs stand for.
    pub fn all<'a, T: 'a>(
        &'a self,
        kind: fn(&Outline) -> &Vec<T>,
    ) -> impl Iterator<Item = (&'a T, &'a [Place])> {
        let outlines = self.outlines.iter();
        outlines.flat_map(move |(outline, places)| {
            kind(outline).iter().map(move |item| (item, &places[..]))
        })
    }
}
