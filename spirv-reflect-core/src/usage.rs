//! Which members of a variable an entry point statically uses.

use crate::{EntryPoint, Module, TypeId, VariableId, collections::Table};
use alloc::{vec, vec::Vec};

/// A pointer to a variable, or to a member of what another step points to.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Step {
    pub variable: VariableId,
    /// The variable's index in the parser's list.
    pub tracked: u32,
    /// What it points to, while members can still be told apart.
    pub ty: Option<TypeId>,
    /// The step that points to the enclosing struct, and the member's index in it.
    pub member_of: Option<(u32, u32)>,
}

/// What a function does. A module lists these one function after another.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Event {
    /// The start of a function, with one more than the index of the latest entry point to reach it.
    Function { last_caller: u32 },
    /// A use of a [`Step`]: of all that lies there if `whole`, else only to form a pointer.
    Touch { step: u32, whole: bool },
    /// A call, by where it is.
    Call(u32),
    /// An index into the parser's heap accesses.
    Heap(u32),
}

/// The members that entry points statically use. Made by [`Module::member_use`].
#[derive(Clone, Debug)]
pub struct MemberUse {
    /// Trie nodes by parent node and member index; roots by variable, under [`NO_PARENT`].
    nodes: Table,
    whole: Vec<bool>,
}

const NO_PARENT: u32 = u32::MAX;

impl MemberUse {
    /// Whether the member of `variable` is used that these member indices lead to, as
    /// [`Place::members`](crate::Place::members) gives them.
    ///
    /// The elements of an array are not told apart. Loading, storing or passing a whole struct
    /// uses all its members. Device addresses are not followed.
    #[inline]
    pub fn is_used(&self, variable: VariableId, members: &[u32]) -> bool {
        let mut node = NO_PARENT;
        for &key in [variable.0].iter().chain(members) {
            match self.nodes.get(&[node, key]) {
                Some(child) if self.whole[child as usize] => return true,
                Some(child) => node = child,
                None => return false,
            }
        }
        true
    }
}

impl Module<'_> {
    /// Indexes the members that any of these entry points of this module uses.
    pub fn member_use<'e, 'n: 'e>(
        &self,
        entry_points: impl IntoIterator<Item = &'e EntryPoint<'n>>,
    ) -> MemberUse {
        let mut usage = MemberUse { nodes: Table::default(), whole: Vec::new() };
        let mut node_of_step = vec![None; self.steps.len()];
        for entry in entry_points {
            for &start in [entry.function].iter().chain(&entry.callees) {
                for event in &self.events[start as usize + 1..] {
                    match *event {
                        Event::Function { .. } => break,
                        Event::Touch { step, whole } => {
                            let node = self.node(step, &mut usage, &mut node_of_step);
                            usage.whole[node as usize] |= whole;
                        }
                        Event::Call(_) | Event::Heap(_) => {}
                    }
                }
            }
        }
        usage
    }

    #[inline]
    fn node(&self, step: u32, usage: &mut MemberUse, known: &mut [Option<u32>]) -> u32 {
        if let Some(node) = known[step as usize] {
            return node;
        }
        let key = match self.steps[step as usize] {
            Step { member_of: Some((parent, index)), .. } => {
                [self.node(parent, usage, known), index]
            }
            Step { variable, .. } => [NO_PARENT, variable.0],
        };
        let node = usage.nodes.get(&key).unwrap_or(usage.whole.len() as u32);
        if node as usize == usage.whole.len() {
            usage.nodes.set(&key, node);
            usage.whole.push(false);
        }
        known[step as usize] = Some(node);
        node
    }
}
