//! Which files hold a word or define a name, without opening them.
//!
//! Invariant: every file on disk is either covered by exactly one segment that saw this very version of it, or is
//! listed as uncovered, and lookups hand those back to be scanned. So the index changes speed, never answers.

mod building;
mod grams;
mod needle;
mod segment;
mod table;

use std::collections::{BTreeMap, HashMap};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use parking_lot::RwLock;
use rayon::prelude::*;

pub use building::Pace;
pub use needle::Needle;
use segment::{MAX_WORD_BYTES, Segment, Words};

use super::disk;
use super::fact_cache::Key;
use super::loader::{MAX_PARSED_BYTES, key_of};
use crate::base::path::RelPath;
use crate::db::{Origin, Stored};
use crate::text::words;

/// Small segments are folded into the next one once there are more than this.
const MAX_SMALL_SEGMENTS: usize = 8;
const SMALL_SEGMENT_FILES: usize = 64;
const SMALL_SEGMENT_BYTES: u64 = 2 << 20;

/// Parsing this many files on demand does not keep a question waiting long.
const MAX_UNCOVERED_WHEN_WARM: usize = 32;

pub type Files = Vec<(RelPath, Arc<Stored>)>;

/// Which files a lookup must cover. It may return others too.
#[derive(Clone, Copy, PartialEq)]
pub enum Among {
    All,
    /// Code is indexed first, so most segments of a large tree hold none of these.
    Documents,
}

/// Among the files of code.
#[derive(Default)]
pub struct Found {
    pub known: Vec<RelPath>,
    /// The files that the index cannot speak for.
    pub unknown: Files,
}

struct Attached {
    segment: Segment,
    /// Per entry, the file that it still describes.
    current: Vec<Option<Arc<Stored>>>,
}

#[derive(Default)]
struct State {
    segments: BTreeMap<u64, Attached>,
    next_segment: u64,
    covered: HashMap<RelPath, (u64, usize)>,
    uncovered: BTreeMap<RelPath, Arc<Stored>>,
}

pub struct Index {
    folder: PathBuf,
    state: RwLock<State>,
}

impl Attached {
    fn file(&self, entry: usize) -> Option<(RelPath, Arc<Stored>)> {
        Some((self.segment.entries.get(entry)?.path.clone(), self.current[entry].clone()?))
    }

    fn files(&self) -> impl Iterator<Item = (RelPath, Arc<Stored>)> + '_ {
        self.files_at(0..self.current.len())
    }

    fn files_at(&self, entries: impl IntoIterator<Item = usize>) -> impl Iterator<Item = (RelPath, Arc<Stored>)> {
        entries.into_iter().filter_map(|entry| self.file(entry))
    }
}

fn is_parsed((_, stored): &(RelPath, Arc<Stored>)) -> bool {
    stored.may_hold_code()
}

fn discard(place: &Path) {
    tracing::warn!(place = %place.display(), "a damaged part of the index will be rebuilt");
    let _ = std::fs::remove_file(place);
}

impl State {
    fn uncovered(&self) -> impl Iterator<Item = (RelPath, Arc<Stored>)> + '_ {
        self.uncovered.iter().map(|(path, stored)| (path.clone(), stored.clone()))
    }

    fn current(&self, path: &RelPath) -> Option<&Arc<Stored>> {
        let covered = || self.covered.get(path).and_then(|(id, entry)| self.segments.get(id)?.current[*entry].as_ref());
        self.uncovered.get(path).or_else(covered)
    }

    fn remove(&mut self, path: &RelPath) -> Option<Arc<Stored>> {
        match self.covered.remove(path) {
            Some((id, entry)) => self.segments.get_mut(&id)?.current[entry].take(),
            None => self.uncovered.remove(path),
        }
    }

    /// Lets the segment cover each file for which `describes` holds, and deletes the segments left with nothing.
    fn attach(&mut self, segment: Segment, describes: impl Fn(usize, &segment::Entry, &Arc<Stored>) -> bool) {
        let id = self.next_segment;
        self.next_segment += 1;
        let mut current = vec![None; segment.entries.len()];
        for (number, entry) in segment.entries.iter().enumerate() {
            if self.current(&entry.path).is_some_and(|stored| describes(number, entry, stored)) {
                current[number] = self.remove(&entry.path);
                self.covered.insert(entry.path.clone(), (id, number));
            }
        }
        self.segments.insert(id, Attached { segment, current });
        let spent: Vec<_> = self.segments.extract_if(.., |_, it| it.current.iter().all(Option::is_none)).collect();
        for place in spent.iter().filter_map(|(_, spent)| spent.segment.place.as_ref()) {
            if self.segments.values().all(|kept| kept.segment.place.as_ref() != Some(place)) {
                let _ = std::fs::remove_file(place);
            }
        }
    }
}

impl Index {
    pub fn new(own_cache: &Path) -> Index {
        Index { folder: own_cache.join("index"), state: RwLock::default() }
    }

    pub fn folder(&self) -> &Path {
        &self.folder
    }

    /// `None` deletes the file.
    pub fn set(&self, changes: Vec<(RelPath, Option<Arc<Stored>>)>) {
        let mut state = self.state.write();
        for (path, stored) in changes {
            state.remove(&path);
            state.uncovered.extend(stored.map(|stored| (path, stored)));
        }
    }

    /// Takes up what an earlier run saved, for the files whose stamps are still the same.
    pub fn load_saved(&self) {
        let extension = segment::file_extension();
        let places = std::fs::read_dir(&self.folder).into_iter().flatten().flatten().map(|entry| entry.path());
        let places: Vec<PathBuf> = places.filter(|it| it.to_str().is_some_and(|it| it.ends_with(&extension))).collect();
        let segments: Vec<_> = places.par_iter().map(|place| Segment::load(place)).collect();
        for (place, segment) in std::iter::zip(places, segments) {
            let Some(segment) = segment else {
                discard(&place);
                continue;
            };
            self.state.write().attach(segment, |_, entry, stored| {
                // A failure may have been the machine's, not the file's, so each run tries again.
                let is_sound = (entry.failure.is_none() || entry.stamp.size > MAX_PARSED_BYTES as u64)
                    && entry.words != Words::Unknown;
                is_sound
                    && !entry.is_racy
                    && entry.guess == stored.guess
                    && matches!(stored.origin, Origin::Disk { stamp, .. } if stamp == entry.stamp)
                    && entry.hash.is_none_or(|hash| *stored.hash.get_or_init(|| hash) == hash)
            });
        }
    }

    /// Uncovers the files of the segments that have been damaged since they were mapped. Returns whether there were any.
    pub fn drop_damaged(&self) -> bool {
        let is_damaged = |(&id, attached): (&u64, &Attached)| attached.segment.is_damaged().then_some(id);
        let damaged: Vec<u64> = self.state.read().segments.iter().filter_map(is_damaged).collect();
        for id in &damaged {
            let mut state = self.state.write();
            let Some(attached) = state.segments.remove(id) else { continue };
            for (path, stored) in attached.files() {
                state.covered.remove(&path);
                state.uncovered.insert(path, stored);
            }
            attached.segment.place.iter().for_each(|place| discard(place));
        }
        !damaged.is_empty()
    }

    /// Deletes what other versions of parsimon saved and no longer touch.
    pub fn prune(&self) {
        self.state.read().segments.values().for_each(|attached| attached.segment.touch());
        disk::remove_older_than(&self.folder, 1);
    }

    /// Those of the cached facts of the covered files.
    pub fn keys(&self) -> Vec<Key> {
        let state = self.state.read();
        let covered = state.segments.values().flat_map(|attached| attached.current.iter().flatten());
        covered.filter(|stored| stored.guess.presumed().is_some()).filter_map(|stored| key_of(stored)).collect()
    }

    /// The files to index next: code before other text, and with them the files of segments not worth keeping.
    fn next_batch(&self) -> Files {
        let state = self.state.read();
        let (code, other): (Files, Files) = state.uncovered().partition(is_parsed);
        if code.is_empty() && other.is_empty() {
            return Vec::new();
        }
        let live = |attached: &Attached| attached.current.iter().flatten().count();
        let is_small = |it: &Attached| {
            live(it) < SMALL_SEGMENT_FILES
                && it.segment.entries.iter().map(|it| it.stamp.size).sum::<u64>() < SMALL_SEGMENT_BYTES
        };
        let fold_small = state.segments.values().filter(|it| is_small(it)).count() > MAX_SMALL_SEGMENTS;
        let folded =
            state.segments.values().filter(|it| live(it) * 2 < it.current.len() || (fold_small && is_small(it)));
        let uncovered = if code.is_empty() { other } else { code };
        uncovered.into_iter().chain(folded.flat_map(Attached::files)).collect()
    }

    /// `built_from` has a file for each entry. One that has changed since stays uncovered.
    fn add(&self, segment: Segment, built_from: &[&Arc<Stored>]) {
        self.state.write().attach(segment, |number, _, stored| Arc::ptr_eq(built_from[number], stored));
    }

    /// How many files are covered, and how many there are.
    pub fn coverage(&self) -> (usize, usize) {
        let state = self.state.read();
        (state.covered.len(), state.covered.len() + state.uncovered.len())
    }

    pub fn is_warm(&self) -> bool {
        let state = self.state.read();
        state.uncovered.values().filter(|stored| stored.may_hold_code()).nth(MAX_UNCOVERED_WHEN_WARM).is_none()
    }

    pub fn problems(&self) -> Vec<String> {
        let state = self.state.read();
        let entries = state.segments.values().flat_map(|it| it.segment.entries.iter().zip(&it.current));
        (entries.filter(|(_, current)| current.is_some()))
            .filter_map(|(entry, _)| Some(format!("{}: not parsed, as {}", entry.path, entry.failure.as_ref()?)))
            .collect()
    }

    pub fn maybe_holding(&self, needle: &Needle, among: Among) -> Files {
        let state = self.state.read();
        let mut files: Files = state.uncovered().collect();
        for attached in state.segments.values().filter(|it| among == Among::All || !it.segment.is_all_code) {
            let entries = &attached.segment.entries;
            let texts = || (0..entries.len()).filter(|&entry| entries[entry].words != Words::Binary).collect();
            files.extend(attached.files_at(needle.entries_in(&attached.segment).unwrap_or_else(texts)));
        }
        files.sort_by(|a, b| a.0.cmp(&b.0));
        files
    }

    /// The files in which `name` stands as a word.
    pub fn mentioning(&self, name: &str) -> Found {
        let longest = words::words(name).max_by_key(|word| word.len());
        if longest != Some(name) || name.len() > MAX_WORD_BYTES {
            let needle = longest.map_or(Needle::Anything, |word| Needle::Word(word.into()));
            return Found {
                known: Vec::new(),
                unknown: self.maybe_holding(&needle, Among::All).into_iter().filter(is_parsed).collect(),
            };
        }
        self.find(|segment| segment.words().get(name.as_bytes()).collect())
    }

    pub fn defining(&self, name: &str) -> Found {
        self.find(|segment| segment.names().get(name.as_bytes()).collect())
    }

    pub fn defining_prefix(&self, prefix: &str) -> Found {
        self.find(|segment| segment.names().starting_with(prefix.as_bytes()))
    }

    pub fn defining_any(&self, accept: &mut dyn FnMut(&str) -> bool) -> Found {
        self.find(|segment| segment.names().accepted_by(accept))
    }

    fn find(&self, mut look_up: impl FnMut(&Segment) -> Vec<usize>) -> Found {
        let state = self.state.read();
        let mut found = Found { known: Vec::new(), unknown: state.uncovered().filter(is_parsed).collect() };
        for attached in state.segments.values() {
            let mut entries = look_up(&attached.segment);
            entries.sort_unstable();
            entries.dedup();
            found.known.extend(attached.files_at(entries).filter(is_parsed).map(|(path, _)| path));
            found.unknown.extend(attached.files_at(attached.segment.entries_with(Words::Unknown)).filter(is_parsed));
        }
        found
    }
}
