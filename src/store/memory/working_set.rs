//! The files and symbols being worked on in one work tree: a short trail of them, and the set kept over a compaction.
//!
//! Both are lines of `1`, the format, then seconds since 1970 and an address. A line of another format is passed over.

use std::io::Write;
use std::path::{Path, PathBuf};

use crate::base::{home, platform};

/// At this size the older half of a trail is dropped.
const MAX_TRAIL_BYTES: u64 = 64 << 10;
const TRAIL_SECONDS: i64 = 4 * 3600;
const KEPT_SECONDS: i64 = 7 * 86_400;

fn path(root: &Path, extension: &str) -> PathBuf {
    home::state_dir().join("working").join(home::key_of(root)).with_extension(extension)
}

fn lines(addresses: &[String]) -> String {
    let now = jiff::Timestamp::now().as_second();
    addresses.iter().filter(|it| !it.contains(char::is_control)).map(|address| format!("1 {now} {address}\n")).collect()
}

fn read(path: &Path, seconds: i64) -> Vec<String> {
    let oldest = jiff::Timestamp::now().as_second() - seconds;
    let text = std::fs::read_to_string(path).unwrap_or_default();
    let entries = text.lines().filter_map(|line| line.strip_prefix("1 ")?.split_once(' '));
    entries.filter(|(at, _)| at.parse().is_ok_and(|at: i64| at >= oldest)).map(|(_, address)| address.into()).collect()
}

/// A trail that cannot be written is no reason to fail a call.
pub fn touch(root: &Path, addresses: &[String]) {
    let (path, lines) = (path(root, "trail"), lines(addresses));
    let appended = platform::private_file().append(true).open(&path).and_then(|mut file| {
        file.write_all(lines.as_bytes())?;
        Ok(file.metadata()?.len())
    });
    let _ = match appended {
        Ok(bytes) if bytes < MAX_TRAIL_BYTES => Ok(()),
        Ok(_) => std::fs::read(&path).and_then(|old| {
            let middle = old.len() / 2;
            home::write_private(&path, &old[middle + memchr::memchr(b'\n', &old[middle..]).unwrap_or(0)..])
        }),
        Err(_) => home::write_private(&path, lines.as_bytes()),
    };
}

/// What was touched lately, oldest first.
pub fn trail(root: &Path) -> Vec<String> {
    read(&path(root, "trail"), TRAIL_SECONDS)
}

pub fn keep(root: &Path, addresses: &[String]) {
    let _ = home::write_private(&path(root, "kept"), lines(addresses).as_bytes());
}

/// What `keep` was given, once.
pub fn take_kept(root: &Path) -> Vec<String> {
    let path = path(root, "kept");
    let kept = read(&path, KEPT_SECONDS);
    let _ = std::fs::remove_file(path);
    kept
}
