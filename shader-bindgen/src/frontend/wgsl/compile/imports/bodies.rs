//! WESL's conditions within functions, which take the `wesl` crate's parser.
//!
//! Its release 0.4.0 lacks `@if(..) { .. }`, whose contents belong to the scope around it. So the
//! conditions of statements are decided here, and those of parameters and cases by the crate.

use super::{
    conditions::{Conditions, Fault},
    module::Declaration,
};
use crate::frontend::wgsl::outline::{Kind, Outline};
use std::{borrow::Cow, cell::RefCell, mem};
use wesl::{
    CompileOptions, Feature, Features, ModulePath, NoMangler, ResolveError, Resolver,
    syntax::{Attribute, GlobalDeclaration, Statement, StatementNode, TranslationUnit},
};
use wgsl_parse::SyntaxNode;

/// Gives each declaration the text that its conditions leave. They lie in `live_text`.
pub(super) fn decide(
    declarations: &mut [Declaration],
    live_text: &str,
    conditions: &Conditions,
) -> Result<(), Fault> {
    let is_directive = |it: &Declaration| Outline::of(&it.text).items[0].kind == Kind::Directive;
    for declaration in declarations.iter_mut().filter(|it| !is_directive(it)) {
        let bytes = declaration.origin.bytes.clone();
        let start = bytes.start;
        declaration.text = without_dead_code(&live_text[bytes], conditions)
            .map_err(|(bytes, message)| (start + bytes.start..start + bytes.end, message))?;
    }
    Ok(())
}

fn without_dead_code(text: &str, conditions: &Conditions) -> Result<String, Fault> {
    let unit = wgsl_parse::parse_str(text);
    let mut unit = unit.map_err(|error| (error.span.range(), error.to_string()))?;
    for declaration in &mut unit.global_declarations {
        if let GlobalDeclaration::Function(function) = declaration.node_mut() {
            flatten_statements(conditions, &mut function.body.statements)?;
        }
    }
    let flags = conditions.enabled.iter().map(|name| (name.clone(), Feature::Enable));
    let features = Features { default: Feature::Disable, flags: flags.collect() };
    let defaults = CompileOptions::default();
    // naga validates later, and knows more of WGSL.
    let options =
        CompileOptions { features, imports: false, strip: false, validate: false, ..defaults };
    let live =
        wesl::compile(&ModulePath::new_root(), &OnlyModule(unit.into()), &NoMangler, &options);
    let live = live.map_err(|error| {
        let error = wesl::Diagnostic::from(error);
        (error.detail.span.map_or(0..0, |span| span.range()), error.error.to_string())
    })?;
    Ok(live.syntax.global_declarations.iter().map(ToString::to_string).collect())
}

/// Puts the statements of each live block in a function in the block's place.
fn flatten_statements(
    conditions: &Conditions,
    statements: &mut Vec<StatementNode>,
) -> Result<(), Fault> {
    use Attribute::{Elif, Else, If};
    let is_condition = |attribute: &Attribute| matches!(attribute, If(_) | Elif(_) | Else);
    let condition = |statement: &StatementNode| -> String {
        let attributes = statement.attributes().iter();
        attributes.filter(|it| is_condition(it)).map(ToString::to_string).collect()
    };
    for inner in statements.iter_mut().flat_map(|statement| bodies(statement.node_mut())) {
        flatten_statements(conditions, inner)?;
    }
    let chain = statements.iter().map(|it| (condition(it), it.span().range())).collect();
    for (mut statement, is_live) in mem::take(statements).into_iter().zip(conditions.decide(chain)?)
    {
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
