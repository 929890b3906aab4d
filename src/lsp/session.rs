//! One editor's connection: its documents and settings, and the running of its questions.

use std::sync::atomic::{AtomicBool, AtomicU64, Ordering};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::sync::{Arc, OnceLock};
use std::time::Duration;

use dashmap::DashMap;
use lsp_types::notification::Notification;
use lsp_types::request::Request;
use lsp_types::{ClientCapabilities, Range, TextDocumentPositionParams, Url};
use parking_lot::RwLock;
use tokio::runtime::Handle;
use tower_lsp::Client;
use tower_lsp::jsonrpc::{Error, ErrorCode, Result};

use super::context::Context;
use super::diagnostics::Queue;
use super::link;
use super::options::Options;
use super::positions::Unit;
use super::tokens::Sent;
use super::uris::Uris;
use crate::base::path::RelPath;
use crate::base::refusal::Refusal;
use crate::workspace::{Asker, EditorId, Snapshot, Unanswered, Workspace};

const REQUEST_FAILED: ErrorCode = ErrorCode::ServerError(-32803);
const PATIENCE: Duration = Duration::from_secs(30);

pub struct Session {
    pub workspace: Arc<Workspace>,
    pub editor: EditorId,
    pub client: Client,
    pub runtime: Handle,
    pub documents: DashMap<Url, Arc<Open>>,
    pub options: RwLock<Arc<Options>>,
    pub diagnostics: Queue,
    pub agreed: OnceLock<Agreed>,
    /// Set once the tree has been walked.
    pub knows_files: AtomicBool,
    pub ended: AtomicBool,
    /// The ids and files of the latest edits that still stand.
    pub agents_edits: parking_lot::Mutex<Vec<(String, Vec<RelPath>)>>,
    pub last_focused: parking_lot::Mutex<Option<Url>>,
}

/// What `initialize` settled.
pub struct Agreed {
    pub name: String,
    pub capabilities: ClientCapabilities,
    pub unit: Unit,
    pub uris: Uris,
}

pub struct Open {
    pub path: RelPath,
    /// Raised before each change, which outdates the requests that came before it.
    pub revision: AtomicU64,
    pub tokens: parking_lot::Mutex<Option<Sent>>,
}

/// What a question needs, and whether it is ours to answer.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Needs {
    /// The document alone.
    Text,
    /// Other files too, so the disk is checked first.
    Workspace,
    /// As `Workspace`, and answered even beside another server, which offers nothing like it.
    WorkspaceAlways,
}

/// tower-lsp cancels a request by dropping its future.
struct CancelOnDrop(Arc<AtomicBool>);

impl Drop for CancelOnDrop {
    fn drop(&mut self) {
        self.0.store(true, Ordering::Relaxed);
    }
}

pub fn failed(refusal: Refusal) -> Error {
    Error { code: REQUEST_FAILED, message: refusal.to_string().into(), data: None }
}

impl Session {
    pub fn new(workspace: Arc<Workspace>, client: Client, runtime: Handle) -> Session {
        Session {
            editor: workspace.attach_editor(),
            workspace,
            client,
            runtime,
            documents: DashMap::new(),
            options: RwLock::default(),
            diagnostics: Queue::default(),
            agreed: OnceLock::new(),
            knows_files: AtomicBool::new(false),
            ended: AtomicBool::new(false),
            agents_edits: Vec::new().into(),
            last_focused: None.into(),
        }
    }

    pub fn end(&self) {
        self.ended.store(true, Ordering::Relaxed);
        self.diagnostics.stop();
        self.workspace.detach_editor(self.editor);
    }

    /// tower-lsp lets no other message through before `initialize`.
    pub fn agreed(&self) -> &Agreed {
        self.agreed.wait()
    }

    pub fn options(&self) -> Arc<Options> {
        self.options.read().clone()
    }

    pub fn open(&self, uri: &Url) -> Option<Arc<Open>> {
        self.documents.get(uri).map(|open| open.clone())
    }

    pub fn path(&self, uri: &Url) -> RelPath {
        self.open(uri).map_or_else(|| Uris::path(&self.workspace, uri), |open| open.path.clone())
    }

    pub fn uri(&self, path: &RelPath) -> Option<Url> {
        self.agreed().uris.uri(&self.workspace, path)
    }

    /// Blocks, so it is for threads of our own and not for handlers.
    pub fn notify<N: Notification>(&self, params: N::Params) {
        futures::executor::block_on(self.client.send_notification::<N>(params));
    }

    /// Sends a notification without waiting.
    pub fn post<N: Notification<Params: Send> + 'static>(&self, params: N::Params) {
        let client = self.client.clone();
        self.runtime.spawn(async move { client.send_notification::<N>(params).await });
    }

    /// Sends a request without waiting. It gets a task of its own, since tower-lsp panics when the answer comes for
    /// a future that was dropped.
    pub fn prompt<R>(&self, params: R::Params) -> Receiver<Result<R::Result>>
    where
        R: Request<Params: Send, Result: Send> + 'static,
    {
        let (client, (sender, receiver)) = (self.client.clone(), mpsc::channel());
        self.runtime.spawn(async move { drop(sender.send(client.send_request::<R>(params).await)) });
        receiver
    }

    /// Blocks until the editor answers, as `notify` does.
    pub fn request<R>(&self, params: R::Params) -> std::result::Result<R::Result, Unanswered>
    where
        R: Request<Params: Send, Result: Send> + 'static,
    {
        match self.prompt::<R>(params).recv_timeout(PATIENCE) {
            Ok(answer) => answer.map_err(|error| Unanswered::Refused(error.message.into_owned())),
            Err(RecvTimeoutError::Timeout) => Err(Unanswered::Silent),
            Err(RecvTimeoutError::Disconnected) => Err(Unanswered::Left),
        }
    }

    /// Runs `work` off the task that reads messages. It is told when the request is cancelled, or outdated by a
    /// change to the document `uri`.
    pub async fn run<T: Send + 'static>(
        self: &Arc<Self>,
        uri: Option<&Url>,
        work: impl FnOnce(&Session, &dyn Fn() -> bool) -> Result<T> + Send + 'static,
    ) -> Result<T> {
        let asked_at = uri.and_then(|uri| self.open(uri)).map(|open| (open.revision.load(Ordering::SeqCst), open));
        let guard = CancelOnDrop(Arc::default());
        let (session, cancelled) = (self.clone(), guard.0.clone());
        let task = tokio::task::spawn_blocking(move || {
            let outdated =
                || asked_at.as_ref().is_some_and(|(then, open)| open.revision.load(Ordering::SeqCst) != *then);
            let given_up = || outdated() || cancelled.load(Ordering::Relaxed);
            let answer = (!given_up()).then(|| work(&session, &given_up));
            answer.filter(|_| !outdated()).unwrap_or_else(|| Err(Error::content_modified()))
        });
        task.await.unwrap_or_else(|_| Err(Error::internal_error()))
    }

    /// Answers a question about one document. `question` may run several times, so it must change nothing.
    pub async fn ask<T: Send + 'static>(
        self: &Arc<Self>,
        uri: Url,
        needs: Needs,
        question: impl Fn(&Context) -> Option<T> + Send + 'static,
    ) -> Result<Option<T>> {
        let path = self.path(&uri);
        let needs = if needs == Needs::Text && self.open(&uri).is_none() { Needs::Workspace } else { needs };
        self.run(Some(&uri), move |session, cancelled| session.answer(&path, needs, cancelled, question)).await
    }

    /// As `ask`, for a question at the cursor. `question` is given its offset.
    pub async fn ask_at<T: Send + 'static>(
        self: &Arc<Self>,
        place: TextDocumentPositionParams,
        question: impl Fn(&Context, u32) -> Option<T> + Send + 'static,
    ) -> Result<Option<T>> {
        let (uri, position) = (place.text_document.uri, place.position);
        link::guess_focus(self, &uri, Range::new(position, position));
        self.ask(uri, Needs::Workspace, move |context| question(context, context.offset(position))).await
    }

    pub fn answer<T>(
        &self,
        path: &RelPath,
        needs: Needs,
        cancelled: &dyn Fn() -> bool,
        question: impl Fn(&Context) -> Option<T>,
    ) -> Result<Option<T>> {
        let options = self.options();
        let ask = |snapshot: &Snapshot| {
            self.knows_files.fetch_or(needs != Needs::Text, Ordering::Relaxed);
            let context = Context::new(self, snapshot, snapshot.document(path).ok()?);
            let is_ours = needs == Needs::WorkspaceAlways || !options.stands_back_for(context.document.language);
            is_ours.then(|| question(&context))?
        };
        let asker = Asker::Editor(self.editor);
        match needs {
            Needs::Text => self.workspace.requery(asker, cancelled, ask),
            Needs::Workspace | Needs::WorkspaceAlways => self.workspace.query(asker, cancelled, ask),
        }
        .map_err(failed)
    }
}
