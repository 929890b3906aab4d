//! `edit`, through the command line and MCP.

mod concurrency;
mod feedback;
mod fields;
mod files;
mod leftovers;
mod moves;
mod parameters;
mod patterns;
mod renames;
mod scripts;
mod slips;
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

/// In the fixture, `«a|b»` is `a` before the edit and `b` after it, in paths too. Returns the answer.
#[track_caller]
fn check_change(fixture: &str, fields: Value) -> String {
    let side = |after: bool| {
        let mut parts = fixture.split(['«', '»']);
        let first = parts.next().unwrap().to_owned();
        parts.enumerate().fold(first, |text, (index, part)| match part.split_once('|').filter(|_| index % 2 == 0) {
            Some((old, new)) => text + if after { new } else { old },
            None => text + part,
        })
    };
    let sandbox = Sandbox::new(&side(false));
    let answer = edit(&sandbox, json!([fields]));
    for file in side(true).split("//- /").skip(1) {
        let (path, text) = file.split_once('\n').unwrap();
        assert_eq!(sandbox.read(path), text, "{path}\n{answer}");
    }
    answer
}
