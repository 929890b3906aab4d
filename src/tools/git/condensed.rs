//! The changed lines without context, and an edit that was made on many lines shown once.
//!
//! Most of a refactoring is one edit repeated. What a reviewer must see is the line that is not.

use std::collections::{HashMap, HashSet};
use std::fmt::Write;
use std::ops::Range;

use similar::{Algorithm, DiffTag};

use super::changes::Changes;
use super::{diff, printable};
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
}

/// One block for each passage of the changed files within `within`. Added and deleted files have none.
pub fn blocks(changes: &Changes, within: &Place) -> Vec<String> {
    let (mut passages, mut first_with) = (Vec::<Passage>::new(), HashMap::new());
    for (file, versions) in changes.files.iter().zip(&changes.versions) {
        let (Some(old), Some(new)) = (&versions.old, &versions.new) else { continue };
        if file.note.is_some() || !within.holds(&file.path) {
            continue;
        }
        for (removed, added) in file.lines.replacements().flat_map(line_by_line) {
            let is_pair = removed.len() == 1 && added.len() == 1;
            let edit =
                is_pair.then(|| substitutions(old.text.line(removed.start), new.text.line(added.start))).flatten();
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
            passages.push(Passage { path: &file.path, heading, lines, repeats: Vec::new() });
        }
    }
    passages.iter().map(Passage::render).collect()
}

impl Passage<'_> {
    fn render(&self) -> String {
        let Passage { path, heading, lines, repeats } = self;
        if repeats.is_empty() {
            return format!("{heading}{lines}");
        }
        let files = repeats.iter().chain([path]).collect::<HashSet<_>>().len();
        format!("{heading}  (one of {} such lines in {}){lines}", repeats.len() + 1, counted(files, "file"))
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
