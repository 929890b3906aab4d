//! What C's grammar cannot read in and around directives, so that the parser can be shown blanks instead.

use crate::text::Span;

/// All of a directive among enumerators, which the grammar does not expect. Else the comments in a macro, at which the
/// grammar would end it.
pub fn unreadable_parts(text: &str, directive: Span, enums: &[Span]) -> Vec<Span> {
    let written = &text[directive.range()];
    let is_one_of = |names: &[&str]| names.iter().any(|name| written[1..].trim_start().starts_with(name));
    let in_enum =
        enums.get(enums.partition_point(|it| it.end <= directive.start)).is_some_and(|it| it.covers(directive));
    if in_enum && is_one_of(&["define", "undef", "include"]) {
        return vec![directive];
    }
    let (mut found, mut at) = (Vec::new(), 0);
    while let Some(open) = written[at..].find("/*").map(|open| at + open).filter(|_| is_one_of(&["define"])) {
        let Some(length) = written[open + 2..].find("*/") else { break };
        at = open + length + 4;
        let mut start = directive.start as usize + open;
        for line in written[open..at].split_inclusive('\n').filter(|_| !written[at..].trim_start().is_empty()) {
            found.push(Span::from(start..start + line.trim_end_matches(['\\', '\r', '\n']).len()));
            start += line.len();
        }
    }
    found
}

/// The `extern "C" {` and `}` that a header holds under `#ifdef __cplusplus`. To the grammar they are one block, whose
/// first condition then covers the whole header.
pub fn guarded_linkage(text: &str, directives: &[Span], tokens: &[Span]) -> Vec<Span> {
    let (mut found, mut depth) = (Vec::new(), 0);
    for pair in directives.windows(2) {
        if !text[pair[0].range()].contains("__cplusplus") || !text[pair[1].range()].contains("endif") {
            continue;
        }
        let [first, end] = [pair[0].end, pair[1].start].map(|offset| tokens.partition_point(|it| it.start < offset));
        let words: Vec<&str> = tokens[first..end].iter().take(4).map(|it| &text[it.range()]).collect();
        match words[..] {
            ["extern", "\"", "{"] => depth += 1,
            ["}"] | ["}", ";"] if depth > 0 => depth -= 1,
            _ => continue,
        }
        found.push(Span { end: tokens[end - 1].end, ..tokens[first] });
    }
    if depth == 0 { found } else { Vec::new() }
}
