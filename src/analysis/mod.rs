//! Questions about code, in plain types, shared by `lsp` and `tools`.
//!
//! Invariant: nothing here knows a protocol, a budget or how an answer is printed.

pub mod add_import;
pub mod anchors;
pub mod centrality;
pub mod completion;
pub mod components;
pub mod concept;
pub mod dependencies;
pub mod describe;
pub mod diagnostics;
pub mod diff;
pub mod documents;
pub mod graph;
pub mod hierarchy;
mod implicit;
mod lints;
pub mod map;
pub mod name_match;
pub mod navigation;
mod needles;
pub mod outline;
pub mod parameter;
pub mod pattern_search;
pub mod relocate;
pub mod rename;
pub mod review;
pub mod roles;
pub mod routes;
pub mod spellings;
mod suggestions;
mod symbol_path;
pub mod symbols;
pub mod test_commands;
#[cfg(test)]
mod tests;
pub mod text_search;
pub mod under_test;
