//! When `old` is nowhere: the lines most like it, and how they differ.

use std::fmt::Write;

use rustc_hash::{FxHashMap, FxHashSet};

use super::loose::{Canonical, Strength};
use crate::base::path::RelPath;
use crate::base::refusal::{Code, Refusal};
use crate::edit::lines::{self, shown};
use crate::text::Text;

/// So many lines of `old` vote, one bit each.
const VOTING_LINES: usize = 64;
const MAX_COMPARED_BYTES: usize = 8 << 20;
const SHOWN_LINES: usize = 12;
const SHOWN_DIFFERENCES: usize = 3;

pub fn no_match(path: &RelPath, text: &Text, old: &str, new: &str) -> Refusal {
    let mut message = format!("copy `old` from the file as it is now; it is not in {path}");
    if let Some(at) = text.find(new).filter(|_| new.trim().len() > 8 && !old.contains(new.trim())) {
        let _ = write!(message, ", though `new` already is, at line {}", text.line_of(at as u32));
    }
    if text.len() > MAX_COMPARED_BYTES {
        return Code::NoMatch.because(message);
    }
    let old = old.trim_matches(['\r', '\n']);
    let (file, wanted) = (Canonical::of(text, Strength::Loose), Canonical::of(old, Strength::Loose));
    let (file, wanted): (Vec<&str>, Vec<&str>) = (file.text().lines().collect(), wanted.text().lines().collect());
    let Some(start) = best_start(&file, &wanted) else {
        return Code::NoMatch.because(message + ", nor is anything like it");
    };
    let window = &file[start..file.len().min(start + wanted.len())];
    let hunks = lines::hunks(&wanted, window);
    let from = hunks.first().map_or(0, |hunk| hunk.new.start.saturating_sub(SHOWN_LINES / 2));
    let line_at = |index: usize| ((start + index + 1) as u32, text.line((start + index + 1) as u32));
    message.push_str("\nnearest:");
    for (number, line) in (from..window.len()).take(SHOWN_LINES).map(line_at) {
        let _ = write!(message, "\n  {number} {}", shown(line));
    }
    let given: Vec<&str> = old.lines().map(str::trim).collect();
    for hunk in hunks.iter().take(SHOWN_DIFFERENCES) {
        let ((number, found), given) = (line_at(hunk.new.start), given.get(hunk.old.start).unwrap_or(&""));
        let _ = match (hunk.old.is_empty(), hunk.new.is_empty()) {
            // The window is as long as `old`, so a difference in length shows again at its end.
            (true, _) if hunk.old.start == wanted.len() => continue,
            (_, true) if hunk.new.start == window.len() && hunks.len() > 1 => continue,
            (true, _) => write!(message, "\n`old` lacks line {number}"),
            (_, true) => write!(message, "\nthe file lacks `{}` before line {number}", shown(given)),
            _ => {
                let (found, given) = from_difference(found.trim(), given);
                write!(message, "\nline {number} has `{found}` where `old` has `{given}`")
            }
        };
    }
    if hunks.is_empty() {
        message.push_str("\n`old` nests these lines differently");
    }
    Code::NoMatch.because(message)
}

/// Both lines, from shortly before they part.
fn from_difference(a: &str, b: &str) -> (String, String) {
    let same = a.bytes().zip(b.bytes()).take_while(|(a, b)| a == b).count();
    let start = if same > 60 { a.floor_char_boundary(same - 20) } else { 0 };
    let cut = |line: &str| format!("{}{}", if start > 0 { "…" } else { "" }, shown(&line[start..]));
    (cut(a), cut(b))
}

/// Each line of the file votes for where `old` would start, by the letter pairs that it shares with lines of `old`.
fn best_start(file: &[&str], wanted: &[&str]) -> Option<usize> {
    let grams = |line: &str| line.as_bytes().windows(2).map(|pair| [pair[0], pair[1]]).collect::<FxHashSet<_>>();
    let (mut holders, mut sizes) = (FxHashMap::<[u8; 2], u64>::default(), Vec::new());
    for (index, line) in wanted.iter().take(VOTING_LINES).enumerate() {
        let grams = grams(line);
        sizes.push(grams.len());
        grams.into_iter().for_each(|gram| *holders.entry(gram).or_default() |= 1 << index);
    }
    let mut votes = vec![0f32; file.len()];
    for (number, line) in file.iter().enumerate() {
        let (grams, mut shared) = (grams(line), [0usize; VOTING_LINES]);
        for mut holding in grams.iter().filter_map(|gram| holders.get(gram).copied()) {
            while holding != 0 {
                shared[holding.trailing_zeros() as usize] += 1;
                holding &= holding - 1;
            }
        }
        for (index, &size) in sizes.iter().enumerate().take(number + 1).filter(|&(index, _)| shared[index] > 0) {
            // `old` may be a part of a line, so what else the line holds counts for little.
            let likeness = shared[index] as f32 / (size as f32 + (grams.len() - shared[index]) as f32 / 8.0);
            votes[number - index] += likeness * likeness * size as f32;
        }
    }
    let (start, &best) = votes.iter().enumerate().rev().max_by(|a, b| a.1.total_cmp(b.1))?;
    (best > sizes.iter().sum::<usize>() as f32 / 10.0).then_some(start)
}
