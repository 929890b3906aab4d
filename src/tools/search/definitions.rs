//! Searching for definitions by name.

use std::collections::{HashMap, HashSet};

use super::{Hit, Hits, Search};
use crate::analysis::name_match::Fit;
use crate::analysis::symbols::{self, SymbolPath};
use crate::base::refusal::Result;
use crate::db::SymbolRef;
use crate::workspace::Snapshot;

/// A longer body is more than a search should spend unasked.
const MAX_BODY_LINES: u32 = 150;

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

    /// Adds the first `limit` of `found`. If `best` comes down to one definition, that one brings its body.
    pub(super) fn add_definitions(
        &self,
        snapshot: &Snapshot,
        hits: &mut Hits,
        found: &[SymbolRef],
        best: &[SymbolRef],
        limit: usize,
    ) {
        let sole = match symbols::without_stand_ins(snapshot, best.to_vec()).as_slice() {
            [sole] => Some(*sole),
            _ => None,
        };
        let mut namesakes: HashMap<&str, Vec<SymbolRef>> = HashMap::new();
        found.iter().for_each(|&it| namesakes.entry(&symbols::symbol(snapshot, it).name).or_default().push(it));
        for &found in found.iter().take(limit) {
            let Ok(document) = snapshot.document(snapshot.path(found.file)) else { continue };
            let (symbol, mut hit) = (document.facts.symbol(found.id), Hit::definition(&document, found.id));
            // The short name is printed only where it leads back here.
            let short = hit.symbol.clone().unwrap_or_default();
            let means = |other: &SymbolRef| {
                symbols::find_in(snapshot.facts(other.file), snapshot.path(other.file), &SymbolPath::parse(&short))
                    .contains(&other.id)
            };
            if namesakes[symbol.name.as_str()].iter().filter(|other| **other != found).take(50).any(means) {
                hit.symbol = Some(symbols::address_of(snapshot, found));
            }
            if let Some(definition) = hit.definition.as_mut().filter(|_| sole == Some(found)) {
                let body = document.text.slice(symbols::full_span(&document.text, symbol));
                let is_worth_it =
                    definition.end_line - definition.start_line < MAX_BODY_LINES && body.trim() != hit.text;
                definition.body = is_worth_it.then(|| body.to_owned());
            }
            hits.describe(snapshot, &document);
            hits.results.push(hit);
        }
    }
}
