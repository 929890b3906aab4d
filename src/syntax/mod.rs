//! The language registry, and the running of `queries/` to make facts and highlights.
//!
//! Invariant: every result depends on a text and its language alone.
// What only some rows use is idle in a build without them.
#![cfg_attr(not(feature = "languages"), allow(dead_code))]

mod arena;
mod blanks;
mod directives;
pub mod embedded;
mod extract;
mod facts;
pub mod gaps;
pub mod generated;
pub mod highlight;
pub mod injections;
#[cfg(any(debug_assertions, test))]
pub mod inspect;
mod language;
pub mod lists;
mod macros;
pub mod model;
mod parse;
pub mod pattern;
mod query;
pub mod ranges;
mod recognition;
mod registry;
pub mod rules;
pub mod sketch;
mod source;
#[cfg(test)]
mod tests;
mod unreadable;

pub use arena::Arena;
pub use extract::{Flow, Flows, extract, flows};
pub use facts::{Facts, Import, Kind, Place, Role, Symbol, SymbolId, SyntaxError, Use, Visibility};
pub use language::Language;
pub use parse::{FACTS_VERSION, Parsed, parse};
pub use recognition::Guess;
pub use registry::Form;
