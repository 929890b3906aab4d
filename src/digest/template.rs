//! What lines have in common once their names and numbers are taken out.

use std::hash::{Hash, Hasher};

use rustc_hash::{FxHashMap, FxHasher};

/// Lines that agree this far are alike, however they go on.
const MAX_TOKENS: usize = 48;
pub const VARIABLE: &str = "*";

pub fn hash(value: impl Hash) -> u64 {
    let mut hasher = FxHasher::default();
    value.hash(&mut hasher);
    hasher.finish()
}

pub fn tokens(line: &str) -> impl Iterator<Item = &str> {
    line.split_ascii_whitespace().take(MAX_TOKENS)
}

/// Whether a token looks like a number, a path or an identifier, and not like a word of a message.
pub fn is_variable(token: &str) -> bool {
    let core = token.trim_end_matches([':', ',', '.', ';', ')', ']']).as_bytes();
    core.iter().any(|byte| matches!(byte, b'0'..=b'9' | b'/' | b'\\' | b'_' | b'.' | b'@' | b':'))
        || core.windows(2).any(|pair| pair[0].is_ascii_lowercase() && pair[1].is_ascii_uppercase())
}

pub fn masked(line: &str) -> impl Iterator<Item = &str> {
    tokens(line).map(|token| if is_variable(token) || is_quoted(token) { VARIABLE } else { token })
}

fn is_quoted(token: &str) -> bool {
    token.starts_with(['`', '\'', '‘', '“'])
        || (token.starts_with('"') && token[1..].contains('"') && !token.ends_with(':'))
}

/// A diagnostic's code, such as `E0308`, `TS2322` or `F401`, which tells kinds apart although it holds digits.
fn code_in(token: &str) -> Option<&str> {
    crate::text::words::words(token).find(|word| {
        let digits = word.trim_start_matches(|c: char| c.is_ascii_uppercase());
        (1..=4).contains(&(word.len() - digits.len()))
            && (3..=5).contains(&digits.len())
            && digits.bytes().all(|byte| byte.is_ascii_digit())
    })
}

/// Equal for messages that differ only in what they quote, name or count.
pub fn kind(message: &str) -> u64 {
    let mut parts: Vec<&str> = Vec::new();
    let mut in_quotes = false;
    for token in tokens(message) {
        let quotes = token.chars().filter(|c| matches!(c, '`' | '\'' | '"' | '‘' | '’')).count();
        let opens = token.starts_with(['`', '\'', '"', '‘']);
        let is_type = token.ends_with("Error:") || token.ends_with("Exception:");
        let part = match code_in(token) {
            _ if in_quotes || opens => VARIABLE,
            Some(code) => code,
            None if is_variable(token) && !is_type => VARIABLE,
            // Of `user=ann` only the key belongs to the message, unless the value opens a quoted one.
            None if !token.contains("=\"") => token.split('=').next().unwrap_or(token),
            None => token,
        };
        in_quotes ^= (in_quotes || opens) && quotes % 2 == 1;
        if part != VARIABLE || parts.last() != Some(&VARIABLE) {
            parts.push(part);
        }
    }
    hash(parts)
}

/// Equal for texts that differ only in their digits and spacing.
pub fn without_numbers(text: &str) -> u64 {
    hash(text.bytes().filter(|byte| !byte.is_ascii_digit() && *byte != b' ').collect::<Vec<u8>>())
}

/// The number in a token such as `178ms`, `(0.02s)`, `took=31` or `4.0K`, scaled by a unit of time or size.
pub fn measure(token: &str) -> Option<f64> {
    let token = token.rsplit(['=', ':']).next()?.trim_matches(['(', ')', ',', '[', ']']);
    let (number, unit) =
        token.split_at(token.find(|c: char| !c.is_ascii_digit() && c != '.' && c != '-').unwrap_or(token.len()));
    let scale = match unit {
        "" | "%" | "ms" | "B" => 1.0,
        "s" | "k" | "K" | "kB" | "KB" | "Ki" | "KiB" => 1e3,
        "M" | "MB" | "Mi" | "MiB" => 1e6,
        "G" | "GB" | "Gi" | "GiB" => 1e9,
        _ => return None,
    };
    Some(number.parse::<f64>().ok()? * scale)
}

/// Items with equal keys, in the order in which each key first came.
pub fn grouped<T, K: Hash + Eq>(items: impl IntoIterator<Item = T>, key: impl Fn(&T) -> K) -> Vec<Vec<T>> {
    let mut index: FxHashMap<K, usize> = FxHashMap::default();
    let mut groups: Vec<Vec<T>> = Vec::new();
    for item in items {
        let at = *index.entry(key(&item)).or_insert(groups.len());
        if at == groups.len() {
            groups.push(Vec::new());
        }
        groups[at].push(item);
    }
    groups
}
