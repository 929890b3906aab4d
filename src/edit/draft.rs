//! The files of one call as its edits leave them, before anything is written.

use std::collections::{BTreeMap, HashMap};
use std::path::Path;
use std::sync::Arc;

use super::content::{Change, Content};
use super::{Caller, Summary, current, merge};
use crate::analysis::rename::Left;
use crate::base::path::RelPath;
use crate::base::refusal::{Code, Refusal, Result};
use crate::text::{ContentHash, Text, counted};
use crate::workspace::{Asker, Snapshot};

pub struct Draft<'a> {
    pub caller: &'a Caller<'a>,
    files: BTreeMap<RelPath, Change>,
    /// By path and digest: the text that the caller read, with this call's edits to it so far.
    branches: HashMap<(RelPath, String), Arc<Text>>,
    /// What the caller should know about how a file's edits were carried out.
    pub remarks: BTreeMap<RelPath, Vec<String>>,
    /// The same for the call as a whole.
    pub notes: Vec<String>,
    pub summaries: Vec<Summary>,
    pub places: usize,
    /// The addresses of functions whose callers have been changed or listed, so that the feedback need not.
    pub followed: Vec<String>,
    /// The old and the new name of each renamed symbol.
    pub renamed: Vec<String>,
    /// What renames, moves and new parameters did not touch.
    pub left: Vec<Left>,
}

impl<'a> Draft<'a> {
    pub fn new(caller: &'a Caller<'a>) -> Draft<'a> {
        Draft {
            caller,
            files: BTreeMap::new(),
            branches: HashMap::new(),
            remarks: BTreeMap::new(),
            notes: Vec::new(),
            summaries: Vec::new(),
            places: 0,
            followed: Vec::new(),
            renamed: Vec::new(),
            left: Vec::new(),
        }
    }

    /// Where a caller's path leads.
    pub fn path(&self, given: &str) -> Result<RelPath> {
        let scope = self.caller.workspace.scope();
        let path = scope.resolve(given, self.caller.cwd)?;
        // `read` takes `PATH#name` and `PATH:10-40`, which here would make a file of that name.
        let is_file = |part: &&str| scope.resolve(part, self.caller.cwd).is_ok_and(|it| scope.absolute(&it).is_file());
        let file = given.match_indices(['#', ':']).map(|(at, _)| &given[..at]).find(is_file);
        match file.filter(|_| !self.caller.force && !scope.absolute(&path).exists()) {
            Some(file) => Err(Code::BadArgument.because(format!(
                "pass {file} as `path`, or a symbol as `symbol`; `{}` is no part of a path, unless with `force`",
                &given[file.len()..]
            ))),
            None => Ok(path),
        }
    }

    /// As `path`, for an edit that cannot create the file.
    pub fn existing_path(&self, given: &str) -> Result<RelPath> {
        self.path(given).and_then(|_| self.caller.workspace.scope().resolve_existing(given, self.caller.cwd))
    }

    /// As `path`, except that a link is itself what is meant, as it is to `rm` and `mv`.
    pub fn path_of_entry(&self, given: &str) -> Result<RelPath> {
        let (folder, name) = given.rsplit_once('/').unwrap_or(("", given));
        let folder = if given.contains('/') { self.path(&format!("{folder}/")).ok() } else { Some(RelPath::default()) };
        let scope = self.caller.workspace.scope();
        let link = folder.and_then(|folder| folder.join(name)).filter(|path| scope.absolute(path).is_symlink());
        link.filter(|link| !scope.is_secret(link)).map_or_else(|| self.path(given), Ok)
    }

    pub fn file(&mut self, path: &RelPath) -> Result<&mut Change> {
        if !self.files.contains_key(path) {
            let (scope, folder) = (self.caller.workspace.scope(), path.parent().unwrap_or_default());
            if path.split('/').any(|part| part.eq_ignore_ascii_case(".git")) {
                return Err(Code::OutOfScope.because(format!("use git for that; {path} is git's own")));
            }
            scope.check_editable(path)?;
            // A path from an old record may lead through a link by now.
            if scope.locate(Path::new(folder.as_str())).as_ref() != Some(&folder) {
                return Err(Code::OutOfScope.because(format!("put the folder back first; {folder} is a link now")));
            }
            let before = current::read(self.caller.workspace, path)?;
            self.files
                .insert(path.clone(), Change { path: path.clone(), after: before.clone(), before, moved_from: None });
        }
        self.files.get_mut(path).ok_or_else(|| missing(path))
    }

    pub fn text(&mut self, path: &RelPath) -> Result<Arc<Text>> {
        match &self.file(path)?.after {
            Content::Text { text, .. } => Ok(text.clone()),
            absent if absent.is_absent() => Err(missing(path)),
            _ => Err(Code::BadArgument.because(format!("name a text file; {path} is binary"))),
        }
    }

    pub fn set_text(&mut self, path: &RelPath, text: String) -> Result<()> {
        let file = self.file(path)?;
        file.after = if file.after.is_absent() { &file.before } else { &file.after }.with_text(text);
        Ok(())
    }

    /// Whether a rename or a move of this call has turned `old` into `new`, which the caller could not foresee.
    pub fn has_made_already(&self, path: &RelPath, old: &str, new: &str) -> bool {
        let Some(file) = self.files.get(path) else { return false };
        let origin = file.moved_from.as_ref().and_then(|from| self.files.get(from)).unwrap_or(file);
        (!self.renamed.is_empty() || self.files.values().any(|it| it.moved_from.is_some()))
            && origin.before.text().is_some_and(|text| text.contains(old))
            && file.after.text().is_some_and(|text| !new.is_empty() && !text.contains(old) && text.contains(new))
    }

    pub fn remark(&mut self, path: &RelPath, remark: impl Into<String>) {
        let (remarks, remark) = (self.remarks.entry(path.clone()).or_default(), remark.into());
        if !remarks.contains(&remark) {
            remarks.push(remark);
        }
    }

    /// Records in how many places of a file one edit was made.
    pub fn count(&mut self, path: &RelPath, places: usize) {
        self.places += places;
        self.remark(path, counted(places, "place"));
    }

    /// `base`, unless it is the digest of the file as this call found it.
    pub fn stale_base<'b>(&mut self, path: &RelPath, base: Option<&'b str>) -> Result<Option<&'b str>> {
        let found = self.file(path)?.before.text();
        Ok(base
            .map(str::trim)
            .filter(|&base| found.is_none_or(|text| ContentHash::of(text.as_bytes()).digest() != base)))
    }

    /// Applies `edit` to the text that the caller read, and carries the difference over to the file as it is now.
    pub fn change<T>(
        &mut self,
        path: &RelPath,
        base: Option<&str>,
        edit: impl Fn(&Arc<Text>) -> Result<(String, T)>,
    ) -> Result<T> {
        let now = self.text(path)?;
        let directly =
            |draft: &mut Draft| edit(&now).and_then(|(text, extra)| draft.set_text(path, text).map(|()| extra));
        let Some(digest) = self.stale_base(path, base)? else { return directly(self) };
        let key = (path.clone(), digest.to_owned());
        let recalled = || Some(Arc::new(Text::new(self.caller.workspace.seen().recall(path, digest)?)));
        let read = self.branches.get(&key).cloned().or_else(recalled).ok_or_else(|| {
            Code::Conflict.because(format!(
                "read {path} again; its digest is not {digest}, and no such text is kept to merge with"
            ))
        })?;
        let (edited, extra) = match edit(&read) {
            // The caller knows something newer than its base, such as its own last edit.
            Err(refusal) if refusal.code == Code::NoMatch => return directly(self),
            edited => edited?,
        };
        let merged = merge::merge(&read, &edited, &now).map_err(|overlap| {
            Code::Conflict.because(format!(
                "edit the text that is there now; {path}:{} has changed since {digest}, in the lines of this edit{}",
                overlap.line,
                overlap.both_sides("this edit would write")
            ))
        })?;
        self.branches.insert(key, Arc::new(Text::new(edited)));
        self.remark(path, format!("merged with changes since {digest}"));
        self.set_text(path, merged).map(|()| extra)
    }

    /// Asks about the workspace as it would be with the edits so far.
    pub fn query<T>(&self, ask: impl Fn(&Snapshot) -> T) -> Result<T> {
        let Caller { workspace, cancelled, .. } = *self.caller;
        let changed: Vec<_> = self.files.values().filter(|file| is_changed(file)).map(as_overlay).collect();
        let trial = (!changed.is_empty()).then(|| workspace.trial(changed, true));
        workspace.query(trial.as_ref().map_or(Asker::Agent, |trial| trial.asker()), cancelled, ask)
    }

    pub fn take_changes(&mut self) -> Vec<Change> {
        std::mem::take(&mut self.files).into_values().filter(is_changed).collect()
    }
}

fn is_changed(file: &Change) -> bool {
    !file.before.is_like(&file.after)
}

pub fn as_overlay(file: &Change) -> (RelPath, Option<Arc<Text>>) {
    (file.path.clone(), file.after.text().cloned())
}

pub fn missing(path: &RelPath) -> Refusal {
    Code::NoMatch.because(format!("find it with `search`, or create it with `content`; there is no file {path}"))
}
