//! The digest for any run of lines: builds, tests and logs. Rules only correct its view of single lines.
//!
//! Lines get a role, messages gather their context, repeats are folded, and the budget goes to the best of the rest.

mod classify;
mod excerpts;
mod failures;
mod layout;
mod messages;
mod plan;
mod quotes;
mod records;
mod repeats;
mod reports;
mod trim;

use self::classify::Role;
pub use self::failures::{Failures, Spot};
use self::plan::{Plan, Rank};
use self::records::{Record, Row};
pub use self::trim::trim;
use super::rules::Rules;
use super::terminal::Line;
use super::{Hints, Room, patterns, relevance};

/// How many of a test's loose lines are taken as its report.
const REPORT_LINES: usize = 40;

pub fn digest(lines: &[Line], rules: &Rules, hints: &Hints) -> (String, Failures) {
    let lines = excerpts::unwrapped(lines);
    let mut rows = records::rows(&lines, rules);
    let reports = reports::find(&mut rows);
    let records = records::records(&rows);
    let mut is_loose = vec![true; rows.len()];
    records.iter().for_each(|record| is_loose[record.rows.clone()].fill(false));
    let loose: Vec<usize> = (0..rows.len()).filter(|&at| is_loose[at]).collect();

    let mut plan = Plan::new(rows.len());
    let has_failures = records.iter().any(|record| record.role.is_failure());
    let has_failed = hints.exit_code.map_or(has_failures, |code| code != 0);
    messages::rank(&rows, &records, has_failed, &mut plan);
    repeats::fold(&rows, &loose, &mut plan);
    for &at in &loose {
        match rows[at].role {
            Role::Blank | Role::Pass | Role::Noise => plan.ranks[at] = Rank::Dropped,
            Role::Kept => plan.ranks[at] = Rank::Cause,
            Role::Frame if patterns::LIBRARY.is_match(rows[at].text) => plan.ranks[at] = Rank::Dropped,
            Role::Excerpt if !excerpts::is_marked(rows[at].text, rows.get(at + 1)) => {
                plan.lower(at, if rows[at].report.is_some() { Rank::Dropped } else { Rank::Filler });
            }
            Role::Plain if is_library_source(&rows, at) => plan.ranks[at] = Rank::Dropped,
            _ => {}
        }
    }
    quotes::rank(&rows, &records, &mut plan);
    keep_surroundings(&rows, &records, &is_loose, &mut plan);
    reports::rank(&rows, &reports, &mut plan);
    let tail = match has_failed {
        true if has_failures => 10,
        true => 24,
        false => 5,
    };
    keep_ends(&rows, &is_loose, tail, &mut plan);
    tie_source_to_frames(&rows, &mut plan);
    // Like lines with nothing else among them are data that was asked for, and not noise.
    let is_data =
        !has_failed && records.is_empty() && rows.iter().all(|row| !matches!(row.role, Role::Pass | Role::Noise));
    if is_data {
        show_data(&rows, hints.room(), &mut plan);
    }
    let failures = failures::gather(&rows, &records, &plan);
    for at in relevance::nearest(hints.query.as_deref(), rows.iter().map(|row| row.text)).into_iter().take(12) {
        plan.raise(at, Rank::Cause);
    }
    (layout::print(&rows, &plan, hints.room()), failures)
}

/// All of it if that is cheap, else a sample from both ends.
fn show_data(rows: &[Row], room: Room, plan: &mut Plan) {
    let bytes: usize = rows.iter().map(|row| (row.text.len() + 1) * row.weight).sum();
    if bytes <= (room.aim * 5 / 2).min(room.most / 2) {
        *plan = Plan::new(rows.len());
        plan.ranks.fill(Rank::Cause);
        return;
    }
    let ends = (0..rows.len()).take(8).chain((0..rows.len()).rev().take(4));
    ends.filter(|&at| rows[at].role != Role::Blank).for_each(|at| plan.raise(at, Rank::Filler));
}

fn is_library_source(rows: &[Row], at: usize) -> bool {
    rows[at].parent.is_some_and(|frame| rows[frame].role == Role::Frame && patterns::LIBRARY.is_match(rows[frame].text))
}

fn tie_source_to_frames(rows: &[Row], plan: &mut Plan) {
    for at in (0..rows.len()).filter(|&at| matches!(rows[at].role, Role::Plain | Role::Excerpt)) {
        if let Some(frame) = records::python_frame_of(rows, at) {
            plan.lower(at, plan.ranks[frame]);
            plan.needs[at] = Some(frame);
        }
    }
}

/// Many tools do not indent a failure's details, so the loose lines on both sides of one are kept too.
fn keep_surroundings(rows: &[Row], records: &[Record], is_loose: &[bool], plan: &mut Plan) {
    let is_content = |at: &usize| rows[*at].role != Role::Blank && !(is_loose[*at] && rows[*at].role.is_quoted());
    let is_open = |at: &usize| is_loose[*at] && !matches!(rows[*at].role, Role::Pass | Role::Noise | Role::Summary);
    let shown: Vec<&Record> =
        records.iter().filter(|record| record.role.is_failure() && plan.ranks[record.title] <= Rank::Further).collect();
    for (index, record) in shown.iter().enumerate() {
        let near = if index < 24 || rows[record.title].report.is_some() { Rank::Cause } else { Rank::Notable };
        let below = (record.rows.end..rows.len()).filter(is_content).take_while(is_open).take(REPORT_LINES);
        let mut count = 0;
        for at in below.filter(|&at| plan.ranks[at] != Rank::Dropped).collect::<Vec<_>>() {
            let is_telling = match rows[at].role {
                Role::Excerpt if plan.ranks[at] == Rank::Filler => continue,
                Role::Excerpt | Role::Frame => true,
                _ => messages::is_telling(&rows[at]),
            };
            let is_regular = plan.ranks[at] == Rank::Folded || plan.notes[at].is_some();
            count += 1;
            match count {
                _ if is_telling && (!is_regular || count <= 8) => plan.raise(at, near),
                _ if is_regular => {}
                ..=3 if record.place.is_none() && record.role != Role::Heading => plan.raise(at, near),
                ..=10 => plan.raise(at, Rank::Notable),
                _ => {}
            }
        }
        let above = (0..record.rows.start).rev().filter(is_content).take_while(is_open).take(4);
        for (distance, at) in above.enumerate() {
            let is_lead_in = distance == 0 && at + 1 == record.rows.start && index < 4;
            if plan.ranks[at] < Rank::Dropped {
                plan.raise(at, if messages::is_telling(&rows[at]) || is_lead_in { near } else { Rank::Notable });
            } else if is_lead_in && rows[at].role == Role::Plain && plan.ranks[at] == Rank::Folded {
                plan.raise(at, Rank::Notable);
            }
        }
    }
}

fn keep_ends(rows: &[Row], is_loose: &[bool], tail: usize, plan: &mut Plan) {
    let content = || (0..rows.len()).filter(|&at| rows[at].role != Role::Blank);
    let unfolded: Vec<usize> = content().filter(|&at| plan.ranks[at] < Rank::Dropped).collect();
    unfolded.iter().take(2).filter(|&&at| is_loose[at]).for_each(|&at| plan.raise(at, Rank::Notable));
    let last_lines: Vec<usize> = content().rev().take(tail).collect();
    let has_counts = last_lines.iter().any(|&at| rows[at].role == Role::Summary);
    let is_afterword = |at: usize| has_counts && rows[at].role == Role::Noise;
    for (distance, &at) in last_lines.iter().enumerate() {
        let is_routine = matches!(rows[at].role, Role::Noise | Role::Item) || plan.ranks[at] >= Rank::Filler;
        if !is_routine && (is_loose[at] || plan.needs[at].is_none()) {
            plan.raise(at, if distance < 5 { Rank::Verdict } else { Rank::Cause });
        } else if distance == 0 && is_loose[at] && rows[at].role != Role::Item && !is_afterword(at) {
            plan.raise(at, Rank::Further);
        }
    }
    let counts = content().rev().filter(|&at| rows[at].role == Role::Summary && plan.ranks[at] < Rank::Dropped);
    counts.take(6).collect::<Vec<_>>().into_iter().for_each(|at| plan.raise(at, Rank::Verdict));
}
