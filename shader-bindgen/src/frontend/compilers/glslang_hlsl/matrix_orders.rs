//! glslang drops the order of a `typedef` and of the members of a `ConstantBuffer<T>`, and applies
//! `#pragma pack_matrix` where a struct is used rather than where it is declared.

use crate::{
    diagnostics::code,
    frontend::{job::Job, scan::lex::lex},
};
use spirv_reflect_core::{Module, TypeKind};
use std::collections::HashMap;

/// Without that, every matrix has the order that both compilers assume.
pub(crate) fn may_state_an_order(job: &Job) -> bool {
    job.scan.mentions("row_major") || job.scan.mentions("column_major")
}

/// The first matrix that has another order than DXC would give it, and what to write instead.
pub(super) fn ignored(
    job: &Job,
    module: &Module<'_>,
    preprocessed: &str,
) -> Option<(String, &'static str)> {
    let spans = lex(preprocessed, job.options.syntax);
    let words: Vec<_> = spans.iter().map(|span| &preprocessed[span.text.clone()]).collect();
    let orders = Orders::read(&words);
    for compiled in module.types().filter_map(|(id, _)| module.as_struct(id)) {
        for member in &compiled.members {
            let TypeKind::Matrix(matrix) = &module[module.without_arrays(member.ty)].kind else {
                continue;
            };
            // HLSL's rows are SPIR-V's columns.
            let other_order = if matrix.row_major { "row_major" } else { "column_major" };
            let wanted = orders.of_member(&compiled.name, &member.name);
            if matrix.stride.is_some() && wanted == Some(other_order) {
                let name = format!("{}.{}", compiled.name, member.name.trim_start_matches('@'));
                let remedy = "write the order on the member itself, and write `cbuffer X { T x; }` \
                              for `ConstantBuffer<T> x`";
                return Some((format!("that {} is `{other_order}`", code(&name)), remedy));
            }
        }
    }
    None
}

/// The orders that DXC reads in a preprocessed text, each as its keyword.
#[derive(Default)]
struct Orders<'t> {
    /// By a struct or block, and a word of a member's declaration. `None` stands for "not known".
    members: HashMap<(&'t str, &'t str), Option<&'t str>>,
    typedefs: HashMap<&'t str, &'t str>,
    /// The `T` of each variable such as `ConstantBuffer<T> x`.
    type_arguments: HashMap<&'t str, &'t str>,
}

impl<'t> Orders<'t> {
    fn read(words: &[&'t str]) -> Self {
        let mut orders = Self::default();
        let mut pragma = "column_major";
        // What the open braces belong to, each with the order of its plain matrices.
        let mut owners = vec![("$Global", None)];
        // An empty token ends a directive.
        for statement in words.split_inclusive(|word| matches!(*word, ";" | "{" | "}" | "")) {
            let order = statement.iter().find_map(|word| orders.of_word(word));
            let mut from_keyword = statement.iter().copied();
            let keyword =
                from_keyword.find(|word| matches!(*word, "struct" | "cbuffer" | "tbuffer"));
            match statement {
                ["#", "pragma", "pack_matrix", ..] => pragma = order.unwrap_or(pragma),
                [.., "{"] => {
                    let name = from_keyword.next().unwrap_or_default();
                    owners.push((name, (keyword == Some("struct")).then_some(pragma)));
                }
                [.., "}"] => drop(owners.pop()),
                ["typedef", .., name, ";"] => {
                    orders.typedefs.extend(order.map(|order| (*name, order)))
                }
                [.., ";"] => {
                    let (owner, plain_order) = owners.last().copied().unwrap_or_default();
                    orders.declare(owner, statement, order.or(plain_order));
                }
                _ => {}
            }
        }
        orders
    }

    fn declare(&mut self, owner: &'t str, statement: &[&'t str], order: Option<&'t str>) {
        for word in statement {
            let known = self.members.entry((owner, word)).or_insert(order);
            *known = known.filter(|known| Some(*known) == order);
        }
        for window in statement.windows(4).filter(|_| owner == "$Global") {
            if let ["<", argument, ">", variable] = window {
                self.type_arguments.insert(variable, argument);
            }
        }
    }

    fn of_word(&self, word: &'t str) -> Option<&'t str> {
        match word {
            "row_major" | "column_major" => Some(word),
            _ => self.typedefs.get(word).copied(),
        }
    }

    /// glslang names the block of `ConstantBuffer<T> x` after `x`, and a buffer's elements `@data`.
    fn of_member(&self, compiled_struct: &'t str, member: &'t str) -> Option<&'t str> {
        let owner = self.type_arguments.get(compiled_struct).copied().unwrap_or(compiled_struct);
        match member {
            "@data" => self.of_word(owner),
            _ => *self.members.get(&(owner, member))?,
        }
    }
}
