//! Source code as an outline. It goes by keywords and indentation, since output comes with no file name to pick a
//! grammar by, and a digest must not depend on a parser that can hang.

use super::{Input, fitting};
use crate::digest::{relevance, shorten, terminal};
use crate::text::margin;

const SAMPLED_LINES: usize = 400;

pub fn digest(input: &Input) -> Option<String> {
    if !is_source_code(input.text) {
        return None;
    }
    if input.text.len() <= (input.content_room() * 3 / 2).min(input.room.most) {
        return Some(input.text.to_owned());
    }
    let code: Vec<&str> = input.texts().map(without_number).collect();
    let indent = |at: usize| margin(code[at]).len();
    let is_outlined = |at: &usize| {
        let line = code[*at].trim();
        is_definition(line) || (indent(*at) <= 4 && is_signature(line)) || (indent(*at) == 0 && is_constant(line))
    };
    let mut outline: Vec<usize> = (0..code.len()).filter(is_outlined).collect();
    outline.sort_by_key(|&at| indent(at));
    let asked = relevance::nearest(input.query, &code).into_iter().take(8);
    let around = asked.flat_map(|at| at.saturating_sub(2)..code.len().min(at + 3));
    let text = |at: usize| {
        let own_number =
            input.lines[at].text[..input.lines[at].text.len() - code[at].len()].trim().trim_end_matches('→');
        let number = if own_number.is_empty() { input.lines[at].number.to_string() } else { own_number.to_owned() };
        format!("{number} {}", shorten::line(code[at].trim_end_matches([' ', '{']), 140))
    };
    let shown = fitting(
        around.chain(outline.iter().copied()),
        |at| text(at).len() + 1,
        input.content_room().saturating_sub(120),
    );
    let unlisted = outline.iter().filter(|at| shown.binary_search(at).is_err()).count();
    let more = if unlisted > 0 { format!(" and {unlisted} more definitions") } else { String::new() };
    let closing = format!("[outline of {} lines; left out the bodies{more}]", code.len());
    (!shown.is_empty()).then(|| shown.into_iter().map(text).chain([closing]).collect::<Vec<_>>().join("\n"))
}

/// Whether a trimmed line opens a function or a type.
pub fn is_definition(line: &str) -> bool {
    const MODIFIERS: [&str; 13] = [
        "pub",
        "pub(crate)",
        "pub(super)",
        "export",
        "default",
        "async",
        "unsafe",
        "public",
        "private",
        "protected",
        "static",
        "abstract",
        "final",
    ];
    const KEYWORDS: [&str; 14] = [
        "def",
        "class",
        "fn",
        "func",
        "function",
        "struct",
        "enum",
        "trait",
        "impl",
        "interface",
        "type",
        "module",
        "typedef",
        "macro_rules!",
    ];
    let mut words = line.split([' ', '<']).skip_while(|word| MODIFIERS.contains(word));
    let is_keyword = words.next().is_some_and(|word| KEYWORDS.contains(&word));
    let is_named = words.next().is_some_and(|name| name.starts_with(|c: char| c.is_alphabetic() || "_('".contains(c)));
    (is_keyword && is_named && !(line.starts_with("struct ") && line.ends_with(';') && line.matches(' ').count() > 1))
        || line.starts_with("export const ")
}

/// A function or method in the languages that give it no keyword.
fn is_signature(line: &str) -> bool {
    const CONTROL: [&str; 10] = ["if", "for", "while", "switch", "catch", "else", "match", "return", "with", "elif"];
    let Some((start, _)) = line.split_once('(') else { return false };
    let is_plain = |c: char| c.is_alphanumeric() || "_ *<>[],:&".contains(c);
    start.chars().all(is_plain)
        && start.split(' ').next().is_some_and(|first| !first.is_empty() && !CONTROL.contains(&first))
        && (line.ends_with('{') || (start.contains(' ') && line.ends_with([')', '(', ',']) && !start.contains(':')))
}

fn is_constant(line: &str) -> bool {
    let name = line.split_once(" = ").and_then(|(start, _)| start.split(':').next()?.rsplit(' ').next());
    line.starts_with("#define ") || name.is_some_and(|name| name.len() > 1 && !name.contains(char::is_lowercase))
}

/// Whether `text` is mostly source code, with or without line numbers in front.
pub fn is_source_code(text: &str) -> bool {
    let (mut lines, mut code, mut declarations, mut hits) = (0, 0, 0, 0);
    for line in text.lines().filter(|line| !line.trim().is_empty()).take(SAMPLED_LINES) {
        let line = terminal::plain(crate::text::prefix(line, 400));
        let line = without_number(&line).trim();
        if line.is_empty()
            || ["//", "/*", "* ", "*/", "# "].iter().any(|comment| line.starts_with(comment))
            || line == "*"
        {
            continue;
        }
        let declares = is_declaration(line);
        let is_hit = line.split(' ').next().is_some_and(|first| {
            first.contains(['/', '.'])
                && first.trim_end_matches(':').contains(':')
                && !first.contains(['(', '"', '['])
                && !first.contains("::")
        });
        lines += 1;
        hits += usize::from(is_hit);
        declarations += usize::from(declares);
        code += usize::from(!is_hit && (declares || is_statement(line)));
    }
    // A report that quotes source also names places in it.
    declarations >= 2 && code * 2 > lines && hits * 25 < lines
}

/// Without the number that `cat -n` and agents' file readers put in front.
fn without_number(line: &str) -> &str {
    let rest = line.trim_start().trim_start_matches(|c: char| c.is_ascii_digit());
    rest.strip_prefix(['\t', '→']).filter(|_| rest.len() < line.trim_start().len()).unwrap_or(line)
}

fn is_declaration(line: &str) -> bool {
    const OPENERS: [&str; 28] = [
        "def ",
        "async ",
        "class ",
        "fn ",
        "pub ",
        "pub(",
        "impl ",
        "impl<",
        "struct ",
        "enum ",
        "trait ",
        "mod ",
        "use ",
        "func ",
        "function ",
        "export ",
        "import ",
        "package ",
        "public ",
        "private ",
        "protected ",
        "static ",
        "interface ",
        "type ",
        "typedef ",
        "module ",
        "#include",
        "#define",
    ];
    OPENERS.iter().any(|opener| line.starts_with(opener))
        || (line.starts_with("from ") && line.contains(" import "))
        || (line.starts_with("const ") && line.contains(" = "))
}

fn is_statement(line: &str) -> bool {
    const OPENERS: [&str; 9] = ["return", "if ", "for ", "while ", "else", "try", "raise ", "@", "#["];
    let is_data = (line.starts_with('"') && line.contains("\": ")) || line.ends_with("%]");
    !is_data
        && (line.ends_with([';', '{', '}', '(', '[', ']', ','])
            || line == "end"
            || line.contains(" = ")
            || line.contains(" := ")
            || (line.ends_with(')') && !line.contains(" ("))
            || line == ")"
            || OPENERS.iter().any(|opener| line.starts_with(opener)))
}
