//! Unreachable symbols, the surest first.

use serde::Serialize;

use super::{exact_page, fill, printable};
use crate::analysis::map::dead;
use crate::analysis::navigation::Confidence;
use crate::analysis::symbols;
use crate::base::path::RelPath;
use crate::text::counted;
use crate::text::tokens::Budget;
use crate::tools::Answer;
use crate::workspace::Snapshot;

#[derive(Serialize)]
pub struct DeadCode {
    results: Vec<Dead>,
    total: usize,
}

#[derive(Serialize)]
struct Dead {
    path: RelPath,
    /// The line of its name. Its declaration, with its docs, runs from `start_line` to `end_line`.
    line: u32,
    start_line: u32,
    end_line: u32,
    symbol: String,
    confidence: Confidence,
    reason: &'static str,
}

pub fn gather(snapshot: &Snapshot, within: &RelPath) -> DeadCode {
    let found = dead::dead(snapshot.db(), snapshot.view()).iter();
    let describe = |dead: &dead::Dead| {
        let (file, symbol) = (dead.symbol.file, symbols::symbol(snapshot, dead.symbol));
        let text = snapshot.text(file);
        let (start_line, end_line) = symbols::lines_of(&text, symbols::full_span(&text, symbol));
        Dead {
            path: snapshot.path(file).clone(),
            line: text.line_of(symbol.name_span.start),
            start_line,
            end_line,
            symbol: symbols::name_in_file(snapshot.facts(file), dead.symbol.id),
            confidence: dead.confidence,
            reason: dead.reason,
        }
    };
    let mut results: Vec<Dead> =
        found.filter(|it| snapshot.path(it.symbol.file).is_within(within)).map(describe).collect();
    results.sort_by_key(|dead| (std::cmp::Reverse(dead.confidence), std::cmp::Reverse(dead.reason)));
    DeadCode { total: results.len(), results }
}

impl Answer for DeadCode {
    fn render(&self, budget: Budget) -> String {
        let mut page = exact_page(budget);
        let levels = [(Confidence::Exact, "exact"), (Confidence::Likely, "likely"), (Confidence::Possible, "possible")];
        let counts = levels
            .map(|(level, name)| format!("{} {name}", self.results.iter().filter(|it| it.confidence == level).count()));
        page.push(&format!("{}: {}", counted(self.total, "unreachable symbol"), counts.join(", ")));
        let block = |(index, dead): (usize, &Dead)| {
            let same_reason = self.results[..index].last().filter(|earlier| earlier.reason == dead.reason);
            let level = levels.iter().find(|(level, _)| *level == dead.confidence).map_or("", |(_, name)| name);
            let mut lines = Vec::from_iter(same_reason.is_none().then(|| format!("{level}: {}", dead.reason)));
            lines.extend(
                same_reason.is_none_or(|it| it.path != dead.path).then(|| format!("  {}", printable(&dead.path))),
            );
            lines.push(format!("    {}-{} {}", dead.start_line, dead.end_line, dead.symbol));
            lines.join("\n")
        };
        fill(&mut page, self.results.iter().enumerate().map(block), "symbol");
        page.finish()
    }
}
