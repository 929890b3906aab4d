//! Finds code by what it does: BM25 over symbols and chunks, weighed with what is known of their files.
//!
//! Invariant: the index is a salsa query over the files of a view, so it is exactly as live as they are. Vectors are
//! looked up by the hash of their text, so an edit cannot leave one out of date.

mod chunks;
mod index;
mod matching;
mod meaning;
mod passages;
mod priors;
mod question;

use std::collections::HashSet;

pub use meaning::coverage;

use crate::base::path::RelPath;
use crate::db::{Db, File, View};
use crate::embed::{Embedder, Readiness};
use crate::syntax::SymbolId;
use crate::text::Span;
use index::Corpus;
use question::Question;

/// Centrality reorders this many of the best files. It is too light to lift any from further down.
const WEIGHED_FOR_CENTRALITY: usize = 16;
const OPEN_FILE_BOOST: f32 = 1.15;
const PLACES_PER_FILE: usize = 4;

/// A further place in a file is worth naming when it scores this share of the best one.
const FURTHER_PLACE_SHARE: f32 = 0.6;

pub struct Search<'a> {
    pub question: &'a str,
    pub limit: usize,
    pub keep: &'a dyn Fn(&RelPath) -> bool,
    /// The files that a person has open.
    pub open: &'a HashSet<RelPath>,
    pub embedder: Option<&'a Embedder>,
}

/// A symbol, or else a stretch of text outside any.
#[derive(Clone, Copy)]
pub struct Place {
    pub symbol: Option<SymbolId>,
    pub span: Span,
}

pub struct Hit {
    pub file: File,
    pub score: f32,
    /// Best first, and never empty.
    pub places: Vec<Place>,
}

pub struct Ranking {
    /// One for each file, best first.
    pub hits: Vec<Hit>,
    /// How many files match at all.
    pub total: usize,
    /// The words of the question that no file holds.
    pub unknown_words: Vec<String>,
    /// `None` without an embedder.
    pub meaning: Option<Readiness>,
}

pub fn search(db: &dyn Db, view: View, search: &Search) -> Ranking {
    let corpus = Corpus::of(db, view, search.embedder.is_some());
    let question = Question::parse(search.question);
    let mut scores = matching::score(&corpus, &question);
    let meaning = search.embedder.map(|embedder| meaning::fuse(&corpus, &question, embedder, &mut scores));

    let mut ranked: Vec<_> = (corpus.files())
        .filter(|file| scores.files[file.number] > 0.0 && (search.keep)(&file.entry.path))
        .map(|file| {
            let open = if search.open.contains(&file.entry.path) { OPEN_FILE_BOOST } else { 1.0 };
            (scores.files[file.number] * file.entry.standing.weight(&question) * open, file)
        })
        .collect();
    let total = ranked.len();
    let keep_best = |ranked: &mut Vec<(f32, index::Filed)>, count: usize| {
        let order = |a: &(f32, index::Filed), b: &(f32, index::Filed)| {
            b.0.total_cmp(&a.0).then_with(|| a.1.entry.path.cmp(&b.1.entry.path))
        };
        if count < ranked.len() {
            ranked.select_nth_unstable_by(count, order);
            ranked.truncate(count);
        }
        ranked.sort_unstable_by(order);
    };
    keep_best(&mut ranked, search.limit.max(WEIGHED_FOR_CENTRALITY));
    for (score, file) in ranked.iter_mut().take(WEIGHED_FOR_CENTRALITY) {
        *score *= priors::centrality(db, view, file.entry, corpus.file_count);
    }
    keep_best(&mut ranked, search.limit);

    let hits = ranked.into_iter().map(|(score, file)| {
        let mut places: Vec<_> = file.passages().map(|(number, passage)| (scores.passages[number], passage)).collect();
        places.sort_by(|a, b| b.0.total_cmp(&a.0));
        let enough = places[0].0 * FURTHER_PLACE_SHARE;
        places.truncate(places.partition_point(|(score, _)| *score > enough).clamp(1, PLACES_PER_FILE));
        Hit { file: file.entry.file, score, places: places.iter().map(|(_, passage)| passage.place).collect() }
    });
    Ranking { hits: hits.collect(), total, unknown_words: scores.unknown_words, meaning }
}
