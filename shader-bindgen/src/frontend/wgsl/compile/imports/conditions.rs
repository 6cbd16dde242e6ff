//! WESL's `@if`, `@elif` and `@else`, which the `wesl` crate decides.
//!
//! Its release 0.4.0 lacks `@if(..) { .. }`, whose contents belong to the scope around it. So the
//! conditions of such blocks and their neighbours are put on constants, to see which remain.

use crate::frontend::wgsl::outline::{Item, Kind, Outline};
use std::{borrow::Cow, cell::RefCell, mem, ops::Range};
use wesl::{
    CompileOptions, Feature, Features, ModulePath, NoMangler, ResolveError, Resolver,
    syntax::{Attribute, GlobalDeclaration, Statement, StatementNode, TranslationUnit},
};
use wgsl_parse::SyntaxNode;

/// The bytes that are wrong, and why.
type Fault = (Range<usize>, String);

pub(super) struct Conditions(CompileOptions);

impl Conditions {
    pub fn new(defines: &[(String, String)]) -> Self {
        let flags = defines
            .iter()
            .map(|(name, value)| (name.clone(), Feature::from(!matches!(&**value, "0" | "false"))));
        let features = Features { default: Feature::Disable, flags: flags.collect() };
        let defaults = CompileOptions::default();
        // naga validates later, and knows more of WGSL.
        Self(CompileOptions { features, imports: false, strip: false, validate: false, ..defaults })
    }

    /// Gives what is live in a file, as syntax and as the same items of the outline.
    pub fn parse(&self, outline: &Outline<'_>) -> Result<(TranslationUnit, Vec<Item>), Fault> {
        // wesl's lexer would drop it without a word.
        if let Some(at) = outline.position("#") {
            let message = "WESL has no `#`: it has `import`, `@if` and `constants::NAME`";
            return Err((outline.bytes(&(at..at + 1)), message.into()));
        }
        let (text, items) = self.flatten_items(outline)?;
        let mut unit = parse(&text)?;
        for declaration in &mut unit.global_declarations {
            if let GlobalDeclaration::Function(function) = declaration.node_mut() {
                self.flatten_statements(&mut function.body.statements)?;
            }
        }
        let imports = mem::take(&mut unit.imports);
        Ok((TranslationUnit { imports, ..self.without_dead_code(unit)? }, items))
    }

    /// Gives the text with spaces for its top-level conditions, the braces of their blocks and the
    /// dead items. Gives the live items too.
    fn flatten_items(&self, outline: &Outline<'_>) -> Result<(String, Vec<Item>), Fault> {
        let mut text = outline.text.to_string();
        let mut blank = |tokens: Range<usize>| {
            let bytes = outline.bytes(&tokens);
            text.replace_range(bytes.clone(), &" ".repeat(bytes.len()));
        };
        let conditions = |item: &Item| {
            let starts = (item.tokens.start..item.keyword).filter(|at| outline.is_condition(*at));
            Vec::from_iter(starts.map(|at| at..outline.after_attribute(at).min(item.tokens.end)))
        };
        let mut live = Vec::new();
        let mut lists = vec![outline.items.clone()];
        while let Some(items) = lists.pop() {
            let chain = items.iter().map(|item| {
                let words = conditions(item).into_iter().flat_map(|tokens| outline.words(tokens));
                (words.collect(), outline.bytes(&item.tokens))
            });
            let decisions = self.decide(chain.collect())?;
            for (item, is_live) in items.into_iter().zip(decisions) {
                let Range { start, end } = item.tokens;
                if item.kind == Kind::Block && outline.token(end - 1) != "}" {
                    return Err((outline.bytes(&item.tokens), "this block is not closed".into()));
                } else if !is_live {
                    blank(start..end);
                } else if item.kind == Kind::Block {
                    blank(start..item.keyword + 1);
                    blank(end - 1..end);
                    lists.push(outline.inside(&item));
                } else {
                    conditions(&item).into_iter().for_each(&mut blank);
                    live.push(item);
                }
            }
        }
        live.sort_by_key(|item| item.tokens.start);
        Ok((text, live))
    }

    /// Puts the statements of each live block in a function in the block's place.
    fn flatten_statements(&self, statements: &mut Vec<StatementNode>) -> Result<(), Fault> {
        use Attribute::{Elif, Else, If};
        let is_condition = |attribute: &Attribute| matches!(attribute, If(_) | Elif(_) | Else);
        let condition = |statement: &StatementNode| -> String {
            let attributes = statement.attributes().iter();
            attributes.filter(|it| is_condition(it)).map(ToString::to_string).collect()
        };
        for inner in statements.iter_mut().flat_map(|statement| bodies(statement.node_mut())) {
            self.flatten_statements(inner)?;
        }
        let chain = statements.iter().map(|it| (condition(it), it.span().range())).collect();
        for (mut statement, is_live) in mem::take(statements).into_iter().zip(self.decide(chain)?) {
            let had_condition = !condition(&statement).is_empty();
            if had_condition {
                statement.retain_attributes_mut(|attribute| !is_condition(attribute));
            }
            match statement.node_mut() {
                _ if !is_live => {}
                Statement::Compound(block) if had_condition => {
                    statements.append(&mut block.statements);
                }
                _ => statements.push(statement),
            }
        }
        Ok(())
    }

    /// Tells whether each of some neighbours is live, given its conditions and its bytes.
    fn decide(&self, chain: Vec<(String, Range<usize>)>) -> Result<Vec<bool>, Fault> {
        if chain.iter().all(|(condition, _)| condition.is_empty()) {
            return Ok(vec![true; chain.len()]);
        }
        let lines = chain.iter().enumerate();
        let text: String =
            lines.map(|(at, it)| format!("{} const item{at} = 0;\n", it.0)).collect();
        let live = parse(&text).and_then(|unit| self.without_dead_code(unit));
        let live = live.map_err(|(bytes, message)| {
            let line = text[..bytes.start].matches('\n').count();
            (chain[line.min(chain.len() - 1)].1.clone(), message)
        })?;
        let names = live.global_declarations.iter().filter_map(|constant| constant.ident());
        let mut names = names.map(|name| name.to_string()).peekable();
        Ok((0..chain.len()).map(|at| names.next_if_eq(&format!("item{at}")).is_some()).collect())
    }

    fn without_dead_code(&self, unit: TranslationUnit) -> Result<TranslationUnit, Fault> {
        let live =
            wesl::compile(&ModulePath::new_root(), &OnlyModule(unit.into()), &NoMangler, &self.0);
        live.map(|result| result.syntax).map_err(|error| {
            let error = wesl::Diagnostic::from(error);
            (error.detail.span.map_or(0..0, |span| span.range()), error.error.to_string())
        })
    }
}

fn parse(text: &str) -> Result<TranslationUnit, Fault> {
    wgsl_parse::parse_str(text).map_err(|error| (error.span.range(), error.to_string()))
}

/// Hands wesl a module that is already parsed.
struct OnlyModule(RefCell<TranslationUnit>);

impl Resolver for OnlyModule {
    fn resolve_source<'a>(&'a self, _: &ModulePath) -> Result<Cow<'a, str>, ResolveError> {
        Ok(self.0.borrow().to_string().into())
    }

    fn resolve_module(&self, _: &ModulePath) -> Result<TranslationUnit, ResolveError> {
        Ok(self.0.take())
    }
}

fn bodies(statement: &mut Statement) -> Vec<&mut Vec<StatementNode>> {
    let blocks = match statement {
        Statement::Compound(block) => vec![block],
        Statement::If(branches) => {
            let others = branches.else_if_clauses.iter_mut().map(|clause| &mut clause.body);
            let last = branches.else_clause.iter_mut().map(|clause| &mut clause.body);
            [&mut branches.if_clause.body].into_iter().chain(others).chain(last).collect()
        }
        Statement::Switch(switch) => switch.clauses.iter_mut().map(|case| &mut case.body).collect(),
        Statement::Loop(repeated) => {
            let continuing = repeated.continuing.iter_mut().map(|clause| &mut clause.body);
            [&mut repeated.body].into_iter().chain(continuing).collect()
        }
        Statement::For(repeated) => vec![&mut repeated.body],
        Statement::While(repeated) => vec![&mut repeated.body],
        _ => Vec::new(),
    };
    blocks.into_iter().map(|block| &mut block.statements).collect()
}
