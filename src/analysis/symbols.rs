//! Symbols by name: how they are written, found and printed.
//!
//! Invariant: what `address` prints, `SymbolPath::parse` and `find_in` lead back to that one symbol.

use std::collections::BTreeSet;

pub use super::symbol_path::{SymbolPath, find_in};

use super::name_match::{Fit, Matcher};
use super::symbol_path::{ordinal, unlisted_in};
use super::{documents, roles, suggestions};
use crate::base::path::RelPath;
use crate::base::refusal::{Code, Result};
use crate::db::{self, File, SymbolRef};
use crate::syntax::{Facts, Form, Kind, Language, Symbol, SymbolId};
use crate::text::{self, Span, Text};
use crate::workspace::Snapshot;

const LISTED_CANDIDATES: usize = 20;
const MAX_SIGNATURE_BYTES: usize = 600;

/// Shorter parts of names are in nearly every document.
const MIN_DOCUMENT_QUERY_BYTES: usize = 3;

/// The symbols of the workspace that `wanted` may mean, best first. Those of code hide those of documents.
pub fn find(snapshot: &Snapshot, wanted: &SymbolPath) -> Vec<SymbolRef> {
    let mut found = find_in_code(snapshot, wanted);
    let is_code = |&it: &SymbolRef| !symbol(snapshot, it).kind.is_of_document();
    if found.iter().any(is_code) {
        found.retain(is_code);
        return found;
    }
    let mut files: Vec<File> = found.iter().map(|found| found.file).collect();
    files.dedup();
    files.extend(documents::maybe_defining(snapshot, wanted.last_words(), &|_| true));
    let mut found = find_among(snapshot, &files, wanted);
    let is_spelled = |it: &SymbolRef| wanted.spells(&snapshot.facts(it.file).qualified_name(it.id));
    if found.iter().any(is_spelled) {
        found.retain(is_spelled);
    }
    if found.is_empty() { find_unlisted(snapshot, wanted) } else { found }
}

/// As `find`, but among the files that can hold code.
pub fn find_in_code(snapshot: &Snapshot, wanted: &SymbolPath) -> Vec<SymbolRef> {
    let defining = |name: &str| db::files_defining(snapshot.db(), snapshot.view(), name.to_owned());
    let found = if wanted.name.is_empty() { Vec::new() } else { find_among(snapshot, defining(wanted.name), wanted) };
    if !found.is_empty() {
        return found;
    }
    let mut files: Vec<File> = wanted.other_names().into_iter().flat_map(defining).copied().collect();
    files.sort_by_key(|&file| snapshot.path(file));
    files.dedup();
    find_among(snapshot, &files, wanted)
}

/// The fields that only an assignment or a parameter makes. The index knows them as words alone.
pub fn find_unlisted(snapshot: &Snapshot, wanted: &SymbolPath) -> Vec<SymbolRef> {
    let (db, view) = (snapshot.db(), snapshot.view());
    let mentioning =
        |word: &str| if word.is_empty() { &[][..] } else { db::files_mentioning(db, view, word.to_owned()) };
    let mut files = mentioning(wanted.name).to_vec();
    files.retain(|&file| db::language(db, view, file).is_some_and(|it| it.of_code().rules().dynamic));
    if let Some(owner) = wanted.qualifiers.last().filter(|_| !files.is_empty()) {
        let owning: std::collections::HashSet<&File> = mentioning(owner).iter().collect();
        files.retain(|file| owning.contains(file));
    }
    snapshot.prefetch(&files);
    let in_file = |&file: &File| {
        let ids = unlisted_in(&snapshot.facts_in_passing(file), snapshot.path(file), wanted);
        ids.into_iter().map(move |id| SymbolRef { file, id })
    };
    let mut found: Vec<SymbolRef> = files.iter().flat_map(in_file).collect();
    found.sort_by_cached_key(|&found| rank(snapshot, found));
    found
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
    let mut found = search_in_code(snapshot, wanted, worst, keep);
    // A changelog holds the words of nearly every name, and parsing it takes longer than a whole first answer.
    let is_code = |&(it, fit): &(SymbolRef, Fit)| fit == Fit::Exact && !symbol(snapshot, it).kind.is_of_document();
    if !found.iter().any(is_code) {
        let fields = find_unlisted(snapshot, wanted).into_iter().filter(|it| keep(snapshot.path(it.file)));
        found.splice(..0, fields.map(|it| (it, Fit::Exact)));
    }
    if wanted.name.len() >= MIN_DOCUMENT_QUERY_BYTES {
        let names_code = found.iter().any(is_code);
        let is_prose = |path: &RelPath| Language::of_path(path).is_some_and(|it| it.form() == Form::Prose);
        let is_wanted = |path: &RelPath| keep(path) && !(names_code && is_prose(path));
        let documents = documents::maybe_defining(snapshot, wanted.name, &is_wanted);
        found.extend(fitting_in(snapshot, wanted, &fit_to(wanted, worst), documents));
        sort_by_fit(snapshot, &mut found);
    }
    // The last part of the text may be only a part of a name.
    if !wanted.other_names().is_empty() {
        let mut spelled = find(snapshot, wanted);
        spelled.retain(|&it| keep(snapshot.path(it.file)) && symbol(snapshot, it).name != wanted.name);
        found.retain(|(it, _)| !spelled.contains(it));
        found.splice(..0, spelled.into_iter().map(|it| (it, Fit::Exact)));
    }
    found
}

/// As `search`, but among the files that can hold code.
pub fn search_in_code(
    snapshot: &Snapshot,
    wanted: &SymbolPath,
    worst: Fit,
    keep: &dyn Fn(&RelPath) -> bool,
) -> Vec<(SymbolRef, Fit)> {
    let fit = fit_to(wanted, worst);
    let mut files = match worst {
        Fit::Exact | Fit::Prefix => snapshot.files_maybe_defining_prefix(wanted.name),
        _ => snapshot.files_maybe_defining(&mut |name| fit(name).is_some()),
    };
    files.retain(|&file| keep(snapshot.path(file)));
    snapshot.prefetch(&files);
    let mut found = fitting_in(snapshot, wanted, &fit, files);
    sort_by_fit(snapshot, &mut found);
    found
}

fn fit_to(wanted: &SymbolPath, worst: Fit) -> impl Fn(&str) -> Option<Fit> {
    let matcher = Matcher::new(wanted.name);
    move |name: &str| match worst {
        Fit::Exact | Fit::Prefix if !name.starts_with(wanted.name) => None,
        _ => matcher.fit(name).filter(|&fit| fit <= worst),
    }
}

fn fitting_in(
    snapshot: &Snapshot,
    wanted: &SymbolPath,
    fit: &dyn Fn(&str) -> Option<Fit>,
    files: Vec<File>,
) -> Vec<(SymbolRef, Fit)> {
    let mut found = Vec::new();
    for file in files {
        let facts = snapshot.facts(file);
        let fitting = facts.definitions().filter_map(|(id, symbol)| Some((SymbolRef { file, id }, fit(&symbol.name)?)));
        found.extend(fitting.filter(|(found, _)| {
            (wanted.qualifiers.is_empty() || wanted.qualifies(facts, snapshot.path(file), found.id).is_some())
                && wanted.nth.is_none_or(|nth| ordinal(facts, found.id).unwrap_or(1) == nth)
        }));
    }
    found
}

fn sort_by_fit(snapshot: &Snapshot, found: &mut [(SymbolRef, Fit)]) {
    found.sort_by_cached_key(|&(found, fit)| {
        let (role, tier, path, id) = rank(snapshot, found);
        let symbol = symbol(snapshot, found);
        (fit != Fit::Exact && symbol.kind.is_of_document(), fit, role, symbol.name.len(), tier, path, id)
    });
}

/// Source before tests; then code before declarations of it, both before data, and all code before documents.
pub fn rank(snapshot: &Snapshot, found: SymbolRef) -> (roles::Role, u8, RelPath, SymbolId) {
    let (path, symbol) = (snapshot.path(found.file), symbol(snapshot, found));
    let role = roles::of(snapshot.db(), snapshot.view(), found.file);
    if symbol.kind.is_of_document() {
        let tier = 3 + u8::from(role >= roles::Role::Example);
        return (role.max(roles::Role::Test), tier, path.clone(), found.id);
    }
    let role = if symbol.is_test { role.max(roles::Role::Test) } else { role };
    let is_code = symbol.kind.is_type() || (symbol.kind.is_callable() && symbol.kind != Kind::Constructor);
    (role, if is_code { u8::from(symbol.is_declaration) } else { 2 }, path.clone(), found.id)
}

pub fn symbol(snapshot: &Snapshot, found: SymbolRef) -> &Symbol {
    snapshot.facts(found.file).symbol(found.id)
}

/// Drops what only stands in for another candidate: a prototype beside its definition, a constructor beside its class,
/// and the inner name in `exports.pad = function pad() {}`.
pub fn without_stand_ins(snapshot: &Snapshot, mut found: Vec<SymbolRef>) -> Vec<SymbolRef> {
    let name = |found: SymbolRef| snapshot.facts(found.file).qualified_name(found.id);
    let all: std::collections::HashSet<SymbolRef> = found.iter().copied().collect();
    let defined: BTreeSet<String> =
        found.iter().filter(|&&it| !symbol(snapshot, it).is_declaration).map(|&it| name(it)).collect();
    found.retain(|&it| {
        let symbol = symbol(snapshot, it);
        let is_of_listed_type = symbol.parent.is_some_and(|id| all.contains(&SymbolRef { file: it.file, id }));
        let is_part = is_of_listed_type && (symbol.kind == Kind::Constructor || is_value_of_parent(snapshot, it));
        !(is_part || symbol.is_declaration && defined.contains(&name(it)))
    });
    found
}

fn is_value_of_parent(snapshot: &Snapshot, found: SymbolRef) -> bool {
    let (facts, own) = (snapshot.facts(found.file), symbol(snapshot, found));
    own.parent.map(|id| facts.symbol(id)).is_some_and(|parent| {
        let between = parent.name_span.end as usize..own.span.start as usize;
        parent.name == own.name
            && snapshot.text(found.file).get(between).is_some_and(|it| ["=", ":"].contains(&it.trim()))
    })
}

/// Drops `typedef struct a a;` beside the struct. That is for questions only: an edit must say which name it means.
pub fn without_typedefs(snapshot: &Snapshot, mut found: Vec<SymbolRef>) -> Vec<SymbolRef> {
    let is_typedef = |&it: &SymbolRef| {
        let Symbol { kind: Kind::TypeAlias, name, span, .. } = symbol(snapshot, it) else { return false };
        let text = snapshot.text(it.file);
        let words: Vec<&str> = text.slice(*span).trim_end_matches(';').split_whitespace().take(5).collect();
        matches!(words[..], ["typedef", "struct" | "union" | "enum", tag, alias] if tag == name && alias == name)
    };
    if found.iter().any(|&it| matches!(symbol(snapshot, it).kind, Kind::Struct | Kind::Enum)) {
        found.retain(|it| !is_typedef(it));
    }
    found
}

/// The one candidate, or a refusal that lists the candidates or suggests near names.
pub fn only(snapshot: &Snapshot, given: &str, candidates: Vec<SymbolRef>) -> Result<SymbolRef> {
    let given = text::prefix(given, 200);
    match without_stand_ins(snapshot, candidates).as_slice() {
        [found] => Ok(*found),
        [] => Err(Code::NoMatch.because(suggestions::instead_of(snapshot, given))),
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
    if symbol.kind.is_of_document() {
        return written.trim_end_matches([' ', '{', '[', ':']).into();
    }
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
    let is_mark = |c: char| c.is_whitespace() || matches!(c, '/' | '*' | '#' | '!' | '-' | ';' | '%' | '|');
    let unmarked = |line: &'a str| match quoted {
        Some(_) => line
            .trim()
            .trim_start_matches("\"\"\"")
            .trim_start_matches("'''")
            .trim_end_matches("\"\"\"")
            .trim_end_matches("'''")
            .trim(),
        None => {
            let line = ["<!--", "(*", "{-"].iter().fold(line.trim(), |line, opener| line.trim_start_matches(opener));
            let line = line.trim_start_matches(is_mark);
            ["*/", "-->", "*)", "-}"].iter().fold(line, |line, closer| line.trim_end_matches(closer)).trim()
        }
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
