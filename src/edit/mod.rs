//! Edits: planned on a draft, validated, then written whole or not at all.
//!
//! Invariant: from the first read to the last write a call holds the journal's lock, and only `current` touches files.

mod audience;
mod content;
mod current;
mod documents;
mod draft;
mod feedback;
#[cfg(any(fuzzing, test))]
pub mod fuzz;
mod indent;
mod journal;
pub mod lines;
mod matching;
mod merge;
mod open_files;
mod plan;
mod reach;
mod refactor;
mod rewrite;
mod slips;
mod symbol;
mod undo;
mod unresolved;
mod validate;

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::Arc;

pub use self::audience::texts_of;
pub use self::content::{Change, Content};
use self::draft::Draft;
pub use self::feedback::{Feedback, Place};
use self::journal::{Author, Journal};
pub use self::journal::{EditId, recover};
pub use self::refactor::{Summary, verify_rename};
pub use self::rewrite::Selection;
pub use self::symbol::Action;
use self::validate::Verdict;
use crate::analysis::rename::Left;
use crate::base::path::RelPath;
use crate::base::refusal::{Code, Refusal, Result};
use crate::db::SymbolRef;
use crate::syntax::SymbolId;
use crate::text::Span;
use crate::workspace::{Asker, Document, MAX_TEXT_BYTES, Snapshot, Workspace};

pub enum Edit<'a> {
    Text { path: &'a str, old: &'a str, new: &'a str, all: bool },
    Content { path: &'a str, content: &'a str },
    Symbol { symbol: String, action: Action<'a> },
    Within { symbol: String, old: &'a str, new: &'a str, all: bool },
    Rename { symbol: String, name: &'a str },
    Parameter { symbol: String, parameter: &'a str, argument: Option<&'a str> },
    Pattern { path: &'a str, pattern: &'a str, new: &'a str },
    Move { path: &'a str, to: &'a str },
    Delete { path: &'a str },
}

pub enum Task<'a> {
    /// Each with its `base`.
    Edits(Vec<(Edit<'a>, Option<&'a str>)>),
    /// An id, or `last`.
    Undo(&'a str),
}

#[derive(Clone, Copy)]
pub struct Caller<'a> {
    pub workspace: &'a Arc<Workspace>,
    pub client: &'a str,
    pub cwd: &'a Path,
    pub cancelled: &'a dyn Fn() -> bool,
    pub find_symbol: &'a dyn Fn(&Snapshot, &str) -> Result<SymbolRef>,
    /// Every symbol that a name may mean.
    pub candidates: &'a dyn Fn(&Snapshot, &str) -> Result<Vec<SymbolRef>>,
    pub select: &'a dyn Fn(&str) -> Result<Selection>,
    pub dry_run: bool,
    pub force: bool,
}

impl Caller<'_> {
    /// The symbol that `given` means, or several where `are_alike` says that the choice does not matter. Never empty.
    fn find_alike(
        &self,
        snapshot: &Snapshot,
        given: &str,
        are_alike: impl Fn(&[SymbolRef]) -> bool,
    ) -> Result<Vec<SymbolRef>> {
        match (self.find_symbol)(snapshot, given) {
            Err(refusal) if refusal.code == Code::Ambiguous => {
                Some((self.candidates)(snapshot, given)?).filter(|all| all.len() > 1 && are_alike(all)).ok_or(refusal)
            }
            found => Ok(vec![found?]),
        }
    }
}

pub struct Outcome {
    /// `None` when nothing was written.
    pub id: Option<EditId>,
    pub undone: Option<EditId>,
    pub changes: Vec<Change>,
    pub remarks: BTreeMap<RelPath, Vec<String>>,
    pub notes: Vec<String>,
    pub summaries: Vec<Summary>,
    /// How many places the edits changed.
    pub places: usize,
    pub left: Vec<Left>,
    pub feedback: Feedback,
}

pub fn run(caller: &Caller, task: &Task) -> Result<Outcome> {
    const ATTEMPTS: usize = 20;
    let known = caller.workspace.findings();
    // These find their place in the newer text by themselves. Any other kind would write over what was just typed.
    let may_repeat =
        matches!(task, Task::Edits(edits) if edits.iter().all(|(edit, _)| matches!(edit, Edit::Text { .. })));
    let mut outcome = attempt(caller, task);
    for _ in 1..ATTEMPTS {
        if !may_repeat || !outcome.as_ref().is_err_and(current::was_overtaken) {
            break;
        }
        outcome = attempt(caller, task);
    }
    let mut outcome = outcome?;
    if let Some(id) = outcome.id {
        audience::announce(caller.workspace, id, outcome.undone, &outcome.changes);
        let new = audience::new_findings(caller.workspace, &outcome.changes, &known);
        outcome.notes.extend(new.unwrap_or_else(|refusal| Some(refusal.message)));
    }
    Ok(outcome)
}

fn attempt(caller: &Caller, task: &Task) -> Result<Outcome> {
    let journal = Journal::lock(caller.workspace.root())?;
    let mut draft = Draft::new(caller);
    let mut undone = None;
    match task {
        Task::Edits(edits) => {
            for (number, (edit, base)) in (1..).zip(edits) {
                let which =
                    if edits.len() > 1 { format!("Edit {number} of {} failed. ", edits.len()) } else { String::new() };
                let places = draft.places;
                plan::apply(&mut draft, edit, *base).map_err(|refusal| unwritten(refusal, &which))?;
                draft.places = draft.places.max(places + 1);
            }
        }
        Task::Undo(given) => {
            let (id, record) = undo::find(&journal, &mut draft, given)?;
            undo::plan(&mut draft, id, &record, caller.force).map_err(|refusal| unwritten(refusal, ""))?;
            undone = Some((id, record.folders));
        }
    }
    let changes = draft.take_changes();
    // An undo may well bring back a file that was broken.
    check(&mut draft, &changes, caller.force || undone.is_some()).map_err(|refusal| unwritten(refusal, ""))?;
    let prepared = feedback::prepare(&draft, &changes);
    let mut id = None;
    if !caller.dry_run && !changes.is_empty() {
        if (caller.cancelled)() {
            return Err(Code::Failed.because("the call was cancelled. Nothing was written."));
        }
        let author = Author { client: caller.client.to_owned(), undoes: undone.as_ref().map(|(id, _)| *id) };
        id = Some(current::write(&mut draft, &journal, author, &changes)?);
        undone.iter().for_each(|(_, folders)| journal.remove_empty(folders));
    }
    drop(journal);
    // The edit has landed, so from here on nothing may turn the answer into a refusal.
    let feedback = prepared.and_then(|prepared| prepared.finish(caller, &changes)).unwrap_or_else(|refusal| {
        draft.notes.push(format!("callers and tests were not looked up: {}", refusal.message));
        Feedback::default()
    });
    let Draft { remarks, notes, summaries, places, left, .. } = draft;
    Ok(Outcome { id, undone: undone.map(|(id, _)| id), changes, remarks, notes, summaries, places, left, feedback })
}

/// The replacements that take a symbol out of its document, for an editor to make.
pub fn deletion(document: &Document, id: SymbolId) -> Option<Vec<(Span, String)>> {
    Some(open_files::differences(&document.text, &symbol::apply(document, id, Action::Delete).ok()?.0))
}

/// Adds the state that a refusal leaves to its first line.
fn unwritten(refusal: Refusal, which: &str) -> Refusal {
    let (first, rest) = refusal.message.split_at(refusal.message.find('\n').unwrap_or(refusal.message.len()));
    refusal.code.because(format!("{}. {which}Nothing was written.{rest}", first.trim_end_matches('.')))
}

/// What a change's text was before, under whichever name.
pub fn earlier<'a>(changes: &'a [Change], change: &'a Change) -> &'a Content {
    let origin = change.moved_from.as_ref().and_then(|from| changes.binary_search_by_key(&from, |it| &it.path).ok());
    &origin.map_or(change, |index| &changes[index]).before
}

fn check(draft: &mut Draft, changes: &[Change], force: bool) -> Result<()> {
    let Caller { workspace, cancelled, .. } = *draft.caller;
    for change in changes {
        let path = &change.path;
        if !force && matches!(change.before, Content::Text { mode: Some(mode), .. } if mode & 0o222 == 0) {
            return Err(
                Code::OutOfScope.because(format!("pass `force` if it should change all the same; {path} is read-only"))
            );
        }
        let Some(after) = change.after.text() else { continue };
        if after.len() as u64 > MAX_TEXT_BYTES {
            return Err(Code::TooLarge.because(format!("write it with another program; {path} would be over 64 MiB")));
        }
        if matches!(change.after, Content::Text { encoding: crate::text::Encoding::Latin1, .. }) {
            change.after.to_entry(path)?;
        }
        let before = earlier(changes, change).text();
        match workspace.requery(Asker::Agent, cancelled, |snapshot| validate::check(snapshot, path, before, after))? {
            Verdict::Sound => {}
            Verdict::Unchecked(reason) => draft.remark(path, format!("syntax not checked: {reason}")),
            Verdict::Broken(problem) if force => draft.notes.push(format!("syntax error: {}", problem.headline(path))),
            Verdict::Broken(problem) => {
                return Err(Code::InvalidSyntax.because(format!(
                    "correct the edit, or pass `force`; it would leave {}{}",
                    problem.headline(path),
                    problem.excerpt(after)
                )));
            }
        }
    }
    Ok(())
}
