//! Credits a file once. An agent without parsimon would have read it whole a single time, so coming back to it for
//! another symbol or range is fetching what the first answer left out.

use rustc_hash::FxHashMap;

use crate::store::ledger::{Kind, Native, Record};

/// The ledger knows no conversations, so this much time stands for one.
const WINDOW_SECONDS: i64 = 30 * 60;

/// When each file was last credited. A symbol's target names no path, so a file is also known by its size.
#[derive(Default)]
pub struct FollowUps {
    by_size: FxHashMap<(String, u64), i64>,
    by_path: FxHashMap<(String, String), i64>,
}

impl FollowUps {
    /// Takes records from old to new, and turns each follow-up into a fetch-back.
    pub fn mark(&mut self, record: &mut Record) {
        let Some(held) = record.held.filter(|held| held.native == Native::File) else { return };
        let is_recent = |at: &i64| record.at - at <= WINDOW_SECONDS;
        self.by_size.retain(|_, at| is_recent(at));
        self.by_path.retain(|_, at| is_recent(at));
        let size = (record.project.to_string(), held.bytes);
        let path =
            |target: &str| (record.project.to_string(), target.split([':', '#']).next().unwrap_or(target).to_owned());
        let paths: Vec<_> = record.detail.split(' ').map(path).collect();
        if self.by_size.contains_key(&size) || paths.iter().all(|path| self.by_path.contains_key(path)) {
            (record.kind, record.held) = (Kind::FetchBack, None);
        } else if held.bytes > record.returned_bytes {
            self.by_size.insert(size, record.at);
            self.by_path.extend(paths.into_iter().map(|path| (path, record.at)));
        }
    }
}
