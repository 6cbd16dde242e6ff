//! `@if(..) { .. }`, whose contents belong to the scope around it. WESL has this, but the `wesl`
//! crate only after 0.4.0.
//!
//! wesl still decides the conditions: each is put on a constant, to see which remain.

use crate::frontend::wgsl::outline::{Item, Kind, Outline};
use std::{mem, ops::Range};
use wesl::{
    CompileOptions, Features, ModulePath, NoMangler, VirtualResolver,
    syntax::{Attribute, PathOrigin, Statement, StatementNode},
};
use wgsl_parse::SyntaxNode;

/// The bytes whose conditions are wrong, and why.
pub(super) type Fault = (Range<usize>, String);

/// The text with spaces in place of the top-level blocks' braces, and of the items that are not live.
pub(super) fn flatten_items(outline: &Outline<'_>, features: &Features) -> Result<String, Fault> {
    let (mut text, mut lists) = (outline.text.to_string(), vec![outline.items.clone()]);
    let mut blank = |tokens: Range<usize>| {
        let bytes = outline.bytes(&tokens);
        text.replace_range(bytes.clone(), &" ".repeat(bytes.len()));
    };
    while let Some(items) = lists.pop() {
        if items.iter().all(|item| item.kind != Kind::Block) {
            continue;
        }
        let condition = |item: &Item| {
            let words = conditions(outline, item).flat_map(|tokens| outline.words(tokens));
            (words.collect(), outline.bytes(&item.tokens))
        };
        let chain: Vec<_> = items.iter().map(condition).collect();
        for (item, is_live) in items.iter().zip(decide(&chain, features)?) {
            let Range { start, end } = item.tokens;
            if item.kind == Kind::Block && outline.token(end - 1) != "}" {
                return Err((outline.bytes(&item.tokens), "this block is not closed".into()));
            } else if !is_live {
                blank(start..end);
            } else if item.kind == Kind::Block {
                blank(start..item.keyword + 1);
                blank(end - 1..end);
                lists.push(outline.inside(item));
            } else {
                conditions(outline, item).for_each(&mut blank);
            }
        }
    }
    Ok(text)
}

fn conditions<'a>(
    outline: &'a Outline<'_>,
    item: &Item,
) -> impl Iterator<Item = Range<usize>> + use<'a> {
    let starts = (item.tokens.start..item.keyword).filter(|at| outline.is_condition(*at));
    starts.map(|at| at..outline.after_attribute(at))
}

/// Puts the statements of each live block in a function in the block's place.
pub(super) fn flatten_statements(
    statements: &mut Vec<StatementNode>,
    features: &Features,
) -> Result<(), Fault> {
    let is_condition =
        |own: &Attribute| matches!(own, Attribute::If(_) | Attribute::Elif(_) | Attribute::Else);
    let condition = |statement: &StatementNode| -> String {
        statement
            .attributes()
            .iter()
            .filter(|own| is_condition(own))
            .map(ToString::to_string)
            .collect()
    };
    let is_block = |own: &StatementNode| {
        matches!(own.node(), Statement::Compound(_)) && !condition(own).is_empty()
    };
    for inner in statements.iter_mut().flat_map(|own| bodies(own.node_mut())) {
        flatten_statements(inner, features)?;
    }
    if !statements.iter().any(is_block) {
        return Ok(());
    }
    let chain: Vec<_> = statements.iter().map(|own| (condition(own), own.span().range())).collect();
    let all = mem::take(statements).into_iter().zip(decide(&chain, features)?);
    for (mut statement, _) in all.filter(|(_, is_live)| *is_live) {
        let was_block = is_block(&statement);
        statement.retain_attributes_mut(|own| !is_condition(own));
        match statement.node_mut() {
            Statement::Compound(block) if was_block => statements.append(&mut block.statements),
            _ => statements.push(statement),
        }
    }
    Ok(())
}

fn bodies(statement: &mut Statement) -> Vec<&mut Vec<StatementNode>> {
    let blocks = match statement {
        Statement::Compound(block) => vec![block],
        Statement::If(own) => {
            let others = own.else_if_clauses.iter_mut().map(|clause| &mut clause.body);
            let last = own.else_clause.iter_mut().map(|clause| &mut clause.body);
            [&mut own.if_clause.body].into_iter().chain(others).chain(last).collect()
        }
        Statement::Switch(own) => own.clauses.iter_mut().map(|clause| &mut clause.body).collect(),
        Statement::Loop(own) => [&mut own.body]
            .into_iter()
            .chain(own.continuing.iter_mut().map(|own| &mut own.body))
            .collect(),
        Statement::For(own) => vec![&mut own.body],
        Statement::While(own) => vec![&mut own.body],
        _ => Vec::new(),
    };
    blocks.into_iter().map(|block| &mut block.statements).collect()
}

/// Whether each of some neighbours is live, given its conditions and its bytes.
fn decide(chain: &[(String, Range<usize>)], features: &Features) -> Result<Vec<bool>, Fault> {
    let stand_in = |(index, (condition, _)): (usize, &(String, _))| {
        format!("{condition} const item{index} = 0;\n")
    };
    let text: String = chain.iter().enumerate().map(stand_in).collect();
    let (root, mut resolver) =
        (ModulePath::new(PathOrigin::Absolute, Vec::new()), VirtualResolver::new());
    resolver.add_module(root.clone(), text.as_str().into());
    let options = CompileOptions {
        features: features.clone(),
        strip: false,
        validate: false,
        ..Default::default()
    };
    let live = wesl::compile(&root, &resolver, &NoMangler, &options).map_err(|error| {
        let error = wesl::Diagnostic::from(error);
        let start = error.detail.span.map_or(0, |span| span.start);
        let (_, bytes) = &chain[text[..start].matches('\n').count().min(chain.len() - 1)];
        (bytes.clone(), error.error.to_string())
    })?;
    let live = live.to_string();
    Ok((0..chain.len()).map(|index| live.contains(&format!(" item{index} "))).collect())
}
