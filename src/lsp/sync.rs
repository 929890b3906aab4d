//! Keeping the workspace's buffers equal to the editor's.
//!
//! Invariant: nothing here awaits. tower-lsp interleaves its handlers, and changes must apply in the order they came.

use std::sync::Arc;
use std::sync::atomic::Ordering;

use lsp_types::notification::Notification;
use lsp_types::{DidChangeTextDocumentParams, TextDocumentItem, Url, VersionedTextDocumentIdentifier};

use super::session::{Open, Session};
use super::uris::Uris;
use crate::syntax::Language;
use crate::workspace::{EditorLink, Focus};

/// Tells the front that a version of a document holds nothing unsaved, which it must know to restore it after a crash.
pub enum Clean {}

impl Notification for Clean {
    type Params = VersionedTextDocumentIdentifier;
    const METHOD: &'static str = "$/parsimon/clean";
}

pub fn open(session: &Session, item: TextDocumentItem) {
    close(session, &item.uri);
    let mut path = Uris::path(&session.workspace, &item.uri);
    let opened_as = &session.agreed().uris.opened_as;
    if opened_as.contains_key(&path) {
        // One file under two names is two buffers, whose changes must not mix.
        path = Uris::stand_in(&item.uri);
    }
    opened_as.insert(path.clone(), item.uri.clone());
    let language = Language::named(&item.language_id);
    session.workspace.open_buffer(session.editor, path.clone(), language, item.version, &item.text);
    if !session.has_extension() {
        session
            .workspace
            .update_presence(session.editor, |presence| presence.focus = Some(Focus::at(path.clone(), None)));
    }
    let open = Arc::new(Open { path, revision: 0.into(), tokens: None.into() });
    session.documents.insert(item.uri.clone(), open.clone());
    changed(session, item.uri, &open);
}

pub fn change(session: &Session, params: DidChangeTextDocumentParams) {
    let VersionedTextDocumentIdentifier { uri, version } = params.text_document;
    let Some(open) = session.open(&uri) else { return };
    open.revision.fetch_add(1, Ordering::SeqCst);
    let (unit, mut events) = (session.agreed().unit, params.content_changes.into_iter());
    let next_change = |rope: &_| events.next().map(|event| unit.change_of(rope, event));
    session.workspace.change_buffer(session.editor, &open.path, version, next_change);
    changed(session, uri, &open);
}

pub fn save(session: &Session, uri: &Url) {
    if let Some(open) = session.open(uri) {
        session.workspace.save_buffer(session.editor, &open.path);
        session.diagnostics.review_all();
        report_if_clean(session, uri.clone(), &open);
    }
}

pub fn close(session: &Session, uri: &Url) {
    let Some((uri, open)) = session.documents.remove(uri) else { return };
    open.revision.fetch_add(1, Ordering::SeqCst);
    session.workspace.close_buffer(session.editor, &open.path);
    session.workspace.update_presence(session.editor, |presence| {
        presence.focus.take_if(|focus| focus.path == open.path);
    });
    session.agreed().uris.opened_as.remove(&open.path);
    session.diagnostics.push(uri);
}

fn changed(session: &Session, uri: Url, open: &Open) {
    session.diagnostics.push(uri.clone());
    report_if_clean(session, uri, open);
}

fn report_if_clean(session: &Session, uri: Url, open: &Open) {
    if let Some(buffer) = session.workspace.buffer(session.editor, &open.path).filter(|buffer| !buffer.unsaved) {
        session.post::<Clean>(VersionedTextDocumentIdentifier::new(uri, buffer.version));
    }
}
