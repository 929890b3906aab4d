//! Which root a message is about.

use std::path::{Path, PathBuf};

use lsp_types::Url;
use serde_json::Value;

use crate::base::platform;
use crate::base::refusal::Result;
use crate::base::root;
use crate::lsp::uris;

/// Where the protocol, and our own `data` and commands, name a document.
const URI_PLACES: &[&str] = &["/textDocument/uri", "/item/uri", "/uri", "/data/uri", "/arguments/0/uri"];

pub fn uri_in(params: &Value) -> Option<Url> {
    URI_PLACES.iter().find_map(|place| params.pointer(place)?.as_str()?.parse().ok())
}

/// The roots of the editor's folders, else that of the launch folder. Never empty.
pub fn roots_of(folders: &[PathBuf]) -> Result<Vec<PathBuf>> {
    let mut roots = Vec::new();
    for root in folders.iter().filter_map(|folder| root::find(folder).ok()) {
        if !roots.contains(&root) {
            roots.push(root);
        }
    }
    Ok(if roots.is_empty() { vec![root::current()?] } else { roots })
}

/// The root where an agent that works on this document would be. `None` for a document that belongs to none.
pub fn root_of(uri: &Url, roots: &[PathBuf]) -> Option<PathBuf> {
    let file = uris::file_path(uri)?;
    let real = file.ancestors().find_map(|part| platform::canonical(part).ok())?;
    let folder = if real.is_dir() { &real } else { real.parent()? };
    let holder = roots.iter().filter(|root| folder.starts_with(root)).max_by_key(|root| root.as_os_str().len());
    let work_tree = root::find(folder).ok().filter(|found| found.join(".git").exists());
    match (holder, work_tree) {
        // A root indexes the repositories and submodules inside it, but not worktrees.
        (Some(holder), Some(tree)) if !root::is_too_wide(holder) && !is_linked_worktree(&tree) => Some(holder.clone()),
        (holder, tree) => tree.or(holder.cloned()),
    }
}

fn is_linked_worktree(tree: &Path) -> bool {
    root::own_git_dir(tree).join("commondir").exists()
}
