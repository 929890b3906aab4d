//! Changed files and their symbols, as `status`, `diff` and `review` report them.

use serde::Serialize;

use super::changes::Changes;
use super::printable;
use crate::analysis::diff::{How, Place, SymbolChange};
use crate::analysis::symbols;
use crate::base::path::RelPath;
use crate::text::{self, counted};
use crate::workspace::Document;

const MAX_SIGNATURE_BYTES: usize = 240;

#[derive(Serialize)]
pub struct FileSummary {
    pub path: RelPath,
    /// `added`, `deleted`, `renamed` or `modified`.
    pub change: &'static str,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub old_path: Option<RelPath>,
    pub added: usize,
    pub removed: usize,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub note: Option<String>,
    pub symbols: Vec<SymbolSummary>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub hunks: Vec<String>,
}

#[derive(Clone, Serialize)]
pub struct SymbolSummary {
    /// For a removed symbol, this and the line are those of the old version.
    pub symbol: String,
    pub line: u32,
    pub change: How,
    /// The earlier name, or the address that it moved from.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub was: Option<String>,
    pub signature: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub old_signature: Option<String>,
}

pub fn files(changes: &Changes) -> Vec<FileSummary> {
    let summaries = changes.files.iter().zip(&changes.versions).map(|(file, versions)| {
        let failure = versions.old.iter().chain(&versions.new).find_map(|document| document.facts.failure.as_ref());
        let errors = |document: &Option<Document>| document.as_ref().map_or(0, |it| it.facts.errors.len());
        FileSummary {
            path: file.path.clone(),
            change: match (file.existed, file.exists, &file.old_path) {
                (false, ..) => "added",
                (_, false, _) => "deleted",
                (.., Some(_)) => "renamed",
                _ => "modified",
            },
            old_path: file.old_path.clone(),
            added: file.lines.added(),
            removed: file.lines.removed(),
            note: (file.note.map(str::to_owned))
                .or_else(|| failure.map(|why| format!("not parsed: {why}")))
                .or_else(|| (errors(&versions.new) > errors(&versions.old)).then(|| "new syntax errors".into())),
            symbols: Vec::new(),
            hunks: Vec::new(),
        }
    });
    let mut summaries: Vec<FileSummary> = summaries.collect();
    for change in changes.symbols.iter().filter(|change| !change.with_parent) {
        if let Some((place, summary)) = change.new.or(change.old).zip(symbol(changes, change)) {
            summaries[place.file].symbols.push(summary);
        }
    }
    summaries.iter_mut().for_each(|file| file.symbols.sort_by_key(|symbol| (symbol.change, symbol.line)));
    summaries
}

pub fn symbol(changes: &Changes, change: &SymbolChange) -> Option<SymbolSummary> {
    let old = change.old.and_then(|place| Some((place, changes.old_of(place)?)));
    let (place, document) = change.new.and_then(|place| Some((place, changes.new_of(place)?))).or(old)?;
    let signature = |(place, document): (Place, &Document)| {
        let signature = symbols::signature(&document.text, document.facts.symbol(place.id));
        text::prefix(&signature, MAX_SIGNATURE_BYTES).to_owned()
    };
    let was = old.filter(|_| matches!(change.how, How::Renamed | How::Moved)).map(|(old, document)| {
        let name = symbols::name_in_file(&document.facts, old.id);
        if old.file == place.file { name } else { format!("{}#{name}", document.path) }
    });
    let now = signature((place, document));
    Some(SymbolSummary {
        symbol: symbols::name_in_file(&document.facts, place.id),
        line: document.text.line_of(document.facts.symbol(place.id).name_span.start),
        change: change.how,
        was,
        old_signature: old.map(signature).filter(|old| *old != now && change.how != How::Body),
        signature: now,
    })
}

pub fn word(how: How) -> &'static str {
    match how {
        How::Removed => "removed",
        How::Renamed => "renamed",
        How::Moved => "moved",
        How::Signature => "signature changed",
        How::Body => "body changed",
        How::Added => "added",
    }
}

impl SymbolSummary {
    /// What happened, without the symbol's own name.
    pub fn event(&self) -> String {
        let from = self.was.as_ref().map(|was| format!(" from {was}")).unwrap_or_default();
        let signatures = self.old_signature.as_ref().filter(|_| self.change != How::Renamed);
        let signatures = signatures.map(|old| format!(": {old} → {}", self.signature)).unwrap_or_default();
        format!("{}{from}{signatures}", word(self.change))
    }
}

impl FileSummary {
    pub fn heading(&self) -> String {
        let path = self.old_path.as_ref().map_or(self.path.to_string(), |old| format!("{old} → {}", self.path));
        let mut parts = vec![printable(&path)];
        parts.extend(matches!(self.change, "added" | "deleted").then(|| self.change.to_owned()));
        parts.extend((self.added + self.removed > 0).then(|| format!("+{} -{}", self.added, self.removed)));
        parts.extend(self.note.as_ref().map(|note| format!("({note})")));
        parts.join(" ")
    }

    /// One line for each kind of change, naming at most `most` symbols. `in_full` gives signatures and origins lines
    /// of their own.
    pub fn symbol_lines(&self, most: usize, in_full: bool) -> Vec<String> {
        let mut lines = Vec::new();
        for group in self.symbols.chunk_by(|a, b| a.change == b.change) {
            let (how, shown) = (group[0].change, &group[..most.min(group.len())]);
            let more = if shown.len() < group.len() { format!(", {} more", group.len() - most) } else { String::new() };
            if in_full && matches!(how, How::Renamed | How::Moved | How::Signature) {
                lines.extend(shown.iter().map(|symbol| format!("{} {}", symbol.symbol, symbol.event())));
                lines.extend((!more.is_empty()).then(|| format!("{}{more}", word(how))));
            } else {
                let names: Vec<&str> = shown.iter().map(|symbol| symbol.symbol.as_str()).collect();
                lines.push(format!("{}: {}{more}", word(how), names.join(", ")));
            }
        }
        lines
    }
}

/// `3 files, +10 -2`.
pub fn totals(files: &[FileSummary]) -> String {
    let (added, removed) = files.iter().fold((0, 0), |(a, r), file| (a + file.added, r + file.removed));
    format!("{}, +{added} -{removed}", counted(files.len(), "file"))
}

pub fn secrets_note(count: usize) -> Option<String> {
    (count > 0).then(|| format!("left out: {} whose name says that it holds secrets", counted(count, "file")))
}
