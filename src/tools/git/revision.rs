//! A revision as a view: the disk, under just the files that differ, so that every other file keeps its facts.

use std::collections::BTreeMap;

use super::range::{self, Version};
use crate::base::path::RelPath;
use crate::base::refusal::Result;
use crate::db;
use crate::git::{Blob, Entry, EntryKind, Repository};
use crate::tools::{Context, Param, Shape};
use crate::workspace::Trial;

pub const REV: Param = Param::new("rev", Shape::Text, "Answer from this branch, tag or commit, without a checkout");

/// Runs `ask` with a context that sees the revision of this name.
pub fn at_named<T>(context: &Context, name: &str, ask: impl FnOnce(&Context) -> Result<T>) -> Result<T> {
    let repository = Repository::open(context.workspace.root())?;
    at(context, &repository, &Version::Commit(repository.resolve(name)?), ask)
}

/// Runs `ask` with a context that sees `version`. The work tree is what `context` sees.
pub fn at<T>(
    context: &Context,
    repository: &Repository,
    version: &Version,
    ask: impl FnOnce(&Context) -> Result<T>,
) -> Result<T> {
    let differing = match version {
        Version::WorkTree => return ask(context),
        Version::Index => range::unstaged(repository)?,
        Version::Commit(commit) => range::unlike_disk(repository, Some(commit))?,
    };
    let trial = view_of(context, repository, differing)?;
    ask(&Context { asker: trial.asker(), ..*context })
}

fn view_of(context: &Context, repository: &Repository, mut entries: BTreeMap<RelPath, Option<Entry>>) -> Result<Trial> {
    let scope = context.workspace.scope();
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
