//! Completion, signatures, lints and code actions.

use serde_json::{Value, json};

use super::each;
use super::navigation::{SHOP, opened};
use crate::support::Lsp;

fn actions(lsp: &mut Lsp, path: &str, marked: &str) -> Value {
    let mut params = lsp.at(path, marked);
    params["range"] = json!({"start": params["position"], "end": params["position"]});
    params["context"] = json!({"diagnostics": []});
    lsp.request("textDocument/codeAction", params)
}

/// The buffer, which must be ASCII, after an action's edits.
fn applied(lsp: &Lsp, path: &str, action: &Value) -> String {
    let mut text = lsp.text(path);
    for edit in action["edit"]["changes"][lsp.uri(path)].as_array().expect("edits").iter().rev() {
        let [start, end] = ["start", "end"].map(|side| {
            let [line, column] = ["line", "character"].map(|key| edit["range"][side][key].as_u64().unwrap() as usize);
            text.split_inclusive('\n').take(line).map(str::len).sum::<usize>() + column
        });
        text.replace_range(start..end, edit["newText"].as_str().unwrap());
    }
    text
}

#[test]
fn completes_members_locals_and_workspace_names() {
    let (mut lsp, _sandbox) = opened(SHOP, "app.py");
    lsp.replace("app.py", "    count = 1\n", "    count = 1\n    store.\n");
    assert_eq!(each(&lsp.ask_at("completion", "app.py", "store.$0\n")["items"], "label"), ["put"]);
    lsp.replace("app.py", "store.\n", "cou\n");
    assert_eq!(lsp.ask_at("completion", "app.py", "cou$0\n")["items"][0]["label"], "count");
    lsp.replace("app.py", "cou\n", "Di\n");
    let found = lsp.ask_at("completion", "app.py", "Di$0\n");
    let disk = found["items"].as_array().unwrap().iter().find(|item| item["label"] == "Disk").unwrap();
    assert_eq!(disk["additionalTextEdits"][0]["newText"], "from shop.disk import Disk\n");
    assert_eq!(lsp.ask_at("completion", "app.py", r#""b$0")"#), Value::Null);
}

#[test]
fn signatures_follow_the_argument_of_a_call_that_is_not_closed() {
    for (path, text, parameter) in [
        ("a.py", "class A:\n    def f(self, a, b=(1, 2), c=3): pass\ndef g(x: A):\n    x.f('(,', $0\n", "b=(1, 2)"),
        ("a.py", "class A:\n    def __init__(self, a, b, c=3): pass\nA([1, 2], c=$0)\n", "c=3"),
        ("a.rs", "fn f<'a, T: Fn(u8)>(a: Map<&'a u8, T>, b: u8) {}\nfn g() { f(h(1, 2), $0 }\n", "b: u8"),
        ("a.go", "package p\ntype T struct{}\nfunc (t T) f(a int, b int) {}\nfunc g(t T) { t.f($0) }\n", "a int"),
        ("A.java", "class A { void f(int a) {} void f(int a, int b) {} void g() { f(1, $0); } }\n", "int b"),
        ("a.ts", "function f(a: () => void, ...more: number[]) {}\nf(g, 1, $0)\n", "...more: number[]"),
    ] {
        let (mut lsp, _sandbox) = opened(&format!("//- /{path}\n{}", text.replace("$0", "")), path);
        let help = lsp.ask_at("signatureHelp", path, text);
        let [signature, active] =
            ["activeSignature", "activeParameter"].map(|key| help[key].as_u64().expect(text) as usize);
        assert_eq!(help["signatures"][signature]["parameters"][active]["label"], parameter);
    }
}

#[test]
fn imports_a_workspace_name_in_each_language() {
    for (others, path, text, expected) in [
        (
            "//- /p/__init__.py\n//- /p/m.py\ndef Go(): pass\n",
            "a.py",
            "\"\"\"Doc.\"\"\"\r\nGo()\r\n",
            "\"\"\"Doc.\"\"\"\r\nfrom p.m import Go\r\nGo()\r\n",
        ),
        (
            "//- /lib/m.ts\nexport function Go() {}\n",
            "src/a.ts",
            "import x from 'x';\nGo();\n",
            "import x from 'x';\nimport { Go } from '../lib/m';\nGo();\n",
        ),
        (
            "//- /Cargo.toml\n[package]\nname = \"k\"\n//- /src/m.rs\npub fn Go() {}\n",
            "src/lib.rs",
            "//! Doc.\nmod m;\npub fn f() { Go(); }\n",
            "use crate::m::Go;\n",
        ),
        (
            "//- /go.mod\nmodule x.org/k\n//- /m/m.go\npackage m\nfunc Go() {}\n",
            "a.go",
            "package k\nfunc F() { Go() }\n",
            "package k\nimport \"x.org/k/m\"\nfunc F() { m.Go() }\n",
        ),
        (
            "//- /m/Go.java\npackage m;\npublic class Go {}\n",
            "a/A.java",
            "package a;\nclass A { Object o = new Go(); }\n",
            "package a;\nimport m.Go;\nclass",
        ),
    ] {
        let (mut lsp, _sandbox) = opened(&format!("{others}//- /{path}\n{text}"), path);
        let found = actions(&mut lsp, path, "$0Go(");
        let fixed = applied(&lsp, path, &found[0]);
        assert!(fixed.contains(expected), "{fixed}");
        lsp.replace(path, text, &fixed);
        assert_eq!(actions(&mut lsp, path, "$0Go("), json!([]), "{fixed}");
        assert_ne!(lsp.ask_at("definition", path, "$0Go("), Value::Null, "{fixed}");
    }
}

#[test]
fn a_broken_import_is_an_error_until_the_name_exists() {
    let fixture = "//- /p/__init__.py\n//- /p/m.py\nhere = 1\n//- /p/fast.cpython-311.so\n//- /p/a.py\n\
        import os\nfrom .m import here, gone\nfrom .lost import x\nfrom .fast import y\ntry:\n    from .maybe import z\nexcept ImportError: pass\n";
    let (mut lsp, sandbox) = opened(fixture, "p/a.py");
    let report = lsp.ask("diagnostic", "p/a.py");
    assert_eq!(each(&report["items"], "message"), ["p/m.py has no `gone`", "the workspace has no `.lost`"]);
    let again = json!({"textDocument": {"uri": lsp.uri("p/a.py")}, "previousResultId": report["resultId"]});
    assert_eq!(lsp.request("textDocument/diagnostic", again)["kind"], "unchanged");
    sandbox.write("p/lost.py", "x = 1\n");
    while lsp.diagnostics("p/a.py").is_empty() {}
    lsp.open("p/m.py");
    lsp.replace("p/m.py", "here", "gone = here");
    while !lsp.diagnostics("p/a.py").is_empty() {}
}

#[test]
fn an_asset_a_global_and_a_gap_of_the_grammar_are_no_errors() {
    let fixture = "//- /s.module.css\n.a {}\n//- /v.tsx\nimport styles from './s.module.css';\nexport const a = 1;\n\
        //- /m.py\ndef init():\n    global H\n    H = 1\n//- /u.py\nfrom m import H\n";
    let (mut lsp, _sandbox) = opened(fixture, "v.tsx");
    lsp.open("u.py");
    lsp.replace("v.tsx", "1", "<a href=\"?a=1&b=2\" className={styles.a} />");
    for path in ["v.tsx", "u.py"] {
        assert_eq!(lsp.ask("diagnostic", path)["items"], json!([]), "{path}");
    }
}

#[test]
fn an_import_completes_with_what_its_module_offers() {
    let fixture = "//- /m.ts\nexport const one = 1, two = 2;\nconst tiny = 3;\n//- /a.ts\nimport { one, t } from './m';\n\
        //- /m.py\ndef three(): ...\n//- /a.py\nfrom m import t\ntop = 1\n";
    let (mut lsp, _sandbox) = opened(fixture, "a.ts");
    lsp.open("a.py");
    assert_eq!(each(&lsp.ask_at("completion", "a.ts", "one, t$0")["items"], "label"), ["two"]);
    assert_eq!(each(&lsp.ask_at("completion", "a.py", "import t$0")["items"], "label"), ["three"]);
}

#[test]
fn an_unused_private_symbol_is_hinted_and_can_be_removed() {
    let text = "def _used(): pass\n\ndef _idle():\n    pass\n\ndef _elsewhere(): pass\n\n@route\ndef _hooked(): pass\n\ndef public(): _used()\n";
    let (mut lsp, _sandbox) = opened(&format!("//- /a.py\n{text}//- /b.py\nfrom a import _elsewhere\n"), "a.py");
    let found = lsp.ask("diagnostic", "a.py")["items"].take();
    assert_eq!((each(&found, "message"), &found[0]["tags"]), (vec!["`_idle` is never used"], &json!([1])));
    let action = actions(&mut lsp, "a.py", "$0_idle")[0].take();
    assert_eq!(applied(&lsp, "a.py", &action), text.replace("def _idle():\n    pass\n\n", ""));
}

#[test]
fn a_code_action_undoes_the_agents_edit_in_every_file() {
    let (mut lsp, sandbox) = opened("//- /a.py\na = 1\n//- /b.py\nb = 1\n", "a.py");
    sandbox.ok(&["edit", r#"[{"path": "a.py", "old": "1", "new": "2"}, {"path": "b.py", "old": "1", "new": "2"}]"#]);
    let action = actions(&mut lsp, "a.py", "a = 2")[0].take();
    assert_eq!(action["title"], "Undo the agent's edit e1");
    lsp.request("workspace/executeCommand", action["command"].clone());
    assert_eq!([lsp.text("a.py"), sandbox.read("b.py")], ["a = 1\n", "b = 1\n"]);
    assert_eq!(actions(&mut lsp, "a.py", "a = 1"), json!([]));
}
