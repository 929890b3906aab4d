//! The language registry, and the running of `queries/` to make facts and highlights.
//!
//! Invariant: every result depends on a text and its language alone.

mod facts;
mod language;
mod parse;

pub use facts::{Facts, Import, Kind, Symbol, SymbolId, SyntaxError, Visibility};
pub use language::Language;
pub use parse::{FACTS_VERSION, Parsed, extract, parse};
