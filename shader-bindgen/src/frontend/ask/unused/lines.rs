//! [`Unused`] as lines of a record.

use super::Unused;
use crate::model::{MatrixInput, VertexField, VertexParameter, vertex_format::Format};
use std::fmt;

/// Stands for the struct of a parameter that is none.
const NO_STRUCT: &str = "-";

impl Unused {
    /// Takes in one line. `None` if it is not one of these.
    pub fn read_line(&mut self, line: &str) -> Option<()> {
        match line.split(' ').collect::<Vec<_>>()[..] {
            ["parameter", entry, name, struct_name] => self.parameters.push(VertexParameter {
                entry: entry.into(),
                name: name.into(),
                struct_name: (struct_name != NO_STRUCT).then(|| struct_name.into()),
                fields: Vec::new(),
            }),
            [kind @ ("input" | "matrix" | "columns"), name, format, ref locations @ ..]
                if !locations.is_empty() =>
            {
                let &Format { scalar, lanes, .. } = Format::named(format)?;
                self.parameters.last_mut()?.fields.push(VertexField {
                    name: name.into(),
                    scalar,
                    lanes,
                    locations: locations.iter().map(|at| at.parse().ok()).collect::<Option<_>>()?,
                    component: 0,
                    matrix: match kind {
                        "matrix" => Some(MatrixInput::Vectors),
                        "columns" => Some(MatrixInput::SourceColumns),
                        _ => None,
                    },
                    comment: Vec::new(),
                });
            }
            ["resources", hex] => {
                let byte = |at| u8::from_str_radix(hex.get(at..at + 2)?, 16).ok();
                self.resources = Some((0..hex.len()).step_by(2).map(byte).collect::<Option<_>>()?);
            }
            _ => return None,
        }
        Some(())
    }
}

impl fmt::Display for Unused {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let word = |name: &str| name.replace(char::is_whitespace, "_");
        for VertexParameter { entry, name, struct_name, fields } in &self.parameters {
            let formats = fields.iter().map(|field| Format::exact(field.scalar, field.lanes));
            // No struct is generated of what has no format.
            let Some(formats) = formats.collect::<Option<Vec<_>>>() else { continue };
            let struct_name = word(struct_name.as_deref().unwrap_or(NO_STRUCT));
            writeln!(f, "parameter {} {} {struct_name}", word(entry), word(name))?;
            for (field, format) in fields.iter().zip(formats) {
                let kind = match field.matrix {
                    Some(MatrixInput::Vectors) => "matrix",
                    Some(MatrixInput::SourceColumns) => "columns",
                    None => "input",
                };
                write!(f, "{kind} {} {}", word(&field.name), format.name)?;
                field.locations.iter().try_for_each(|location| write!(f, " {location}"))?;
                writeln!(f)?;
            }
        }
        if let Some(spirv) = &self.resources {
            write!(f, "resources ")?;
            spirv.iter().try_for_each(|byte| write!(f, "{byte:02x}"))?;
            writeln!(f)?;
        }
        Ok(())
    }
}
