//! Reading one file, safely: never a pipe or a device, and never more than the limit.

use std::fs::Metadata;
use std::io::{self, Read};
use std::path::Path;

use crate::base::platform::{self, FileMarks};
use crate::db::Stamp;
use crate::text::{self, Encoding};

/// Larger files are neither read nor searched.
pub const MAX_TEXT_BYTES: u64 = 64 << 20;

/// Enough to tell a binary file without reading the rest of it.
const HEAD_BYTES: u64 = 64 << 10;

/// Kernels stamp files by a clock that ticks every few milliseconds.
const TICK_NS: i64 = 20_000_000;
/// FAT and some others keep whole seconds, or worse.
const COARSE_TICK_NS: i64 = 2_100_000_000;

#[derive(Debug, thiserror::Error)]
pub enum Unreadable {
    #[error("it is binary")]
    Binary,
    #[error("it is over 64 MiB")]
    TooLarge,
    #[error("it is not a plain file")]
    Special,
    #[error("{0}")]
    Io(#[from] io::Error),
}

pub fn read_text(path: &Path) -> Result<(String, Encoding), Unreadable> {
    let file = platform::open_without_waiting(path).inspect_err(super::shortage::note)?;
    let metadata = file.metadata()?;
    if !metadata.is_file() {
        return Err(Unreadable::Special);
    }
    let mut bytes = Vec::with_capacity(metadata.len().min(HEAD_BYTES) as usize + 1);
    if (&file).take(HEAD_BYTES).read_to_end(&mut bytes)? as u64 == HEAD_BYTES {
        if text::looks_binary(&bytes) {
            return Err(Unreadable::Binary);
        }
        if metadata.len() > MAX_TEXT_BYTES {
            return Err(Unreadable::TooLarge);
        }
        bytes.reserve_exact(metadata.len().saturating_sub(HEAD_BYTES) as usize + 1);
        file.take(MAX_TEXT_BYTES).read_to_end(&mut bytes)?;
    }
    text::decode_owned(bytes).ok_or(Unreadable::Binary)
}

pub fn stamp_of(metadata: &Metadata) -> Stamp {
    let FileMarks { identity, modified_ns, changed_ns } = platform::marks_of(metadata);
    Stamp { size: metadata.len(), inode: identity, modified_ns, changed_ns }
}

pub fn stamp_at(path: &Path) -> Option<Stamp> {
    path.metadata().ok().as_ref().map(stamp_of)
}

/// Whether the file changed so shortly before `seen_ns` that another write could leave its stamp the same.
pub fn is_racy(stamp: Stamp, seen_ns: i64) -> bool {
    seen_ns < trusted_from_ns(stamp)
}

fn trusted_from_ns(stamp: Stamp) -> i64 {
    let is_coarse = stamp.changed_ns % 10_000_000 == 0;
    stamp.changed_ns.saturating_add(if is_coarse { COARSE_TICK_NS } else { TICK_NS })
}

/// Waits until the stamp is no longer racy, unless that takes more than a tick.
pub fn outwait_tick(stamp: Stamp) {
    let left_ns = trusted_from_ns(stamp).saturating_sub(now_ns());
    if (1..=TICK_NS).contains(&left_ns) {
        std::thread::sleep(std::time::Duration::from_nanos(left_ns.unsigned_abs()));
    }
}

pub fn now_ns() -> i64 {
    std::time::UNIX_EPOCH.elapsed().map_or(0, |since| since.as_nanos() as i64)
}

/// Keeps a file or folder from `remove_older_than`.
pub fn touch(path: &Path) {
    // Windows sets times only through a handle that may write, and no folder can be opened so.
    let opened = std::fs::File::options().write(true).open(path).or_else(|_| std::fs::File::open(path));
    let _ = opened.and_then(|file| file.set_modified(std::time::SystemTime::now()));
}

pub fn is_older_than(metadata: &Metadata, days: u64) -> bool {
    metadata.modified().is_ok_and(|time| time.elapsed().is_ok_and(|age| age.as_secs() > days * 86_400))
}

/// Deletes what lies directly in `folder` and has not been changed for `days`.
pub fn remove_older_than(folder: &Path, days: u64) {
    for entry in std::fs::read_dir(folder).into_iter().flatten().flatten() {
        let Ok(metadata) = entry.metadata() else { continue };
        if is_older_than(&metadata, days) {
            let _ = if metadata.is_dir() {
                std::fs::remove_dir_all(entry.path())
            } else {
                std::fs::remove_file(entry.path())
            };
        }
    }
}

/// Prefixes a checksum, so that `unseal` can tell a cache file that was cut short or scrambled.
pub fn seal(bytes: &[u8]) -> Vec<u8> {
    [blake3::hash(bytes).as_bytes(), bytes].concat()
}

pub fn unseal(sealed: &[u8]) -> Option<&[u8]> {
    let (checksum, bytes) = sealed.split_at_checked(blake3::OUT_LEN)?;
    (blake3::hash(bytes).as_bytes() == checksum).then_some(bytes)
}
