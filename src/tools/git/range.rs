//! Which two versions a call compares, and the files that may differ between them.

use std::collections::BTreeMap;

use super::Request;
use super::changes::{Candidate, Source};
use crate::base::path::RelPath;
use crate::base::refusal::{Code, Result};
use crate::git::{Entry, Id, Repository};
use crate::tools::Context;

pub struct Range {
    /// `None` is a tree without files.
    pub base: Option<Id>,
    pub head: Version,
    pub title: String,
}

pub enum Version {
    /// With its untracked files and unsaved buffers.
    WorkTree,
    /// What the next commit would hold.
    Index,
    Commit(Id),
}

impl From<Option<Id>> for Version {
    fn from(commit: Option<Id>) -> Version {
        commit.map_or(Version::WorkTree, Version::Commit)
    }
}

/// `base` and `head`, of which the first may hold both, and whether it asks for their merge base.
pub fn ends(request: &Request) -> Result<(Option<&str>, Option<&str>, bool)> {
    let base = request.base.as_deref();
    let Some((base, head)) = base.and_then(|base| base.split_once("..")) else {
        return Ok((base, request.head.as_deref(), false));
    };
    if request.head.is_some() {
        return Err(Code::BadArgument.because("pass a range in `base`, or `base` and `head`, but not both"));
    }
    let or_head = |end| Some(if str::is_empty(end) { "HEAD" } else { end });
    Ok((or_head(base), or_head(head.strip_prefix('.').unwrap_or(head)), head.starts_with('.')))
}

impl Range {
    pub fn of(repository: &Repository, request: &Request, from_merge_base: bool) -> Result<Range> {
        let (base_name, head_name, asks_merge_base) = ends(request)?;
        if request.staged && head_name.is_some() {
            return Err(Code::BadArgument.because("pass `staged` or a newer revision, but not both"));
        }
        let head = head_name.map(|name| repository.resolve(name)).transpose()?;
        let mut base = match (base_name, &head) {
            (Some(name), _) => Some(repository.resolve(name)?),
            (None, Some(head)) => repository.parent(head)?,
            (None, None) => repository.head()?,
        };
        let mut from = match (base_name, &base) {
            (Some(name), _) => name.to_owned(),
            (None, Some(id)) if head.is_some() => id.short().to_owned(),
            (None, Some(_)) => "HEAD".to_owned(),
            (None, None) if repository.is_shallow() => "nothing (this shallow clone lacks its parent)".to_owned(),
            (None, None) => "nothing (no earlier commit)".to_owned(),
        };
        if let Some(named) = base.as_ref().filter(|_| base_name.is_some() && (from_merge_base || asks_merge_base)) {
            let tip = head.clone().map_or_else(|| repository.resolve("HEAD"), Ok)?;
            let shared = repository.merge_base(named, &tip)?;
            if shared != *named {
                from = format!("{} (merge base with {from})", shared.short());
            }
            base = Some(shared);
        }
        let (head, to) =
            if request.staged { (Version::Index, "staged") } else { (head.into(), head_name.unwrap_or("work tree")) };
        Ok(Range { base, head, title: super::printable(&format!("{from} → {to}")) })
    }

    pub fn candidates(&self, context: &Context, repository: &Repository) -> Result<Vec<Candidate>> {
        let differences = match &self.head {
            Version::Commit(head) => repository.differences(self.base.as_ref(), head)?,
            Version::Index => repository.staged_differences(self.base.as_ref())?,
            Version::WorkTree => return self.working_candidates(context, repository),
        };
        Ok(differences.into_iter().map(Candidate::from).collect())
    }

    fn working_candidates(&self, context: &Context, repository: &Repository) -> Result<Vec<Candidate>> {
        let mut at_base = unlike_disk(repository, self.base.as_ref())?;
        for path in context.workspace.unsaved_paths() {
            if !at_base.contains_key(&path)
                && let Some(entry) = self.base.as_ref().map(|base| repository.entry(base, &path)).transpose()?.flatten()
            {
                at_base.insert(path, Some(entry));
            }
        }
        Ok(at_base.into_iter().map(|(path, old)| Candidate { path, old: old.into(), new: Source::Working }).collect())
    }
}

/// What `commit` holds at each path where the disk may hold something else.
pub fn unlike_disk(repository: &Repository, commit: Option<&Id>) -> Result<BTreeMap<RelPath, Option<Entry>>> {
    let status = repository.status()?;
    let mut entries: BTreeMap<_, _> = status.untracked.into_iter().map(|path| (path, None)).collect();
    entries.extend(status.entries.into_iter().map(|entry| (entry.path, entry.committed)));
    match &status.commit {
        Some(head) => entries.extend(repository.differences(commit, head)?.into_iter().map(|it| (it.path, it.old))),
        None => {
            let files = commit.map(|commit| repository.differences(None, commit)).transpose()?;
            entries.extend(files.into_iter().flatten().map(|it| (it.path, it.new)));
        }
    }
    Ok(entries)
}

/// The same for the index. A file with a conflict counts as it was committed.
pub fn unstaged(repository: &Repository) -> Result<BTreeMap<RelPath, Option<Entry>>> {
    let status = repository.status()?;
    let tracked = status.entries.into_iter().filter(|entry| entry.is_unstaged || entry.conflict.is_some());
    let tracked = tracked.map(|it| (it.path, if it.conflict.is_some() { it.committed } else { it.indexed }));
    Ok(status.untracked.into_iter().map(|path| (path, None)).chain(tracked).collect())
}
