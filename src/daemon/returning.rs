//! After a crash, agents' calls wait a moment for the editors to bring their unsaved text back.
//!
//! Each editor's front holds a lock on a file of its own for as long as it lives, so a new daemon can count them.

use std::collections::BTreeMap;
use std::fs::File;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use parking_lot::Mutex;

use crate::base::{home, platform};
use crate::workspace::Workspace;

const PATIENCE: Duration = Duration::from_secs(2);

fn folder_of(root: &Path) -> PathBuf {
    home::state_dir().join("editors").join(home::key_of(root))
}

/// Notes that this process will reconnect to the daemon of `root`.
pub fn promise(root: &Path) {
    static HELD: Mutex<BTreeMap<PathBuf, Option<File>>> = Mutex::new(BTreeMap::new());
    HELD.lock().entry(root.to_owned()).or_insert_with(|| {
        platform::create_private_dir(&folder_of(root)).ok()?;
        let file = File::create(folder_of(root).join(std::process::id().to_string())).ok()?;
        file.try_lock().ok().map(|()| file)
    });
}

pub struct Returning {
    editors: usize,
    deadline: Instant,
}

impl Returning {
    /// Counts the fronts that outlived the last daemon, and clears away the files of the others.
    pub fn to(root: &Path) -> Returning {
        let files = std::fs::read_dir(folder_of(root)).into_iter().flatten().flatten().map(|entry| entry.path());
        let is_held = |path: &PathBuf| {
            File::open(path).is_ok_and(|file| file.try_lock().inspect(|()| drop(std::fs::remove_file(path))).is_err())
        };
        Returning { editors: files.filter(is_held).count(), deadline: Instant::now() + PATIENCE }
    }

    pub fn wait(&self, workspace: &Workspace) {
        while self.editors > 0 && Instant::now() < self.deadline && workspace.editors().len() < self.editors {
            std::thread::sleep(Duration::from_millis(1));
        }
    }
}
