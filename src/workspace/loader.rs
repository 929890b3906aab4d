//! The database's door to the world: texts from the disk, facts from the cache or a worker, names from the index.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use dashmap::DashMap;
use rayon::prelude::*;

use super::disk::{self, Unreadable};
use super::fact_cache::{FactCache, Key};
use super::held_facts::HeldFacts;
use super::index::{Found, Index};
use super::parse_guard::ParseGuard;
use super::pool::Pool;
use super::worker::{Product, Worker};
use crate::base::path::RelPath;
use crate::db::{Db, Disk, Origin, Store, Stored};
use crate::syntax::Facts;
use crate::syntax::embedded::cells;
use crate::syntax::sketch::Sketch;
use crate::text::{ContentHash, Text, words};

/// Larger files are searched and read, but not parsed.
pub const MAX_PARSED_BYTES: usize = 4 << 20;

/// Few enough that a write never waits long for a scan.
const SCANNED_BETWEEN_CHECKS: usize = 256;

const EVICT_EVERY_BYTES: u64 = 32 << 20;

/// This file is no longer what its input says. It unwinds to `Workspace::query`, which updates the input and retries.
#[derive(Clone)]
pub struct Outdated(pub PathBuf);

/// `None` for a file that is not text.
pub fn load_text(stored: &Stored) -> Result<Option<Arc<Text>>, Outdated> {
    try_load_text(stored).map(Result::ok)
}

/// As `load_text`, with the reason why there is none.
pub fn try_load_text(stored: &Stored) -> Result<Result<Arc<Text>, Unreadable>, Outdated> {
    let (path, text) = match &stored.origin {
        Origin::Memory(text) => {
            stored.hash.get_or_init(|| ContentHash::of(text.as_bytes()));
            return Ok(Ok(text.clone()));
        }
        Origin::Disk { path, .. } => (path, disk::read_text(path).map(|(text, _)| text)),
    };
    let hash = text.as_ref().ok().map(ContentHash::of);
    if let Some(hash) = hash {
        stored.hash.get_or_init(|| hash);
    }
    if stored.hash.get() != hash.as_ref() {
        return Err(Outdated(path.clone()));
    }
    Ok(text.inspect(|text| stored.note_text(text)).map(|text| Arc::new(Text::new(text))))
}

/// Makes facts: from the cache if it can, else with the worker that the calling thread brings.
pub struct FactSource {
    pub cache: FactCache,
    pub sketches: FactCache,
    use_workers: bool,
    /// Kept in memory only, so that the next daemon tries again.
    failures: DashMap<Key, String>,
    held: HeldFacts,
    parses: AtomicU64,
}

pub fn key_of(stored: &Stored) -> Option<Key> {
    Some(Key { hash: *stored.hash.get()?, language: stored.language()? })
}

impl FactSource {
    pub fn worker(&self) -> Worker {
        Worker::new(self.use_workers)
    }

    fn cached(&self, stored: &Stored) -> Option<Arc<Facts>> {
        let key = key_of(stored)?;
        self.held.get(key).or_else(|| {
            let facts = self.cache.get(key).or_else(|| Some(Facts::failed(self.failures.get(&key)?.as_str())))?;
            Some(Arc::new(facts))
        })
    }

    pub fn facts(&self, stored: &Stored, worker: &mut Worker) -> Result<Arc<Facts>, Outdated> {
        Ok(load_text(stored)?.map_or_else(Arc::default, |text| self.facts_of(stored, &text, worker)))
    }

    /// `text` must have come from `load_text(stored)`.
    pub fn facts_of(&self, stored: &Stored, text: &str, worker: &mut Worker) -> Arc<Facts> {
        let Some(key) = key_of(stored) else { return Arc::default() };
        if text.len() > MAX_PARSED_BYTES {
            return Arc::new(Facts::failed("it is over 4 MiB"));
        }
        if let Some(facts) = self.cached(stored) {
            return facts;
        }
        self.parses.fetch_add(1, Ordering::Relaxed);
        let parsed = worker.parse(Product::Facts, key.language, text).and_then(|encoded| {
            let facts: Arc<Facts> = Arc::new(postcard::from_bytes(&encoded).map_err(|error| error.to_string())?);
            match stored.origin {
                // An edit is waiting for these. They are held until they are written, so that nobody parses them again.
                Origin::Memory(_) => {
                    let (cache, held) = (self.cache.clone(), facts.clone());
                    self.held.note(key, &held);
                    rayon::spawn(move || {
                        cache.put(key, &encoded);
                        drop(held);
                    });
                }
                Origin::Disk { .. } => self.cache.put(key, &encoded),
            }
            Ok(facts)
        });
        parsed.unwrap_or_else(|reason| {
            self.failures.insert(key, reason.clone());
            Arc::new(Facts::failed(reason))
        })
    }

    fn sketch(&self, stored: &Stored, worker: &mut Worker) -> Result<Arc<Sketch>, Outdated> {
        let Some((text, key)) = load_text(stored)?.zip(key_of(stored)) else { return Ok(Arc::default()) };
        if text.len() > MAX_PARSED_BYTES {
            return Ok(Arc::new(Sketch::failed("it is over 4 MiB")));
        }
        let mut made = || {
            let encoded = worker.parse(Product::Sketch, key.language, &text)?;
            self.sketches.put(key, &encoded);
            postcard::from_bytes(&encoded).map_err(|error| error.to_string())
        };
        Ok(Arc::new(self.sketches.get(key).unwrap_or_else(|| made().unwrap_or_else(|why: String| Sketch::failed(why)))))
    }
}

pub struct Loader {
    pub index: Index,
    pub guard: ParseGuard,
    pub source: Arc<FactSource>,
    pool: Arc<Pool<Facts>>,
    sketchers: Arc<Pool<Sketch>>,
    /// The size of the texts whose facts were handed out since `is_time_to_evict` last held.
    loaded_bytes: AtomicU64,
}

impl Loader {
    pub fn new(cache_dir: &Path, own_cache: &Path, use_workers: bool) -> Loader {
        let (cache, failures, parses) = (FactCache::new(cache_dir, "facts"), DashMap::new(), AtomicU64::new(0));
        let sketches = FactCache::new(cache_dir, "sketches");
        let source =
            Arc::new(FactSource { cache, sketches, use_workers, failures, held: HeldFacts::default(), parses });
        Loader {
            index: Index::new(own_cache),
            guard: ParseGuard::new(own_cache),
            pool: Pool::new(source.clone(), FactSource::facts),
            sketchers: Pool::new(source.clone(), FactSource::sketch),
            source,
            loaded_bytes: AtomicU64::new(0),
        }
    }

    /// Salsa evicts only at a write, and questions may follow each other for hours without one.
    pub fn is_time_to_evict(&self) -> bool {
        self.loaded_bytes.load(Ordering::Relaxed) > EVICT_EVERY_BYTES
            && self.loaded_bytes.swap(0, Ordering::Relaxed) > 0
    }

    pub fn parses(&self) -> u64 {
        self.source.parses.load(Ordering::Relaxed)
    }

    /// Whether a worker has parsed this text and lived.
    pub fn has_parsed(&self, stored: &Stored) -> bool {
        key_of(stored).is_some_and(|key| self.source.cache.has(key))
    }

    pub fn maybe_defining_prefix(&self, db: &dyn Db, prefix: &str) -> Vec<RelPath> {
        complete(db, self.index.defining_prefix(prefix), &|text| words::starts(text, prefix).next().is_some())
    }
}

/// Adds to what the index knows by scanning, in parallel, the files that it does not cover.
fn complete(db: &dyn Db, found: Found, holds: &(dyn Fn(&str) -> bool + Sync)) -> Vec<RelPath> {
    let scan = |(path, stored): &(RelPath, Arc<Stored>)| {
        let is_in = |text: &str| holds(&cells::searchable(stored.guess.presumed(), text)).then(|| path.clone());
        match &stored.origin {
            Origin::Disk { path: on_disk, .. } => is_in(&disk::read_text(on_disk).ok()?.0),
            Origin::Memory(text) => is_in(text),
        }
    };
    let mut paths = found.known;
    for files in found.unknown.chunks(SCANNED_BETWEEN_CHECKS) {
        db.unwind_if_revision_cancelled();
        paths.extend(files.par_iter().with_min_len(8).filter_map(scan).collect::<Vec<_>>());
    }
    paths
}

fn or_retry<T>(loaded: Result<T, Outdated>) -> T {
    loaded.unwrap_or_else(|outdated| std::panic::resume_unwind(Box::new(outdated)))
}

impl Store for Loader {
    fn text(&self, stored: &Stored) -> Option<Arc<Text>> {
        or_retry(load_text(stored))
    }

    fn facts(&self, db: &dyn Db, stored: &Arc<Stored>) -> Arc<Facts> {
        if stored.language().is_none() {
            return Arc::default();
        }
        if let Origin::Memory(text) = &stored.origin {
            stored.hash.get_or_init(|| ContentHash::of(text.as_bytes()));
        }
        let check_cancelled = || db.unwind_if_revision_cancelled();
        let parse = || or_retry(self.pool.finish(stored.clone(), &check_cancelled));
        let facts = self.source.cached(stored).unwrap_or_else(parse);
        if key_of(stored).is_some_and(|key| self.source.held.note(key, &facts)) {
            self.loaded_bytes.fetch_add(stored.size(), Ordering::Relaxed);
        }
        facts
    }

    fn prefetch(&self, stored: Vec<Arc<Stored>>) {
        // Code whose hash is known has been indexed or asked about, so its facts are nearly always cached.
        let is_unparsed = |stored: &Stored| match stored.may_hold_code() {
            true => stored.hash.get().is_none(),
            false => stored.language().is_some() && !self.has_parsed(stored),
        };
        let unread = stored.into_iter().filter(|stored| is_unparsed(stored));
        unread.for_each(|stored| self.pool.start(stored));
    }

    fn mentioning(&self, db: &dyn Db, _: Disk, name: &str) -> Vec<RelPath> {
        complete(db, self.index.mentioning(name), &|text| words::occurrences(text, name).next().is_some())
    }

    fn mentioning_any(&self, db: &dyn Db, _: Disk, names: &[&str]) -> Vec<RelPath> {
        let mut found = Found::default();
        for next in names.iter().map(|name| self.index.mentioning(name)) {
            found.known.extend(next.known);
            found.unknown.extend(next.unknown);
            found.unknown.sort_by(|a, b| a.0.cmp(&b.0));
            found.unknown.dedup_by(|a, b| a.0 == b.0);
        }
        complete(db, found, &|text| names.iter().any(|name| words::occurrences(text, name).next().is_some()))
    }

    fn sketch(&self, db: &dyn Db, stored: &Arc<Stored>) -> Arc<Sketch> {
        or_retry(self.sketchers.finish(stored.clone(), &|| db.unwind_if_revision_cancelled()))
    }

    fn prefetch_sketch(&self, stored: &Arc<Stored>) {
        if key_of(stored).is_none_or(|key| !self.source.sketches.has(key)) {
            self.sketchers.start(stored.clone());
        }
    }

    fn maybe_defining(&self, db: &dyn Db, _: Disk, name: &str) -> Vec<RelPath> {
        let word = words::longest(name);
        complete(db, self.index.defining(name), &|text| words::occurrences(text, word).next().is_some())
    }

    fn is_warm(&self) -> bool {
        self.index.is_warm()
    }

    fn guard_parse(&self, text: &str, parse: &mut dyn FnMut()) {
        self.guard.around(text, parse);
    }
}
