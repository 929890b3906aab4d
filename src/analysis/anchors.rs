//! Ties a note to code, and finds that code again after it has been renamed, moved or changed.
//!
//! Invariant: nothing is followed as it happens. Each answer compares a fingerprint with the code of its own view, so a
//! change made by any tool, or by a checkout, counts the same. The hashes are stored, and must never change.

use serde::Serialize;

use crate::base::path::RelPath;
use crate::db::{self, File, SymbolRef};
use crate::store::memory::{Anchor, Fingerprint};
use crate::syntax::{Kind, Symbol};
use crate::text::{ContentHash, Text, words};
use crate::workspace::{Needle, Snapshot};

const SKETCH_SIZE: usize = 16;
const CLUES_TRIED: usize = 4;
const MAX_SEARCHED_FILES: usize = 40;

/// How alike changed code must be to count as the same, under its old name and under another.
const ALIKE_WITH_NAME: f32 = 0.3;
const ALIKE_WITHOUT_NAME: f32 = 0.6;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum State {
    Current,
    Changed,
    Gone,
}

pub struct Located {
    /// Where it is now, or was last seen, with the fingerprint that it was saved with.
    pub anchor: Anchor,
    pub state: State,
    pub symbol: Option<SymbolRef>,
}

/// Words and single marks. Layout is no change of code.
fn tokens(mut code: &str) -> impl Iterator<Item = &str> {
    let is_in_word = |letter: char| letter.is_alphanumeric() || letter == '_';
    std::iter::from_fn(move || {
        code = code.trim_start();
        let first = code.chars().next()?;
        let end =
            if is_in_word(first) { code.find(|it| !is_in_word(it)).unwrap_or(code.len()) } else { first.len_utf8() };
        let (token, rest) = code.split_at(end);
        code = rest;
        Some(token)
    })
}

fn bare(name: &str) -> &str {
    name.trim_start_matches(['#', '$'])
}

fn shape_of<'a>(tokens: impl Iterator<Item = &'a str>, name: &str) -> String {
    let mut joined = String::new();
    tokens.for_each(|token| joined.extend([if token == bare(name) { "" } else { token }, " "]));
    ContentHash::of(joined).to_string()[..16].to_owned()
}

/// The same for a symbol under any name, in any layout.
pub fn shape(text: &Text, symbol: &Symbol) -> String {
    shape_of(tokens(text.slice(symbol.span)), &symbol.name)
}

pub fn file_shape(text: &str) -> String {
    shape_of(tokens(text), "")
}

/// FNV-1a.
fn hash(parts: &[&str]) -> u32 {
    let bytes = parts.iter().flat_map(|part| part.bytes().chain([0]));
    bytes.fold(0x811C_9DC5, |hash, byte| (hash ^ u32::from(byte)).wrapping_mul(0x0100_0193))
}

fn sketch(code: &str, name: &str) -> Vec<u16> {
    let words: Vec<&str> = words::words(code).filter(|&word| word != bare(name)).collect();
    let mut hashes: Vec<u16> = words.windows(2).map(|pair| (hash(pair) ^ hash(pair) >> 16) as u16).collect();
    hashes.sort_unstable();
    hashes.dedup();
    hashes.truncate(SKETCH_SIZE);
    hashes
}

/// Estimates the share of word pairs that two pieces of code have in common.
fn likeness(one: &[u16], other: &[u16]) -> f32 {
    let mut lowest = [one, other].concat();
    lowest.sort_unstable();
    let lowest: Vec<&[u16]> = lowest.chunk_by(|a, b| a == b).take(SKETCH_SIZE).collect();
    lowest.iter().filter(|both| both.len() > 1).count() as f32 / lowest.len().max(1) as f32
}

fn fingerprint(snapshot: &Snapshot, code: &str, name: &str) -> Fingerprint {
    let mut clues: Vec<&str> = words::words(code).filter(|&word| word != bare(name) && word.len() <= 40).collect();
    clues.sort_by_key(|&word| (std::cmp::Reverse(word.len()), word));
    clues.dedup();
    let holders = |word: &&str| db::files_mentioning(snapshot.db(), snapshot.view(), (*word).to_owned()).len();
    Fingerprint {
        shape: shape_of(tokens(code), name),
        tokens: (tokens(code).count() as u32, tokens(code).position(|it| it == bare(name)).unwrap_or(0) as u32),
        sketch: sketch(code, name),
        clue: clues.into_iter().take(CLUES_TRIED).min_by_key(holders).unwrap_or_default().into(),
        lookalikes: Vec::new(),
    }
}

fn with_lookalikes(snapshot: &Snapshot, mut anchor: Anchor) -> Anchor {
    let others = candidates(snapshot, &anchor).into_iter().filter(|(_, other)| !other.anchor.is_at(&anchor));
    let lookalikes = others.map(|(_, other)| hash(&[&other.anchor.label()])).collect();
    anchor.fingerprint = anchor.fingerprint.map(|fingerprint| Fingerprint { lookalikes, ..fingerprint });
    anchor
}

pub fn of_symbol(snapshot: &Snapshot, found: SymbolRef, cited: bool) -> Anchor {
    let (facts, text) = (snapshot.facts(found.file), snapshot.text(found.file));
    let symbol = facts.symbol(found.id);
    let fingerprint = Some(fingerprint(snapshot, text.slice(symbol.span), &symbol.name));
    let (path, symbol) = (snapshot.path(found.file).clone(), Some(facts.qualified_name(found.id)));
    with_lookalikes(snapshot, Anchor { path, symbol, cited, fingerprint })
}

pub fn of_path(snapshot: &Snapshot, path: RelPath) -> Anchor {
    let text = snapshot.file(&path).map(|file| snapshot.text(file)).filter(|text| !text.trim().is_empty());
    let fingerprint = text.map(|text| fingerprint(snapshot, &text, ""));
    with_lookalikes(snapshot, Anchor { path, symbol: None, cited: false, fingerprint })
}

/// The anchor for the code as it is now. One whose code is gone stays as it is.
pub fn renewed(snapshot: &Snapshot, anchor: &Anchor) -> Anchor {
    match locate(snapshot, anchor) {
        Located { symbol: Some(found), .. } => of_symbol(snapshot, found, anchor.cited),
        Located { state: State::Gone, anchor, .. } => anchor,
        Located { anchor, .. } => of_path(snapshot, anchor.path),
    }
}

pub fn locate(snapshot: &Snapshot, anchor: &Anchor) -> Located {
    let as_it_was = |state| Located { anchor: anchor.clone(), state, symbol: None };
    let file = snapshot.file(&anchor.path);
    if anchor.symbol.is_none() && (file.is_some() || snapshot.scope().absolute(&anchor.path).exists()) {
        return as_it_was(State::Current);
    }
    let best = |found: Vec<(Fit, Located)>| {
        found
            .into_iter()
            .rev()
            .max_by(|a, b| a.0.partial_cmp(&b.0).unwrap_or(std::cmp::Ordering::Equal))
            .map(|(_, it)| it)
    };
    let in_place = file.map(|file| symbols_like(snapshot, anchor, file, true)).unwrap_or_default();
    let elsewhere = || {
        let lookalikes = anchor.fingerprint.as_ref().map_or(&[][..], |it| &it.lookalikes);
        let mut found = candidates(snapshot, anchor);
        found.retain(|(_, other)| !lookalikes.contains(&hash(&[&other.anchor.label()])));
        best(found)
    };
    best(in_place).or_else(elsewhere).unwrap_or_else(|| as_it_was(State::Gone))
}

/// Greater is better: the same code, the same name, the same file, and then how alike it is.
type Fit = (bool, bool, bool, f32);

/// Whatever in the workspace could be taken for the anchor's code.
fn candidates(snapshot: &Snapshot, anchor: &Anchor) -> Vec<(Fit, Located)> {
    let (db, view) = (snapshot.db(), snapshot.view());
    let clue = anchor.fingerprint.as_ref().map_or("", |it| &it.clue);
    if anchor.symbol.is_none() {
        return files_like(snapshot, anchor, clue);
    }
    let defining = db::files_defining(db, view, anchor.name().to_owned());
    let mentioning = if clue.is_empty() { &[][..] } else { db::files_mentioning(db, view, clue.to_owned()) };
    let mut files: Vec<File> = snapshot.file(&anchor.path).into_iter().collect();
    for &file in defining.iter().take(MAX_SEARCHED_FILES).chain(mentioning.iter().take(MAX_SEARCHED_FILES)) {
        files.extend((!files.contains(&file)).then_some(file));
    }
    snapshot.prefetch(&files);
    files.into_iter().flat_map(|file| symbols_like(snapshot, anchor, file, false)).collect()
}

/// With `in_place`, the symbols that have the anchor's very name, however they have changed.
fn symbols_like(snapshot: &Snapshot, anchor: &Anchor, file: File, in_place: bool) -> Vec<(Fit, Located)> {
    let (facts, text, path) = (snapshot.facts(file), snapshot.text(file), snapshot.path(file));
    let unknown = Fingerprint::default();
    let saved = anchor.fingerprint.as_ref().unwrap_or(&unknown);
    let judge = |(id, symbol): (_, &Symbol)| {
        let (code, has_name) = (text.slice(symbol.span), symbol.name == anchor.name());
        let is_in_place = has_name && anchor.symbol.as_ref() == Some(&facts.qualified_name(id));
        let is_worth_a_look = has_name || *path == anchor.path || code.contains(&saved.clue);
        if if in_place { !is_in_place } else { !is_worth_a_look || symbol.kind == Kind::Module } {
            return None;
        }
        let is_same = shape(&text, symbol) == saved.shape;
        let alike = if is_same { 1.0 } else { likeness(&saved.sketch, &sketch(code, &symbol.name)) };
        let state = if is_same || anchor.fingerprint.is_none() { State::Current } else { State::Changed };
        let moved = Anchor { path: path.clone(), symbol: Some(facts.qualified_name(id)), ..anchor.clone() };
        (in_place || alike >= if has_name { ALIKE_WITH_NAME } else { ALIKE_WITHOUT_NAME }).then(|| {
            let located = Located { anchor: moved, state, symbol: Some(SymbolRef { file, id }) };
            ((is_same, has_name, *path == anchor.path, alike), located)
        })
    };
    facts.definitions().chain(facts.unlisted().filter(|_| in_place)).filter_map(judge).collect()
}

fn files_like(snapshot: &Snapshot, anchor: &Anchor, clue: &str) -> Vec<(Fit, Located)> {
    let Some(saved) = &anchor.fingerprint else { return Vec::new() };
    let namesakes = db::paths_within(snapshot.db(), snapshot.view(), "").into_iter();
    let namesakes = namesakes.filter(|path| path.file_name() == anchor.name()).take(MAX_SEARCHED_FILES).cloned();
    let holders = snapshot.text_candidates(&Needle::Word(clue.into())).into_iter().map(|(path, _)| path);
    let holders =
        holders.filter(|path| path.extension() == anchor.path.extension() && path.file_name() != anchor.name());
    let holders = holders.filter(|path| snapshot.file(path).is_some_and(|file| snapshot.text(file).contains(clue)));
    let judge = |path: RelPath| {
        let text = snapshot.text(snapshot.file(&path)?);
        let alike = likeness(&saved.sketch, &sketch(&text, ""));
        let fit = (file_shape(&text) == saved.shape, path.file_name() == anchor.name(), false, alike);
        let located = Located { anchor: Anchor { path, ..anchor.clone() }, state: State::Current, symbol: None };
        (fit.0 || alike >= ALIKE_WITHOUT_NAME).then_some((fit, located))
    };
    namesakes.chain(holders.take(MAX_SEARCHED_FILES)).filter_map(judge).collect()
}

/// For a caller without a parser: whether the anchor's tokens still stand in `text`, which is that of its file.
pub fn stands_in(anchor: &Anchor, text: &str) -> bool {
    let name = bare(anchor.name());
    let Some(saved) = anchor.fingerprint.as_ref().filter(|_| !anchor.cited) else {
        return words::occurrences(text, name).next().is_some();
    };
    let (all, (length, before)) = (tokens(text).collect::<Vec<_>>(), saved.tokens);
    let starts = (0..all.len()).filter(|&at| all[at] == name).filter_map(|at| at.checked_sub(before as usize));
    starts.take(200).any(|start| shape_of(all[start..].iter().copied().take(length as usize), name) == saved.shape)
}
