//! What the proxy sent in place of each tool result.
//!
//! Invariant: the text itself is stored, not a way to make it, so no upgrade or setting can change it. The first
//! decision about a result wins, whichever process made it, and none is ever deleted.

use std::path::PathBuf;

use rusqlite::{Connection, OptionalExtension, TransactionBehavior, params};
use rustc_hash::FxHashSet;

use super::sqlite;
use crate::base::home;
use crate::base::refusal::Result;

const MIGRATIONS: &[&str] = &["
    CREATE TABLE decisions (key BLOB PRIMARY KEY, sent TEXT, receipt TEXT, is_final INTEGER NOT NULL);
    CREATE TABLE conversations (key BLOB PRIMARY KEY, seen_at INTEGER NOT NULL) WITHOUT ROWID;
"];

/// A tool call's id and the text of its result. How it is made is part of the stored format.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Key([u8; 16]);

impl Key {
    pub fn of(call_id: &str, text: &str) -> Key {
        let mut hasher = blake3::Hasher::new();
        hasher.update(&(call_id.len() as u64).to_le_bytes()).update(call_id.as_bytes()).update(text.as_bytes());
        let hash = hasher.finalize();
        Key(std::array::from_fn(|at| hash.as_bytes()[at]))
    }
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Decision {
    /// `None` when the result went out as it came.
    pub sent: Option<String>,
    pub receipt: Option<String>,
    /// Not even the policy for long conversations may change it: it already has, or signed thinking follows it.
    pub is_final: bool,
}

pub enum Change {
    /// Takes effect unless there is a decision already.
    Decide(Decision),
    /// Takes effect unless the decision is final.
    Replace(Decision),
    Seal,
}

pub struct Decisions {
    connection: Connection,
    path: PathBuf,
    /// Results that went out as they came because their decisions could not be written.
    unsaved: FxHashSet<Key>,
}

impl Decisions {
    pub fn open() -> Result<Decisions> {
        let path = home::state_dir().join("proxy/decisions.db");
        let connection = sqlite::open(&path, MIGRATIONS)?;
        // A commit then survives any end of the process, and no request waits for the disk.
        connection.pragma_update(None, "synchronous", "NORMAL").map_err(|error| sqlite::failure(&path, error))?;
        Ok(Decisions { connection, path, unsaved: FxHashSet::default() })
    }

    pub fn look_up(&mut self, keys: &[Key]) -> Result<Vec<Option<Decision>>> {
        let failed = |error| sqlite::failure(&self.path, error);
        let transaction = self.connection.transaction().map_err(failed)?;
        let unsaved = |key| self.unsaved.contains(key).then(|| Decision { is_final: true, ..Decision::default() });
        keys.iter().map(|key| Ok(get(&transaction, key).map_err(failed)?.or_else(|| unsaved(key)))).collect()
    }

    /// When the conversation whose first result has this key last came through, in seconds since 1970.
    pub fn last_seen(&self, conversation: Key) -> Option<i64> {
        let query = "SELECT seen_at FROM conversations WHERE key = ?";
        self.connection.query_row(query, [conversation.0], |row| row.get(0)).ok()
    }

    /// Applies all the changes or none, and returns the decision that then stands for each.
    pub fn apply(&mut self, changes: &[(Key, Change)], conversation: Key, now: i64) -> Result<Vec<Option<Decision>>> {
        let mut write = || {
            let transaction = self.connection.transaction_with_behavior(TransactionBehavior::Immediate)?;
            let mut visit = transaction.prepare_cached("INSERT OR REPLACE INTO conversations VALUES (?, ?)")?;
            visit.execute(params![conversation.0, now])?;
            drop(visit);
            changes.iter().try_for_each(|(key, change)| put(&transaction, key, change))?;
            let standing = changes.iter().map(|(key, _)| get(&transaction, key)).collect::<rusqlite::Result<_>>()?;
            transaction.commit().map(|()| standing)
        };
        write().map_err(|error| {
            self.unsaved.extend(changes.iter().map(|&(key, _)| key));
            sqlite::failure(&self.path, error)
        })
    }
}

fn get(connection: &Connection, key: &Key) -> rusqlite::Result<Option<Decision>> {
    let mut query = connection.prepare_cached("SELECT sent, receipt, is_final FROM decisions WHERE key = ?")?;
    query
        .query_row([key.0], |row| Ok(Decision { sent: row.get(0)?, receipt: row.get(1)?, is_final: row.get(2)? }))
        .optional()
}

fn put(connection: &Connection, key: &Key, change: &Change) -> rusqlite::Result<()> {
    let (statement, decision) = match change {
        Change::Decide(decision) => ("INSERT OR IGNORE INTO decisions VALUES (?1, ?2, ?3, ?4)", decision),
        Change::Replace(decision) => {
            ("UPDATE decisions SET sent = ?2, receipt = ?3, is_final = ?4 WHERE key = ?1 AND NOT is_final", decision)
        }
        Change::Seal => {
            return connection
                .prepare_cached("UPDATE decisions SET is_final = 1 WHERE key = ?")?
                .execute([key.0])
                .map(drop);
        }
    };
    let Decision { sent, receipt, is_final } = decision;
    connection.prepare_cached(statement)?.execute(params![key.0, sent, receipt, is_final]).map(drop)
}
