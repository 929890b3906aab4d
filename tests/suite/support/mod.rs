//! A scratch project and home for each test, and ways to talk to the binary inside them.

mod sandbox;

pub use sandbox::{BINARY, Output, Sandbox};
