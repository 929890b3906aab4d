//! The texts that callers were shown, so that a later `since` or `base` can say what changed.
//!
//! They are a cache: when one is gone, the caller gets the whole text again.

use std::path::PathBuf;

use dashmap::DashSet;

use super::disk;
use crate::base::home;
use crate::base::path::RelPath;
use crate::text::ContentHash;

const MAX_BYTES: usize = 2 << 20;
const KEPT_DAYS: u64 = 3;

pub struct Seen {
    folder: PathBuf,
    written: DashSet<PathBuf>,
}

impl Seen {
    pub(super) fn new(folder: PathBuf) -> Seen {
        Seen { folder, written: DashSet::new() }
    }

    fn place(&self, path: &RelPath, digest: &str) -> PathBuf {
        self.folder.join(ContentHash::of(format!("{digest}{path}")).to_string())
    }

    /// Keeps the text, and returns its digest.
    pub fn remember(&self, path: &RelPath, text: &str) -> String {
        let digest = ContentHash::of(text).digest();
        let place = self.place(path, &digest);
        if text.len() <= MAX_BYTES
            && self.written.insert(place.clone())
            && let Err(error) = home::write_private(&place, text.as_bytes())
        {
            tracing::debug!(%error, "a text was not kept");
        }
        digest
    }

    pub fn recall(&self, path: &RelPath, digest: &str) -> Option<String> {
        let text = std::fs::read_to_string(self.place(path, digest)).ok()?;
        (ContentHash::of(&text).digest() == digest).then_some(text)
    }

    pub(super) fn prune(&self) {
        disk::remove_older_than(&self.folder, KEPT_DAYS);
        self.written.clear();
    }
}
