//! The names that a format string of Rust takes from the code around it: `{name}`, `{:width$}`.

use std::ops::Range;

use super::spelled::Made;
use super::{Capture, Op, Tag};
use crate::text::Span;

/// `arguments` are those of a formatting macro, with their brackets.
pub(super) fn names(text: &str, arguments: Span) -> Made {
    let written = text.get(arguments.range()).unwrap_or_default();
    let before = text.get(..arguments.start as usize).unwrap_or_default();
    let compared = if before.ends_with("_eq!") || before.ends_with("_ne!") { 2 } else { 0 };
    let has_braces = written.get(1..).is_some_and(|inside| inside.contains('{'));
    let Some((string, is_raw)) = has_braces.then(|| format_string(written, compared)).flatten() else {
        return Made::new();
    };
    let start = arguments.start as usize + string.start;
    let named = |name: Range<usize>| {
        vec![Capture { tag: Tag::Expr(Op::Name), span: Span::from(start + name.start..start + name.end) }]
    };
    placeholders(written.get(string).unwrap_or_default(), is_raw).into_iter().map(named).collect()
}

/// The content of the first string that is an argument by itself, after `skipped` others, and whether it is raw.
fn format_string(arguments: &str, skipped: usize) -> Option<(Range<usize>, bool)> {
    let bytes = arguments.as_bytes();
    let (mut at, mut depth, mut index, mut starts_argument) = (1, 0_i32, 0, true);
    while let Some(&byte) = bytes.get(at) {
        let rest = &bytes[at..];
        let find = |end: &[u8], from: usize| Some(from + memchr::memmem::find(bytes.get(from..)?, end)?);
        if let Some(closer) = [("//", "\n"), ("/*", "*/")].iter().find(|it| rest.starts_with(it.0.as_bytes())) {
            at = find(closer.1.as_bytes(), at + 2)? + closer.1.len();
            continue;
        }
        let hashes = if byte == b'r' { rest[1..].iter().take_while(|&&it| it == b'#').count() } else { 0 };
        let is_raw = byte == b'r' && rest.get(1 + hashes) == Some(&b'"');
        if is_raw || byte == b'"' {
            let start = at + 1 + usize::from(is_raw) + hashes;
            let end = if is_raw {
                find(format!("\"{}", "#".repeat(hashes)).as_bytes(), start)
            } else {
                closing(bytes, start)
            }?;
            at = end + hashes;
            let is_alone = || !arguments[at + 1..].trim_start().starts_with(['.', '=', '!']);
            if depth == 0 && starts_argument && index >= skipped && is_alone() {
                return Some((start..end, is_raw));
            }
        }
        match rest {
            [b'\'', b'\\', _, ..] => at = find(b"'", at + 3)?,
            [b'\'', _, b'\'', ..] => at += 2,
            [b'(' | b'[' | b'{', ..] => depth += 1,
            [b')' | b']' | b'}', ..] => depth -= 1,
            _ => {}
        }
        let separates = byte == b',' && depth == 0;
        index += usize::from(separates);
        starts_argument = separates || starts_argument && byte.is_ascii_whitespace();
        at += 1;
    }
    None
}

fn closing(bytes: &[u8], mut at: usize) -> Option<usize> {
    while *bytes.get(at)? != b'"' {
        at += 1 + usize::from(bytes[at] == b'\\');
    }
    Some(at)
}

fn placeholders(string: &str, is_raw: bool) -> Vec<Range<usize>> {
    let is_letter = |it: char| it.is_alphanumeric() || it == '_';
    let (mut names, mut at) = (Vec::new(), 0);
    while let Some(open) = string[at..].find('{').map(|found| at + found) {
        at = open + 1;
        if string[at..].starts_with('{') {
            at += 1;
            continue;
        }
        let Some(end) = string[at..].find('}').map(|found| at + found) else { break };
        if is_raw || !string[..open].ends_with("\\u") {
            names.push(at..end - string[at..end].trim_start_matches(is_letter).len());
            let counts = string[at..end].match_indices('$').map(|(sign, _)| at + sign);
            names.extend(counts.map(|sign| {
                // A zero before a width pads it.
                let word = &string[string[..sign].trim_end_matches(is_letter).len()..sign];
                sign - word.trim_start_matches('0').len()..sign
            }));
        }
        at = end;
    }
    names.retain(|name| {
        let name = &string[name.clone()];
        name.starts_with(|it: char| it.is_alphabetic() || it == '_') && name != "self"
    });
    names
}
