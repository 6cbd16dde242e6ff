//! What each id stands for.

use super::{
    annotations::{Annotations, Decorations},
    budget::Budget,
    id_map::IdMap,
};
use crate::{
    binary::Instruction,
    error::{ErrorKind, Result},
    model::{
        Expression, ExpressionId, FunctionId, Heap, MemberPathId, ScalarBits, TypeArena, TypeId,
        TypeKind, VariableId,
    },
};
use alloc::vec::Vec;

#[derive(Clone, Copy, Default)]
pub(super) enum Definition<'a> {
    #[default]
    None,
    Type(TypeId),
    /// A type that no resource can hold, such as a logical pointer. It is not in the arena.
    UnlistedType(Instruction<'a>),
    Constant(Instruction<'a>),
    Specialized(ExpressionId),
    Pointer(VariablePointer),
    /// What is loaded from a variable, such as an image or a sampler.
    Loaded(VariableId),
    /// The ids of an image and of its sampler.
    SampledImage([u32; 2]),
    /// The address of a heap's descriptor: an index into the function's heap accesses.
    HeapSlot(usize),
    Function(FunctionId),
    /// An instruction set for debug information, which names variables without using them.
    DebugSet,
}

/// A pointer to a resource or a stage variable, or into one.
#[derive(Clone, Copy)]
pub(super) struct VariablePointer {
    pub variable: VariableId,
    pub role: Role,
    pub member: Option<MemberPathId>,
    /// What it points to, while members can still be told apart.
    pub ty: Option<TypeId>,
}

/// What a global variable is to the host.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Role {
    Resource,
    Input,
    Output,
    Heap(Heap),
}

/// The value of a constant under the specialization values in use.
pub(super) enum Folded<'a> {
    Unknown,
    Scalar(ScalarBits),
    Vector(Vec<ScalarBits>),
    /// A composite whose parts are the operands of this instruction.
    Composite(Instruction<'a>),
}

/// All that is known of the module's ids so far.
pub(super) struct Definitions<'a> {
    by_id: IdMap<Definition<'a>>,
    pub annotations: Annotations<'a>,
    pub types: TypeArena<'a>,
    pub expressions: Vec<Expression>,
    /// The value of each expression.
    folded: Vec<Folded<'a>>,
    pub budget: Budget,
}

impl<'a> Definitions<'a> {
    pub fn new(dense_ids: usize, annotations: Annotations<'a>, budget: Budget) -> Self {
        Self {
            by_id: IdMap::new(dense_ids),
            annotations,
            types: TypeArena::with_capacity((dense_ids / 2).min(256)),
            expressions: Vec::new(),
            folded: Vec::new(),
            budget,
        }
    }

    pub fn get(&self, id: u32) -> &Definition<'a> {
        self.by_id.get(id).unwrap_or(&Definition::None)
    }

    pub fn define(&mut self, id: u32, definition: Definition<'a>) {
        *self.by_id.get_mut(id) = definition;
    }

    pub fn define_expression(&mut self, id: u32, expression: Expression, value: Folded<'a>) {
        self.define(id, Definition::Specialized(ExpressionId(self.expressions.len() as u32)));
        self.expressions.push(expression);
        self.folded.push(value);
    }

    pub fn expression(&self, id: u32) -> Option<ExpressionId> {
        match self.get(id) {
            Definition::Specialized(expression) => Some(*expression),
            _ => None,
        }
    }

    pub fn folded(&self, id: u32) -> Option<&Folded<'a>> {
        self.expression(id).map(|expression| &self.folded[expression.0 as usize])
    }

    pub fn pointer(&self, id: u32) -> Option<VariablePointer> {
        match self.get(id) {
            Definition::Pointer(pointer) => Some(*pointer),
            _ => None,
        }
    }

    /// Records the decorations of `id`. They are too large to be returned cheaply.
    pub fn decode(&self, id: u32, decorations: &mut Decorations<'a>) -> Result<()> {
        self.annotations.decode(id, decorations, &mut [], &self.budget)
    }

    #[inline]
    pub fn add_type(&mut self, kind: TypeKind<'a>, source: &Instruction<'_>) -> Result<TypeId> {
        self.types.add(kind).map_err(|kind| source.error(kind))
    }

    /// The type with this id. It must be defined by now, so no type contains itself.
    #[inline]
    pub fn ty(&mut self, id: u32, user: &Instruction<'_>) -> Result<TypeId> {
        match *self.get(id) {
            Definition::Type(ty) => Ok(ty),
            Definition::UnlistedType(declared) => {
                self.add_type(TypeKind::Other(declared.opcode), user)
            }
            _ => Err(user.error(ErrorKind::UndefinedId(id))),
        }
    }

    pub fn type_kind(&mut self, id: u32, user: &Instruction<'_>) -> Result<&TypeKind<'a>> {
        let ty = self.ty(id, user)?;
        Ok(&self.types[ty].kind)
    }
}
