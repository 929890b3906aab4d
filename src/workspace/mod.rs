//! Roots and scope, files, buffers and watching.
//!
//! Invariant: only this folder writes salsa inputs, and only under the `inputs` lock. A write waits for every snapshot
//! to end, so nothing that holds a snapshot may take that lock: inside `Workspace::query`, use only the `Snapshot`.

mod background;
mod buffers;
mod dependencies;
mod disk;
mod fact_cache;
mod freshness;
#[cfg(any(fuzzing, test))]
pub mod fuzz;
mod held_facts;
mod ignores;
mod index;
mod inputs;
mod languages;
mod loader;
mod parse_guard;
mod pool;
mod presence;
mod scope;
mod seen;
pub mod shortage;
mod snapshot;
#[cfg(test)]
pub mod tests;
mod trial;
mod walk;
mod watch;
pub mod worker;

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicU64};

use parking_lot::{Mutex, RwLock};
use serde::Serialize;

pub use buffers::{BufferState, EditorId, Opened, TextChange};
pub use dependencies::Installed;
pub use disk::{MAX_TEXT_BYTES, Unreadable, read_text};
pub use index::Needle;
pub use loader::MAX_PARSED_BYTES;
pub use presence::{Activity, Attached, EditActivity, EditorLink, Finding, Focus, Severity, Unanswered};
pub use scope::Scope;
pub use seen::Seen;
pub use snapshot::{Asker, Document, Snapshot, Unsaved};
pub use trial::Trial;

use crate::base::refusal::Result;
use crate::base::{home, root};
use crate::db::Database;

/// The live model of one work tree.
pub struct Workspace {
    root: PathBuf,
    scope: RwLock<Arc<Scope>>,
    /// Taken before `inputs`, never after.
    freshness: Mutex<freshness::Freshness>,
    inputs: Mutex<inputs::Inputs>,
    loader: Arc<loader::Loader>,
    background: Arc<background::Signals>,
    background_started: AtomicBool,
    /// `shortage::count` as of the last refresh that read everything it needed.
    shortages: AtomicU64,
    seen: Seen,
    dependencies: dependencies::Dependencies,
    is_shared: bool,
}

/// How a workspace is put together. Tests inside this crate have no binary to run as a worker, and no home.
pub struct Parts {
    pub cache_dir: PathBuf,
    pub use_workers: bool,
    /// Whether this is the daemon's, which every client shares.
    pub is_shared: bool,
    pub on_salsa_event: Option<Box<dyn Fn(salsa::Event) + Send + Sync>>,
}

impl Parts {
    fn usual(is_shared: bool) -> Parts {
        Parts { cache_dir: home::cache_dir(), use_workers: true, is_shared, on_salsa_event: None }
    }
}

#[derive(Debug, Serialize)]
pub struct Status {
    pub root: PathBuf,
    pub files: usize,
    /// How many of `files` the background index covers.
    pub indexed: usize,
    pub warm: bool,
    /// How changes on disk are noticed: `watching`, or `checking files` and why.
    pub freshness: String,
    pub editors: usize,
    pub unsaved: Vec<String>,
    /// How many texts this process has had parsed, not counting open buffers.
    pub parses: u64,
    /// Files that could not be parsed or named, with the reason.
    pub problems: Vec<String>,
}

impl Workspace {
    /// Reads the settings and nothing else: the first question walks the tree.
    pub fn open(root: &Path, is_shared: bool) -> Result<Arc<Workspace>> {
        Ok(Workspace::assemble(Scope::load(root)?, Parts::usual(is_shared)))
    }

    pub fn assemble(scope: Scope, parts: Parts) -> Arc<Workspace> {
        let root = scope.root().to_owned();
        let own_cache = parts.cache_dir.join("trees").join(home::key_of(&scope.identity()));
        let loader = Arc::new(loader::Loader::new(&parts.cache_dir, &own_cache, parts.use_workers));
        Arc::new(Workspace {
            freshness: Mutex::new(freshness::Freshness::new(&root)),
            inputs: Mutex::new(inputs::Inputs::new(Database::new(loader.clone(), parts.on_salsa_event))),
            scope: RwLock::new(Arc::new(scope)),
            seen: Seen::new(own_cache.join("seen")),
            dependencies: Default::default(),
            background: Arc::default(),
            shortages: AtomicU64::new(shortage::count()),
            background_started: AtomicBool::new(false),
            is_shared: parts.is_shared,
            loader,
            root,
        })
    }

    pub fn root(&self) -> &Path {
        &self.root
    }

    pub fn is_shared(&self) -> bool {
        self.is_shared
    }

    pub fn scope(&self) -> Arc<Scope> {
        self.scope.read().clone()
    }

    /// Texts that were shown to a caller, by digest.
    pub fn seen(&self) -> &Seen {
        &self.seen
    }

    /// Why this root is not crawled, if it is not.
    pub fn uncrawled_reason(&self) -> Option<String> {
        root::is_too_wide(&self.root).then(|| {
            format!(
                "{} holds far more than a project, so it is not indexed: start in a project's folder. \
                 Files can still be read by name",
                self.root.display()
            )
        })
    }

    pub fn status(&self) -> Result<Status> {
        self.refresh()?;
        let (freshness, mut problems) = {
            let freshness = self.freshness.lock();
            (
                freshness.describe(),
                freshness.unnamed().map(|name| format!("{name}: its name is not UTF-8")).collect::<Vec<_>>(),
            )
        };
        problems.extend(self.loader.index.problems());
        problems.extend(self.uncrawled_reason());
        let (indexed, files) = self.loader.index.coverage();
        let inputs = self.inputs.lock();
        Ok(Status {
            root: self.root.clone(),
            files,
            indexed,
            warm: indexed == files,
            freshness,
            editors: inputs.editors.len(),
            unsaved: inputs.unsaved.keys().map(ToString::to_string).collect(),
            parses: self.loader.parses(),
            problems,
        })
    }
}

impl Drop for Workspace {
    fn drop(&mut self) {
        self.background.stop();
    }
}
