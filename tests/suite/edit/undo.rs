//! Taking edits back.

use super::*;
use crate::support::Mcp;

#[test]
fn undo_survives_a_restart_and_keeps_later_changes() {
    let sandbox = Sandbox::new("//- /a.txt\none\ntwo\n");
    has(&edit(&sandbox, json!([{"path": "a.txt", "old": "one", "new": "1"}])), &["undo e1"]);
    sandbox.ok(&["stop"]);
    sandbox.write("a.txt", "1\n2\n");
    has(&sandbox.ok(&["edit", "--undo", "e1"]), &["later changes kept", "undo e2"]);
    assert_eq!(sandbox.read("a.txt"), "one\n2\n");
    sandbox.ok(&["edit", "--undo", "e2"]);
    sandbox.write("a.txt", "uno\n2\n");
    has(&refusal(sandbox.run(&["edit", "--undo", "last"]), "conflict"), &["uno", "one"]);
    refusal(sandbox.run(&["edit", "--undo", "e9"]), "no_match");
    sandbox.ok(&["edit", "--undo", "e1", "--force"]);
    assert_eq!(sandbox.read("a.txt"), "one\ntwo\n");
}

#[test]
fn last_walks_back_through_this_clients_edits() {
    let sandbox = Sandbox::new("//- /a.txt\na\nb\nc\n");
    let mcp = Mcp::start(&sandbox);
    mcp.ok("edit", json!({"path": "a.txt", "old": "a", "new": "A"}));
    mcp.ok("edit", json!({"path": "a.txt", "old": "b", "new": "B"}));
    edit(&sandbox, json!([{"path": "a.txt", "old": "c", "new": "C"}]));
    for expected in ["A\nb\nC\n", "a\nb\nC\n"] {
        mcp.ok("edit", json!({"undo": "last"}));
        assert_eq!(sandbox.read("a.txt"), expected);
    }
}

#[test]
fn a_moved_file_takes_later_changes_back_with_it() {
    let sandbox = Sandbox::new("//- /a.txt\na\n");
    edit(&sandbox, json!([{"path": "a.txt", "move": "b.txt"}, {"path": "c.txt", "content": "c\n"}]));
    sandbox.write("b.txt", "a\nb\n");
    sandbox.write("c.txt", "mine\n");
    refusal(sandbox.run(&["edit", "--undo", "last"]), "conflict");
    sandbox.write("c.txt", "c\n");
    sandbox.ok(&["edit", "--undo", "last"]);
    assert_eq!(sandbox.read("a.txt"), "a\nb\n");
    assert!(!sandbox.root.join("b.txt").exists());
}

#[test]
fn records_of_format_1_stay_readable_and_newer_ones_are_refused() {
    let sandbox = Sandbox::new("//- /a.txt\nx");
    edit(&sandbox, json!([{"path": "a.txt", "content": "new"}]));
    let record = journal_folder(&sandbox).join("e1");
    let files =
        b"{\"client\":\"cli\",\"undoes\":null}\n\x01\x05a.txt\x01\x03old\x01\xA4\x03\x01\x03new\x01\xA4\x03\0\0";
    sandbox.write(&record, [b"parsimon edit 2\n", &files[..]].concat());
    has(&refusal(sandbox.run(&["edit", "--undo", "e1"]), "failed"), &["upgrade"]);
    sandbox.write(&record, [b"parsimon edit 1\n", &files[..]].concat());
    sandbox.ok(&["edit", "--undo", "last"]);
    assert_eq!(sandbox.read("a.txt"), "old");
}

#[test]
fn last_passes_over_an_edit_that_was_taken_back_by_other_means() {
    let sandbox = Sandbox::new("//- /a.txt\na\n//- /b.txt\nb\n");
    edit(&sandbox, json!([{"path": "a.txt", "old": "a", "new": "A"}]));
    edit(&sandbox, json!([{"path": "b.txt", "old": "b", "new": "B"}]));
    sandbox.write("b.txt", "b\n");
    has(&sandbox.ok(&["edit", "--undo", "last"]), &["undid e1", "passed over e2"]);
    assert_eq!(sandbox.read("a.txt"), "a\n");
    has(&sandbox.ok(&["edit", "--undo", "last"]), &["nothing changed"]);
}
