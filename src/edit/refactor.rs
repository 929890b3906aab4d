//! Renames, new parameters and moves, whose edits the resolver finds.

use std::sync::Arc;

use super::content::Content;
use super::draft::{self, Draft};
use super::journal::SEND_AGAIN;
use crate::analysis::parameter::{self, Addition};
use crate::analysis::rename::{self, FileEdits, Renaming};
use crate::analysis::{relocate, symbols};
use crate::base::path::RelPath;
use crate::base::refusal::{Code, Result};
use crate::text::{Text, counted};
use crate::workspace::{Asker, Workspace};

const LISTED_SYMBOLS: usize = 6;

/// What an edit of a symbol and its uses did.
pub struct Summary {
    pub done: String,
    /// The other symbols that changed, if any.
    pub others: Option<String>,
}

fn summarise(draft: &mut Draft, done: String, tense: &str, others: &[String], unfollowed: usize) {
    let (listed, rest) = others.split_at(others.len().min(LISTED_SYMBOLS));
    let more = if rest.is_empty() { String::new() } else { format!(" and {} more", rest.len()) };
    let others = (!listed.is_empty()).then(|| format!("with {tense}{}{more}", listed.join(", ")));
    draft.summaries.push(Summary { done, others });
    if unfollowed > 0 {
        draft.notes.push(format!("values of its type were not followed in {}", counted(unfollowed, "more file")));
    }
}

pub fn add_parameter(draft: &mut Draft, given: &str, parameter: &str, argument: Option<&str>) -> Result<()> {
    let (caller, is_separator) = (draft.caller, |it: char| it == ',' || it.is_whitespace());
    let argument = argument.map(|it| it.trim_matches(is_separator)).filter(|it| !it.is_empty());
    let addition = Addition { parameter: parameter.trim_matches(is_separator), argument, force: caller.force };
    let extension =
        draft.query(|snapshot| parameter::plan(snapshot, (caller.find_symbol)(snapshot, given)?, &addition))??;
    apply(draft, &extension.files)?;
    let calls = argument.map(|_| format!(" and {}", counted(extension.calls, "call"))).unwrap_or_default();
    let done = format!("added {} to {}{calls}", extension.parameter, extension.function);
    summarise(draft, done, "", extension.declarations.get(1..).unwrap_or_default(), extension.unfollowed);
    draft.places += extension.calls + extension.declarations.len();
    let lambdas = |interface| format!("lambdas that implement {interface} were not looked for");
    draft.notes.extend(extension.functional.iter().map(lambdas));
    draft.followed.extend(extension.declarations);
    draft.left.extend(extension.left);
    Ok(())
}

pub fn rename(draft: &mut Draft, given: &str, new: &str) -> Result<()> {
    let caller = draft.caller;
    let (old, renaming) = draft.query(|snapshot| {
        let found = caller.find_alike(snapshot, given, |all| rename::are_one(snapshot, all))?[0];
        let subject = rename::subject_at(snapshot, found.file, symbols::symbol(snapshot, found).name_span.start)?;
        rename::plan(snapshot, &subject, new, caller.force).map(|renaming| (subject.name, renaming))
    })??;
    apply(draft, &renaming.files)?;
    draft.left.extend_from_slice(&renaming.left);
    for (from, to) in &renaming.moves {
        relocate_entry(draft, from, to)?;
    }
    if renaming.needs_verifying() && !caller.force {
        draft.query(|snapshot| renaming.verify(snapshot))??;
    }
    let places = renaming.files.iter().map(|file| file.edits.len()).sum();
    let done = format!("renamed {old} to {new} in {}", counted(places, "place"));
    summarise(draft, done, "what was ", &renaming.also, renaming.unfollowed);
    draft.places += places;
    draft.renamed.extend([old, new.to_owned()]);
    Ok(())
}

/// For an editor, which applies the edits itself: refuses a rename that would change what some name means.
pub fn verify_rename(workspace: &Arc<Workspace>, renaming: &Renaming, cancelled: &dyn Fn() -> bool) -> Result<()> {
    if !renaming.needs_verifying() {
        return Ok(());
    }
    let mut texts: Vec<_> = renaming.moves.iter().map(|(from, _)| (from.clone(), None)).collect();
    texts.extend(
        renaming.files.iter().map(|it| (renaming.moved(&it.path).clone(), Some(Arc::new(Text::new(it.new_text()))))),
    );
    for (from, to) in renaming.moves.iter().filter(|(from, _)| renaming.files.iter().all(|it| it.path != *from)) {
        let text = workspace.requery(Asker::Agent, cancelled, |it| it.document(from).ok())?;
        texts.push((to.clone(), text.map(|document| document.text)));
    }
    let trial = workspace.trial(texts, true);
    workspace.requery(trial.asker(), cancelled, |snapshot| renaming.verify(snapshot))?
}

pub fn move_file(draft: &mut Draft, from: &RelPath, to: &str) -> Result<()> {
    let (mut target, scope) = (draft.path_of_entry(to)?, draft.caller.workspace.scope());
    if to.ends_with('/') || scope.absolute(&target).is_dir() {
        target = draft.path_of_entry(&format!("{}/{}", scope.absolute(&target).display(), from.file_name()))?;
    }
    if let Some(relocation) = draft.query(|snapshot| Some(relocate::plan(snapshot, snapshot.file(from)?, &target)))? {
        apply(draft, &relocation.files)?;
        draft.notes.extend(relocation.notes);
        draft.left.extend(relocation.left);
    }
    relocate_entry(draft, from, &target)
}

fn relocate_entry(draft: &mut Draft, from: &RelPath, to: &RelPath) -> Result<()> {
    if !draft.file(to)?.after.is_absent() {
        return Err(Code::Conflict.because(format!("delete it first, or choose another name; {to} exists")));
    }
    let content = take(draft, from)?;
    draft.left.iter_mut().filter(|left| left.path == *from).for_each(|left| left.path = to.clone());
    let origin = draft.file(from)?.moved_from.take().unwrap_or_else(|| from.clone());
    let file = draft.file(to)?;
    (file.after, file.moved_from) = (content, Some(origin).filter(|origin| origin != to));
    Ok(())
}

/// Leaves nothing at `path`.
pub fn take(draft: &mut Draft, path: &RelPath) -> Result<Content> {
    Some(std::mem::replace(&mut draft.file(path)?.after, Content::ABSENT))
        .filter(|content| !content.is_absent())
        .ok_or_else(|| draft::missing(path))
}

fn apply(draft: &mut Draft, files: &[FileEdits]) -> Result<()> {
    for file in files {
        if draft.text(&file.path)? != file.text {
            return Err(Code::Conflict.because(format!("{SEND_AGAIN} {} changed meanwhile", file.path)));
        }
        draft.set_text(&file.path, file.new_text())?;
    }
    Ok(())
}
