//! What becomes of each message. Requests in both directions get new ids, since several servers share one editor.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use lsp_types::notification::Notification;
use lsp_types::{DidChangeWorkspaceFoldersParams, InitializeParams, Url, WorkspaceFolder};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::links::{LinkId, Links};
use super::mirror::Mirror;
use super::wire::{self, Incoming, Outgoing, tell_editor, warn_editor};
use super::{Event, routes};
use crate::base::refusal::Result;
use crate::lsp::positions::Unit;
use crate::lsp::sync::Clean;
use crate::lsp::uris;

/// Requests that every root answers, each with a list.
const FOR_EVERY_ROOT: &[&str] = &["workspace/symbol"];

pub struct Relay<'a> {
    links: Links<'a>,
    mirror: Mirror,
    /// The parameters of `initialize`, with the folders as they are now. `Null` until then.
    initialize: Value,
    roots: Vec<PathBuf>,
    settings: Option<Value>,
    is_initialized: bool,
    is_shut_down: bool,
    last_id: i64,
    asked_of_servers: BTreeMap<i64, Pending>,
    asked_of_editor: BTreeMap<i64, (LinkId, Value)>,
    /// Progress that a server has begun and not ended.
    progress: Vec<(LinkId, Value)>,
}

struct Pending {
    editor_id: Value,
    root: PathBuf,
    method: String,
    params: Value,
    document_changed_at: Option<u64>,
    may_repeat: bool,
    /// Shared by the parts of a request to every root. The last one to be answered sends it.
    gathered: Option<Rc<RefCell<Vec<Value>>>>,
}

impl<'a> Relay<'a> {
    pub fn new(links: Links<'a>) -> Relay<'a> {
        Relay {
            links,
            mirror: Mirror::default(),
            initialize: Value::Null,
            roots: Vec::new(),
            settings: None,
            is_initialized: false,
            is_shut_down: false,
            last_id: 0,
            asked_of_servers: BTreeMap::new(),
            asked_of_editor: BTreeMap::new(),
            progress: Vec::new(),
        }
    }

    pub fn owes_answers(&self) -> bool {
        !self.asked_of_servers.is_empty()
    }

    /// Returns an exit status when it is time to end.
    pub fn handle(&mut self, event: Event) -> Option<u8> {
        match event {
            Event::EditorLeft => return Some(0),
            Event::Editor(Incoming::Notification { method, .. }) if method == "exit" => {
                return Some(u8::from(!self.is_shut_down));
            }
            Event::Editor(Incoming::Notification { method, params }) => self.on_notification(&method, params),
            Event::Editor(Incoming::Request { id, method, params }) => self.on_request(id, method, params),
            Event::Editor(Incoming::Response { id, outcome }) => drop(self.on_response(&id, outcome)),
            Event::Editor(Incoming::Malformed { id, code, cause }) => tell_editor(&wire::failure(&id, code, &cause)),
            Event::Server(link, message) => self.on_server_message(link, message),
            Event::ServerLost(link) => self.on_server_lost(link),
        }
        None
    }

    fn on_request(&mut self, id: Value, method: String, params: Value) {
        let refuse = |code, cause| tell_editor(&wire::failure(&id, code, cause));
        match (method.as_str(), self.roots.is_empty()) {
            _ if self.is_shut_down => refuse(wire::INVALID_REQUEST, "only `exit` may follow `shutdown`"),
            ("initialize", true) => self.on_initialize(id, params),
            ("initialize", false) => refuse(wire::INVALID_REQUEST, "`initialize` may be sent only once"),
            (_, true) => refuse(wire::NOT_INITIALIZED, "send `initialize` first"),
            ("shutdown", _) => {
                self.is_shut_down = true;
                tell_editor(&wire::success(&id, Value::Null));
            }
            // tower-lsp would leave these without an answer.
            _ if method.starts_with("$/") => refuse(wire::METHOD_NOT_FOUND, "Method not found"),
            _ => {
                let uri = routes::uri_in(&params);
                let gathered = FOR_EVERY_ROOT.contains(&method.as_str()).then(Rc::default);
                let roots = if gathered.is_some() { self.roots.clone() } else { vec![self.root_of(uri.as_ref())] };
                let part = |root| Pending {
                    editor_id: id.clone(),
                    root,
                    method: method.clone(),
                    params: params.clone(),
                    document_changed_at: uri.as_ref().and_then(|uri| self.mirror.changed_at(uri)),
                    may_repeat: method != "workspace/executeCommand",
                    gathered: gathered.clone(),
                };
                let parts: Vec<Pending> = roots.into_iter().map(part).collect();
                drop(gathered);
                parts.into_iter().for_each(|part| self.ask_server(part));
            }
        }
    }

    fn on_initialize(&mut self, id: Value, mut params: Value) {
        // lsp-types reads this capability under the name that a draft gave it.
        if let Some(Value::Object(workspace)) = params.pointer_mut("/capabilities/workspace")
            && let Some(diagnostics) = workspace.remove("diagnostics")
        {
            workspace.insert("diagnostic".into(), diagnostics);
        }
        let mut folders = match InitializeParams::deserialize(&params) {
            Ok(typed) => uris::folders(&typed),
            Err(error) => return tell_editor(&wire::failure(&id, wire::INVALID_PARAMS, &error.to_string())),
        };
        folders.extend(params["rootPath"].as_str().filter(|_| folders.is_empty()).map(PathBuf::from));
        match routes::roots_of(&folders).and_then(|roots| Ok((self.links.open(&roots[0], &params)?, roots))) {
            Ok((answer, roots)) => match answer.result.and_then(|raw| serde_json::from_str::<Value>(raw.get()).ok()) {
                Some(mut result) => {
                    let encoding = serde_json::from_value(result["capabilities"]["positionEncoding"].clone());
                    self.mirror.unit = encoding.ok().as_ref().and_then(Unit::of).unwrap_or_default();
                    (self.initialize, self.roots) = (params, roots);
                    // lsp-types has the requests of this feature, and no field to announce it.
                    result["capabilities"]["typeHierarchyProvider"] = true.into();
                    tell_editor(&wire::success(&id, result));
                }
                None => tell_editor(&json!({"jsonrpc": "2.0", "id": id, "error": answer.error})),
            },
            Err(refusal) => tell_editor(&wire::failure(&id, wire::REQUEST_FAILED, &refusal.to_string())),
        }
    }

    fn on_notification(&mut self, method: &str, params: Value) {
        let message = wire::call(None, method, &params);
        match (method, routes::uri_in(&params)) {
            _ if self.roots.is_empty() || self.is_shut_down => {}
            ("initialized", _) if self.is_initialized => {}
            ("initialized", _) => {
                self.is_initialized = true;
                self.links.roots().iter().for_each(|root| self.links.send(root, &wire::call(None, method, &json!({}))));
                self.reach_every_root();
            }
            ("$/cancelRequest", _) => {
                let parts = self.asked_of_servers.iter().filter(|(_, pending)| pending.editor_id == params["id"]);
                for (id, pending) in parts {
                    self.links.send(&pending.root, &wire::call(None, method, &json!({"id": id})));
                }
            }
            ("workspace/didChangeWorkspaceFolders", _) => self.on_folders_changed(&params),
            (_, Some(uri)) => {
                let root = self.root_of(Some(&uri));
                // Before the mirror follows, or a new server would get this change twice.
                let reached = self.reach(&root);
                match self.mirror.follow(method, &params, &uri, &root) {
                    Ok(()) if reached.is_ok() => self.links.send(&root, &message),
                    Ok(()) => reached.unwrap_or_else(|refusal| warn_editor("window/logMessage", refusal.to_string())),
                    Err(error) => warn_editor("window/logMessage", format!("{method} was ignored: {error}")),
                }
            }
            (_, None) => {
                self.links.roots().iter().for_each(|root| self.links.send(root, &message));
                if method == "workspace/didChangeConfiguration" {
                    self.settings = Some(message);
                }
            }
        }
    }

    fn on_folders_changed(&mut self, params: &Value) {
        let Ok(DidChangeWorkspaceFoldersParams { event }) = Deserialize::deserialize(params) else { return };
        let Ok(known) = InitializeParams::deserialize(&self.initialize) else { return };
        let first = known.root_uri.map(|uri| WorkspaceFolder { uri, name: String::new() });
        let mut folders = known.workspace_folders.unwrap_or_else(|| Vec::from_iter(first));
        folders.retain(|folder| event.removed.iter().all(|removed| removed.uri != folder.uri));
        folders.extend(event.added);
        let paths: Vec<PathBuf> = folders.iter().filter_map(|folder| uris::file_path(&folder.uri)).collect();
        self.initialize["workspaceFolders"] = json!(folders);
        if let Ok(roots) = routes::roots_of(&paths) {
            self.roots = roots;
            self.reach_every_root();
        }
    }

    fn on_response(&mut self, id: &Value, outcome: std::result::Result<Value, Value>) -> Option<()> {
        let (link, server_id) = self.asked_of_editor.remove(&id.as_i64()?)?;
        let message = match outcome {
            Ok(result) => wire::success(&server_id, result),
            Err(error) => {
                wire::failure(&server_id, wire::REQUEST_FAILED, error["message"].as_str().unwrap_or_default())
            }
        };
        self.links.send(&self.links.root_of(link)?, &message);
        Some(())
    }

    fn on_server_message(&mut self, link: LinkId, mut message: Outgoing) {
        let params = || serde_json::from_str::<Value>(message.params.as_ref()?.get()).ok();
        match (message.method.as_deref(), message.id.clone()) {
            (None, id) => {
                let Some(pending) = id.and_then(|id| self.asked_of_servers.remove(&id.as_i64()?)) else { return };
                let gathered =
                    pending.gathered.is_some().then(|| serde_json::from_str(message.result.as_ref()?.get()).ok());
                message.id = Some(pending.editor_id.clone());
                return pending.finish(&message, gathered.flatten());
            }
            (Some(_), Some(id)) => {
                self.last_id += 1;
                self.asked_of_editor.insert(self.last_id, (link, id));
                message.id = Some(self.last_id.into());
            }
            (Some(Clean::METHOD), None) => {
                let document = params().and_then(|params| serde_json::from_value(params).ok());
                return document.iter().for_each(|document| self.mirror.mark_clean(document));
            }
            (Some("$/progress"), None) => {
                let params = params().unwrap_or_default();
                self.progress.retain(|(_, token)| *token != params["token"]);
                self.progress.extend((params["value"]["kind"] != "end").then(|| (link, params["token"].clone())));
            }
            (Some(_), None) => {}
        }
        tell_editor(&message);
    }

    fn on_server_lost(&mut self, link: LinkId) {
        let Some(root) = self.links.root_of(link) else { return };
        self.links.forget(&root);
        for (_, token) in self.progress.extract_if(.., |(owner, _)| *owner == link) {
            tell_editor(&wire::call(None, "$/progress", &json!({"token": token, "value": {"kind": "end"}})));
        }
        // At once, so that agents see the unsaved text again. A daemon that is on its way out may take the first try.
        if !self.is_shut_down
            && let Err(refusal) = self.reach(&root).or_else(|_| self.reach(&root))
        {
            warn_editor("window/showMessage", refusal.to_string());
        }
        let lost: Vec<_> = self.asked_of_servers.extract_if(.., |_, pending| pending.root == root).collect();
        for (_, pending) in lost {
            let changed_at = routes::uri_in(&pending.params).and_then(|uri| self.mirror.changed_at(&uri));
            if !pending.may_repeat || self.is_shut_down {
                pending.fail(wire::REQUEST_FAILED, "the server ended during this request");
            } else if changed_at != pending.document_changed_at {
                pending.fail(wire::CONTENT_MODIFIED, "Content modified");
            } else {
                self.ask_server(Pending { may_repeat: false, ..pending });
            }
        }
    }

    fn ask_server(&mut self, pending: Pending) {
        if let Err(refusal) = self.reach(&pending.root) {
            return pending.fail(wire::REQUEST_FAILED, &refusal.to_string());
        }
        self.last_id += 1;
        self.links.send(&pending.root, &wire::call(Some(self.last_id), &pending.method, &pending.params));
        self.asked_of_servers.insert(self.last_id, pending);
    }

    fn root_of(&self, uri: Option<&Url>) -> PathBuf {
        let own = |uri| self.mirror.root_of(uri).map(Path::to_owned).or_else(|| routes::root_of(uri, &self.roots));
        uri.and_then(own).unwrap_or_else(|| self.roots[0].clone())
    }

    fn reach_every_root(&mut self) {
        for root in self.roots.clone() {
            self.reach(&root).unwrap_or_else(|refusal| warn_editor("window/showMessage", refusal.to_string()));
        }
    }

    /// Connects if need be, and brings the new server up to date.
    fn reach(&mut self, root: &Path) -> Result<()> {
        if !self.links.is_open(root) {
            self.links.open(root, &self.initialize)?;
            let initialized = self.is_initialized.then(|| wire::call(None, "initialized", &json!({})));
            for message in self.mirror.replay(root).iter().chain(&initialized).chain(&self.settings) {
                self.links.send(root, message);
            }
        }
        Ok(())
    }
}

impl Pending {
    fn fail(self, code: i64, cause: &str) {
        let failure = wire::failure(&self.editor_id, code, cause);
        self.finish(&failure, None);
    }

    /// `items` is this root's share of a request to every root. One root's failure does not void the others' answers.
    fn finish(self, answer: &impl Serialize, items: Option<Vec<Value>>) {
        let Some(gathered) = self.gathered else { return tell_editor(answer) };
        gathered.borrow_mut().extend(items.into_iter().flatten());
        match Rc::into_inner(gathered).map(RefCell::into_inner) {
            Some(all) if all.is_empty() => tell_editor(answer),
            Some(all) => tell_editor(&wire::success(&self.editor_id, all.into())),
            None => {}
        }
    }
}
