//! The connections to servers, one for each root.

use std::collections::BTreeMap;
use std::io::{BufReader, Write};
use std::path::{Path, PathBuf};
use std::sync::mpsc::Sender;
use std::time::{Duration, Instant};

use serde_json::Value;

use super::wire::{self, warn_editor};
use super::{Connect, Connection, Event};
use crate::base::refusal::{Code, OrFail, Result};

/// A server that cannot start, or dies of its first message, is tried this often within `RETRY_WINDOW`.
const MAX_ATTEMPTS: usize = 8;
const RETRY_WINDOW: Duration = Duration::from_secs(2);

#[derive(Clone, Copy, PartialEq, Eq)]
pub struct LinkId(u64);

pub struct Links<'a> {
    connect: Connect<'a>,
    events: Sender<Event>,
    open: BTreeMap<PathBuf, (LinkId, Box<dyn Write + Send>)>,
    attempts: Vec<(PathBuf, Instant)>,
    made: u64,
}

impl<'a> Links<'a> {
    pub fn new(connect: Connect<'a>, events: Sender<Event>) -> Links<'a> {
        Links { connect, events, open: BTreeMap::new(), attempts: Vec::new(), made: 0 }
    }

    pub fn roots(&self) -> Vec<PathBuf> {
        self.open.keys().cloned().collect()
    }

    pub fn is_open(&self, root: &Path) -> bool {
        self.open.contains_key(root)
    }

    pub fn root_of(&self, link: LinkId) -> Option<PathBuf> {
        self.open.iter().find(|(_, (id, _))| *id == link).map(|(root, _)| root.clone())
    }

    /// Connects, and returns the server's answer to `initialize`. tower-lsp drops whatever is sent before that answer.
    pub fn open(&mut self, root: &Path, initialize: &Value) -> Result<wire::Outgoing> {
        self.attempts.retain(|(_, time)| time.elapsed() < RETRY_WINDOW);
        if self.attempts.iter().filter(|(tried, _)| tried == root).count() >= MAX_ATTEMPTS {
            let root = root.display();
            return Err(Code::Failed.because(format!("run `parsimon status` in {root}; its server keeps failing")));
        }
        self.attempts.push((root.to_owned(), Instant::now()));
        let Connection { reader, mut writer, is_apart } = (self.connect)(root)?;
        if is_apart {
            let advice = "agents do not see this editor's unsaved text. Run `parsimon stop`, then restart the editor";
            warn_editor("window/showMessage", format!("running apart from the daemon of {}: {advice}", root.display()));
        }
        let mut reader = BufReader::new(reader);
        wire::write(&mut writer, &wire::call(Some(0), "initialize", initialize)).or_fail("greet the server")?;
        let answer = loop {
            let message = wire::read_outgoing(&mut reader).or_fail("greet the server")?;
            if message.method.is_none() {
                break message;
            }
            let _ = self.events.send(Event::Server(LinkId(self.made + 1), message));
        };
        if answer.error.is_some() {
            return Ok(answer);
        }
        self.made += 1;
        let (link, events) = (LinkId(self.made), self.events.clone());
        let listen = move || {
            while wire::read_outgoing(&mut reader)
                .is_ok_and(|message| events.send(Event::Server(link, message)).is_ok())
            {}
            let _ = events.send(Event::ServerLost(link));
        };
        std::thread::Builder::new().spawn(listen).or_fail("start a thread")?;
        self.open.insert(root.to_owned(), (link, writer));
        Ok(answer)
    }

    /// A write fails only when the server has gone, which its reader reports.
    pub fn send(&mut self, root: &Path, message: &Value) {
        if let Some((_, writer)) = self.open.get_mut(root) {
            let _ = wire::write(writer, message);
        }
    }

    pub fn forget(&mut self, root: &Path) {
        self.open.remove(root);
    }
}
