//! Lines as edits see them: their endings, their indentation, and which of them differ between two texts.

use std::borrow::Cow;
use std::ops::Range;
use std::time::{Duration, Instant};

use similar::{Algorithm, DiffTag};

/// After this a diff is still right, though no longer the shortest.
const DIFF_LIMIT: Duration = Duration::from_secs(2);
const SHOWN_BYTES: usize = 160;

/// Lines `old` of one text became lines `new` of another. Both count from 0.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Hunk {
    pub old: Range<usize>,
    pub new: Range<usize>,
}

/// With their endings.
pub fn split(text: &str) -> Vec<&str> {
    text.split_inclusive('\n').collect()
}

pub fn hunks<T: Ord + std::hash::Hash>(old: &[T], new: &[T]) -> Vec<Hunk> {
    let same_start = old.iter().zip(new).take_while(|(a, b)| a == b).count();
    let (old, new) = (&old[same_start..], &new[same_start..]);
    let same_end = old.iter().rev().zip(new.iter().rev()).take_while(|(a, b)| a == b).count();
    let (old, new) = (&old[..old.len() - same_end], &new[..new.len() - same_end]);
    let mut hunks: Vec<Hunk> = Vec::new();
    // Positions are counted here, since those that come with an insertion or a deletion can lag on its empty side.
    let (mut old_at, mut new_at) = (same_start, same_start);
    for op in similar::capture_diff_slices_deadline(Algorithm::Myers, old, new, Some(Instant::now() + DIFF_LIMIT)) {
        let hunk = Hunk { old: old_at..old_at + op.old_range().len(), new: new_at..new_at + op.new_range().len() };
        (old_at, new_at) = (hunk.old.end, hunk.new.end);
        match hunks.last_mut() {
            _ if op.tag() == DiffTag::Equal => {}
            Some(last) if last.old.end == hunk.old.start => (last.old.end, last.new.end) = (old_at, new_at),
            _ => hunks.push(hunk),
        }
    }
    hunks
}

pub fn is_blank(character: char) -> bool {
    character != '\n' && character.is_whitespace()
}

pub fn indentation(line: &str) -> &str {
    &line[..line.len() - line.trim_start_matches(|character| character != '\r' && is_blank(character)).len()]
}

pub fn start_of_line(text: &str, offset: usize) -> usize {
    memchr::memrchr(b'\n', &text.as_bytes()[..offset]).map_or(0, |newline| newline + 1)
}

/// Where the ending of the line at `offset` starts.
pub fn end_of_line(text: &str, offset: usize) -> usize {
    let newline = memchr::memchr(b'\n', &text.as_bytes()[offset..]).map_or(text.len(), |found| offset + found);
    newline - usize::from(newline > offset && text[..newline].ends_with('\r'))
}

pub fn start_of_next_line(text: &str, offset: usize) -> usize {
    memchr::memchr(b'\n', &text.as_bytes()[offset..]).map_or(text.len(), |found| offset + found + 1)
}

/// The ending of the line at `offset`, or else of the one before. `None` for a text without any.
pub fn ending_at(text: &str, offset: usize) -> Option<&'static str> {
    let bytes = text.as_bytes();
    let newline = memchr::memchr(b'\n', &bytes[offset..]).map(|found| offset + found);
    let newline = newline.or_else(|| memchr::memrchr(b'\n', bytes))?;
    Some(if bytes[..newline].ends_with(b"\r") { "\r\n" } else { "\n" })
}

pub fn with_ending<'a>(text: &'a str, ending: Option<&str>) -> Cow<'a, str> {
    match ending {
        Some("\n") if text.contains("\r\n") => text.replace("\r\n", "\n").into(),
        Some("\r\n") => text.replace("\r\n", "\n").replace('\n', "\r\n").into(),
        _ => text.into(),
    }
}

/// One line, short enough for an answer.
pub fn shown(line: &str) -> String {
    let line = line.trim_end_matches(['\r', '\n']);
    let start = crate::text::prefix(line, SHOWN_BYTES);
    format!("{start}{}", if start.len() < line.len() { "…" } else { "" })
}

/// `text` with each range replaced. The ranges are in order and do not overlap.
pub fn splice<S: AsRef<str>>(text: &str, replacements: impl IntoIterator<Item = (Range<usize>, S)>) -> String {
    let (mut result, mut copied) = (String::with_capacity(text.len()), 0);
    for (range, replacement) in replacements {
        result.push_str(&text[copied..range.start]);
        result.push_str(replacement.as_ref());
        copied = range.end;
    }
    result + &text[copied..]
}
