//! A revision as a view: the disk, under just the files that differ, so that every other file keeps its facts.

use super::range::unlike_disk;
use crate::base::refusal::Result;
use crate::db;
use crate::git::{Blob, EntryKind, Id, Repository};
use crate::tools::{Context, Param, Shape};
use crate::workspace::Trial;

pub const REV: Param = Param::new("rev", Shape::Text, "Answer from this branch, tag or commit, without a checkout");

/// Runs `ask` with a context that sees the revision of this name.
pub fn at_named<T>(context: &Context, name: &str, ask: impl FnOnce(&Context) -> Result<T>) -> Result<T> {
    let repository = Repository::open(context.workspace.root())?;
    at(context, &repository, Some(&repository.resolve(name)?), ask)
}

/// Runs `ask` with a context that sees `commit`, or else what `context` sees.
pub fn at<T>(
    context: &Context,
    repository: &Repository,
    commit: Option<&Id>,
    ask: impl FnOnce(&Context) -> Result<T>,
) -> Result<T> {
    let trial = commit.map(|commit| view_of(context, repository, commit)).transpose()?;
    ask(&Context { asker: trial.as_ref().map_or(context.asker, Trial::asker), ..*context })
}

fn view_of(context: &Context, repository: &Repository, commit: &Id) -> Result<Trial> {
    let scope = context.workspace.scope();
    let mut entries = unlike_disk(repository, Some(commit))?;
    entries.retain(|path, _| scope.admits(path));
    let blobs = repository.blobs(entries.values().flatten().filter(|entry| entry.kind == EntryKind::File))?;
    let (mut files, mut absent_folders) = (Vec::new(), Vec::new());
    for (path, entry) in entries {
        if entry.is_none() && Repository::exists_at(&scope.absolute(&path)) {
            absent_folders.push(path);
            continue;
        }
        let text = entry.and_then(|entry| match blobs.get(&entry.id)? {
            Blob::Text(text) => Some(text.clone()),
            Blob::Opaque => None,
        });
        files.push((path, text));
    }
    // Git reports a nested repository as one path.
    for folder in absent_folders {
        let inside = context.query(|snapshot| {
            db::paths_within(snapshot.db(), snapshot.view(), &folder).into_iter().cloned().collect::<Vec<_>>()
        })?;
        files.splice(..0, inside.into_iter().map(|path| (path, None)));
    }
    Ok(context.workspace.trial(files, false))
}
