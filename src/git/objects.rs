//! Revisions, the differences between their trees, and the contents of files.

use std::collections::HashMap;
use std::io::{self, BufRead, BufReader, Read, Write};
use std::process::Stdio;
use std::sync::Arc;

use serde::Serialize;

use super::{Repository, failure, lossy, path_of, spawn};
use crate::base::path::RelPath;
use crate::base::refusal::{Code, OrFail, Result};
use crate::text::{self, Text};

const MAX_BLOB_BYTES: u64 = 64 << 20;
const MAX_TOTAL_BYTES: usize = 1 << 30;

/// The full id of an object. Only ids reach git as revisions, so no caller's text can pass for an option.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize)]
pub struct Id(pub(super) String);

impl Id {
    pub fn short(&self) -> &str {
        text::prefix(&self.0, 8)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum EntryKind {
    File,
    Link,
    Submodule,
}

/// What a tree or the index holds at a path.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Entry {
    pub kind: EntryKind,
    pub id: Id,
}

impl Entry {
    pub(super) fn new(mode: &str, id: &str) -> Option<Entry> {
        let kind = match mode {
            "000000" | "040000" => return None,
            "120000" => EntryKind::Link,
            "160000" => EntryKind::Submodule,
            _ => EntryKind::File,
        };
        Some(Entry { kind, id: Id(id.to_owned()) })
    }
}

#[derive(Clone, Debug)]
pub struct Difference {
    pub path: RelPath,
    /// The same as `path`, unless git took the file as renamed.
    pub old_path: RelPath,
    pub old: Option<Entry>,
    pub new: Option<Entry>,
}

impl Difference {
    /// One record of `--raw -z`: `header` is `:MODE MODE ID ID STATUS`, and its paths are next in `fields`.
    pub(super) fn parse<'a>(header: &str, fields: &mut impl Iterator<Item = &'a str>) -> Option<Difference> {
        let parts: Vec<&str> = header.trim_start_matches(['\n', ':']).split(' ').collect();
        let &[old_mode, new_mode, old_id, new_id, status] = parts.as_slice() else { return None };
        let old_path = fields.next()?;
        let path = if status.starts_with(['R', 'C']) { fields.next()? } else { old_path };
        let (old, new) = (Entry::new(old_mode, old_id), Entry::new(new_mode, new_id));
        Some(Difference { path: path_of(path)?, old_path: path_of(old_path)?, old, new })
    }
}

#[derive(Clone)]
pub enum Blob {
    Text(Arc<Text>),
    /// Binary, or too large to read.
    Opaque,
}

impl Repository {
    /// `None` before the first commit.
    pub fn head(&self) -> Result<Option<Id>> {
        self.commit_if_any("HEAD")
    }

    /// A branch, a tag, a commit or any other spelling of one that git knows.
    pub fn resolve(&self, revision: &str) -> Result<Id> {
        self.commit_if_any(revision)?.ok_or_else(|| {
            let why = match (self.head(), self.is_shallow()) {
                (Ok(None), _) => ", and has no commits yet",
                (_, true) => ". It is a shallow clone: `git fetch --unshallow` brings the rest",
                _ => "",
            };
            let revision = text::prefix(revision, 100);
            Code::NoMatch.because(format!("name a branch, tag or commit; the repository has no `{revision}`{why}"))
        })
    }

    fn commit_if_any(&self, revision: &str) -> Result<Option<Id>> {
        if revision.starts_with(['-', '^']) || revision.contains('\0') {
            return Ok(None);
        }
        let id = self.line_if_any(&["rev-parse", "--verify", "--quiet", &format!("{revision}^{{commit}}")])?;
        Ok(id.filter(|id| id.bytes().all(|byte| byte.is_ascii_hexdigit())).map(Id))
    }

    /// `None` for a first commit, and for the oldest one of a shallow clone.
    pub fn parent(&self, commit: &Id) -> Result<Option<Id>> {
        self.commit_if_any(&format!("{}^", commit.0))
    }

    pub fn merge_base(&self, a: &Id, b: &Id) -> Result<Id> {
        self.line_if_any(&["merge-base", &a.0, &b.0])?.map(Id).ok_or_else(|| {
            let next = if self.is_shallow() { "run `git fetch --unshallow`" } else { "use view=diff" };
            Code::NoMatch.because(format!("{next}; {} and {} have no common ancestor here", a.short(), b.short()))
        })
    }

    /// The files that differ between two commits. `None` is a tree without files.
    pub fn differences(&self, old: Option<&Id>, new: &Id) -> Result<Vec<Difference>> {
        if old == Some(new) {
            return Ok(Vec::new());
        }
        self.raw_differences(&["diff-tree", "-r"], &[&self.tree_or_empty(old)?, &new.0])
    }

    /// The files that differ between a commit and the index, leaving out conflicts.
    pub fn staged_differences(&self, old: Option<&Id>) -> Result<Vec<Difference>> {
        let command = ["diff-index", "--cached", "--diff-filter=u", "--ita-invisible-in-index"];
        self.raw_differences(&command, &[&self.tree_or_empty(old)?])
    }

    fn tree_or_empty(&self, commit: Option<&Id>) -> Result<String> {
        match commit {
            Some(commit) => Ok(commit.0.clone()),
            None => Ok(lossy(&self.output(&["hash-object", "-t", "tree", "--stdin"])?).trim().to_owned()),
        }
    }

    fn raw_differences(&self, command: &[&str], trees: &[&str]) -> Result<Vec<Difference>> {
        let format = ["-z", "--raw", "--no-abbrev", "--no-renames"];
        let raw = lossy(&self.output(&[command, &format, trees, &["--"]].concat())?);
        let (mut fields, mut differences) = (raw.split('\0'), Vec::new());
        while let Some(header) = fields.next() {
            differences.extend(Difference::parse(header, &mut fields));
        }
        Ok(differences)
    }

    /// The file at `path` in `commit`. A folder is none.
    pub fn entry(&self, commit: &Id, path: &RelPath) -> Result<Option<Entry>> {
        if path.is_empty() {
            return Ok(None);
        }
        let listing = lossy(&self.output(&["ls-tree", "-z", &commit.0, "--", path])?);
        let fields: Vec<&str> = listing.splitn(4, [' ', '\t']).collect();
        Ok(if let [mode, _, id, _] = fields[..] { Entry::new(mode, id) } else { None })
    }

    /// The contents of files and links, in one run of git.
    pub fn blobs<'a>(&self, entries: impl IntoIterator<Item = &'a Entry>) -> Result<HashMap<Id, Blob>> {
        let wanted = entries.into_iter().filter(|entry| entry.kind != EntryKind::Submodule);
        let mut ids: Vec<&str> = wanted.map(|entry| entry.id.0.as_str()).collect();
        ids.sort_unstable();
        ids.dedup();
        if ids.is_empty() {
            return Ok(HashMap::new());
        }
        let mut child = spawn(self.command(&["cat-file", "--batch", "--buffer"]).stdin(Stdio::piped()))?;
        let request = ids.join("\n") + "\n";
        let (stdin, stdout) = (child.stdin.take(), child.stdout.take());
        let blobs = std::thread::scope(|scope| {
            scope.spawn(move || stdin.map(|mut stdin| stdin.write_all(request.as_bytes())));
            stdout.map_or_else(|| Ok(HashMap::new()), |stdout| read_blobs(BufReader::new(stdout)))
        });
        let ended = child.wait_with_output().or_fail("read git's output")?;
        blobs.and_then(|blobs| if ended.status.success() { Ok(blobs) } else { Err(failure("cat-file", &ended.stderr)) })
    }
}

fn read_blobs(mut batch: impl BufRead) -> Result<HashMap<Id, Blob>> {
    let (mut blobs, mut held, mut header) = (HashMap::new(), 0, String::new());
    while batch.read_line(&mut header).or_fail("read git's objects")? > 0 {
        let id = header.split(' ').next().unwrap_or_default();
        let Some(size) = header.trim_end().rsplit(' ').next().and_then(|size| size.parse::<u64>().ok()) else {
            return Err(Code::NoMatch.because(format!("fetch it with git first; this clone lacks the object {id}")));
        };
        let (kept, mut bytes) = (if size > MAX_BLOB_BYTES { 0 } else { size }, Vec::new());
        (batch.by_ref().take(kept).read_to_end(&mut bytes))
            .and_then(|_| io::copy(&mut batch.by_ref().take(size - kept + 1), &mut io::sink()))
            .or_fail("read git's objects")?;
        let text = text::decode_owned(bytes).filter(|_| kept == size).map(|(text, _)| text);
        held += text.as_ref().map_or(0, String::len);
        if held > MAX_TOTAL_BYTES {
            return Err(Code::TooLarge.because("name a nearer revision or a `path`; over 1 GiB of text differs"));
        }
        blobs.insert(Id(id.to_owned()), text.map_or(Blob::Opaque, |text| Blob::Text(Arc::new(Text::new(text)))));
        header.clear();
    }
    Ok(blobs)
}
