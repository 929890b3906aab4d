//! A note on disk of which buffers are being parsed in this process, and a watchdog for those parses.
//!
//! Editors send their buffers again after a crash. Without the note, a text that crashes a grammar would do so for ever.
//! Nothing can interrupt a grammar's scanner, so the watchdog turns one that hangs into such a crash.

use std::fs::File;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use parking_lot::Mutex;

use crate::base::platform;
use crate::text::ContentHash;

/// Room for this many parses at once. The note is always written whole, which needs no truncation.
const SLOTS: usize = 8;
const HASH_LENGTH: usize = 32;

/// Looks are counted in place of time, which also passes while the process is stopped.
const LOOKS_BEFORE_A_HANG: usize = 20;
const BETWEEN_LOOKS: Duration = Duration::from_secs(1);

pub struct ParseGuard {
    path: PathBuf,
    left_by_last_run: String,
    state: Arc<Mutex<State>>,
}

#[derive(Default)]
struct State {
    note: Option<File>,
    running: Vec<Parse>,
    started: u64,
    is_watched: bool,
}

struct Parse {
    number: u64,
    text: ContentHash,
    looks: usize,
}

#[derive(Debug, PartialEq)]
enum Sight {
    Idle,
    Busy,
    Hang,
}

impl State {
    fn look(&mut self) -> Sight {
        self.running.iter_mut().for_each(|parse| parse.looks += 1);
        self.is_watched = !self.running.is_empty();
        match self.running.first() {
            None => Sight::Idle,
            Some(oldest) if oldest.looks < LOOKS_BEFORE_A_HANG => Sight::Busy,
            Some(_) => Sight::Hang,
        }
    }
}

/// Ends a parse, also one that unwinds.
struct Running<'a>(&'a ParseGuard, u64);

impl Drop for Running<'_> {
    fn drop(&mut self) {
        let mut state = self.0.state.lock();
        state.running.retain(|parse| parse.number != self.1);
        self.0.write_note(&mut state);
    }
}

impl ParseGuard {
    pub fn new(folder: &Path) -> ParseGuard {
        let path = folder.join("parsing");
        ParseGuard { left_by_last_run: std::fs::read_to_string(&path).unwrap_or_default(), path, state: Arc::default() }
    }

    pub fn is_suspect(&self, text: &str) -> bool {
        !self.left_by_last_run.trim().is_empty() && self.left_by_last_run.contains(&ContentHash::of(text).to_string())
    }

    pub fn around(&self, text: &str, parse: &mut dyn FnMut()) {
        let _running = self.begin(ContentHash::of(text));
        parse();
    }

    fn begin(&self, text: ContentHash) -> Running<'_> {
        let mut state = self.state.lock();
        state.started += 1;
        let number = state.started;
        state.running.push(Parse { number, text, looks: 0 });
        self.write_note(&mut state);
        if !state.is_watched {
            let watched = self.state.clone();
            state.is_watched =
                std::thread::Builder::new().name("watchdog".into()).spawn(move || watch(&watched)).is_ok();
        }
        Running(self, number)
    }

    fn write_note(&self, state: &mut State) {
        let has_folder = || self.path.parent().is_some_and(|folder| platform::create_private_dir(folder).is_ok());
        if state.note.is_none() && has_folder() {
            state.note = File::create(&self.path).ok();
        }
        let note: String = state.running.iter().rev().take(SLOTS).map(|parse| parse.text.to_string()).collect();
        if let Some(file) = &mut state.note {
            let _ = platform::write_at_start(file, format!("{note:width$}", width = SLOTS * HASH_LENGTH).as_bytes());
        }
    }
}

fn watch(state: &Mutex<State>) {
    loop {
        std::thread::sleep(BETWEEN_LOOKS);
        match state.lock().look() {
            Sight::Idle => return,
            Sight::Busy => {}
            Sight::Hang => {
                tracing::error!("a grammar hangs on an open buffer, which the next run leaves to a worker");
                std::process::exit(1)
            }
        }
    }
}

#[test]
fn only_one_long_parse_is_a_hang() {
    let folder = tempfile::tempdir().unwrap();
    let guard = ParseGuard::new(folder.path());
    // The test is the watchdog.
    guard.state.lock().is_watched = true;
    let look = || guard.state.lock().look();
    for _ in 0..2 * LOOKS_BEFORE_A_HANG {
        guard.around("the same text", &mut || assert_eq!(look(), Sight::Busy));
    }
    guard.around("endless", &mut || {
        assert!((1..LOOKS_BEFORE_A_HANG).all(|_| look() == Sight::Busy));
        assert_eq!(look(), Sight::Hang);
        assert!(ParseGuard::new(folder.path()).is_suspect("endless"));
    });
    assert_eq!(look(), Sight::Idle);
}
