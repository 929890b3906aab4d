//! `edit`, through the command line and MCP.

mod concurrency;
mod files;
mod patterns;
mod symbols;
mod text;
mod undo;
mod validation;

use serde_json::{Value, json};

use crate::support::{Output, Sandbox};

fn call(sandbox: &Sandbox, arguments: Value) -> Output {
    Output::of(&mut sandbox.command(&["call", "edit", "-"]), arguments.to_string().as_bytes())
}

/// The answer to edits that must land.
#[track_caller]
fn edit(sandbox: &Sandbox, edits: Value) -> String {
    call(sandbox, json!({"edits": edits})).ok()
}

#[track_caller]
fn refusal(output: Output, code: &str) -> String {
    let text = output.stdout + &output.stderr;
    assert!(output.status != 0 && text.starts_with(code), "{text}");
    text
}

#[track_caller]
fn refused(sandbox: &Sandbox, edits: Value, code: &str) -> String {
    refusal(call(sandbox, json!({"edits": edits})), code)
}

#[track_caller]
fn has(answer: &str, parts: &[&str]) {
    for part in parts {
        assert!(answer.contains(part), "no {part:?} in:\n{answer}");
    }
}

fn digest(sandbox: &Sandbox, path: &str) -> String {
    sandbox.json(&["read", path])["results"][0]["digest"].as_str().unwrap().to_owned()
}

fn journal_folder(sandbox: &Sandbox) -> std::path::PathBuf {
    sandbox.parsimon_home().join("state/edits").read_dir().unwrap().next().unwrap().unwrap().path()
}
