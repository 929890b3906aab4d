//! Terms for ranking by meaning: identifiers split into their parts, lowercased and stemmed.

use rust_stemmers::{Algorithm, Stemmer};

/// Longer runs are hashes or encoded data.
const MAX_WORD_BYTES: usize = 80;

/// Words that shape a question and say nothing of its subject. Sorted.
const FILLERS: &[&str] = &[
    "a", "an", "and", "are", "as", "at", "be", "by", "can", "do", "does", "for", "from", "how", "i", "if", "in",
    "into", "is", "it", "its", "of", "on", "or", "that", "the", "their", "them", "then", "this", "to", "use", "used",
    "uses", "using", "via", "was", "we", "what", "when", "where", "which", "who", "why", "with", "work", "works",
];

pub fn is_filler(word: &str) -> bool {
    FILLERS.binary_search(&word.to_ascii_lowercase().as_str()).is_ok()
}

/// Chinese and Japanese put no space between words, so each character counts as one.
fn stands_alone(letter: char) -> bool {
    matches!(letter, '\u{3040}'..='\u{30FF}' | '\u{3400}'..='\u{9FFF}')
}

fn is_in_word(letter: char) -> bool {
    letter.is_alphanumeric() || letter == '_'
}

/// The runs of letters, digits and `_`, in any script.
pub fn words(mut text: &str) -> impl Iterator<Item = &str> {
    let runs = std::iter::from_fn(move || {
        text = &text[text.find(is_in_word)?..];
        let first = text.chars().next()?;
        let end = match stands_alone(first) {
            true => first.len_utf8(),
            false => text.find(|letter| !is_in_word(letter) || stands_alone(letter)).unwrap_or(text.len()),
        };
        let (word, rest) = text.split_at(end);
        text = rest;
        Some(word)
    });
    runs.filter(|word| word.len() <= MAX_WORD_BYTES)
}

/// The lowercase parts of the identifiers in `text`: `parseHTTPHeader_v2` has `parse`, `http`, `header` and `v2`.
pub fn parts(text: &str) -> Vec<String> {
    let mut parts = Vec::new();
    for piece in words(text).flat_map(|word| word.split('_')).filter(|piece| !piece.is_empty()) {
        let (mut start, mut before) = (0, ' ');
        let mut letters = piece.char_indices().peekable();
        while let Some((at, letter)) = letters.next() {
            let ends_acronym = letters.peek().is_some_and(|(_, next)| next.is_lowercase());
            if at > 0 && letter.is_uppercase() && (!before.is_uppercase() || ends_acronym) {
                parts.push(piece[start..at].to_lowercase());
                start = at;
            }
            before = letter;
        }
        parts.push(piece[start..].to_lowercase());
    }
    parts
}

/// `word` must be lowercase.
pub fn stem(word: &str) -> String {
    Stemmer::create(Algorithm::English).stem(word).into_owned()
}

/// The terms of one word: the stem of each part, and of a compound as a whole.
pub fn of_word(word: &str) -> Vec<String> {
    let parts = parts(word);
    let whole = (parts.len() > 1).then(|| parts.concat());
    parts.iter().chain(&whole).map(|part| stem(part)).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn splits_and_stems() {
        assert!(FILLERS.is_sorted());
        assert_eq!(parts("parseHTTPHeader_v2 __größeÄndern"), ["parse", "http", "header", "v2", "größe", "ändern"]);
        assert_eq!(parts("utf8Decode 缓存x"), ["utf8", "decode", "缓", "存", "x"]);
        assert_eq!(of_word("retryRequests"), of_word("RETRY_REQUEST"));
    }
}
