//! An index of some files as they were at one moment. It is written once and then only read.

use std::fs::File;
use std::io::Read;
use std::ops::Range;
use std::path::{Path, PathBuf};

use memmap2::Mmap;
use parking_lot::Mutex;
use serde::{Deserialize, Serialize};

use super::grams;
use super::table::{Table, TableBuilder};
use crate::base::home;
use crate::base::path::RelPath;
use crate::db::{Origin, Stamp, Stored};
use crate::syntax::embedded::cells;
use crate::syntax::{FACTS_VERSION, Guess, Language};
use crate::text::{ContentHash, words};
use crate::workspace::loader::{self, FactSource};
use crate::workspace::worker::Worker;
use crate::workspace::{Unreadable, disk};

/// Longer runs are data, such as base64, and would swell the table.
pub const MAX_WORD_BYTES: usize = 128;

/// Changes with the layout. Files of any other name are passed over.
const LAYOUT: &str = "2";

#[derive(Serialize, Deserialize)]
pub struct Entry {
    pub path: RelPath,
    pub stamp: Stamp,
    /// It was read so soon after a write that the next one could leave the stamp the same.
    pub is_racy: bool,
    pub hash: Option<ContentHash>,
    /// The settings can change it while the file stays the same.
    pub guess: Guess,
    pub words: Words,
    /// Why it could not be parsed.
    pub failure: Option<String>,
}

#[derive(Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum Words {
    All,
    /// All up to `MAX_WORD_BYTES`, so a search for part of a word must read the file.
    Short,
    /// It was unreadable or over the limit for text, so every search must try it.
    Unknown,
    Binary,
}

pub struct Segment {
    pub entries: Vec<Entry>,
    /// Where it is saved. `None` when the disk would not take it.
    pub place: Option<PathBuf>,
    /// Of its file, when that was last known to be whole.
    checked: Mutex<Option<Stamp>>,
    pub is_all_code: bool,
    bytes: Box<dyn AsRef<[u8]> + Send + Sync>,
    /// Of words, names and trigrams.
    tables: [Range<usize>; 3],
    /// The entries whose words are not all in the table.
    incomplete: Vec<usize>,
}

#[derive(Default)]
pub struct SegmentBuilder {
    entries: Vec<Entry>,
    words: TableBuilder,
    names: TableBuilder,
}

pub fn file_extension() -> String {
    format!("{LAYOUT}-{FACTS_VERSION}")
}

/// It reads the file, since checking the mapped bytes would leave all of them resident.
fn is_whole(mut file: &File) -> bool {
    let mut checksum = [0; blake3::OUT_LEN];
    file.read_exact(&mut checksum).is_ok()
        && blake3::Hasher::new().update_reader(file).is_ok_and(|hasher| hasher.finalize() == checksum)
}

impl Segment {
    /// `None` if the file is damaged.
    pub fn load(place: &Path) -> Option<Segment> {
        let file = File::open(place).ok()?;
        let stamp = disk::stamp_of(&file.metadata().ok()?);
        is_whole(&file).then(|| Segment::map(&file, place, stamp))?
    }

    /// Whether something has written into the mapped file. One that was deleted or replaced stays mapped as it was.
    pub fn is_damaged(&self) -> bool {
        let (mut checked, now) = (self.checked.lock(), self.place.as_deref().and_then(disk::stamp_at));
        let is_written = checked.zip(now).is_some_and(|(then, now)| then.inode == now.inode && then != now);
        let is_damaged = is_written && !self.place.iter().flat_map(File::open).any(|file| is_whole(&file));
        if is_written && !is_damaged {
            *checked = now;
        }
        is_damaged
    }

    /// Keeps its file from being pruned, without making it look written to.
    pub fn touch(&self) {
        let (mut checked, Some(place)) = (self.checked.lock(), &self.place) else { return };
        if *checked == disk::stamp_at(place) {
            disk::touch(place);
            *checked = disk::stamp_at(place);
        }
    }

    fn map(file: &File, place: &Path, stamp: Stamp) -> Option<Segment> {
        // SAFETY: a segment's file is private, is written under another name, and is never changed afterwards.
        let segment = Segment::read(Box::new(unsafe { Mmap::map(file) }.ok()?))?;
        Some(Segment { place: Some(place.to_owned()), checked: Mutex::new(Some(stamp)), ..segment })
    }

    fn read(bytes: Box<dyn AsRef<[u8]> + Send + Sync>) -> Option<Segment> {
        let all = (*bytes).as_ref();
        let ((entries, lengths), rest): ((Vec<Entry>, [usize; 3]), _) =
            postcard::take_from_bytes(all.get(blake3::OUT_LEN..)?).ok()?;
        let mut end = all.len() - rest.len();
        let tables = lengths.map(|length| {
            end += length;
            end - length..end
        });
        let is_incomplete = |&entry: &usize| matches!(entries[entry].words, Words::Short | Words::Unknown);
        let incomplete = (0..entries.len()).filter(is_incomplete).collect();
        let is_all_code = entries.iter().all(|entry| entry.guess.presumed().is_some_and(Language::holds_code));
        Some(Segment { entries, place: None, checked: Mutex::default(), is_all_code, bytes, tables, incomplete })
    }

    fn table(&self, number: usize) -> Table<'_> {
        (*self.bytes).as_ref().get(self.tables[number].clone()).and_then(Table::read).unwrap_or_default()
    }

    /// From each word to the files that hold it.
    pub fn words(&self) -> Table<'_> {
        self.table(0)
    }

    /// From each symbol's name to the files that define it.
    pub fn names(&self) -> Table<'_> {
        self.table(1)
    }

    pub fn grams(&self) -> Table<'_> {
        self.table(2)
    }

    /// For `Words::Short` or `Words::Unknown`.
    pub fn entries_with(&self, words: Words) -> impl Iterator<Item = usize> + '_ {
        self.incomplete.iter().copied().filter(move |&entry| self.entries[entry].words == words)
    }
}

impl SegmentBuilder {
    /// Makes this file the next entry.
    pub fn add(&mut self, path: &RelPath, stored: &Stored, source: &FactSource, worker: &mut Worker) -> Option<()> {
        let Origin::Disk { stamp, .. } = &stored.origin else { return None };
        let number = self.entries.len() as u32;
        // A racy entry is indexed again after a restart.
        disk::outwait_tick(*stamp);
        let mut entry = Entry {
            path: path.clone(),
            stamp: *stamp,
            is_racy: disk::is_racy(*stamp, disk::now_ns()),
            hash: None,
            guess: stored.guess,
            words: Words::Unknown,
            failure: None,
        };
        match loader::try_load_text(stored) {
            Ok(Ok(text)) => {
                (entry.hash, entry.words) = (stored.hash.get().copied(), Words::All);
                words::each_word(&cells::searchable(stored.language(), &text), |word| {
                    if word.len() <= MAX_WORD_BYTES { self.words.add(word, number) } else { entry.words = Words::Short }
                });
                // Documents are found by their words, and parsed when asked about.
                if stored.may_hold_code() {
                    let facts = source.facts_of(stored, &text, worker);
                    facts.definitions().for_each(|(_, symbol)| self.names.add(symbol.name.as_bytes(), number));
                    entry.failure.clone_from(&facts.failure);
                }
            }
            Ok(Err(Unreadable::Binary)) => entry.words = Words::Binary,
            // A file that has changed meanwhile gets a new input soon, and this entry then lapses.
            Ok(Err(_)) | Err(_) => {}
        }
        self.entries.push(entry);
        Some(())
    }

    /// Saves it in `folder`, or else keeps it in memory.
    pub fn finish(self, folder: &Path) -> Option<Segment> {
        let (words, names) = (self.words.finish(), self.names.finish());
        let grams = grams::build(Table::read(&words)?);
        let header = postcard::to_stdvec(&(self.entries, [words.len(), names.len(), grams.len()])).ok()?;
        let sealed = disk::seal(&[header, words, names, grams].concat());
        let place = folder.join(format!("{}.{}", ContentHash::of(&sealed[..blake3::OUT_LEN]), file_extension()));
        let saved = home::write_private(&place, &sealed).and_then(|()| File::open(&place));
        let map = |file: File| Segment::map(&file, &place, disk::stamp_of(&file.metadata().ok()?));
        saved.ok().and_then(map).or_else(|| Segment::read(Box::new(sealed)))
    }
}
