//! Scores passages and files by the words of a question.
//!
//! Each signal is a share, from 0 to 1, of the question's total weight, so that they can be added whatever its length.

use super::index::{Corpus, Field};
use super::question::Question;

/// BM25's `k1`, for passages and for whole files.
const SATURATION: f32 = 2.0;

/// BM25's `b` for whole files, and the terms in a file of usual length.
const FILE_LENGTH_EFFECT: f32 = 0.5;
const USUAL_FILE_LENGTH: f32 = 1500.0;
const NAME_USES_IN_FILE: f32 = 3.0;

/// What each signal adds to the score of a file's best passage.
const WHOLE_FILE: f32 = 0.55;
const FILE_NAME: f32 = 0.7;
const FOLDER: f32 = 0.5;
const WHOLE_NAME: f32 = 0.3;
const EXACT_NAME: f32 = 0.4;

const ABBREVIATION_IN_TEXT: f32 = 0.15;
const ABBREVIATION_IN_PATH: f32 = 0.7;
const AFFIX_IN_PATH: f32 = 0.5;
const NAME_IN_OTHER_CASE: f32 = 0.3;

const TYPE_BOOST: f32 = 1.1;
const DECLARATION_WEIGHT: f32 = 0.8;
const TEST_WEIGHT: f32 = 0.4;

/// By their numbers in the corpus.
pub struct Scores {
    pub passages: Vec<f32>,
    pub files: Vec<f32>,
    pub unknown_words: Vec<String>,
}

/// Values for a few of many numbered things, which can be taken out without a walk over all.
struct Sparse<T> {
    values: Vec<T>,
    touched: Vec<usize>,
}

impl<T: Clone + Default + PartialEq> Sparse<T> {
    fn new(count: usize) -> Sparse<T> {
        Sparse { values: vec![T::default(); count], touched: Vec::new() }
    }

    /// The caller must change the value.
    fn at(&mut self, number: usize) -> &mut T {
        if self.values[number] == T::default() {
            self.touched.push(number);
        }
        &mut self.values[number]
    }

    fn drain(&mut self) -> impl Iterator<Item = (usize, T)> + '_ {
        self.touched.drain(..).map(|number| (number, std::mem::take(&mut self.values[number])))
    }
}

/// One word in one file.
#[derive(Clone, Default, PartialEq)]
struct WordInFile {
    uses: f32,
    name: f32,
    is_whole_name: bool,
    folder: f32,
}

/// All words in one file.
#[derive(Clone, Default)]
struct InFile {
    text: f32,
    name: f32,
    name_parts: f32,
    folder: f32,
}

pub fn score(corpus: &Corpus, question: &Question) -> Scores {
    let entries: Vec<_> = corpus.files().map(|file| file.entry).collect();
    let mut in_files = vec![InFile::default(); corpus.file_count];
    let mut passages = vec![0.0; corpus.passage_count];
    // For each name, the weight of the words in it and how many of its parts they are.
    let mut in_names = rustc_hash::FxHashMap::<usize, (f32, f32)>::default();
    let (mut total_weight, mut unknown_words) = (0.0, Vec::new());
    let mut word_in_files = Sparse::<WordInFile>::new(corpus.file_count);
    let mut word_in_passages = Sparse::<f32>::new(corpus.passage_count);
    let mut word_in_names = Vec::new();

    for word in &question.words {
        let abbreviations = word.abbreviations.iter().map(|&term| (term, ABBREVIATION_IN_TEXT, ABBREVIATION_IN_PATH));
        for (term, in_text, in_path) in std::iter::once((word.term, 1.0, 1.0)).chain(abbreviations) {
            corpus.each_posting(term, |posting, passage, file, _| match posting.field {
                Field::Text | Field::Name => {
                    let is_in_name = posting.field == Field::Name;
                    *word_in_passages.at(passage) += in_text * posting.frequency();
                    word_in_files.at(file).uses +=
                        in_text * (f32::from(posting.count) + NAME_USES_IN_FILE * f32::from(is_in_name));
                    word_in_names.extend(is_in_name.then_some((passage, in_text)));
                }
                Field::FileNameAffix if term != word.term => {}
                field => {
                    let found = word_in_files.at(file);
                    found.is_whole_name |= field == Field::WholeFileName;
                    let best = if field == Field::Folder { &mut found.folder } else { &mut found.name };
                    *best = best.max(if field == Field::FileNameAffix { AFFIX_IN_PATH } else { in_path });
                }
            });
        }
        if word_in_files.touched.is_empty() {
            unknown_words.extend(word.written.clone());
            continue;
        }
        let files: f32 = word_in_files.touched.iter().map(|&file| word_in_files.values[file].uses.min(1.0)).sum();
        let passage_count: f32 =
            word_in_passages.touched.iter().map(|&it| (word_in_passages.values[it] * 2.0).min(1.0)).sum();
        // The root flattens it: in a question, a rare word is as often the asker's own wording as the key to the answer.
        let rarity = rarity(files, corpus.file_count).midpoint(rarity(passage_count, corpus.passage_count)).sqrt();
        let weight = word.weight * rarity;
        total_weight += weight;
        for (passage, frequency) in word_in_passages.drain() {
            passages[passage] += weight * frequency / (frequency + SATURATION);
        }
        for (passage, share) in word_in_names.drain(..) {
            let (in_name, parts) = in_names.entry(passage).or_default();
            *in_name += weight * share;
            *parts += if word.written.is_some() { share } else { 0.0 };
        }
        for (file, found) in word_in_files.drain() {
            let (sum, entry) = (&mut in_files[file], entries[file]);
            let uses =
                found.uses / (1.0 - FILE_LENGTH_EFFECT + FILE_LENGTH_EFFECT * entry.length as f32 / USUAL_FILE_LENGTH);
            sum.text += weight * uses / (uses + SATURATION);
            sum.name += weight * found.name;
            sum.name_parts += found.name * if found.is_whole_name { entry.name_parts.into() } else { 1.0 };
            sum.folder += if found.name > 0.0 { 0.0 } else { weight * found.folder };
        }
    }
    let mut files = vec![0.0; corpus.file_count];
    if total_weight == 0.0 {
        return Scores { passages, files, unknown_words };
    }

    add_exact_names(corpus, question, total_weight, &mut passages);
    for file in corpus.files() {
        let mut best: f32 = 0.0;
        for (number, passage) in file.passages() {
            let score = &mut passages[number];
            if *score == 0.0 {
                continue;
            }
            if let Some((in_name, parts)) = in_names.get(&number) {
                *score += WHOLE_NAME * in_name * (parts / f32::from(passage.name_parts.max(1))).min(1.0);
            }
            *score *= if passage.is_type { TYPE_BOOST } else { 1.0 }
                * if passage.is_declaration { DECLARATION_WEIGHT } else { 1.0 }
                * if passage.is_test && !question.wants_tests { TEST_WEIGHT } else { 1.0 }
                / total_weight;
            best = best.max(*score);
        }
        let found = &in_files[file.number];
        let name_covered = (found.name_parts / f32::from(file.entry.name_parts)).min(1.0);
        files[file.number] = best
            + (WHOLE_FILE * found.text + FOLDER * found.folder) / total_weight
            + FILE_NAME * (found.name / total_weight).powf(0.75) * name_covered;
    }
    Scores { passages, files, unknown_words }
}

/// BM25's inverse document frequency.
fn rarity(holders: f32, all: usize) -> f32 {
    (1.0 + (all as f32 - holders + 0.5) / (holders + 0.5)).ln()
}

/// Raises the definitions of the names in the question. A name that many files define says less about each.
fn add_exact_names(corpus: &Corpus, question: &Question, total_weight: f32, passages: &mut [f32]) {
    for name in &question.names {
        let mut found = Vec::new();
        corpus.each_posting(name.term, |posting, number, file, passage| {
            if posting.field == Field::Name && passage.folded_name == name.folded {
                found.push((file, number, if passage.name == name.exact { 1.0 } else { NAME_IN_OTHER_CASE }));
            }
        });
        let files = if question.is_one_word { 1 } else { found.chunk_by(|a, b| a.0 == b.0).count() };
        for (_, number, share) in found {
            passages[number] += EXACT_NAME * name.weight * share * total_weight / (files as f32).sqrt();
        }
    }
}
