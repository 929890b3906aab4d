//! Facts on disk by content hash, shared by every workspace, worktree and revision.
//!
//! One file per entry lets processes share it without a lock. An entry that fails its checksum, as a half-written
//! one does, is a miss.

use std::io::Write;
use std::path::{Path, PathBuf};

use serde::de::DeserializeOwned;

use super::disk;
use crate::base::{home, platform};
use crate::syntax::{FACTS_VERSION, Language};
use crate::text::ContentHash;

const KEPT_DAYS: u64 = 30;
const RENEWED_AFTER_DAYS: u64 = 7;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Key {
    pub hash: ContentHash,
    pub language: Language,
}

#[derive(Clone)]
pub struct FactCache {
    all_versions: PathBuf,
    folder: PathBuf,
}

impl FactCache {
    pub fn new(cache_dir: &Path, name: &str) -> FactCache {
        let all_versions = cache_dir.join(name);
        FactCache { folder: all_versions.join(FACTS_VERSION), all_versions }
    }

    fn place(&self, key: Key) -> PathBuf {
        self.folder.join(format!("{}.{}", key.hash, key.language.name()))
    }

    pub fn has(&self, key: Key) -> bool {
        self.place(key).exists()
    }

    pub fn get<T: DeserializeOwned>(&self, key: Key) -> Option<T> {
        postcard::from_bytes(disk::unseal(&std::fs::read(self.place(key)).ok()?)?).ok()
    }

    /// A full or read-only disk only costs a parse next time.
    pub fn put(&self, key: Key, encoded: &[u8]) {
        let (place, sealed) = (self.place(key), disk::seal(encoded));
        let created = platform::private_file().write(true).create_new(true).open(&place);
        // The slower way makes the folder, or replaces a damaged entry.
        let written = created.map_or_else(|_| home::write_private(&place, &sealed), |mut it| it.write_all(&sealed));
        if let Err(error) = written {
            let _ = std::fs::remove_file(place);
            tracing::debug!(%error, "facts were not cached");
        }
    }

    /// Keeps the entries that a workspace still uses from `prune`. `mark` is a file whose age says when that was done.
    pub fn renew(&self, mark: &Path, in_use: impl FnOnce() -> Vec<Key>) {
        if mark.metadata().is_ok_and(|metadata| !disk::is_older_than(&metadata, RENEWED_AFTER_DAYS)) {
            return;
        }
        let is_aging = |place: &PathBuf| place.metadata().is_ok_and(|it| disk::is_older_than(&it, 1));
        in_use().into_iter().map(|key| self.place(key)).filter(is_aging).for_each(|place| disk::touch(&place));
        disk::touch(&self.folder);
        let _ = home::write_private(mark, b"");
    }

    pub fn prune(&self) {
        disk::remove_older_than(&self.folder, KEPT_DAYS);
        disk::remove_older_than(&self.all_versions, KEPT_DAYS);
    }
}
