//! What editors hear of an edit, and what their other language servers have to say about it.

use std::time::{Duration, Instant};

use serde::Deserialize;

use super::journal::Journal;
use super::{Change, Content, EditId, lines};
use crate::base::path::RelPath;
use crate::base::refusal::{Code, Result};
use crate::text::counted;
use crate::workspace::{Activity, EditActivity, Finding, Severity, Workspace};

const POLL: Duration = Duration::from_millis(40);
const SHOWN_FINDINGS: usize = 10;

#[derive(Deserialize)]
#[serde(default)]
struct EditorSettings {
    diagnostics_wait_ms: u64,
}

impl Default for EditorSettings {
    fn default() -> Self {
        EditorSettings { diagnostics_wait_ms: 600 }
    }
}

pub fn announce(workspace: &Workspace, id: EditId, undoes: Option<EditId>, changes: &[Change]) {
    workspace.report(|| {
        let changed_lines = |change: &Change| {
            let texts = [super::earlier(changes, change), &change.after];
            let [old, new] = texts.map(|content| lines::split(content.text().map_or("", |text| text)));
            let span = |hunk: lines::Hunk| (hunk.new.start as u32 + 1, hunk.new.end.max(hunk.new.start + 1) as u32);
            (change.path.clone(), lines::hunks(&old, &new).into_iter().map(span).collect())
        };
        let summary = match changes {
            [only] => only.path.to_string(),
            _ => counted(changes.len(), "file"),
        };
        let (id, undoes) = (id.to_string(), undoes.map(|id| id.to_string()));
        Activity {
            tool: if undoes.is_some() { "undo" } else { "edit" }.into(),
            summary,
            failed: false,
            edit: Some(EditActivity { id, undoes, files: changes.iter().map(changed_lines).collect() }),
        }
    });
}

/// One file before and after a recorded edit.
pub fn texts_of(workspace: &Workspace, id: &str, path: &RelPath) -> Result<[String; 2]> {
    let unknown = || Code::NoMatch.because(format!("name an edit that changed {path}; {id} did not"));
    let record = Journal::lock(workspace.root())?.record(EditId::parse(id).ok_or_else(unknown)?)?;
    let file = record.files.into_iter().find(|file| file.path == *path).ok_or_else(unknown)?;
    Ok([file.before, file.after]
        .map(|entry| Content::from(entry).text().map(|text| text.to_string()).unwrap_or_default()))
}

/// A note of the errors and warnings that are not among `known`. It waits a moment for them, but only where an
/// extension has shown that another language server is at work.
pub fn new_findings(workspace: &Workspace, changes: &[Change], known: &[Finding]) -> Result<Option<String>> {
    let may_come = workspace.editors().iter().any(|editor| {
        let is_served = |change: &Change| editor.link.has_other_server(&change.path);
        editor.link.has_extension() && (!editor.presence.findings.is_empty() || changes.iter().any(is_served))
    });
    if !may_come {
        return Ok(None);
    }
    let wait =
        Duration::from_millis(workspace.scope().settings().section::<EditorSettings>("editor")?.diagnostics_wait_ms);
    let (started, mut new) = (Instant::now(), Vec::new());
    while started.elapsed() < wait {
        std::thread::sleep(POLL);
        // They come file by file, so stop only once a pause has followed.
        if std::mem::replace(&mut new, beyond(known, workspace.findings())) == new && !new.is_empty() {
            break;
        }
    }
    let more =
        new.len().checked_sub(SHOWN_FINDINGS + 1).map(|rest| format!("\n  … {} more: `editor` lists them", rest + 1));
    let listed = new.iter().take(SHOWN_FINDINGS).map(|finding| format!("\n  {}:{finding}", finding.path));
    Ok((!new.is_empty())
        .then(|| "new in the editor's diagnostics:".to_owned() + &listed.chain(more).collect::<String>()))
}

/// By file and message, since an edit moves lines.
fn beyond(known: &[Finding], mut now: Vec<Finding>) -> Vec<Finding> {
    let mut counts = std::collections::HashMap::<(RelPath, String), usize>::new();
    let key = |finding: &Finding| (finding.path.clone(), finding.text.clone());
    known.iter().for_each(|finding| *counts.entry(key(finding)).or_default() += 1);
    now.retain(|finding| {
        let is_known = counts.get_mut(&key(finding)).filter(|left| **left > 0).map(|left| *left -= 1).is_some();
        finding.severity <= Severity::Warning && !is_known
    });
    now
}
