//! Tests through the real binary. They share one test binary, since linking the grammars is slow.

mod budgets;
mod clients;
mod compiled;
mod compress;
mod concept;
mod dependencies;
mod documents;
mod edit;
mod embeddings;
mod exec;
mod failed_tests;
mod failure_reports;
#[cfg(target_os = "linux")]
mod faults;
mod freshness;
mod git;
mod graph;
mod hooks;
mod install;
mod lifecycle;
mod lsp;
mod map;
mod mcp;
mod memory;
mod outlined;
mod paths;
mod proxy;
mod read;
mod review;
mod routes;
mod savings;
mod search;
mod shipping;
mod spellings;
mod support;
mod tidy;
