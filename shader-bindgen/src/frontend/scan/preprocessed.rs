//! Reading a module that is in doubt from the compiler's preprocessed text.

use super::{
    lex, parse,
    pieces::{self, Piece},
    preprocess::Expanded,
    sources::MOST_BYTES,
    syntax::Syntax,
    tokens::Token,
    types::{ModuleId, Place, ScannedTypes},
};
use std::{collections::HashMap, sync::Arc};

/// Replaces what a module declares by what the compiler's preprocessed text of it does. That has no
/// comments, and from slangc no file names, so both come from our own reading, by name. Returns why
/// the text could not be read.
pub(super) fn read_again(
    text: &str,
    module: ModuleId,
    expanded: &Expanded,
    types: &mut ScannedTypes,
    syntax: &Syntax,
) -> Option<String> {
    if text.len() > MOST_BYTES {
        return Some(format!("its macros expand to more than {} MiB", MOST_BYTES >> 20));
    }
    // A name is declared in the first file that has it.
    let mut first_files = HashMap::new();
    for run in expanded.runs.iter().filter(|run| run.place.module == module) {
        let (text, spans) = run.tokens(&expanded.files);
        for span in spans.iter().filter(|span| span.kind == lex::Kind::Word) {
            first_files.entry(&text[span.text.clone()]).or_insert(run.place.file);
        }
    }
    let spans = lex::lex(text, syntax);
    let mut tokens = Vec::new();
    let mut file = expanded.modules[module.0].file;
    for piece in pieces::split(text, &spans, syntax) {
        let Piece::Code(code) = piece else { continue };
        for span in &spans[code.tokens] {
            file = first_files.get(&text[span.text.clone()]).copied().unwrap_or(file);
            tokens.push(Token::new(text, span, file));
        }
    }
    let outline = parse::parse(tokens, Some(&types.declarations()), syntax);
    let cause =
        outline.fault.as_ref().map(|fault| format!("once it is preprocessed, {}", fault.cause));
    let places = (0..expanded.files.len()).map(|file| Place { file, module, mark: None });
    types.outlines.retain(|(_, places)| places[0].module != module);
    types.outlines.push((Arc::new(outline), places.collect()));
    cause
}
