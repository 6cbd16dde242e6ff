//! Reading which files a compiler says it read.

use std::path::{Path, PathBuf};

/// The files in a Makefile rule as glslang and slangc write it.
pub(super) fn in_escaped_rule(rule: &str) -> Vec<PathBuf> {
    let mut names = vec![String::new()];
    let mut characters = rule.chars().peekable();
    while let Some(character) = characters.next() {
        let escaped = match character {
            '\\' => characters.next_if(|next| " :#[]\\".contains(*next)),
            '$' => characters.next_if_eq(&'$'),
            _ => None,
        };
        match names.last_mut() {
            Some(name) if !character.is_ascii_whitespace() => {
                name.push(escaped.unwrap_or(character));
            }
            _ => names.push(String::new()),
        }
    }
    let after_target = names.iter().skip_while(|name| !name.ends_with(':')).skip(1);
    after_target.filter(|name| !matches!(name.as_str(), "" | "\\")).map(PathBuf::from).collect()
}

/// The files in a rule as glslc writes it. It escapes nothing, so the disk decides which spaces
/// lie within a name.
pub(super) fn in_unescaped_rule(rule: &str, exists: impl Fn(&Path) -> bool) -> Vec<PathBuf> {
    const MOST_SPACES: usize = 32;
    let list = rule.split_once(": ").map_or("", |(_, list)| list);
    let words: Vec<_> = list.trim_end().split(' ').collect();
    let mut rest = &words[..];
    let mut files = Vec::new();
    while !rest.is_empty() {
        let path = |count: usize| PathBuf::from(rest[..count].join(" "));
        let count = (1..=rest.len().min(MOST_SPACES)).find(|count| exists(&path(*count)));
        files.extend(count.map(path));
        rest = &rest[count.unwrap_or(1)..];
    }
    files
}

/// For `#line 12 "path"`, the part before the quotes and the text between them.
pub(super) fn line_mark(line: &str) -> Option<(&str, &str)> {
    let (start, quoted) =
        line.trim_start().starts_with("#line ").then(|| line.split_once('"'))??;
    Some((start, quoted.trim_end().strip_suffix('"')?))
}

/// A path from DXC's marks, which spell it as C does: `\\`, and `\303` for each byte beyond ASCII.
pub(super) fn without_c_escapes(text: &str) -> String {
    let mut bytes = Vec::new();
    let mut rest = text;
    while let Some((plain, escape)) = rest.split_once('\\') {
        bytes.extend(plain.bytes());
        let octal = escape.get(..3).and_then(|digits| u8::from_str_radix(digits, 8).ok());
        rest = match (octal, escape.strip_prefix('\\')) {
            (Some(byte), _) => {
                bytes.push(byte);
                &escape[3..]
            }
            (None, Some(after)) => {
                bytes.push(b'/');
                after
            }
            (None, None) => escape,
        };
    }
    bytes.extend(rest.bytes());
    String::from_utf8_lossy(&bytes).into()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_compiler_has_its_own_escapes() {
        let files = ["a b/x.frag", "C:\\[é]/#1$$.h"].map(PathBuf::from);
        let escaped = "C\\:/o\\ p: a\\ b/x.frag \\\r\n C\\:\\\\\\[é\\]/\\#1$$$$.h\r\n";
        assert_eq!(in_escaped_rule(escaped), files);
        let exists = |path: &Path| files.iter().any(|file| file == path);
        assert_eq!(in_unescaped_rule("C:/o: a b/x.frag C:\\[é]/#1$$.h\n", exists), files);

        let (start, path) = line_mark(r#"#line 1 "./\303\251\\101.h""#).unwrap();
        assert_eq!((start, &*without_c_escapes(path)), ("#line 1 ", "./é/101.h"));
    }
}
