//! Lines joined into records: a message with the excerpt, notes and stack frames that belong to it.

use std::ops::Range;

use super::classify::{self, Role};
use super::{excerpts, quotes};
use crate::digest::rules::Rules;
use crate::digest::terminal::Line;
use crate::digest::wording::JUDGED_BYTES;
use crate::digest::{patterns, places};
use crate::text::{margin, prefix};

/// Fewer lines than this that look like passing tests are more likely a build's steps, and worth reading.
const MIN_PASSES: usize = 8;

pub struct Row<'a> {
    pub number: usize,
    pub text: &'a str,
    /// How many lines of the output it stands for.
    pub weight: usize,
    pub indent: usize,
    pub role: Role,
    /// The nearest row above that is indented less.
    pub parent: Option<usize>,
    /// The heading of the failed test's report that it is part of.
    pub report: Option<usize>,
}

pub struct Record<'a> {
    pub rows: Range<usize>,
    /// The row that says what happened: the first, or the last of a Python traceback.
    pub title: usize,
    pub role: Role,
    /// The title without its place.
    pub message: &'a str,
    pub place: Option<(&'a str, u32)>,
}

pub fn rows<'a>(lines: &'a [Line], rules: &Rules) -> Vec<Row<'a>> {
    let mut rows: Vec<Row> = Vec::with_capacity(lines.len());
    let mut open: Vec<usize> = Vec::new();
    let mut skipping = None;
    for line in lines {
        let text = rules.stripped(&line.text).trim_end();
        skipping = rules.section(text, skipping);
        let role = match classify::role(text, rules) {
            Role::Plain | Role::Frame | Role::Excerpt | Role::Warning | Role::Finding if skipping.is_some() => {
                Role::Noise
            }
            role => role,
        };
        let indent = margin(text).len();
        let mut parent = None;
        if role != Role::Blank {
            open.truncate(open.partition_point(|&above| rows[above].indent < indent));
            parent = open.last().copied();
            open.push(rows.len());
        }
        rows.push(Row { number: line.number, text, weight: 1 + line.repeats, indent, role, parent, report: None });
    }
    settle_roles(&mut rows);
    quotes::mark(&mut rows);
    rows
}

/// Corrects the roles that depend on a line's neighbours.
fn settle_roles(rows: &mut [Row]) {
    let few_passes = rows.iter().filter(|row| row.role == Role::Pass).count() < MIN_PASSES
        && !rows.iter().any(|row| patterns::TOTALS.is_match(row.text));
    let names_failures = rows.iter().any(|row| row.role == Role::Heading);
    let mut has_failed = false;
    for at in 0..rows.len() {
        let points_at_source = rows.get(at + 1).is_some_and(|next| arrow_place(next.text).is_some());
        let Row { role, text, parent, .. } = rows[at];
        has_failed |= matches!(role, Role::Error | Role::Summary) || text.contains("FAIL");
        match role {
            Role::Plain | Role::Pass if names_failures && patterns::PROGRESS.is_match(text) => {
                rows[at].role = Role::Noise;
            }
            Role::Pass if few_passes => rows[at].role = Role::Plain,
            Role::Pass => {
                // Go prints what a test logged between its start and its verdict.
                if text.starts_with("--- PASS") {
                    let logged = rows[..at].iter_mut().rev().take_while(|row| row.indent > 0);
                    logged.filter(|row| row.role == Role::Finding).for_each(|row| row.role = Role::Noise);
                }
                // The name of a suite says nothing once its tests are gone.
                let mut above = parent.filter(|&above| above + 1 == at);
                while let Some(suite) = above.filter(|&suite| rows[suite].role == Role::Plain) {
                    rows[suite].role = Role::Noise;
                    above = rows[suite].parent.filter(|&outer| outer + 1 == suite);
                }
            }
            // Rust's test harness calls each test through a closure of its name.
            Role::Frame if at >= 2 && is_closure_of(text, rows[at - 2].text) => {
                rows[at..].iter_mut().take(2).filter(|it| it.role == Role::Frame).for_each(|it| it.role = Role::Noise);
            }
            _ if at > 0 && (is_underlined_source(rows, at) || excerpts::is_deletion(&rows[at], &rows[at - 1])) => {
                rows[at].role = Role::Excerpt;
            }
            // However it sounds, it is source.
            Role::Error | Role::Warning | Role::Summary if python_frame_of(rows, at).is_some_and(|it| it + 1 == at) => {
                rows[at].role = Role::Plain;
            }
            // Far from any numbered line, a bar is a table's or a tree's, and not a gutter.
            Role::Excerpt if !rows[at.saturating_sub(6)..rows.len().min(at + 3)].iter().any(is_numbered) => {
                rows[at].role = classify::by_wording(text);
            }
            // A numbered list names failures only after something has said that there are some.
            Role::Heading if !has_failed && text.trim_start().starts_with(|c: char| c.is_ascii_digit()) => {
                rows[at].role = Role::Plain;
            }
            Role::Plain | Role::Warning | Role::Summary if points_at_source && !classify::is_remark(text) => {
                rows[at].role = match text {
                    _ if text.starts_with("warning") => Role::Warning,
                    _ if text.starts_with("error") => Role::Error,
                    _ => Role::Finding,
                };
            }
            _ => {}
        }
    }
}

/// Some compilers quote a line with no bar in its gutter, and only put marks under it.
fn is_underlined_source(rows: &[Row], at: usize) -> bool {
    let (above, row) = (&rows[at - 1], &rows[at]);
    let is_numbered = || places::number(row.text.trim_start()).is_some_and(|(_, code)| code.starts_with(' '));
    let is_of_library = || above.role == Role::Frame && patterns::LIBRARY.is_match(above.text);
    rows.get(at + 1).is_some_and(|next| excerpts::is_underline(next.text))
        && ((opens_with_place(above) && !is_of_library()) || is_numbered())
}

/// Python prints a frame's source, and on request its variables, indented under it.
pub fn python_frame_of(rows: &[Row], at: usize) -> Option<usize> {
    let is_python = |text: &str| text.contains(".py\", line ") || (text.contains(".py:") && text.contains(": in "));
    let is_frame =
        |&frame: &usize| rows[frame].role == Role::Frame && is_python(prefix(rows[frame].text, JUDGED_BYTES));
    rows[at].parent.filter(is_frame)
}

fn is_closure_of(frame: &str, callee: &str) -> bool {
    let function = frame.strip_suffix("::{{closure}}").and_then(|frame| frame.rsplit(' ').next());
    function.is_some() && function == callee.rsplit(' ').next()
}

fn is_numbered(row: &Row) -> bool {
    row.role == Role::Excerpt && row.text.trim_start_matches([' ', '>', '│']).starts_with(|c: char| c.is_ascii_digit())
}

fn arrow_place(text: &str) -> Option<places::Place<'_>> {
    let text = text.trim_start();
    ["-->", "┌─", "╭─", ",-["].iter().find_map(|arrow| places::places(text.strip_prefix(arrow)?).next())
}

/// Every record that opens with a failure or a warning. The rows between them stand alone.
pub fn records<'a>(rows: &[Row<'a>]) -> Vec<Record<'a>> {
    let mut records = Vec::new();
    let mut at = 0;
    while let Some(head) = rows.get(at) {
        if !head.role.is_failure() && head.role != Role::Warning {
            at += 1;
            continue;
        }
        let mut end = body_end(rows, at);
        let mut title = at;
        // Carets under the last frame count as blank.
        let raised = (end..rows.len()).take(2).find(|&at| rows[at].role != Role::Blank);
        if let Some(raised) = raised.filter(|_| head.text.ends_with("(most recent call last):")) {
            (title, end) = (raised, raised + 1);
        }
        records.push(describe(rows, at..end, title));
        at = end;
    }
    records
}

fn body_end(rows: &[Row], start: usize) -> usize {
    let head = &rows[start];
    let mut end = start + 1;
    for (at, row) in rows.iter().enumerate().skip(start + 1) {
        let is_deeper = row.indent > head.indent;
        let after_gap = at > end && rows[at - 1].text.is_empty();
        let belongs = match row.role {
            Role::Blank if at - end < 3 => continue,
            Role::Noise if is_deeper && !after_gap => true,
            Role::Blank | Role::Pass | Role::Noise | Role::Kept | Role::Item | Role::Heading => false,
            Role::Frame => is_deeper || !after_gap,
            Role::Excerpt | Role::Change | Role::Context | Role::Source | Role::Surplus => true,
            _ if classify::is_remark(row.text) => is_deeper || !after_gap,
            Role::Summary => is_deeper && !after_gap && head.role == Role::Heading,
            Role::Error => {
                is_deeper && head.role != Role::Warning && (head.role == Role::Heading || !opens_with_place(row))
            }
            Role::Finding | Role::Warning => is_deeper && (head.role == Role::Heading || !opens_with_place(row)),
            Role::Plain => is_deeper && (!after_gap || head.role != Role::Warning),
        };
        if !belongs || (head.report.is_some() && row.report != head.report) {
            break;
        }
        end = at + 1;
    }
    end
}

fn opens_with_place(row: &Row) -> bool {
    classify::leading_place(row.text).is_some() || classify::bare_line_number(row.text).is_some()
}

fn describe<'a>(rows: &[Row<'a>], span: Range<usize>, title: usize) -> Record<'a> {
    let Row { text, parent, .. } = rows[title];
    let (message, place) = if let Some(place) = classify::leading_place(text) {
        (&text[place.span.end..], Some((place.path, place.line)))
    } else if let Some(((line, rest), file)) = classify::bare_line_number(text).zip(parent) {
        (&text[rest..], Some((rows[file].text.trim(), line)))
    } else {
        let below = rows[span.clone()].get(1).and_then(|next| arrow_place(next.text));
        (text, below.map(|place| (place.path, place.line)))
    };
    Record { role: rows[span.start].role, rows: span, title, message: message.trim_start_matches([':', ' ']), place }
}
