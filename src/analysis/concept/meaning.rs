//! The part that a model plays: what is embedded, and how its likeness joins the score of the words.
//!
//! A sentence model reads prose far better than code, and its cost grows with each token. So it gets a gist: names as
//! plain words, and the start of the documentation.

use super::index::Corpus;
use super::matching::Scores;
use super::passages::Passage;
use super::priors;
use super::question::Question;
use crate::base::path::RelPath;
use crate::db::{Db, View};
use crate::embed::{Embedder, Phrase, Readiness};
use crate::syntax::Facts;
use crate::text::{self, Span, terms};

/// A file gets one gist for each this many bytes, within bounds. Its longest passages get them.
const BYTES_PER_GIST: usize = 1500;
const MIN_GISTS: usize = 4;
const MAX_GISTS: usize = 40;

const DOC_WORDS: usize = 24;
const NAMES_IN_FILE_GIST: usize = 8;
const SCANNED_FOR_PROSE_BYTES: usize = 3000;

/// With fewer vectors than this share, the files that have them would be favoured.
const MIN_COVERAGE: f32 = 0.9;

/// Only files this near to the best likeness gain. The model is far surer of its first few than of their order after.
const NEAR_BEST: f32 = 0.1;
const LEAST_LIKENESS: f32 = 0.15;

/// What the best likeness adds to a file's score, and how much of a file's likeness is that of its own gist.
const WEIGHT: f32 = 0.1;
const WHOLE_FILE_SHARE: f32 = 0.7;

pub fn gists(path: &RelPath, text: &str, facts: &Facts, passages: &[Passage]) -> Vec<(Option<u32>, Phrase)> {
    let slice = |span: Span| text.get(span.range()).unwrap_or_default();
    let spoken = |name: &str| terms::parts(name).join(" ");
    let (folders, file_name) = priors::folders_and_name(path);
    let topic = spoken(&format!("{} {file_name}", folders.rsplit('/').next().unwrap_or_default()));

    let mut chosen: Vec<(u32, &Passage)> = (0..).zip(passages).collect();
    chosen.retain(|(_, it)| !it.is_test && !it.is_declaration && !slice(it.name).is_empty());
    chosen.sort_by_key(|(_, it)| std::cmp::Reverse(it.place.span.range().len() + it.doc.range().len()));
    chosen.truncate((text.len() / BYTES_PER_GIST).clamp(MIN_GISTS, MAX_GISTS));

    let names: Vec<String> = chosen.iter().take(NAMES_IN_FILE_GIST).map(|(_, it)| spoken(slice(it.name))).collect();
    let opening = passages.iter().find(|it| it.place.symbol.is_none() && it.place.span.start == 0);
    let opening = opening.map(|it| slice(it.place.span)).filter(|it| !is_licence(it)).map(prose).unwrap_or_default();
    let mut gists = vec![(None, Phrase::new(format!("{topic}: {opening} {}", names.join(", "))))];
    gists.extend(chosen.into_iter().map(|(number, passage)| {
        let name = passage.place.symbol.map_or_else(|| slice(passage.name).to_owned(), |id| facts.qualified_name(id));
        let mut said = prose(slice(passage.doc));
        if said.is_empty() {
            said = prose(slice(passage.place.span));
        }
        (Some(number), Phrase::new(format!("{}: {}. {said}", spoken(file_name), spoken(&name))))
    }));
    gists
}

fn is_licence(text: &str) -> bool {
    text.contains("Copyright") || text.contains("SPDX") || text.contains("License")
}

/// The first words of the lines that read as sentences.
fn prose(text: &str) -> String {
    let lines = text::prefix(text, SCANNED_FOR_PROSE_BYTES).lines().filter(|line| {
        let line = line.trim_start_matches(|letter: char| !letter.is_alphanumeric());
        let plain = line.split(' ').filter(|word| !word.is_empty() && word.chars().all(char::is_alphabetic)).count();
        let is_code = line.ends_with([';', '{']) || line.contains(" = ") || line.contains("import ");
        !is_code && plain >= 3 && plain * 2 > line.split_whitespace().count()
    });
    lines.flat_map(terms::parts).take(DOC_WORDS).collect::<Vec<_>>().join(" ")
}

/// How far the embedding of this view has come. Asking starts on what is missing.
pub fn coverage(db: &dyn Db, view: View, embedder: &Embedder) -> Readiness {
    let corpus = Corpus::of(db, view, true);
    embedder.compare(None, phrases(&corpus)).readiness
}

fn phrases<'a>(corpus: &'a Corpus) -> impl Iterator<Item = &'a Phrase> {
    corpus.files().flat_map(|file| &file.entry.gists).map(|(_, phrase)| phrase)
}

pub fn fuse(corpus: &Corpus, question: &Question, embedder: &Embedder, scores: &mut Scores) -> Readiness {
    // A lone identifier is a name to be found, and a model has nothing to add.
    let asked = (!question.is_one_word || scores.files.iter().all(|&score| score == 0.0)).then_some(question.text);
    let compared = embedder.compare(asked, phrases(corpus));
    if compared.readiness.share() < MIN_COVERAGE || compared.likeness.is_empty() {
        return compared.readiness;
    }
    let mut likeness = compared.likeness.into_iter();
    let mut alike = Vec::new();
    for file in corpus.files().filter(|file| !file.entry.gists.is_empty()) {
        let (mut whole, mut best) = (0.0, (0.0, None));
        for ((passage, _), likeness) in file.entry.gists.iter().zip(&mut likeness) {
            let likeness = likeness.unwrap_or(0.0);
            whole = if passage.is_none() { likeness } else { whole };
            best = if likeness > best.0 { (likeness, *passage) } else { best };
        }
        alike.push((WHOLE_FILE_SHARE * whole + (1.0 - WHOLE_FILE_SHARE) * best.0, best.1, file));
    }
    let best = alike.iter().map(|(likeness, ..)| *likeness).fold(0.0, f32::max);
    let floor = (best - NEAR_BEST).max(LEAST_LIKENESS);
    for (likeness, passage, file) in alike.into_iter().filter(|(likeness, ..)| *likeness > floor) {
        let gain = WEIGHT * (likeness - floor) / NEAR_BEST;
        scores.files[file.number] += gain;
        if let Some(passage) = passage {
            scores.passages[file.passage_numbers().start + passage as usize] += gain / 2.0;
        }
    }
    compared.readiness
}
