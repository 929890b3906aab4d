//! Showing the editor how far the index has come.

use std::cell::Cell;
use std::sync::atomic::Ordering;

use lsp_types::notification::Progress;
use lsp_types::request::WorkDoneProgressCreate;
use lsp_types::*;

use super::session::Session;
use crate::base::home;

/// Returns once the workspace is indexed, or the editor has left.
pub fn follow_index(session: &Session) {
    let workspace = &session.workspace;
    if let Some(message) = workspace.uncrawled_reason() {
        return session.notify::<notification::LogMessage>(LogMessageParams { typ: MessageType::WARNING, message });
    }
    workspace.start_background();
    let token = NumberOrString::String(format!("parsimon/index/{}", home::key_of(workspace.root())));
    let is_shown = session.agreed().capabilities.window.as_ref().and_then(|window| window.work_done_progress);
    let is_shown = is_shown == Some(true)
        && session.request::<WorkDoneProgressCreate>(WorkDoneProgressCreateParams { token: token.clone() }).is_ok();
    let send = |progress| {
        if is_shown {
            let value = ProgressParamsValue::WorkDone(progress);
            session.notify::<Progress>(ProgressParams { token: token.clone(), value });
        }
    };
    let begin = WorkDoneProgressBegin { title: "Indexing".into(), percentage: Some(0), ..Default::default() };
    send(WorkDoneProgress::Begin(begin));
    let shown = Cell::new(0);
    workspace.wait_for_index(false, &|done, total| {
        let percentage = (done * 100 / total.max(1)) as u32;
        if percentage > shown.get() {
            shown.set(percentage);
            let (message, percentage) = (Some(format!("{done}/{total} files")), Some(percentage));
            send(WorkDoneProgress::Report(WorkDoneProgressReport { message, percentage, cancellable: None }));
        }
        !session.ended.load(Ordering::Relaxed)
    });
    session.knows_files.store(true, Ordering::Relaxed);
    send(WorkDoneProgress::End(WorkDoneProgressEnd::default()));
    session.diagnostics.review_all();
}
