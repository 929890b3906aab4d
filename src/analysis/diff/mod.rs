//! What differs between two versions of some files: by file, by line and by symbol.
//!
//! Invariant: nothing here knows where the versions came from. Line endings and encodings are not differences.

mod lines;
mod renames;
mod signature;
mod symbols;

pub use lines::LineDiff;
pub use renames::renamed_pairs;
pub use signature::{accepts_old_uses, added_parameters, retyped_parts, tokens};
pub use symbols::{How, Place, SymbolChange, symbol_changes};

use crate::workspace::Document;

/// One file before and after. A side is absent when the file was added or deleted.
#[derive(Clone, Default)]
pub struct Versions {
    pub old: Option<Document>,
    pub new: Option<Document>,
}
