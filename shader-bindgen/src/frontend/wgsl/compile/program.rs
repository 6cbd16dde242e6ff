//! A shader as one text of plain WGSL, and where each part of that came from.

use super::{
    flat,
    messages::{self, Place, Source},
};
use crate::frontend::wgsl::{described::Described, outline::Outline};
use naga::{
    Module, Span,
    front::wgsl::ParseError,
    valid::{Capabilities, ModuleInfo, ValidationFlags, Validator},
};
use std::{collections::HashMap, ops::Range, path::Path};

#[derive(Default)]
pub(super) struct Program {
    pub text: String,
    /// By their names in the text.
    pub items: HashMap<String, Described>,
    /// Each item's bytes in the text, and its place in a source. Empty if the text is the source.
    pub origins: Vec<(Range<usize>, Place)>,
}

/// What is put right in the text, although naga would refuse it.
#[derive(Clone, Copy)]
pub(super) struct Leniency {
    /// Any extension may lack its `enable`, and not only wgpu's own.
    pub enables_any_extension: bool,
    /// An integer that passes between stages may lack `@interpolate(flat)`.
    pub makes_integers_flat: bool,
}

impl Program {
    pub fn plain(source: &Source) -> Self {
        let outline = Outline::of(&source.text);
        let items = Described::all(&outline).into_iter().map(|item| (item.name.clone(), item));
        let mut program = Self { items: items.collect(), ..Self::default() };
        if source.stretches.len() <= 1 {
            return Self { text: source.text.to_string(), ..program };
        }
        for bytes in outline.with_directives_first() {
            let start = program.text.len();
            program.text += &source.text[bytes.clone()];
            program.origins.push((start..program.text.len(), source.place(bytes)));
        }
        program
    }

    pub fn rust_name(&self, name: &str) -> String {
        self.items.get(name).map_or(name, |item| &item.name).into()
    }

    pub fn comment(&self, name: &str) -> Vec<String> {
        self.items.get(name).map_or(Vec::new(), |item| item.comment.clone())
    }

    /// Gives the text to naga. An error points into the user's files, of which `path` is the root.
    pub fn validated(
        &mut self,
        path: &str,
        leniency: Leniency,
    ) -> Result<(Module, ModuleInfo), String> {
        let module = self.parse(leniency).map_err(|error| {
            if self.origins.is_empty() {
                return error.emit_to_string_with_path(&self.text, path);
            }
            self.render(error.message(), error.labels(), error.notes().map(Into::into))
        })?;
        let info = Validator::new(ValidationFlags::all(), Capabilities::all()).validate(&module);
        if info.is_err() && leniency.makes_integers_flat {
            for byte in flat::places(&Outline::of(&self.text)).into_iter().rev() {
                self.replace(byte..byte, " @interpolate(flat)");
            }
            return self.validated(path, Leniency { makes_integers_flat: false, ..leniency });
        }
        let info = info.map_err(|error| {
            if self.origins.is_empty() {
                return error.emit_to_string_with_path(&self.text, path);
            }
            let labels = error.spans().map(|(span, label)| (*span, &**label));
            self.render(&error.to_string(), labels, messages::causes(error.as_inner()))
        })?;
        Ok((module, info))
    }

    /// Older versions of wgpu have some of its extensions without an `enable`, so that is added.
    fn parse(&mut self, leniency: Leniency) -> Result<Module, ParseError> {
        loop {
            let error = match naga::front::wgsl::parse_str(&self.text) {
                Ok(module) => return Ok(module),
                Err(error) => error,
            };
            let name = error.message().strip_suffix("` enable extension is not enabled");
            let name = name.and_then(|start| start.rsplit('`').next());
            let is_implied =
                |name: &&str| leniency.enables_any_extension || name.starts_with("wgpu_");
            let Some(name) = name.filter(is_implied) else { return Err(error) };
            // It goes on the first line, so that the others keep their numbers.
            let directive = format!("enable {name}; ");
            if self.text.starts_with(&directive) {
                return Err(error);
            }
            self.replace(0..0, &directive);
        }
    }

    /// Changes the text, and moves the origins along.
    pub fn replace(&mut self, old: Range<usize>, new: &str) {
        self.text.replace_range(old.clone(), new);
        let moved = |byte: usize| if byte < old.end { byte } else { byte + new.len() - old.len() };
        for (bytes, _) in &mut self.origins {
            *bytes = moved(bytes.start)..moved(bytes.end);
        }
    }

    fn render<'a>(
        &self,
        message: &str,
        labels: impl Iterator<Item = (Span, &'a str)>,
        notes: impl Iterator<Item = String>,
    ) -> String {
        let located = |(span, label): (Span, _)| Some((self.locate(span.to_range()?)?, label));
        messages::render(message, labels.filter_map(located), notes)
    }

    fn origin_of(&self, byte: usize) -> Option<&(Range<usize>, Place)> {
        self.origins[..self.origins.partition_point(|(bytes, _)| bytes.start <= byte)].last()
    }

    /// The file that a byte of a linked text came from.
    pub fn file_of(&self, byte: usize) -> Option<&Path> {
        let (region, Place { source, bytes }) = self.origin_of(byte)?;
        Some(source.file_and_line(bytes.end.min(bytes.start + byte - region.start)).0)
    }

    /// Where some bytes of a linked text came from.
    fn locate(&self, bytes: Range<usize>) -> Option<Place> {
        let (region, origin) = self.origin_of(bytes.start)?;
        let linked = Outline::of(&self.text[region.clone()]);
        let source = Outline::of(&origin.source.text[origin.bytes.clone()]);
        let pairs = common_tokens(&linked, &source);
        let bytes_of = |token: usize| linked.bytes(&(token..token + 1));
        let start =
            pairs.partition_point(|pair| region.start + bytes_of(pair.0).end <= bytes.start);
        let end = pairs.partition_point(|pair| region.start + bytes_of(pair.0).start < bytes.end);
        let tokens = match pairs[..start].last() {
            _ if start < end => pairs[start].1..pairs[end - 1].1 + 1,
            // What has no counterpart, such as a renamed import, follows the last token that has one.
            Some(&(_, before)) if before + 1 < source.len() => before + 1..before + 2,
            _ => return Some(origin.clone()),
        };
        let found = source.bytes(&tokens);
        Some(origin.source.place(origin.bytes.start + found.start..origin.bytes.start + found.end))
    }
}

/// The longest common subsequence, as pairs of indices. Linking removes and respells tokens, but
/// keeps their order.
fn common_tokens(left: &Outline<'_>, right: &Outline<'_>) -> Vec<(usize, usize)> {
    const LARGEST_TABLE: usize = 1 << 25;
    let [left, right] = [left, right].map(|side| side.words(0..side.len()).collect::<Vec<_>>());
    if left == right {
        return (0..left.len()).map(|at| (at, at)).collect();
    } else if left.len().saturating_mul(right.len()) > LARGEST_TABLE {
        return Vec::new();
    }
    let mut lengths = vec![vec![0_u16; right.len() + 1]; left.len() + 1];
    for a in (0..left.len()).rev() {
        for b in (0..right.len()).rev() {
            lengths[a][b] = match left[a] == right[b] {
                true => lengths[a + 1][b + 1] + 1,
                false => lengths[a + 1][b].max(lengths[a][b + 1]),
            };
        }
    }
    let mut pairs = Vec::new();
    let mut a = 0;
    let mut b = 0;
    while a < left.len() && b < right.len() {
        if left[a] == right[b] {
            pairs.push((a, b));
            (a, b) = (a + 1, b + 1);
        } else if lengths[a + 1][b] > lengths[a][b + 1] {
            a += 1;
        } else {
            b += 1;
        }
    }
    pairs
}
