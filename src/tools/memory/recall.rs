//! Finding notes by words, by meaning and by what they are about.

use super::records::Records;
use super::{MemoryArgs, find, now, remind};
use crate::analysis::anchors;
use crate::analysis::symbols::SymbolPath;
use crate::base::refusal::Result;
use crate::embed::{self, Phrase};
use crate::store::memory::{Anchor, Key, Memory, Note, project_key};
use crate::tools::Context;
use crate::workspace::Snapshot;

const RECALLED: usize = 10;
const LISTED: usize = 5000;
const CANDIDATES: usize = 100;

/// A weaker match than this share of the best one is noise.
const WEAKEST_SHARE: f32 = 0.3;

/// Only this many of the latest notes are compared by meaning, which takes time for each.
const COMPARED_BY_MEANING: usize = 2000;
const LEAST_LIKENESS: f32 = 0.25;

/// With `is_recall` the best few, which count as used. Otherwise all.
pub fn recall(context: &Context, given: &MemoryArgs, is_recall: bool) -> Result<Records> {
    let stores = Memory::existing(given.scope, context.workspace.root())?;
    let limit = if is_recall { RECALLED } else { LISTED };
    let (mut scored, mut remarks, mut total) = (Vec::new(), Vec::new(), None);
    if let Some(id) = &given.id {
        scored.push((1.0, find(&stores, id)?.1));
    } else if given.text.is_none() && given.about.is_empty() {
        for store in &stores {
            scored.extend(store.latest(limit)?.into_iter().map(|note| (1.0, note)));
            *total.get_or_insert(0) += store.count()?;
        }
    } else {
        if let Some(text) = &given.text {
            for store in &stores {
                scored.extend(store.matching(text, CANDIDATES)?);
            }
            remarks.extend(add_by_meaning(&stores, text, &mut scored)?);
        }
        if !given.about.is_empty() && !stores.is_empty() {
            let tied = context.query(|snapshot| {
                given.about.iter().map(|subject| about(context, snapshot, &stores, subject)).collect::<Result<Vec<_>>>()
            })??;
            // With both, `about` chooses the notes and the words order them.
            let by_words = std::mem::take(&mut scored);
            for note in tied.into_iter().flatten() {
                let score = by_words.iter().find(|(_, other)| is_same(other, &note)).map_or(0.0, |(score, _)| *score);
                if !scored.iter().any(|(_, other)| is_same(other, &note)) {
                    scored.push((1.0 + score.min(1.0), note));
                }
            }
        }
    }
    let (now, best) = (now(), scored.iter().map(|(score, _)| *score).fold(0.0, f32::max));
    scored.retain(|(score, _)| *score >= best * WEAKEST_SHARE);
    let rank = |(score, note): &(f32, Note)| if total.is_some() { 0.0 } else { score * note.standing(now) };
    scored.sort_by(|a, b| rank(b).total_cmp(&rank(a)).then(b.1.saved.cmp(&a.1.saved)));

    let total = total.unwrap_or(scored.len());
    let notes: Vec<Note> = scored.into_iter().take(limit).map(|(_, note)| note).collect();
    let records = Records::of(context, &stores, &notes)?;
    // Only the best counts as used, or each recall would raise all that it shows alike. A failure loses no note.
    if let Some(best) = notes.first().filter(|_| is_recall) {
        stores.iter().filter(|store| store.scope == best.scope).for_each(|store| drop(store.count_use(&best.id)));
    }
    Ok(Records { total, notes: remarks, ..records })
}

pub fn is_same(one: &Note, other: &Note) -> bool {
    one.id == other.id && one.scope == other.scope
}

/// Returns what the answer should say about the embeddings.
fn add_by_meaning(stores: &[Memory], question: &str, scored: &mut Vec<(f32, Note)>) -> Result<Option<String>> {
    let Some(embedder) = embed::current()? else { return Ok(None) };
    let mut notes = Vec::new();
    for store in stores {
        notes.extend(store.latest(COMPARED_BY_MEANING)?);
    }
    let phrases: Vec<Phrase> = notes.iter().map(|note| Phrase::new(note.text.clone())).collect();
    let compared = embedder.compare(Some(question), phrases.iter());
    for (note, likeness) in notes.into_iter().zip(compared.likeness) {
        let Some(likeness) = likeness.filter(|&likeness| likeness >= LEAST_LIKENESS) else { continue };
        match scored.iter_mut().find(|(_, other)| is_same(other, &note)) {
            Some((score, _)) => *score += likeness,
            None => scored.push((likeness, note)),
        }
    }
    Ok(compared.readiness.remark())
}

/// The notes about a symbol or path, under its present name or the one that it had.
fn about(context: &Context, snapshot: &Snapshot, stores: &[Memory], subject: &str) -> Result<Vec<Note>> {
    let wanted = SymbolPath::parse(subject);
    let path = context.path(wanted.path.unwrap_or(subject))?;
    let symbols = context.symbols(snapshot, subject).unwrap_or_default();
    let name = [&wanted.qualifiers[..], &[wanted.name]].concat().join(".");
    let is_meant = |anchor: &Anchor| {
        let is_named = anchor.symbol.as_ref().is_some_and(|own| *own == name || own.ends_with(&format!(".{name}")));
        if wanted.path.is_some() { is_named && anchor.path == path } else { is_named || anchor.path.is_within(&path) }
    };

    let mut keys = vec![Key::Name(wanted.name), Key::Path(&path)];
    let files = symbols.iter().map(|found| found.file).take(20).chain(snapshot.file(&path));
    files.for_each(|file| keys.extend(remind::keys_of(snapshot, file)));
    let (project, mut notes) = (project_key(context.workspace.root()), Vec::new());
    for store in stores {
        notes.extend(store.tied_to(&keys, Some(&path))?.into_iter().filter(|note| {
            let is_here_now = |anchor: &Anchor| {
                let now = anchors::locate(snapshot, anchor);
                is_meant(&now.anchor) || now.symbol.is_some_and(|found| symbols.contains(&found))
            };
            note.project == project && note.anchors.iter().any(|anchor| is_meant(anchor) || is_here_now(anchor))
        }));
    }
    Ok(notes)
}
