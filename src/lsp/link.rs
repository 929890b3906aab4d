//! The session as agents' tools reach it, and the messages that our extensions add to the protocol.

use std::sync::Arc;
use std::time::Instant;

use lsp_types::notification::{Notification, ShowMessage};
use lsp_types::request::{ApplyWorkspaceEdit, Request, ShowDocument};
use lsp_types::*;
use serde::Deserialize;
use serde_json::{Value, json};

use super::positions::Positions;
use super::session::Session;
use crate::base::path::RelPath;
use crate::syntax::Language;
use crate::text::{self, Span, Text};
use crate::workspace::{Activity, BufferState, EditorLink, Finding, Focus, Severity, Unanswered};

const MAX_MESSAGE_BYTES: usize = 600;
const KEPT_EDITS: usize = 50;

/// Asks an extension for the cursor and the diagnostics, which a new server does not have.
pub enum Attached {}
enum Report {}
enum Save {}

impl Notification for Attached {
    type Params = Value;
    const METHOD: &'static str = "parsimon/attached";
}

impl Notification for Report {
    type Params = Value;
    const METHOD: &'static str = "parsimon/activity";
}

impl Request for Save {
    type Params = VersionedTextDocumentIdentifier;
    type Result = bool;
    const METHOD: &'static str = "parsimon/save";
}

#[derive(Deserialize)]
pub struct FocusParams {
    uri: Url,
    cursor: Position,
    selection: Range,
}

pub fn focus(session: &Session, params: FocusParams) {
    let path = session.path(&params.uri);
    let mut focus = Focus::at(path, None);
    if let Some(buffer) = session.workspace.buffer(session.editor, &focus.path) {
        let [cursor, start, end] = [params.cursor, params.selection.start, params.selection.end]
            .map(|position| session.agreed().unit.offset_in(&buffer.rope, position) as u32);
        let selection = Span { start: start.min(end), end: start.max(end) };
        focus = Focus { cursor: Some(cursor), selection, since: Instant::now(), ..focus };
    }
    session.workspace.update_presence(session.editor, |presence| presence.focus = Some(focus));
    if session.last_focused.lock().replace(params.uri.clone()) != Some(params.uri) {
        // Other programs may have changed files while the person was elsewhere.
        session.diagnostics.review_all();
    }
}

/// Without an extension, the requests that editors make at the cursor are what reveals it.
pub fn guess_focus(session: &Session, uri: &Url, selection: Range) {
    if !session.has_extension() && session.open(uri).is_some() {
        focus(session, FocusParams { uri: uri.clone(), cursor: selection.end, selection });
    }
}

pub fn take_findings(session: &Session, params: PublishDiagnosticsParams) {
    let path = session.path(&params.uri);
    let convert = |diagnostic: Diagnostic| Finding {
        severity: match diagnostic.severity {
            Some(DiagnosticSeverity::WARNING) => Severity::Warning,
            Some(DiagnosticSeverity::INFORMATION) => Severity::Info,
            Some(DiagnosticSeverity::HINT) => Severity::Hint,
            _ => Severity::Error,
        },
        path: path.clone(),
        line: diagnostic.range.start.line.saturating_add(1),
        text: text::prefix(&diagnostic.message, MAX_MESSAGE_BYTES).split_whitespace().collect::<Vec<_>>().join(" "),
        source: diagnostic.source,
    };
    let findings: Vec<Finding> = params.diagnostics.into_iter().map(convert).collect();
    session.workspace.update_presence(session.editor, |presence| {
        if !findings.is_empty() || presence.findings.contains_key(&path) {
            presence.findings.insert(path, Arc::new(findings));
        }
    });
}

impl EditorLink for Session {
    fn name(&self) -> String {
        self.agreed().name.clone()
    }

    fn has_extension(&self) -> bool {
        self.agreed().capabilities.experimental.as_ref().is_some_and(|experimental| experimental["parsimon"] == true)
    }

    fn takes_edits(&self) -> bool {
        self.agreed().capabilities.workspace.as_ref().and_then(|workspace| workspace.apply_edit) == Some(true)
    }

    fn has_other_server(&self, path: &RelPath) -> bool {
        self.options().stands_back_for(Language::of_path(path))
    }

    fn apply(&self, buffer: &BufferState, edits: &[(Span, String)]) -> Result<(), Unanswered> {
        let uri = self.uri(&buffer.path).ok_or(Unanswered::Left)?;
        let positions = Positions::new(Arc::new(Text::new(&buffer.rope)), self.agreed().unit);
        let edits = edits.iter().map(|(span, text)| OneOf::Left(TextEdit::new(positions.range(*span), text.clone())));
        // Also for an editor that does not announce `documentChanges`, as Neovim does not: without the version, an
        // edit could land on other text than it was made for.
        let text_document = OptionalVersionedTextDocumentIdentifier::new(uri, buffer.version);
        let changes = DocumentChanges::Edits(vec![TextDocumentEdit { text_document, edits: edits.collect() }]);
        let edit = WorkspaceEdit { document_changes: Some(changes), ..WorkspaceEdit::default() };
        let params = ApplyWorkspaceEditParams { label: Some("Agent's edit".into()), edit };
        match self.request::<ApplyWorkspaceEdit>(params)? {
            ApplyWorkspaceEditResponse { applied: true, .. } => Ok(()),
            refusal => Err(Unanswered::Refused(refusal.failure_reason.unwrap_or_else(|| "it gave no reason".into()))),
        }
    }

    fn save(&self, path: &RelPath, version: i32) -> bool {
        let document = self.uri(path).map(|uri| VersionedTextDocumentIdentifier::new(uri, version));
        document.is_some_and(|document| self.request::<Save>(document).unwrap_or(false))
    }

    fn show(&self, path: &RelPath, lines: Option<(u32, u32)>, message: Option<&str>) -> Result<(), Unanswered> {
        let window = self.agreed().capabilities.window.as_ref();
        let can_reveal = window.and_then(|window| window.show_document.as_ref()).is_some_and(|show| show.support);
        let outcome = match self.uri(path).filter(|_| can_reveal) {
            Some(uri) => {
                let selection =
                    lines.map(|(first, last)| Range::new(Position::new(first - 1, 0), Position::new(last, 0)));
                let params = ShowDocumentParams { uri, external: None, take_focus: Some(true), selection };
                let shown = self.request::<ShowDocument>(params)?.success;
                shown.then_some(()).ok_or_else(|| Unanswered::Refused("it could not open the file".into()))
            }
            None => Err(Unanswered::Refused("it cannot open files on request".into())),
        };
        let place = lines.map_or_else(|| path.to_string(), |(first, _)| format!("{path}:{first}"));
        if message.is_some() || outcome.is_err() {
            // VS Code turns `[text](command:…)` in a message into a link that runs the command.
            let message = format!("{place}: {}", message.unwrap_or("the agent points here")).replace("](", "] (");
            self.notify::<ShowMessage>(ShowMessageParams { typ: MessageType::INFO, message });
        }
        outcome
    }

    fn report(&self, activity: &Activity) {
        if let Some(edit) = &activity.edit {
            self.diagnostics.review_all();
            let mut standing = self.agents_edits.lock();
            standing.retain(|(id, _)| Some(id) != edit.undoes.as_ref());
            if edit.undoes.is_none() {
                standing.push((edit.id.clone(), edit.files.iter().map(|(path, _)| path.clone()).collect()));
            }
            let surplus = standing.len().saturating_sub(KEPT_EDITS);
            standing.drain(..surplus);
        }
        if !self.has_extension() {
            return;
        }
        let edit = activity.edit.as_ref().map(|edit| {
            let file = |(path, lines): &(RelPath, _)| json!({"uri": self.uri(path), "path": path, "lines": lines});
            json!({"id": edit.id, "undoes": edit.undoes, "files": edit.files.iter().map(file).collect::<Vec<_>>()})
        });
        self.post::<Report>(
            json!({"tool": activity.tool, "summary": activity.summary, "failed": activity.failed, "edit": edit}),
        );
    }
}
