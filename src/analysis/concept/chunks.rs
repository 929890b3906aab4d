//! Cuts text that has no symbols into chunks, at the lines that look like a definition or a heading.

use std::sync::LazyLock;

use regex::Regex;

use crate::text::Span;

/// A chunk without a name ends at the first blank line after this many.
const USUAL_LINES: usize = 40;
const MAX_LINES: usize = 150;
const MAX_HEADING_BYTES: usize = 200;

const TYPE_KEYWORDS: &[&str] =
    &["class", "struct", "enum", "trait", "interface", "module", "defmodule", "object", "protocol", "record", "type"];
const FUNCTION_KEYWORDS: &[&str] = &["def", "defp", "defmacro", "fn", "fun", "func", "function", "sub", "proc"];
const STATEMENT_KEYWORDS: &[&str] = &[
    "if", "else", "elif", "elseif", "for", "foreach", "while", "switch", "when", "case", "catch", "return", "throw",
    "new", "await", "using", "lock", "guard", "import", "friend",
];

/// `Type name(arguments) {`, as the C family and the shells write a function.
static SIGNATURE: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"(?-u)^((?:[\w:<>\[\]*&,?]+\s+){0,6})[*&]?([A-Za-z_][\w:]*)\s*\((?u:[^;])*[){](?:\s*[a-z]+)*$")
        .expect("the pattern is fixed")
});

#[derive(Clone, Copy, PartialEq)]
pub enum Style {
    Code,
    Markdown,
    /// Nothing in it is taken for a definition.
    Plain,
}

#[derive(Clone, Copy)]
pub struct Heading {
    pub name: Span,
    pub line: Span,
    pub is_type: bool,
}

pub struct Chunk {
    pub span: Span,
    pub heading: Option<Heading>,
}

/// Covers all of `within`.
pub fn cut(text: &str, within: Span, style: Style) -> Vec<Chunk> {
    let span_of = |part: &str| {
        let start = part.as_ptr().addr() - text.as_ptr().addr();
        Span::from(start..start + part.len())
    };
    let mut chunks = Vec::new();
    let (mut start, mut lines, mut heading) = (within.start, 0, None);
    // The comments and attributes above a definition belong to it.
    let mut paragraph_start = start;
    let mut is_fenced = false;
    for whole_line in text.get(within.range()).unwrap_or_default().split_inclusive('\n') {
        let (line, place) = (whole_line.trim(), span_of(whole_line));
        is_fenced ^= line.starts_with("```");
        let named = match style {
            _ if line.len() > MAX_HEADING_BYTES => None,
            Style::Code => definition(line),
            Style::Markdown if !is_fenced => {
                line.strip_prefix('#').map(|it| (it.trim_start_matches(['#', ' ']), false))
            }
            _ => None,
        };
        let is_full = lines >= MAX_LINES || (lines >= USUAL_LINES && line.is_empty() && heading.is_none());
        if named.is_some() || is_full {
            let end = if named.is_some() && style == Style::Code { paragraph_start } else { place.start };
            if end > start {
                chunks.push(Chunk { span: Span { start, end }, heading });
            }
            (start, lines, paragraph_start) = (end, 0, end);
            heading = named.map(|(name, is_type)| Heading { name: span_of(name), line: place, is_type });
        }
        lines += 1;
        if line.is_empty() || named.is_some() || line.ends_with(['{', '}', ';']) || line == "end" {
            paragraph_start = place.end;
        }
    }
    chunks.push(Chunk { span: Span { start, end: within.end }, heading });
    chunks
}

/// The name that a line defines, and whether it is a type's.
fn definition(line: &str) -> Option<(&str, bool)> {
    let first = line.split(|letter: char| !letter.is_ascii_alphanumeric()).next()?;
    if first.is_empty() || line.ends_with(';') || STATEMENT_KEYWORDS.contains(&first) {
        return None;
    }
    let mut words = line.split_whitespace().take(6);
    while let Some(word) = words.next().filter(|word| word.bytes().all(|byte| byte.is_ascii_lowercase())) {
        let is_type = TYPE_KEYWORDS.contains(&word);
        if is_type || FUNCTION_KEYWORDS.contains(&word) {
            let named = words.find(|word| !TYPE_KEYWORDS.contains(word))?;
            let end = named.find(|letter: char| !letter.is_alphanumeric() && !"_.:".contains(letter));
            return last_name(&named[..end.unwrap_or(named.len())]).map(|name| (name, is_type));
        }
    }
    let found = line.contains('(').then(|| SIGNATURE.captures(line))??;
    let is_call = found[1].is_empty() && !line.ends_with('{');
    last_name(found.get(2)?.as_str()).filter(|_| !is_call).map(|name| (name, false))
}

fn last_name(qualified: &str) -> Option<&str> {
    qualified.rsplit(['.', ':']).find(|name| !name.is_empty())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn finds_definitions_and_not_statements() {
        for (line, name) in [
            ("public sealed class Retry<T> : Policy", Some("Retry")),
            ("enum class Level {", Some("Level")),
            ("def self.parse(text)", Some("parse")),
            ("local function M.open(path)", Some("open")),
            ("take_lock() {", Some("take_lock")),
            ("static std::string Reader::next(int n) const", Some("next")),
            ("if (ready(x)) {", None),
            ("take_lock(path)", None),
            ("class Later;", None),
            ("// the class Foo does it", None),
        ] {
            assert_eq!(definition(line).map(|(name, _)| name), name, "{line}");
        }
    }

    #[test]
    fn chunks_cover_any_text() {
        let parts = ["\n", "\r\n", "def f", "# é", "g() {", "}", " ", "```", "class"];
        let mut random = fastrand::Rng::with_seed(3);
        for round in 0..600 {
            let text: String = (0..random.usize(..400)).map(|_| parts[random.usize(..parts.len())]).collect();
            let chunks = cut(&text, (0..text.len()).into(), [Style::Code, Style::Markdown, Style::Plain][round % 3]);
            assert_eq!(chunks.iter().map(|chunk| &text[chunk.span.range()]).collect::<String>(), text);
        }
    }
}
