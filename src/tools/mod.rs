//! One module per tool: typed arguments in, a typed answer out, rendered as text or JSON under a budget.
//!
//! Invariant: no tool knows whether MCP or a shell is asking, beyond `Surface`.

mod args;
mod context;
mod dependency;
mod edit;
mod editor;
mod embeddings;
mod excerpts;
pub mod exec;
mod git;
mod graph;
mod habits;
mod json_budget;
pub mod map;
pub mod memory;
mod notation;
mod place;
mod read;
mod reply;
pub mod savings;
mod search;
mod session;
mod spec;
mod status;
mod subfolder;
mod usage;

pub use args::Args;
pub use context::{Context, serve};
pub use reply::{Answer, Reply};
pub use session::{Backend, Call, Control, Progress, Session, Surface};
pub use spec::{COMMON_PARAMS, Listing, Param, Run, Shape, Tool};

/// Every tool, in the order in which they are listed.
pub const TOOLS: &[&Tool] = &[
    // One per line.
    &search::TOOL,
    &read::TOOL,
    &graph::TOOL,
    &edit::TOOL,
    &map::TOOL,
    &exec::TOOL,
    &exec::labels::TOOL,
    &git::TOOL,
    &memory::TOOL,
    &memory::EXPORT,
    &memory::IMPORT,
    &map::ATLAS,
    &editor::TOOL,
    &status::STATUS,
    &status::INDEX,
    &embeddings::TOOL,
    &savings::TOOL,
];

/// Finds a tool by its name, or by the `agent_` form that agents guess.
pub fn find(name: &str) -> Option<&'static Tool> {
    let name = name.strip_prefix("agent_").unwrap_or(name);
    TOOLS.iter().copied().find(|tool| tool.name == name)
}
