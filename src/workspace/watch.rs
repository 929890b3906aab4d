//! Hearing of changes on disk, and knowing when everything has been heard.
//!
//! Events arrive late, but one inotify queue keeps their order. So the barrier creates a file in a private folder on
//! the same queue: once that event is back, so is that of every write which finished before.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use notify::{Event, EventKindMask, RecommendedWatcher, RecursiveMode, Watcher as _};
use parking_lot::{Condvar, Mutex};
use tempfile::TempDir;

use crate::base::platform;

const BARRIER_TIMEOUT: Duration = Duration::from_secs(1);

/// Beyond this, walking the tree is cheaper than remembering.
const MAX_REMEMBERED_PATHS: usize = 50_000;

pub enum Changes {
    At(BTreeSet<PathBuf>),
    /// Events were lost.
    Anywhere,
}

#[derive(Default)]
struct Heard {
    paths: BTreeSet<PathBuf>,
    lost: bool,
    last_barrier: u64,
}

struct Watches {
    watcher: RecommendedWatcher,
    folders: BTreeSet<PathBuf>,
    barriers: u64,
    failure: Option<String>,
}

pub struct Watch {
    watches: Mutex<Watches>,
    heard: Arc<(Mutex<Heard>, Condvar)>,
    barrier_folder: TempDir,
}

impl Watch {
    /// The error says why `root` cannot be watched.
    pub fn new(root: &Path, barriers: &Path, on_change: impl Fn() + Send + 'static) -> Result<Watch, String> {
        if !cfg!(target_os = "linux") {
            return Err("this system does not order its change events".into());
        }
        if is_shared_file_system(root) {
            return Err("other machines can write to this file system".into());
        }
        let barrier_folder = platform::create_private_dir(barriers)
            .and_then(|()| TempDir::new_in(barriers))
            .or_else(|_| TempDir::new())
            .map_err(|error| format!("no folder for the barrier: {error}"))?;
        let heard = Arc::new((Mutex::new(Heard::default()), Condvar::new()));
        let handler = {
            let (heard, barrier_folder) = (heard.clone(), barrier_folder.path().to_owned());
            move |event| {
                let changed = record(event, &barrier_folder, &mut heard.0.lock());
                heard.1.notify_all();
                if changed {
                    on_change();
                }
            }
        };
        // Without the mask, our own reads would fill the queue.
        let config = notify::Config::default().with_event_kinds(EventKindMask::CORE).with_follow_symlinks(false);
        let mut watcher = RecommendedWatcher::new(handler, config).map_err(|error| error.to_string())?;
        watcher.watch(barrier_folder.path(), RecursiveMode::NonRecursive).map_err(|error| error.to_string())?;
        let watches = Mutex::new(Watches { watcher, folders: BTreeSet::new(), barriers: 0, failure: None });
        Ok(Watch { watches, heard, barrier_folder })
    }

    /// Folders are watched one by one, so that ignored ones cost nothing.
    pub fn add(&self, folder: &Path) {
        let mut watches = self.watches.lock();
        if watches.failure.is_some() || watches.folders.contains(folder) {
            return;
        }
        match watches.watcher.watch(folder, RecursiveMode::NonRecursive) {
            Ok(()) => drop(watches.folders.insert(folder.to_owned())),
            Err(error) if matches!(error.kind, notify::ErrorKind::MaxFilesWatch) => {
                watches.failure = Some("the system's limit of watches is reached".into());
            }
            // A folder that is gone or closed to us cannot be listed either, and its parent reports its return.
            Err(_) if std::fs::read_dir(folder).is_err() => {}
            Err(error) => watches.failure = Some(error.to_string()),
        }
    }

    /// Drops the watches at and below `path`, which may since have become another folder.
    pub fn forget(&self, path: &Path) {
        let mut watches = self.watches.lock();
        let below = watches.folders.range(path.to_owned()..).take_while(|folder| folder.starts_with(path));
        for folder in below.cloned().collect::<Vec<_>>() {
            let _ = watches.watcher.unwatch(&folder);
            watches.folders.remove(&folder);
        }
    }

    pub fn remove_barrier_folder(&self) {
        let _ = std::fs::remove_dir_all(self.barrier_folder.path());
    }

    /// Why some folder is not watched.
    pub fn failure(&self) -> Option<String> {
        self.watches.lock().failure.clone()
    }

    /// Everything that changed between the last call and the start of this one.
    pub fn changes(&self) -> Result<Changes, String> {
        let barrier = {
            let mut watches = self.watches.lock();
            watches.barriers += 1;
            watches.barriers
        };
        let marker = self.barrier_folder.path().join(barrier.to_string());
        std::fs::File::create(&marker).map_err(|error| format!("the barrier cannot be written: {error}"))?;
        let (heard, arrived) = &*self.heard;
        let mut heard = heard.lock();
        let pending = |heard: &mut Heard| heard.last_barrier < barrier && !heard.lost;
        let timed_out = arrived.wait_while_for(&mut heard, pending, BARRIER_TIMEOUT).timed_out();
        let (paths, lost) = (std::mem::take(&mut heard.paths), std::mem::take(&mut heard.lost));
        drop(heard);
        let _ = std::fs::remove_file(marker);
        Ok(if lost || timed_out { Changes::Anywhere } else { Changes::At(paths) })
    }
}

/// Returns whether the event is about the tree.
fn record(event: notify::Result<Event>, barrier_folder: &Path, heard: &mut Heard) -> bool {
    let event = event.ok().filter(|event| !event.need_rescan() && heard.paths.len() < MAX_REMEMBERED_PATHS);
    let Some(event) = event else {
        heard.paths.clear();
        heard.lost = true;
        return true;
    };
    let mut about_tree = false;
    for path in event.paths {
        if let Ok(name) = path.strip_prefix(barrier_folder) {
            heard.last_barrier = heard.last_barrier.max(name.to_str().and_then(|name| name.parse().ok()).unwrap_or(0));
        } else {
            heard.paths.insert(path);
            about_tree = true;
        }
    }
    about_tree
}

/// inotify hears only of writes made through this kernel.
fn is_shared_file_system(root: &Path) -> bool {
    const SHARED: &[&str] = &["nfs", "nfs4", "cifs", "smb3", "9p", "virtiofs", "vboxsf", "ceph", "fuse.sshfs"];
    let mounts = std::fs::read_to_string("/proc/self/mounts").unwrap_or_default();
    let kinds = mounts.lines().filter_map(|line| {
        let mut fields = line.split(' ').skip(1);
        Some((fields.next()?.replace("\\040", " "), fields.next()?))
    });
    let innermost = kinds.filter(|(point, _)| root.starts_with(point)).max_by_key(|(point, _)| point.len());
    innermost.is_some_and(|(_, kind)| SHARED.contains(&kind))
}
