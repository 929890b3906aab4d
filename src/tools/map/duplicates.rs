//! Copied code, the largest saving first.

use serde::Serialize;

use super::{exact_page, files_within, fill, printable};
use crate::analysis::map::duplicates;
use crate::analysis::{roles, symbols};
use crate::base::path::RelPath;
use crate::db::File;
use crate::text::tokens::Budget;
use crate::text::{Span, counted};
use crate::tools::Answer;
use crate::workspace::Snapshot;

const LISTED_COPIES: usize = 5;

#[derive(Serialize)]
pub struct Duplicates {
    results: Vec<Group>,
    total: usize,
}

#[derive(Serialize)]
struct Group {
    /// The first copy.
    #[serde(flatten)]
    first: Copy,
    copies: Vec<Copy>,
    tokens: usize,
    verbatim: bool,
}

#[derive(Serialize)]
struct Copy {
    path: RelPath,
    line: u32,
    end_line: u32,
    symbol: Option<String>,
}

pub fn gather(snapshot: &Snapshot, within: &RelPath) -> Duplicates {
    let files = files_within(snapshot, within, |file| roles::of_file(snapshot.path(file), &snapshot.text(file)));
    let copy = |&(file, span): &(File, Span)| {
        let (facts, (line, end_line)) = (snapshot.facts(file), symbols::lines_of(&snapshot.text(file), span));
        let symbol = facts.enclosing(span.start).map(|id| symbols::name_in_file(facts, id));
        Copy { path: snapshot.path(file).clone(), line, end_line, symbol }
    };
    let group = |found: &duplicates::Duplicate| Group {
        first: copy(&found.copies[0]),
        copies: found.copies.iter().map(copy).collect(),
        tokens: found.tokens,
        verbatim: found.is_verbatim,
    };
    let results: Vec<Group> = duplicates::find(snapshot, &files).iter().map(group).collect();
    Duplicates { total: results.len(), results }
}

impl Answer for Duplicates {
    fn render(&self, budget: Budget) -> String {
        let mut page = exact_page(budget);
        page.push(&format!("{} of 5 lines and 50 tokens or more", counted(self.total, "copied passage")));
        let block = |group: &Group| {
            let how = if group.verbatim { "verbatim" } else { "with names or values changed" };
            let lines = group.first.end_line - group.first.line + 1;
            let heading = format!("{} copies of {lines} lines, {how}", group.copies.len());
            let copies = group.copies.iter().take(LISTED_COPIES).map(|copy| {
                let symbol = copy.symbol.as_deref().unwrap_or_default();
                format!("\n  {}:{}-{} {symbol}", printable(&copy.path), copy.line, copy.end_line)
            });
            let more = (group.copies.len() > LISTED_COPIES)
                .then(|| format!("\n  … {} more", group.copies.len() - LISTED_COPIES));
            std::iter::once(heading).chain(copies).chain(more).collect()
        };
        fill(&mut page, self.results.iter().map(block), "passage");
        page.finish()
    }
}
