//! What `layout` says under a block's map: the rule that it follows, and a tighter order.

use super::blocks::Block;
use crate::diagnostics::printable;
use spirv_reflect_core::{LayoutFit, LayoutRule, Module, TypeId};
use std::io::{self, Write};

pub fn print_advice(module: &Module<'_>, block: &Block, out: &mut dyn Write) -> io::Result<()> {
    let fits = block.rules.map(|rule| module.layout_fit(block.ty, rule));
    let best = fits.into_iter().max().filter(|best| *best != LayoutFit::Violates);
    let rules: Vec<LayoutRule> = block
        .rules
        .into_iter()
        .zip(fits)
        .filter(|(_, fit)| Some(*fit) == best)
        .map(|(rule, _)| rule)
        .collect();
    let Some(&rule) = rules.first() else {
        return writeln!(out, "  rule: none of std140, std430, scalar and hlsl");
    };
    let also: Vec<&str> = rules[1..].iter().map(|rule| rule.name()).collect();
    let explicit = if best == Some(LayoutFit::Exact) { "" } else { " with explicit offsets" };
    let also = if also.is_empty() { String::new() } else { format!(" (also {})", also.join(", ")) };
    writeln!(out, "  rule: {}{explicit}{also}", rule.name())?;

    // A block is often a shell round the struct that matters.
    let members = module.as_struct(block.ty).map_or(&[][..], |found| &found.members);
    let mut structs: Vec<TypeId> =
        members.iter().map(|member| module.without_arrays(member.ty)).take(64).collect();
    structs.sort_unstable();
    structs.dedup();
    for ty in [block.ty].into_iter().chain(structs) {
        let (Some(found), Some(order), Some(size)) =
            (module.as_struct(ty), module.tighter_order(ty, rule), module[ty].size)
        else {
            continue;
        };
        let names = order.members.iter().map(|&index| {
            if found.members[index].name.is_empty() {
                index.to_string()
            } else {
                printable(&found.members[index].name)
            }
        });
        let whose = if ty == block.ty {
            String::new()
        } else {
            format!(" for {}", printable(&module.type_name(ty)))
        };
        writeln!(
            out,
            "  tighter order{whose}, {} bytes fewer: {}",
            size - order.size,
            names.collect::<Vec<_>>().join(", ")
        )?;
    }
    Ok(())
}
