//! The facts that are in memory already, so that a second asker shares them and does not decode them again.

use std::collections::VecDeque;
use std::sync::{Arc, Weak};

use parking_lot::Mutex;
use rustc_hash::FxHashMap;

use super::fact_cache::Key;
use crate::syntax::Facts;

/// An edit asks about its new text three times, and a search about a file's imports just after its uses.
const KEPT_WITHOUT_A_HOLDER: usize = 4;

#[derive(Default)]
pub struct HeldFacts(Mutex<State>);

#[derive(Default)]
struct State {
    anywhere: FxHashMap<Key, Weak<Facts>>,
    latest: VecDeque<Arc<Facts>>,
}

impl HeldFacts {
    pub fn get(&self, key: Key) -> Option<Arc<Facts>> {
        self.0.lock().anywhere.get(&key)?.upgrade()
    }

    /// Returns whether they are new in memory.
    pub fn note(&self, key: Key, facts: &Arc<Facts>) -> bool {
        let State { anywhere, latest } = &mut *self.0.lock();
        if anywhere.get(&key).is_some_and(|held| held.strong_count() > 0) {
            return false;
        }
        if anywhere.len() == anywhere.capacity() {
            anywhere.retain(|_, held| held.strong_count() > 0);
            anywhere.reserve(anywhere.len());
        }
        anywhere.insert(key, Arc::downgrade(facts));
        latest.truncate(KEPT_WITHOUT_A_HOLDER - 1);
        latest.push_front(facts.clone());
        true
    }
}
