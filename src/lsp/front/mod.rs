//! The process that an editor starts. It relays messages between stdio and the server of each root.
//!
//! Invariant: it knows all that a new server needs to take a lost one's place, so the editor never notices a crash.

mod links;
mod mirror;
mod relay;
mod routes;
mod wire;

use std::io::{Read, Write};
use std::path::Path;
use std::sync::mpsc;
use std::time::{Duration, Instant};

use crate::base::refusal::{OrFail, Result};

pub struct Connection {
    pub reader: Box<dyn Read + Send>,
    pub writer: Box<dyn Write + Send>,
    /// The root has a daemon, and this leads to another server.
    pub is_apart: bool,
}

pub type Connect<'a> = &'a dyn Fn(&Path) -> Result<Connection>;

/// How long requests that came before the end may still take.
const LAST_ANSWERS: Duration = Duration::from_secs(1);

enum Event {
    Editor(wire::Incoming),
    EditorLeft,
    Server(links::LinkId, wire::Outgoing),
    ServerLost(links::LinkId),
}

/// Serves until the editor says `exit` or closes stdin. Returns the exit status.
pub fn run(connect: Connect) -> Result<u8> {
    let (sender, events) = mpsc::channel();
    let mut relay = relay::Relay::new(links::Links::new(connect, sender.clone()));
    let read_editor = move || {
        let mut stdin = std::io::stdin().lock();
        while wire::read_incoming(&mut stdin).is_ok_and(|message| sender.send(Event::Editor(message)).is_ok()) {}
        let _ = sender.send(Event::EditorLeft);
    };
    std::thread::Builder::new().spawn(read_editor).or_fail("start a thread")?;
    let status = events.iter().find_map(|event| relay.handle(event)).unwrap_or_default();
    let deadline = Instant::now() + LAST_ANSWERS;
    while relay.owes_answers() {
        match events.recv_timeout(deadline.saturating_duration_since(Instant::now())) {
            Ok(event @ Event::Server(..)) => drop(relay.handle(event)),
            Ok(_) => {}
            Err(_) => break,
        }
    }
    Ok(status)
}
