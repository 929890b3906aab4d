//! Bytes to text and back.
//!
//! Invariant: encoding what `decode` returned gives the original bytes. Line endings are left as they are.

use std::borrow::Cow;

use encoding_rs::{UTF_8, UTF_16BE, UTF_16LE, WINDOWS_1252};

/// How far into a file a NUL byte marks it as binary, as in git.
const SNIFFED_BYTES: usize = 8000;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Encoding {
    #[default]
    Utf8,
    Utf8Bom,
    Utf16Le,
    Utf16Be,
    /// Windows-1252, which maps every byte, so any other legacy encoding survives a round trip too.
    Latin1,
}

/// The text without its byte order mark, or `None` for a binary file.
pub fn decode(bytes: &[u8]) -> Option<(Cow<'_, str>, Encoding)> {
    if let Some((marked, mark_length)) = encoding_rs::Encoding::for_bom(bytes) {
        let encoding = match marked {
            _ if marked == UTF_16LE => Encoding::Utf16Le,
            _ if marked == UTF_16BE => Encoding::Utf16Be,
            _ => Encoding::Utf8Bom,
        };
        if let Some(text) = marked.decode_without_bom_handling_and_without_replacement(&bytes[mark_length..]) {
            return Some((text, encoding));
        }
    }
    if has_nul(bytes) {
        return None;
    }
    Some(match UTF_8.decode_without_bom_handling_and_without_replacement(bytes) {
        Some(text) => (text, Encoding::Utf8),
        None => (WINDOWS_1252.decode_without_bom_handling(bytes).0, Encoding::Latin1),
    })
}

/// As `decode`, without copying plain UTF-8.
pub fn decode_owned(bytes: Vec<u8>) -> Option<(String, Encoding)> {
    match decode(&bytes)? {
        (_, Encoding::Utf8) => Some((String::from_utf8(bytes).ok()?, Encoding::Utf8)),
        (text, encoding) => Some((text.into_owned(), encoding)),
    }
}

/// Whether a file that starts with `head` is certain to be binary.
pub fn looks_binary(head: &[u8]) -> bool {
    encoding_rs::Encoding::for_bom(head).is_none() && has_nul(head)
}

fn has_nul(bytes: &[u8]) -> bool {
    memchr::memchr(0, &bytes[..bytes.len().min(SNIFFED_BYTES)]).is_some()
}

impl Encoding {
    /// `None` when the text holds a character that this encoding lacks.
    pub fn encode(self, text: &str) -> Option<Vec<u8>> {
        let units = || std::iter::once(0xFEFF).chain(text.encode_utf16());
        Some(match self {
            Encoding::Utf8 => text.into(),
            Encoding::Utf8Bom => ["\u{FEFF}", text].concat().into(),
            Encoding::Utf16Le => units().flat_map(u16::to_le_bytes).collect(),
            Encoding::Utf16Be => units().flat_map(u16::to_be_bytes).collect(),
            Encoding::Latin1 => match WINDOWS_1252.encode(text) {
                (bytes, _, false) => bytes.into_owned(),
                _ => return None,
            },
        })
    }
}
