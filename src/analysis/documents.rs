//! Documents among the workspace's symbols, and notebooks as a reader is to see them.
//!
//! Invariant: the index parses no document. One is parsed when it is named, or when it holds the words that are asked
//! for, so a tree full of data costs nothing until then.

use std::sync::Arc;

use rayon::prelude::*;

use super::roles::{self, Role};
use super::text_search::current_text;
use crate::base::path::RelPath;
use crate::db::{self, Content, File};
use crate::syntax::embedded::cells::Cells;
use crate::syntax::{Facts, Form, Language};
use crate::text::Text;
use crate::workspace::{Document, Needle, Snapshot};

/// Larger ones hold data rather than settings.
const MAX_LISTED_DATA_BYTES: usize = 64 << 10;
const MAX_LISTED_PROSE_BYTES: usize = 512 << 10;

/// Whether its symbols are offered to one who has not named the file: by searches, and in summaries of changes.
pub fn is_listed(language: Language, bytes: usize) -> bool {
    let most = if language.form() == Form::Prose { MAX_LISTED_PROSE_BYTES } else { MAX_LISTED_DATA_BYTES };
    language.holds_code() || bytes <= most
}

/// The listed documents that hold each word of `name`, in any case.
pub fn maybe_defining(snapshot: &Snapshot, name: &str, keep: &dyn Fn(&RelPath) -> bool) -> Vec<File> {
    let mut candidates = snapshot.document_candidates(&Needle::holding([name]));
    candidates.retain(|(path, content)| is_listed_document(content) && keep(path));
    let parts = name.split(|c: char| !c.is_alphanumeric()).filter(|part| !part.is_empty());
    let parts: Vec<String> = parts.map(str::to_lowercase).collect();
    let holds_all = |(path, content): &(RelPath, Content)| {
        let text = current_text(content).unwrap_or_default();
        let lowered = text.to_lowercase();
        parts.iter().all(|part| lowered.contains(part)) && roles::of_file(path, &text) != Role::Generated
    };
    let paths: Vec<_> = candidates.into_par_iter().with_min_len(8).filter(holds_all).map(|(path, _)| path).collect();
    let files: Vec<File> = paths.iter().filter_map(|path| snapshot.file(path)).collect();
    snapshot.prefetch(&files);
    files
}

fn is_listed_document(content: &Content) -> bool {
    let bytes = match content {
        Content::Gone => return false,
        Content::Live(live) => live.rope.len_bytes(),
        Content::Stored(stored) if stored.may_hold_code() => return false,
        Content::Stored(stored) => stored.size() as usize,
    };
    content.language().is_some_and(|language| !language.holds_code() && is_listed(language, bytes))
}

/// Whether the hits of a search in it are worth a parse, which tells what symbol each is in.
pub fn has_listed_symbols(snapshot: &Snapshot, file: File) -> bool {
    db::language(snapshot.db(), snapshot.view(), file).is_some_and(|language| {
        language.holds_code()
            || is_listed(language, snapshot.text(file).len())
                && roles::of_file(snapshot.path(file), &snapshot.text(file)) != Role::Generated
    })
}

/// A file in which to show the hits of a search.
pub fn searched(snapshot: &Snapshot, path: &RelPath) -> Option<Document> {
    let Some(file) = snapshot.file(path).filter(|&file| !has_listed_symbols(snapshot, file)) else {
        return snapshot.document(path).ok().map(shown);
    };
    let (text, language) = (snapshot.text(file), db::language(snapshot.db(), snapshot.view(), file));
    Some(Document { path: path.clone(), text, language, facts: Arc::default(), file: Some(file) })
}

pub fn is_notebook(path: &RelPath) -> bool {
    Language::of_path(path).is_some_and(Language::is_notebook)
}

/// `None` unless it is a notebook, and a valid one.
pub fn cells(path: &RelPath, text: &Text) -> Option<Cells> {
    is_notebook(path).then(|| Cells::of(text))?
}

/// A line of a notebook's JSON as the line of source that it holds. `None` for any other line.
pub fn source_line(path: &RelPath, line: &str) -> Option<String> {
    is_notebook(path).then(|| serde_json::from_str(line.trim().trim_end_matches(',')).ok())?
}

/// A notebook as its cells, with the symbols and imports at their places in those. Any other file as it is.
pub fn shown(document: Document) -> Document {
    match cells(&document.path, &document.text) {
        Some(cells) => as_cells(&document, &cells),
        None => document,
    }
}

pub fn as_cells(document: &Document, cells: &Cells) -> Document {
    let Facts { mut symbols, mut unlisted, mut imports, failure, .. } = Facts::clone(&document.facts);
    for symbol in symbols.iter_mut().chain(&mut unlisted) {
        let spans = [&mut symbol.name_span, &mut symbol.span, &mut symbol.signature].into_iter().chain(&mut symbol.doc);
        spans.for_each(|span| *span = cells.span(*span));
    }
    imports.iter_mut().for_each(|import| import.statement = cells.span(import.statement));
    let facts = Arc::new(Facts { symbols, unlisted, imports, failure, ..Facts::default() });
    Document { text: Arc::new(Text::new(cells.text.clone())), facts, ..document.clone() }
}
