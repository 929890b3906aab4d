//! Going from names to definitions and uses. The resolver's own cases are tested beside it.

use serde_json::{Value, json};

use crate::support::{Lsp, Sandbox};

pub const SHOP: &str = r#"
//- /shop/__init__.py
//- /shop/base.py
class Store:
    def put(self, key, value=None):
        """Keeps a value.

        For good.
        """
        raise NotImplementedError
//- /shop/disk.py
from .base import Store

class Disk(Store):
    def put(self, key, value=None):
        pass

def open_disk() -> Disk:
    return Disk()
//- /app.py
from shop.base import Store
from shop.disk import open_disk

def fill(store: Store, unknown):
    store.put("é😀", 1); store.put("b")
    unknown.put("c")
    count = 1
    count = count + 1
    return open_disk()
//- /test_app.py
from app import fill

def test_fill():
    fill(None, None)
"#;

/// Each location as `path:line`.
pub fn places(lsp: &Lsp, locations: &Value) -> Vec<String> {
    let place = |location: &Value| {
        let path =
            location["uri"].as_str().unwrap().strip_prefix(&lsp.uri("")).unwrap().trim_start_matches('/').to_owned();
        format!("{path}:{}", location["range"]["start"]["line"].as_u64().unwrap() + 1)
    };
    locations.as_array().into_iter().flatten().map(place).collect()
}

pub fn opened(fixture: &str, path: &str) -> (Lsp, Sandbox) {
    let sandbox = Sandbox::new(fixture);
    let mut lsp = Lsp::start(&sandbox);
    lsp.open(path);
    (lsp, sandbox)
}

#[track_caller]
fn check(lsp: &mut Lsp, method: &str, path: &str, marked: &str, expected: &[&str]) {
    let found = lsp.ask_at(method, path, marked);
    assert_eq!(places(lsp, &found), expected, "{method} at {marked}");
}

#[test]
fn goes_to_definitions_types_and_implementations() {
    let (mut lsp, _sandbox) = opened(SHOP, "app.py");
    check(&mut lsp, "definition", "app.py", r#"$0put("b")"#, &["shop/base.py:2"]);
    check(&mut lsp, "definition", "app.py", "unknown.$0put", &["shop/base.py:2", "shop/disk.py:4"]);
    check(&mut lsp, "typeDefinition", "app.py", "$0store.put", &["shop/base.py:1"]);
    check(&mut lsp, "implementation", "app.py", "store.$0put", &["shop/disk.py:4"]);
    check(&mut lsp, "definition", "app.py", "$0return", &[]);
}

#[test]
fn a_prototype_is_the_declaration_and_not_the_definition() {
    let fixture = "//- /a.h\nint f(void);\n//- /a.c\n#include \"a.h\"\nint f(void) { return 1; }\n//- /b.c\n#include \"a.h\"\nint g(void) { return f(); }\n";
    let (mut lsp, _sandbox) = opened(fixture, "b.c");
    check(&mut lsp, "definition", "b.c", "$0f()", &["a.c:2"]);
    check(&mut lsp, "declaration", "b.c", "$0f()", &["a.h:1"]);
}

#[test]
fn references_leave_out_unknown_receivers_and_follow_the_disk_and_other_buffers() {
    let (mut lsp, sandbox) = opened(SHOP, "app.py");
    let mut params = lsp.at("app.py", "store.$0put");
    params["context"] = json!({"includeDeclaration": true});
    let found = lsp.request("textDocument/references", params.clone());
    assert_eq!(places(&lsp, &found), ["shop/base.py:2", "app.py:5", "app.py:5"]);
    assert_eq!(found[2]["range"]["start"]["character"], 31);
    lsp.open("shop/base.py");
    lsp.replace("shop/base.py", "class", "\nclass");
    sandbox.write("new.py", "from shop.base import Store\nStore().put(1)\n");
    let found = lsp.request("textDocument/references", params);
    assert_eq!(places(&lsp, &found), ["shop/base.py:3", "app.py:5", "app.py:5", "new.py:2"]);
}

#[test]
fn highlights_tell_writes_from_reads() {
    let (mut lsp, _sandbox) = opened("//- /a.js\nfunction f() { let n = 1; n = n + 1; }\nfunction g(n) {}\n", "a.js");
    let found = lsp.ask_at("documentHighlight", "a.js", "$0n + 1");
    assert_eq!(found.as_array().unwrap().iter().map(|it| &it["kind"]).collect::<Vec<_>>(), [3, 3, 2]);
}

#[test]
fn hover_gives_the_signature_the_docs_and_the_address() {
    let (mut lsp, _sandbox) = opened(SHOP, "app.py");
    let hover = lsp.ask_at("hover", "app.py", "store.p$0ut");
    let expected =
        "```python\ndef put(self, key, value=None)\n```\n\nKeeps a value.\n\nFor good.\n\n`shop/base.py#Store.put`";
    assert_eq!(hover["contents"]["value"], expected);
    assert_eq!(lsp.ask_at("hover", "app.py", "unknown.$0put"), Value::Null);
}

#[test]
fn imports_link_to_their_files() {
    let (mut lsp, _sandbox) = opened(SHOP, "app.py");
    let links = lsp.ask("documentLink", "app.py");
    assert_eq!(super::each(&links, "target"), [lsp.uri("shop/base.py"), lsp.uri("shop/disk.py")]);
    assert_eq!(
        (&links[0]["range"]["start"]["character"], &links[0]["range"]["end"]["character"]),
        (&json!(5), &json!(14))
    );
}

#[test]
fn call_and_type_hierarchies_go_both_ways() {
    let (mut lsp, _sandbox) = opened(SHOP, "app.py");
    assert_eq!(lsp.capabilities["typeHierarchyProvider"], true);
    let item = json!({"item": lsp.ask_at("prepareCallHierarchy", "app.py", "def $0fill")[0]});
    lsp.replace("app.py", "def fill", "\n\ndef fill");
    assert_eq!(lsp.request("callHierarchy/incomingCalls", item.clone())[0]["from"]["name"], "test_fill");
    let outgoing = lsp.request("callHierarchy/outgoingCalls", item);
    let call = |call: &Value| {
        format!("{} {}", call["to"]["detail"].as_str().unwrap(), call["fromRanges"].as_array().unwrap().len())
    };
    let calls: Vec<String> = outgoing.as_array().unwrap().iter().map(call).collect();
    assert_eq!(calls, ["shop/base.py#Store.put 2", "shop/disk.py#Disk.put 2", "shop/disk.py#open_disk 1"]);
    let store = json!({"item": lsp.ask_at("prepareTypeHierarchy", "app.py", ": $0Store")[0]});
    let subtypes = lsp.request("typeHierarchy/subtypes", store);
    assert_eq!(super::each(&subtypes, "name"), ["Disk"]);
    assert_eq!(super::each(&lsp.request("typeHierarchy/supertypes", json!({"item": subtypes[0]})), "name"), ["Store"]);
}

#[test]
fn lenses_count_callers_and_tests_and_lead_to_them() {
    let (mut lsp, _sandbox) = opened(SHOP, "shop/disk.py");
    let lenses = lsp.ask("codeLens", "shop/disk.py");
    for (index, title, place) in [(2, "1 caller", "app.py:9"), (3, "1 test", "test_app.py:4")] {
        let command = lsp.request("codeLens/resolve", lenses[index].clone())["command"].take();
        assert_eq!(command["title"], title);
        let found = lsp.request("workspace/executeCommand", command);
        assert_eq!(places(&lsp, &found), [place]);
    }
}
