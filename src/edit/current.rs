//! Where a file's current text comes from, and where its new text goes.
//!
//! Invariant: planning, validation and undo reach files through these two functions alone. Both run under the edit
//! lock and outside any query.

use super::content::{Change, Content};
use super::journal::{Author, EditId, Entry, FileRecord, Journal, Record};
use crate::base::path::RelPath;
use crate::base::refusal::{Code, Result};
use crate::workspace::{Asker, Workspace};

pub fn read(workspace: &Workspace, path: &RelPath) -> Result<Content> {
    if workspace.requery(Asker::Agent, &|| false, |snapshot| snapshot.unsaved(path))?.is_some() {
        return Err(
            Code::Conflict.because(format!("ask the user to save {path}; it has unsaved changes in their editor"))
        );
    }
    Ok(Entry::read(workspace.root(), path)?.into())
}

/// Carries out every change or none, and records them for `undo`.
pub fn write(journal: &Journal, author: Author, changes: &[Change]) -> Result<EditId> {
    let files = changes.iter().map(FileRecord::of).collect::<Result<_>>()?;
    journal.commit(Record::new(author, files))
}
