//! How well a name fits what was typed.

/// Best first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Fit {
    Exact,
    Prefix,
    /// The same but for case and separators: `parse_header` for `parseHeader`.
    Respelled,
    /// The starts of its words: `gUN` or `getUsN` for `getUserName`.
    Humps,
    Substring,
    Typo,
    /// The letters in order, from the first.
    Scattered,
}

/// Longer text is no attempt at a name, and comparing it with every name would be slow.
const MAX_FUZZY_BYTES: usize = 100;

pub struct Matcher<'a> {
    query: &'a str,
    folded: String,
}

fn fold(text: &str) -> String {
    text.chars().filter(|c| c.is_alphanumeric()).flat_map(char::to_lowercase).collect()
}

impl<'a> Matcher<'a> {
    pub fn new(query: &'a str) -> Matcher<'a> {
        Matcher { query, folded: fold(query) }
    }

    pub fn fit(&self, name: &str) -> Option<Fit> {
        if name.starts_with(self.query) {
            return Some(if name == self.query { Fit::Exact } else { Fit::Prefix });
        }
        if self.folded.is_empty() || self.folded.len().max(name.len()) > MAX_FUZZY_BYTES {
            return None;
        }
        let (query, folded) = (self.folded.as_str(), fold(name));
        let mut letters = folded.chars();
        let is_in_order = query.chars().all(|wanted| letters.any(|letter| letter == wanted));
        let allowed_typos = (query.len() / 4).min(2);
        if folded == query {
            Some(Fit::Respelled)
        } else if is_in_order && fits_humps(query, name) {
            Some(Fit::Humps)
        } else if is_in_order && folded.contains(query) {
            Some(Fit::Substring)
        } else if folded.len().abs_diff(query.len()) <= allowed_typos
            && strsim::osa_distance(query, &folded) <= allowed_typos
        {
            Some(Fit::Typo)
        } else {
            let is_dense = query.len() >= 3 && query.len() * 5 >= folded.len() * 2;
            (is_in_order && is_dense && folded.chars().next() == query.chars().next()).then_some(Fit::Scattered)
        }
    }
}

/// The words of a name: `parseHTTPHeader_v2` has `parse`, `HTTP`, `Header` and `v2`.
pub fn humps(name: &str) -> Vec<&str> {
    let mut words = Vec::new();
    for part in name.split(|c: char| !c.is_alphanumeric()).filter(|part| !part.is_empty()) {
        let letters: Vec<(usize, char)> = part.char_indices().collect();
        let mut start = 0;
        for (i, &(offset, letter)) in letters.iter().enumerate().skip(1) {
            let ends_acronym = letters.get(i + 1).is_some_and(|(_, next)| next.is_lowercase());
            if letter.is_uppercase() && (!letters[i - 1].1.is_uppercase() || ends_acronym) {
                words.push(&part[std::mem::replace(&mut start, offset)..offset]);
            }
        }
        words.push(&part[start..]);
    }
    words
}

/// Whether the query is made of the starts of the name's words, beginning with the first and skipping any later one.
fn fits_humps(query: &str, name: &str) -> bool {
    let query = query.as_bytes();
    let mut reached = vec![0];
    for (i, word) in humps(name).into_iter().map(str::to_lowercase).enumerate() {
        let shared = |at: usize| query[at..].iter().zip(word.bytes()).take_while(|(a, b)| *a == b).count();
        let further: Vec<usize> = reached.iter().flat_map(|&at| at + 1..=at + shared(at)).collect();
        if i == 0 {
            reached.clear();
        }
        reached.extend(further);
        reached.sort_unstable();
        reached.dedup();
    }
    reached.last() == Some(&query.len())
}
