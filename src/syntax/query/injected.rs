//! Text that a grammar leaves as tokens, rewritten so that it can be parsed as code.

use std::ops::Range;
use std::sync::LazyLock;

use regex::Regex;
use tree_sitter::Tree;

pub type Parse<'a> = &'a mut dyn FnMut(&str) -> Option<Tree>;

/// Reads a macro's arguments or body as an expression or as statements. Every offset stays as it is in `code`.
pub fn parse_injected(code: &str, separator: Option<&str>, parse: Parse) -> Option<(String, Tree)> {
    let mut attempt = |code: String| parse(&code).map(|tree| (code, tree));
    if code.starts_with("#el") {
        let blanked = |line: &str| {
            if line.trim_start().starts_with('#') { " ".repeat(line.len() - 1) + "\n" } else { line.to_owned() }
        };
        return attempt(code.split_inclusive('\n').map(blanked).collect());
    }
    if let Some(bang) = code.find(['!', '(', '[', '{']).filter(|&at| code[..=at].ends_with("matches!")) {
        let read = as_match(code, bang).and_then(&mut attempt).filter(|(_, tree)| !tree.root_node().has_error());
        return read.or_else(|| attempt(format!("{} {};", &code[..bang], &code[bang + 1..])));
    }
    let inside = code.strip_prefix(['(', '[', '{']).and_then(|code| code.strip_suffix([')', ']', '}']));
    let Some((inside, separator)) = inside.zip(separator) else { return attempt(format!("{code}\n;")) };
    let inside = &without_labels(as_enums(without_sigils(inside)));
    let statements = || format!(" {}\n;", with_semicolons(inside, separator));
    if code.starts_with('{') {
        return attempt(statements());
    }
    let expression = attempt(format!("{code};"))?;
    if !expression.1.root_node().has_error() {
        return Some(expression);
    }
    // Error recovery weighs the length of names, so `a::B: C` would be read in a way that a rename can change.
    let bounds = inside.split_once(": ").filter(|(path, _)| path.contains("::") && !path.contains(['(', '{', '"']));
    let readings = [Some(statements()), bounds.map(|(path, bounds)| format!(" {path}; {bounds}\n;"))];
    for reading in readings.into_iter().flatten() {
        let other = attempt(reading)?;
        if !other.1.root_node().has_error() {
            return Some(other);
        }
    }
    Some(expression)
}

/// `matches!(value, pattern)` as a `match`, whose pattern can bind names.
fn as_match(code: &str, bang: usize) -> Option<String> {
    let inside = with_semicolons(code.get(bang + 2..code.len() - 1)?, ",");
    let comma = inside.bytes().zip(code[bang + 2..].bytes()).position(|(read, written)| read != written)?;
    let pattern = inside[comma + 1..].trim_end().trim_end_matches(';');
    Some(format!("{:1$}{2}{{{pattern} => 0}}", "match", bang + 2, &inside[..comma]))
}

/// What `bitflags!` takes, `struct A: u8 { const B = 1; }`, as an enum.
fn as_enums(code: String) -> String {
    static HEADER: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r"\b(struct) \w+ *(: *\w+)\s*\{").expect("the pattern is fixed"));
    static PART: LazyLock<Regex> = LazyLock::new(|| Regex::new(r"//.*|\bconst |[;}]").expect("the pattern is fixed"));
    let (mut result, mut at) = (code.clone(), 0);
    let mut put =
        |range: Range<usize>, text: &str| result.replace_range(range.clone(), &format!("{text:0$}", range.len()));
    while let Some(header) = HEADER.captures_at(&code, at) {
        for (group, text) in header.iter().skip(1).flatten().zip(["enum", ""]) {
            put(group.range(), text);
        }
        at = header.get(0).map_or(code.len(), |whole| whole.end());
        while let Some(part) = PART.find_at(&code, at) {
            at = part.end();
            match part.as_str() {
                "const " => put(part.range(), ""),
                ";" => put(part.range(), ","),
                "}" => break,
                _ => {}
            }
        }
    }
    result
}

/// Arguments that are all of the form `label: { items }` become their items, which belong to what is around the macro.
fn without_labels(code: String) -> String {
    let (mut result, mut at) = (code.clone(), 0);
    let mut blank = |range: Range<usize>| {
        let blanks: String = code[range.clone()].bytes().map(|byte| if byte == b'\n' { '\n' } else { ' ' }).collect();
        result.replace_range(range, &blanks);
    };
    while !code[at..].trim().is_empty() {
        let label = code[at..].trim_start().trim_start_matches(|it: char| it.is_ascii_alphanumeric() || it == '_');
        let Some(block) = label.strip_prefix(':').map(str::trim_start).filter(|it| it.starts_with('{')) else {
            return code;
        };
        let (open, mut depth) = (code.len() - block.len(), 0);
        let length = block.bytes().position(|byte| {
            depth += i32::from(byte == b'{') - i32::from(byte == b'}');
            depth == 0
        });
        let Some(close) = length.map(|length| open + length) else { return code };
        let end = code[close + 1..].trim_start().strip_prefix(',').map_or(close + 1, |rest| code.len() - rest.len());
        blank(at..open + 1);
        blank(close..end);
        at = end;
    }
    result
}

/// The grammar takes a macro's `$name` for an expression or a type, but not where an item is named or given generics.
fn without_sigils(code: &str) -> String {
    const KEYWORDS: [&str; 6] = ["struct ", "enum ", "trait ", "type ", "for ", "> "];
    let mut result = code.to_owned();
    for (at, _) in code.match_indices('$') {
        let after = &code[at + 1..];
        let is_name = after.starts_with(char::is_alphabetic) && !after.starts_with("crate");
        if is_name && KEYWORDS.iter().any(|keyword| code[..at].ends_with(keyword)) {
            result.replace_range(at..=at, "_");
        }
    }
    result
}

/// Replaces each `separator` that stands outside all brackets.
fn with_semicolons(code: &str, separator: &str) -> String {
    let (mut result, mut depth) = (code.to_owned(), 0_i32);
    for (at, byte) in code.bytes().enumerate() {
        depth += i32::from(matches!(byte, b'(' | b'[' | b'{')) - i32::from(matches!(byte, b')' | b']' | b'}'));
        if depth == 0 && code.as_bytes()[at..].starts_with(separator.as_bytes()) {
            result.replace_range(at..at + separator.len(), &format!("{:1$}", ";", separator.len()));
        }
    }
    result
}
