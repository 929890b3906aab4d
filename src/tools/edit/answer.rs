//! What an edit changed: a few lines with their new numbers, or for a dry run the diff.

use std::fmt::Write;

use serde::Serialize;

use super::followup;
use crate::analysis::rename::Left;
use crate::base::path::RelPath;
use crate::edit::lines::{self, Hunk};
use crate::edit::{self, Caller, Change, Feedback, Outcome, Summary};
use crate::text::counted;
use crate::text::tokens::{Budget, Page};
use crate::tools::Answer;

/// The caller wrote these lines itself, and needs only enough of them to see where they went.
const SHOWN_HUNKS: usize = 4;
const SHOWN_LINES: usize = 3;
/// With more files than this, each gets only the numbers of its changed lines.
const FEW_FILES: usize = 6;
const LISTED_NUMBERS: usize = 12;
const DIFF_CONTEXT: usize = 2;

#[derive(Serialize)]
pub struct Edited {
    /// For `undo`. Missing when nothing was written.
    #[serde(skip_serializing_if = "Option::is_none")]
    id: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    undone: Option<String>,
    dry_run: bool,
    results: Vec<ChangedFile>,
    total: usize,
    notes: Vec<String>,
    left: Vec<Left>,
    #[serde(flatten)]
    feedback: Feedback,
    #[serde(skip)]
    edits: usize,
    #[serde(skip)]
    places: usize,
    /// One for each of the first `notes`.
    #[serde(skip)]
    summaries: Vec<Summary>,
    /// Only files that were not simply changed are listed.
    #[serde(skip)]
    pub is_brief: bool,
    /// Set when the caller named a root.
    #[serde(skip_serializing_if = "Option::is_none")]
    root: Option<String>,
}

#[derive(Serialize)]
struct ChangedFile {
    path: RelPath,
    /// `changed`, `created`, `deleted` or `moved`.
    change: &'static str,
    #[serde(skip_serializing_if = "Option::is_none")]
    from: Option<RelPath>,
    /// The first line that changed.
    line: usize,
    added: usize,
    removed: usize,
    #[serde(skip_serializing_if = "Option::is_none")]
    digest: Option<String>,
    remarks: Vec<String>,
    /// The diff of a dry run, else the new lines.
    text: String,
    #[serde(skip)]
    numbers: String,
}

impl Edited {
    pub fn of(caller: &Caller, mut outcome: Outcome, edits: usize, names_root: bool) -> Edited {
        let changes = &outcome.changes;
        let origins: std::collections::HashSet<&RelPath> =
            changes.iter().filter_map(|it| it.moved_from.as_ref()).collect();
        let listed = changes.iter().filter(|change| !(change.after.is_absent() && origins.contains(&change.path)));
        let results: Vec<ChangedFile> = listed
            .map(|change| {
                ChangedFile::of(caller, changes, change, outcome.remarks.remove(&change.path).unwrap_or_default())
            })
            .collect();
        let summaries = outcome.summaries.iter().map(|it| match &it.others {
            Some(others) => format!("{}, {others}", it.done),
            None => it.done.clone(),
        });
        Edited {
            id: outcome.id.map(|id| id.to_string()),
            undone: outcome.undone.map(|id| id.to_string()),
            dry_run: caller.dry_run,
            total: results.len(),
            results,
            notes: summaries.chain(outcome.notes).collect(),
            places: outcome.places,
            summaries: outcome.summaries,
            left: outcome.left,
            feedback: outcome.feedback,
            edits,
            is_brief: false,
            root: names_root.then(|| caller.workspace.root().display().to_string()),
        }
    }

    fn headline(&self) -> String {
        let place = self.root.as_ref().map(|root| format!(" of {root}")).unwrap_or_default();
        let files = counted(self.total, "file") + &place;
        match (&self.id, &self.undone) {
            (_, Some(undone)) if self.total == 0 => format!("nothing changed: {undone} is undone already"),
            _ if self.total == 0 => "nothing changed: the text is already so".into(),
            (None, _) => format!("dry run, nothing written: {files} would change"),
            (Some(id), Some(undone)) => format!("undid {undone} in {files}; undo {id} brings it back"),
            (Some(id), None) => match self.sole_summary() {
                Some(summary) => format!("{} in {files}, undo {id}", summary.done),
                None if self.is_brief && self.places > self.edits => {
                    format!("{} in {files}, undo {id}", counted(self.places, "place"))
                }
                None => format!("{} in {files}, undo {id}", counted(self.edits, "edit")),
            },
        }
    }

    /// That of the only edit, which the headline gives.
    fn sole_summary(&self) -> Option<&Summary> {
        self.summaries.first().filter(|_| self.edits == 1 && self.id.is_some())
    }

    fn shown_notes(&self) -> Vec<&String> {
        let (summaries, rest) = self.notes.split_at(self.summaries.len());
        let mut shown: Vec<&String> = match (self.sole_summary(), self.is_brief) {
            (Some(_), true) => Vec::new(),
            (Some(summary), false) => summary.others.iter().collect(),
            (None, true) => self.summaries.iter().map(|it| &it.done).collect(),
            (None, false) => summaries.iter().collect(),
        };
        shown.extend(rest);
        shown
    }
}

impl ChangedFile {
    fn of(caller: &Caller, all: &[Change], change: &Change, remarks: Vec<String>) -> ChangedFile {
        let [before, after] = [edit::earlier(all, change), &change.after].map(|it| it.text().map_or("", |text| text));
        let (old, new) = (lines::split(before), lines::split(after));
        let hunks = lines::hunks(&old, &new);
        let kind = match change {
            Change { after, .. } if after.is_absent() => "deleted",
            Change { moved_from: Some(_), .. } => "moved",
            Change { before, .. } if before.is_absent() => "created",
            _ => "changed",
        };
        let text = match kind {
            "deleted" => String::new(),
            _ if caller.dry_run => diff(before, after),
            "created" => String::new(),
            _ => new_lines(&new, &hunks),
        };
        let written = change.after.text().filter(|_| !caller.dry_run);
        ChangedFile {
            path: change.path.clone(),
            change: kind,
            from: change.moved_from.clone(),
            line: hunks.first().map_or(1, |hunk| hunk.new.start + 1),
            added: hunks.iter().map(|hunk| hunk.new.len()).sum(),
            removed: hunks.iter().map(|hunk| hunk.old.len()).sum(),
            digest: written.map(|text| caller.workspace.seen().remember(&change.path, text)),
            remarks,
            text,
            numbers: numbers(&hunks),
        }
    }

    fn heading(&self, is_brief: bool) -> String {
        let remarks: String = self.remarks.iter().map(|remark| format!("; {remark}")).collect();
        if is_brief {
            return format!("{}:{}{remarks}", self.path, self.numbers);
        }
        let mut parts = match (self.change, &self.from) {
            ("created", _) => vec![format!("created, {}", counted(self.added, "line"))],
            ("deleted", _) => vec!["deleted".to_owned()],
            (_, Some(from)) => vec![format!("moved from {from}")],
            _ => vec![format!("+{} -{}", self.added, self.removed)],
        };
        parts.extend(self.digest.iter().map(|digest| format!("digest {digest}")));
        format!("{}  {}{remarks}", self.path, parts.join(", "))
    }
}

fn numbers(hunks: &[Hunk]) -> String {
    let numbers = hunks.iter().take(LISTED_NUMBERS).map(|hunk| (hunk.new.start + 1).to_string());
    numbers.chain((hunks.len() > LISTED_NUMBERS).then(|| "…".into())).collect::<Vec<_>>().join(",")
}

fn diff(before: &str, after: &str) -> String {
    let diff = similar::TextDiff::configure().timeout(std::time::Duration::from_secs(2)).diff_lines(before, after);
    diff.unified_diff().context_radius(DIFF_CONTEXT).to_string()
}

fn new_lines(new: &[&str], hunks: &[Hunk]) -> String {
    let mut text = String::new();
    for hunk in hunks.iter().take(SHOWN_HUNKS) {
        let filled: Vec<usize> = hunk.new.clone().filter(|&index| !new[index].trim().is_empty()).collect();
        if filled.is_empty() && !hunk.old.is_empty() {
            let _ = writeln!(text, "  {} ({} removed)", hunk.new.start + 1, counted(hunk.old.len(), "line"));
        }
        for (position, &index) in filled.iter().enumerate() {
            if position + 1 < SHOWN_LINES || position + 1 == filled.len() {
                let gap = if position >= SHOWN_LINES { "  …\n" } else { "" };
                let _ = writeln!(text, "{gap}  {} {}", index + 1, lines::shown(new[index]));
            }
        }
    }
    if let Some(rest) = hunks.get(SHOWN_HUNKS..).filter(|rest| !rest.is_empty()) {
        let _ = writeln!(text, "  also {}", numbers(rest));
    }
    text
}

impl Answer for Edited {
    fn render(&self, budget: Budget) -> String {
        // What is still to do matters more than what was done, so it gets its room first.
        let mut notes = Page::new(budget.with_tokens(budget.tokens * 2 / 3), 20);
        let followups = followup::paragraphs(&self.left, &self.feedback, self.is_brief);
        if !self.shown_notes().into_iter().chain(&followups).flat_map(|note| note.lines()).all(|line| notes.push(line))
        {
            notes.note("… more: raise `budget`");
        }
        let notes = notes.finish();
        let mut page = Page::new(budget.after(&notes), 25);
        page.note(&self.headline());
        for (index, file) in self.results.iter().enumerate() {
            let is_brief = (self.is_brief || self.total > FEW_FILES) && !self.dry_run && file.change == "changed";
            // The headline has the sum of the places.
            let is_count = |remark: &String| remark.starts_with(|it: char| it.is_ascii_digit());
            if is_brief && self.is_brief && file.remarks.iter().all(is_count) {
                continue;
            }
            let has_heading = page.push(&file.heading(is_brief));
            if !has_heading || !is_brief && !file.text.lines().all(|line| page.push(line)) {
                let left = counted(self.total - index - usize::from(has_heading), "more file");
                page.note(&format!(
                    "… cut, with {left}: {}",
                    if self.dry_run { "raise `budget`" } else { "`git` shows the diff" }
                ));
                break;
            }
        }
        if !notes.is_empty() {
            page.note(&notes);
        }
        page.finish()
    }
}
