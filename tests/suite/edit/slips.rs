//! Edits of symbols that would parse and still do harm.

use super::*;

#[test]
fn a_body_does_not_replace_its_declaration() {
    let sandbox = Sandbox::new(
        "//- /a.py\nclass A:\n    def only(self):\n        return 1\n//- /c.yml\nc:\n  d: 1\n//- /R.md\n# One\n\n## Two\n\nold\n",
    );
    for (symbol, new, head) in [
        ("A.only", "a = 3\nreturn a", "def only(self):"),
        ("c.yml#c.d", "5", "d: 1"),
        ("R.md#Two", "new text", "## Two"),
    ] {
        has(&refused(&sandbox, json!([{"symbol": symbol, "new": new}]), "bad_argument"), &["whole declaration", head]);
    }
    edit(
        &sandbox,
        json!([{"symbol": "A.only", "new": "def other(self): ..."}, {"symbol": "c.yml#c.d", "new": "e: 5"}]),
    );
    call(&sandbox, json!({"symbol": "A.other", "new": "pass", "force": true})).ok();
    has(&refused(&sandbox, json!([{"symbol": "A", "new": ""}]), "bad_argument"), &["`delete: true`"]);
}

#[test]
fn a_comment_does_not_stand_for_the_code_that_it_replaces() {
    let sandbox = Sandbox::new("//- /a.py\ndef f():\n    a = 1\n    b = 2\n    return a + b\n");
    let elided = "def f():\n    # ... existing code ...\n    return 3\n";
    for fields in [json!({"path": "a.py", "content": elided}), json!({"symbol": "f", "new": elided})] {
        has(&refused(&sandbox, json!([fields]), "bad_argument"), &["... existing code ..."]);
    }
    let answer = edit(&sandbox, json!([{"symbol": "f", "at": "after", "new": "def f(): ..."}]));
    has(&answer, &["f is now defined twice"]);
}

#[test]
fn text_is_replaced_within_a_symbol() {
    let fixture = "//- /a.py\ndef f():\r\n    return 1\r\ndef g():\r\n    a = 0\r\n    return «1|2»\r\n";
    check_change(fixture, json!({"symbol": "g", "old": "return 1", "new": "return 2"}));
    let sandbox = Sandbox::new("//- /a.py\ndef f(): return 1\ndef g():\n    a = 0\n    b = 0\n");
    refused(&sandbox, json!([{"symbol": "g", "old": "return 1", "new": "return 2"}]), "no_match");
    has(&refused(&sandbox, json!([{"symbol": "g", "old": "= 0", "new": "= 1"}]), "ambiguous"), &["3", "4"]);
}

#[test]
fn one_of_several_declarators_changes_alone() {
    let delete = |symbol: &str, fixture: &str| check_change(fixture, json!({"symbol": symbol, "delete": true}));
    delete("trim", "//- /a.ts\nexport const pad = (s) => s«, trim = (s) => s|»\n");
    delete("b", "//- /a.ts\nconst a = 1«,\n  b = 2|»;\n");
    let answer = delete("pad", "//- /a.ts\nexport const «pad = (s) => s, |»trim = (s) => s\ntrim(1)\n");
    assert!(!answer.contains("signature"), "{answer}");
    check_change(
        "//- /a.ts\nexport const pad = (s) => «s|trim(s)», trim = (s) => s;\n",
        json!({"symbol": "pad", "new": "export const pad = (s) => trim(s);"}),
    );
}

#[test]
fn a_property_goes_with_both_its_accessors() {
    check_change(
        "//- /a.ts\nclass A {\n«  get total() { return 1; }\n  set total(a) {}\n|»  f() {}\n}\n",
        json!({"symbol": "A.total", "delete": true}),
    );
}

#[test]
fn go_constants_keep_their_values() {
    let delete = |symbol: &str, group: &str| {
        let fixture = format!("//- /a.go\npackage a\n\nconst (\n{group})\n\nconst (\n\tZ = iota\n)\n");
        check_change(&fixture, json!({"symbol": symbol, "delete": true}))
    };
    has(&delete("A", "\t«A|_» = iota\n\tB\n"), &["left `_` in place of A"]);
    delete("B", "\tA = iota\n\t«// B is old.\n\tB|_»\n\tC\n");
    delete("B", "\tA = iota\n«\tB\n|»");
    delete("A", "«\tA = 1\n|»\tB = 2\n");
}

#[test]
fn what_only_resembles_a_slip_is_carried_out() {
    for (fixture, symbol, new) in [
        ("//- /a.py\n«def f():\n    return 1|from b import f  # moved»\n", "f", "from b import f  # moved"),
        ("//- /a.rs\n«fn g() {}|make_fn!(g);»\n", "g", "make_fn!(g);"),
        (
            "//- /a.py\ndef f(q):\n    «a = 1|# Drain the remaining items...»\n    q.clear()\n",
            "f",
            "def f(q):\n    # Drain the remaining items...\n    q.clear()",
        ),
        ("//- /a.rs\nenum E {\n    A = «1, // 1 = on|3, // three»\n    B = 2,\n}\n", "E.A", "A = 3, // three"),
        ("//- /a.ts\nconst u = «1, v = 2|3, v=4»;\n", "u", "const u = 3, v=4;"),
        (
            "//- /c.yaml\ntimeout: «3|4»\n//- /s.py\nclass S:\n    def __init__(self):\n        self.timeout = 1\n",
            "timeout",
            "timeout: 4",
        ),
    ] {
        check_change(fixture, json!({"symbol": symbol, "new": new}));
    }
}

#[test]
fn a_deletion_leaves_the_comma_of_another_statement_or_a_comment() {
    let delete = |symbol: &str, fixture: &str| check_change(fixture, json!({"symbol": symbol, "delete": true}));
    delete("DEBUG", "//- /a.py\nHOSTS = \"a\",\n«DEBUG = True\n|»");
    delete("b", "//- /a.ts\nconst a = 1 // one,\n«const b = 2;\n|»");
}
