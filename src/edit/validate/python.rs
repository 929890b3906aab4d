//! Python's rules of indentation, which its tree-sitter grammar does not enforce.

use crate::edit::lines;

/// The offset of the first line that Python would reject for its indentation, and why.
pub fn indentation_error(text: &str) -> Option<(usize, &'static str)> {
    // Python measures twice, with tabs of 8 and of 1, and both must agree.
    let mut levels = vec![(0, 0)];
    let (mut at, mut open_header) = (0, None);
    while at < text.len() {
        let indent = lines::indentation(&text[at..]);
        let (end, last) = logical_line(text.as_bytes(), at + indent.len());
        if last != 0 {
            let columns = indent.bytes().fold((0, 0), |(wide, narrow), byte| match byte {
                b'\t' => (wide / 8 * 8 + 8, narrow + 1),
                b'\x0c' => (0, 0),
                _ => (wide + 1, narrow + 1),
            });
            let outer = levels[levels.len() - 1];
            match (columns.0 > outer.0, open_header) {
                (true, Some(_)) if columns.1 > outer.1 => levels.push(columns),
                (true, Some(_)) => return Some((at, "inconsistent use of tabs and spaces")),
                (true, None) => return Some((at, "unexpected indent")),
                (false, Some(header)) => return Some((header, "expected an indented block after this")),
                (false, None) => {
                    levels.retain(|level| level.0 <= columns.0);
                    match levels[levels.len() - 1] {
                        level if level == columns => {}
                        level if level.0 == columns.0 => return Some((at, "inconsistent use of tabs and spaces")),
                        _ => return Some((at, "unindent does not match any outer level")),
                    }
                }
            }
            open_header = (last == b':').then_some(at);
        }
        at = end;
    }
    open_header.map(|header| (header, "expected an indented block after this"))
}

/// Where the next logical line starts, and the last byte of code in this one: zero if it has none.
fn logical_line(bytes: &[u8], mut at: usize) -> (usize, u8) {
    let (mut depth, mut last) = (0usize, 0);
    while let Some(&byte) = bytes.get(at) {
        at += 1;
        match byte {
            b'\n' if depth == 0 => break,
            b'#' => at += memchr::memchr(b'\n', &bytes[at..]).unwrap_or(bytes.len() - at),
            b'\\' => at += if bytes[at..].starts_with(b"\r\n") { 2 } else { 1 },
            _ if byte.is_ascii_whitespace() => {}
            _ => {
                match byte {
                    b'(' | b'[' | b'{' => depth += 1,
                    b')' | b']' | b'}' => depth = depth.saturating_sub(1),
                    b'"' | b'\'' => at = end_of_string(bytes, at - 1, 0),
                    _ => {}
                }
                last = byte;
            }
        }
    }
    (at.min(bytes.len()), last)
}

fn end_of_string(bytes: &[u8], start: usize, nesting: usize) -> usize {
    const MAX_NESTING: usize = 16;
    let prefix = bytes[..start].iter().rev().take_while(|byte| byte.is_ascii_alphanumeric()).take(3);
    let prefix: Vec<u8> = prefix.map(u8::to_ascii_lowercase).collect();
    let interpolates = nesting < MAX_NESTING && matches!(&prefix[..], b"f" | b"t" | b"fr" | b"rf" | b"tr" | b"rt");
    let triple = [bytes[start]; 3];
    let quote = if bytes[start..].starts_with(&triple) { &triple[..] } else { &triple[..1] };
    let (mut at, mut fields) = (start + quote.len(), 0usize);
    while let Some(&byte) = bytes.get(at) {
        let rest = &bytes[at..];
        at += match byte {
            b'\\' if rest.starts_with(b"\\\r\n") => 3,
            b'\\' if !rest.starts_with(b"\\{") => 2,
            // After `:` a quote can be a fill character, as in `{x:'>9}`.
            b'"' | b'\'' if fields > 0 && !matches!(rest.get(1), Some(b'<' | b'>' | b'^') if bytes[at - 1] == b':') => {
                end_of_string(bytes, at, nesting + 1) - at
            }
            _ if fields == 0 && rest.starts_with(quote) => return at + quote.len(),
            b'\n' if fields == 0 && quote.len() == 1 => return at,
            b'{' if fields == 0 && rest.starts_with(b"{{") => 2,
            b'{' | b'}' if interpolates => {
                fields = if byte == b'{' { fields + 1 } else { fields.saturating_sub(1) };
                1
            }
            _ => 1,
        };
    }
    bytes.len()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn agrees_with_python() {
        for valid in [
            "if a:  # b\n\n  # c\n    x = (1,\n2)\n    y = '''\n z:\n'''\nelse: pass\n",
            "x = 1 + \\\r\n      2\r\nd = {1:\n  2}\n",
            "s = f'{a[\"(\"]:{w}} {{' f\"{b[\"#\"]}\"\nif s:\n\tpass",
        ] {
            assert_eq!(indentation_error(valid), None, "{valid}");
        }
        for (broken, offset) in [
            ("a\n  b\n", 2),
            ("if a:\nb\n", 0),
            ("a\ndef f():\n", 2),
            ("if a:\n    b\n  c\n", 12),
            ("if a:\n\tb\n        c\n", 9),
        ] {
            assert_eq!(indentation_error(broken).map(|(offset, _)| offset), Some(offset), "{broken}");
        }
    }
}
