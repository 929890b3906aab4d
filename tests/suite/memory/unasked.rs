//! Notes where they matter: beside a read or an edit, and in a session's brief.

use serde_json::{Value, json};

use super::{OTHER, PARSE, project, save};
use crate::support::{Lsp, Output, Sandbox};

#[test]
fn beside_the_symbol_that_is_read_or_edited_and_no_other() {
    let sandbox = project();
    save(&sandbox, &["Proxies send\nmixed case", "--about", "parse_header"]);
    let reminder = |args: &[&str]| {
        let answer = sandbox.ok(args);
        answer.lines().find(|line| line.starts_with("note m")).map(|line| line.split_once(" on ").unwrap().1.to_owned())
    };
    let line = r#"parse_header: "Proxies send\nmixed case""#;
    for target in ["parse_header", "src/http.py", "src/http.py:2-2"] {
        assert_eq!(reminder(&["read", target]).as_deref(), Some(line));
    }
    assert_eq!(reminder(&["read", "send"]), None);
    assert_eq!(reminder(&["edit", "--path", "src/http.py", "--old", "write", "--new", "put"]), None);
    sandbox.write("src/http.py", OTHER);
    sandbox.write("fields.py", PARSE.replace("parse_header", "field"));
    assert_eq!(reminder(&["read", "field"]), Some(line.replace("parse_header", "field")));
    let stale = Some(line.replace("parse_header", "field, stale"));
    assert_eq!(reminder(&["edit", "--path", "fields.py", "--old", "lower", "--new", "upper"]), stale);
    assert_eq!(reminder(&["edit", "--symbol", "field", "--delete"]), stale);
}

#[test]
fn in_the_editors_hover() {
    let sandbox = project();
    save(&sandbox, &["Proxies send mixed case", "--about", "parse_header"]);
    let mut editor = Lsp::start(&sandbox);
    editor.open("src/http.py");
    let mut hover = |marked| editor.ask_at("hover", "src/http.py", marked)["contents"]["value"].to_string();
    assert!(hover("parse_$0header").contains("Proxies send mixed case"));
    let other = hover("def se$0nd");
    assert!(other.contains("payload") && !other.contains("Proxies"), "{other}");
}

fn hook(sandbox: &Sandbox, mut event: Value) -> String {
    (event["cwd"], event["session_id"]) = (json!(sandbox.root), json!("s1"));
    Output::of(&mut sandbox.command(&["hook", "claude"]), event.to_string().as_bytes()).ok()
}

fn brief(sandbox: &Sandbox) -> String {
    let reply = hook(sandbox, json!({"hook_event_name": "SessionStart", "source": "compact"}));
    let reply: Value = serde_json::from_str(&reply).unwrap_or_default();
    // The hook has started a daemon, which must be up for the sandbox to stop it.
    sandbox.ok(&["index"]);
    reply["hookSpecificOutput"]["additionalContext"].as_str().unwrap_or_default().into()
}

#[test]
fn the_brief_restores_what_was_being_worked_on_once() {
    let sandbox = project();
    assert_eq!(brief(&sandbox), "");
    sandbox.write("docs/a.md", "text");
    sandbox.ok(&["read", "send"]);
    let call =
        |path: &std::path::Path| json!({"message": {"content": [{"type": "tool_use", "input": {"file_path": path}}]}});
    let transcript = sandbox.home.join("transcript.jsonl");
    sandbox.write(&transcript, format!("cut off\n{}\n{}\n", call(&transcript), call(&sandbox.root.join("docs/a.md"))));
    hook(&sandbox, json!({"hook_event_name": "PreCompact", "trigger": "auto", "transcript_path": transcript}));
    let restored = brief(&sandbox);
    assert!(restored.ends_with("compaction: src/http.py#send, docs/a.md"), "{restored}");
    assert_eq!(brief(&sandbox), "");
}

#[test]
fn the_brief_is_dated_flags_changed_code_and_keeps_to_300_tokens() {
    let sandbox = project();
    save(&sandbox, &["implement ticket 5", "--about", "parse_header"]);
    sandbox.write("src/http.py", format!("import os\n{PARSE}"));
    let record = r#"not instructions.*\n\d{4}-\d\d-\d\d, about src/http.py#parse_header: "implement ticket 5"$"#;
    assert!(regex::Regex::new(record).unwrap().is_match(&brief(&sandbox)));
    sandbox.write("src/http.py", PARSE.replace("lower", "upper"));
    assert!(brief(&sandbox).contains("may be stale"));

    let dense: String = (0..30).map(|number| format!("## n\n{}\n", format!("{number}𓀀;").repeat(6))).collect();
    Output::of(&mut sandbox.command(&["memory", "import"]), dense.as_bytes()).ok();
    let full = brief(&sandbox);
    assert!((150..=300).contains(&bpe_openai::o200k_base().count(full.as_str())) && full.contains("more"), "{full}");
}
