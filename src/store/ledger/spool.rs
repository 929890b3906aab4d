//! Entries that are not counted yet: one JSON line each, appended by any number of processes.

use std::borrow::Cow;
use std::fs::File;
use std::io::{self, BufRead, BufReader, Seek, Write};
use std::path::{Path, PathBuf};
use std::process::Stdio;

use serde::{Deserialize, Serialize};

use super::{Record, folder};
use crate::base::refusal::{Code, OrFail, Result};
use crate::base::{platform, process};

/// The hidden command that counts the spool, in a process of its own so that no caller pays for the tokenizer.
pub const SETTLE_COMMAND: &str = "settle-ledger";

const FORMAT: u32 = 1;
const CURRENT: &str = "spool.jsonl";
const BATCH_PREFIX: &str = "batch-";
const SETTLE_EVERY_BYTES: u64 = 4 << 20;
/// Only reached while the database cannot be opened.
const MAX_BYTES: u64 = 64 << 20;

#[derive(Serialize, Deserialize)]
struct Line<'a> {
    format: u32,
    record: Record<'a>,
    text: Cow<'a, str>,
}

#[derive(Deserialize)]
struct AnyLine {
    format: u32,
}

pub fn open_for_append(name: &str) -> io::Result<File> {
    let open = || platform::private_file().create(true).append(true).open(folder().join(name));
    open().or_else(|_| platform::create_private_dir(&folder()).and_then(|()| open()))
}

pub fn append(record: Record, text: Cow<str>) -> io::Result<()> {
    // The newline comes first, so that a line torn by a full disk does not take the next one with it.
    let mut line = Vec::with_capacity(text.len() + 512);
    line.push(b'\n');
    serde_json::to_writer(&mut line, &Line { format: FORMAT, record, text })?;
    let gate = open_for_append("spool.lock")?;
    gate.lock_shared()?;
    let mut spool = open_for_append(CURRENT)?;
    let before = spool.seek(io::SeekFrom::End(0))?;
    if before < MAX_BYTES {
        spool.write_all(&line)?;
        drop(gate);
        if before / SETTLE_EVERY_BYTES < (before + line.len() as u64) / SETTLE_EVERY_BYTES {
            settle_in_background()?;
        }
    }
    Ok(())
}

fn settle_in_background() -> io::Result<()> {
    let mut command = process::own_binary();
    let mut child =
        command.arg(SETTLE_COMMAND).stdin(Stdio::null()).stdout(Stdio::null()).stderr(Stdio::null()).spawn()?;
    std::thread::Builder::new().spawn(move || child.wait()).map(drop)
}

/// Closes the spool to writers, and lists it with any batch that a killed process left behind.
pub fn take_batches() -> io::Result<Vec<PathBuf>> {
    let gate = open_for_append("spool.lock")?;
    gate.lock()?;
    let name = format!("{BATCH_PREFIX}{}-{}", jiff::Timestamp::now().as_nanosecond(), std::process::id());
    match std::fs::rename(folder().join(CURRENT), folder().join(name)) {
        Err(error) if error.kind() != io::ErrorKind::NotFound => return Err(error),
        _ => drop(gate),
    }
    let entries = std::fs::read_dir(folder())?.flatten();
    let batches = entries.filter(|entry| entry.file_name().to_string_lossy().starts_with(BATCH_PREFIX));
    let mut batches: Vec<PathBuf> = batches.map(|entry| entry.path()).collect();
    batches.sort();
    Ok(batches)
}

/// Visits each record of a batch with its text. A torn line is skipped.
pub fn read(batch: &Path, mut visit: impl FnMut(Record, &str) -> Result<()>) -> Result<()> {
    let step = || format!("read {}", batch.display());
    for line in BufReader::new(File::open(batch).or_fail(step())?).split(b'\n') {
        let line = line.or_fail(step())?;
        match serde_json::from_slice::<Line>(&line) {
            Ok(line) if line.format == FORMAT => visit(line.record, &line.text)?,
            _ if serde_json::from_slice::<AnyLine>(&line).is_ok_and(|line| line.format > FORMAT) => {
                let batch = batch.display();
                return Err(Code::Failed.because(format!("upgrade parsimon; a newer release wrote {batch}")));
            }
            _ => {}
        }
    }
    Ok(())
}
