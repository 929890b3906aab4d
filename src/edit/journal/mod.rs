//! The lock, the journal and the history of one work tree's edits.
//!
//! An edit's record is written as `pending` before any file changes, and gets its number as its name once all have.
//! Invariant: whoever takes the lock and finds `pending` rolls it back first, since its author was never answered.

mod entry;
mod record;

use std::collections::BTreeSet;
use std::fs::{self, File};
use std::io::{self, Read, Seek, Write};
use std::path::{Path, PathBuf};

pub use self::entry::Entry;
pub use self::record::{Author, EditId, FileRecord, Record};
use super::content::Content;
use super::merge;
use crate::base::path::RelPath;
use crate::base::refusal::{Code, OrFail, Result};
use crate::base::{home, platform};

const KEPT_EDITS: u64 = 200;
const PENDING: &str = "pending";

/// Opens the refusal of an edit whose text changed under it. Such an edit may be repeated.
pub const SEND_AGAIN: &str = "send the edit again;";

/// Holds the lock, which other threads and processes respect alike.
pub struct Journal {
    root: PathBuf,
    folder: PathBuf,
    /// Its content is the number of the latest edit that was begun.
    lock: File,
}

fn folder_of(root: &Path) -> PathBuf {
    home::state_dir().join("edits").join(home::key_of(root))
}

/// Rolls back an edit whose process died. Where there is none, this costs one `stat`.
pub fn recover(root: &Path) -> Result<()> {
    if folder_of(root).join(PENDING).exists() { Journal::lock(root).map(drop) } else { Ok(()) }
}

impl Journal {
    pub fn lock(root: &Path) -> Result<Journal> {
        let folder = folder_of(root);
        let lock = platform::create_private_dir(&folder)
            .and_then(|()| platform::private_file().create(true).read(true).write(true).open(folder.join("lock")))
            .and_then(|lock| lock.lock().map(|()| lock))
            .or_fail(format_args!("lock the journal in {} (PARSIMON_HOME moves it)", folder.display()))?;
        let journal = Journal { root: root.to_owned(), folder, lock };
        if journal.pending().exists() {
            journal.roll_back().or_fail("roll back an interrupted edit")?;
        }
        Ok(journal)
    }

    fn pending(&self) -> PathBuf {
        self.folder.join(PENDING)
    }

    fn place(&self, id: EditId) -> PathBuf {
        self.folder.join(id.to_string())
    }

    fn latest(&self) -> u64 {
        let mut number = [0; 8];
        (&self.lock)
            .rewind()
            .and_then(|()| (&self.lock).read_exact(&mut number))
            .map_or(0, |()| u64::from_le_bytes(number))
    }

    pub fn record(&self, id: EditId) -> Result<Record> {
        Record::read(&self.place(id))?.ok_or_else(|| {
            Code::NoMatch.because(format!(
                "pass an id from an edit's answer; {id} is not among the last {KEPT_EDITS} edits here"
            ))
        })
    }

    /// The edits of `client` that no undo has taken back and that are no undo themselves, the latest first.
    pub fn standing(&self, client: &str) -> Result<Vec<EditId>> {
        let (mut standing, mut undone) = (Vec::new(), Vec::new());
        for id in (1..=self.latest()).rev().take(KEPT_EDITS as usize).map(EditId) {
            match Record::open(&self.place(id))? {
                _ if undone.contains(&id) => {}
                Some((Author { undoes: Some(other), .. }, _)) => undone.push(other),
                Some((author, _)) if author.client == client => standing.push(id),
                _ => {}
            }
        }
        Ok(standing)
    }

    /// `in_editors` are changes that buffers have taken. They join the record for `undo`, and no roll-back sees them.
    pub fn commit(&self, mut record: Record, mut in_editors: Vec<FileRecord>) -> Result<EditId> {
        let id = (self.latest() + 1..).map(EditId).find(|&id| !self.place(id).exists()).unwrap_or(EditId(0));
        let created = record.files.iter().filter(|file| file.before == Entry::Absent);
        let folders = created.flat_map(|file| std::iter::successors(file.path.parent(), RelPath::parent));
        let missing: BTreeSet<RelPath> = folders.filter(|folder| !self.absolute(folder).exists()).collect();
        record.folders = missing.into_iter().collect();
        if let Err(refusal) = self.carry_out(id, &record) {
            self.roll_back()
                .or_fail(format_args!("roll back after this: {}; the next edit tries again", refusal.message))?;
            return Err(refusal);
        }
        if !in_editors.is_empty() {
            record.files.append(&mut in_editors);
            if let Err(error) = record.to_bytes().and_then(|bytes| home::write_private(&self.place(id), &bytes)) {
                tracing::warn!(%id, %error, "an edit's changes to open files were not recorded");
            }
        }
        let _ = fs::remove_file(self.place(EditId(id.0.saturating_sub(KEPT_EDITS))));
        Ok(id)
    }

    fn carry_out(&self, id: EditId, record: &Record) -> Result<()> {
        let pending = (|| {
            platform::write_at_start(&self.lock, &id.0.to_le_bytes())?;
            let mut pending = platform::private_file().create(true).truncate(true).write(true).open(self.pending())?;
            pending.write_all(&record.to_bytes()?).map(|()| pending)
        })()
        .or_fail("write the journal")?;
        for folder in &record.folders {
            fs::create_dir_all(self.absolute(folder)).or_fail(format_args!("make the folder {folder}"))?;
        }
        let mut staged = Vec::new();
        for file in &record.files {
            let stage = file.after.stage(self.absolute(&file.path), self.beside(&file.path));
            staged.push(stage.or_fail(format_args!("write {}", file.path))?);
        }
        // One rename is whole even across a power cut. Anything more needs its journal on the disk first.
        let needs_journal = staged.len() > 1 || !staged.iter().all(entry::Staged::is_atomic);
        if needs_journal {
            pending.sync_data().or_fail("write the journal")?;
            sync_folder(&self.folder);
        }
        // Other programs take no lock, so look once more, as late as possible.
        for file in &record.files {
            if !Entry::read(&self.root, &file.path)?.is_like(&file.before) {
                fs::remove_file(self.pending()).or_fail("clear the journal")?;
                drop(staged);
                self.remove_empty(&record.folders);
                return Err(Code::Conflict.because(format!("{SEND_AGAIN} {} changed meanwhile", file.path)));
            }
        }
        for (file, staged) in record.files.iter().zip(&staged) {
            staged.land().or_fail(format_args!("write {}", file.path))?;
        }
        drop(staged);
        if needs_journal {
            let folders: BTreeSet<RelPath> = record.files.iter().filter_map(|file| file.path.parent()).collect();
            folders.iter().for_each(|folder| sync_folder(&self.absolute(folder)));
        }
        fs::rename(self.pending(), self.place(id)).or_fail("write the journal")?;
        if needs_journal {
            sync_folder(&self.folder);
        }
        Ok(())
    }

    /// Safe to repeat. A record that was cut short belongs to an edit that had not begun.
    fn roll_back(&self) -> io::Result<()> {
        let mut is_whole = true;
        if let Some(record) = Record::read(&self.pending()).map_err(io::Error::other)? {
            for file in &record.files {
                is_whole &= self.restore(file)?;
            }
            self.remove_empty(&record.folders);
        }
        if !is_whole {
            let id = EditId(self.latest());
            tracing::warn!(%id, "an interrupted edit overlaps later changes, and is kept for `undo`");
            return fs::rename(self.pending(), self.place(id));
        }
        fs::remove_file(self.pending()).or_else(|error| if self.pending().exists() { Err(error) } else { Ok(()) })
    }

    /// `false` when someone has since changed the same lines, which are then theirs to keep.
    fn restore(&self, file: &FileRecord) -> io::Result<bool> {
        let _ = fs::remove_file(self.beside(&file.path));
        let Ok(now) = Entry::read(&self.root, &file.path) else { return Ok(file.before == Entry::Absent) };
        let restored = if now.is_like(&file.before) {
            return Ok(true);
        } else if now.is_like(&file.after) || now.is_torn_between(&file.before, &file.after) {
            Some(file.before.clone())
        } else {
            let [before, after, now] = [&file.before, &file.after, &now].map(|entry| Content::from(entry.clone()));
            let merged = || merge::merge(after.text()?, before.text()?, now.text()?).ok();
            merged().and_then(|text| now.with_text(text).to_entry(&file.path).ok())
        };
        let Some(restored) = restored else { return Ok(false) };
        restored.stage(self.absolute(&file.path), self.beside(&file.path))?.land().map(|()| true)
    }

    pub fn remove_empty(&self, folders: &[RelPath]) {
        for folder in folders.iter().rev() {
            let _ = fs::remove_dir(self.absolute(folder));
        }
    }

    fn absolute(&self, path: &RelPath) -> PathBuf {
        self.root.join(path.as_str())
    }

    /// Where a file's next content waits. The name follows from the path, so that a roll-back finds it.
    fn beside(&self, path: &RelPath) -> PathBuf {
        self.absolute(path).with_file_name(format!(".parsimon-{}.tmp", home::key_of(Path::new(path.as_str()))))
    }
}

/// Not every file system can, and none needs it to survive the death of a process.
fn sync_folder(folder: &Path) {
    let _ = File::open(folder).and_then(|folder| folder.sync_all());
}
