//! The front's copy of each open document, from which a new daemon gets it again.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use lsp_types::notification::{
    DidChangeTextDocument, DidCloseTextDocument, DidOpenTextDocument, DidSaveTextDocument, Notification,
};
use lsp_types::{DidChangeTextDocumentParams, DidOpenTextDocumentParams, Url, VersionedTextDocumentIdentifier};
use ropey::Rope;
use serde::Deserialize;
use serde_json::{Value, json};

use super::wire;
use crate::lsp::positions::Unit;

#[derive(Default)]
pub struct Mirror {
    pub unit: Unit,
    documents: BTreeMap<Url, Copy>,
    clock: u64,
}

struct Copy {
    root: PathBuf,
    language_id: String,
    version: i32,
    rope: Rope,
    is_clean: bool,
    changed_at: u64,
}

impl Mirror {
    pub fn root_of(&self, uri: &Url) -> Option<&Path> {
        self.documents.get(uri).map(|copy| copy.root.as_path())
    }

    /// Differs after any change to the document.
    pub fn changed_at(&self, uri: &Url) -> Option<u64> {
        self.documents.get(uri).map(|copy| copy.changed_at)
    }

    /// Follows a notification about the document `uri`, which is on its way to `root`.
    pub fn follow(&mut self, method: &str, params: &Value, uri: &Url, root: &Path) -> serde_json::Result<()> {
        self.clock += 1;
        match (method, self.documents.get_mut(uri)) {
            (DidOpenTextDocument::METHOD, _) => {
                let item = DidOpenTextDocumentParams::deserialize(params)?.text_document;
                let copy = Copy {
                    root: root.to_owned(),
                    language_id: item.language_id,
                    version: item.version,
                    rope: item.text.into(),
                    is_clean: false,
                    changed_at: self.clock,
                };
                self.documents.insert(item.uri, copy);
            }
            (DidChangeTextDocument::METHOD, Some(copy)) => {
                let params = DidChangeTextDocumentParams::deserialize(params)?;
                for event in params.content_changes {
                    let change = self.unit.change_of(&copy.rope, event);
                    let start = copy.rope.byte_to_char(change.bytes.start);
                    copy.rope.remove(start..copy.rope.byte_to_char(change.bytes.end));
                    copy.rope.insert(start, &change.text);
                }
                (copy.version, copy.is_clean, copy.changed_at) = (params.text_document.version, false, self.clock);
            }
            (DidCloseTextDocument::METHOD, _) => drop(self.documents.remove(uri)),
            _ => {}
        }
        Ok(())
    }

    pub fn mark_clean(&mut self, document: &VersionedTextDocumentIdentifier) {
        if let Some(copy) = self.documents.get_mut(&document.uri) {
            copy.is_clean |= copy.version == document.version;
        }
    }

    /// The notifications that restore the documents of `root`, the one edited last at the end. A clean one is also
    /// reported as saved: if its file has changed since, it would pass for unsaved and hide the newer text.
    pub fn replay(&self, root: &Path) -> Vec<Value> {
        let mut documents: Vec<_> = self.documents.iter().filter(|(_, copy)| copy.root == root).collect();
        documents.sort_by_key(|(_, copy)| copy.changed_at);
        let restore = |(uri, copy): (&Url, &Copy)| {
            let text = copy.rope.to_string();
            let item = json!({"uri": uri, "languageId": copy.language_id, "version": copy.version, "text": text});
            let saved = wire::call(None, DidSaveTextDocument::METHOD, &json!({"textDocument": {"uri": uri}}));
            let opened = wire::call(None, DidOpenTextDocument::METHOD, &json!({"textDocument": item}));
            std::iter::once(opened).chain(copy.is_clean.then_some(saved))
        };
        documents.into_iter().flat_map(restore).collect()
    }
}
