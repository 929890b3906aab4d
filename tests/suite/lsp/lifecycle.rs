//! Starting, ending, bad messages, roots, crashes, and what agents see of buffers.

use serde_json::{Value, json};

use super::each;
use crate::support::{Lsp, Sandbox, is_running, signal, wait_until};

const ONE_FILE: &str = "//- /a.py\ndef first(): pass\n";

fn agent_reads(sandbox: &Sandbox, path: &str) -> String {
    sandbox.json(&["read", path])["results"][0]["text"].as_str().unwrap().to_owned()
}

fn framed(body: &[u8]) -> Vec<u8> {
    [format!("Content-Length: {}\r\n\r\n", body.len()).as_bytes(), body].concat()
}

fn kill_daemon(sandbox: &Sandbox) {
    let pid = sandbox.json(&["status"])["pid"].to_string();
    assert!(sandbox.program("sh").args(["-c", &format!("kill -9 {pid}")]).status().unwrap().success());
}

#[test]
fn exit_status_tells_whether_shutdown_came_first() {
    let sandbox = Sandbox::new(ONE_FILE);
    let mut orderly = Lsp::start(&sandbox);
    assert_eq!(orderly.request("shutdown", Value::Null), Value::Null);
    orderly.notify("exit", Value::Null);
    assert_eq!(orderly.exit_status(false), Some(0));
    let mut abrupt = Lsp::start(&sandbox);
    abrupt.notify("exit", Value::Null);
    assert_eq!(abrupt.exit_status(false), Some(1));
    assert_eq!(Lsp::start(&sandbox).exit_status(true), Some(0));
}

#[test]
fn a_terminated_front_exits_and_takes_its_buffers_along() {
    let sandbox = Sandbox::new(ONE_FILE);
    let mut lsp = Lsp::start(&sandbox);
    lsp.open("a.py");
    lsp.replace("a.py", "first", "typed");
    signal(lsp.pid(), libc::SIGTERM);
    wait_until("the front has exited", || !is_running(lsp.pid()));
    wait_until("agents see the disk again", || agent_reads(&sandbox, "a.py").contains("def first"));
}

#[test]
fn malformed_messages_get_errors_and_the_connection_lives_on() {
    let sandbox = Sandbox::new(ONE_FILE);
    let mut lsp = Lsp::spawn(sandbox.command(&["lsp"]), &sandbox.root);
    let early = lsp.begin("workspace/symbol", json!({"query": ""}));
    assert_eq!(lsp.response(early)["error"]["code"], -32002);
    lsp.initialize(json!({}));
    lsp.open("a.py");
    let deep = format!(r#"{{"id":1,"method":"x","params":{}{}}}"#, "[".repeat(500), "]".repeat(500));
    for (bytes, code) in [
        (framed(b"{not json"), -32700),
        (framed(deep.as_bytes()), -32700),
        (framed(b"[1]"), -32600),
        (framed(br#"{"id":"x","method":3}"#), -32600),
        (b"Content-Length: many\r\n\r\n".to_vec(), -32700),
        (framed(br#"{"id":"x","method":"no/such"}"#), -32601),
        (framed(br#"{"id":"x","method":"textDocument/documentSymbol","params":{"textDocument":7}}"#), -32602),
    ] {
        lsp.send_bytes(&bytes);
        assert_eq!(lsp.wait_for(|message| message.get("error").is_some())["error"]["code"], code);
        assert_eq!(each(&lsp.ask("documentSymbol", "a.py"), "name"), ["first"]);
    }
}

#[test]
fn half_a_surrogate_pair_does_not_lose_the_change() {
    let sandbox = Sandbox::new(ONE_FILE);
    let mut lsp = Lsp::start(&sandbox);
    lsp.open("a.py");
    let params = json!({"textDocument": {"uri": lsp.uri("a.py"), "version": 2}, "contentChanges": [{"text": "HALF"}]});
    let message = json!({"jsonrpc": "2.0", "method": "textDocument/didChange", "params": params}).to_string();
    lsp.send_bytes(&framed(message.replace("HALF", r"s = '\ud83d \ud83d\ude00 \\ud83d'").as_bytes()));
    lsp.sync("a.py");
    assert!(agent_reads(&sandbox, "a.py").contains("s = '\u{fffd} 😀 \\ud83d'"));
}

#[test]
fn two_editors_keep_their_own_texts_and_agents_see_the_last_edited() {
    let sandbox = Sandbox::new(ONE_FILE);
    let (mut left, mut right) = (Lsp::start(&sandbox), Lsp::start(&sandbox));
    for (lsp, name) in [(&mut left, "left"), (&mut right, "right")] {
        lsp.open("a.py");
        lsp.replace("a.py", "first", name);
    }
    assert_eq!(each(&left.ask("documentSymbol", "a.py"), "name"), ["left"]);
    assert!(agent_reads(&sandbox, "a.py").contains("def right"));
    right.exit_status(true);
    while sandbox.json(&["status"])["editors"] != 1 {}
    assert!(agent_reads(&sandbox, "a.py").contains("def left"));
    left.close("a.py");
    assert!(agent_reads(&sandbox, "a.py").contains("def first"));
}

#[test]
fn after_a_crash_unsaved_buffers_return_and_clean_ones_stay_clean() {
    let sandbox = Sandbox::new("//- /a.py\ndef first(): pass\n//- /b.py\nold = 1\n");
    let mut lsp = Lsp::start(&sandbox);
    lsp.open("b.py");
    lsp.open("a.py");
    lsp.replace("a.py", "first", "é😀typed");
    lsp.replace("a.py", "é😀", "");
    sandbox.write("b.py", "newer = 2\n");
    kill_daemon(&sandbox);
    assert_eq!(each(&lsp.ask("documentSymbol", "a.py"), "name"), ["typed"]);
    assert!(agent_reads(&sandbox, "a.py").contains("def typed"));
    assert!(agent_reads(&sandbox, "b.py").contains("newer"));
}

#[test]
fn each_document_goes_to_the_daemon_of_its_root() {
    let sandbox = Sandbox::new("//- /api/a.py\ndef shared_api(): pass\n//- /web/b.py\ndef shared_web(): pass\n");
    let mut lsp = Lsp::spawn(sandbox.command(&["lsp"]), &sandbox.root);
    let folder = |lsp: &Lsp, name: &str| json!({"uri": lsp.uri(name), "name": name});
    lsp.initialize(json!({"/workspaceFolders": [folder(&lsp, "api")]}));
    let event = json!({"added": [folder(&lsp, "web")], "removed": []});
    lsp.notify("workspace/didChangeWorkspaceFolders", json!({"event": event}));
    lsp.open("web/b.py");
    lsp.replace("web/b.py", "shared_web", "shared_typed");
    let found = lsp.request("workspace/symbol", json!({"query": "shared"}));
    let mut names = each(&found, "name");
    names.sort();
    assert_eq!(names, ["shared_api", "shared_typed"]);
    let read = sandbox.command(&["read", "b.py"]).current_dir(sandbox.root.join("web")).output().unwrap();
    assert!(String::from_utf8_lossy(&read.stdout).contains("shared_typed"));
}

#[cfg(unix)]
#[test]
fn a_folder_opened_through_a_link_is_answered_through_it() {
    let sandbox = Sandbox::new("//- /a b/中.py\ndef first(): pass\n");
    let link = sandbox.root.with_file_name("link");
    std::os::unix::fs::symlink(&sandbox.root, &link).unwrap();
    let mut lsp = Lsp::spawn(sandbox.command(&["lsp"]), &link);
    lsp.initialize(json!({}));
    let found = lsp.request("workspace/symbol", json!({"query": "first"}));
    assert_eq!(found[0]["location"]["uri"], lsp.uri("a b/中.py"));
    lsp.open("a b/中.py");
    lsp.replace("a b/中.py", "first", "typed");
    assert!(agent_reads(&sandbox, "a b/中.py").contains("def typed"));
}

#[test]
fn documents_outside_the_root_work_and_stay_hidden_from_agents() {
    let sandbox = Sandbox::new(ONE_FILE);
    let mut lsp = Lsp::start(&sandbox);
    for path in ["untitled:Untitled-1", sandbox.home.join("elsewhere.py").to_str().unwrap()] {
        lsp.open_as(path, "python", "def private_matter(): pass\n");
        assert_eq!(each(&lsp.ask("documentSymbol", path), "name"), ["private_matter"]);
    }
    assert_eq!(sandbox.json(&["search", "private_matter"])["total"], 0);
}

#[test]
fn serves_without_a_daemon() {
    let sandbox = Sandbox::new(ONE_FILE);
    let mut command = sandbox.command(&["lsp"]);
    command.env("PARSIMON_NO_DAEMON", "1");
    let mut lsp = Lsp::spawn(command, &sandbox.root);
    lsp.initialize(json!({}));
    lsp.wait_for_index();
    assert_eq!(each(&lsp.request("workspace/symbol", json!({"query": "frst"})), "name"), ["first"]);
}
