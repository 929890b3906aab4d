//! Finds the macros that stand where C's grammar allows no name, so that the parser can be shown blanks instead.
//!
//! `API int f(void) PURE;` and a lone `BEGIN_DECLS` would each cost the declaration next to them.

use super::directives;
use crate::text::Span;
use crate::text::words::is_word_byte;

const BASIC_TYPES: [&str; 8] = ["void", "int", "char", "long", "short", "float", "double", "bool"];
const OPENERS: [&str; 9] = ["typedef", "struct", "enum", "union", "static", "extern", "inline", "unsigned", "signed"];
const CPP_OPENERS: [&str; 10] =
    ["public", "private", "protected", "namespace", "class", "template", "using", "virtual", "explicit", "constexpr"];
/// They can stand between a function's parameters and a macro.
const QUALIFIERS: [&str; 4] = ["const", "noexcept", "override", "final"];
const MAX_ARGUMENT_TOKENS: usize = 48;
const KNOWN_TO_GRAMMAR: [&str; 7] = ["__attr", "__asm", "__typeof", "__decl", "__exten", "__inline", "__restrict"];

/// Sorted, and never overlapping.
pub fn stray_macros(text: &str) -> Vec<Span> {
    let (tokens, directives) = tokens(text);
    let word = |index: usize| tokens.get(index).map_or("", |span| &text[span.range()]);
    let (mut found, mut index) = (Vec::new(), 0);
    let (mut previous, mut before_previous) = ("", "");
    // For each open parenthesis, whether an ordinary name stands before it.
    let (mut parentheses, mut after_parameters) = (Vec::new(), false);
    // For each open brace, the keyword before it and where it is.
    let (mut braces, mut enums) = (Vec::<(&str, u32)>::new(), Vec::new());
    while let Some(&span) = tokens.get(index) {
        let (this, next) = (word(index), word(index + 1));
        let listed = match (braces.last().map(|&(keyword, _)| keyword), previous) {
            (Some("struct" | "union"), "{" | ";") => among_fields(text, &tokens, index),
            (Some("enum"), "{" | ",") if is_name(this) && next == "(" => {
                closing(index + 1, &word).map(|last| last + usize::from(word(last + 1) == ","))
            }
            _ => None,
        };
        // A macro that stands for some fields or enumerators.
        if let Some(last) = listed {
            found.push(Span { start: span.start, end: tokens[last].end });
            index = last + 1;
            continue;
        }
        let is_at_top = braces.last().is_none_or(|(keyword, _)| *keyword == "extern");
        if let Some(last) =
            (is_at_top && matches!(previous, "" | ";" | "}")).then(|| around_function(index, &word)).flatten()
        {
            found.extend([Span { end: tokens[index + 1].end, ..span }, tokens[last]]);
        } else if is_macro(this) {
            let is_fixed_pointer = before_previous == "const" && word(index.saturating_sub(3)) == "*";
            let after_variable = this.contains('_') && (is_fixed_pointer || ends_variable(before_previous, previous));
            let arguments =
                if next == "(" && (after_parameters || after_variable) { closing(index + 1, &word) } else { None };
            let last = arguments.unwrap_or(index);
            let starts = matches!(previous, "" | ";" | "}" | "{" | "static" | "extern" | "inline");
            let follows_type =
                BASIC_TYPES.contains(&previous) || matches!(before_previous, "struct" | "union") && is_name(previous);
            let ty = index + 1 + usize::from(next == "const");
            let names_follow = is_name(word(ty)) && (is_name(word(ty + 1)) || word(ty + 1) == "*");
            let is_last = matches!(word(last + 1), ";" | "{" | ":" | "=") || is_macro(word(last + 1));
            let is_stray = ((after_parameters || arguments.is_some()) && is_last)
                || ((starts || matches!(previous, ":" | ">")) && (CPP_OPENERS.contains(&next) || next == "void"))
                || (starts
                    && (OPENERS.contains(&next) || BASIC_TYPES.contains(&next) || names_follow && !is_macro(next)))
                || (starts && previous != "{" && stands_alone(text, span))
                || (follows_type && (is_name(next) || next == "*"))
                || (matches!(previous, "class" | "struct")
                    && is_name(next)
                    && next != "final"
                    && matches!(word(index + 2), "{" | ":" | "final"))
                || (previous == "*" && is_name(next) && word(index + 2) == "(");
            if is_stray {
                found.push(Span { start: span.start, end: tokens[last].end });
                index = last + 1;
                continue;
            }
        }
        match this {
            "{" => braces.push((if OPENERS.contains(&previous) { previous } else { before_previous }, span.end)),
            "}" => enums.extend(braces.pop().filter(|it| it.0 == "enum").map(|(_, start)| Span { start, ..span })),
            _ => {}
        }
        after_parameters &= QUALIFIERS.contains(&this);
        match this {
            "(" => parentheses.push(is_name(previous) && !is_macro(previous) && is_declarator(before_previous)),
            ")" => after_parameters = parentheses.pop() == Some(true) && parentheses.is_empty(),
            ";" | "{" | "}" => parentheses.clear(),
            _ => {}
        }
        (before_previous, previous, index) = (previous, this, index + 1);
    }
    found.extend(directives::guarded_linkage(text, &directives, &tokens));
    found.extend(directives.into_iter().flat_map(|directive| directives::unreadable_parts(text, directive, &enums)));
    found.sort();
    found.dedup_by(|next, kept| next.start < kept.end);
    found
}

/// The last token of a macro at `index` that has a line to itself, and is not the type of the next field.
fn among_fields(text: &str, tokens: &[Span], index: usize) -> Option<usize> {
    let word = |index: usize| tokens.get(index).map_or("", |span| &text[span.range()]);
    if !is_macro(word(index).rsplit('_').next()?) {
        return None;
    }
    let last = if word(index + 1) == "(" { closing(index + 1, &word)? } else { index };
    let (after, gap) = (word(last + 1), &text[tokens[last].end as usize..tokens.get(last + 1)?.start as usize]);
    let is_type = !is_macro(after) && matches!(word(last + 2), ";" | "[" | "," | ":" | "(");
    (gap.contains('\n') && (after == "}" || is_name(after) && !is_type)).then_some(last)
}

/// The closing bracket of `UNUSED(static int f(void))`, which is a declaration without the macro and its brackets.
fn around_function<'a>(index: usize, word: &impl Fn(usize) -> &'a str) -> Option<usize> {
    let last = (is_macro(word(index)) && word(index + 1) == "(").then(|| closing(index + 1, word))??;
    let starts_declaration = OPENERS.contains(&word(index + 2)) || BASIC_TYPES.contains(&word(index + 2));
    let is_one_argument = (index + 2..last).map(word).take_while(|it| *it != "(").all(|it| it != ",");
    let ends_declaration = word(last - 1) == ")" && matches!(word(last + 1), "{" | ";");
    (starts_declaration && is_one_argument && ends_declaration).then_some(last)
}

/// Whether a name after this token is being declared, and not called.
fn is_declarator(before: &str) -> bool {
    matches!(before, "*" | ")" | "&" | ">" | ":" | "~")
        || (is_name(before) && !matches!(before, "else" | "return" | "do"))
}

/// Whether two tokens are the end of a type and the name of a variable, and not a type of two words.
fn ends_variable(ty: &str, name: &str) -> bool {
    let is_keyword = |word: &str| {
        [&OPENERS[..], &CPP_OPENERS, &QUALIFIERS, &["return", "else", "new", "friend"]]
            .iter()
            .any(|it| it.contains(&word))
    };
    let is_type = matches!(ty, "*" | "&" | ">") || (is_name(ty) && !is_keyword(ty) && !is_macro(ty));
    is_type && name.starts_with(|it: char| it.is_ascii_lowercase()) && !is_keyword(name) && !BASIC_TYPES.contains(&name)
}

fn is_name(token: &str) -> bool {
    token.starts_with(|c: char| c.is_ascii_alphabetic() || c == '_')
        && !matches!(token, "if" | "while" | "for" | "switch")
}

fn is_macro(token: &str) -> bool {
    let is_reserved = token.starts_with("__") && !token.ends_with(|c: char| c.is_ascii_digit());
    let is_capitals = token.len() > 2 && is_name(token) && !token.bytes().any(|byte| byte.is_ascii_lowercase());
    is_capitals || (is_reserved && !KNOWN_TO_GRAMMAR.iter().any(|known| token.starts_with(known)))
}

/// At the start of a line, with a blank line, a comment or a directive after it.
fn stands_alone(text: &str, span: Span) -> bool {
    let (before, after) = (&text[..span.start as usize], &text[span.end as usize..]);
    let gap = &after[..after.len() - after.trim_start().len()];
    let is_apart =
        gap.matches('\n').count() > 1 || after[gap.len()..].starts_with(['#', '/']) || gap.len() == after.len();
    (before.is_empty() || before.ends_with('\n')) && is_apart && (gap.contains('\n') || after.is_empty())
}

fn closing<'a>(open: usize, word: &impl Fn(usize) -> &'a str) -> Option<usize> {
    let mut depth = 0;
    (open..open + MAX_ARGUMENT_TOKENS).find(|&index| {
        depth += i32::from(word(index) == "(") - i32::from(word(index) == ")");
        depth == 0
    })
}

/// Words and punctuation without comments and literals, and apart from them the directives.
fn tokens(text: &str) -> (Vec<Span>, Vec<Span>) {
    let (bytes, mut tokens, mut directives, mut at) = (text.as_bytes(), Vec::new(), Vec::new(), 0);
    let until = |from: usize, closer: u8| {
        let mut at = from;
        while bytes.get(at).is_some_and(|&byte| byte != closer && byte != b'\n') {
            let escaped = if bytes[at..].starts_with(b"\\\r\n") { 2 } else { usize::from(bytes[at] == b'\\') };
            at += 1 + escaped;
        }
        at + 1
    };
    while let Some(&byte) = bytes.get(at) {
        let start = at;
        at = match (byte, bytes.get(at + 1)) {
            (b'/', Some(b'*')) => memchr::memmem::find(&bytes[at + 2..], b"*/").map_or(bytes.len(), |end| at + end + 4),
            (b'/', Some(b'/')) | (b'#', _) => until(at, b'\n'),
            (b'"' | b'\'', _) => until(at + 1, byte),
            _ if is_word_byte(byte) => at + bytes[at..].iter().take_while(|&&byte| is_word_byte(byte)).count(),
            _ => at + 1,
        };
        if byte == b'#' {
            directives.push(Span::from(start..(at - 1).min(bytes.len())));
        } else if is_word_byte(byte) || (at == start + 1 && byte.is_ascii_punctuation()) {
            tokens.push(Span::from(start..at));
        } else if matches!(byte, b'"' | b'\'') {
            tokens.push(Span::from(start..start + 1));
        }
    }
    (tokens, directives)
}

/// Kotlin's grammar can read `public companion object`, and with it the class around it, as infix calls.
pub fn companion_modifiers(text: &str) -> Vec<Span> {
    let modifier = |(at, _): (usize, &str)| {
        let word =
            ["public", "internal", "protected", "private"].into_iter().find(|word| text[..at].ends_with(word))?;
        Some(Span::from(at - word.len()..at))
    };
    text.match_indices(" companion object").filter_map(modifier).collect()
}

pub fn blanked(text: &str, spans: &[Span]) -> Vec<u8> {
    let mut bytes = text.as_bytes().to_vec();
    for span in spans {
        // A blank that is hidden by itself stands for a semicolon that the grammar fails to infer.
        let shown = if matches!(bytes[span.range()], [b' ' | b'\t']) { b';' } else { b' ' };
        bytes[span.range()].iter_mut().filter(|byte| **byte != b'\n').for_each(|byte| *byte = shown);
    }
    bytes
}
