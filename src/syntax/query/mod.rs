//! Runs a language's `facts.scm` over a tree.
//!
//! The files are ordinary tree-sitter queries, and a test compiles them as such. They are matched here because
//! `tree_sitter::Query::new` analyses each pattern against the parse table, which for queries of this size takes
//! longer than a whole first answer may.

mod formats;
mod injected;
mod jsdoc;
mod matcher;
mod matches;
mod pattern;
mod phpdoc;
mod spelled;
mod vocabulary;

pub use injected::parse_injected;
pub use matches::{Capture, Matches, shifted};
pub use pattern::{Extent, Query, Settings, Site};
pub use vocabulary::{Describes, Op, Part, Tag};
