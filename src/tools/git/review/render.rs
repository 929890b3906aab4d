//! A review as text: what breaks comes first, and the rest takes what the budget leaves.

use super::{Review, Site};
use crate::analysis::navigation::Confidence;
use crate::analysis::review::Companion;
use crate::analysis::test_commands::counted_tests;
use crate::text::counted;
use crate::text::tokens::{Budget, Page};
use crate::tools::Answer;
use crate::tools::git::summary::{self, FileSummary};
use crate::tools::git::{diff, printable};

const LISTED: usize = 8;

fn listed(title: &str, items: Vec<String>) -> Option<String> {
    let more = if items.len() > LISTED { format!("\n  … {} more", items.len() - LISTED) } else { String::new() };
    let lines: String = items.iter().take(LISTED).map(|item| format!("\n  {}", printable(item))).collect();
    (!items.is_empty()).then(|| format!("{title}{lines}{more}"))
}

impl Review {
    /// At most `most` callers of each. Without `quoted`, only their places.
    fn breaks(&self, most: usize, quoted: bool) -> Vec<String> {
        let (mut lines, mut rest) = (Vec::new(), self.results.as_slice());
        for broken in &self.breaking {
            let sites;
            (sites, rest) = rest.split_at(broken.left_behind);
            let text = if self.changed_lines.is_some() { broken.brief.as_ref() } else { Some(&broken.text) };
            let Some(text) = text else { continue };
            let left = if sites.is_empty() {
                "nothing here is left behind".into()
            } else {
                format!("{} left behind", sites.len())
            };
            lines.push(
                printable(&format!("  {} {text}", broken.symbol))
                    + &format!(" ({}{left})", if broken.public { "public; " } else { "" }),
            );
            let place = |site: &Site| {
                let marks =
                    [(site.is_override, " (override)"), (site.confidence == Confidence::Possible, " (possible)")];
                marks
                    .iter()
                    .filter(|(applies, _)| *applies)
                    .fold(site.line.to_string(), |place, (_, mark)| place + mark)
            };
            for in_file in sites[..most.min(sites.len())].chunk_by(|a, b| !quoted && a.path == b.path) {
                let (first, places) = (&in_file[0], in_file.iter().map(place).collect::<Vec<_>>().join(", "));
                let around = first.symbol.as_ref().map(|symbol| format!(" {symbol}:")).unwrap_or_default();
                let quote = if quoted { format!("{around} {}", first.text) } else { String::new() };
                lines.push(format!("    {}:{places}{quote}", printable(&first.path)));
            }
            lines.extend((sites.len() > most).then(|| format!("    … {} more: raise `budget`", sites.len() - most)));
        }
        lines
    }

    fn sections(&self) -> impl Iterator<Item = String> {
        let mut impact: Vec<_> = self.impact.iter().collect();
        impact.sort_by_key(|(_, count)| std::cmp::Reverse(**count));
        let (symbols, files) = (counted(self.impact.values().sum(), "symbol"), counted(impact.len(), "file"));
        let tests = if self.commands.is_empty() { &self.tests } else { &self.commands };
        let whole_files = self.tests.iter().filter(|test| !test.contains('#')).count();
        let companion =
            |it: &Companion| format!("{} (in {} of {} commits to {})", it.path, it.together, it.commits, it.with);
        [
            listed(&format!("to run ({})", counted_tests(self.tests.len(), whole_files)), tests.clone()),
            listed("no test reaches", self.untested.clone()),
            listed("usually changed too, but not here", self.usually_changed_too.iter().map(companion).collect()),
            listed(
                &format!("impact: {symbols} in {files}, within two steps"),
                impact.iter().map(|(path, count)| format!("{path} {count}")).collect(),
            ),
        ]
        .into_iter()
        .flatten()
    }
}

impl Answer for Review {
    fn render(&self, budget: Budget) -> String {
        let mut page = Page::new(budget, 80);
        if self.files.is_empty() {
            page.note(&format!("{}: no changes. Pass `base` to review a branch", self.range));
        } else {
            page.push(&format!("{}: {}", self.range, summary::totals(&self.files)));
            page.push(if self.breaking.is_empty() { "no breaking change found" } else { "breaking" });
        }
        let share = budget.with_tokens(budget.tokens * 3 / 5);
        let mut forms = [(usize::MAX, true), (usize::MAX, false), (50, false), (10, false)]
            .map(|(most, quoted)| self.breaks(most, quoted))
            .into_iter();
        let breaks = forms.find(|lines| share.fits(&lines.join("\n"))).unwrap_or_else(|| self.breaks(3, false));
        let mut is_whole = breaks.iter().all(|line| page.push(line));
        if self.changed_lines.is_none() {
            self.sections().for_each(|section| is_whole &= page.push(&section));
        }
        if let Some(blocks) = &self.changed_lines {
            let others = self.files.iter().filter(|file| file.change != "modified" || file.note.is_some());
            is_whole &= others.map(FileSummary::heading).all(|heading| page.push(&heading));
            blocks.iter().for_each(|block| is_whole &= page.push(block));
        } else if !self.files.is_empty() && page.push("changed (view=diff has the hunks)") {
            let left = page.left();
            is_whole &= diff::list_files(&mut page, &self.files, left) == 0;
        }
        if !is_whole {
            page.note("… cut: pass `path` or raise `budget`");
        }
        self.notes.iter().for_each(|note| page.note(note));
        page.finish()
    }
}
