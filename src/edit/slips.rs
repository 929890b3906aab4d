//! Edits that parse and are still almost surely not what their author meant.

use std::collections::{BTreeMap, HashSet};

use crate::analysis::symbols;
use crate::base::path::RelPath;
use crate::base::refusal::{Code, Result};
use crate::syntax::rules::Modules;
use crate::syntax::{Language, Symbol, SymbolId};
use crate::text::{self, Span, words};
use crate::workspace::Document;

const ELISION_WORDS: &[&str] = &["existing", "unchanged", "rest", "remaining", "same"];
const MAX_ELISION_WORDS: usize = 8;

/// Refuses code that shrinks and gains a comment such as `# ... existing code ...`.
pub fn check_nothing_is_elided(path: &RelPath, old: &str, new: &str) -> Result<()> {
    let Some(language) = Language::of_path(path).filter(|it| it.holds_code()) else { return Ok(()) };
    let is_elision = |line: &&str| {
        let comment = language.of_code().comments().iter().find_map(|mark| line.strip_prefix(mark));
        comment.map(|it| it.trim_end_matches("*/").trim()).is_some_and(|comment| {
            // `Drain the remaining items...` is an ordinary comment.
            let speaks_of_code = words::words(comment).any(|word| matches!(word, "code" | "unchanged"));
            ["...", "…"].iter().any(|dots| comment.starts_with(dots) || comment.ends_with(dots) && speaks_of_code)
                && words::words(comment).count() <= MAX_ELISION_WORDS
                && words::words(comment).any(|word| ELISION_WORDS.iter().any(|it| it.eq_ignore_ascii_case(word)))
        })
    };
    let elision = new.lines().map(str::trim).filter(is_elision).find(|line| !old.contains(line));
    match elision.filter(|_| new.lines().count() <= old.lines().count()) {
        Some(line) => Err(Code::BadArgument.because(format!(
            "write all of the code, use `old` and `new`, or pass `force`; `{}` would replace what it stands for",
            text::prefix(line, 80)
        ))),
        None => Ok(()),
    }
}

/// Refuses a body or a value that was given in place of the whole declaration.
pub fn check_it_declares(before: &Document, id: SymbolId, after: &Document) -> Result<()> {
    let (old, facts) = (before.facts.symbol(id), &after.facts);
    let span = symbols::full_span(&before.text, old);
    let (first, last) = symbols::lines_of(&before.text, span);
    let below = before.text.len() - before.text.line_start(last + 1) as usize;
    let written = Span { start: before.text.line_start(first), end: after.text.len().saturating_sub(below) as u32 };
    // The variables of a body would pass for fields.
    let is_block = |it: &Symbol| it.kind.is_callable() || it.kind.is_type();
    let can_replace =
        |it: &Symbol| written.covers(it.name_span) && (it.name == old.name || is_block(it) || !is_block(old));
    // Code may well give way to an import, a macro or a comment. Only a body returns.
    let returns = after.text.slice(written).lines().any(|line| words::words(line).next() == Some("return"));
    let opens_function = ["=>", "function", "lambda", "|"]
        .iter()
        .any(|it| after.text.slice(written).lines().next().is_some_and(|line| line.contains(it)));
    let is_part = old.kind.is_of_document() || old.kind.is_callable() && returns && !opens_function;
    // A syntax error has a refusal of its own, which shows more.
    let is_unknown =
        facts.failure.is_some() || facts.left_out.is_some() || facts.errors.len() > before.facts.errors.len();
    if is_unknown || facts.symbols.iter().any(can_replace) || !is_part {
        return Ok(());
    }
    Err(Code::BadArgument.because(format!(
        "pass the whole declaration as `new`, as in `{}`, or pass `force`; nothing in it takes the place of `{}`",
        text::prefix(before.text.line(before.text.line_of(old.name_span.start)).trim(), 100),
        old.name
    )))
}

/// Remarks on the functions that are now defined twice, in languages where the later one silently wins.
pub fn doubled(before: &Document, after: &Document) -> Vec<String> {
    let modules = after.language.and_then(|it| it.of_code().rules().modules);
    if !matches!(modules, Some(Modules::Python | Modules::Node | Modules::RUBY | Modules::Lua | Modules::Shell)) {
        return Vec::new();
    }
    let counts = |document: &Document| {
        let mut counts: BTreeMap<(String, &'static str), usize> = BTreeMap::new();
        for (id, symbol) in document.facts.definitions().filter(|(_, it)| it.kind.is_callable() && !it.is_declaration) {
            // A decorator or a modifier tells a setter from its getter.
            let head = document.text.slice(Span { start: symbol.span.start, end: symbol.name_span.start });
            let marks: HashSet<&str> = words::words(head).collect();
            let sort =
                ["set", "setter", "deleter", "register", "static", "self"].into_iter().find(|it| marks.contains(it));
            *counts.entry((document.facts.qualified_name(id), sort.unwrap_or_default())).or_default() += 1;
        }
        counts
    };
    let earlier = counts(before);
    let doubled = counts(after).into_iter().filter(|(key, count)| *count > 1 && earlier.get(key) == Some(&1));
    doubled.map(|((name, _), _)| format!("{name} is now defined twice, and the later one wins")).collect()
}
