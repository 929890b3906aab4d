//! The failures in an output as data: names that hold from one run to the next, and the places that they point to.

use serde::{Deserialize, Serialize};

use super::classify::{self, Role, is_arrow, is_diagnostic};
use super::plan::{Plan, Rank};
use super::records::{Record, Row};
use crate::digest::patterns::{self, Pattern};
use crate::digest::places;
use crate::digest::tally::Tally;
use crate::digest::template::grouped;
use crate::text::prefix;

const MAX_PLACES: usize = 24;

#[derive(Clone, Debug, Default)]
pub struct Failures {
    /// A test's name, or a file and a message. They hold no line number, which every edit would change.
    pub names: Vec<String>,
    /// Those of the first failures first.
    pub places: Vec<Spot>,
    /// Whether the names are those of tests.
    pub are_tests: bool,
    pub tally: Option<Tally>,
    /// The run stopped before some of its tests or checks.
    pub is_cut_short: bool,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Spot {
    /// As it was printed.
    pub path: String,
    pub line: u32,
    /// For a frame that looks like a library's, the package that a file must declare to be meant.
    pub package: Option<String>,
    /// It belongs to the first failure, which was one of running code and not a compiler's or a linter's finding.
    pub is_of_first_run: bool,
}

impl Failures {
    pub const MAX_NAMES: usize = 2000;
}

pub fn gather(rows: &[Row], records: &[Record], plan: &Plan) -> Failures {
    let failed = || records.iter().filter(|record| record.role.is_failure());
    let titles: Vec<&str> = failed().map(|record| rows[record.rows.start].text.trim()).collect();
    let in_form = |form: &Pattern| {
        let names = form.first_groups(&titles).into_iter().map(str::to_owned);
        Some(grouped(names, String::clone).into_iter().flat_map(|same| same.into_iter().next()).collect::<Vec<_>>())
            .filter(|names| !names.is_empty())
    };
    let has_tests = failed().any(|record| record.role == Role::Heading);
    let mut names = has_tests.then(|| patterns::TEST_NAMES.iter().find_map(in_form)).flatten().unwrap_or_default();
    let are_tests = !names.is_empty();
    if names.is_empty() {
        let located = |record: &Record| Some(format!("{}: {}", record.place?.0, record.message));
        names = failed().filter_map(located).collect();
    }
    if names.is_empty() {
        let is_steady = |word: &&str| !word.starts_with(|c: char| c.is_ascii_digit());
        let steady =
            |record: &Record| record.message.split_whitespace().filter(is_steady).collect::<Vec<_>>().join(" ");
        names = failed().map(steady).collect();
    }
    let names = names
        .iter()
        .take(Failures::MAX_NAMES)
        .map(|name| crate::digest::shorten::squeezed(prefix(name, 200)))
        .collect();

    let texts = || rows.iter().map(|row| row.text);
    Failures {
        names,
        are_tests,
        places: spots(rows, records, plan, are_tests),
        tally: Tally::of(texts()),
        is_cut_short: texts().any(|text| patterns::CUT_SHORT.is_match(text)),
    }
}

fn spots(rows: &[Row], records: &[Record], plan: &Plan, are_tests: bool) -> Vec<Spot> {
    let failed = || records.iter().filter(|record| record.role.is_failure());
    let mut is_warning = vec![false; rows.len()];
    records
        .iter()
        .filter(|record| record.role == Role::Warning)
        .for_each(|record| is_warning[record.rows.clone()].fill(true));
    let mut places: Vec<(usize, &str, u32, Option<&str>)> = Vec::new();
    for record in failed().filter(|record| plan.ranks[record.title] <= Rank::Further) {
        places.extend(record.place.map(|(path, line)| (record.title, path, line, None)));
    }
    for at in (0..rows.len()).filter(|&at| plan.ranks[at] <= Rank::Further && !is_warning[at]) {
        let is_own =
            !rows[at].role.is_code() && rows[at].role != Role::Change && !patterns::LIBRARY.is_match(rows[at].text);
        places.extend(places::places(rows[at].text).filter(|_| is_own).map(|it| (at, it.path, it.line, None)));
    }
    // Where a test is declared says less than where it failed.
    let is_declaration = |at: usize| ["location: ", "test at "].iter().any(|it| rows[at].text.trim().starts_with(it));
    if !places.iter().all(|&(at, ..)| is_declaration(at)) {
        places.retain(|&(at, ..)| !is_declaration(at));
    }
    // A trace with nothing but a library's frames may be that of the library's own tests.
    if places.is_empty() {
        for (at, row) in rows.iter().enumerate().filter(|(_, row)| row.role == Role::Frame).take(MAX_PLACES) {
            let package = patterns::PACKAGE.first_groups(&[row.text]).pop();
            places.extend(package.and(places::places(row.text).next()).map(|it| (at, it.path, it.line, package)));
        }
    }
    places.sort_by_key(|&(at, ..)| at);
    let places: Vec<_> = grouped(places, |&(_, path, line, _)| (path, line)).iter().map(|same| same[0]).collect();

    let Some(&(first, ..)) = places.first() else { return Vec::new() };
    let sounds_run = |text: &str| text.contains("FAIL") || text.contains("Assertion");
    let has_run = are_tests
        || rows.iter().any(|row| row.role == Role::Frame)
        || failed().any(|record| sounds_run(rows[record.title].text));
    let opens_failure =
        |row: &Row| if are_tests { row.role == Role::Heading } else { classify::leading_place(row.text).is_some() };
    let second = (first + 1..rows.len()).find(|&at| opens_failure(&rows[at])).unwrap_or(rows.len());
    let is_run =
        has_run && !is_diagnostic(rows[first].text) && !rows.get(first + 1).is_some_and(|it| is_arrow(it.text));
    let spot = |&(at, path, line, package): &(usize, &str, u32, Option<&str>)| Spot {
        path: path.to_owned(),
        line,
        package: package.map(str::to_owned),
        is_of_first_run: is_run && at < second,
    };
    places.iter().take(MAX_PLACES).map(spot).collect()
}
