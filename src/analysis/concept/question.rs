//! A question, as the terms to look up.

use super::index::{Term, term};
use crate::text::terms;

const MAX_WORDS: usize = 48;

/// A part of an identifier says less than the whole, and two words written as one are only a guess.
const PART_WEIGHT: f32 = 0.6;
const PAIR_WEIGHT: f32 = 0.3;

/// Code shortens words: `auth`, `config`, `conn`.
const MIN_ABBREVIATION_BYTES: usize = 3;
const MAX_ABBREVIATION_BYTES: usize = 7;

pub struct Word {
    pub term: Term,
    pub abbreviations: Vec<Term>,
    pub weight: f32,
    /// As the question has it. `None` for a term that was joined from several.
    pub written: Option<String>,
}

/// A word that may be the very name of a symbol.
pub struct Name {
    pub exact: Term,
    pub folded: Term,
    /// A term that such a symbol has in its name.
    pub term: Term,
    /// How surely it is a name.
    pub weight: f32,
}

pub struct Question<'a> {
    pub text: &'a str,
    pub words: Vec<Word>,
    pub names: Vec<Name>,
    pub is_one_word: bool,
    /// It mentions testing, which may as well be what the code is for.
    pub wants_tests: bool,
    /// It says `tests`, as in "tests for the parser".
    pub asks_for_tests: bool,
    pub wants_examples: bool,
    pub wants_generated: bool,
    pub wants_docs: bool,
    pub wants_old: bool,
}

impl Question<'_> {
    pub fn parse(text: &str) -> Question<'_> {
        let all: Vec<&str> = terms::words(text).take(MAX_WORDS).collect();
        let mut telling: Vec<&str> = all.iter().copied().filter(|word| !terms::is_filler(word)).collect();
        if telling.is_empty() {
            telling.clone_from(&all);
        }
        let (mut words, mut names) = (Vec::<Word>::new(), Vec::new());
        let mut add = |lowercase: &str, weight: f32, is_written: bool| {
            let stem = terms::stem(lowercase);
            let lengths = MIN_ABBREVIATION_BYTES..lowercase.len().saturating_sub(1).min(MAX_ABBREVIATION_BYTES + 1);
            let starts = lengths.filter_map(|length| lowercase.get(..length));
            let starts = starts.filter(|start| is_written && *start != stem && !terms::is_filler(start));
            let (abbreviations, written) = (starts.map(term).collect(), is_written.then(|| lowercase.to_owned()));
            if words.iter().all(|word| word.term != term(&stem)) {
                words.push(Word { term: term(&stem), abbreviations, weight, written });
            }
        };
        for (place, &word) in telling.iter().enumerate() {
            let parts = terms::parts(word);
            let (whole, is_compound) = (parts.concat(), parts.len() > 1);
            if whole.is_empty() {
                continue;
            }
            if is_compound {
                parts.iter().filter(|part| !terms::is_filler(part)).for_each(|part| add(part, PART_WEIGHT, true));
            }
            add(&whole, 1.0, !is_compound);
            let is_capitalised = word.starts_with(char::is_uppercase) && word.contains(char::is_lowercase);
            let weight = match () {
                () if telling.len() == 1 => 2.0,
                () if is_compound => 1.0,
                () if is_capitalised && place > 0 => 0.3,
                () => continue,
            };
            let (exact, folded) = (term(word.trim_matches('_')), term(&whole));
            names.push(Name { exact, folded, term: term(&terms::stem(&whole)), weight });
        }
        for pair in all.windows(2).filter(|pair| !terms::is_filler(pair[1])) {
            add(&terms::parts(&pair.join(" ")).concat(), PAIR_WEIGHT, false);
        }

        let stems: Vec<String> = all.iter().flat_map(|word| terms::of_word(word)).collect();
        let says = |wanted: &[&str]| wanted.iter().any(|word| stems.contains(&terms::stem(word)));
        let is_version = |word: &&str| word.strip_prefix('v').is_some_and(|number| number.parse::<u32>().is_ok());
        Question {
            text,
            words,
            names,
            is_one_word: telling.len() == 1,
            wants_tests: says(&["test", "spec", "fixture", "mock", "benchmark"]),
            asks_for_tests: telling.iter().take(2).chain(telling.last()).any(|word| word.eq_ignore_ascii_case("tests"))
                || all.starts_with(&["test", "for"]),
            wants_examples: says(&["example", "sample", "demo", "tutorial"]),
            wants_generated: says(&["generated", "vendored", "translation", "lockfile"]),
            wants_docs: says(&["docs", "documentation", "readme", "guide", "changelog", "manual"]),
            wants_old: says(&["legacy", "deprecated", "compat", "compatibility"]) || all.iter().any(is_version),
        }
    }
}
