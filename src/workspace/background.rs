//! The thread that watches, indexes and evicts. It waits for questions to finish, and sleeps when there is no change.

use std::sync::atomic::Ordering;
use std::sync::{Arc, Weak};
use std::time::{Duration, Instant};

use parking_lot::{Condvar, Mutex};

use super::index::Pace;
use super::{Workspace, disk};
use crate::base::{STACK_BYTES, process};

/// The client that started the daemon is about to ask its first question.
const HEAD_START: Duration = Duration::from_millis(100);

/// Changes come in bursts.
const SETTLE: Duration = Duration::from_millis(250);

/// Questions without a pause must not keep the index cold, since a warm one is what makes them quick.
const MAX_YIELD: Duration = Duration::from_millis(200);

const EVICT_AFTER: Duration = Duration::from_secs(2);
const PROGRESS_EVERY: Duration = Duration::from_millis(100);
const UNUSED_TREE_DAYS: u64 = 30;

#[derive(Default)]
struct State {
    changed: bool,
    stopped: bool,
    questions: usize,
    asked_since_eviction: bool,
    /// Callers waiting for the index, for whom it neither settles nor yields.
    waiting: usize,
    watch_tried: bool,
    /// Files that are done, but whose segments are not.
    done_in_batch: usize,
    yielded: Duration,
}

#[derive(Default)]
pub struct Signals {
    state: Mutex<State>,
    /// For the background threads.
    wake: Condvar,
    /// For callers of `wait_for_index`.
    advanced: Condvar,
}

pub struct Busy<'a>(&'a Signals);

impl Signals {
    pub fn wake(&self) {
        if !std::mem::replace(&mut self.state.lock().changed, true) {
            self.wake.notify_all();
        }
    }

    pub fn stop(&self) {
        self.state.lock().stopped = true;
        self.wake.notify_all();
    }

    /// Marks a question as running.
    pub fn busy(&self) -> Busy<'_> {
        let mut state = self.state.lock();
        state.questions += 1;
        if !std::mem::replace(&mut state.asked_since_eviction, true) {
            self.wake.notify_all();
        }
        Busy(self)
    }

    fn pause(&self, duration: Duration) {
        self.wake.wait_while_for(&mut self.state.lock(), |state| state.waiting == 0 && !state.stopped, duration);
    }

    /// Returns whether to go on.
    fn yield_to_questions(&self) -> bool {
        let mut state = self.state.lock();
        while state.questions > 0 && state.waiting == 0 && state.yielded < MAX_YIELD && !state.stopped {
            let started = Instant::now();
            self.wake.wait_for(&mut state, Duration::from_millis(5));
            state.yielded += started.elapsed();
        }
        if state.questions == 0 {
            state.yielded = state.yielded.saturating_sub(Duration::from_millis(1));
        }
        !state.stopped
    }
}

impl Pace for Signals {
    fn before_file(&self) -> bool {
        self.state.lock().done_in_batch += 1;
        self.yield_to_questions()
    }

    fn is_awaited(&self) -> bool {
        self.state.lock().waiting > 0
    }

    fn covered(&self, files: usize) {
        self.state.lock().done_in_batch -= files;
        self.advanced.notify_all();
    }
}

impl Drop for Busy<'_> {
    fn drop(&mut self) {
        self.0.state.lock().questions -= 1;
    }
}

impl Workspace {
    /// Starts watching and indexing. A process that answers one question and exits is better off without.
    pub fn start_background(self: &Arc<Self>) {
        if self.background_started.swap(true, Ordering::Relaxed) {
            return;
        }
        let (workspace, signals) = (Arc::downgrade(self), self.background.clone());
        let started = std::thread::Builder::new().name("background".into()).spawn(move || run(&workspace, &signals));
        self.background_started.store(started.is_ok(), Ordering::Relaxed);
    }

    /// Waits until the index covers everything, or with `code_only` enough for `Snapshot::is_warm`. `keep_waiting` is
    /// told how many files are done and how many there are. Returns whether the wait was seen through.
    pub fn wait_for_index(self: &Arc<Self>, code_only: bool, keep_waiting: &dyn Fn(usize, usize) -> bool) -> bool {
        let (index, signals) = (&self.loader.index, &self.background);
        if code_only && index.is_warm() {
            return true;
        }
        self.start_background();
        let mut state = signals.state.lock();
        (state.waiting, state.changed) = (state.waiting + 1, true);
        signals.wake.notify_all();
        let finished = loop {
            let (covered, total) = index.coverage();
            if if code_only { index.is_warm() } else { covered == total && state.watch_tried } {
                break true;
            }
            let done = (covered + state.done_in_batch).min(total);
            let watch_tried = state.watch_tried;
            if !parking_lot::MutexGuard::unlocked(&mut state, || keep_waiting(done, total)) {
                break false;
            }
            if index.coverage() == (covered, total) && state.watch_tried == watch_tried {
                signals.advanced.wait_for(&mut state, PROGRESS_EVERY);
            }
        };
        state.waiting -= 1;
        finished
    }

    /// Indexes on a thread of its own, since a lowered priority cannot be raised again, and this one takes locks.
    fn index_at_low_priority(&self) {
        let (covered, total) = self.loader.index.coverage();
        if covered < total {
            std::thread::scope(|scope| {
                let thread = std::thread::Builder::new().name("index".into()).stack_size(STACK_BYTES);
                let _ = thread.spawn_scoped(scope, || {
                    process::lower_priority();
                    self.loader.index.cover_all(&self.loader.source, &*self.background);
                });
            });
            process::release_freed_memory();
        }
    }

    fn prune_caches(&self) {
        let Some(own_cache) = self.loader.index.folder().parent() else { return };
        self.loader.source.cache.renew(&own_cache.join("renewed"), || self.loader.index.keys());
        self.loader.source.cache.prune();
        self.loader.source.sketches.prune();
        self.loader.index.prune();
        self.seen.prune();
        disk::touch(own_cache);
        own_cache.parent().inspect(|trees| disk::remove_older_than(trees, UNUSED_TREE_DAYS));
    }
}

fn run(workspace: &Weak<Workspace>, signals: &Signals) -> Option<()> {
    signals.pause(HEAD_START);
    signals.yield_to_questions();
    workspace.upgrade()?.start_watching();
    signals.state.lock().watch_tried = true;
    signals.advanced.notify_all();
    workspace.upgrade()?.index_at_low_priority();
    workspace.upgrade()?.prune_caches();
    loop {
        let mut state = signals.state.lock();
        signals.wake.wait_while(&mut state, |state| !state.changed && !state.asked_since_eviction && !state.stopped);
        signals.wake.wait_while_for(&mut state, |state| !state.changed && !state.stopped, EVICT_AFTER);
        if state.stopped {
            return None;
        }
        if state.changed {
            drop(state);
            signals.pause(SETTLE);
            signals.state.lock().changed = false;
            let workspace = workspace.upgrade()?;
            if workspace.is_watching() {
                let _ = workspace.refresh();
            }
            workspace.index_at_low_priority();
        } else if state.questions == 0 {
            state.asked_since_eviction = false;
            drop(state);
            // Salsa evicts only at a write, and a daemon may do nothing but read for hours.
            workspace.upgrade()?.evict();
        }
    }
}
