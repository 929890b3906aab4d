//! What fronts and the daemon say to each other, as frames of JSON.
//!
//! Invariant: `Hello` and `Welcome` never change their form, so that any two versions can tell that they differ.

use std::io::{self, Read, Write};

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::base::frame;
use crate::base::refusal::Result;
use crate::tools::{Progress, Reply};

/// Tools run in the daemon, so a front must be of the very same release. The number after it is that of this protocol.
pub const VERSION: &str = concat!(env!("CARGO_PKG_VERSION"), "/1");

#[derive(Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Purpose {
    /// One `Call` at a time, each answered by `Update`s. Closing the connection cancels the call.
    Tools,
    /// After the welcome, the bytes of the language server protocol.
    Lsp,
    /// Honoured whatever the version.
    Stop,
}

#[derive(Serialize, Deserialize)]
pub struct Hello {
    pub version: String,
    pub purpose: Purpose,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Welcome {
    Ready,
    /// The daemon is of this other version, and still has clients.
    OtherVersion(String),
}

#[derive(Serialize, Deserialize)]
pub enum Update {
    Progress(Progress),
    Done(Result<Reply>),
}

pub fn send(to: &mut impl Write, message: &impl Serialize) -> io::Result<()> {
    frame::write(to, &serde_json::to_vec(message)?)
}

pub fn receive<T: DeserializeOwned>(from: &mut impl Read) -> io::Result<T> {
    Ok(serde_json::from_slice(&frame::read(from)?)?)
}
