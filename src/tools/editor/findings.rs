//! Diagnostics for agents: ours, and those of the editors' other language servers.

use std::collections::BTreeMap;

use serde::Serialize;

use super::{NO_EDITOR, Place};
use crate::analysis::diagnostics::{self, Depth, Fault, Problem};
use crate::base::refusal::Result;
use crate::text::tokens::{Budget, Page};
use crate::tools::{Answer, Context};
use crate::workspace::{Finding, Severity, Snapshot};

#[derive(Serialize)]
pub struct Findings {
    results: Vec<Finding>,
    total: usize,
    notes: Vec<String>,
}

pub fn collect(context: &Context, place: Option<&Place>) -> Result<Findings> {
    let workspace = context.workspace;
    let mut buffers = workspace.buffers();
    // Of two buffers for one file, the map keeps the later, which is the one that agents see.
    buffers.sort_by_key(|buffer| (buffer.unsaved, buffer.edited));
    let mut files: BTreeMap<_, _> = buffers.into_iter().map(|buffer| (buffer.path, Some(buffer.opened))).collect();
    if let Some(place) = place {
        files.entry(place.path.clone()).or_default();
    }
    files.retain(|path, _| workspace.shows_agents(path) && place.is_none_or(|place| path.is_within(&place.path)));
    let ours = |snapshot: &Snapshot| {
        let mut found = Vec::new();
        for (document, opened) in
            files.iter().filter_map(|(path, opened)| Some((snapshot.document(path).ok()?, opened)))
        {
            let convert = |problem: Problem| Finding {
                severity: if matches!(problem.fault, Fault::Unused(_)) { Severity::Hint } else { Severity::Error },
                path: document.path.clone(),
                line: document.text.line_of(problem.span.start),
                text: problem.message,
                source: Some("parsimon".into()),
            };
            found.extend(
                diagnostics::of(snapshot, &document, opened.as_deref(), Depth::Unused).into_iter().map(convert),
            );
        }
        found
    };
    let (mut results, mut theirs) = (context.query(ours)?, workspace.findings());
    let (editors, mut notes) = (workspace.editors(), Vec::new());
    let is_said =
        |our: &Finding| theirs.iter().any(|it| (&it.path, it.line, it.severity) == (&our.path, our.line, our.severity));
    results.retain(|our| !is_said(our));
    results.append(&mut theirs);
    results.retain(|finding| {
        let is_among = |(first, last)| (first..=last).contains(&finding.line);
        place.is_none_or(|place| finding.path.is_within(&place.path) && place.lines.is_none_or(is_among))
    });
    results.sort();
    let has_others = |editor: &crate::workspace::Attached| {
        !editor.presence.findings.is_empty() || files.keys().any(|path| editor.link.has_other_server(path))
    };
    if editors.is_empty() {
        notes.push(format!("{NO_EDITOR}, so type errors are not known: run the build"));
    } else if !editors.iter().any(|editor| editor.link.has_extension() && has_others(editor)) {
        notes.push("no other language server reports through this editor, so type errors are not known".into());
    }
    Ok(Findings { total: results.len(), results, notes })
}

impl Answer for Findings {
    fn render(&self, budget: Budget) -> String {
        let mut page = Page::new(budget, 50);
        if self.results.is_empty() {
            page.note("no diagnostics; servers may check only open files");
        }
        for (index, finding) in self.results.iter().enumerate() {
            let is_same_file = index > 0 && self.results[index - 1].path == finding.path;
            let heading = if is_same_file { String::new() } else { format!("{}\n", finding.path) };
            if !page.push(&format!("{heading}  {finding}")) {
                page.note(&format!("… {} more, none worse: pass a `target`, or raise `budget`", self.total - index));
                break;
            }
        }
        self.notes.iter().for_each(|note| page.note(note));
        page.finish()
    }
}
