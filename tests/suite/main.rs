//! Tests through the real binary. They share one test binary, since linking the grammars is slow.

mod edit;
mod freshness;
mod git;
mod lifecycle;
mod lsp;
mod mcp;
mod read;
mod search;
mod support;
mod tidy;
