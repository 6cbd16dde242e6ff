//! The one parser of declarations: structs, blocks, enums, aliases, variables and functions.

use super::{
    declarators::{
        declarator, declarators, generic_arguments, generic_parameters, initializer, list_items,
        type_name,
    },
    lex::{Kind, starts_type_or_block},
    syntax::Syntax,
    tokens::{Token, angle_change, before, comment, inside, match_brackets, outermost},
    types::{
        Alias, Declarator, Function, GenericEntry, GenericUse, Outline, SourceEnum,
        SourceEnumerator, SourceStruct, StructKind, scalar_type,
    },
};
use crate::model::{Declarations, Declared};
use std::{collections::HashMap, sync::Arc};

/// How deep namespaces and structs may nest.
const DEEPEST: usize = 64;

/// `commented` supplies the comments of a text that has lost its own.
pub(super) fn parse(
    mut tokens: Vec<Token<'_>>,
    commented: Option<&Declarations>,
    syntax: &Syntax,
) -> Outline {
    let outline = Outline { fault: match_brackets(&mut tokens), ..Outline::default() };
    let mut parser = Parser { syntax, commented, declared: HashMap::new(), outline };
    let variables = parser.statements(&tokens, &Scope::default());
    let Outline { structs, enums, constants, .. } = &parser.outline;
    let is_plain = |found: &SourceStruct| {
        found.kind != StructKind::Generic
            && !found.may_lose_name()
            && found
                .members
                .iter()
                .all(|member| member.width.is_none() && member.initializer.is_none())
    };
    let says_more = !enums.is_empty()
        || !structs.iter().all(is_plain)
        || constants.iter().any(|constant| !constant.is_scalar || !constant.scope.is_empty())
        || variables.iter().any(|variable| variable.initializer.is_some())
        || tokens.iter().any(|token| {
            token.text.ends_with("ByteAddressBuffer")
                || matches!(token.text, "Handle" | "DescriptorHandle")
        });
    Outline { declared: Arc::new(parser.declared), variables, says_more, ..parser.outline }
}

#[derive(Clone, Default)]
struct Scope {
    /// The namespaces and structs around it.
    path: Vec<String>,
    /// The struct or block whose members it declares, with its own scope in front.
    owner: Vec<String>,
    is_in_struct: bool,
    /// Each generic parameter in sight, after the struct or function that has it.
    parameters: Vec<(String, String)>,
    depth: usize,
}

impl Scope {
    fn inner(&self, owner: &str, parameters: &[String]) -> Self {
        let mut inner = Self { depth: self.depth + 1, ..self.clone() };
        inner.parameters.extend(parameters.iter().map(|name| (owner.into(), name.clone())));
        inner
    }

    fn qualified(&self, name: &str) -> Vec<String> {
        self.path.iter().cloned().chain([name.into()]).collect()
    }
}

/// A statement, which ends with a `;` or with a body in braces.
struct Statement<'a, 't> {
    all: &'a [Token<'t>],
    /// What comes before the `;` or the body.
    head: &'a [Token<'t>],
    /// The outermost tokens of the head.
    outer: Vec<Token<'t>>,
    /// The `;`, or the brace that opens the body.
    end: &'a Token<'t>,
    body: &'a [Token<'t>],
    /// The name in `typedef struct { .. } Name;`.
    typedef_name: Option<&'a Token<'t>>,
}

impl<'a, 't> Statement<'a, 't> {
    /// The one that starts these tokens, of which there must be some.
    fn read(tokens: &'a [Token<'t>]) -> Self {
        let mut length = 0;
        let mut angles = 0;
        let mut is_operator = false;
        let mut is_initialized = false;
        while let Some(token) = tokens.get(length) {
            match token.text {
                ";" | "}" => break,
                "{" if !is_initialized => break,
                "operator" => is_operator = true,
                "=" => is_initialized |= !is_operator && angles <= 0,
                _ => angles += angle_change(token),
            }
            length += token.length;
        }
        let (head, rest) = tokens.split_at(length);
        let all = &tokens[..length + rest.first().map_or(0, |end| end.length)];
        let is_typedef = tokens[0].text == "typedef";
        Self {
            all,
            head,
            outer: outermost(head),
            end: &tokens[length.min(tokens.len() - 1)],
            body: inside(rest),
            typedef_name: tokens.get(all.len()).filter(|next| is_typedef && next.is_word()),
        }
    }

    fn has(&self, word: &str) -> bool {
        self.head.iter().any(|token| token.text == word)
    }

    /// The keyword that says what its body holds, and the outermost tokens after that.
    fn keyword(&self) -> Option<(&str, &[Token<'t>])> {
        let mut angles = 0;
        let at = self.outer.iter().position(|token| {
            angles += angle_change(token);
            angles == 0 && starts_type_or_block(token.text)
        })?;
        Some((self.outer[at].text, &self.outer[at + 1..]))
    }

    /// As in `[[vk::binding(1)]]`, and in Slang's `[vk_binding(1)]` and `layout(binding = 1)`.
    fn chooses_binding(&self) -> bool {
        self.head.windows(3).any(|three| {
            matches!(
                [three[0].text, three[1].text, three[2].text],
                ["::", "binding" | "counter_binding", "("]
                    | [_, "vk_binding", "("]
                    | ["(" | ",", "binding", "="]
            )
        })
    }
}

struct Parser<'a> {
    syntax: &'a Syntax,
    commented: Option<&'a Declarations>,
    declared: HashMap<String, Declared>,
    outline: Outline,
}

impl Parser<'_> {
    /// Returns the variables or members.
    fn statements(&mut self, mut tokens: &[Token<'_>], scope: &Scope) -> Vec<Declarator> {
        let mut variables = Vec::new();
        while let Some(first) = tokens.first() {
            if scope.depth > DEEPEST {
                let cause = format!("declarations are nested more than {DEEPEST} deep");
                self.outline.fault.get_or_insert(first.fault(cause));
                break;
            }
            let statement = Statement::read(tokens);
            tokens = &tokens[statement.all.len()..];
            if statement.head.is_empty() {
                continue;
            }
            if self.syntax.has_registers && !scope.is_in_struct && statement.chooses_binding() {
                let words = statement.head.iter().filter(|token| token.is_word());
                self.outline.bound_names.extend(words.map(|token| token.text.into()));
            }
            if statement.end.text != "{" {
                variables.extend(self.declaration(&statement, scope));
                continue;
            }
            match statement.keyword() {
                Some(("namespace", name)) => {
                    let mut inner = scope.inner("", &[]);
                    inner.path.extend(type_name(name).into_iter().flat_map(|(name, _)| name.path));
                    variables.extend(self.statements(statement.body, &inner));
                }
                Some(("enum", rest)) => self.enumeration(&statement, rest, scope),
                Some((keyword, rest)) => self.structure(&statement, keyword, rest, scope),
                None => self.function(&statement, scope),
            }
        }
        variables
    }

    /// Files a struct or an enum, or else its member, as [`Declarations`] looks it up. A variable
    /// is a member of nothing. Returns the comment.
    fn declare(
        &mut self,
        owner: &[String],
        member: Option<&str>,
        mut declared: Declared,
    ) -> Vec<String> {
        let suffix = member.map_or(String::new(), |member| format!(".{member}"));
        let key = owner.join(".") + &suffix;
        if let Some(found) = self.commented.and_then(|commented| commented.structure(&key)) {
            declared.comment.clone_from(&found.comment);
        }
        if let [_, .., name] = owner {
            self.declared.insert(format!("*{name}{suffix}"), declared.clone());
        }
        let comment = declared.comment.clone();
        self.declared.insert(key, declared);
        comment
    }

    fn enumeration(&mut self, statement: &Statement<'_, '_>, rest: &[Token<'_>], scope: &Scope) {
        if !scope.parameters.is_empty() {
            return;
        }
        let named = before(rest, ":");
        let name = named.last().filter(|last| !matches!(last.text, "class" | "struct"));
        let name = name.or(statement.typedef_name);
        // An enum is no struct, and must not be found as one.
        let key =
            [format!("enum {}", scope.qualified(name.map_or("", |name| name.text)).join("."))];
        let mut values = Vec::new();
        let mut is_partial = false;
        for item in outermost(statement.body).split_inclusive(|token| token.text == ",") {
            let item = &item[item.iter().take_while(|token| token.text == "[").count()..];
            let (Some(first), Some(last)) = (item.first(), item.last()) else { continue };
            if item.get(1).is_some_and(|next| !matches!(next.text, "=" | ",")) {
                is_partial = true;
            } else if first.is_word() {
                let comment = self.declare(&key, Some(first.text), commented(first, last));
                values.push(SourceEnumerator { name: first.text.into(), comment, run: first.run });
            }
        }
        let comment = self.declare(&key, None, commented(&statement.head[0], statement.end));
        self.outline.enums.push(SourceEnum {
            scope: scope.path.clone(),
            name: name.map(|name| name.text.into()),
            underlying: rest.get(named.len() + 1).and_then(|token| scalar_type(token.text)),
            is_flags: before(statement.head, "enum").iter().any(|token| token.text == "Flags")
                || statement.body.iter().any(|token| token.text == "<<"),
            is_partial,
            values,
            comment,
            run: statement.end.run,
        });
    }

    fn structure(
        &mut self,
        statement: &Statement<'_, '_>,
        keyword: &str,
        rest: &[Token<'_>],
        scope: &Scope,
    ) {
        let is_struct = matches!(keyword, "struct" | "class");
        // Qualifiers may follow `buffer`.
        let tag = before(before(rest, "<"), ":").iter().rfind(|token| token.is_word());
        let Some(name) = statement.typedef_name.or(tag) else { return };
        let path = scope.qualified(name.text);
        let parameters = generic_parameters(&statement.outer);
        let mut inner = scope.inner(name.text, &parameters);
        // The compiler knows a struct by its tag, even where a `typedef` names it.
        inner.owner = scope.qualified(tag.unwrap_or(name).text);
        if is_struct {
            inner.path.clone_from(&path);
            inner.is_in_struct = true;
        }
        self.declare(&inner.owner, None, commented(&statement.head[0], statement.end));
        let members = self.statements(statement.body, &inner);
        // A macro that we do not know may stand for all members.
        let ends_plainly = statement.body.last().is_none_or(|last| matches!(last.text, ";" | "}"));
        let kind = match is_struct {
            true if members.is_empty() && ends_plainly => StructKind::Empty,
            true if inner.parameters.is_empty() => StructKind::Plain,
            true => StructKind::Generic,
            false if statement.has("buffer_reference") => StructKind::Plain,
            false => StructKind::Block,
        };
        let is_typedef = statement.typedef_name.is_some();
        let run = name.run;
        self.outline.structs.push(SourceStruct {
            path,
            kind,
            is_typedef,
            parameters,
            members,
            run,
        });
    }

    fn function(&mut self, statement: &Statement<'_, '_>, scope: &Scope) {
        let Statement { head, outer, .. } = statement;
        // What follows a colon is a semantic, or a constraint on a generic parameter.
        let mut angles = 0;
        let signature = outer.iter().take_while(|token| {
            angles += angle_change(token);
            token.text != ":" || angles > 0
        });
        let signature = &outer[..signature.count()];
        let Some(open) = signature.iter().rposition(|token| token.text == "(") else { return };
        let mut angles = 0;
        let name = outer[..open].iter().rfind(|token| {
            angles += angle_change(token);
            angles == 0 && token.is_word()
        });
        // GLSL's `layout(..) out Block { .. }` has the same shape.
        let Some(name) = name.filter(|name| name.text != "layout") else { return };
        let generics = generic_parameters(outer);
        self.outline.results.extend(declarator(&outer[..open], None, &scope.path));
        self.generic_uses(statement.all, &scope.inner(name.text, &generics));

        let parameters = inside(&head[outer[..open].iter().map(|token| token.length).sum()..]);
        let listed = outermost(parameters);
        let inputs = list_items(&listed).into_iter();
        let inputs: Vec<_> =
            inputs.filter_map(|item| declarator(item, None, &scope.path)).collect();
        self.uniform_parameters(&inputs);
        let stage = head
            .windows(3)
            .find(|three| three[0].text == "shader" && three[2].span.kind == Kind::Text);
        let stage = stage.map(|three| three[2].text.trim_matches('"').to_owned());
        let run = name.run;
        let name = name.text.into();
        if !generics.is_empty() {
            if let Some(stage) = stage {
                self.outline.generic_entries.push(GenericEntry {
                    name,
                    stage,
                    parameters: generics,
                    run,
                });
            }
        } else if scope.path.is_empty() || stage.is_some() {
            let has_attribute =
                |word| head.iter().any(|token| token.text.eq_ignore_ascii_case(word));
            let telling = [":", "numthreads", "maxvertexcount", "domain"];
            self.outline.functions.push(Function {
                name,
                stage,
                looks_like_entry: head.iter().any(|token| telling.contains(&token.text)),
                has_threads: has_attribute("numthreads"),
                has_topology: has_attribute("outputtopology"),
                parameters: parameters.iter().map(|token| token.text.into()).collect(),
                inputs,
                run,
            });
        }
    }

    /// Slang gathers an entry function's uniform parameters in a struct.
    fn uniform_parameters(&mut self, inputs: &[Declarator]) {
        let members: Vec<_> = inputs.iter().filter(|input| input.has("uniform")).cloned().collect();
        if let Some(run) = members.first().map(|first| first.run) {
            self.outline.structs.push(SourceStruct {
                path: vec!["EntryPointParams".into()],
                kind: StructKind::Block,
                is_typedef: false,
                parameters: Vec::new(),
                members,
                run,
            });
        }
    }

    /// Returns the variables or members. Constants and aliases go to the outline.
    fn declaration(&mut self, statement: &Statement<'_, '_>, scope: &Scope) -> Vec<Declarator> {
        let Statement { head, outer, end, .. } = statement;
        self.generic_uses(head, scope);
        let alias = outer.iter().position(|token| matches!(token.text, "typealias" | "using"));
        if let Some([name, equals, target @ ..]) = alias.map(|at| &outer[at + 1..]) {
            if let Some((target, _)) = type_name(target).filter(|_| equals.text == "=") {
                let path = scope.qualified(name.text);
                self.outline.aliases.push(Alias { path, target, run: name.run });
            }
            return Vec::new();
        }
        let mut variables = Vec::new();
        for (mut found, item) in declarators(outer, &scope.path).into_iter().zip(list_items(outer))
        {
            let declared = Declared {
                type_words: [found.qualifiers.clone(), found.ty.words()].concat(),
                is_unsized: found.is_unsized,
                comment: comment(&head[0], end),
            };
            // A namespace's variable is found under that namespace, or else without it.
            let in_namespace = scope.owner.is_empty() && !scope.path.is_empty();
            let owner = if in_namespace {
                &[scope.path.join("."), String::new()]
            } else {
                &scope.owner[..]
            };
            found.comment = self.declare(owner, Some(&found.name), declared);

            let is_static = found.has("static") || !self.syntax.constants_are_static;
            let is_constant = found.has("const") && is_static || found.has("constexpr");
            if found.has("typedef") {
                let path = scope.qualified(&found.name);
                self.outline.aliases.push(Alias { path, target: found.ty, run: found.run });
            } else if is_constant && found.is_initialized && scope.parameters.is_empty() {
                self.outline.constants.push(found);
            } else if !found.has("static") && !found.ty.path.is_empty() {
                if self.syntax.constants_are_static {
                    found.initializer = initializer(item, head).map(Box::new);
                }
                variables.push(found);
            }
        }
        variables
    }

    fn generic_uses(&mut self, tokens: &[Token<'_>], scope: &Scope) {
        for (generic, argument) in generic_arguments(tokens) {
            let owner = scope.parameters.iter().rfind(|(_, name)| argument.mentions(name));
            self.outline.generic_uses.push(GenericUse {
                name: generic.text.into(),
                passed_on_by: owner.map(|(owner, _)| owner.clone()),
                argument,
                scope: scope.path.clone(),
                run: generic.run,
            });
        }
    }
}

fn commented(first: &Token<'_>, last: &Token<'_>) -> Declared {
    Declared { comment: comment(first, last), ..Declared::default() }
}
