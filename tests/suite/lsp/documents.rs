//! What is answered from one document: symbols, tokens, ranges and syntax errors.

use serde_json::{Value, json};

use super::each;
use crate::support::{Lsp, Sandbox};

fn opened(path: &str, text: &str) -> (Lsp, Sandbox) {
    let sandbox = Sandbox::new(&format!("//- /{path}\n{text}"));
    let mut lsp = Lsp::start(&sandbox);
    lsp.open(path);
    (lsp, sandbox)
}

fn integers(list: &Value) -> Vec<usize> {
    serde_json::from_value(list.clone()).unwrap()
}

/// Each token of an ASCII text as `text:type`.
fn tokens(lsp: &Lsp, path: &str, data: &[usize]) -> Vec<String> {
    let (text, types) = (lsp.text(path), &lsp.capabilities["semanticTokensProvider"]["legend"]["tokenTypes"]);
    let (mut line, mut column) = (0, 0);
    let describe = |token: &[usize]| {
        (line, column) = (line + token[0], token[1] + if token[0] == 0 { column } else { 0 });
        format!("{}:{}", &text.lines().nth(line).unwrap()[column..column + token[2]], types[token[3]].as_str().unwrap())
    };
    data.chunks(5).map(describe).collect()
}

#[test]
fn columns_follow_the_negotiated_unit() {
    let sandbox = Sandbox::new("//- /a.js\n/*😀é*/ function foo() {}\r\n");
    for (unit, column) in [("utf-8", 20), ("utf-16", 17), ("utf-32", 16)] {
        let mut lsp = Lsp::start_with(&sandbox, json!({"/capabilities/general/positionEncodings": ["other", unit]}));
        assert_eq!(lsp.capabilities["positionEncoding"], unit);
        lsp.open("a.js");
        let at = |character| json!({"line": 0, "character": character});
        let changes = json!([
            {"range": {"start": at(column), "end": at(column + 1)}, "text": "z"},
            {"range": {"start": at(999), "end": at(999)}, "text": " function end() {}"},
        ]);
        let document = json!({"uri": lsp.uri("a.js"), "version": 2});
        lsp.notify("textDocument/didChange", json!({"textDocument": document, "contentChanges": changes}));
        let symbols = lsp.ask("documentSymbol", "a.js");
        assert_eq!(each(&symbols, "name"), ["zoo", "end"]);
        assert_eq!(symbols[0]["selectionRange"], json!({"start": at(column), "end": at(column + 3)}));
        assert_eq!(symbols[1]["range"]["start"]["line"], 0);
    }
}

#[test]
fn symbols_nest_only_for_editors_that_take_it() {
    let (mut lsp, sandbox) = opened("a.py", "class A:\n    def run(self): pass\ndef free(): pass\n");
    let nested = lsp.ask("documentSymbol", "a.py");
    assert_eq!((each(&nested, "name"), each(&nested[0]["children"], "name")), (vec!["A", "free"], vec!["run"]));
    let flat = Lsp::start_with(&sandbox, json!({"/capabilities": {}})).ask("documentSymbol", "a.py");
    assert_eq!((each(&flat, "name"), &flat[1]["containerName"]), (vec!["A", "run", "free"], &json!("A")));
}

#[test]
fn every_language_has_tokens() {
    let sandbox = Sandbox::new("");
    let mut lsp = Lsp::start(&sandbox);
    for (path, text) in [
        ("a.c", "int f() { return g(1); }"),
        ("a.go", "package p\nfunc f() int { return g(1) }"),
        ("a.java", "class A { int f() { return g(1); } }"),
        ("a.js", "function f() { return g(1); }"),
        ("a.py", "def f(): return g(1)"),
        ("a.rs", "fn f() { return g(1); }"),
        ("a.ts", "function f(): number { return g(1); }"),
        ("a.tsx", "function f() { return <b>{g(1)}</b>; }"),
    ] {
        lsp.open_as(path, "", text);
        let data = integers(&lsp.ask("semanticTokens/full", path)["data"]);
        let found = tokens(&lsp, path, &data);
        let has = |wanted: &str| found.iter().any(|token| token == wanted);
        assert!(has("return:keyword") && (has("g:function") || has("g:method")), "{path}: {found:?}");
    }
}

#[test]
fn a_delta_and_a_range_agree_with_the_whole() {
    let (mut lsp, _sandbox) = opened("a.py", "class A: pass\ns = '''one\ntwo'''\ndef f(): pass\n");
    let first = lsp.ask("semanticTokens/full", "a.py");
    lsp.replace("a.py", "s =", "n = 1\ns =");
    let document = json!({"uri": lsp.uri("a.py")});
    let params = json!({"textDocument": document, "previousResultId": first["resultId"]});
    let edit = &lsp.request("textDocument/semanticTokens/full/delta", params)["edits"][0];
    let (mut data, start) = (integers(&first["data"]), edit["start"].as_u64().unwrap() as usize);
    data.splice(start..start + edit["deleteCount"].as_u64().unwrap() as usize, integers(&edit["data"]));
    assert!(start > 0);
    assert_eq!(data, integers(&lsp.ask("semanticTokens/full", "a.py")["data"]));
    let range = json!({"start": {"line": 3, "character": 0}, "end": {"line": 4, "character": 5}});
    let part = lsp.request("textDocument/semanticTokens/range", json!({"textDocument": document, "range": range}));
    assert_eq!(
        tokens(&lsp, "a.py", &integers(&part["data"])),
        ["'''one:string", "two''':string", "def:keyword", "f:function"]
    );
}

#[test]
fn folds_blocks_imports_and_comments() {
    let rows = |path, text| -> Vec<String> {
        let folds = opened(path, text).0.ask("foldingRange", path);
        let row =
            |fold: &Value| format!("{}-{} {}", fold["startLine"], fold["endLine"], fold["kind"].as_str().unwrap_or(""));
        folds.as_array().unwrap().iter().map(row).collect()
    };
    let python = "import a\nimport b\n# one\n# two\ndef f():\n    if a:\n        b()\n    else:\n        a()\n";
    assert_eq!(rows("a.py", python), ["0-1 imports", "2-3 comment", "4-8 ", "5-6 ", "7-8 "]);
    let rust = "/// one\n/// two\nfn f() {\n    if a {\n        b();\n    } else {\n        c();\n    }\n}\n";
    assert_eq!(rows("a.rs", rust), ["0-1 comment", "2-7 ", "3-4 ", "5-6 "]);
}

#[test]
fn selections_grow_from_the_word() {
    let (mut lsp, _sandbox) = opened("a.py", "x = f(one + 2)\n");
    let params = json!({"textDocument": {"uri": lsp.uri("a.py")}, "positions": [{"line": 0, "character": 7}]});
    let found = lsp.request("textDocument/selectionRange", params);
    let chain = std::iter::successors(Some(&found[0]), |range| range.get("parent"));
    let starts: Vec<&Value> = chain.map(|link| &link["range"]["start"]["character"]).take(5).collect();
    assert_eq!(starts, [6, 6, 5, 4, 0]);
}

#[test]
fn a_typed_syntax_error_shows_until_it_is_mended() {
    let (mut lsp, _sandbox) = opened("a.py", "x = 1\ndef f(): pass\n");
    assert!(lsp.diagnostics("a.py").is_empty());
    lsp.replace("a.py", "f()", "f(");
    let found = lsp.diagnostics("a.py");
    assert_eq!((&found[0]["severity"], &found[0]["range"]["start"]["line"]), (&json!(1), &json!(1)));
    lsp.save("a.py");
    assert_eq!(lsp.ask("diagnostic", "a.py")["items"], json!(found));
    lsp.replace("a.py", "f(", "f()");
    assert!(lsp.diagnostics("a.py").is_empty());
}

#[test]
fn errors_that_were_there_on_opening_stay_quiet_as_lines_move() {
    let (mut lsp, _sandbox) =
        opened("a.c", "int a(void) {\n  EACH(x, list) { use(x); }\n}\nint b(void) { return 1; }\n");
    assert!(lsp.diagnostics("a.c").is_empty());
    lsp.replace("a.c", "int a", "\n\nint a");
    assert!(lsp.diagnostics("a.c").is_empty());
    lsp.replace("a.c", "return 1;", "return 1 +;");
    let lines: Vec<Value> =
        lsp.diagnostics("a.c").iter().map(|found| found["range"]["start"]["line"].clone()).collect();
    assert_eq!(lines, [5]);
}

#[test]
fn settings_apply_at_once() {
    let (mut lsp, _sandbox) = opened("a.py", "def f(): pass\n");
    lsp.replace("a.py", "f()", "f(");
    assert!(!lsp.diagnostics("a.py").is_empty());
    lsp.notify("workspace/didChangeConfiguration", json!({"settings": {"parsimon": {"standBack": ["python"]}}}));
    // The error may have been published twice for this version.
    while !lsp.diagnostics("a.py").is_empty() {}
    assert_eq!(lsp.ask("documentSymbol", "a.py"), Value::Null);
}

#[test]
fn a_change_outdates_the_requests_before_it() {
    let (mut lsp, _sandbox) = opened("a.py", &"def f(x): return [x, 1]\n".repeat(4000));
    let document = json!({"textDocument": {"uri": lsp.uri("a.py")}});
    let outdated = lsp.begin("textDocument/semanticTokens/full", document.clone());
    lsp.type_over("a.py", "f", "g");
    let cancelled = lsp.begin("textDocument/semanticTokens/full", document);
    lsp.notify("$/cancelRequest", json!({"id": cancelled}));
    assert_eq!(lsp.response(outdated)["error"]["code"], -32801);
    assert_eq!(lsp.response(cancelled)["error"]["code"], -32800);
}
