//! Saving a note: what it is about, and what it replaces.

use std::path::Path;

use super::records::Records;
use super::{MemoryArgs, find, now};
use crate::analysis::anchors;
use crate::analysis::symbols::{self, SymbolPath};
use crate::base::refusal::{Code, Result};
use crate::base::root;
use crate::embed::{self, Phrase};
use crate::store::memory::{Anchor, Memory, Note, Saved, checked_text, project_key};
use crate::tools::Context;
use crate::workspace::Snapshot;

const MAX_CITED: usize = 8;

pub fn save(context: &Context, given: &MemoryArgs) -> Result<Records> {
    let root = context.workspace.root();
    let old = given
        .id
        .as_ref()
        .map(|id| find(&Memory::existing(given.scope, root)?, id).map(|(_, note)| note))
        .transpose()?;
    let said = given.text.as_ref().or(old.as_ref().map(|old| &old.text)).map_or("", String::as_str);
    let text = checked_text(said)?;
    let (names, mut anchors) = (cited_names(&text), Vec::new());
    if !given.about.is_empty() || !names.is_empty() {
        anchors = context.query(|snapshot| {
            let about = given.about.iter().map(|subject| anchor(context, snapshot, subject));
            Ok(with_cited(snapshot, about.collect::<Result<_>>()?, &names))
        })??;
    }
    let is_masked = text.matches("***").count() > said.matches("***").count();
    let scope = old.as_ref().map(|old| old.scope).or(given.scope).unwrap_or_default();
    let id = old.map(|old| old.id).unwrap_or_default();
    let store = Memory::open(scope, root)?;
    let draft =
        Note { id, text, saved: now(), uses: 0, branch: branch(root), project: project_key(root), anchors, scope };
    let Saved { mut note, replaced } = store.save(draft)?;
    if replaced.as_ref().is_some_and(|old| old.about().next().is_some()) {
        // Saying it again vouches for it against the code as it is now.
        let renewed: Vec<Anchor> =
            context.query(|snapshot| note.anchors.iter().map(|old| anchors::renewed(snapshot, old)).collect())?;
        store.move_anchors(&note, &renewed)?;
        note.anchors = renewed;
    }
    if let Ok(Some(embedder)) = embed::current() {
        embedder.compare(None, [Phrase::new(note.text.clone())].iter());
    }

    // A damaged store of the other scope must not hide that this save has succeeded.
    let stores = Memory::existing(None, root).unwrap_or_else(|_| vec![store]);
    let mut records = Records::of(context, &stores, std::slice::from_ref(&note))?;
    records.outcome = Some(if replaced.is_some() { "updated" } else { "saved" });
    records.was = replaced.map(|old| old.text).filter(|old| *old != note.text);
    records.notes.extend(is_masked.then(|| "a credential was masked".into()));
    Ok(records)
}

/// A path if there is one of that name, else a symbol.
pub fn anchor(context: &Context, snapshot: &Snapshot, subject: &str) -> Result<Anchor> {
    let is_like_path = subject.contains('/') && SymbolPath::parse(subject).path.is_none();
    match context.path(subject) {
        Ok(path) if snapshot.file(&path).is_some() || snapshot.scope().absolute(&path).exists() => {
            Ok(anchors::of_path(snapshot, path))
        }
        _ if context.symbols(snapshot, subject).is_ok_and(|found| !found.is_empty()) => {
            Ok(anchors::of_symbol(snapshot, context.symbol(snapshot, subject)?, false))
        }
        Ok(path) if is_like_path => Err(Code::NoMatch.because(format!("name a path that exists; {path} does not"))),
        Err(refusal) if SymbolPath::parse(subject).path.is_none() => Err(refusal),
        _ => Ok(anchors::of_symbol(snapshot, context.symbol(snapshot, subject)?, false)),
    }
}

/// Adds the symbols that these names can only mean.
pub fn with_cited(snapshot: &Snapshot, mut anchors: Vec<Anchor>, names: &[&str]) -> Vec<Anchor> {
    for name in names {
        if let [only] =
            symbols::without_stand_ins(snapshot, symbols::find_in_code(snapshot, &SymbolPath::parse(name)))[..]
        {
            anchors.push(anchors::of_symbol(snapshot, only, true));
        }
    }
    let mut distinct: Vec<Anchor> = Vec::new();
    for anchor in anchors {
        if !distinct.iter().any(|earlier| earlier.is_at(&anchor)) {
            distinct.push(anchor);
        }
    }
    distinct
}

/// The words that are written as code: `in_backticks`, `called()`, in snake case or in camel case.
pub fn cited_names(text: &str) -> Vec<&str> {
    let mut names = Vec::new();
    for piece in text.split_whitespace() {
        let is_in_name = |letter: char| letter.is_alphanumeric() || "_.:".contains(letter);
        let rest = piece.trim_start_matches(|letter| !is_in_name(letter));
        let (name, after) = rest.split_at(rest.find(|letter| !is_in_name(letter)).unwrap_or(rest.len()));
        let name = name.trim_matches(['.', ':']);
        let has_hump = name.chars().zip(name.chars().skip(1)).any(|(a, b)| a.is_lowercase() && b.is_uppercase());
        let is_code = piece.contains('`') || after.starts_with('(') || name.contains('_') || has_hump;
        if is_code && !name.is_empty() && !after.starts_with('/') && !names.contains(&name) && names.len() < MAX_CITED {
            names.push(name);
        }
    }
    names
}

/// `None` outside a repository and on a detached head.
pub fn branch(root: &Path) -> Option<String> {
    let head = std::fs::read_to_string(root::own_git_dir(root).join("HEAD")).ok()?;
    // A repository that keeps its references in tables has only a placeholder here.
    Some(head.strip_prefix("ref: refs/heads/")?.trim().to_owned()).filter(|branch| branch != ".invalid")
}
