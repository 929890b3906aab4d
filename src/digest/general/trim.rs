//! A short test run, without what its runner prints around the facts.
//!
//! Unlike a digest it chooses nothing: a line goes only if it is known to say nothing, or repeats another.

use super::classify::{self, Role};
use super::quotes::Restatement;
use crate::digest::rules::Rules;
use crate::digest::terminal::Line;
use crate::digest::wording::{self, Tone};
use crate::digest::{patterns, places};
use crate::text::margin;

type Row<'a> = (Role, &'a str);

/// Places under `root`, which ends in a separator, become relative to it.
pub fn trim(lines: &[Line], rules: &Rules, root: &str) -> String {
    let texts = lines.iter().map(|line| line.text.trim_end());
    let rows: Vec<Row> = texts.map(|text| (classify::role(text, rules), text)).collect();
    let lines: Vec<String> = fold_repeats(&telling(&rows)).iter().map(|line| relative(line, root)).collect();
    lines.join("\n").trim_matches('\n').to_owned()
}

fn indent(text: &str) -> usize {
    margin(text).len()
}

/// Python's are left alone, as each has a line of source under it.
fn is_library_frame((role, text): Row) -> bool {
    let is_frame = role == Role::Frame || (indent(text) > 0 && text.contains("node:"));
    is_frame && patterns::LIBRARY.is_match(text) && !text.contains(".py") && wording::tone(text).0 != Tone::Alarmed
}

fn telling<'a>(rows: &[Row<'a>]) -> Vec<Row<'a>> {
    let has_own_place = |&(_, text): &Row| places::places(text).next().is_some() && !patterns::LIBRARY.is_match(text);
    let (mut kept, mut has_place, mut restatement) = (Vec::<Row>::new(), false, Restatement::default());
    for (at, &(role, text)) in rows.iter().enumerate() {
        has_place = (has_place && role != Role::Heading) || has_own_place(&(role, text));
        let is_restated = restatement.covers(role, text);
        let is_progress = at == 0 && text.chars().all(|mark| ".FEsx".contains(mark));
        let is_idle = role == Role::Noise
            || (role == Role::Pass && !patterns::QUOTED_CODE.is_match(text))
            || is_progress
            || patterns::ORNAMENT.is_match(text)
            || is_restated
            // The frames before the first of the project's own are where the failure arose.
            || (has_place && is_library_frame((role, text)))
            || (text.is_empty() && kept.last().is_some_and(|(_, last)| last.is_empty()));
        if !is_idle {
            kept.push((role, text));
        }
    }
    kept
}

/// A failure whose report is that of the one before it becomes a line that names it.
fn fold_repeats(rows: &[Row]) -> Vec<String> {
    let mut lines: Vec<String> = Vec::new();
    let mut shown: Option<(&str, Vec<&str>)> = None;
    for block in rows.chunk_by(|_, next| next.0 != Role::Heading) {
        let (role, heading) = block[0];
        let mut report: Vec<&str> = block[1..].iter().map(|(_, text)| *text).collect();
        let repeated = shown.as_ref().filter(|(_, before)| before.len() > 1 && report.starts_with(before));
        if let Some((first, before)) = repeated {
            lines.pop_if(|last| last.is_empty());
            lines.push(format!("the same for {}", without_shared_words(heading, first)));
            lines.extend(report[before.len()..].iter().map(|&line| line.to_owned()));
        } else {
            lines.extend(block.iter().map(|&(_, text)| text.to_owned()));
            report.pop_if(|last| last.is_empty());
            shown = (role == Role::Heading).then_some((heading, report));
        }
    }
    lines
}

fn without_shared_words<'a>(heading: &'a str, first: &str) -> &'a str {
    let shared = heading.bytes().zip(first.bytes()).take_while(|(a, b)| a == b).count();
    heading.as_bytes()[..shared].iter().rposition(|&byte| byte == b' ').map_or(heading, |at| &heading[at + 1..])
}

/// Only places change. A path in a compared value could be the very difference.
fn relative(line: &str, root: &str) -> String {
    let inside = places::places(line).filter_map(|place| Some((place.path, place.path.strip_prefix(root)?)));
    inside.fold(line.to_owned(), |line, (path, relative)| {
        let address = format!("file://{path}");
        line.replacen(if line.contains(&address) { &address } else { path }, relative, 1)
    })
}
