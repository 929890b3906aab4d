//! Bringing the inputs up to date with the disk, which every question does first.

use std::collections::{BTreeSet, HashMap};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::Ordering;

use super::watch::{Changes, Watch};
use super::{Scope, Workspace, disk, shortage, walk};
use crate::base::path::RelPath;
use crate::base::refusal::Result;
use crate::base::{home, root, settings};
use crate::db::{Origin, Stamp, Stored};

pub struct Freshness {
    /// The error is the reason why every question walks the tree instead.
    watch: std::result::Result<Arc<Watch>, String>,
    watch_tried: bool,
    /// Files that decide what is in scope but may lie outside the watched folders.
    rule_files: Vec<PathBuf>,
    rule_stamps: Vec<Option<Stamp>>,
    root_inode: Option<u64>,
    /// Files whose stamps prove nothing, so that the next walk takes them as changed.
    suspect: BTreeSet<RelPath>,
    has_walked: bool,
    unnamed: Vec<PathBuf>,
}

impl Freshness {
    pub fn new(root: &Path) -> Freshness {
        let mut rule_files = vec![root.join(settings::PROJECT_FILE), home::config_file()];
        rule_files.extend(root::common_git_dir(root).map(|git| git.join("info/exclude")));
        Freshness {
            watch: Err("the watcher has not started".into()),
            watch_tried: false,
            rule_stamps: rule_files.iter().map(|path| disk::stamp_at(path)).collect(),
            rule_files,
            root_inode: disk::stamp_at(root).map(|stamp| stamp.inode),
            suspect: BTreeSet::new(),
            has_walked: false,
            unnamed: Vec::new(),
        }
    }

    /// Without a watch, only the stamp tells of the next write, and a recent one may not.
    fn suspect_if_racy(&mut self, path: &RelPath, stamp: Stamp, seen_ns: i64) {
        if self.watch.is_err() && disk::is_racy(stamp, seen_ns) {
            self.suspect.insert(path.clone());
        }
    }

    pub fn describe(&self) -> String {
        self.watch.as_ref().map_or_else(|reason| format!("checking files: {reason}"), |_| "watching".into())
    }

    pub fn unnamed(&self) -> impl Iterator<Item = std::path::Display<'_>> {
        self.unnamed.iter().map(|path| path.display())
    }
}

impl Workspace {
    /// Makes every write that has finished visible to the questions that follow.
    pub fn refresh(&self) -> Result<()> {
        let mut freshness = self.freshness.lock();
        let (shortages, was_short) = (shortage::count(), self.is_short());
        if was_short {
            let known: Vec<RelPath> = self.inputs.lock().stamps_within("").map(|(path, _)| path).collect();
            freshness.suspect.extend(known);
        }
        if self.loader.index.drop_damaged() {
            self.background.wake();
        }
        let rules_changed = self.reload_rules(&mut freshness)? || was_short;
        if self.background_started.load(Ordering::Relaxed) && !std::mem::replace(&mut freshness.watch_tried, true) {
            // The walk sets the watches as it goes, so one walk serves both.
            freshness.watch = self.open_watch();
            self.update_by_walking(&mut freshness, None);
            return Ok(());
        }
        let watch = freshness.watch.clone().ok();
        match watch.as_ref().map(|watch| watch.changes()) {
            Some(Changes::At(paths)) if !rules_changed => self.update_at(&mut freshness, paths),
            Some(changes) => {
                if let Changes::At(paths) = changes {
                    freshness.suspect.extend(paths.iter().filter_map(|path| RelPath::under(&self.root, path)));
                }
                // A folder may have been replaced unheard, and its watch would still be on the old one.
                watch.inspect(|watch| watch.forget(&self.root));
                self.update_by_walking(&mut freshness, None);
            }
            None => self.update_by_walking(&mut freshness, None),
        }
        self.shortages.store(shortages, Ordering::SeqCst);
        Ok(())
    }

    /// Whether a read has failed for want of descriptors since the last refresh began.
    pub(super) fn is_short(&self) -> bool {
        self.shortages.load(Ordering::SeqCst) != shortage::count()
    }

    /// Takes a file as changed whatever its stamp says.
    pub(super) fn distrust(&self, path: PathBuf) {
        self.update_at(&mut self.freshness.lock(), BTreeSet::from([path]));
    }

    pub(super) fn is_watching(&self) -> bool {
        self.freshness.lock().watch.is_ok()
    }

    /// Unless a question has done so already.
    pub(super) fn start_watching(&self) {
        if !self.freshness.lock().watch_tried {
            let _ = self.refresh();
        }
    }

    fn open_watch(&self) -> std::result::Result<Arc<Watch>, String> {
        let signals = self.background.clone();
        match (self.scope().settings().watch, self.uncrawled_reason()) {
            (false, _) => Err("the setting `watch` is off".into()),
            (_, Some(_)) => Err("this root is not crawled".into()),
            _ => Watch::new(&self.root, move || signals.wake()).map(Arc::new),
        }
    }

    /// Returns whether the rules of scope, or the root folder itself, are other than before.
    fn reload_rules(&self, freshness: &mut Freshness) -> Result<bool> {
        let stamps: Vec<_> = freshness.rule_files.iter().map(|path| disk::stamp_at(path)).collect();
        let root_inode = disk::stamp_at(&self.root).map(|stamp| stamp.inode);
        if (stamps == freshness.rule_stamps && root_inode == freshness.root_inode) || self.scope().is_dependency() {
            return Ok(false);
        }
        let scope = Arc::new(Scope::load(&self.root)?);
        let earlier = std::mem::replace(&mut *self.scope.write(), scope.clone());
        if earlier.settings().languages != scope.settings().languages {
            let inputs = self.inputs.lock();
            let paths = inputs.stamps_within(&RelPath::default()).map(|(path, _)| path).collect::<Vec<_>>();
            freshness.suspect.extend(paths.into_iter().filter(|path| earlier.guess(path) != scope.guess(path)));
        }
        (freshness.rule_stamps, freshness.root_inode) = (stamps, root_inode);
        self.inputs.lock().update_agents_view(&self.scope());
        Ok(true)
    }

    /// A known file costs one `stat`. Anything else may be new, ignored or a folder, which takes a walk to tell.
    fn update_at(&self, freshness: &mut Freshness, paths: BTreeSet<PathBuf>) {
        if paths.is_empty() {
            return;
        }
        let (mut rewritten, mut to_walk, started_ns) = (Vec::new(), BTreeSet::new(), disk::now_ns());
        for path in paths {
            if path.file_name().is_some_and(|name| walk::DECIDING_NAMES.iter().any(|rule| name == *rule)) {
                to_walk.extend(path.parent().map(Path::to_owned));
            }
            let known = RelPath::under(&self.root, &path).filter(|path| self.inputs.lock().stamp(path).is_some());
            match (known, path.symlink_metadata()) {
                (Some(known), Ok(metadata)) if metadata.is_file() => {
                    let stamp = disk::stamp_of(&metadata);
                    freshness.suspect_if_racy(&known, stamp, started_ns);
                    rewritten.push((known.clone(), Some(self.stored(&known, stamp))));
                }
                (_, now) => {
                    freshness.watch.iter().for_each(|watch| watch.forget(&path));
                    // Every atomic save leaves word of a file that came and went.
                    let held_nothing = |it: RelPath| self.inputs.lock().stamps_within(&it).next().is_none();
                    let is_gone = now.is_err_and(|error| error.kind() == std::io::ErrorKind::NotFound);
                    if !(is_gone && RelPath::under(&self.root, &path).is_some_and(held_nothing)) {
                        to_walk.insert(path);
                    }
                }
            }
        }
        self.apply(rewritten);
        if !to_walk.is_empty() {
            self.update_by_walking(freshness, Some(to_walk));
        }
    }

    fn update_by_walking(&self, freshness: &mut Freshness, only: Option<BTreeSet<PathBuf>>) {
        let walked: Vec<RelPath> = match &only {
            Some(paths) => paths.iter().filter_map(|path| RelPath::under(&self.root, path)).collect(),
            None => vec![RelPath::default()],
        };
        let (is_whole, started_ns, watch) = (only.is_none(), disk::now_ns(), freshness.watch.clone().ok());
        let listing =
            walk::list(&self.scope(), only, Arc::new(move |folder| watch.iter().for_each(|watch| watch.add(folder))));
        if let Some(reason) = freshness.watch.as_ref().ok().and_then(|watch| watch.failure()) {
            freshness.watch = Err(reason);
        }

        let mut unlisted: HashMap<RelPath, Stamp> = {
            let inputs = self.inputs.lock();
            walked.iter().flat_map(|folder| inputs.stamps_within(folder)).collect()
        };
        let mut changes = Vec::new();
        for (path, stamp) in listing.files {
            let was_suspect = freshness.suspect.remove(&path);
            freshness.suspect_if_racy(&path, stamp, started_ns);
            if unlisted.remove(&path) != Some(stamp) || was_suspect {
                changes.push((path.clone(), Some(self.stored(&path, stamp))));
            }
        }
        for path in unlisted.into_keys() {
            freshness.suspect.remove(&path);
            changes.push((path, None));
        }
        let is_first = is_whole && !std::mem::replace(&mut freshness.has_walked, true);
        if is_whole {
            freshness.unnamed = listing.unnamed;
        }
        self.apply(changes);
        if is_first {
            self.loader.index.load_saved();
        }
    }

    fn stored(&self, path: &RelPath, stamp: Stamp) -> Arc<Stored> {
        let origin = Origin::Disk { path: self.root.join(path.as_str()), stamp };
        Stored::new(origin, self.scope().guess(path))
    }

    fn apply(&self, changes: Vec<(RelPath, Option<Arc<Stored>>)>) {
        if changes.is_empty() {
            return;
        }
        // Under one lock, so that no snapshot sees the inputs and the index disagree.
        let mut inputs = self.inputs.lock();
        inputs.set_disk(&changes);
        self.loader.index.set(changes);
        drop(inputs);
        self.background.wake();
    }
}
