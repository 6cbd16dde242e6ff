//! The enums, structs, aliases and constants in some code, at any depth of namespaces.

use super::{
    Token, angle_change, before, comment, group_length, outermost,
    type_names::{declarators, generic_parameters, stored_type, type_name},
};
use crate::frontend::scan::{
    expressions::scalar_type,
    lex::Kind,
    syntax::Syntax,
    types::{
        Alias, Declarator, GenericEntry, GenericUse, SourceEnum, SourceEnumerator, SourceStruct,
        StructKind, TypeName, TypeOutline,
    },
};

pub(super) fn read(tokens: &[Token<'_>], syntax: &Syntax) -> TypeOutline {
    let mut reader = Reader { syntax, outline: TypeOutline::default() };
    if !syntax.types_follow_names {
        reader.outline.variables = reader.statements(tokens, &Scope::default());
    }
    let TypeOutline { structs, enums, constants, .. } = &reader.outline;
    let is_plain = |found: &SourceStruct| {
        found.kind != StructKind::Generic
            && !found.may_lose_name()
            && found.members.iter().all(|own| own.width.is_none())
    };
    let says_more = !enums.is_empty()
        || !structs.iter().all(is_plain)
        || constants.iter().any(|own| !own.is_scalar || !own.scope.is_empty())
        || tokens.iter().any(|token| token.text.ends_with("ByteAddressBuffer"));
    TypeOutline { says_more, ..reader.outline }
}

#[derive(Clone, Default)]
struct Scope {
    path: Vec<String>,
    /// Each generic parameter in sight, after the struct or function that has it.
    parameters: Vec<(String, String)>,
}

impl Scope {
    fn with_parameters(&self, owner: &str, parameters: &[String]) -> Self {
        let own = parameters.iter().map(|parameter| (owner.into(), parameter.clone()));
        let parameters = self.parameters.iter().cloned().chain(own).collect();
        Self { path: self.path.clone(), parameters }
    }

    fn qualified(&self, name: &str) -> Vec<String> {
        self.path.iter().cloned().chain([name.into()]).collect()
    }
}

struct Reader<'a> {
    syntax: &'a Syntax,
    outline: TypeOutline,
}

impl Reader<'_> {
    /// Returns the variables or members.
    fn statements(&mut self, mut tokens: &[Token<'_>], scope: &Scope) -> Vec<Declarator> {
        const DEEPEST: usize = 32;
        let mut members = Vec::new();
        while let Some(last) = tokens.last().filter(|_| scope.path.len() < DEEPEST) {
            let (head, rest) = tokens.split_at(head_length(tokens));
            let (closer, after) = rest.split_at(group_length(rest));
            match closer {
                _ if head.is_empty() => {}
                [open, body @ .., _] => {
                    let braced = Braced { head, open, body, next: after.first() };
                    members.extend(self.braced(&braced, scope));
                }
                _ => members.extend(self.declaration(head, closer.first().unwrap_or(last), scope)),
            }
            tokens = after;
        }
        members
    }

    /// Returns the variables of a namespace.
    fn braced(&mut self, braced: &Braced<'_, '_>, scope: &Scope) -> Vec<Declarator> {
        let outer = outermost(braced.head);
        let mut angles = 0;
        let keyword = outer.iter().position(|token| {
            angles += angle_change(token);
            let is_block = matches!(token.text, "buffer" | "uniform" | "cbuffer" | "tbuffer");
            angles == 0
                && (is_block || matches!(token.text, "namespace" | "enum" | "struct" | "class"))
        });
        match keyword.map(|at| (outer[at].text, &outer[at + 1..])) {
            Some(("namespace", name)) => {
                let names = type_name(name).map_or(Vec::new(), |(name, _)| name.path);
                let path = [&scope.path[..], &names].concat();
                if !names.is_empty() {
                    return self.statements(braced.body, &Scope { path, ..scope.clone() });
                }
            }
            Some(("enum", rest)) => self.enumeration(braced, rest, scope),
            Some((keyword, rest)) => self.structure(braced, keyword, rest, scope),
            None => self.function(braced, &outer, scope),
        }
        Vec::new()
    }

    fn enumeration(&mut self, braced: &Braced<'_, '_>, rest: &[Token<'_>], scope: &Scope) {
        let named = before(rest, ":");
        let name = named.last().filter(|last| !matches!(last.text, "class" | "struct"));
        let underlying = rest.get(named.len() + 1).and_then(|token| scalar_type(token.text));
        let (mut values, mut is_partial) = (Vec::new(), false);
        let items = outermost(braced.body);
        for item in items.split_inclusive(|token| token.text == ",") {
            let item = &item[item.iter().take_while(|token| token.text == "[").count()..];
            let (Some(first), Some(last)) = (item.first(), item.last()) else { continue };
            if item.get(1).is_some_and(|next| !matches!(next.text, "=" | ",")) {
                is_partial = true;
            } else if first.span.kind == Kind::Word {
                let (name, comment) = (first.text.into(), comment(first, last));
                values.push(SourceEnumerator { name, comment, run: first.run });
            }
        }
        let is_flags = before(braced.head, "enum").iter().any(|token| token.text == "Flags")
            || braced.body.iter().any(|token| token.text == "<<");
        if scope.parameters.is_empty() {
            self.outline.enums.push(SourceEnum {
                scope: scope.path.clone(),
                name: name.or(braced.typedef_name()).map(|name| name.text.into()),
                underlying,
                is_flags,
                is_partial,
                values,
                comment: comment(&braced.head[0], braced.open),
                run: braced.open.run,
            });
        }
    }

    fn structure(
        &mut self,
        braced: &Braced<'_, '_>,
        keyword: &str,
        rest: &[Token<'_>],
        scope: &Scope,
    ) {
        let is_struct = matches!(keyword, "struct" | "class");
        // Qualifiers may follow `buffer`, and macros may precede a struct's name.
        let named =
            before(before(rest, "<"), ":").iter().rfind(|token| token.span.kind == Kind::Word);
        let Some(name) = braced.typedef_name().or(named) else { return };
        let parameters = generic_parameters(braced.head);
        let mut inner = scope.with_parameters(name.text, &parameters);
        if is_struct {
            inner.path.push(name.text.into());
        }
        let members = self.statements(braced.body, &inner);
        // A macro may stand for all members.
        let ends_plainly = braced.body.last().is_none_or(|last| matches!(last.text, ";" | "}"));
        let kind = match is_struct {
            true if members.is_empty() && ends_plainly => StructKind::Empty,
            true if inner.parameters.is_empty() => StructKind::Plain,
            true => StructKind::Generic,
            _ if braced.head.iter().any(|token| token.text == "buffer_reference") => {
                StructKind::Plain
            }
            _ => StructKind::Block,
        };
        let (path, run) = (scope.qualified(name.text), name.run);
        let is_typedef = braced.typedef_name().is_some();
        self.outline.structs.push(SourceStruct {
            path,
            kind,
            is_typedef,
            parameters,
            members,
            run,
        });
    }

    fn function(&mut self, braced: &Braced<'_, '_>, outer: &[Token<'_>], scope: &Scope) {
        let Some(open) = outer.iter().rposition(|token| token.text == "(") else { return };
        let mut angles = 0;
        let Some(name) = outer[..open].iter().rfind(|token| {
            angles += angle_change(token);
            angles == 0 && token.span.kind == Kind::Word
        }) else {
            return;
        };
        self.outline.results.extend(declarators(&outer[..open], &scope.path));
        let parameters = generic_parameters(braced.head);
        let whole = [braced.head, braced.body].concat();
        self.generic_uses(&whole, &scope.with_parameters(name.text, &parameters));
        let stage = braced
            .head
            .windows(3)
            .find(|three| three[0].text == "shader" && three[2].span.kind == Kind::Text);
        if let Some(stage) = stage.filter(|_| !parameters.is_empty()) {
            let stage = stage[2].text.trim_matches('"').into();
            self.outline.generic_entries.push(GenericEntry {
                name: name.text.into(),
                stage,
                parameters,
                run: name.run,
            });
        }
        let start = braced.head.iter().position(|token| std::ptr::eq(token.span, outer[open].span));
        self.uniform_parameters(&braced.head[start.unwrap_or(0)..], scope);
    }

    /// Slang gathers an entry function's uniform parameters in a struct.
    fn uniform_parameters(&mut self, list: &[Token<'_>], scope: &Scope) {
        let [_, inner @ .., _] = &list[..group_length(list)] else { return };
        let (outer, mut angles) = (outermost(inner), 0);
        let parameters = outer.split(|token| {
            angles += angle_change(token);
            token.text == "," && angles <= 0
        });
        let members = parameters.flat_map(|parameter| declarators(parameter, &scope.path));
        let members: Vec<_> = members.filter(|member| member.has("uniform")).collect();
        if let Some(run) = members.first().map(|first| first.run) {
            let (path, kind) = (vec!["EntryPointParams".into()], StructKind::Block);
            self.outline.structs.push(SourceStruct {
                path,
                kind,
                is_typedef: false,
                parameters: Vec::new(),
                members,
                run,
            });
        }
    }

    /// Returns the variables or members. Constants and aliases go to the outline.
    fn declaration(
        &mut self,
        head: &[Token<'_>],
        last: &Token<'_>,
        scope: &Scope,
    ) -> Vec<Declarator> {
        self.generic_uses(head, scope);
        let outer = outermost(head);
        let alias = outer.iter().position(|token| matches!(token.text, "typealias" | "using"));
        if let Some([name, equals, target @ ..]) = alias.map(|at| &outer[at + 1..]) {
            let target = type_name(target).filter(|_| equals.text == "=");
            self.outline.aliases.extend(target.map(|(target, _)| Alias {
                path: scope.qualified(name.text),
                target,
                run: name.run,
            }));
            return Vec::new();
        }
        let mut variables = Vec::new();
        for found in declarators(&outer, &scope.path) {
            let is_static = found.has("static") || !self.syntax.constants_are_static;
            let is_constant = found.has("const") && is_static || found.has("constexpr");
            if found.has("typedef") {
                self.outline.aliases.push(Alias {
                    path: scope.qualified(&found.name),
                    target: found.ty,
                    run: found.run,
                });
            } else if is_constant && found.is_initialized && scope.parameters.is_empty() {
                self.outline
                    .constants
                    .push(Declarator { comment: comment(&head[0], last), ..found });
            } else if !found.has("static") {
                let comment = found.width.iter().flat_map(|_| comment(&head[0], last)).collect();
                variables.push(Declarator { comment, ..found });
            }
        }
        variables
    }

    /// Each `name<arguments>`, and each `.Store(address, value)` as if it named the value's type.
    fn generic_uses(&mut self, tokens: &[Token<'_>], scope: &Scope) {
        for (at, pair) in tokens.windows(2).enumerate() {
            let arguments: Vec<TypeName> = match (pair[0].span.kind, pair[0].text, pair[1].text) {
                (Kind::Word, _, "<") => {
                    type_name(&tokens[at..]).map_or(Vec::new(), |(ty, _)| ty.arguments)
                }
                (_, "Store" | "StoreAligned", "(") => {
                    stored_type(tokens, at + 1).into_iter().collect()
                }
                _ => continue,
            };
            for argument in arguments {
                let owner =
                    scope.parameters.iter().rfind(|(_, parameter)| argument.mentions(parameter));
                self.outline.generic_uses.push(GenericUse {
                    name: pair[0].text.into(),
                    passed_on_by: owner.map(|(owner, _)| owner.clone()),
                    argument,
                    scope: scope.path.clone(),
                    run: pair[0].run,
                });
            }
        }
    }
}

/// A statement with a body.
struct Braced<'a, 't> {
    head: &'a [Token<'t>],
    open: &'a Token<'t>,
    body: &'a [Token<'t>],
    next: Option<&'a Token<'t>>,
}

impl<'a, 't> Braced<'a, 't> {
    /// The name in `typedef struct { .. } Name;`.
    fn typedef_name(&self) -> Option<&'a Token<'t>> {
        self.next.filter(|next| self.head[0].text == "typedef" && next.span.kind == Kind::Word)
    }
}

/// How many tokens come before a statement's `;` or its body.
fn head_length(tokens: &[Token<'_>]) -> usize {
    let (mut end, mut angles, mut is_operator, mut is_initialized) = (0, 0, false, false);
    while let Some(token) = tokens.get(end) {
        match token.text {
            ";" => break,
            "{" if !is_initialized => break,
            "operator" => is_operator = true,
            "=" => is_initialized |= !is_operator && angles <= 0,
            _ => angles += angle_change(token),
        }
        end += group_length(&tokens[end..]);
    }
    end
}
