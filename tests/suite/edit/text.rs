//! Text edits, and the arguments that carry them.

use expect_test::expect;

use super::*;
use crate::support::Mcp;

#[test]
fn several_edits_land_together_and_show_their_new_lines() {
    let sandbox = Sandbox::new("//- /a.txt\none\ntwo\nthree\n//- /b.txt\n\tfoo()\n");
    let edits = json!([
        {"path": "a.txt", "old": "one", "new": "zero\none"},
        {"path": "a.txt", "old": "three", "new": "3"},
        {"path": "b.txt", "old": "    foo()", "new": "    bar()"},
    ]);
    let diff = call(&sandbox, json!({"edits": edits, "dry_run": true})).ok();
    has(&diff, &["nothing written", "-three\n+3\n", "+\tbar()"]);
    expect![[r#"
        3 edits in 2 files, undo e1
        a.txt  +2 -1, digest 2bbddf08
          1 zero
          4 3
        b.txt  +1 -1, digest 3b112623; matched ignoring indentation
          1 	bar()
    "#]]
    .assert_eq(&edit(&sandbox, edits));
    assert_eq!([sandbox.read("a.txt"), sandbox.read("b.txt")], ["zero\none\ntwo\n3\n", "\tbar()\n"]);
}

#[test]
fn a_failing_edit_stops_them_all_and_shows_the_nearest_text() {
    let sandbox = Sandbox::new("//- /a.txt\none\n//- /b.txt\nfirst\nlet total = price * count;\nlast\n");
    let edits = json!([
        {"path": "a.txt", "old": "one", "new": "1"},
        {"path": "new/c.txt", "content": "c"},
        {"path": "b.txt", "old": "let total = price * amount;\nlast", "new": "x"},
    ]);
    expect![[r#"
        no_match: copy `old` from the file as it is now; it is not in b.txt. Edit 3 of 3 failed. Nothing was written.
        nearest:
          2 let total = price * count;
          3 last
        line 2 has `let total = price * count;` where `old` has `let total = price * amount;`
    "#]]
    .assert_eq(&refused(&sandbox, edits, "no_match"));
    assert_eq!(sandbox.read("a.txt"), "one\n");
    assert!(!sandbox.root.join("new").exists());
}

#[test]
fn two_matches_are_ambiguous_unless_all_are_meant() {
    let sandbox = Sandbox::new("//- /a.txt\n\tn = 0\nx\n\t\tn = 0\n");
    for old in ["n = 0", "  n = 0 "] {
        has(
            &refused(&sandbox, json!([{"path": "a.txt", "old": old, "new": "n = 1"}]), "ambiguous"),
            &["a.txt:1", "a.txt:3"],
        );
    }
    has(&edit(&sandbox, json!([{"path": "a.txt", "old": "  n = 0", "new": "  n = 1", "all": true}])), &["2 places"]);
    assert_eq!(sandbox.read("a.txt"), "\tn = 1\nx\n\t\tn = 1\n");
}

#[test]
fn escapes_and_dollars_are_written_as_given_by_every_kind_of_edit() {
    let new = r#"let a = "a\n $1 $& \\1";"#;
    for fields in [
        json!({"path": "a.js", "old": "let a = 1;", "new": new, "all": true}),
        json!({"path": "a.js", "old": "  let a = 1;  ", "new": format!("  {new}")}),
        json!({"path": "a.js", "pattern": "let a = $A;", "new": new}),
        json!({"path": "a.js", "content": format!("{new}\n")}),
        json!({"symbol": "a", "new": new}),
    ] {
        check_change(&format!("//- /a.js\n«let a = 1;|{new}»\n"), fields);
    }
}

#[test]
fn guessed_names_and_flags_work() {
    let sandbox = Sandbox::new("//- /a.txt\none\n");
    let mcp = Mcp::start(&sandbox);
    mcp.ok("agent_edit", json!({"file_path": "a.txt", "old_string": "one", "new_string": "two"}));
    mcp.ok(
        "edit",
        json!({"file": "a.txt", "edits": [{"old_text": "two", "new_text": "three", "symbol": "", "delete": false}]}),
    );
    sandbox.ok(&["edit", "--path", "a.txt", "--old", "three", "--new", "-4"]);
    sandbox.ok(&["edit", r#"{"path": "a.txt", "old": "4", "new": "5"}"#]);
    assert_eq!(sandbox.read("a.txt"), "-5\n");
    has(&edit(&sandbox, json!([{"path": "a.txt", "old": "5", "new": "5"}])), &["nothing changed"]);
}

#[test]
fn an_unclear_edit_is_refused() {
    let sandbox = Sandbox::new("//- /a.txt\none\n");
    for fields in [
        json!({"path": "a.txt"}),
        json!({"path": "a.txt", "old": "one"}),
        json!({"path": "a.txt", "new": "x"}),
        json!({"path": "a.txt", "old": "", "new": "x"}),
        json!({"path": "a.txt", "old": "one", "new": "x", "delete": true}),
        json!({"path": "a.txt", "old": "one", "new": "x", "at": "after"}),
        json!({"path": ".", "content": "x"}),
    ] {
        refused(&sandbox, json!([fields]), "bad_argument");
    }
    assert_eq!(sandbox.read("a.txt"), "one\n");
}
