//! The record of every call, from which `savings` reports.
//!
//! Invariant: recording is one append to a spool file. It loads neither the tokenizer nor SQLite, and it cannot fail a
//! call. `Ledger::open` later counts the spooled answers into a database, which keeps the figures and not the text.

mod database;
mod spool;

use std::borrow::Cow;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

pub use database::{Ledger, Row};
pub use spool::SETTLE_COMMAND;

use super::secrets;
use super::tracking::Tracking;
use crate::base::home;
use crate::text;

/// Set for a server whose calls no agent makes, such as the one that `doctor` starts.
pub const UNRECORDED_VARIABLE: &str = "PARSIMON_UNRECORDED";

const MAX_DETAIL_BYTES: usize = 160;
/// Of a longer answer only this much is kept for counting, and the rest is taken to be as dense.
const MAX_COUNTED_BYTES: usize = 1 << 20;

/// What an entry was, which decides how it is weighed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Kind {
    /// A tool's answer, or a command's output that a hook digested.
    Call,
    /// A call that was refused. It bought nothing.
    Refused,
    /// Fetching what an earlier answer left out.
    FetchBack,
    /// Text that is in the context only because parsimon is: the tool list, the instructions, a hook's pointer.
    Overhead,
    /// One request through the API proxy.
    Request,
}

/// What a host's own call would have returned. Hosts cut each of these at a different length.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Native {
    File,
    Output,
    FailedOutput,
    /// Bytes that the model was really about to get, so no cut applies.
    Shown,
}

/// Bytes that were really in hand.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Held {
    pub bytes: u64,
    pub native: Native,
}

/// A provider's own figures, in its tokens. `input` leaves out what was read from or written to the cache.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Usage {
    pub input: u64,
    pub cache_read: u64,
    pub cache_write: u64,
    pub output: u64,
}

impl std::ops::AddAssign for Usage {
    fn add_assign(&mut self, other: Usage) {
        self.input = self.input.saturating_add(other.input);
        self.cache_read = self.cache_read.saturating_add(other.cache_read);
        self.cache_write = self.cache_write.saturating_add(other.cache_write);
        self.output = self.output.saturating_add(other.output);
    }
}

/// The proxy's account of one request.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Request {
    pub usage: Usage,
    /// How much shorter the forwarded body was than the client's. Negative if it grew.
    pub removed_bytes: i64,
    /// The part of `usage.cache_write` that the proxy caused, which counts against it.
    pub extra_cache_write: u64,
    /// Whether the client changed the start of its own prompt. The entry's detail then says where.
    pub client_broke_cache: bool,
}

pub struct Entry<'a> {
    pub kind: Kind,
    /// A tool's name, or `hook`, `tool list` or `proxy`.
    pub tool: &'a str,
    /// `cli`, `mcp`, or the host that a hook or the proxy served.
    pub via: &'a str,
    /// The root, or the empty path when none is known.
    pub project: &'a Path,
    /// The query, command or model, for the list of receipts. It is masked and shortened here.
    pub detail: &'a str,
    /// What the model got from parsimon.
    pub returned: &'a str,
    pub held: Option<Held>,
    pub request: Option<Request>,
}

/// An entry as it is stored.
#[derive(Debug, Serialize, Deserialize)]
pub struct Record<'a> {
    /// Seconds since 1970.
    pub at: i64,
    pub kind: Kind,
    pub tool: Cow<'a, str>,
    pub via: Cow<'a, str>,
    pub project: Cow<'a, str>,
    pub detail: Cow<'a, str>,
    pub returned_bytes: u64,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub held: Option<Held>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub request: Option<Request>,
}

/// Settings that cannot be read may be the ones that turn tracking off.
pub fn is_recording() -> bool {
    Tracking::of_user().is_ok_and(|tracking| tracking.enabled)
}

/// Notes an entry, unless tracking is off. A ledger that cannot be written is no reason to fail a call.
pub fn record(entry: &Entry) {
    if !is_recording() || std::env::var_os(UNRECORDED_VARIABLE).is_some() {
        return;
    }
    // Masking comes before cutting, since half a credential is no longer recognised.
    let detail = secrets::mask(text::prefix(entry.detail, MAX_COUNTED_BYTES));
    let record = Record {
        at: jiff::Timestamp::now().as_second(),
        kind: entry.kind,
        tool: entry.tool.into(),
        via: entry.via.into(),
        project: entry.project.to_string_lossy(),
        detail: text::prefix(&detail, MAX_DETAIL_BYTES).into(),
        returned_bytes: entry.returned.len() as u64,
        held: entry.held,
        request: entry.request,
    };
    let _ = spool::append(record, secrets::mask(text::prefix(entry.returned, MAX_COUNTED_BYTES)));
}

fn folder() -> PathBuf {
    home::state_dir().join("ledger")
}
