//! What a model is told when a session starts, and before its conversation is compacted.
//!
//! Every host's hooks get this text from `compose`, and the ledger counts it against us. To say more, add a source.

use std::path::Path;

#[derive(Clone, Copy, PartialEq)]
pub enum Occasion {
    /// A new, resumed or freshly compacted conversation. The text goes to the model.
    SessionStart,
    /// The text goes to the model that writes the summary.
    PreCompact,
}

/// Gives a paragraph for an occasion in the project at a root. The host waits for it.
type Source = fn(Occasion, &Path) -> Option<String>;

const SOURCES: &[Source] = &[
    // One per line.
    keep_receipts,
    notes,
];

pub fn compose(occasion: Occasion, root: &Path) -> Option<String> {
    let paragraphs: Vec<String> = SOURCES.iter().filter_map(|source| source(occasion, root)).collect();
    (!paragraphs.is_empty()).then(|| paragraphs.join("\n\n"))
}

fn keep_receipts(occasion: Occasion, _root: &Path) -> Option<String> {
    (occasion == Occasion::PreCompact).then(|| "Keep the receipt:ID of any output that is still needed.".into())
}

fn notes(occasion: Occasion, root: &Path) -> Option<String> {
    (occasion == Occasion::SessionStart).then(|| crate::tools::memory::brief::at_session_start(root)).flatten()
}
