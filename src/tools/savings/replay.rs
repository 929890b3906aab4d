//! Tallies transcripts: what was used, where it went, and which chances were missed.

use std::collections::{BTreeMap, VecDeque};
use std::hash::{BuildHasher, Hash};

use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};
use serde::Serialize;

use super::native::{self, Intent};
use super::transcripts::Event;
use crate::digest::{self, Hints};
use crate::store::ledger::Usage;
use crate::text;

/// How many calls after a search a read still counts as following it.
const SEARCH_REACH: usize = 3;
/// The line that names a digest's receipt, which a replay does not write.
const RECEIPT_LINE_BYTES: usize = 100;
const MAX_OPEN_CALLS: usize = 1000;
const MAX_KEPT_BYTES: usize = 1 << 16;
const MAX_REMEMBERED: usize = 400_000;

#[derive(Clone, Copy, Default, Serialize)]
pub struct Share {
    pub calls: u64,
    pub bytes: u64,
}

impl Share {
    fn add(&mut self, bytes: usize) {
        self.calls += 1;
        self.bytes += bytes as u64;
    }
}

#[derive(Default, Serialize)]
pub struct Missed {
    /// Reads of a file that a search had just named. No saving is claimed, since what was needed of it is unknown.
    pub search_then_read: Share,
    /// Reads that returned the very text of an earlier one, with no compaction between.
    pub repeated_reads: Share,
    /// Command output that a digest would have shortened.
    pub floods: Share,
    pub flood_digest_bytes: u64,
}

#[derive(Default, Serialize)]
pub struct Tally {
    pub requests: u64,
    pub usage: Usage,
    /// What tools returned to the model, by kind of call.
    pub tool_results: BTreeMap<&'static str, Share>,
    pub missed: Missed,
    pub broken_lines: u64,
    pub unknown_lines: u64,
}

/// The latest keys that were seen, in bounded memory.
#[derive(Default)]
pub struct Seen([FxHashSet<u64>; 2]);

impl Seen {
    fn is_new(&mut self, key: impl Hash) -> bool {
        let [recent, older] = &mut self.0;
        if recent.len() >= MAX_REMEMBERED {
            *older = std::mem::take(recent);
        }
        let key = FxBuildHasher.hash_one(key);
        !older.contains(&key) && recent.insert(key)
    }
}

struct OpenCall {
    kind: &'static str,
    intent: Intent,
    command: Option<String>,
    /// For a Codex script: how many commands it ran, and the raw output and status of the last.
    script: Option<(usize, String, Option<i32>)>,
}

/// One transcript on its way into a tally.
pub struct Replay<'a> {
    tally: &'a mut Tally,
    /// Shared by all transcripts, because a resumed conversation repeats its past in a new file.
    seen: &'a mut Seen,
    request: Option<(String, Usage)>,
    open: FxHashMap<String, OpenCall>,
    /// The results of the last few calls, with the text of those that were searches.
    recent: VecDeque<String>,
    reads: Seen,
}

fn kind_of(intent: &Intent) -> &'static str {
    match intent {
        Intent::Search { .. } => "search",
        Intent::Read { .. } => "read",
        Intent::Command => "command",
        Intent::Edit => "edit",
        Intent::Other => "other",
    }
}

impl<'a> Replay<'a> {
    pub fn new(tally: &'a mut Tally, seen: &'a mut Seen) -> Replay<'a> {
        Replay {
            tally,
            seen,
            request: None,
            open: FxHashMap::default(),
            recent: VecDeque::new(),
            reads: Seen::default(),
        }
    }

    pub fn take(&mut self, event: Event) {
        match event {
            Event::Usage { request: Some(id), usage } => {
                if self.request.as_ref().is_some_and(|(open, _)| open != id) {
                    self.close_request();
                }
                self.request = Some((id.to_owned(), usage));
            }
            Event::Usage { request: None, usage } => self.add_request(usage),
            Event::Call { id, tool, input } => {
                let script = input.as_str().filter(|_| tool == "exec");
                let command = native::command_of(tool, input).map(|command| text::prefix(command, 4096));
                let intent = command.map_or_else(|| Intent::of(tool, input), Intent::of_command);
                let is_ours = tool.contains("parsimon")
                    || script.is_some_and(|script| script.contains("mcp__parsimon__"))
                    || command.is_some_and(|command| command.starts_with("parsimon "));
                let kind = if is_ours { "parsimon" } else { kind_of(&intent) };
                if self.open.len() >= MAX_OPEN_CALLS {
                    self.open.clear();
                }
                let script = script.filter(|_| !is_ours).map(|_| Default::default());
                self.open.insert(id.to_owned(), OpenCall { kind, intent, command: command.map(str::to_owned), script });
            }
            Event::ScriptCommand { command, output, exit_code } => {
                if let Some(call) = self.open.values_mut().find(|call| call.script.is_some()) {
                    let earlier = call.script.as_ref().map_or(0, |script| script.0);
                    call.script = Some((earlier + 1, text::prefix(output, MAX_KEPT_BYTES).to_owned(), exit_code));
                    call.intent = Intent::of_command(command);
                    (call.kind, call.command) = (kind_of(&call.intent), Some(text::prefix(command, 4096).to_owned()));
                }
            }
            Event::Result { id, text, exit_code } => {
                if let Some(call) = self.open.remove(id).filter(|_| self.seen.is_new((id, text))) {
                    self.add_result(call, text, exit_code);
                }
            }
            Event::Compaction => self.reads = Seen::default(),
            Event::BrokenLine => self.tally.broken_lines += 1,
            Event::UnknownLine => self.tally.unknown_lines += 1,
        }
    }

    /// Counts the request that is still open, as at the end of the transcript.
    pub fn close_request(&mut self) {
        if let Some((_, usage)) = self.request.take().filter(|(id, _)| self.seen.is_new(id)) {
            self.add_request(usage);
        }
    }

    fn add_request(&mut self, usage: Usage) {
        self.tally.requests += u64::from(usage != Usage::default());
        self.tally.usage += usage;
    }

    fn add_result(&mut self, call: OpenCall, shown: &str, exit_code: Option<i32>) {
        self.tally.tool_results.entry(call.kind).or_default().add(shown.len());
        let (output, exit_code) = match &call.script {
            Some((1, output, exit_code)) if output.len().min(MAX_KEPT_BYTES / 2) <= shown.len() => {
                (output.as_str(), *exit_code)
            }
            // The script chose what to print, so no one output stands for it.
            Some(_) => ("", None),
            // Codex heads each output with a line that differs every time.
            None => (
                shown
                    .strip_prefix("Chunk ID:")
                    .and_then(|rest| rest.split_once("\nOutput:\n"))
                    .map_or(shown, |parts| parts.1),
                exit_code,
            ),
        };
        let missed = &mut self.tally.missed;
        let mut is_repeat = false;
        if let Intent::Read { path, .. } = &call.intent
            && exit_code.is_none_or(|code| code == 0)
            && !output.is_empty()
        {
            is_repeat = !self.reads.is_new((path, output));
            let name = path.rsplit('/').next().unwrap_or(path);
            if is_repeat {
                missed.repeated_reads.add(shown.len());
            } else if !name.is_empty() && self.recent.iter().any(|hits| hits.contains(name)) {
                missed.search_then_read.add(shown.len());
            }
        }
        let is_raw = call.kind != "parsimon" && !output.contains("receipt:") && !call.intent.wants_exact_text();
        if call.command.is_some() && is_raw && !is_repeat && output.len() > digest::SMALL_BYTES {
            let digest = digest::digest(output, &Hints { command: call.command, exit_code, ..Hints::default() });
            let digest_bytes = digest.text.len() + if digest.left_out { RECEIPT_LINE_BYTES } else { 0 };
            if digest_bytes < output.len().min(shown.len()) {
                missed.floods.add(shown.len());
                missed.flood_digest_bytes += digest_bytes as u64;
            }
        }
        let hits = if call.kind == "search" { text::prefix(output, MAX_KEPT_BYTES) } else { "" };
        self.recent.truncate(SEARCH_REACH - 1);
        self.recent.push_front(hits.to_owned());
    }
}
