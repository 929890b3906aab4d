//! The changed lines without context, and an edit that was made on many lines shown once.
//!
//! Most of a refactoring is one edit repeated. What a reviewer must see is the line that is not.

use std::collections::{HashMap, HashSet};
use std::fmt::Write;
use std::ops::{Range, RangeInclusive};

use similar::{Algorithm, DiffTag};

use super::changes::Changes;
use super::{diff, printable};
use crate::analysis::diff::{How, SymbolChange, added_parameters};
use crate::analysis::symbols;
use crate::base::path::RelPath;
use crate::text::counted;
use crate::tools::notation::clipped;
use crate::tools::place::Place;

/// Longer lines are cut, and never taken for repeats.
const MAX_LINE_BYTES: usize = 300;

struct Passage<'a> {
    path: &'a RelPath,
    heading: String,
    lines: String,
    repeats: Vec<&'a RelPath>,
    /// The old and the new name, when its lines do nothing but follow a rename.
    rename: Option<(String, String)>,
}

/// A signature that only gained parameters at its end.
pub struct Gain {
    pub parameters: String,
    file: usize,
    lines: RangeInclusive<u32>,
}

impl Gain {
    pub fn of(changes: &Changes, change: &SymbolChange) -> Option<Gain> {
        let (old, new) = change.old.zip(change.new).filter(|_| change.how == How::Signature)?;
        let (before, after) = (changes.old_of(old)?, changes.new_of(new)?);
        let symbol = after.facts.symbol(new.id);
        let (was, is) = (before.text.slice(before.facts.symbol(old.id).signature), after.text.slice(symbol.signature));
        let parameters = symbols::one_line(added_parameters(&symbol.name, was, is)?);
        let (first, last) = symbols::lines_of(&after.text, symbol.signature);
        Some(Gain { parameters, file: new.file, lines: first..=last })
    }

    fn explains(&self, file: usize, line: u32, old: &str, new: &str) -> bool {
        let is_inserted =
            |text: &str| new.match_indices(text).any(|(at, _)| old == [&new[..at], &new[at + text.len()..]].concat());
        (file == self.file && self.lines.contains(&line))
            && (is_inserted(&format!(", {}", self.parameters)) || is_inserted(&self.parameters))
    }
}

/// The old and the new name of each symbol that was renamed.
fn renames(changes: &Changes) -> HashSet<(String, String)> {
    let names = |change: &SymbolChange| {
        let (old, new) = change.old.zip(change.new).filter(|_| change.how == How::Renamed)?;
        Some((
            changes.old_of(old)?.facts.symbol(old.id).name.clone(),
            changes.new_of(new)?.facts.symbol(new.id).name.clone(),
        ))
    };
    changes.symbols.iter().filter_map(names).collect()
}

/// One block for each passage of the changed files within `within`. Added and deleted files have none, and
/// neither has a line whose change is `told` already.
pub fn blocks(changes: &Changes, within: &Place, told: &[Gain]) -> Vec<String> {
    let renames = renames(changes);
    let (mut passages, mut first_with) = (Vec::<Passage>::new(), HashMap::new());
    for (index, (file, versions)) in changes.files.iter().zip(&changes.versions).enumerate() {
        let (Some(old), Some(new)) = (&versions.old, &versions.new) else { continue };
        if file.note.is_some() || !within.holds(&file.path) {
            continue;
        }
        for (removed, added) in file.lines.replacements().flat_map(line_by_line) {
            let is_pair = removed.len() == 1 && added.len() == 1;
            let pair = is_pair.then(|| (old.text.line(removed.start), new.text.line(added.start)));
            if pair.is_some_and(|(was, is)| told.iter().any(|gain| gain.explains(index, added.start, was, is))) {
                continue;
            }
            let edit = pair.and_then(|(was, is)| substitutions(was, is));
            let rename = edit.as_ref().filter(|pieces| pieces.len() == 1).and_then(|it| renames.get(&it[0])).cloned();
            let position = edit.map_or(passages.len(), |edit| *first_with.entry(edit).or_insert(passages.len()));
            if let Some(first) = passages.get_mut(position) {
                first.repeats.push(&file.path);
                continue;
            }
            let line = added.start.min(new.text.line_count()).max(1);
            let symbol = diff::enclosing(versions, line).map(|symbol| format!(" {symbol}")).unwrap_or_default();
            let mut lines = String::new();
            let before = removed.map(|line| ('-', old.text.line(line)));
            for (sign, line) in before.chain(added.map(|line| ('+', new.text.line(line)))) {
                let _ = write!(lines, "\n{sign}{}", clipped(line, MAX_LINE_BYTES));
            }
            let heading = printable(&format!("{}:{line}{symbol}", file.path));
            passages.push(Passage { path: &file.path, heading, lines, repeats: Vec::new(), rename });
        }
    }
    passages.iter().map(Passage::render).collect()
}

impl Passage<'_> {
    fn render(&self) -> String {
        let Passage { path, heading, lines, repeats, rename } = self;
        let files = counted(repeats.iter().chain([path]).collect::<HashSet<_>>().len(), "file");
        match (rename, repeats.len() + 1) {
            (Some((old, new)), count @ 2..) => format!("{old} → {new} on {count} lines in {files}"),
            (_, 1) => format!("{heading}{lines}"),
            (_, count) => format!("{heading}  (one of {count} such lines in {files}){lines}"),
        }
    }
}

/// As many lines in the place of as many are taken to be edited one by one.
fn line_by_line((removed, added): (Range<u32>, Range<u32>)) -> Vec<(Range<u32>, Range<u32>)> {
    if removed.len() != added.len() {
        return vec![(removed, added)];
    }
    removed.zip(added).map(|(old, new)| (old..old + 1, new..new + 1)).collect()
}

/// The distinct pieces that were replaced, each with what took its place.
fn substitutions(old: &str, new: &str) -> Option<Vec<(String, String)>> {
    if old.len().max(new.len()) > MAX_LINE_BYTES {
        return None;
    }
    let (old, new) = (tokens(old), tokens(new));
    let ops = similar::capture_diff_slices(Algorithm::Myers, &old, &new);
    let changed = ops.iter().filter(|op| op.tag() != DiffTag::Equal);
    let mut pieces: Vec<_> = changed.map(|op| (old[op.old_range()].concat(), new[op.new_range()].concat())).collect();
    pieces.sort();
    pieces.dedup();
    Some(pieces)
}

/// Words, and every other character by itself.
fn tokens(mut line: &str) -> Vec<&str> {
    let mut tokens = Vec::new();
    while let Some(first) = line.chars().next() {
        let word = line.find(|c: char| !c.is_alphanumeric() && c != '_').unwrap_or(line.len());
        let token;
        (token, line) = line.split_at(word.max(first.len_utf8()));
        tokens.push(token);
    }
    tokens
}
