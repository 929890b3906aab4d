//! Searching for definitions by name.

use std::collections::{HashMap, HashSet};

use super::{Hit, Hits, Search};
use crate::analysis::documents;
use crate::analysis::name_match::Fit;
use crate::analysis::symbols::{self, SymbolPath};
use crate::base::refusal::Result;
use crate::db::SymbolRef;
use crate::tools::usage::{self, Usage};
use crate::workspace::Snapshot;

/// A longer body is more than a search should spend unasked.
pub(super) const MAX_BODY_LINES: u32 = 120;

/// Longer comments before a body are left to `read`.
const MAX_DOC_LINES: u32 = 12;

/// How many definitions get counts of callers and importers.
const COUNTED_DEFINITIONS: usize = 5;

/// When the very name exists, a few that start with it are enough.
const LONGER_NAMES_BESIDE_EXACT: usize = 5;

impl Search<'_> {
    pub(super) fn definitions(&self, worst: Fit) -> Result<Hits> {
        let wanted = SymbolPath::parse(self.query);
        self.context.requery(|snapshot| {
            let mut found = if wanted.path.is_some() {
                self.context.symbols(snapshot, self.query)?.into_iter().map(|found| (found, Fit::Exact)).collect()
            } else {
                symbols::search(snapshot, &wanted, worst, &|path| self.filter.keeps(path))
            };
            // Scattered letters are a last resort, and noise beside anything better.
            if found.first().is_some_and(|&(_, best)| best < Fit::Scattered) {
                found.retain(|&(_, fit)| fit < Fit::Scattered);
            }
            let exact = found.iter().filter(|&&(_, fit)| fit == Fit::Exact).count();
            if self.is_brief && exact > 0 {
                found.truncate(exact);
            }
            let found: Vec<SymbolRef> = found.into_iter().map(|(found, _)| found).collect();
            let is_default_limit = self.limit == super::DEFAULT_LIMIT;
            let limit = if exact > 0 && is_default_limit {
                self.limit.min(exact + LONGER_NAMES_BESIDE_EXACT)
            } else {
                self.limit
            };
            let plain = if exact > 0 { &found[..exact] } else { &found[..] };
            let total_files = found.iter().map(|found| found.file).collect::<HashSet<_>>().len();
            let mut hits = Hits { total: found.len(), total_files, ..Hits::default() };
            self.add_definitions(snapshot, &mut hits, &found, plain, limit);
            Ok(hits)
        })?
    }

    /// Near names can be anywhere, so this waits for the index.
    pub(super) fn near_definitions(&self) -> Result<Hits> {
        match self.context.wait_for_index() {
            None => Ok(self.definitions(Fit::Scattered)?.noting("no exact match; these names are near")),
            Some(note) => Ok(Hits { notes: vec![format!("near names were not searched: {note}")], ..Hits::default() }),
        }
    }

    /// Adds the first `limit` of `found`. If one of `best` is plainly the answer, it brings its body.
    pub(super) fn add_definitions(
        &self,
        snapshot: &Snapshot,
        hits: &mut Hits,
        found: &[SymbolRef],
        best: &[SymbolRef],
        limit: usize,
    ) {
        let best = if self.is_brief { &[] } else { best };
        let sole = plain_answer(snapshot, best);
        if !best.is_empty() && !snapshot.is_warm() {
            hits.notes.push(usage::COLD_NOTE.into());
        }
        let mut namesakes: HashMap<&str, Vec<SymbolRef>> = HashMap::new();
        found.iter().for_each(|&it| namesakes.entry(&symbols::symbol(snapshot, it).name).or_default().push(it));
        for &found in found.iter().take(limit) {
            let Ok(document) = snapshot.document(snapshot.path(found.file)).map(documents::shown) else { continue };
            let (symbol, mut hit) = (document.facts.symbol(found.id), Hit::definition(&document, found.id));
            // The short name is printed only where it leads back here.
            let short = hit.symbol.clone().unwrap_or_default();
            let means = |other: &SymbolRef| {
                symbols::find_in(snapshot.facts(other.file), snapshot.path(other.file), &SymbolPath::parse(&short))
                    .contains(&other.id)
            };
            let is_shared = namesakes[symbol.name.as_str()]
                .iter()
                .filter(|&&it| it != found && !symbols::symbol(snapshot, it).kind.is_of_document())
                .take(50)
                .any(means);
            if is_shared || symbol.kind.is_of_document() {
                hit.symbol = Some(symbols::address_of(snapshot, found));
            }
            if let Some(definition) = hit.definition.as_mut().filter(|_| sole == Some(found)) {
                let (text, mut span) = (&document.text, symbols::full_span(&document.text, symbol));
                if text.line_of(symbol.span.start) - definition.start_line > MAX_DOC_LINES {
                    definition.start_line = text.line_of(symbol.span.start);
                    span.start = text.line_start(definition.start_line);
                }
                let is_short = definition.end_line - definition.start_line < MAX_BODY_LINES;
                definition.body = Some(text.slice(span).to_owned()).filter(|body| is_short && body.trim() != hit.text);
            }
            hits.describe(snapshot, &document);
            if hits.results.len() < COUNTED_DEFINITIONS && best.contains(&found) {
                hit.definition.iter_mut().for_each(|definition| definition.usage = Usage::of(snapshot, found));
                let importers = usage::importers(snapshot, found.file).map(|importers| importers.len());
                hits.files.entry(document.path.clone()).and_modify(|file| file.imported_by = importers);
            }
            hits.results.push(hit);
        }
    }
}

/// The best of `found`, if every other is of a lesser sort: a test's, generated, or mere data beside code.
fn plain_answer(snapshot: &Snapshot, found: &[SymbolRef]) -> Option<SymbolRef> {
    let sort = |found: SymbolRef| {
        let (role, tier, ..) = symbols::rank(snapshot, found);
        (role, tier)
    };
    let found = symbols::without_typedefs(snapshot, symbols::without_stand_ins(snapshot, found.to_vec()));
    let (&best, others) = found.split_first()?;
    let name = |found: SymbolRef| &symbols::symbol(snapshot, found).name;
    others.iter().all(|&other| name(other) == name(best) && sort(other) > sort(best)).then_some(best)
}
