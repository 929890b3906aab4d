//! Whether two notes say the same, or may say the opposite.
//!
//! Invariant: two notes that differ in a number, a negation or a substituted word are never taken for the same. Merging
//! those would lose one, while keeping a true duplicate costs a line.

use std::collections::HashSet;

use crate::text::terms;

/// The share of its words that the longer of two duplicates has in common with the shorter.
const DUPLICATE_SHARE: f32 = 0.7;

/// The share of the shorter note's words that makes two notes speak of one thing.
const SAME_TOPIC_SHARE: f32 = 0.6;
const SAME_TOPIC_SHARE_OF_ONE_SUBJECT: f32 = 0.4;

/// `t` is what is left of `don't`.
const NEGATIONS: &[&str] =
    &["not", "no", "never", "t", "cannot", "dont", "avoid", "without", "stop", "nothing", "none"];
const AUXILIARIES: &[&str] =
    &["don", "doesn", "isn", "aren", "won", "shouldn", "mustn", "always", "must", "should", "s"];
const ARTICLES: &[&str] = &["a", "an", "the"];

/// Words whose two sides cannot be swapped or dropped without changing the sense.
const CONTRASTS: &[&str] =
    &["instead", "over", "than", "before", "after", "then", "until", "unless", "except", "only", "but"];

/// The distinct terms of a text, in order.
pub fn terms_of(text: &str) -> Vec<String> {
    let mut words: Vec<&str> = terms::words(text).filter(|word| !terms::is_filler(word)).collect();
    if words.is_empty() {
        words.extend(terms::words(text));
    }
    let mut seen = HashSet::new();
    words.into_iter().flat_map(terms::of_word).filter(|term| seen.insert(term.clone())).collect()
}

pub struct Wording {
    terms: Vec<String>,
    /// The stems of its whole words, without those that say nothing of the subject.
    claims: Vec<String>,
    /// Numbers, operators and contrasts, in order.
    exact: Vec<String>,
    is_negated: bool,
}

impl Wording {
    pub fn of(text: &str) -> Wording {
        let words: Vec<String> = terms::words(text).map(str::to_lowercase).collect();
        let is_in = |word: &str, lists: &[&[&str]]| lists.iter().any(|list| list.contains(&word));
        let is_claim = |word: &&String| !is_in(word, &[NEGATIONS, AUXILIARIES, ARTICLES]) && !terms::is_filler(word);
        let exact = words.iter().filter(|word| word.contains(char::is_numeric) || is_in(word, &[CONTRASTS]));
        let operators = text.matches(['<', '>', '=', '+', '*', '&', '|']).map(String::from);
        Wording {
            terms: terms_of(text),
            claims: words.iter().filter(is_claim).map(|word| terms::stem(word)).collect(),
            exact: exact.cloned().chain(operators).collect(),
            is_negated: words.iter().filter(|word| is_in(word, &[NEGATIONS])).count() % 2 == 1,
        }
    }

    pub fn terms(&self) -> &[String] {
        &self.terms
    }

    /// Whether one is the other with a few words added, or with one clause moved.
    pub fn repeats(&self, other: &Wording) -> bool {
        let (short, long) = if self.claims.len() <= other.claims.len() { (self, other) } else { (other, self) };
        if short.claims.is_empty()
            || (short.claims.len() as f32) < DUPLICATE_SHARE * long.claims.len() as f32
            || (self.is_negated, &self.exact) != (other.is_negated, &other.exact)
        {
            return false;
        }
        let is_in_order = |start: usize| {
            let mut rest = long.claims[start..].iter().chain(&long.claims[..start]);
            short.claims.iter().all(|claim| rest.any(|it| it == claim))
        };
        let may_move = short.claims.len() > 2 && !self.is_negated && self.exact.is_empty();
        is_in_order(0) || (may_move && (1..long.claims.len()).any(is_in_order))
    }

    /// Whether they speak of one thing and differ about it. `one_subject` is for notes that are about the same code.
    pub fn may_contradict(&self, other: &Wording, one_subject: bool) -> bool {
        let own: HashSet<&String> = self.claims.iter().collect();
        let others: HashSet<&String> = other.claims.iter().collect();
        let (shared, fewer) = (own.intersection(&others).count(), own.len().min(others.len()));
        let enough = if one_subject { SAME_TOPIC_SHARE_OF_ONE_SUBJECT } else { SAME_TOPIC_SHARE };
        let is_same_topic = shared >= fewer.clamp(1, 2) && shared as f32 >= enough * fewer as f32;
        let is_only_longer = shared == fewer && own.len() != others.len() && self.is_negated == other.is_negated;
        is_same_topic && !is_only_longer && !self.repeats(other)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn tells_repeats_from_contradictions() {
        for (one, other, expected) in [
            ("Run the tests with pytest -x.", "always run tests with pytest -x", "same"),
            ("Retries are capped in the HTTP client", "retries are capped in the shared HTTP client", "same"),
            ("Use tabs for indentation in Makefiles", "In Makefiles, use tabs for indentation", "same"),
            ("Use tabs for indentation in Makefiles", "Never use tabs for indentation in Makefiles", "conflict"),
            ("Cache entries expire after 30 seconds", "Cache entries expire after 60 seconds", "conflict"),
            ("Prefer rustls over openssl", "Prefer openssl over rustls", "conflict"),
            ("Deploy from main, then tag", "Tag, then deploy from main", "conflict"),
            ("The parser calls the lexer", "The lexer calls the parser", "conflict"),
            ("Indent Python files with tabs", "Indent Python files with spaces", "conflict"),
            ("Keep the limit < size", "Keep the limit > size", "conflict"),
            ("Releases are cut on Fridays", "The cache is cleared on deploy", "unrelated"),
            ("Logs rotate", "Logs rotate daily, by a cron job on each host", "unrelated"),
        ] {
            let (a, b) = (Wording::of(one), Wording::of(other));
            for (a, b) in [(&a, &b), (&b, &a)] {
                let conflict = if a.may_contradict(b, false) { "conflict" } else { "unrelated" };
                assert_eq!(if a.repeats(b) { "same" } else { conflict }, expected, "{one} / {other}");
            }
        }
    }
}
