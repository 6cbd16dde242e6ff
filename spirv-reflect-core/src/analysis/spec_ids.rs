//! Which specialization constants a type or a number depends on.

use crate::model::{ExpressionId, Module, Operand, TypeId, TypeKind};
use alloc::{collections::BTreeSet, vec::Vec};

impl Module<'_> {
    /// The specialization ids, sorted, that an array length in these types depends on.
    ///
    /// Members, elements and pointees are searched too.
    pub fn spec_ids_of_types(&self, types: impl IntoIterator<Item = TypeId>) -> Vec<u32> {
        if self.expressions.is_empty() {
            return Vec::new();
        }
        let types = self.reachable_types(types, true).into_iter();
        let lengths = types.filter_map(|ty| match &self[ty].kind {
            TypeKind::Array(array) => array.expression,
            _ => None,
        });
        self.spec_ids_below(lengths.collect())
    }

    /// The specialization ids, sorted, that this number depends on.
    pub fn spec_ids_of_operand(&self, operand: &Operand) -> Vec<u32> {
        self.spec_ids_below(operand.expression.into_iter().collect())
    }

    fn spec_ids_below(&self, mut pending: Vec<ExpressionId>) -> Vec<u32> {
        let (mut seen, mut ids) = (BTreeSet::new(), BTreeSet::new());
        while let Some(id) = pending.pop() {
            if seen.insert(id) {
                let expression = &self.expressions[id.0 as usize];
                ids.extend(expression.spec_id);
                pending.extend(&expression.operands);
            }
        }
        ids.into_iter().collect()
    }
}
