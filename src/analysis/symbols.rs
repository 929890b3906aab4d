//! Symbols by name: how they are written, found and printed.
//!
//! Invariant: what `address` prints, `SymbolPath::parse` and `find_in` lead back to that one symbol.

use std::collections::BTreeSet;

use super::name_match::{Fit, Matcher};
use super::roles;
use crate::base::path::RelPath;
use crate::base::refusal::{Code, Result};
use crate::db::{self, File, SymbolRef};
use crate::syntax::{Facts, Kind, Symbol, SymbolId};
use crate::text::{self, Span, Text};
use crate::workspace::Snapshot;

const LISTED_CANDIDATES: usize = 20;
const SUGGESTED_NAMES: usize = 5;
const MAX_SIGNATURE_BYTES: usize = 600;

/// `name`, `Type.name`, `Type::name` or `PATH#Type.name`, with `@2` for the second of several in one file.
pub struct SymbolPath<'a> {
    pub path: Option<&'a str>,
    pub qualifiers: Vec<&'a str>,
    pub name: &'a str,
    pub nth: Option<usize>,
}

impl<'a> SymbolPath<'a> {
    pub fn parse(text: &'a str) -> SymbolPath<'a> {
        let text = text.trim().trim_end_matches("()");
        // JavaScript's private names start with `#`, so that one may follow the separator or a dot.
        let is_separator = |&(at, _): &(usize, &str)| at > 0 && !text[..at].ends_with(['.', '#', ':']);
        let (path, rest) = match text.rmatch_indices('#').find(is_separator) {
            Some((at, _)) => (Some(&text[..at]), &text[at + 1..]),
            None => (None, text),
        };
        let numbered = rest.rsplit_once('@').and_then(|(rest, number)| Some((rest, Some(number.parse().ok()?))));
        let (rest, nth) = numbered.unwrap_or((rest, None));
        // A computed name, such as `[Symbol.iterator]`, keeps its dots.
        let computed = rest.find('[').filter(|_| rest.ends_with(']')).unwrap_or(rest.len());
        let mut qualifiers: Vec<&str> = rest[..computed].split("::").flat_map(|part| part.split('.')).collect();
        let name = &rest[computed - qualifiers.pop().map_or(0, str::len)..];
        SymbolPath { path, qualifiers, name, nth }
    }

    /// How the qualifiers fit: `Some(true)` if they spell out everything around the symbol.
    fn qualifies(&self, facts: &Facts, path: &RelPath, id: SymbolId) -> Option<bool> {
        let full = facts.qualified_name(id);
        let mut around = full[..full.len() - facts.symbol(id).name.len()].split_terminator('.').rev().peekable();
        let mut wanted = self.qualifiers.iter().rev().peekable();
        while let Some(part) = around.next_if(|_| wanted.peek().is_some()) {
            wanted.next_if(|&&wanted| wanted == part)?;
        }
        // What is left may name the module, as in `http.headers.parse` or `crate::sync::Mutex`.
        let is_whole = around.peek().is_none() && wanted.peek().is_none();
        let mut modules = path.rsplit('/').map(|part| part.split('.').next().unwrap_or(part));
        wanted.all(|&part| part == "crate" || modules.any(|module| module == part)).then_some(is_whole)
    }
}

/// The symbols of one file that `wanted` may mean.
pub fn find_in(facts: &Facts, path: &RelPath, wanted: &SymbolPath) -> Vec<SymbolId> {
    let named = facts.definitions().filter(|(_, symbol)| symbol.name == wanted.name);
    let mut found: Vec<(SymbolId, bool)> =
        named.filter_map(|(id, _)| Some((id, wanted.qualifies(facts, path, id)?))).collect();
    // With a path, a full name is an address: `a.py#run` is the function, even beside `A.run`.
    if wanted.path.is_some() && found.iter().any(|&(_, is_whole)| is_whole) {
        found.retain(|&(_, is_whole)| is_whole);
    }
    let ids = found.into_iter().map(|(id, _)| id);
    ids.filter(|&id| wanted.nth.is_none_or(|nth| ordinal(facts, id).unwrap_or(1) == nth)).collect()
}

/// The symbols of the workspace that `wanted` may mean, best first.
pub fn find(snapshot: &Snapshot, wanted: &SymbolPath) -> Vec<SymbolRef> {
    find_among(snapshot, db::files_defining(snapshot.db(), snapshot.view(), wanted.name.to_owned()), wanted)
}

pub fn find_among(snapshot: &Snapshot, files: &[File], wanted: &SymbolPath) -> Vec<SymbolRef> {
    let in_file = |&file: &File| {
        find_in(snapshot.facts(file), snapshot.path(file), wanted).into_iter().map(move |id| SymbolRef { file, id })
    };
    let mut found: Vec<SymbolRef> = files.iter().flat_map(in_file).collect();
    found.sort_by_cached_key(|&found| rank(snapshot, found));
    found
}

/// Symbols whose names fit `wanted.name` at least as well as `worst`, best first. Beyond `Fit::Prefix` this parses
/// every file that the index does not cover, so wait for the index first.
pub fn search(
    snapshot: &Snapshot,
    wanted: &SymbolPath,
    worst: Fit,
    keep: &dyn Fn(&RelPath) -> bool,
) -> Vec<(SymbolRef, Fit)> {
    let matcher = Matcher::new(wanted.name);
    let fit = |name: &str| match worst {
        Fit::Exact | Fit::Prefix if !name.starts_with(wanted.name) => None,
        _ => matcher.fit(name).filter(|&fit| fit <= worst),
    };
    let mut files = match worst {
        Fit::Exact | Fit::Prefix => snapshot.files_maybe_defining_prefix(wanted.name),
        _ => snapshot.files_maybe_defining(&mut |name| fit(name).is_some()),
    };
    files.retain(|&file| keep(snapshot.path(file)));
    snapshot.prefetch(&files);
    let mut found = Vec::new();
    for file in files {
        let facts = snapshot.facts(file);
        let fitting = facts.definitions().filter_map(|(id, symbol)| Some((SymbolRef { file, id }, fit(&symbol.name)?)));
        found.extend(fitting.filter(|(found, _)| {
            (wanted.qualifiers.is_empty() || wanted.qualifies(facts, snapshot.path(file), found.id).is_some())
                && wanted.nth.is_none_or(|nth| ordinal(facts, found.id).unwrap_or(1) == nth)
        }));
    }
    found.sort_by_cached_key(|&(found, fit)| {
        let (role, tier, path, id) = rank(snapshot, found);
        (fit, role, symbol(snapshot, found).name.len(), tier, path, id)
    });
    found
}

/// Source before tests; then code before declarations of it, and both before data.
pub fn rank(snapshot: &Snapshot, found: SymbolRef) -> (roles::Role, u8, RelPath, SymbolId) {
    let (path, symbol) = (snapshot.path(found.file), symbol(snapshot, found));
    let role = if symbol.is_test { roles::Role::Test } else { roles::of_path(path) };
    let is_code = symbol.kind.is_type() || (symbol.kind.is_callable() && symbol.kind != Kind::Constructor);
    (role, if is_code { u8::from(symbol.is_declaration) } else { 2 }, path.clone(), found.id)
}

pub fn symbol(snapshot: &Snapshot, found: SymbolRef) -> &Symbol {
    snapshot.facts(found.file).symbol(found.id)
}

/// Drops what only stands in for another candidate: a prototype beside its definition, a constructor beside its class.
pub fn without_stand_ins(snapshot: &Snapshot, mut found: Vec<SymbolRef>) -> Vec<SymbolRef> {
    let name = |found: SymbolRef| snapshot.facts(found.file).qualified_name(found.id);
    let all: std::collections::HashSet<SymbolRef> = found.iter().copied().collect();
    let defined: BTreeSet<String> =
        found.iter().filter(|&&it| !symbol(snapshot, it).is_declaration).map(|&it| name(it)).collect();
    found.retain(|&it| {
        let symbol = symbol(snapshot, it);
        let is_of_listed_type = symbol.parent.is_some_and(|id| all.contains(&SymbolRef { file: it.file, id }));
        !(symbol.kind == Kind::Constructor && is_of_listed_type || symbol.is_declaration && defined.contains(&name(it)))
    });
    found
}

/// The one candidate, or a refusal that lists the candidates or suggests near names.
pub fn only(snapshot: &Snapshot, given: &str, candidates: Vec<SymbolRef>) -> Result<SymbolRef> {
    let given = text::prefix(given, 200);
    match without_stand_ins(snapshot, candidates).as_slice() {
        [found] => Ok(*found),
        [] => Err(Code::NoMatch.because(match near_names(snapshot, given).as_slice() {
            [] => format!("look for it with `search`; nothing is called `{given}`"),
            near => format!("did you mean {}? No symbol is called `{given}`", near.join(", ")),
        })),
        several => {
            let mut message = format!("pass one of these; `{given}` has {} definitions", several.len());
            for &found in several.iter().take(LISTED_CANDIDATES) {
                let signature = signature(&snapshot.text(found.file), symbol(snapshot, found));
                message += &format!("\n  {}  {}", address_of(snapshot, found), text::prefix(&signature, 100));
            }
            if several.len() > LISTED_CANDIDATES {
                message += &format!("\n  … {} more: `search` lists them", several.len() - LISTED_CANDIDATES);
            }
            Err(Code::Ambiguous.because(message))
        }
    }
}

/// A cold index offers only names that start alike, which a scan can find.
fn near_names(snapshot: &Snapshot, given: &str) -> Vec<String> {
    let given = SymbolPath::parse(given);
    let wanted = SymbolPath { path: None, qualifiers: Vec::new(), name: given.name, nth: None };
    let worst = if snapshot.is_warm() { Fit::Scattered } else { Fit::Prefix };
    let near = if given.name.len() < 3 { Vec::new() } else { search(snapshot, &wanted, worst, &|_| true) };
    near.into_iter().take(SUGGESTED_NAMES).map(|(found, _)| address_of(snapshot, found)).collect()
}

/// Its place, from 1, among the symbols of its file that have the same full name. `None` if it is the only one.
fn ordinal(facts: &Facts, id: SymbolId) -> Option<usize> {
    let (name, full) = (&facts.symbol(id).name, facts.qualified_name(id));
    let namesakes = facts.definitions().filter(|(other, it)| it.name == *name && facts.qualified_name(*other) == full);
    let namesakes: Vec<SymbolId> = namesakes.map(|(other, _)| other).collect();
    namesakes.iter().position(|&other| other == id).filter(|_| namesakes.len() > 1).map(|position| position + 1)
}

/// `Type.name`, with `@2` where the file has several.
pub fn name_in_file(facts: &Facts, id: SymbolId) -> String {
    let name = facts.qualified_name(id);
    ordinal(facts, id).map_or_else(|| name.clone(), |nth| format!("{name}@{nth}"))
}

/// `PATH#Type.name`.
pub fn address(path: &RelPath, facts: &Facts, id: SymbolId) -> String {
    format!("{path}#{}", name_in_file(facts, id))
}

pub fn address_of(snapshot: &Snapshot, found: SymbolRef) -> String {
    address(snapshot.path(found.file), snapshot.facts(found.file), found.id)
}

/// The signature on one line.
pub fn signature(text: &Text, symbol: &Symbol) -> String {
    let written = text.slice(symbol.signature);
    let line = one_line(text::prefix(written, MAX_SIGNATURE_BYTES * 4));
    let line = line.trim_end_matches([' ', '{', ':', ';', '=']);
    if line.len() > MAX_SIGNATURE_BYTES {
        format!("{}…", text::prefix(line, MAX_SIGNATURE_BYTES))
    } else {
        line.into()
    }
}

/// Joins lines as a formatter would have written them on one, without the comments between them.
pub fn one_line(text: &str) -> String {
    let is_comment = |line: &&str| ["//", "# ", "/*", "* ", "*/"].iter().any(|start| line.starts_with(start));
    let mut joined = String::new();
    for line in text.lines().map(str::trim).filter(|line| !line.is_empty() && !is_comment(line)) {
        if line.starts_with([')', ']', '>']) {
            joined.truncate(joined.trim_end_matches(',').len());
        } else if !joined.is_empty() && !joined.ends_with(['(', '[', '<']) {
            joined.push(' ');
        }
        let code = [" // ", "  # "].iter().filter_map(|mark| line.find(mark)).min().map_or(line, |at| &line[..at]);
        joined += &code.split_whitespace().collect::<Vec<_>>().join(" ");
    }
    joined
}

/// The declaration with the doc comments before it, and with the indentation of its first line if nothing else is
/// before it there. This is the text that `read` shows, and that an edit replaces.
pub fn full_span(text: &Text, symbol: &Symbol) -> Span {
    let start = symbol.doc.map_or(symbol.span.start, |doc| doc.start.min(symbol.span.start));
    let line_start = text.line_start(text.line_of(start));
    let is_first_on_line = text.slice(Span { start: line_start, end: start }).trim().is_empty();
    let end = start + text.slice(Span { start, end: symbol.span.end }).trim_end().len() as u32;
    Span { start: if is_first_on_line { line_start } else { start }, end }
}

/// The first and last line of a span.
pub fn lines_of(text: &Text, span: Span) -> (u32, u32) {
    (text.line_of(span.start), text.line_of(span.end.saturating_sub(1).max(span.start)))
}

/// The first line of its docs that says something, without the marks of comments and strings. A tag such as
/// `@param` says nothing about the symbol as a whole.
pub fn doc_line<'a>(text: &'a Text, symbol: &Symbol) -> Option<&'a str> {
    let docs = text.slice(symbol.doc?);
    let quoted =
        docs.find(['"', '\'']).filter(|&at| at <= 2 && docs[..at].bytes().all(|byte| byte.is_ascii_alphabetic()));
    let is_mark = |c: char| c.is_whitespace() || matches!(c, '/' | '*' | '#' | '!');
    let unmarked = |line: &'a str| match quoted {
        Some(_) => line
            .trim()
            .trim_start_matches("\"\"\"")
            .trim_start_matches("'''")
            .trim_end_matches("\"\"\"")
            .trim_end_matches("'''")
            .trim(),
        None => line.trim_start_matches(is_mark).trim_end_matches("*/").trim(),
    };
    let is_directive =
        |line: &str| ["eslint", "tslint", "prettier-", "go:", "nolint"].iter().any(|it| line.starts_with(it));
    let mut lines = docs[quoted.unwrap_or(0)..].lines().map(unmarked);
    let first = lines.find(|line| line.contains(char::is_alphanumeric) && !is_directive(line))?;
    match first.split(' ').next() {
        Some(tag @ "@deprecated") => Some(tag),
        Some(tag @ ("@brief" | "@description")) => Some(first[tag.len()..].trim()),
        _ => Some(first).filter(|first| !first.starts_with('@')),
    }
}
