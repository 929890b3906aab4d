//! Asking a question: one consistent view of the workspace, and the one place where cancellation is caught.

use std::collections::BTreeMap;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;

use salsa::Database as _;

use super::index::{Among, Needle};
use super::loader::{Loader, Outdated};
use super::{EditorId, Scope, Unreadable, Workspace, disk, shortage};
use crate::base::path::RelPath;
use crate::base::process;
use crate::base::refusal::{Code, Result};
use crate::db::{self, Content, Database, Db, File, Stored, View};
use crate::syntax::{Facts, Language};
use crate::text::{ContentHash, Text};

/// A file that changes between two reads this many times in a row is being rewritten without pause.
const MAX_OUTDATED: usize = 100;

#[derive(Clone, Copy)]
pub enum Asker {
    Agent,
    Editor(EditorId),
    Trial(View),
}

pub struct Snapshot {
    db: Database,
    view: View,
    scope: Arc<Scope>,
    loader: Arc<Loader>,
    unsaved: Arc<BTreeMap<RelPath, Option<ContentHash>>>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Unsaved {
    /// The file on disk has changed too since the buffer last matched it.
    pub disk_changed: bool,
}

/// A text file with its facts.
#[derive(Clone)]
pub struct Document {
    pub path: RelPath,
    pub text: Arc<Text>,
    pub language: Option<Language>,
    pub facts: Arc<Facts>,
    /// `None` for an ignored file, which is read without joining the index.
    pub file: Option<File>,
}

impl Workspace {
    /// Refreshes, then answers from a snapshot. See `requery`.
    pub fn query<T>(&self, asker: Asker, cancelled: &dyn Fn() -> bool, ask: impl Fn(&Snapshot) -> T) -> Result<T> {
        let _busy = self.background.busy();
        self.refresh()?;
        self.evict_if_due();
        self.requery(asker, cancelled, ask)
    }

    /// Answers from a snapshot without looking at the disk first: for the later steps of a call, and for questions
    /// about one open buffer. A write cancels `ask`, which is then run again unless `cancelled` says otherwise.
    pub fn requery<T>(&self, asker: Asker, cancelled: &dyn Fn() -> bool, ask: impl Fn(&Snapshot) -> T) -> Result<T> {
        let _busy = self.background.busy();
        let (mut outdated, mut has_reread) = (0, false);
        loop {
            let (shortages, was_short) = (shortage::count(), self.is_short());
            let snapshot = self.snapshot(asker)?;
            let outcome = catch_unwind(AssertUnwindSafe(|| ask(&snapshot)));
            drop(snapshot);
            let cause = match outcome {
                Ok(answer) if !was_short && shortages == shortage::count() => return Ok(answer),
                Ok(_) if std::mem::replace(&mut has_reread, true) => return Err(shortage::refusal()),
                Ok(_) => {
                    self.refresh()?;
                    continue;
                }
                Err(cause) => cause,
            };
            if let Some(Outdated(path)) = cause.downcast_ref() {
                outdated += 1;
                if outdated > MAX_OUTDATED {
                    return Err(Code::Conflict.because(format!("ask again later; {} keeps changing", path.display())));
                }
                self.distrust(path.clone());
            } else if !cause.is::<salsa::Cancelled>() {
                let message = cause.downcast_ref::<String>().map(String::as_str).or(cause.downcast_ref().copied());
                let message = message.unwrap_or("no message");
                return Err(Code::Failed.because(format!("please report this internal error: {message}")));
            }
            if cancelled() {
                return Err(Code::Failed.because("the call was cancelled"));
            }
        }
    }

    /// For between the steps of a call that passes through many files. Never inside a query.
    pub fn evict_if_due(&self) {
        if self.loader.is_time_to_evict() {
            self.evict();
        }
    }

    /// Frees what the least recent questions loaded. It cancels those that are running, as any write does.
    pub(super) fn evict(&self) {
        self.inputs.lock().db.trigger_eviction();
        process::release_freed_memory();
    }

    fn snapshot(&self, asker: Asker) -> Result<Snapshot> {
        let inputs = self.inputs.lock();
        let (view, unsaved) = match asker {
            Asker::Agent => (inputs.agents_view, inputs.unsaved.clone()),
            Asker::Trial(view) => (view, Arc::default()),
            Asker::Editor(id) => {
                let editor = inputs.editors.get(&id).ok_or_else(|| Code::Failed.because("the editor has left"))?;
                (editor.view, Arc::default())
            }
        };
        Ok(Snapshot { db: inputs.db.clone(), view, scope: self.scope(), loader: self.loader.clone(), unsaved })
    }
}

impl Snapshot {
    pub fn db(&self) -> &dyn Db {
        &self.db
    }

    pub fn view(&self) -> View {
        self.view
    }

    pub fn scope(&self) -> &Scope {
        &self.scope
    }

    pub fn file(&self, path: &RelPath) -> Option<File> {
        db::file_at(&self.db, self.view, path)
    }

    pub fn path(&self, file: File) -> &RelPath {
        file.path(&self.db)
    }

    pub fn facts(&self, file: File) -> &Arc<Facts> {
        db::facts(&self.db, self.view, file)
    }

    /// See `db::facts_in_passing`.
    pub fn facts_in_passing(&self, file: File) -> Arc<Facts> {
        db::facts_in_passing(&self.db, self.view, file)
    }

    /// Empty for a file that is not text.
    pub fn text(&self, file: File) -> Arc<Text> {
        db::text(&self.db, self.view, file).unwrap_or_default()
    }

    pub fn prefetch(&self, files: &[File]) {
        db::prefetch(&self.db, self.view, files);
    }

    /// Whether the index covers nearly everything, so that questions about the whole workspace are cheap.
    pub fn is_warm(&self) -> bool {
        self.loader.index.is_warm()
    }

    /// Set when agents see an editor's buffer in place of this file.
    pub fn unsaved(&self, path: &RelPath) -> Option<Unsaved> {
        let when_parted = *self.unsaved.get(path)?;
        let now = disk::read_text(&self.scope.absolute(path)).ok().map(|(text, _)| ContentHash::of(text));
        Some(Unsaved { disk_changed: now != when_parted })
    }

    /// A file of the view, or else an ignored one from the disk.
    pub fn document(&self, path: &RelPath) -> std::result::Result<Document, Unreadable> {
        if let Some(file) = self.file(path)
            && let Some(text) = db::text(&self.db, self.view, file)
        {
            let (language, facts) = (db::language(&self.db, self.view, file), self.facts(file).clone());
            return Ok(Document { path: path.clone(), text, language, facts, file: Some(file) });
        }
        if self.view.overlays(&self.db).contains_key(path) {
            return Err(Unreadable::Io(std::io::ErrorKind::NotFound.into()));
        }
        Ok(self.document_of(path, Arc::new(Text::new(disk::read_text(&self.scope.absolute(path))?.0))))
    }

    /// Any text, taken as if it were the file at `path`.
    pub fn document_of(&self, path: &RelPath, text: Arc<Text>) -> Document {
        // An editor may know the language of a file whose name and text do not tell.
        let language = self.scope.language(path, &text).or_else(|| db::language(&self.db, self.view, self.file(path)?));
        let stored = Stored::in_memory(text.clone(), language);
        Document { path: path.clone(), text, language, facts: self.db.store().facts(&self.db, &stored), file: None }
    }

    /// At least the files that hold `needle`, sorted by path, for searching once the snapshot has ended.
    pub fn text_candidates(&self, needle: &Needle) -> Vec<(RelPath, Content)> {
        self.candidates(needle, Among::All)
    }

    /// As `text_candidates`, but it may leave out files of code.
    pub fn document_candidates(&self, needle: &Needle) -> Vec<(RelPath, Content)> {
        self.candidates(needle, Among::Documents)
    }

    fn candidates(&self, needle: &Needle, among: Among) -> Vec<(RelPath, Content)> {
        let overlays = self.view.overlays(&self.db);
        let on_disk = self.loader.index.maybe_holding(needle, among).into_iter();
        let mut found: Vec<(RelPath, Content)> = on_disk
            .filter(|(path, _)| !overlays.contains_key(path))
            .map(|(path, stored)| (path, Content::Stored(stored)))
            .chain(
                overlays.iter().filter_map(|(path, source)| Some((path.clone(), (*source)?.content(&self.db).clone()))),
            )
            .collect();
        found.sort_by(|a, b| a.0.cmp(&b.0));
        found
    }

    /// At least the files with a symbol whose name starts with `prefix`. When cold, their text is scanned for it.
    pub fn files_maybe_defining_prefix(&self, prefix: &str) -> Vec<File> {
        self.with_overlays(self.loader.maybe_defining_prefix(&self.db, prefix))
    }

    /// At least the files with a symbol whose name `accept` takes. When cold, that is every file of code.
    pub fn files_maybe_defining(&self, accept: &mut dyn FnMut(&str) -> bool) -> Vec<File> {
        let found = self.loader.index.defining_any(accept);
        self.with_overlays(found.known.into_iter().chain(found.unknown.into_iter().map(|(path, _)| path)).collect())
    }

    fn with_overlays(&self, mut paths: Vec<RelPath>) -> Vec<File> {
        paths.extend(self.view.overlays(&self.db).keys().cloned());
        paths.sort();
        paths.dedup();
        let holds_code = |file: &File| {
            !self.view.overlays(&self.db).contains_key(self.path(*file))
                || db::language(&self.db, self.view, *file).is_some_and(Language::holds_code)
        };
        paths.iter().filter_map(|path| self.file(path)).filter(holds_code).collect()
    }
}
