//! Diagnostics: pushed by a thread of each session, or pulled by editors that prefer it.

use std::collections::{BTreeSet, HashMap};
use std::sync::atomic::Ordering;
use std::time::{Duration, Instant};

use lsp_types::notification::PublishDiagnostics;
use lsp_types::request::WorkspaceDiagnosticRefresh;
use lsp_types::*;
use parking_lot::{Condvar, Mutex};
use tower_lsp::jsonrpc::Result;

use super::context::Context;
use super::session::{Needs, Session};
use crate::analysis::diagnostics::{self, Depth, Fault, Problem};
use crate::base::path::RelPath;
use crate::text::ContentHash;
use crate::workspace::Opened;

/// Other documents are checked again once typing has paused for this long.
const QUIET: Duration = Duration::from_millis(300);

#[derive(Default)]
pub struct Queue {
    state: Mutex<Waiting>,
    wake: Condvar,
}

#[derive(Default)]
struct Waiting {
    changed: BTreeSet<Url>,
    review_at: Option<Instant>,
    stopped: bool,
}

enum Work {
    Changed(Url),
    Review,
}

impl Queue {
    pub fn push(&self, uri: Url) {
        self.state.lock().changed.insert(uri);
        self.review_all();
    }

    /// Something changed that any document's diagnostics may depend on.
    pub fn review_all(&self) {
        self.state.lock().review_at = Some(Instant::now() + QUIET);
        self.wake.notify_one();
    }

    pub fn stop(&self) {
        self.state.lock().stopped = true;
        self.wake.notify_one();
    }

    fn next(&self) -> Option<Work> {
        let mut state = self.state.lock();
        while !state.stopped {
            if let Some(uri) = state.changed.pop_first() {
                return Some(Work::Changed(uri));
            }
            match state.review_at {
                Some(time) if time <= Instant::now() => return state.review_at.take().map(|_| Work::Review),
                Some(time) => drop(self.wake.wait_until(&mut state, time)),
                None => self.wake.wait(&mut state),
            }
        }
        None
    }

    fn is_interrupted(&self) -> bool {
        let state = self.state.lock();
        state.stopped || !state.changed.is_empty()
    }
}

/// Runs until the session ends.
pub fn publish_all(session: &Session) {
    let capabilities = &session.agreed().capabilities;
    let pulls = capabilities.text_document.as_ref().is_some_and(|text| text.diagnostic.is_some());
    let refreshes = capabilities.workspace.as_ref().and_then(|all| all.diagnostic.as_ref()?.refresh_support);
    let mut published = HashMap::new();
    while let Some(work) = session.diagnostics.next() {
        match work {
            Work::Changed(_) if pulls => {}
            Work::Changed(uri) => {
                published.remove(&uri);
                publish(session, uri, Needs::Text, &mut published);
            }
            Work::Review if pulls => {
                if refreshes == Some(true) {
                    session.prompt::<WorkspaceDiagnosticRefresh>(());
                }
            }
            Work::Review => {
                let open: Vec<Url> = session.documents.iter().map(|entry| entry.key().clone()).collect();
                // An interruption asks for a review of its own.
                let due = open.into_iter().take_while(|_| !session.diagnostics.is_interrupted());
                for (uri, index) in due.zip(0..) {
                    publish(session, uri, if index == 0 { Needs::Workspace } else { Needs::Text }, &mut published);
                }
            }
        }
    }
}

fn publish(session: &Session, uri: Url, needs: Needs, published: &mut HashMap<Url, Vec<Diagnostic>>) -> Option<()> {
    let Some(open) = session.open(&uri) else {
        session.notify::<PublishDiagnostics>(PublishDiagnosticsParams::new(uri, Vec::new(), None));
        return None;
    };
    let revision = open.revision.load(Ordering::SeqCst);
    let outdated = || open.revision.load(Ordering::SeqCst) != revision;
    let version = session.workspace.buffer(session.editor, &open.path)?.version;
    let found = find(session, &open.path, needs, &outdated).ok()?;
    // The revision is raised before the buffer changes, so only the version tells that the text was still the old one.
    let is_current = !outdated() && session.workspace.buffer(session.editor, &open.path)?.version == version;
    if is_current && published.insert(uri.clone(), found.clone()).as_ref() != Some(&found) {
        session.notify::<PublishDiagnostics>(PublishDiagnosticsParams::new(uri, found, Some(version)));
    }
    Some(())
}

pub fn pull(
    session: &Session,
    params: &DocumentDiagnosticParams,
    cancelled: &dyn Fn() -> bool,
) -> Result<DocumentDiagnosticReportResult> {
    let items = find(session, &session.path(&params.text_document.uri), Needs::Workspace, cancelled)?;
    let result_id = ContentHash::of(serde_json::to_vec(&items).unwrap_or_default()).to_string();
    let report: DocumentDiagnosticReport = if params.previous_result_id.as_ref() == Some(&result_id) {
        let unchanged_document_diagnostic_report = UnchangedDocumentDiagnosticReport { result_id };
        RelatedUnchangedDocumentDiagnosticReport { related_documents: None, unchanged_document_diagnostic_report }
            .into()
    } else {
        let full_document_diagnostic_report = FullDocumentDiagnosticReport { result_id: Some(result_id), items };
        RelatedFullDocumentDiagnosticReport { related_documents: None, full_document_diagnostic_report }.into()
    };
    Ok(report.into())
}

fn find(session: &Session, path: &RelPath, needs: Needs, cancelled: &dyn Fn() -> bool) -> Result<Vec<Diagnostic>> {
    if !session.options().diagnostics {
        return Ok(Vec::new());
    }
    let opened = session.workspace.buffer(session.editor, path).map(|buffer| buffer.opened);
    let found = session.answer(path, needs, cancelled, |context| {
        Some(problems(context, opened.as_deref()).into_iter().map(|problem| convert(context, problem)).collect())
    });
    found.map(Option::unwrap_or_default)
}

pub fn problems(context: &Context, opened: Option<&Opened>) -> Vec<Problem> {
    let depth = match context.session.knows_files.load(Ordering::Relaxed) {
        false => Depth::Syntax,
        true if context.session.options().unused_hints => Depth::Unused,
        true => Depth::Imports,
    };
    diagnostics::of(context.snapshot, &context.document, opened, depth)
}

fn convert(context: &Context, problem: Problem) -> Diagnostic {
    let (code, severity, tags) = match problem.fault {
        Fault::Syntax => ("syntax", DiagnosticSeverity::ERROR, None),
        Fault::BrokenImport => ("broken-import", DiagnosticSeverity::ERROR, None),
        Fault::Unused(_) => ("unused", DiagnosticSeverity::HINT, Some(vec![DiagnosticTag::UNNECESSARY])),
    };
    Diagnostic {
        range: context.range(problem.span),
        severity: Some(severity),
        code: Some(NumberOrString::String(code.into())),
        source: Some("parsimon".into()),
        message: problem.message,
        tags,
        ..Diagnostic::default()
    }
}
