//! Copied code: runs of tokens with the same shape, whose names are the same or were changed consistently.

use std::collections::HashSet;
use std::hash::BuildHasher;

use rustc_hash::{FxBuildHasher, FxHashMap};

use super::tokens::{self, Class};
use crate::db::{self, File};
use crate::text::Span;
use crate::workspace::Snapshot;

const MIN_TOKENS: usize = 50;
const MIN_LINES: u32 = 5;
/// A table or a list of assignments repeats a few shapes, and resembles every other one.
const MIN_SHAPES: usize = 8;

pub struct Duplicate {
    pub copies: Vec<(File, Span)>,
    pub tokens: usize,
    pub is_verbatim: bool,
}

struct Item {
    shape: u32,
    word: u32,
    span: Span,
    line: u32,
    is_name: bool,
    /// An index into the files.
    file: u32,
    /// Counts the functions, so that no run leads from one into the next.
    function: u32,
}

/// The largest savings first. Only code inside functions counts.
pub fn find(snapshot: &Snapshot, files: &[File]) -> Vec<Duplicate> {
    let mut items = Vec::new();
    for (index, &file) in files.iter().enumerate() {
        snapshot.db().unwind_if_revision_cancelled();
        add_items(snapshot, file, index as u32, &mut items);
    }
    let starts_line =
        |at: usize| at == 0 || (items[at - 1].line, items[at - 1].file) != (items[at].line, items[at].file);
    let mut by_shape: FxHashMap<u64, Vec<usize>> = FxHashMap::default();
    for (at, window) in items.windows(MIN_TOKENS).enumerate() {
        if starts_line(at) && window[0].function == window[MIN_TOKENS - 1].function {
            let shapes: [u32; MIN_TOKENS] = std::array::from_fn(|index| window[index].shape);
            by_shape.entry(FxBuildHasher.hash_one(shapes)).or_default().push(at);
        }
    }
    let mut seeds: Vec<Vec<usize>> = by_shape.into_values().filter(|starts| starts.len() > 1).collect();
    seeds.sort();

    let (mut is_reported, mut found) = (vec![false; items.len()], Vec::new());
    for mut starts in seeds {
        starts.dedup_by(|later, earlier| *later < *earlier + MIN_TOKENS);
        let first = starts[0];
        starts.retain(|&start| is_renaming(&items[first..][..MIN_TOKENS], &items[start..][..MIN_TOKENS]));
        if starts.len() < 2 || starts.iter().filter(|&&start| !is_reported[start]).count() * 2 < starts.len() {
            continue;
        }
        let goes_on = |length: usize| {
            starts.windows(2).all(|pair| pair[0] + length < pair[1])
                && starts.iter().all(|&start| {
                    let next = items.get(start + length);
                    next.is_some_and(|it| {
                        it.function == items[start].function && it.shape == items[first + length].shape
                    })
                })
        };
        let length = (MIN_TOKENS..).find(|&length| !goes_on(length)).unwrap_or(MIN_TOKENS);
        let run = &items[first..first + length];
        let shapes: HashSet<u32> = run.iter().map(|item| item.shape).collect();
        let lines = run.chunk_by(|a, b| a.line == b.line);
        let line_shapes: HashSet<Vec<u32>> = lines.map(|line| line.iter().map(|it| it.shape).collect()).collect();
        if run[length - 1].line - run[0].line + 1 < MIN_LINES || shapes.len() < MIN_SHAPES || line_shapes.len() < 4 {
            continue;
        }
        starts.iter().for_each(|&start| is_reported[start..start + length].fill(true));
        let copy = |&start: &usize| {
            let span = Span { start: items[start].span.start, end: items[start + length - 1].span.end };
            (files[items[start].file as usize], span)
        };
        let is_verbatim = starts.iter().all(|&start| run.iter().zip(&items[start..]).all(|(a, b)| a.word == b.word));
        found.push(Duplicate { copies: starts.iter().map(copy).collect(), tokens: length, is_verbatim });
    }
    found.sort_by_key(|it| std::cmp::Reverse(it.tokens * (it.copies.len() - 1)));
    found
}

fn add_items(snapshot: &Snapshot, file: File, index: u32, items: &mut Vec<Item>) {
    let Some(language) = db::language(snapshot.db(), snapshot.view(), file) else { return };
    let (text, mut end) = (snapshot.text(file), 0);
    for symbol in snapshot.facts(file).symbols.iter().filter(|symbol| symbol.kind.is_callable()) {
        if symbol.span.start < end {
            continue;
        }
        let (start, function) = (symbol.span.start, items.last().map_or(0, |item| item.function + 1));
        end = symbol.span.end;
        for token in tokens::tokens(text.slice(symbol.span), language) {
            let span = Span { start: start + token.span.start, end: start + token.span.end };
            if symbol.doc.is_some_and(|doc| doc.covers(span)) {
                continue;
            }
            let written = text.slice(span);
            let word = FxBuildHasher.hash_one(written) as u32;
            let is_name = token.class == Class::Word && !tokens::is_keyword(written);
            let shape =
                if is_name || matches!(token.class, Class::Number | Class::Quoted) { token.class as u32 } else { word };
            items.push(Item { shape, word, span, line: text.line_of(span.start), is_name, file: index, function });
        }
    }
}

/// Whether each name of one run nearly always stands for the same name of the other.
fn is_renaming(a: &[Item], b: &[Item]) -> bool {
    let pairs: HashSet<(u32, u32)> =
        a.iter().zip(b).filter(|(a, _)| a.is_name).map(|(a, b)| (a.word, b.word)).collect();
    let (left, right): (HashSet<u32>, HashSet<u32>) = pairs.iter().copied().unzip();
    pairs.len() <= left.len().min(right.len()) + 1
}
