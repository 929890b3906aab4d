//! A file as its imports and signatures.

use std::collections::{HashMap, HashSet};

use super::symbols;
use crate::syntax::{Facts, Kind, Symbol};
use crate::text::{self, Span, Text};

const MAX_DOC_BYTES: usize = 64;
const MAX_IMPORT_BYTES: usize = 200;
/// An outline is cut between entries, so none may be endless.
const MAX_RUN_BYTES: usize = 1000;

pub struct Entry {
    pub line: u32,
    pub depth: usize,
    /// An import statement, a signature, or the names in a run of fields or constants.
    pub text: String,
    pub doc: Option<String>,
}

pub fn outline(text: &Text, facts: &Facts) -> Vec<Entry> {
    let mut entries: Vec<Entry> = Vec::new();
    let mut statements: Vec<_> = facts.imports.iter().map(|import| import.statement).collect();
    statements.retain(|statement| statement.start < statement.end);
    statements.sort();
    statements.dedup();
    let is_in_body = |offset| facts.enclosing(offset).is_some_and(|id| facts.symbol(id).kind.is_callable());
    for statement in statements.into_iter().filter(|statement| !is_in_body(statement.start)) {
        let written = symbols::one_line(text::prefix(text.slice(statement), MAX_IMPORT_BYTES * 4));
        let (line, text) = (text.line_of(statement.start), shortened(written.trim_end_matches(';'), MAX_IMPORT_BYTES));
        entries.push(Entry { line, depth: 0, text, doc: None });
    }

    let mut depths: Vec<usize> = Vec::with_capacity(facts.symbols.len());
    let mut run_of_data: Option<&Symbol> = None;
    for (id, symbol) in (0..).zip(&facts.symbols) {
        let depth = symbol.parent.and_then(|parent| depths.get(parent as usize)).map_or(0, |depth| depth + 1);
        depths.push(depth);
        let line = text.line_of(symbol.name_span.start);
        let has_parts = facts.symbols.get(id as usize + 1).is_some_and(|next| next.parent == Some(id));
        let is_data = matches!(symbol.kind, Kind::Field | Kind::Variant | Kind::Constant | Kind::Variable)
            || symbol.kind == Kind::Key && !has_parts;
        if is_data && symbol.parent.is_some_and(|parent| facts.symbol(parent).kind.is_callable()) {
            continue;
        }
        match (run_of_data.filter(|run| is_data && run.parent == symbol.parent), entries.last_mut()) {
            (Some(_), Some(run)) if run.text.len() < MAX_RUN_BYTES => run.text += &format!(", {}", symbol.name),
            _ if is_data => entries.push(Entry { line, depth, text: symbol.name.clone(), doc: None }),
            _ => {
                let doc = symbols::doc_line(text, symbol).map(|doc| shortened(first_sentence(doc), MAX_DOC_BYTES));
                // The name is what a caller has to pass, and the line of a key may not even hold it.
                let text = match symbol.kind {
                    Kind::Section | Kind::Key => symbol.name.clone(),
                    _ => symbols::signature(text, symbol),
                };
                entries.push(Entry { line, depth, text, doc });
            }
        }
        run_of_data = is_data.then_some(symbol);
    }
    entries.sort_by_key(|entry| entry.line);
    entries
}

/// The names defined in `span` outside any function: a line for the file's own, then one for the members of each type.
pub fn names(facts: &Facts, span: Span) -> String {
    let mut groups: Vec<(&str, Vec<&str>)> = vec![("", Vec::new())];
    let (mut positions, mut listed) = (HashMap::from([("", 0)]), HashSet::new());
    for symbol in facts.symbols.iter().filter(|symbol| span.covers(symbol.name_span)) {
        let parent = symbol.parent.map(|parent| facts.symbol(parent));
        let owner = symbol.owner.as_deref().or(parent.map(|parent| parent.name.as_str())).unwrap_or("");
        if !parent.is_some_and(|parent| parent.kind.is_callable()) && listed.insert((owner, &symbol.name)) {
            let position = *positions.entry(owner).or_insert(groups.len());
            groups.resize(groups.len().max(position + 1), (owner, Vec::new()));
            groups[position].1.push(&symbol.name);
        }
    }
    groups[0].1.retain(|name| !positions.contains_key(name));
    let line = |(owner, names): &(&str, Vec<&str>)| {
        // A comma would cost a token for each name.
        let names = names.join(if names.iter().any(|name| name.contains(' ')) { ", " } else { " " });
        if owner.is_empty() { names } else { format!("{owner}: {names}") }
    };
    groups.iter().filter(|(_, names)| !names.is_empty()).map(line).collect::<Vec<_>>().join("\n")
}

fn first_sentence(line: &str) -> &str {
    let is_end = |&(at, _): &(usize, &str)| line[at + 2..].starts_with(char::is_uppercase);
    line.match_indices(". ").find(is_end).map_or(line, |(at, _)| &line[..=at])
}

fn shortened(text: &str, bytes: usize) -> String {
    if text.len() <= bytes {
        return text.into();
    }
    let start = text::prefix(text, bytes);
    format!("{}…", start.rsplit_once(' ').map_or(start, |(whole_words, _)| whole_words))
}
