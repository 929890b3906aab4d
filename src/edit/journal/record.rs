//! The stored form of one edit: a line with the format's version, a line of JSON that names its author, then its files.

use std::fmt;
use std::io::{self, BufRead, BufReader, Read};
use std::path::Path;

use serde::{Deserialize, Serialize};

use super::Entry;
use crate::base::path::RelPath;
use crate::base::refusal::{Code, OrFail, Result};
use crate::edit::content::Change;

const OPENING: &str = "parsimon edit ";
/// The files are in postcard, which names no fields: any change to `Record`, `FileRecord` or `Entry` needs a new one.
const VERSION: u32 = 1;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct EditId(pub u64);

impl EditId {
    pub fn parse(text: &str) -> Option<EditId> {
        text.trim().trim_start_matches('e').parse().ok().map(EditId)
    }
}

impl fmt::Display for EditId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "e{}", self.0)
    }
}

#[derive(Default, Serialize, Deserialize)]
pub struct Author {
    pub client: String,
    pub undoes: Option<EditId>,
}

#[derive(Serialize, Deserialize)]
pub struct FileRecord {
    pub path: RelPath,
    pub before: Entry,
    pub after: Entry,
    pub moved_from: Option<RelPath>,
}

impl FileRecord {
    pub fn of(change: &Change) -> Result<FileRecord> {
        let Change { path, before, after, moved_from } = change;
        let (before, after) = (before.to_entry(path)?, after.to_entry(path)?);
        Ok(FileRecord { path: path.clone(), before, after, moved_from: moved_from.clone() })
    }
}

#[derive(Serialize, Deserialize)]
pub struct Record {
    #[serde(skip)]
    pub author: Author,
    pub files: Vec<FileRecord>,
    /// The folders that the edit made, outer ones first.
    pub folders: Vec<RelPath>,
}

impl Record {
    pub fn new(author: Author, files: Vec<FileRecord>) -> Record {
        Record { author, files, folders: Vec::new() }
    }

    pub(super) fn to_bytes(&self) -> io::Result<Vec<u8>> {
        let head = format!("{OPENING}{VERSION}\n{}\n", serde_json::to_string(&self.author)?);
        postcard::to_extend(self, head.into_bytes()).map_err(io::Error::other)
    }

    /// `None` for a record that is missing or was cut short.
    pub(super) fn read(place: &Path) -> Result<Option<Record>> {
        let Some((author, mut rest)) = Record::open(place)? else { return Ok(None) };
        let mut bytes = Vec::new();
        rest.read_to_end(&mut bytes).or_fail(format_args!("read {}", place.display()))?;
        Ok(postcard::from_bytes(&bytes).ok().map(|record| Record { author, ..record }))
    }

    pub(super) fn open(place: &Path) -> Result<Option<(Author, impl Read + use<>)>> {
        let mut file = match std::fs::File::open(place) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => return Ok(None),
            file => BufReader::new(file.or_fail(format_args!("read {}", place.display()))?),
        };
        let [opening, author] =
            [(); 2].map(|()| (&mut file).lines().next().and_then(io::Result::ok).unwrap_or_default());
        match opening.strip_prefix(OPENING).and_then(|version| version.parse::<u32>().ok()) {
            Some(VERSION) => Ok(serde_json::from_str(&author).ok().map(|author| (author, file))),
            Some(newer) => Err(Code::Failed.because(format!(
                "upgrade parsimon; {} has format {newer}, and this release reads {VERSION}",
                place.display()
            ))),
            None => Ok(None),
        }
    }
}
