//! The reports of failed tests: a heading, and all that is printed under it.
//!
//! Invariant: no line of one report is folded into another's. A report is shown, cut to its message, or named as a whole.

use std::ops::Range;

use rustc_hash::{FxHashMap, FxHashSet};

use super::classify::{self, Role};
use super::plan::{Plan, Rank};
use super::records::Row;
use super::{messages, quotes};
use crate::digest::template::{self, grouped};
use crate::digest::{patterns, places, shorten};

/// So many different reports are shown in full, and then only those with a new kind of error.
const FULL: usize = 8;
const MAX_FULL: usize = 14;
/// Beyond so many, a report with no new kind of error is only named.
const SHOWN: usize = 20;
/// The cases of one table fail in one place. So many of them are shown in full, and among many failures at all.
const FULL_PER_PLACE: usize = 2;
const SHOWN_PER_PLACE: usize = 3;
const BRIEF_LINES: usize = 5;
const MAX_FRAMES: usize = 8;
/// Longer lines of later reports give way to the messages of the others.
const LONG_BYTES: usize = 320;
const NAMES_BYTES: usize = 900;

/// Finds the reports, and notes in each row which one it is part of.
pub fn find(rows: &mut [Row]) -> Vec<Range<usize>> {
    let headings = (0..rows.len()).filter(|&at| rows[at].role == Role::Heading);
    let mut reports: Vec<Range<usize>> = headings.map(|start| start..end(rows, start)).collect();
    drop_announcements(rows, &reports);
    reports.retain(|report| is_report(&rows[report.clone()]));
    for report in &reports {
        rows[report.clone()].iter_mut().for_each(|row| row.report = Some(report.start));
    }
    reports
}

fn end(rows: &[Row], start: usize) -> usize {
    let indent = rows[start].indent;
    let first = rows[start + 1..].iter().find(|row| row.role != Role::Blank);
    let is_indented = first.is_some_and(|row| row.indent > indent && !row.role.is_quoted());
    let closes = |above: &Row, row: &Row| match row.role {
        Role::Heading | Role::Kept => true,
        role if role == Role::Blank || role.is_quoted() => false,
        // Under a heading that is hardly indented, some runners print the details at the margin.
        _ if row.indent < indent && indent > 2 => true,
        _ if is_indented && row.indent == indent && above.text.is_empty() => true,
        _ => {
            (row.indent <= indent.max(4) && patterns::PASS.is_match(row.text))
                || patterns::TOTALS.is_match(row.text)
                || patterns::REPORT_END.is_match(row.text)
                || patterns::RECAP.is_match(row.text)
        }
    };
    rows[start..].windows(2).position(|pair| closes(&pair[0], &pair[1])).map_or(rows.len(), |length| start + 1 + length)
}

/// Not a step of a build with a compiler's messages, nor what is left of a report in a flood.
fn is_report(rows: &[Row]) -> bool {
    let is_whole = rows.windows(2).all(|pair| pair[0].number + 1 == pair[1].number);
    let first = rows[1..].iter().find(|row| row.role == Role::Frame || is_statement(row));
    is_whole && rows[0].role == Role::Heading && first.is_some_and(|row| !classify::is_diagnostic(row.text))
}

fn is_statement(row: &Row) -> bool {
    match row.role {
        Role::Error | Role::Finding | Role::Change | Role::Context => true,
        Role::Plain | Role::Warning => messages::is_telling(row),
        _ => false,
    }
}

/// jest and vitest list a failure with a cross as it happens, and report it later under its full name.
fn drop_announcements(rows: &mut [Row], sections: &[Range<usize>]) {
    let mut by_name: FxHashMap<&str, (Vec<usize>, usize)> = FxHashMap::default();
    for start in sections.iter().map(|section| section.start) {
        let text = rows[start].text.trim_start();
        let name = [" > ", " › "].iter().fold(title(text), |name, joint| name.rsplit(joint).next().unwrap_or(name));
        let (announced, reported) = by_name.entry(name).or_default();
        announced.extend(text.starts_with(['×', '✕']).then_some(start));
        *reported += usize::from(text.starts_with("FAIL ") || text.starts_with('●'));
    }
    for (announced, _) in by_name.into_values().filter(|(announced, reported)| announced.len() <= *reported) {
        for start in announced {
            rows[start].role = Role::Noise;
            let messages = rows[start + 1..].iter_mut().take_while(|row| row.text.trim_start().starts_with("→ "));
            messages.for_each(|row| row.role = Role::Noise);
        }
    }
}

/// A heading without its marks and its duration.
fn title(heading: &str) -> &str {
    let text = heading.trim_start_matches(['_', '-', '×', '✕', '✖', '●', ' ']);
    let text = if heading.starts_with(['_', '-']) { text.trim_end_matches(['_', '-']).trim_end() } else { text };
    let text = ["FAIL: ", "FAIL ", "ERROR: "].iter().find_map(|word| text.strip_prefix(word)).unwrap_or(text);
    let timed = text.strip_suffix(')').unwrap_or(text).strip_suffix('s').map(|it| it.trim_end_matches(['m', ' ']));
    let untimed = timed.and_then(|timed| {
        let rest = timed.trim_end_matches(|c: char| c.is_ascii_digit() || c == '.');
        (rest.len() < timed.len()).then_some(rest.trim_end_matches('(').strip_suffix(' ')?)
    });
    untimed.unwrap_or(text).trim()
}

pub fn rank(rows: &[Row], reports: &[Range<usize>], plan: &mut Plan) {
    let mut known_kinds = FxHashSet::default();
    let mut by_place: FxHashMap<(&str, u32), usize> = FxHashMap::default();
    let recap = rows.iter().position(|row| patterns::RECAP.is_match(row.text)).unwrap_or(rows.len());
    let (mut shown, mut in_full) = (0, 0);
    let mut named: Vec<&Range<usize>> = Vec::new();
    let errors = grouped(reports, |report| error(&rows[(*report).clone()]));
    for same in &errors {
        let report = same[0];
        let nth_here = origin(&rows[report.clone()])
            .map_or(0, |(_, path, line)| *by_place.entry((path, line)).and_modify(|count| *count += 1).or_insert(1));
        let is_crowded = shown >= SHOWN || (errors.len() > SHOWN && nth_here > SHOWN_PER_PLACE);
        let body = report.start + 1..report.end;
        let is_message = |at: usize| {
            let opens_explanation = quotes::is_explanation(rows[at].text) && !quotes::is_explanation(rows[at - 1].text);
            rows[at].role.is_failure() || opens_explanation
        };
        let new: Vec<usize> =
            body.clone().filter(|&at| is_message(at) && known_kinds.insert(template::kind(rows[at].text))).collect();
        // The last lines of the output may follow the last report without anything to set them apart.
        let is_last = report.end == rows.len();
        let is_stacked = report.start > 0 && rows[report.start - 1].role == Role::Heading;
        if is_crowded && new.is_empty() && !is_last && !is_stacked {
            let is_example = named.is_empty();
            named.extend(same.iter().filter(|other| other.start < recap || other.start == report.start));
            same[usize::from(is_example)..].iter().for_each(|report| fold(rows, (*report).clone(), plan));
            if is_example {
                abridge(rows, report.clone(), &new, plan);
            }
            continue;
        }
        if (shown < FULL && (nth_here <= FULL_PER_PLACE || errors.len() <= FULL))
            || is_last
            || (!new.is_empty() && in_full < MAX_FULL)
        {
            explain(rows, report.clone(), in_full == 0, plan);
            in_full += 1;
        } else {
            abridge(rows, report.clone(), &new, plan);
        }
        shown += 1;
        fold_same(rows, same, recap, plan);
    }
    if let [example, rest @ ..] = &named[..] {
        let names: Vec<&str> = rest.iter().map(|report| title(rows[report.start].text)).collect();
        add_note(example.start, "like it", &names, plan);
    }
    for report in reports {
        plan.needs[report.start + 1..report.end].iter_mut().for_each(|needs| *needs = needs.or(Some(report.start)));
    }
}

fn own_places<'a>(report: &[Row<'a>]) -> impl DoubleEndedIterator<Item = (usize, &'a str, u32)> {
    // What a test logged names places too, but not those of its failure.
    let told = report.iter().position(|row| row.text.contains("- Captured ")).unwrap_or(report.len());
    let own = report[..told].iter().enumerate().filter(|(_, row)| !row.role.is_code() && row.role != Role::Noise);
    own.filter_map(|(at, row)| {
        let place = places::places(row.text).next().filter(|_| !patterns::LIBRARY.is_match(row.text))?;
        Some((at, place.path, place.line))
    })
}

/// Where the failure arose. Python alone prints its innermost frame last.
fn origin<'a>(report: &[Row<'a>]) -> Option<(usize, &'a str, u32)> {
    let mut places = own_places(report);
    let first = places.next()?;
    Some(if first.1.ends_with(".py") { places.next_back().unwrap_or(first) } else { first })
}

/// Equal for reports that say the same of the same place, by whatever calls their tests came there.
fn error(report: &[Row]) -> u64 {
    let name = title(report[0].text).rsplit(' ').next().filter(|name| name.len() >= 8 && name.contains(['_', '/']));
    let said = report.windows(2).filter_map(|pair| {
        let (above, row) = (&pair[0], &pair[1]);
        let is_trace = row.role == Role::Frame
            || (row.role == Role::Plain && above.role == Role::Frame && row.indent > above.indent);
        let is_silent = is_trace || row.role.is_code() || matches!(row.role, Role::Blank | Role::Noise);
        let text = row.text.trim_start();
        (!is_silent).then(|| name.map_or_else(|| template::hash(text), |name| template::hash(text.replace(name, ""))))
    });
    template::hash((said.collect::<Vec<_>>(), origin(report).map(|(_, path, line)| (path, line))))
}

fn explain(rows: &[Row], report: Range<usize>, is_first: bool, plan: &mut Plan) {
    let body = report.start + 1..report.end;
    let frames = body.clone().filter(|&at| rows[at].role == Role::Frame && plan.ranks[at] < Rank::Filler);
    frames.take(MAX_FRAMES).collect::<Vec<_>>().into_iter().for_each(|at| plan.raise(at, Rank::Cause));
    let message = body.clone().find(|&at| is_statement(&rows[at]) && plan.ranks[at] < Rank::Filler);
    for at in body.filter(|&at| !is_first && rows[at].text.len() > LONG_BYTES && Some(at) != message) {
        plan.lower(at, Rank::Further);
    }
    message.into_iter().for_each(|at| plan.raise(at, Rank::Cause));
}

/// Leaves the message, its first values and its place. `new` are the errors of a kind that no earlier report had.
fn abridge(rows: &[Row], report: Range<usize>, new: &[usize], plan: &mut Plan) {
    let place = origin(&rows[report.clone()]).map(|(at, ..)| report.start + at);
    let (mut message, mut taken) = ("", 0);
    plan.lower(report.start, if new.is_empty() { Rank::Further } else { Rank::Failure });
    for (at, row) in (report.start + 1..).zip(&rows[report.start + 1..report.end]) {
        let value = row.text.split_once(": ").map(|(_, value)| value.trim().trim_matches('"'));
        let is_told = plan.ranks[at] <= Rank::Further && !row.role.is_code() && row.role != Role::Frame;
        // Half of a change would mislead.
        let continues_change = row.role == Role::Change && plan.ranks[at - 1] == Rank::Further && taken < 12;
        if new.binary_search(&at).is_ok() || row.role == Role::Summary {
            taken += 1;
        } else if Some(at) == place {
            plan.ranks[at] = Rank::Further;
        } else if is_told && row.role == Role::Plain && value.is_some_and(|it| message.contains(&format!("'{it}'"))) {
            plan.ranks[at] = Rank::Folded;
        } else if is_told && (taken < BRIEF_LINES || continues_change) {
            taken += usize::from(row.role != Role::Context || quotes::is_explanation(row.text));
            plan.ranks[at] = Rank::Further;
        } else {
            plan.lower(at, Rank::Filler);
        }
        if message.is_empty() && row.role == Role::Error {
            message = crate::text::prefix(row.text, LONG_BYTES);
        }
    }
}

/// The first of `same` stands for the others. Those below `recap` were told before, and go without a word.
fn fold_same(rows: &[Row], same: &[&Range<usize>], recap: usize, plan: &mut Plan) {
    let Some((first, others)) = same.split_first() else { return };
    let name = title(rows[first.start].text);
    let known: FxHashSet<_> = own_places(&rows[(*first).clone()]).map(|(_, path, line)| (path, line)).collect();
    let (mut seen, mut entries) = (FxHashSet::from_iter([name]), Vec::new());
    for &report in others {
        let other = title(rows[report.start].text);
        let above = rows[..report.start].iter().rev().take(3).find(|row| row.role != Role::Blank);
        // The heading above has no report but this one.
        if above.is_some_and(|row| row.role == Role::Heading) {
            plan.ranks[report.start + 1..report.end].fill(Rank::Folded);
            plan.lower(report.start, Rank::Further);
            let which = if other == name { "above" } else { name };
            plan.notes[report.start] = Some(format!("[the same error as {which}]"));
            continue;
        }
        fold(rows, report.clone(), plan);
        if seen.insert(other) || report.start < recap {
            let place = own_places(&rows[report.clone()]).find(|&(_, path, line)| !known.contains(&(path, line)));
            entries.push(match place {
                Some((_, path, line)) if other.ends_with(path) => format!("{other}:{line}"),
                Some((_, path, line)) => format!("{other} at {}:{line}", path.rsplit('/').next().unwrap_or(path)),
                None => other.to_owned(),
            });
        }
    }
    add_note(first.start, "with the same error", &entries, plan);
}

fn fold(rows: &[Row], report: Range<usize>, plan: &mut Plan) {
    // Node puts a test's place above its heading.
    let has_lead = rows[..report.start].last().is_some_and(|above| above.text.starts_with("test at "))
        && origin(&rows[report.clone()]).is_some();
    plan.ranks[report.start - usize::from(has_lead)..report.end].fill(Rank::Folded);
}

fn add_note<T: AsRef<str>>(heading: usize, likeness: &str, names: &[T], plan: &mut Plan) {
    if !names.is_empty() {
        plan.notes[heading] =
            Some(format!("[+{} {likeness}: {}]", names.len(), shorten::list(names, "; ", NAMES_BYTES)));
    }
}
