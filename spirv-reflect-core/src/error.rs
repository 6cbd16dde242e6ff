//! What can be wrong with a module, and where.

use alloc::boxed::Box;
use core::fmt;

pub(crate) type Result<T, E = Error> = core::result::Result<T, E>;

/// A module could not be read or changed.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Error(
    /// Boxed, so that the parser's results fit in registers.
    Box<Cause>,
);

#[derive(Clone, Debug, PartialEq, Eq)]
struct Cause {
    kind: ErrorKind,
    word_offset: usize,
}

impl Error {
    #[cold]
    pub(crate) fn new(kind: ErrorKind, word_offset: usize) -> Self {
        Self(Box::new(Cause { kind, word_offset }))
    }

    /// What is wrong.
    pub fn kind(&self) -> &ErrorKind {
        &self.0.kind
    }

    /// The 32-bit word at which the offending instruction starts; 0 if it is the whole module.
    pub fn word_offset(&self) -> usize {
        self.0.word_offset
    }
}

/// The cause of an [`Error`].
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ErrorKind {
    /// There are no bytes.
    Empty,
    /// The input does not start with SPIR-V's magic number.
    NotSpirv,
    /// The input ends inside the header, a word, an instruction or a function.
    Truncated,
    /// The header gives this major version, which is not 1.
    UnsupportedVersion(u8),
    /// An instruction with this opcode lacks operands, or has one that makes no sense.
    Malformed(u16),
    /// This id is used as a type, constant or function, but is not defined as one.
    UndefinedId(u32),
    /// The named one of the [`limits`](crate::limits) is exceeded.
    LimitExceeded(&'static str),
    /// The value given for this specialization id does not fit the constant's type.
    ValueDoesNotFit(u32),
    /// A [`Patch`](crate::Patch) cannot be applied, for the given reason.
    CannotPatch(&'static str),
}

impl ErrorKind {
    pub(crate) const TOO_LARGE: Self = Self::LimitExceeded("a block of 4 GiB");
}

impl fmt::Display for ErrorKind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Empty => f.write_str("the module is empty"),
            Self::NotSpirv => f.write_str("not SPIR-V: the magic number 0x07230203 is missing"),
            Self::Truncated => f.write_str("the module is cut off"),
            Self::UnsupportedVersion(major) => write!(f, "SPIR-V {major}.x is not supported"),
            Self::Malformed(opcode) => match spirv::Op::from_u32(u32::from(*opcode)) {
                Some(op) => write!(f, "malformed Op{op:?} instruction"),
                None => write!(f, "malformed instruction with opcode {opcode}"),
            },
            Self::UndefinedId(id) => write!(f, "%{id} is used but not defined"),
            Self::LimitExceeded(limit) => write!(f, "limit exceeded: {limit}"),
            Self::ValueDoesNotFit(id) => {
                write!(f, "the value for specialization constant {id} does not fit its type")
            }
            Self::CannotPatch(reason) => write!(f, "cannot patch: {reason}"),
        }
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} (at word {})", self.0.kind, self.0.word_offset)
    }
}

impl core::error::Error for Error {}
