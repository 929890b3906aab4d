//! A scratch project and home for each test, and ways to talk to the binary inside them.

mod lsp;
mod mcp;
mod sandbox;
mod skip;
mod wait;

pub use lsp::{Lsp, OnEdit};
pub use mcp::Mcp;
pub use sandbox::{BINARY, Output, Sandbox};
pub use skip::{skip, tell_skipped};
pub use wait::{is_running, signal, wait_until};
