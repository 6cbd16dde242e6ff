//! The `[[vk::..]]` attributes that glslang passes over.

use crate::{
    diagnostics::code,
    frontend::job::{Edit, Job},
};
use spirv_reflect_core::{Member, Module, Stage, TypeKind};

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
                let mut images = module.descriptors().iter().filter(|image| is_target(&image.name));
                let differs = images.any(|descriptor| match &module[descriptor.ty].kind {
                    TypeKind::Image(image) => {
                        !image.format.to_string().eq_ignore_ascii_case(format_name(self.argument))
                    }
                    _ => false,
                });
                let remedy = "write it on the image itself, with the format as a string";
                (is_unknown && (self.target.is_empty() || differs), remedy)
            }
            "builtin" => {
                let mut variables = entry.inputs.iter().chain(&entry.outputs);
                let is_plain = variables.any(|found| is_target(&found.name) && !found.is_built_in);
                (is_plain, "pass the value in push constants")
            }
            "location" => {
                let is_color = self.semantic.to_ascii_lowercase().starts_with("sv_target");
                let mut outputs = entry.outputs.iter().filter(|output| {
                    is_target(&output.name) || entry.name == self.target && !output.is_built_in
                });
                let is_moved =
                    number.is_some() && outputs.any(|output| output.io.location != number);
                let remedy = "give the location as the number of its `SV_Target`";
                (entry.stage == Stage::Fragment && is_color && is_moved, remedy)
            }
            _ => (is_unknown, "do without it"),
        };
        is_ignored.then_some(remedy)
    }
}

/// DXC's name for a format, as glslang and SPIR-V spell it.
fn format_name(name: &str) -> &str {
    if name == "r11g11b10f" { "r11fg11fb10f" } else { name }
}

/// Adds glslang's own attribute after each `[[vk::image_format("..")]]`.
pub(super) fn image_formats(job: &Job) -> Vec<Edit> {
    let mut edits = Vec::new();
    for file in job.scan.files.iter().filter(|file| file.mentions("image_format")) {
        let (words, ranges): (Vec<_>, Vec<_>) = file.tokens().unzip();
        for (at, found) in words.windows(6).enumerate() {
            let ["image_format", "(", quoted, ")", "]", "]"] = found else { continue };
            let name = format_name(quoted.trim_matches('"'));
            if quoted.starts_with('"') && name.chars().all(char::is_alphanumeric) {
                edits.push(Edit::insert(
                    file,
                    ranges[at + 5].end,
                    format!("[[spv::format_{name}]]"),
                ));
            }
        }
    }
    edits
}

/// The first attribute that had no effect, and what to write instead.
pub(super) fn ignored(
    job: &Job,
    module: &Module<'_>,
    said: &str,
) -> Option<(String, &'static str)> {
    for file in job.scan.files.iter().filter(|file| file.mentions("vk")) {
        let words: Vec<_> = file.tokens().map(|(word, _)| word).collect();
        for at in (1..words.len()).filter(|&at| matches!(words[at - 1], "[" | ",")) {
            let Some(attribute) = Attribute::read(&words[at..]) else { continue };
            let Some(remedy) = attribute.remedy(job, module, said) else { continue };
            let place = match attribute.target {
                "" => format!("in {}", file.path.display()),
                target => format!("on {}", code(target)),
            };
            return Some((format!("`[[vk::{}]]` {place}", attribute.name), remedy));
        }
    }
    None
}
