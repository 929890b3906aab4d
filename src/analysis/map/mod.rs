//! Questions about a whole code base: its structure, its dead code, its hotspots and its copies.
//!
//! Invariant: what is known of the whole is built from queries about one file each, so an edit costs that file.

pub mod cycles;
pub mod dead;
pub mod duplicates;
pub mod extent;
pub mod links;
pub mod manifests;
pub mod measures;
mod reachers;
pub mod structure;
mod tokens;
