//! Renaming entry functions in WGSL text.

use super::outline::Outline;

/// Gives each function of a pair's first name the second. Nothing can call an entry function, so
/// only its declaration changes. The error is a second name that the text has another use for.
pub(crate) fn rename_functions<'n>(
    text: &str,
    names: &[(&str, &'n str)],
) -> Result<String, &'n str> {
    let outline = Outline::of(text);
    let mut edits = Vec::new();
    for &(from, to) in names {
        let Some(at) = outline.item_named(from).and_then(|item| item.name) else { continue };
        let is_declared = outline.item_named(to).is_some() && names.iter().all(|pair| pair.0 != to);
        // The declaration would hide a built-in function.
        let is_called = (0..outline.len()).any(|index| {
            (outline.token(index), outline.token(index + 1)) == (to, "(")
                && !matches!(outline.before(index, 1), "fn" | "@")
        });
        if is_declared || is_called {
            return Err(to);
        }
        edits.push((outline.bytes(&(at..at + 1)), to));
    }
    edits.sort_by_key(|(bytes, _)| bytes.start);
    let mut renamed = text.to_string();
    for (bytes, name) in edits.into_iter().rev() {
        renamed.replace_range(bytes, name);
    }
    Ok(renamed)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_declarations_change_and_no_name_is_hidden() {
        let text = "@vertex fn a() { step(0, 1); } /* a */ @fragment fn b() {} fn helper() {}";
        assert_eq!(
            rename_functions(text, &[("b", "a"), ("a", "vertex")]).unwrap(),
            "@vertex fn vertex() { step(0, 1); } /* a */ @fragment fn a() {} fn helper() {}"
        );
        for taken in ["helper", "step", "b"] {
            assert_eq!(rename_functions(text, &[("a", taken)]), Err(taken));
        }
    }
}
