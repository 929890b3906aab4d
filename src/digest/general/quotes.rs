//! Blocks that a failure quotes: the diff of two values, pytest's listing of a function, and its `E` lines.
//!
//! Invariant: a quoted line is never judged by its wording nor folded with its like. It goes with its failure.

use super::classify::Role;
use super::plan::{Plan, Rank};
use super::records::{Record, Row};
use crate::digest::places;

/// How far below a failure a diff may start, and how far apart its changes may lie.
const MAX_DISTANCE: usize = 200;
const MAX_STATEMENT_LINES: usize = 6;
const MAX_ARGUMENT_BYTES: usize = 160;
/// A long run of one sign must leave room for the other.
const MAX_RUN: usize = 12;
const MAX_BLOCK_LINES: usize = 48;

pub fn mark(rows: &mut [Row]) {
    let Some(first) = rows.iter().position(|row| row.role.is_failure()) else { return };
    let rows = &mut rows[first..];
    mark_listings(rows);
    mark_diffs(rows);
    let (mut restatement, mut is_in_test) = (Restatement::default(), false);
    for row in rows {
        is_in_test |= row.role == Role::Heading;
        let is_open = matches!(row.role, Role::Plain | Role::Warning | Role::Summary | Role::Pass);
        if restatement.covers(row.role, row.text) {
            row.role = Role::Noise;
        } else if is_in_test && is_open && is_explanation(row.text) {
            row.role = if row.text == "E" { Role::Blank } else { Role::Context };
        }
    }
}

/// pytest puts an `E` before each line of an exception.
pub fn is_explanation(text: &str) -> bool {
    text == "E" || text.starts_with("E   ")
}

/// pytest lists a function down to the statement that failed, which it marks with `>`.
fn mark_listings(rows: &mut [Row]) {
    let is_marked = |row: &Row| row.text.starts_with(">   ");
    let is_header = |row: &Row| row.text.trim_start().trim_start_matches("async ").starts_with("def ");
    let mut start = 0;
    while start < rows.len() {
        let listed = rows[start..].iter().take_while(|row| row.text.is_empty() || row.indent >= 4 || is_marked(row));
        let end = start + listed.count();
        let is_explained = rows.get(end).is_some_and(|row| is_explanation(row.text));
        let marked = (start..end).find(|&at| is_marked(&rows[at]));
        if let Some(marked) = marked.filter(|&at| is_explained || rows[start..at].iter().any(is_header)) {
            // The condition or the assignment just above often is the fault.
            let has_lead = rows[start..marked]
                .last()
                .is_some_and(|above| !is_header(above) && (above.text.ends_with(':') || above.text.contains(" = ")));
            let shown = marked - usize::from(has_lead)..marked + MAX_STATEMENT_LINES;
            for (at, row) in rows.iter_mut().enumerate().take(end).skip(start).filter(|it| it.1.role != Role::Blank) {
                row.role = if shown.contains(&at) { Role::Source } else { Role::Surplus };
            }
            for row in rows[..start].iter_mut().rev().take_while(|row| is_argument(row.text)) {
                let has_value = !row.text.contains(" = <") && row.text.len() <= MAX_ARGUMENT_BYTES;
                row.role = if has_value { Role::Source } else { Role::Surplus };
            }
        }
        start = end + 1;
    }
}

fn is_argument(text: &str) -> bool {
    text.split_once(" = ").is_some_and(|(name, _)| name.chars().all(|c| c.is_alphanumeric() || c == '_'))
}

/// The column at which a line's content starts, and that content.
fn content(text: &str) -> (usize, &str) {
    let content = if is_explanation(text) { &text[1..] } else { text }.trim_start();
    (text.len() - content.len(), content)
}

/// The column and the sign of a line that may be a diff's.
fn sign(row: &Row) -> Option<(usize, u8)> {
    let (column, content) = content(row.text);
    let is_taken = matches!(row.role, Role::Heading | Role::Excerpt | Role::Item | Role::Noise | Role::Kept);
    match content.as_bytes() {
        _ if is_taken || row.role.is_quoted() && row.role != Role::Change => None,
        [b'-', b'-' | b'>', ..] | [b'+', b'+' | b'-', ..] => None,
        [sign @ (b'+' | b'-'), ..] => Some((column, *sign)),
        _ => None,
    }
}

fn is_legend(text: &str) -> bool {
    ["+ actual - expected", "+ expected - actual"].iter().any(|legend| text.trim_start().starts_with(legend))
}

fn opens_hunk(row: &Row) -> bool {
    content(row.text).1.starts_with("@@")
}

fn mark_diffs(rows: &mut [Row]) {
    let (mut at, mut last_failure) = (0, 0);
    let first_test = rows.iter().position(|row| row.role == Role::Heading).unwrap_or(rows.len());
    while at < rows.len() {
        let Some((column, _)) = sign(&rows[at]).filter(|_| at - last_failure <= MAX_DISTANCE) else {
            if rows[at].role.is_failure() {
                last_failure = at;
            }
            at += 1;
            continue;
        };
        let changes = changes(rows, at, column);
        let has = |wanted: u8| changes.iter().any(|&at| sign(&rows[at]) == Some((column, wanted)));
        // One sign alone is a list's bullet or a shell's trace, and outside a test's report both may be.
        let is_expected = at > first_test || rows[at.saturating_sub(MAX_STATEMENT_LINES)..at].iter().any(opens_hunk);
        if is_legend(rows[at].text) || (is_expected && has(b'+') && has(b'-')) {
            mark_diff(rows, &changes, column);
        }
        at = changes.last().unwrap_or(&at) + 1;
    }
}

/// The changed lines of the diff that starts at `first`.
fn changes(rows: &[Row], first: usize, column: usize) -> Vec<usize> {
    let (mut changes, mut last) = (vec![first], first);
    for (at, row) in rows.iter().enumerate().skip(first + 1) {
        let (start, content) = content(row.text);
        let is_aside = matches!(content, "" | "..." | "--") || content.starts_with("@@") || content.starts_with("? ");
        if is_legend(row.text) || matches!(row.role, Role::Heading | Role::Frame) || at - last > MAX_DISTANCE {
            break;
        } else if sign(row).is_some_and(|(start, _)| start == column) {
            changes.push(at);
            last = at;
        } else if start <= column && !is_aside {
            break;
        }
    }
    changes
}

fn mark_diff(rows: &mut [Row], changes: &[usize], column: usize) {
    let (Some(&first), Some(&last)) = (changes.first(), changes.last()) else { return };
    let is_unchanged = |row: &&Row| {
        let (start, content) = content(row.text);
        let is_inside = (start > column && !content.is_empty()) || content.starts_with("? ") || content == "...";
        row.role == Role::Plain && is_inside && sign(row).is_none() && places::places(row.text).next().is_none()
    };
    let start = first - rows[..first].iter().rev().take_while(is_unchanged).count();
    let end = last + 1 + rows[last + 1..].iter().take_while(is_unchanged).count();
    for (at, row) in rows.iter_mut().enumerate().take(end).skip(start) {
        row.role = match changes.binary_search(&at) {
            Ok(_) => Role::Change,
            Err(_) if content(row.text).1.is_empty() => Role::Blank,
            Err(_) if matches!(row.role, Role::Kept | Role::Noise) => row.role,
            Err(next) => {
                let above = changes[..next].last().map(|above| at - above);
                let below = changes.get(next).map(|below| below - at);
                // A mark for one or two lines would save nothing.
                let is_near = above == Some(1)
                    || below.is_some_and(|below| below <= 2 || above.is_some_and(|above| above + below <= 6));
                if is_near || row.role == Role::Error { Role::Context } else { Role::Surplus }
            }
        };
    }
}

/// Node states a comparison as a diff, and then again as the fields of the error.
#[derive(Default)]
pub struct Restatement {
    has_diff: bool,
    /// The indentation of the field that is open.
    field: Option<usize>,
}

impl Restatement {
    /// To be asked of each line in turn.
    pub fn covers(&mut self, role: Role, text: &str) -> bool {
        let body = text.trim_start();
        let indent = text.len() - body.len();
        self.has_diff = (self.has_diff && role != Role::Heading) || body.starts_with("+ actual - expected");
        let closes = self.field.is_some() && matches!(body.trim_end_matches(','), "}" | "]");
        let opens = || {
            let fields = ["expected:", "actual:", "operator:", "diff:"];
            self.has_diff && !role.is_quoted() && fields.iter().any(|field| body.starts_with(field))
        };
        self.field = self.field.filter(|&field| indent > field).or_else(|| opens().then_some(indent));
        closes || self.field.is_some()
    }
}

/// Gives each block the rank of the message above it.
pub fn rank(rows: &[Row], records: &[Record], plan: &mut Plan) {
    let (mut in_block, mut in_run) = (0, 0);
    for (at, row) in rows.iter().enumerate().filter(|(_, row)| row.role != Role::Blank) {
        if !row.role.is_quoted() {
            in_block = 0;
            continue;
        }
        let Some(owner) = records[..records.partition_point(|record| record.rows.start < at)].last() else { continue };
        let continues_run = row.role == Role::Change && sign(row) == sign(&rows[at - 1]);
        in_run = if continues_run { in_run + 1 } else { 1 };
        in_block += usize::from(row.role != Role::Surplus && in_run <= MAX_RUN);
        plan.needs[at] = Some(owner.rows.start).filter(|&start| rows[start].report == row.report);
        plan.ranks[at] = match plan.ranks[owner.rows.start] {
            Rank::Folded if at < owner.rows.end => Rank::Folded,
            _ if row.role == Role::Surplus => Rank::Dropped,
            Rank::Folded => Rank::Dropped,
            _ if in_run > MAX_RUN || in_block > MAX_BLOCK_LINES => Rank::Filler,
            rank => rank.max(Rank::Cause),
        };
    }
}
