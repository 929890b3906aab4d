//! The counted entries.

use std::path::{Path, PathBuf};

use rusqlite::{Connection, params};

use super::{Record, folder, spool};
use crate::base::refusal::{OrFail, Result};
use crate::store::sqlite;
use crate::text::tokens;

/// `batches` names the spool files already counted, so that a kill before one is deleted does not count it twice.
const MIGRATIONS: &[&str] = &["
    CREATE TABLE entries (id INTEGER PRIMARY KEY, at INTEGER NOT NULL, tokens INTEGER NOT NULL, record TEXT NOT NULL);
    CREATE INDEX entries_by_time ON entries (at);
    CREATE TABLE batches (name TEXT PRIMARY KEY);
"];

pub struct Row {
    pub id: i64,
    /// The o200k tokens that were returned.
    pub tokens: u64,
    pub record: Record<'static>,
}

pub struct Ledger {
    connection: Connection,
    path: PathBuf,
}

impl Ledger {
    /// Counts whatever is spooled. `None` when nothing was ever recorded, so that asking creates no file.
    pub fn open() -> Result<Option<Ledger>> {
        if !folder().exists() {
            return Ok(None);
        }
        let path = folder().join("ledger.db");
        let mut ledger = Ledger { connection: sqlite::open(&path, MIGRATIONS)?, path };
        let turn = spool::open_for_append("settle.lock").or_fail("lock the ledger")?;
        turn.lock().or_fail("lock the ledger")?;
        for batch in spool::take_batches().or_fail("read the ledger's spool")? {
            ledger.count(&batch)?;
            std::fs::remove_file(&batch).or_fail(format_args!("remove {}", batch.display()))?;
        }
        Ok(Some(ledger))
    }

    fn count(&mut self, batch: &Path) -> Result<()> {
        let failed = |error| sqlite::failure(&self.path, error);
        let transaction = self.connection.transaction().map_err(failed)?;
        let name = batch.file_name().unwrap_or_default().to_string_lossy();
        if transaction.execute("INSERT OR IGNORE INTO batches VALUES (?)", [name]).map_err(failed)? == 0 {
            return Ok(());
        }
        spool::read(batch, |record, text| {
            // The two lengths differ only where a credential was masked or the answer was huge.
            let tokens = (tokens::count(text) as u64).saturating_mul(record.returned_bytes) / text.len().max(1) as u64;
            let json = serde_json::to_string(&record).or_fail("store a ledger entry")?;
            let insert = transaction.prepare_cached("INSERT INTO entries (at, tokens, record) VALUES (?, ?, ?)");
            insert
                .and_then(|mut insert| insert.execute(params![record.at, tokens as i64, json]))
                .map(drop)
                .map_err(failed)
        })?;
        transaction.commit().map_err(failed)
    }

    /// Visits the entries from a time on, oldest first.
    pub fn each_since(&self, second: i64, mut visit: impl FnMut(Row)) -> Result<()> {
        let failed = |error| sqlite::failure(&self.path, error);
        let query = "SELECT id, tokens, record FROM entries WHERE at >= ? ORDER BY at, id";
        let mut statement = self.connection.prepare(query).map_err(failed)?;
        let rows = statement.query_map([second], |row| Ok((row.get(0)?, row.get(1)?, row.get(2)?)));
        for row in rows.map_err(failed)? {
            let (id, tokens, json): (i64, i64, String) = row.map_err(failed)?;
            let record =
                serde_json::from_str(&json).or_fail(format_args!("read entry {id} of {}", self.path.display()))?;
            visit(Row { id, tokens: tokens.unsigned_abs(), record });
        }
        Ok(())
    }

    /// Forgets every entry, and returns how many there were.
    pub fn reset(&self) -> Result<usize> {
        let failed = |error| sqlite::failure(&self.path, error);
        let entries = self.connection.execute("DELETE FROM entries", []).map_err(failed)?;
        self.connection.execute_batch("VACUUM; PRAGMA wal_checkpoint(TRUNCATE)").map_err(failed)?;
        Ok(entries)
    }
}
