//! Byte spans and line numbers. Lines count from 1 and end at `\n`.

use std::ops::{Deref, Range};
use std::sync::OnceLock;

use serde::{Deserialize, Serialize};

/// Bytes of a decoded text, end excluded.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Span {
    pub start: u32,
    pub end: u32,
}

impl Span {
    pub fn range(self) -> Range<usize> {
        self.start as usize..self.end as usize
    }

    pub fn contains(self, offset: u32) -> bool {
        self.start <= offset && offset < self.end
    }

    pub fn covers(self, other: Span) -> bool {
        self.start <= other.start && other.end <= self.end
    }
}

impl From<Range<usize>> for Span {
    fn from(range: Range<usize>) -> Span {
        Span { start: range.start as u32, end: range.end as u32 }
    }
}

/// A decoded text that can be addressed by line. Positions past its end are clamped.
#[derive(Debug, Default)]
pub struct Text {
    text: String,
    line_starts: OnceLock<Vec<u32>>,
}

impl Text {
    pub fn new(text: impl Into<String>) -> Text {
        Text { text: text.into(), line_starts: OnceLock::new() }
    }

    fn line_starts(&self) -> &[u32] {
        self.line_starts.get_or_init(|| {
            std::iter::once(0).chain(memchr::memchr_iter(b'\n', self.text.as_bytes()).map(|i| i as u32 + 1)).collect()
        })
    }

    /// A final newline starts no further line.
    pub fn line_count(&self) -> u32 {
        self.line_starts().len() as u32 - u32::from(self.text.is_empty() || self.text.ends_with('\n'))
    }

    pub fn line_of(&self, offset: u32) -> u32 {
        self.line_starts().partition_point(|&start| start <= offset) as u32
    }

    pub fn line_start(&self, line: u32) -> u32 {
        self.line_starts().get(line.saturating_sub(1) as usize).copied().unwrap_or(self.text.len() as u32)
    }

    /// One line without its ending.
    pub fn line(&self, line: u32) -> &str {
        let text = self.line_range(line, line);
        let text = text.strip_suffix('\n').unwrap_or(text);
        text.strip_suffix('\r').unwrap_or(text)
    }

    /// Lines `first` to `last`, both included, with their endings.
    pub fn line_range(&self, first: u32, last: u32) -> &str {
        self.slice(Span { start: self.line_start(first), end: self.line_start(last.saturating_add(1)) })
    }

    pub fn slice(&self, span: Span) -> &str {
        self.text.get(span.range()).unwrap_or_default()
    }
}

impl PartialEq for Text {
    fn eq(&self, other: &Text) -> bool {
        self.text == other.text
    }
}

impl Deref for Text {
    type Target = str;

    fn deref(&self) -> &str {
        &self.text
    }
}
