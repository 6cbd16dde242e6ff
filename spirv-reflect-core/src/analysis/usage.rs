//! Which members of a variable an entry point statically uses.

use crate::model::{EntryPoint, MemberPathId, Module, VariableId};
use alloc::collections::{BTreeMap, BTreeSet};

/// The members that entry points statically use. Made by [`Module::member_use`].
#[derive(Clone, Debug)]
pub struct MemberUse {
    /// A tree of the variables and members that are referred to.
    nodes: BTreeMap<Edge, Node>,
    /// Those that are used with all that they contain.
    whole: BTreeSet<Node>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
struct Node(usize);

/// What leads to a [`Node`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Edge {
    Variable(VariableId),
    Member(Node, u32),
}

impl MemberUse {
    /// Whether the member of `variable` is used that these member indices lead to, as
    /// [`Place::members`](crate::Place::members) gives them.
    ///
    /// The elements of an array are not told apart. Loading, storing or passing a whole struct
    /// uses all its members. Device addresses are not followed.
    pub fn is_used(&self, variable: VariableId, members: &[u32]) -> bool {
        let mut node = self.nodes.get(&Edge::Variable(variable));
        for &index in members {
            match node {
                Some(outer) if self.whole.contains(outer) => return true,
                Some(outer) => node = self.nodes.get(&Edge::Member(*outer, index)),
                None => return false,
            }
        }
        node.is_some()
    }

    /// Adds the nodes on the way to a member. `known` has those of the paths added so far.
    fn add(
        &mut self,
        module: &Module<'_>,
        variable: VariableId,
        member: Option<MemberPathId>,
        known: &mut BTreeMap<MemberPathId, Node>,
    ) -> Node {
        let Some(id) = member else { return self.node(Edge::Variable(variable)) };
        if let Some(&node) = known.get(&id) {
            return node;
        }
        let path = module.member_paths[id.0 as usize];
        let outer = self.add(module, variable, path.parent, known);
        let node = self.node(Edge::Member(outer, path.index));
        known.insert(id, node);
        node
    }

    fn node(&mut self, edge: Edge) -> Node {
        let next = Node(self.nodes.len());
        *self.nodes.entry(edge).or_insert(next)
    }
}

impl Module<'_> {
    /// Indexes the members that any of these entry points of this module uses.
    pub fn member_use<'e, 'n: 'e>(
        &self,
        entry_points: impl IntoIterator<Item = &'e EntryPoint<'n>>,
    ) -> MemberUse {
        let mut usage = MemberUse { nodes: BTreeMap::new(), whole: BTreeSet::new() };
        let mut known = BTreeMap::new();
        let functions = entry_points.into_iter().flat_map(|entry| &entry.functions);
        for used in functions.flat_map(|function| &self.functions[function.0 as usize].uses) {
            let node = usage.add(self, used.variable, used.member, &mut known);
            if used.whole {
                usage.whole.insert(node);
            }
        }
        usage
    }
}
