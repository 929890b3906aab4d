//! The source that a compiler or a linter quotes under a message, with its labels and its suggested changes.

use std::borrow::Cow;

use super::classify::{self, Role};
use super::plan::{Plan, Rank};
use super::records::{Record, Row};
use crate::digest::terminal::Line;

const MAX_WRAPPED_LINES: usize = 8;
/// No terminal is so narrow that a shorter message would be wrapped.
const MIN_WRAP_BYTES: usize = 60;
const MAX_SUGGESTIONS: usize = 2;
const MAX_SUGGESTED_LINES: usize = 8;

/// With each message on one line, where a tool has wrapped it above its excerpt.
pub fn unwrapped<'a, 'b>(lines: &'b [Line<'a>]) -> Cow<'b, [Line<'a>]> {
    let (mut joined, mut copied) = (Vec::new(), 0);
    for source in (2..lines.len().saturating_sub(1)).filter(|&at| is_underline(&lines[at + 1].text)) {
        let at_margin = |&at: &usize| lines[at].text.starts_with(|c: char| !c.is_whitespace());
        let mut above = (copied..source).rev().take(MAX_WRAPPED_LINES).take_while(at_margin);
        let Some(head) = above.find(|&at| classify::leading_place(&lines[at].text).is_some()) else { continue };
        let next_word = lines[head + 1].text.split(' ').next().unwrap_or_default();
        if head + 1 < source && lines[head].text.len() + next_word.len() >= MIN_WRAP_BYTES {
            let parts: Vec<&str> = lines[head..source].iter().map(|line| line.text.trim_end()).collect();
            joined.extend_from_slice(&lines[copied..head]);
            joined.push(Line { text: parts.join(" ").into(), ..lines[head].clone() });
            copied = source;
        }
    }
    if copied == 0 {
        return lines.into();
    }
    joined.extend_from_slice(&lines[copied..]);
    joined.into()
}

/// At the margin, tildes alone are a title's.
pub fn is_underline(text: &str) -> bool {
    text.trim_end_matches('.').bytes().all(|byte| b" \t^~-".contains(&byte))
        && (text.contains('^') || (text.starts_with(' ') && text.contains('~')))
}

/// What follows a gutter that has no line number.
fn annotation(text: &str) -> Option<&str> {
    text.trim_start().strip_prefix(['|', '│'])
}

/// The line of an excerpt that the message is about, or a label under it.
pub fn is_marked(text: &str, next: Option<&Row>) -> bool {
    let is_pointer = |text: &str| {
        annotation(text).is_some_and(|it| it.contains('^') || it.trim_start_matches([' ', '|']).starts_with('-'))
    };
    text.trim_start().starts_with('>')
        || annotation(text).is_some()
        || next.is_some_and(|next| is_pointer(next.text) || is_underline(next.text))
}

/// A line that a fix would delete. It has a `-` where the lines around it have their bar or their `+`.
pub fn is_deletion(row: &Row, above: &Row) -> bool {
    let is_in_gutter = above.text.as_bytes().get(row.indent).is_some_and(|byte| b"|+-".contains(byte));
    let is_below_excerpt = above.role == Role::Excerpt || (above.role == Role::Blank && above.text.ends_with('|'));
    row.indent > 0 && row.text[row.indent..].starts_with("- ") && is_in_gutter && is_below_excerpt
}

fn is_suggested(rows: &[Row], at: usize) -> bool {
    let is_insertion = |marks: &str| marks.contains(['+', '~']) && marks.chars().all(|mark| " +~".contains(mark));
    let after_number = rows[at].text.trim_start_matches(|c: char| c == ' ' || c.is_ascii_digit());
    after_number.starts_with(['+', '-', '~'])
        || rows.get(at + 1).and_then(|next| annotation(next.text)).is_some_and(is_insertion)
}

/// A suggestion comes with all of its changed lines or with none. A linter's says in words what its preview shows.
pub fn rank_suggestions(rows: &[Row], record: &Record, plan: &mut Plan) {
    let mut count = 0;
    for help in record.rows.clone().skip(1).filter(|&at| rows[at].text.starts_with("help:")) {
        let block = (help + 1..record.rows.end).take_while(|&at| matches!(rows[at].role, Role::Excerpt | Role::Blank));
        let changed: Vec<usize> =
            block.filter(|&at| rows[at].role == Role::Excerpt && is_suggested(rows, at)).collect();
        count += usize::from(!changed.is_empty());
        if count > MAX_SUGGESTIONS && !changed.is_empty() {
            plan.lower(help, Rank::Filler);
        }
        let is_shown = record.role != Role::Finding && changed.len() <= MAX_SUGGESTED_LINES;
        let rank = if is_shown { plan.ranks[help] } else { Rank::Dropped };
        for (index, &at) in changed.iter().enumerate() {
            plan.ranks[at] = rank;
            plan.needs[at] = Some(changed.get(index + 1).copied().unwrap_or(help));
        }
    }
}
