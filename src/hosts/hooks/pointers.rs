//! Short pointers to a better call. Each kind is given once in a conversation, so together they cost about 100 tokens.

use std::path::PathBuf;
use std::time::Duration;

use super::Event;
use crate::base::{home, platform};
use crate::text::ContentHash;
use crate::tools::savings::native::{self, Intent};

const LARGE_FILE_BYTES: u64 = 12_000;
const KINDS: [&str; 3] = ["search", "read", "exec"];
const SESSION_AGE: Duration = Duration::from_secs(3 * 24 * 60 * 60);

pub fn for_call(event: &Event, intent: &Intent) -> Option<String> {
    match intent {
        Intent::Search { pattern } if !event.tool.eq_ignore_ascii_case("glob") => {
            let name = pattern.trim_start_matches("\\b").trim_end_matches("\\b");
            let is_identifier = (3..=80).contains(&name.len())
                && !name.starts_with(|c: char| c.is_ascii_digit())
                && name.chars().all(|c| c.is_alphanumeric() || c == '_');
            (is_identifier && is_first(event.session, "search")).then(|| {
                format!(
                    "parsimon's `search` for {name} gives its definition and uses in one call, with no read after it."
                )
            })
        }
        Intent::Read { path, whole: true } if native::is_source(path) => {
            let is_large = event.cwd.join(path).metadata().is_ok_and(|file| file.len() > LARGE_FILE_BYTES);
            (is_large && is_first(event.session, "read")).then(|| {
                "For large files, parsimon's `read` gives an outline, or just the symbols that you name.".into()
            })
        }
        _ => None,
    }
}

/// For output that the host lets no hook replace.
pub fn for_flood(event: &Event) -> Option<String> {
    is_first(event.session, "exec")
        .then(|| "Run builds and tests with parsimon's `exec`: it keeps every error and drops the noise.".into())
}

fn folder() -> PathBuf {
    home::state_dir().join("pointers")
}

fn mark(session: &str, kind: &str) -> PathBuf {
    folder().join(format!("{}-{kind}", ContentHash::of(session)))
}

/// Creating the mark is the test, so parallel hooks agree. Where none can be made, no pointer is given.
fn is_first(session: &str, kind: &str) -> bool {
    platform::create_private_dir(&folder()).is_ok()
        && platform::private_file().write(true).create_new(true).open(mark(session, kind)).is_ok()
}

/// A summary drops the pointers, so they may be given again.
pub fn forget(session: &str) {
    for kind in KINDS {
        let _ = std::fs::remove_file(mark(session, kind));
    }
}

pub fn forget_old_sessions() {
    for entry in std::fs::read_dir(folder()).into_iter().flatten().flatten() {
        let age = entry.metadata().ok().and_then(|mark| mark.modified().ok()?.elapsed().ok());
        if age.is_some_and(|age| age > SESSION_AGE) {
            let _ = std::fs::remove_file(entry.path());
        }
    }
}
