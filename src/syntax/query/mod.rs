//! Runs a language's `facts.scm` over a tree.
//!
//! The files are ordinary tree-sitter queries, and a test compiles them as such. They are matched here because
//! `tree_sitter::Query::new` analyses each pattern against the parse table, which for queries of this size takes
//! longer than a whole first answer may.

mod formats;
mod matcher;
mod matches;
mod pattern;
mod spelled;
mod vocabulary;

pub use matches::{Capture, Matches, parse_injected, shifted};
pub use pattern::{Extent, Query, Settings, Site};
pub use vocabulary::{Op, Part, Tag};
