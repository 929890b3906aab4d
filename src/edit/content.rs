//! What stands at a path, and a change of that.

use std::sync::Arc;

use super::journal::Entry;
use crate::base::path::RelPath;
use crate::base::refusal::{Code, Result};
use crate::text::{self, Encoding, Text};

#[derive(Clone, PartialEq)]
pub enum Content {
    /// `mode` is `None` for a file that is yet to be made.
    Text { text: Arc<Text>, encoding: Encoding, mode: Option<u32> },
    /// Nothing, a link or a binary file.
    Other(Entry),
}

pub struct Change {
    pub path: RelPath,
    pub before: Content,
    pub after: Content,
    pub moved_from: Option<RelPath>,
}

impl From<Entry> for Content {
    fn from(entry: Entry) -> Content {
        match &entry {
            Entry::File { bytes, mode } if let Some((text, encoding)) = text::decode(bytes) => {
                Content::Text { text: Arc::new(Text::new(text)), encoding, mode: *mode }
            }
            _ => Content::Other(entry),
        }
    }
}

impl Content {
    pub const ABSENT: Content = Content::Other(Entry::Absent);

    pub fn is_absent(&self) -> bool {
        *self == Content::ABSENT
    }

    pub fn text(&self) -> Option<&Arc<Text>> {
        match self {
            Content::Text { text, .. } => Some(text),
            Content::Other(_) => None,
        }
    }

    /// Another text, in the same encoding and mode.
    pub fn with_text(&self, text: String) -> Content {
        let (encoding, mode) = match self {
            Content::Text { encoding, mode, .. } => (*encoding, *mode),
            Content::Other(Entry::File { mode, .. }) => (Encoding::default(), *mode),
            Content::Other(_) => (Encoding::default(), None),
        };
        Content::Text { text: Arc::new(Text::new(text)), encoding, mode }
    }

    /// Whether the two hold the same, whatever their modes.
    pub fn is_like(&self, other: &Content) -> bool {
        match (self, other) {
            (Content::Other(entry), Content::Other(other)) => entry.is_like(other),
            _ => self.text() == other.text(),
        }
    }

    pub fn to_entry(&self, path: &RelPath) -> Result<Entry> {
        match self {
            Content::Other(entry) => Ok(entry.clone()),
            Content::Text { text, encoding, mode } => {
                let bytes = encoding.encode(text).ok_or_else(|| {
                    let lacking = text.chars().find(|it| encoding.encode(it.encode_utf8(&mut [0; 4])).is_none());
                    let lacking = lacking.unwrap_or_default();
                    Code::BadArgument
                        .because(format!("escape `{lacking}` or leave it out; {path} is not UTF-8 and cannot hold it"))
                })?;
                Ok(Entry::File { bytes, mode: *mode })
            }
        }
    }
}
