//! Text as people save it: encodings, positions, content hashes, words and token counts.

mod encoding;
mod hash;
pub mod inflection;
mod position;
pub mod terms;
pub mod tokens;
pub mod words;

pub use encoding::{Encoding, decode, decode_owned, looks_binary};
pub use hash::ContentHash;
pub use position::{Span, Text};

/// The longest prefix of at most `bytes` bytes that splits no character.
pub fn prefix(text: &str, bytes: usize) -> &str {
    &text[..text.floor_char_boundary(bytes)]
}

/// The white space that opens a line.
pub fn margin(line: &str) -> &str {
    &line[..line.len() - line.trim_start().len()]
}

/// `3 files`, `1 file`. The noun must take a plain `s`.
pub fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

/// As `String::from_utf8_lossy`, which is many times slower on valid text.
pub fn lossy(bytes: &[u8]) -> std::borrow::Cow<'_, str> {
    str::from_utf8(bytes).map_or_else(|_| String::from_utf8_lossy(bytes), Into::into)
}
