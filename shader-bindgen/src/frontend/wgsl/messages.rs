//! Errors that point into the user's files, although naga reads the linked text.

use super::{
    outline::Outline,
    program::{Place, Program},
};
use std::ops::Range;

/// An error as naga's own are laid out.
pub(super) fn render<'a>(
    message: &str,
    labels: impl IntoIterator<Item = (Place, &'a str)>,
    notes: impl IntoIterator<Item = String>,
) -> String {
    let excerpts: String =
        labels.into_iter().map(|(place, label)| excerpt(&place, label)).collect();
    let notes: String = notes.into_iter().map(|note| format!("\n  = {note}")).collect();
    format!("error: {message}{excerpts}{notes}")
}

fn excerpt(Place { source, bytes }: &Place, label: &str) -> String {
    let text = &*source.text;
    let start =
        (0..=bytes.start.min(text.len())).rfind(|at| text.is_char_boundary(*at)).unwrap_or(0);
    let (before, after) = text.split_at(start);
    let (left, right) =
        (before.rsplit('\n').next().unwrap_or(""), after.lines().next().unwrap_or(""));
    let (line, column) = (before.matches('\n').count() + 1, left.chars().count());
    let width = right.char_indices().take_while(|(at, _)| *at < bytes.len()).count().max(1);
    let (path, indent, marks) = (source.path.display(), " ".repeat(column), "^".repeat(width));
    let pointer = format!("{indent}{marks} {label}");
    format!("\n  ┌─ {path}:{line}:{}\n  │ {left}{right}\n  │ {}", column + 1, pointer.trim_end())
}

/// Where some bytes of the linked text came from.
pub(super) fn locate(program: &Program, bytes: Range<usize>) -> Option<Place> {
    let (region, origin) = program.origins.iter().rfind(|(own, _)| own.start <= bytes.start)?;
    let linked = Outline::of(&program.text[region.clone()]);
    let source = Outline::of(&origin.source.text[origin.bytes.clone()]);
    let is_inside = |token: &usize| {
        let own = linked.bytes(&(*token..token + 1));
        region.start + own.end > bytes.start && region.start + own.start < bytes.end
    };
    let pairs = common_tokens(&linked, &source);
    let mut inside = pairs.iter().filter(|(token, _)| is_inside(token)).map(|(_, token)| *token);
    // What has no counterpart, such as a renamed import, lies after the last token that has one.
    let next = || {
        let ends_before =
            |token: usize| region.start + linked.bytes(&(token..token + 1)).end <= bytes.start;
        let before = pairs.iter().rfind(|(token, _)| ends_before(*token))?;
        Some(before.1 + 1).filter(|token| *token < source.len())
    };
    let Some(first) = inside.next().or_else(next) else { return Some(origin.clone()) };
    let found = source.bytes(&(first..inside.next_back().unwrap_or(first) + 1));
    let bytes = origin.bytes.start + found.start..origin.bytes.start + found.end;
    Some(Place { source: origin.source.clone(), bytes })
}

/// The longest common subsequence, as pairs of indices. Linking removes and respells tokens, but
/// keeps their order.
fn common_tokens(left: &Outline<'_>, right: &Outline<'_>) -> Vec<(usize, usize)> {
    const LARGEST_TABLE: usize = 1 << 25;
    let [left, right] = [left, right].map(|own| own.words(0..own.len()).collect::<Vec<_>>());
    if left.len().saturating_mul(right.len()) > LARGEST_TABLE {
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
    let (mut pairs, mut a, mut b) = (Vec::new(), 0, 0);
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
