//! What a `Source` holds.

use std::path::PathBuf;
use std::sync::{Arc, OnceLock};

use ropey::Rope;
use serde::{Deserialize, Serialize};

use crate::syntax::{Language, Parsed};
use crate::text::{ContentHash, Text};

#[derive(Clone, Debug, Default)]
pub enum Content {
    /// A deleted file or a closed buffer, whose input awaits reuse.
    #[default]
    Gone,
    /// Parsed by a worker, and only when asked about.
    Stored(Arc<Stored>),
    /// An open buffer, parsed incrementally in this process.
    Live(Arc<Live>),
}

#[derive(Debug)]
pub struct Stored {
    pub origin: Origin,
    pub language: Option<Language>,
    /// Fixed by the first read. A later read that differs has met a newer file, and must not pass for this one.
    pub hash: OnceLock<ContentHash>,
}

#[derive(Debug)]
pub enum Origin {
    Disk { path: PathBuf, stamp: Stamp },
    Memory(Arc<Text>),
}

/// What the file system says about a file without opening it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Stamp {
    pub size: u64,
    pub inode: u64,
    pub modified_ns: i64,
    pub changed_ns: i64,
}

#[derive(Debug)]
pub struct Live {
    pub rope: Rope,
    pub language: Option<Language>,
    /// An earlier parse with the edits since then applied. It saves time and decides nothing.
    pub previous: Option<Parsed>,
    /// Filled by the parse query, for the next keystroke to take as its `previous`.
    pub latest: OnceLock<Arc<Parsed>>,
}

impl Content {
    pub fn language(&self) -> Option<Language> {
        match self {
            Content::Gone => None,
            Content::Stored(stored) => stored.language,
            Content::Live(live) => live.language,
        }
    }

    pub fn in_memory(text: Arc<Text>, language: Option<Language>) -> Content {
        Content::Stored(Arc::new(Stored { origin: Origin::Memory(text), language, hash: OnceLock::new() }))
    }
}
