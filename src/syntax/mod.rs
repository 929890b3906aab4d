//! The language registry, and the running of `queries/` to make facts and highlights.
//!
//! Invariant: every result depends on a text and its language alone.

mod extract;
mod facts;
pub mod highlight;
mod language;
mod macros;
pub mod model;
mod parse;
pub mod pattern;
mod query;
pub mod ranges;
pub mod rules;
#[cfg(test)]
mod tests;

pub use extract::extract;
pub use facts::{Facts, Import, Kind, Place, Role, Symbol, SymbolId, SyntaxError, Use, Visibility};
pub use language::Language;
pub use parse::{FACTS_VERSION, Parsed, parse};
