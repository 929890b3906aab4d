//! A small editor that drives `parsimon lsp`. It keeps buffers, and applies a server's edits to them as editors do.

use std::collections::HashMap;
use std::io::{BufRead, BufReader, Read, Write};
use std::path::{Path, PathBuf};
use std::process::{Child, ChildStdin, Command, Stdio};
use std::sync::mpsc::{Receiver, Sender, channel};
use std::sync::{Arc, Mutex, MutexGuard};
use std::time::{Duration, Instant};

use lsp_types::Url;
use serde_json::{Value, json};

use super::Sandbox;

const PATIENCE: Duration = Duration::from_secs(60);

pub struct Lsp {
    child: Child,
    root: PathBuf,
    shared: Arc<Mutex<Shared>>,
    inbox: Receiver<Value>,
    /// Messages that arrived while another was awaited.
    unread: Vec<Value>,
    last_id: u64,
    /// The server's.
    pub capabilities: Value,
}

/// What the editor does when asked to apply an edit.
#[derive(Clone, Copy, Default, PartialEq)]
pub enum OnEdit {
    #[default]
    Apply,
    Refuse,
    Disconnect,
}

struct Shared {
    stdin: Option<ChildStdin>,
    /// The version and text of each URI.
    buffers: HashMap<String, (i64, String)>,
    on_edit: OnEdit,
}

impl Lsp {
    /// Initialised, with the sandbox's project as its folder.
    pub fn start(sandbox: &Sandbox) -> Lsp {
        Lsp::start_with(sandbox, json!({}))
    }

    /// `overrides` replace fields of `initialize`, each named by a JSON pointer.
    pub fn start_with(sandbox: &Sandbox, overrides: Value) -> Lsp {
        let mut lsp = Lsp::spawn(sandbox.command(&["lsp"]), &sandbox.root);
        lsp.initialize(overrides);
        lsp
    }

    pub fn spawn(mut command: Command, root: &Path) -> Lsp {
        let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        let shared = Shared { stdin: child.stdin.take(), buffers: HashMap::new(), on_edit: OnEdit::Apply };
        let (shared, (sender, inbox)) = (Arc::new(Mutex::new(shared)), channel());
        let (stdout, for_reader) = (BufReader::new(child.stdout.take().unwrap()), shared.clone());
        std::thread::spawn(move || listen(stdout, &for_reader, &sender));
        Lsp { child, root: root.to_owned(), shared, inbox, unread: Vec::new(), last_id: 0, capabilities: Value::Null }
    }

    pub fn initialize(&mut self, overrides: Value) {
        let mut params = json!({
            "clientInfo": {"name": "test editor"},
            "workspaceFolders": [{"uri": Url::from_file_path(&self.root).unwrap(), "name": "project"}],
            "capabilities": {
                "window": {"workDoneProgress": true, "showDocument": {"support": true}},
                "workspace": {"applyEdit": true, "workspaceEdit": {"documentChanges": true}},
                "textDocument": {"documentSymbol": {"hierarchicalDocumentSymbolSupport": true}},
            },
        });
        for (pointer, value) in overrides.as_object().unwrap() {
            *pointer.split('/').skip(1).fold(&mut params, |object, key| &mut object[key]) = value.clone();
        }
        self.capabilities = self.request("initialize", params)["capabilities"].take();
        self.notify("initialized", json!({}));
    }

    fn shared(&self) -> MutexGuard<'_, Shared> {
        self.shared.lock().unwrap()
    }

    /// A path relative to the project, an absolute one, or an `untitled:` URI.
    pub fn pid(&self) -> u32 {
        self.child.id()
    }

    pub fn uri(&self, path: &str) -> String {
        if path.starts_with("untitled:") {
            path.into()
        } else {
            Url::from_file_path(self.root.join(path)).unwrap().into()
        }
    }

    pub fn send_bytes(&self, bytes: &[u8]) {
        self.shared().send_bytes(bytes);
    }

    pub fn notify(&self, method: &str, params: Value) {
        self.shared().send(json!({"method": method, "params": params}));
    }

    /// Sends a request, and returns its id.
    pub fn begin(&mut self, method: &str, params: Value) -> u64 {
        self.last_id += 1;
        self.shared().send(json!({"id": self.last_id, "method": method, "params": params}));
        self.last_id
    }

    #[track_caller]
    pub fn response(&mut self, id: u64) -> Value {
        self.wait_for(|message| message["id"] == id && message["method"].is_null())
    }

    /// The result of a request that must succeed.
    #[track_caller]
    pub fn request(&mut self, method: &str, params: Value) -> Value {
        let id = self.begin(method, params);
        let mut response = self.response(id);
        assert!(response.get("result").is_some(), "{method}: {response}");
        response["result"].take()
    }

    /// A `textDocument/` request about a whole file.
    #[track_caller]
    pub fn ask(&mut self, method: &str, path: &str) -> Value {
        self.request(&format!("textDocument/{method}"), json!({"textDocument": {"uri": self.uri(path)}}))
    }

    /// A `textDocument/` request at a place. See `at`.
    #[track_caller]
    pub fn ask_at(&mut self, method: &str, path: &str, marked: &str) -> Value {
        self.request(&format!("textDocument/{method}"), self.at(path, marked))
    }

    /// The document and position of the `$0` in `marked`, or of its start. It must be a piece of the open buffer.
    #[track_caller]
    pub fn at(&self, path: &str, marked: &str) -> Value {
        let text = self.text(path);
        let offset = text.find(&marked.replace("$0", "")).expect(marked) + marked.find("$0").unwrap_or(0);
        json!({"textDocument": {"uri": self.uri(path)}, "position": position(&text, offset)})
    }

    /// Takes the first message, earlier ones included, that `wanted` accepts.
    #[track_caller]
    pub fn wait_for(&mut self, wanted: impl Fn(&Value) -> bool) -> Value {
        if let Some(index) = self.unread.iter().position(&wanted) {
            return self.unread.remove(index);
        }
        let deadline = Instant::now() + PATIENCE;
        loop {
            match self.inbox.recv_timeout(deadline.saturating_duration_since(Instant::now())) {
                Ok(message) if wanted(&message) => return message,
                Ok(message) => self.unread.push(message),
                Err(error) => {
                    panic!("{error}; the last to come: {:?}", self.unread.iter().rev().take(8).collect::<Vec<_>>())
                }
            }
        }
    }

    pub fn wait_for_index(&mut self) {
        self.wait_for(|message| message["method"] == "$/progress" && message["params"]["value"]["kind"] == "end");
    }

    /// The next diagnostics that are pushed for the buffer's present version.
    #[track_caller]
    pub fn diagnostics(&mut self, path: &str) -> Vec<Value> {
        let uri = self.uri(path);
        let version = self.shared().buffers[&uri].0;
        let is_wanted = |message: &Value| {
            message["method"] == "textDocument/publishDiagnostics"
                && message["params"]["uri"] == uri
                && message["params"]["version"] == version
        };
        self.wait_for(is_wanted)["params"]["diagnostics"].as_array().unwrap().clone()
    }

    pub fn open(&mut self, path: &str) {
        self.open_as(path, "", &std::fs::read_to_string(self.root.join(path)).unwrap());
    }

    pub fn open_as(&mut self, path: &str, language: &str, text: &str) {
        let uri = self.uri(path);
        self.shared().buffers.insert(uri.clone(), (1, text.into()));
        let item = json!({"uri": uri, "languageId": language, "version": 1, "text": text});
        self.notify("textDocument/didOpen", json!({"textDocument": item}));
        self.sync(path);
    }

    pub fn text(&self, path: &str) -> String {
        self.shared().buffers[&self.uri(path)].1.clone()
    }

    /// Types `new` over the first `old`, and does not wait for the server.
    #[track_caller]
    pub fn type_over(&self, path: &str, old: &str, new: &str) {
        let (uri, mut shared) = (self.uri(path), self.shared());
        let text = &shared.buffers[&uri].1;
        let start = text.find(old).expect(old);
        let kept = if new.starts_with(old) { old.len() } else { 0 };
        let range = json!({"start": position(text, start + kept), "end": position(text, start + old.len())});
        shared.change(&uri, vec![json!({"range": range, "text": new[kept..]})]);
    }

    /// As `type_over`, and returns once the server has the change.
    #[track_caller]
    pub fn replace(&mut self, path: &str, old: &str, new: &str) {
        self.type_over(path, old, new);
        self.sync(path);
    }

    pub fn save(&mut self, path: &str) {
        std::fs::write(self.root.join(path), self.text(path)).unwrap();
        self.notify("textDocument/didSave", json!({"textDocument": {"uri": self.uri(path)}}));
        self.sync(path);
    }

    pub fn close(&mut self, path: &str) {
        self.shared().buffers.remove(&self.uri(path));
        self.notify("textDocument/didClose", json!({"textDocument": {"uri": self.uri(path)}}));
        self.sync(path);
    }

    /// Returns once the server of this file has handled all that was sent.
    pub fn sync(&mut self, path: &str) {
        let id = self.begin("textDocument/foldingRange", json!({"textDocument": {"uri": self.uri(path)}}));
        self.response(id);
    }

    pub fn on_edit(&self, behaviour: OnEdit) {
        self.shared().on_edit = behaviour;
    }

    /// Waits for the server to end, having closed its stdin if `hang_up`.
    pub fn exit_status(&mut self, hang_up: bool) -> Option<i32> {
        self.shared().stdin.take_if(|_| hang_up);
        self.child.wait().unwrap().code()
    }
}

impl Drop for Lsp {
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}

impl Shared {
    fn send_bytes(&mut self, bytes: &[u8]) {
        let _ = self.stdin.as_mut().map(|stdin| stdin.write_all(bytes));
    }

    fn send(&mut self, mut message: Value) {
        message["jsonrpc"] = "2.0".into();
        let body = message.to_string();
        self.send_bytes(format!("Content-Length: {}\r\n\r\n{body}", body.len()).as_bytes());
    }

    fn change(&mut self, uri: &str, changes: Vec<Value>) {
        let (version, text) = self.buffers.get_mut(uri).unwrap();
        for change in &changes {
            let [start, end] = ["start", "end"].map(|side| offset(text, &change["range"][side]));
            text.replace_range(start..end, change["text"].as_str().unwrap());
        }
        *version += 1;
        let params = json!({"textDocument": {"uri": uri, "version": version}, "contentChanges": changes});
        self.send(json!({"method": "textDocument/didChange", "params": params}));
    }

    /// All or nothing, and only to the versions named.
    fn apply(&mut self, edit: &Value) -> bool {
        let documents = edit["documentChanges"].as_array().unwrap();
        let uri = |document: &Value| document["textDocument"]["uri"].as_str().unwrap().to_owned();
        let is_current = |document: &Value| {
            self.buffers.get(&uri(document)).is_some_and(|(version, _)| document["textDocument"]["version"] == *version)
        };
        if self.on_edit != OnEdit::Apply || !documents.iter().all(is_current) {
            self.stdin.take_if(|_| self.on_edit == OnEdit::Disconnect);
            return false;
        }
        for document in documents {
            let edits = document["edits"].as_array().unwrap().iter().rev();
            self.change(
                &uri(document),
                edits.map(|edit| json!({"range": edit["range"], "text": edit["newText"]})).collect(),
            );
        }
        true
    }
}

fn listen(mut stdout: impl BufRead, shared: &Mutex<Shared>, inbox: &Sender<Value>) -> Option<()> {
    loop {
        let mut header = String::new();
        stdout.read_line(&mut header).ok()?;
        let length: u64 = header.strip_prefix("Content-Length: ")?.trim().parse().ok()?;
        let mut body = String::new();
        stdout.by_ref().take(length + 2).read_to_string(&mut body).ok()?;
        let message: Value = serde_json::from_str(&body).ok()?;
        if let (Some(method), Some(id)) = (message["method"].as_str(), message.get("id")) {
            let mut shared = shared.lock().ok()?;
            let result = match method {
                "workspace/applyEdit" => json!({"applied": shared.apply(&message["params"]["edit"])}),
                "window/showDocument" => json!({"success": true}),
                _ => Value::Null,
            };
            shared.send(json!({"id": id, "result": result}));
        }
        inbox.send(message).ok()?;
    }
}

fn position(text: &str, offset: usize) -> Value {
    let line = text[..offset].rsplit('\n').next().unwrap();
    json!({"line": text[..offset].matches('\n').count(), "character": line.encode_utf16().count()})
}

fn offset(text: &str, position: &Value) -> usize {
    let [line, character] = ["line", "character"].map(|key| position[key].as_u64().unwrap() as usize);
    let start: usize = text.split_inclusive('\n').take(line).map(str::len).sum();
    start + String::from_utf16(&text[start..].encode_utf16().take(character).collect::<Vec<_>>()).unwrap().len()
}
