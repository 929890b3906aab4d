//! The API proxy. Every upstream here is a loopback server that the test itself starts.

mod clients;
mod history;
mod launcher;
mod ledger;
mod policy;
mod relay;
mod results;
mod rig;
mod talk;
mod tls;
