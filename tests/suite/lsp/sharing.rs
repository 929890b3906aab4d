//! An agent beside a plain LSP client: the `editor` tool, and edits of open files.

use std::time::Duration;

use serde_json::json;

use crate::git::says;
use crate::support::{Lsp, Mcp, OnEdit, Sandbox};

const FILES: &str =
    "//- /a.py\ndef first():\n    return 1\n\ndef second():\n    return 2\n//- /b.py\nb = 1\n//- /c.py\nc = 1\n";

fn session() -> (Lsp, Mcp, Sandbox) {
    let sandbox = Sandbox::new(FILES);
    let mut lsp = Lsp::start(&sandbox);
    lsp.open("a.py");
    (lsp, Mcp::start(&sandbox), sandbox)
}

fn edit_of_all_three() -> serde_json::Value {
    let edit = |path, old, new| json!({"path": path, "old": old, "new": new});
    json!({"edits": [edit("a.py", "return 2", "return 22"), edit("b.py", "1", "11"), edit("c.py", "1", "11")]})
}

#[test]
fn without_an_editor_every_action_says_so() {
    let sandbox = Sandbox::new(FILES);
    for args in [&["editor"][..], &["editor", "diagnostics"], &["editor", "show", "second"]] {
        assert!(sandbox.ok(args).contains("no editor is attached"));
    }
    assert_eq!(sandbox.run(&["editor", "show"]).status, 2);
}

#[test]
fn state_gives_what_the_protocol_reveals() {
    let (mut lsp, mcp, _sandbox) = session();
    lsp.open("b.py");
    lsp.replace("a.py", "return 1", "return 10");
    lsp.replace("a.py", "return 2", "return 20");
    expect_test::expect![[r#"
        test editor: a.py:5:14 in a.py#second (its last edit or request; it reports no cursor)
        5     return 20
        unsaved: a.py
        also open: b.py
        last edited: a.py#second, a.py#first"#]]
    .assert_eq(&mcp.ok("editor", json!({})));
}

#[test]
fn secrets_in_an_editor_stay_hidden() {
    let sandbox = Sandbox::new("//- /.env\nTOKEN=hunter2\n");
    let mut lsp = Lsp::start_with(&sandbox, json!({"/capabilities/experimental/parsimon": true}));
    lsp.open(".env");
    let range = json!({"start": {"line": 0, "character": 0}, "end": {"line": 1, "character": 0}});
    lsp.notify("parsimon/focus", json!({"uri": lsp.uri(".env"), "cursor": range["end"], "selection": range}));
    lsp.notify(
        "parsimon/diagnostics",
        json!({"uri": lsp.uri(".env"), "diagnostics": [{"range": range, "message": "hunter2"}]}),
    );
    lsp.sync(".env");
    assert_eq!(sandbox.ok(&["editor"]).trim(), "test editor: a file that agents are not shown");
    assert_eq!(sandbox.json(&["editor", "diagnostics"])["total"], 0);
}

#[test]
fn show_reveals_a_symbol_with_a_message() {
    let (mut lsp, mcp, _sandbox) = session();
    let answer = mcp.ok("editor", json!({"action": "show", "target": "second", "message": "see [this](command:x)"}));
    assert_eq!(answer, "showed a.py:4-5 in test editor");
    let shown = lsp.wait_for(|message| message["method"] == "window/showDocument");
    assert_eq!(
        (&shown["params"]["uri"], &shown["params"]["selection"]["start"]["line"]),
        (&json!(lsp.uri("a.py")), &json!(3))
    );
    let message = lsp.wait_for(|message| message["method"] == "window/showMessage");
    assert_eq!(message["params"]["message"], "a.py:4: see [this] (command:x)");
}

#[test]
fn diagnostics_include_a_typed_syntax_error() {
    let (mut lsp, mcp, _sandbox) = session();
    lsp.replace("a.py", "second()", "second(");
    let answer = mcp.ok("editor", json!({"action": "diagnostics"}));
    assert!(answer.starts_with("a.py\n  4 error: ") && answer.contains("type errors are not known"), "{answer}");
    assert!(mcp.ok("editor", json!({"action": "diagnostics", "target": "b.py"})).starts_with("no diagnostics"));
}

#[test]
fn an_edit_and_its_undo_span_unsaved_clean_and_closed_files() {
    let (mut lsp, mcp, sandbox) = session();
    lsp.open("b.py");
    lsp.replace("a.py", "first", "typed");
    let answer = mcp.ok("edit", edit_of_all_three());
    assert!(answer.contains("unsaved in the editor, as it was") && answer.contains("ask the user to save"), "{answer}");
    assert_eq!(lsp.text("a.py"), "def typed():\n    return 1\n\ndef second():\n    return 22\n");
    assert_eq!([lsp.text("b.py"), sandbox.read("b.py"), sandbox.read("c.py")], ["b = 11\n", "b = 1\n", "c = 11\n"]);
    lsp.replace("a.py", "return 1\n", "return 10\n");
    mcp.ok("edit", json!({"undo": "last"}));
    assert_eq!(lsp.text("a.py"), "def typed():\n    return 10\n\ndef second():\n    return 2\n");
    assert_eq!([lsp.text("b.py"), sandbox.read("c.py")], ["b = 1\n", "c = 1\n"]);
    assert!(sandbox.read("a.py").contains("first"));
}

#[test]
fn when_one_editor_refuses_or_leaves_nothing_changes_anywhere() {
    for behaviour in [OnEdit::Refuse, OnEdit::Disconnect] {
        let (lsp, mcp, sandbox) = session();
        let mut other = Lsp::start(&sandbox);
        other.open("b.py");
        other.on_edit(behaviour);
        let answer = mcp.call("edit", edit_of_all_three());
        if behaviour == OnEdit::Disconnect && !answer.is_error {
            // With the editor gone, its file is a closed one, and the whole edit has landed.
            assert!(
                lsp.text("a.py").contains("22") && sandbox.read("b.py") + &sandbox.read("c.py") == "b = 11\nc = 11\n"
            );
            continue;
        }
        assert!(answer.text.starts_with("conflict") && answer.text.contains("Nothing was written"), "{answer:?}");
        assert_eq!(lsp.text("a.py"), sandbox.read("a.py"));
        assert_eq!([other.text("b.py"), sandbox.read("b.py"), sandbox.read("c.py")], ["b = 1\n", "b = 1\n", "c = 1\n"]);
    }
}

#[test]
fn unsaved_typing_is_never_deleted_moved_or_written_over() {
    let (mut lsp, mcp, sandbox) = session();
    lsp.replace("a.py", "first", "typed");
    for edit in [json!({"delete": true}), json!({"move": "z.py"}), json!({"content": "x = 1\n"})] {
        let mut edit = edit;
        edit["path"] = "a.py".into();
        assert!(mcp.call("edit", json!({"edits": [edit]})).text.starts_with("conflict"));
    }
    assert!(lsp.text("a.py").contains("typed") && sandbox.read("a.py").contains("first"));
}

#[test]
fn answers_say_that_they_show_unsaved_text_and_an_edit_discards_neither_side() {
    let (mut lsp, mcp, sandbox) = session();
    let check = |note: &str| {
        for (tool, arguments) in [
            ("read", json!({"targets": ["a.py"]})),
            ("read", json!({"targets": ["first"], "brief": true})),
            ("search", json!({"query": "return 10"})),
            ("search", json!({"query": "first"})),
        ] {
            says(&mcp.ok(tool, arguments), &["return 10", note]);
        }
    };
    lsp.replace("a.py", "return 1", "return 10");
    check("unsaved in editor");
    sandbox.write("a.py", "theirs = 1\n");
    check("the file on disk changed too");
    mcp.ok("edit", json!({"path": "a.py", "old": "return 2", "new": "return 22"}));
    says(&lsp.text("a.py"), &["return 10", "return 22"]);
    assert_eq!(sandbox.read("a.py"), "theirs = 1\n");
}

#[test]
fn a_buffer_keeps_its_own_line_endings_and_one_that_is_behind_is_left_to_reload() {
    let sandbox = Sandbox::new("//- /a.py\na = 1\r\nb = 2//- /old.py\nx = 1\n");
    let mut lsp = Lsp::start(&sandbox);
    lsp.open_as("a.py", "", "a = 1\nb = 2\n");
    lsp.open("old.py");
    sandbox.write("old.py", "x = 2\n");
    sandbox.ok(&[
        "edit",
        r#"[{"path": "a.py", "old": "b = 2", "new": "b = 3\nc = 4"}, {"path": "old.py", "old": "2", "new": "3"}]"#,
    ]);
    assert_eq!(
        [lsp.text("a.py"), lsp.text("old.py"), sandbox.read("old.py")],
        ["a = 1\nb = 3\nc = 4\n", "x = 1\n", "x = 3\n"]
    );
}

#[test]
fn five_thousand_keystrokes_and_five_hundred_edits_all_survive() {
    const LINES: usize = 20;
    let text: String = (0..LINES).map(|line| format!("person{line}: | agent{line}=0;\n")).collect();
    let sandbox = Sandbox::new(&format!("//- /a.txt\n{text}"));
    let mut lsp = Lsp::start(&sandbox);
    lsp.open("a.txt");
    let agents = [Mcp::start(&sandbox), Mcp::start(&sandbox)];
    let done = std::sync::atomic::AtomicUsize::new(0);
    let mut typed = vec![String::new(); LINES];
    std::thread::scope(|scope| {
        let edit_half = |half: usize| {
            for step in (half..500).step_by(2) {
                let (line, count) = (step % LINES, step / LINES);
                let [old, new] = [count, count + 1].map(|count| format!("agent{line}={count};"));
                agents[half].ok("edit", json!({"path": "a.txt", "old": old, "new": new}));
                done.fetch_add(1, std::sync::atomic::Ordering::Relaxed);
            }
        };
        let threads = [0, 1].map(|half| scope.spawn(move || edit_half(half)));
        let mut random = fastrand::Rng::with_seed(1);
        for stroke in 0..5000 {
            // Keeps the typing spread over all the edits.
            while stroke > 20 + 10 * done.load(std::sync::atomic::Ordering::Relaxed)
                && !threads.iter().any(|it| it.is_finished())
            {
                std::thread::sleep(Duration::from_micros(200));
            }
            let line = random.usize(..LINES);
            let before = format!("person{line}:{}", typed[line]);
            typed[line].push(random.choice(['x', 'é', '😀']).unwrap());
            lsp.type_over("a.txt", &before, &format!("person{line}:{}", typed[line]));
            std::thread::sleep(Duration::from_micros(random.u64(..600)));
        }
    });
    let expected: String = (0..LINES).map(|line| format!("person{line}:{} | agent{line}=25;\n", typed[line])).collect();
    assert_eq!(lsp.text("a.txt"), expected);
    lsp.sync("a.txt");
    let seen = sandbox.json(&["read", "a.txt", "--mode", "full", "--budget", "100000"]);
    assert!(expected.lines().all(|line| seen["results"][0]["text"].as_str().unwrap().contains(line)));
}
