//! The socket, start-up, reconnecting and idle exit.
//!
//! Invariant: a lock on a file, which the kernel drops when its holder dies, decides who is the daemon of a work tree.
//! No process id is stored and no process is ever signalled.

mod address;
mod client;
mod connect;
mod protocol;
mod returning;
mod server;

pub use client::Client;
pub use connect::{Connection, connect, stop, stop_all};
pub use protocol::Purpose;
pub use server::{COMMAND, run};
