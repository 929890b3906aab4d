//! What every layer needs: refusals, paths, settings and the operating system.
//!
//! Invariant: nothing here imports another folder of this crate.

pub mod child;
pub mod deny;
pub mod frame;
pub mod home;
pub mod path;
pub mod platform;
pub mod process;
pub mod refusal;
pub mod root;
pub mod settings;
