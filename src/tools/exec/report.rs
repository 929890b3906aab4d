//! The answer of `exec`: the status, what changed since the last run, the digest, where the failures are, and
//! the code under test.

use std::collections::HashSet;

use serde::Serialize;

use super::labels::Label;
use crate::digest::shortened_list;
use crate::store::receipts::runs::Run;
use crate::text::tokens::{Budget, Page};
use crate::tools::Answer;

#[derive(Clone, Copy, PartialEq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Status {
    Exited,
    Running,
    TimedOut,
    Killed,
}

#[derive(Serialize)]
pub struct Report {
    pub status: Status,
    pub exit_code: Option<i32>,
    pub job: Option<u32>,
    /// The status in words.
    pub summary: String,
    pub duration_ms: u64,
    /// The size of the output that `text` digests.
    pub bytes: usize,
    pub text: String,
    pub receipt: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub changes: Option<Changes>,
    pub failures: Vec<Label>,
    /// The functions that the first failed test was exercising, as a brief `read` gives them.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub under_test: Option<String>,
    pub notes: Vec<String>,
}

#[derive(Serialize)]
pub struct Changes {
    fixed: Vec<String>,
    new: Vec<String>,
    still_failing: Vec<String>,
    /// Failures that are gone only because the run now stops before them.
    not_reached: Vec<String>,
    /// Failures that are gone from a run that stopped early or skipped more, so that it may not have come to them.
    fixed_or_not_run: Vec<String>,
    /// Another failure leads this run than led the last.
    #[serde(skip)]
    pub is_first_new: bool,
}

impl Changes {
    pub fn between(before: Run, now: &Run, has_failed: bool) -> Changes {
        let first_before = before.failures.first().cloned();
        let mut gone = before.failures;
        let mut take = |name: &String| gone.iter().position(|old| old == name).map(|at| gone.remove(at)).is_some();
        let (still_failing, new): (Vec<_>, Vec<_>) = now.failures.iter().cloned().partition(|name| take(name));
        let stops_earlier = has_failed && (now.failures.is_empty() || (before.are_tests && !now.are_tests));
        let ran_fewer = before.are_tests
            && before.ran.zip(now.ran).is_some_and(|(earlier, ran)| ran < earlier || now.skipped > before.skipped);
        // A file that cannot be loaded fails under its own name, with which those of its tests start.
        let failed_files: HashSet<&str> = new.iter().filter(|it| !is_in_file(it)).map(|it| file_of(it)).collect();
        let is_unloaded = |name: &String| now.is_cut_short && failed_files.contains(file_of(name));
        let (not_reached, gone): (Vec<_>, Vec<_>) =
            gone.into_iter().partition(|name| stops_earlier || (ran_fewer && now.ran == Some(0)) || is_unloaded(name));
        let (fixed, fixed_or_not_run) =
            if ran_fewer || now.is_cut_short { (Vec::new(), gone) } else { (gone, Vec::new()) };
        let is_first_new = now.failures.first() != first_before.as_ref();
        Changes { fixed, new, still_failing, not_reached, fixed_or_not_run, is_first_new }
    }

    fn describe(&self) -> String {
        let parts = [
            ("fixed", &self.fixed),
            ("fixed or not run", &self.fixed_or_not_run),
            ("new", &self.new),
            ("still failing", &self.still_failing),
            ("not reached", &self.not_reached),
        ];
        let describe = |(what, names): (&str, &Vec<String>)| {
            let once = |same: &[String]| match same.len() {
                1 => same[0].clone(),
                count => format!("{} ({count} times)", same[0]),
            };
            let distinct: Vec<String> = names.chunk_by(|a, b| a == b).map(once).collect();
            (!names.is_empty()).then(|| format!("\n  {} {what}: {}", names.len(), shortened_list(&distinct, "; ", 240)))
        };
        format!("since the last run:{}", parts.into_iter().filter_map(describe).collect::<String>())
    }
}

/// Whether a name is that of a test inside a file, as in `a.py::test_b` and `a.test.ts > b`.
fn is_in_file(name: &str) -> bool {
    name.contains("::") || name.contains(" > ")
}

fn file_of(name: &str) -> &str {
    name.split([' ', ':']).next().unwrap_or(name)
}

impl Report {
    /// `quoted` holds the lines that earlier labels have shown.
    fn describe<'a>(&self, label: &'a Label, quoted: &mut HashSet<(&'a str, u32)>) -> Option<String> {
        // Compilers and most test runners quote the line themselves.
        let is_in_output = label.source.last().is_some_and(|(_, line)| self.text.contains(line.trim()));
        let lines = label.source.iter().filter(|(number, _)| !is_in_output && quoted.insert((&label.path, *number)));
        let source: String = lines.map(|(number, text)| format!("\n  {number} {text}")).collect();
        let symbol = label.symbol.as_ref().map(|symbol| format!(" in {symbol}")).unwrap_or_default();
        (!symbol.is_empty() || !source.is_empty()).then(|| format!("{}:{}{symbol}{source}", label.path, label.line))
    }
}

impl Answer for Report {
    fn render(&self, budget: Budget) -> String {
        let receipt = self.receipt.as_ref().map(|id| format!("; full output: read receipt:{id}")).unwrap_or_default();
        let text = self.text.strip_suffix('\n').unwrap_or(&self.text);
        // The digest was made to fit, so it is the remarks around it that give way.
        let mut page = Page::new(budget.after(text).after("\n\n"), 0);
        page.note(&format!("{}{receipt}", self.summary));
        for line in self.notes.iter().cloned().chain(self.changes.iter().map(Changes::describe)) {
            page.push(&line);
        }
        let mut below = Page::new(page.left(), 0);
        let mut quoted = HashSet::new();
        let labels = self.failures.iter().filter_map(|label| self.describe(label, &mut quoted));
        for (index, label) in labels.enumerate() {
            below.push(&if index == 0 { format!("\nwhere:\n{label}") } else { label });
        }
        self.under_test.iter().for_each(|code| _ = below.push(&format!("\ncode under test:\n{code}")));
        [page.finish().as_str(), text, &below.finish()]
            .into_iter()
            .filter(|part| !part.is_empty())
            .collect::<Vec<_>>()
            .join("\n")
    }

    fn held_bytes(&self) -> Option<usize> {
        Some(self.bytes)
    }
}
