//! `layout`: each block as rows of 16 bytes.

use super::{advice::print_advice, blocks::blocks, style::Style};
use crate::diagnostics::printable;
use spirv_reflect_core::{Module, TypeId, TypeKind};
use std::{
    collections::HashMap,
    io::{self, Write},
};

const ROW: u64 = 16;
/// Characters for each byte of a row.
const ZOOM: usize = 4;
/// A block's map stops here; `--walk` does not.
const MOST_PIECES: usize = 512;

/// Bytes that hold one scalar, vector or pointer.
struct Piece {
    label: String,
    start: u64,
    end: u64,
    /// It stands for many elements, on one line.
    is_summary: bool,
}

/// For each type, the bytes that hold data.
fn data_bytes(module: &Module<'_>) -> HashMap<TypeId, u64> {
    let mut bytes: HashMap<TypeId, u64> = HashMap::new();
    for (id, ty) in module.types() {
        let covered = match &ty.kind {
            TypeKind::Matrix(m) => {
                u64::from(m.columns) * u64::from(m.rows) * u64::from(m.scalar.size())
            }
            TypeKind::Array(array) => {
                bytes[&array.element].saturating_mul(array.length.get().unwrap_or(0).into())
            }
            TypeKind::Struct(found) => found
                .members
                .iter()
                .fold(0, |sum: u64, member| sum.saturating_add(bytes[&member.ty])),
            _ => ty.size.map_or(0, u64::from),
        };
        bytes.insert(id, covered);
    }
    bytes
}

struct Mapper<'a> {
    module: &'a Module<'a>,
    pieces: Vec<Piece>,
    /// Ends the search through types that hold no bytes.
    steps_left: usize,
}

impl Mapper<'_> {
    fn add(&mut self, label: String, ty: TypeId, start: u64) {
        if self.pieces.len() > MOST_PIECES || self.steps_left == 0 {
            return;
        }
        self.steps_left -= 1;
        let size = self.module[ty].size.map_or(0, u64::from);
        match &self.module[ty].kind {
            TypeKind::Struct(found) => {
                let mut members: Vec<_> = found.members.iter().enumerate().collect();
                members.sort_by_key(|(_, member)| member.offset);
                for (index, member) in members {
                    let name = if member.name.is_empty() {
                        index.to_string()
                    } else {
                        printable(&member.name)
                    };
                    let label = if label.is_empty() { name } else { format!("{label}.{name}") };
                    self.add(label, member.ty, start + member.offset.map_or(0, u64::from));
                }
            }
            TypeKind::Array(array) => {
                let stride = array.stride.map_or(0, u64::from);
                let length = array.length.get().map(u64::from);
                for index in 0..length.unwrap_or(1) {
                    match length {
                        // A long array shows its first two elements and its last.
                        Some(length) if length > 8 && index == 2 => {
                            let label_of_rest = format!("{label}[2] to {label}[{}]", length - 2);
                            let last = length - 1;
                            self.pieces.push(Piece {
                                label: label_of_rest,
                                start: start + 2 * stride,
                                end: start + last * stride,
                                is_summary: true,
                            });
                            return self.add(
                                format!("{label}[{last}]"),
                                array.element,
                                start + last * stride,
                            );
                        }
                        _ => self.add(
                            format!("{label}[{index}]"),
                            array.element,
                            start + index * stride,
                        ),
                    }
                }
                if length.is_none() {
                    let label = format!("more of {label}, {stride} bytes apart");
                    self.pieces.push(Piece {
                        label,
                        start: start + stride,
                        end: start + stride,
                        is_summary: true,
                    });
                }
            }
            TypeKind::Matrix(matrix) => {
                let (count, vector) = matrix.stored_vectors();
                for index in 0..u64::from(count.min(16)) {
                    let start = start + index * matrix.stride.map_or(0, u64::from);
                    let label = format!(
                        "{label} {} {index}",
                        if matrix.row_major { "row" } else { "column" }
                    );
                    self.pieces.push(Piece {
                        label,
                        start,
                        end: start + u64::from(vector.lanes * vector.scalar.size()),
                        is_summary: false,
                    });
                }
            }
            _ => self.pieces.push(Piece { label, start, end: start + size, is_summary: false }),
        }
    }
}

pub fn print(module: &Module<'_>, style: Style, out: &mut dyn Write) -> io::Result<()> {
    let all = blocks(module);
    let data = data_bytes(module);
    if all.is_empty() {
        writeln!(out, "The module has no blocks.")?;
    }
    for (index, block) in all.iter().enumerate() {
        writeln!(out, "{}{}", if index == 0 { "" } else { "\n" }, style.bold(&block.title))?;
        let Some(end) = module[block.ty].size.map(u64::from) else {
            writeln!(out, "  The module gives no layout for it.")?;
            continue;
        };
        let mut mapper = Mapper { module, pieces: Vec::new(), steps_left: 16 * MOST_PIECES };
        mapper.add(String::new(), block.ty, 0);
        print_rows(&mapper.pieces, block.start, style, out)?;
        if mapper.pieces.len() > MOST_PIECES || mapper.steps_left == 0 {
            writeln!(out, "  ... `--walk` lists the rest")?;
        }
        let size = end - block.start;
        writeln!(
            out,
            "  size: {size} bytes, {} of them wasted as padding",
            size.saturating_sub(data[&block.ty])
        )?;
        print_advice(module, block, out)?;
    }
    Ok(())
}

fn print_rows(pieces: &[Piece], start: u64, style: Style, out: &mut dyn Write) -> io::Result<()> {
    let padding = |bytes: u64| style.yellow(&".".repeat(bytes as usize * ZOOM));
    // The first byte not yet drawn, and the row that it is in.
    let mut at = start - start % ROW;
    let mut row = String::new();
    let end_row = |at: &mut u64, row: &mut String, out: &mut dyn Write| {
        if *at % ROW != 0 || !row.is_empty() {
            let next = at.next_multiple_of(ROW);
            writeln!(out, "{:>8}  {row}{}", next - ROW, padding(next - *at))?;
            (*at, *row) = (next, String::new());
        }
        io::Result::Ok(())
    };
    for (index, piece) in pieces.iter().enumerate() {
        if piece.is_summary || piece.start < at {
            end_row(&mut at, &mut row, out)?;
            writeln!(
                out,
                "{:>8}  {}{}",
                piece.start,
                piece.label,
                if piece.is_summary { "" } else { " (overlaps)" }
            )?;
            if piece.is_summary {
                (at, row) = (piece.end, " ".repeat((piece.end % ROW) as usize * ZOOM));
                (at, row) = if piece.end == piece.start {
                    (piece.end - piece.end % ROW, String::new())
                } else {
                    (at, row)
                };
            }
            continue;
        }
        if piece.start / ROW > at / ROW {
            end_row(&mut at, &mut row, out)?;
            let gap = piece.start - piece.start % ROW - at;
            if gap > 0 {
                writeln!(out, "{at:>8}  {}", style.yellow(&format!("{gap} bytes of padding")))?;
            }
            at += gap;
        }
        row += &if piece.start > at { padding(piece.start - at) } else { String::new() };
        at = piece.start;
        while at < piece.end.min(piece.start + 4 * ROW) {
            let bytes = (piece.end - at).min(ROW - at % ROW);
            let width = bytes as usize * ZOOM - 2;
            // The end of a path tells most.
            let label: String = piece
                .label
                .chars()
                .skip(piece.label.chars().count().saturating_sub(width))
                .collect();
            row += &style.numbered(index, &format!("[{label:width$}]"));
            at += bytes;
            if at % ROW == 0 {
                end_row(&mut at, &mut row, out)?;
            }
        }
    }
    end_row(&mut at, &mut row, out)
}
