//! What failed when a command last ran in a folder. The records lie among the receipts and expire with them.

use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use crate::base::home;
use crate::store::tracking::Tracking;

const VERSION: u32 = 1;

#[derive(Default, Serialize, Deserialize)]
pub struct Run {
    pub failures: Vec<String>,
    /// Whether those are names of tests, and not a compiler's messages.
    pub are_tests: bool,
    /// How many tests ran, if the runner said so.
    #[serde(default)]
    pub ran: Option<u64>,
    #[serde(default)]
    pub skipped: u64,
    /// It stopped before some of its tests or checks.
    #[serde(skip)]
    pub is_cut_short: bool,
}

#[derive(Serialize, Deserialize)]
struct Stored {
    version: u32,
    #[serde(flatten)]
    run: Run,
}

/// Named by a hash, so the command and any token in it are not stored.
fn path(folder: &Path, command: &str) -> PathBuf {
    super::folder().join(format!("run-{}-{}", home::key_of(folder), &blake3::hash(command.as_bytes()).to_hex()[..16]))
}

/// Records this run and returns the one before it, if that failed. A record that cannot be read or written, or that a
/// newer release wrote, costs only the comparison.
pub fn replace(folder: &Path, command: &str, run: &Run) -> Option<Run> {
    let path = path(folder, command);
    let before = std::fs::read(&path).ok();
    if (before.is_none() && run.failures.is_empty()) || !Tracking::of_user().ok()?.enabled {
        return None;
    }
    let _ = if run.failures.is_empty() {
        std::fs::remove_file(&path)
    } else {
        let run = Run { failures: run.failures.clone(), ..*run };
        home::write_private(&path, &serde_json::to_vec(&Stored { version: VERSION, run }).ok()?)
    };
    serde_json::from_slice::<Stored>(&before?).ok().filter(|stored| stored.version <= VERSION).map(|stored| stored.run)
}
