//! What glslang, and so glslc, leaves out of HLSL that DXC heeds.
//!
//! Each fault is confirmed by the module, so a declaration that a shader does not use is none.

use crate::{
    config::Tool,
    diagnostics::{Problem, code},
    frontend::{
        job::{Edit, Job},
        languages::semantics,
        scan::{Lookup, SourceFile, is_matrix, types::Declarator},
    },
};
use spirv_reflect_core::{Member, Module, Stage, TypeKind};
use std::collections::{HashMap, HashSet};

/// `said` is what the compiler printed.
pub(super) fn check(tool: Tool, job: &Job, module: &Module<'_>, said: &str) -> Result<(), Problem> {
    let fault = ignored_attribute(job, module, said)
        .or_else(|| ignored_system_value(job, module))
        .or_else(|| ignored_matrix_order(job, module));
    let Some(Ignored { what, remedy }) = fault else { return lost_push_constants(tool, job, module) };
    let message =
        format!("{} ignores {what}, so it compiles another shader than DXC does", tool.keyword());
    let help = format!("{remedy}. Or, {}", Tool::Dxc.install_advice());
    Err(Problem::new(&job.file.path, message, help))
}

/// glslang heeds `[[vk::push_constant]]` on a buffer, but not on a plain variable.
pub(super) fn amendments(job: &Job) -> Vec<Edit> {
    job.scan.files.iter().flat_map(plain_push_constants).flatten().flatten().collect()
}

fn lost_push_constants(tool: Tool, job: &Job, module: &Module<'_>) -> Result<(), Problem> {
    let has_globals = || {
        module.types().any(|(id, _)| module.as_struct(id).is_some_and(|s| s.name == "$Global"))
    };
    let is_suspect = module.push_constants().is_empty() && has_globals();
    let lost = |file: &&SourceFile| {
        is_suspect && plain_push_constants(file).iter().any(Option::is_none)
    };
    job.scan.files.iter().find(lost).map_or(Ok(()), |file| {
        let message = format!(
            "{} takes its `[[vk::push_constant]]` for a uniform buffer",
            tool.keyword()
        );
        let help = "write `[[vk::push_constant]] ConstantBuffer<Type> name;`, or install DXC";
        Err(Problem::new(&file.path, message, help))
    })
}

/// For each `[[vk::push_constant]]` that is not on a buffer: the edits that put its variable into
/// one, if it is declared in the usual way.
fn plain_push_constants(file: &SourceFile) -> Vec<Option<[Edit; 2]>> {
    if !file.mentions("push_constant") {
        return Vec::new();
    }
    let (words, ranges): (Vec<_>, Vec<_>) = file.tokens().unzip();
    let wrapped = |start: usize| {
        // An empty token ends a `#define`.
        let end = start + words[start..].iter().position(|word| matches!(*word, ";" | ""))?;
        let declarator = words[start..end].split(|word| *word == ":").next()?;
        let ([_, name] | ["const" | "uniform", _, name]) = declarator else { return None };
        let open = Edit::insert(file, ranges[start].start, format!(" cbuffer {name} {{ "));
        Some([open, Edit::insert(file, ranges[end - 1].end, "; }".into())])
    };
    let declaration = |at: usize| match words[at..] {
        ["push_constant", "]", "]", ref rest @ ..] => {
            let mut head = rest.iter().take_while(|word| !matches!(**word, ";" | "{" | ""));
            (!head.any(|word| matches!(*word, "ConstantBuffer" | "cbuffer")))
                .then(|| wrapped(at + 3))
        }
        _ => None,
    };
    (0..words.len()).filter_map(declaration).collect()
}

struct Ignored {
    what: String,
    remedy: &'static str,
}

fn words(file: &SourceFile) -> Vec<&str> {
    file.tokens().map(|(word, _)| word).collect()
}

/// `[[vk::name(argument)]]`, and the declaration that it stands on.
struct Attribute<'s> {
    name: &'s str,
    argument: &'s str,
    /// Empty if a macro puts it there.
    target: &'s str,
    /// Empty if the declaration has none.
    semantic: &'s str,
}

impl<'s> Attribute<'s> {
    /// The one that starts these words.
    fn read(words: &[&'s str]) -> Option<Self> {
        let ["vk", "::", name, rest @ ..] = words else { return None };
        let argument = match rest {
            ["(", argument, ")", ..] => argument.trim_matches('"'),
            _ => "",
        };
        let mut attribute = Self { name, argument, target: "", semantic: "" };
        let mut depth = 2;
        for pair in rest.windows(2) {
            match pair[0] {
                "[" | "(" | "<" => depth += 1,
                "]" | ")" | ">" => depth -= 1,
                ">>" => depth -= 2,
                // An empty token ends a `#define`.
                "" => return Some(Self { target: "", ..attribute }),
                _ if depth > 0 => {}
                ":" => return Some(Self { semantic: pair[1], ..attribute }),
                ";" | "," | "=" | "{" => break,
                word => attribute.target = word,
            }
        }
        Some(attribute)
    }

    /// What to write instead, if the module lacks what it asks for.
    fn remedy(&self, job: &Job, module: &Module<'_>, said: &str) -> Option<&'static str> {
        // Only an attribute in live text is warned of.
        let is_unknown = said.contains(&format!("'{}' : unrecognized attribute", self.name))
            || job.options.unread_flags.iter().any(|flag| flag == "-w");
        // The module of a header has none of its declarations.
        let is_unconfirmed = self.target.is_empty() || job.header.is_some();
        let number = self.argument.parse::<u32>().ok();
        let is_target = |name: &str| name.rsplit('.').next() == Some(self.target);
        let entry = module.entry_points().first()?;
        let (is_ignored, remedy) = match self.name {
            "binding" | "constant_id" | "input_attachment_index" | "push_constant" => return None,
            // An image and a sampler on one binding are combined without it.
            "combinedImageSampler" => return None,
            "offset" => {
                let mut members = module.types().filter_map(|(id, _)| module.as_struct(id));
                let is_moved = |member: &Member<'_>| {
                    member.name == self.target && member.offset.is_some() && member.offset != number
                };
                let is_moved = members.any(|found| found.members.iter().any(is_moved));
                let remedy = "declare the members before it too, as one struct for all stages does";
                (is_unknown && (is_unconfirmed || is_moved), remedy)
            }
            "image_format" => {
                let mut images = module.descriptors().iter().filter(|own| is_target(&own.name));
                let differs = images.any(|descriptor| match &module[descriptor.ty].kind {
                    TypeKind::Image(image) => {
                        !image.format.to_string().eq_ignore_ascii_case(self.argument)
                    }
                    _ => false,
                });
                let remedy = "remove it, and bind an image of the format that the texel type has";
                (is_unknown && (self.target.is_empty() || differs), remedy)
            }
            "builtin" => {
                let mut variables = entry.inputs.iter().chain(&entry.outputs);
                let is_plain = variables.any(|own| is_target(&own.name) && !own.is_built_in);
                (is_plain, "pass the value in push constants")
            }
            "location" => {
                let is_color = self.semantic.to_ascii_lowercase().starts_with("sv_target");
                let mut outputs = entry.outputs.iter().filter(|output| {
                    is_target(&output.name) || entry.name == self.target && !output.is_built_in
                });
                let is_moved = number.is_some() && outputs.any(|own| own.io.location != number);
                let remedy = "give the location as the number of its `SV_Target`";
                (entry.stage == Stage::Fragment && is_color && is_moved, remedy)
            }
            _ => (is_unknown, "do without it"),
        };
        is_ignored.then_some(remedy)
    }
}

fn ignored_attribute(job: &Job, module: &Module<'_>, said: &str) -> Option<Ignored> {
    for file in job.scan.files.iter().filter(|file| file.mentions("vk")) {
        let words = words(file);
        for at in (1..words.len()).filter(|&at| matches!(words[at - 1], "[" | ",")) {
            let Some(attribute) = Attribute::read(&words[at..]) else { continue };
            let Some(remedy) = attribute.remedy(job, module, said) else { continue };
            let place = match attribute.target {
                "" => format!("in {}", file.path.display()),
                target => format!("on {}", code(target)),
            };
            return Some(Ignored { what: format!("`[[vk::{}]]` {place}", attribute.name), remedy });
        }
    }
    None
}

/// glslang takes a system value that it does not know for an ordinary input or output.
fn ignored_system_value(job: &Job, module: &Module<'_>) -> Option<Ignored> {
    let entry = module.entry_points().first()?;
    let semantics = semantics::find(&job.scan, module);
    let plain = entry.inputs.iter().chain(&entry.outputs).filter(|own| !own.is_built_in);
    let semantic = plain.filter_map(|variable| semantics.get(&variable.id)).find(|semantic| {
        // DXC knows the others too, but makes ordinary variables of them in some stages.
        ["SV_Barycentrics", "SV_InnerCoverage", "SV_ShadingRate", "SV_ViewID"]
            .iter()
            .chain(&["SV_StartVertexLocation", "SV_StartInstanceLocation"])
            .any(|name| name.eq_ignore_ascii_case(&semantic.name))
    })?;
    let what = format!("the system value {}", code(&semantic.name));
    Some(Ignored { what, remedy: "do without it" })
}

/// glslang drops the order of a `typedef` and of the members of a `ConstantBuffer<T>`, and applies
/// `#pragma pack_matrix` where a struct is used rather than where it is declared.
fn ignored_matrix_order(job: &Job, module: &Module<'_>) -> Option<Ignored> {
    if !["row_major", "column_major"].iter().any(|word| job.scan.mentions(word)) {
        return None;
    }
    let lookup = Lookup::new(&job.scan.types);
    let mut orders = MatrixOrders { pragma: Some(false), ..MatrixOrders::default() };
    orders.read(&job.scan.files[0], &job.scan.files, false);
    for compiled in module.types().filter_map(|(id, _)| module.as_struct(id)) {
        // The block of `ConstantBuffer<T> x` is named after `x`.
        let argument = lookup.variable(&compiled.name).and_then(|own| own.ty.arguments.first());
        let declared = match argument {
            Some(ty) => Vec::from_iter(lookup.resolve(ty, &[]).structure),
            None => lookup.structs_compiled_as(&compiled.name),
        };
        for member in &compiled.members {
            let TypeKind::Matrix(matrix) = &module[module.without_arrays(member.ty)].kind else {
                continue;
            };
            let mut wanted = Vec::new();
            for found in &declared {
                let named = found.members.iter().filter(|own| own.name == member.name);
                wanted.extend(named.map(|own| orders.of_member(own, found.path.last())));
            }
            match (&*compiled.name, &*member.name) {
                ("$Global", name) => {
                    wanted.extend(lookup.variable(name).map(|own| orders.of_member(own, None)));
                }
                (_, "@data") => wanted.extend(argument.map(|ty| orders.of_word(ty.last()))),
                _ => {}
            }
            // HLSL's rows are SPIR-V's columns.
            let has_rows = !matrix.row_major;
            let is_swapped = !wanted.is_empty() && wanted.iter().all(|own| *own == Some(!has_rows));
            if matrix.stride.is_some() && is_swapped {
                let order = if has_rows { "column_major" } else { "row_major" };
                let name = format!("{}.{}", compiled.name, member.name.trim_start_matches('@'));
                let remedy = "write the order on the member itself, and write `cbuffer X { T x; }` \
                              for `ConstantBuffer<T> x`";
                return Some(Ignored {
                    what: format!("that {} is `{order}`", code(&name)),
                    remedy,
                });
            }
        }
    }
    None
}

/// Whether matrices are row-major, as DXC reads the source. `None` stands for "not known".
#[derive(Default)]
struct MatrixOrders<'s> {
    /// What `#pragma pack_matrix` has said so far.
    pragma: Option<bool>,
    /// What it said where each struct is declared.
    structs: HashMap<&'s str, Option<bool>>,
    /// What each definition of a macro or a `typedef` says.
    definitions: HashMap<&'s str, Vec<Option<bool>>>,
    files_read: HashSet<usize>,
}

impl<'s> MatrixOrders<'s> {
    /// Reads a file, and those that it includes in their places.
    fn read(&mut self, file: &'s SourceFile, files: &'s [SourceFile], is_conditional: bool) {
        if !self.files_read.insert(file.id()) {
            return;
        }
        let words = words(file);
        let is_guarded =
            matches!(words[..], ["#", "ifndef", a, "", "#", "define", b, ..] if a == b);
        let mut conditions = i32::from(is_conditional) - i32::from(is_guarded);
        for at in 0..words.len() {
            let rest = &words[at..];
            let until = |end: &str| rest.split(|word| *word == end).next().unwrap_or_default();
            match rest {
                ["#", "if" | "ifdef" | "ifndef", ..] => conditions += 1,
                ["#", "endif", ..] => conditions -= 1,
                ["#", "include", ..] => {
                    let path = until("")[2..].concat();
                    let name = path.trim_matches(['"', '<', '>']).rsplit(['/', '\\']).next();
                    let is_named =
                        |file: &&SourceFile| name.is_some_and(|n| file.path.ends_with(n));
                    for included in files.iter().filter(is_named) {
                        self.read(included, files, conditions > 0);
                    }
                }
                ["pack_matrix", ..] => self.pragma = order(until("")).filter(|_| conditions <= 0),
                ["struct", name, ..] => drop(self.structs.insert(name, self.pragma)),
                ["#", "define", name, ..] => self.define(name, until("")),
                ["typedef", ..] => self.define(until(";").last().unwrap_or(&""), until(";")),
                _ => {}
            }
        }
    }

    fn define(&mut self, name: &'s str, definition: &[&str]) {
        let is_struct = definition.contains(&"struct");
        self.definitions.entry(name).or_default().push(order(definition).filter(|_| !is_struct));
    }

    /// That of a keyword, or of a name whose definitions all agree.
    fn of_word(&self, word: &str) -> Option<bool> {
        match self.definitions.get(word) {
            Some(all) => all[0].filter(|_| all.iter().all(|other| *other == all[0])),
            None => order(&[word]),
        }
    }

    fn of_member(&self, member: &Declarator, owner: Option<&String>) -> Option<bool> {
        let mut words = member.qualifiers.iter().map(String::as_str).chain([member.ty.last()]);
        let is_plain = member.qualifiers.is_empty()
            && (is_matrix(member.ty.last()) || member.ty.last() == "matrix");
        if is_plain {
            return *self.structs.get(owner?.as_str())?;
        }
        words.find_map(|word| self.of_word(word))
    }
}

fn order(words: &[&str]) -> Option<bool> {
    words.iter().find_map(|word| match *word {
        "row_major" => Some(true),
        "column_major" => Some(false),
        _ => None,
    })
}
