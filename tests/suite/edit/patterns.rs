//! Structural search and rewriting.

use super::*;

#[test]
fn a_pattern_finds_code_by_its_shape_in_every_language() {
    let sandbox = Sandbox::new(
        "//- /a.py\n# log(1, 2)\nlog(1)\nlog(\n  1, 2)\nclass A(B):\n    @cache\n    def f(self): return 1\n\
         //- /a.c\nvoid f() { log(1);\n x = log(1, 2); }\n\
         //- /a.go\npackage a\nfunc f() { log(1, 2)\n fmt.Println(1)\n if err != nil {\n return err\n }\n}\n\
         //- /A.java\nclass A {\n void f() { log(1, 2); } }\n\
         //- /a.rs\nfn f() { a.unwrap();\n log(1, 2); }\nstruct S { a: Vec<u8>, b: u8 }\n\
         //- /a.ts\nlet s = 'log(1, 2)';\nlog(1, 2);\nif (a == a || a == b) {}\nclass K { m() { return 1; } }\n",
    );
    for (pattern, expected) in [
        ("log($A, $B)", "A.java:2 a.c:2 a.go:2 a.py:3 a.rs:2 a.ts:2"),
        ("fmt.Println($$$)", "a.go:3"),
        ("if err != nil { $$$ }", "a.go:4"),
        ("$X.unwrap()", "a.rs:1"),
        ("Vec<$T>", "a.rs:3"),
        ("struct $S { $$$FIELDS }", "a.rs:3"),
        ("fn $F() { $$$ }", "a.rs:1"),
        ("$A == $A", "a.ts:3"),
        ("class $C { $$$ }", "A.java:1 a.ts:4"),
        ("m() { $$$ }", "a.ts:4"),
        ("def $F($$$): $$$", "a.py:7"),
        ("@cache", "a.py:6"),
        ("log()", ""),
    ] {
        let found = sandbox.json(&["search", pattern, "--mode", "pattern"]);
        let place = |hit: &Value| format!("{}:{}", hit["path"].as_str().unwrap(), hit["line"]);
        let places: Vec<String> = found["results"].as_array().unwrap().iter().map(place).collect();
        assert_eq!(places.join(" "), expected, "{pattern}");
    }
    refusal(sandbox.run(&["search", "log(1,", "--mode", "pattern"]), "bad_argument");
}

#[test]
fn a_rewrite_keeps_what_the_variables_matched() {
    let sandbox = Sandbox::new("");
    for [path, before, pattern, new, after] in [
        ["a.js", "f(f(x), 1);\nf();\n", "f($$$A)", "g(0, $$$A)", "g(0, g(0, x), 1);\ng(0);\n"],
        ["a.js", "var a = 1;\n", "var $A = $B", "let $A = $B", "let a = 1;\n"],
        [
            "a.py",
            "if x:\r\n    b = lambda: 1\r\n",
            "$B = lambda: $R",
            "def $B():\n    return $R",
            "if x:\r\n    def b():\r\n        return 1\r\n",
        ],
        [
            "a.py",
            "def f():\n    with a:\n        b()\n        c()\n",
            "with $A:\n    $$$BODY",
            "if $A:\n    with $A:\n        $$$BODY",
            "def f():\n    if a:\n        with a:\n            b()\n            c()\n",
        ],
    ] {
        sandbox.write(path, before);
        edit(&sandbox, json!([{"path": path, "pattern": pattern, "new": new}]));
        assert_eq!(sandbox.read(path), after);
    }
}

#[test]
fn a_rewrite_never_drops_code() {
    let sandbox = Sandbox::new("//- /src/a.py\ndef f():\n    if a:\n        yield\n        save()\n");
    refused(&sandbox, json!([{"path": "src", "pattern": "f($A)", "new": "g($A, $B)"}]), "bad_argument");
    let rewrite = json!([{"path": "src/*.py", "pattern": "if $A: yield", "new": "yield $A"}]);
    refused(&sandbox, rewrite.clone(), "no_match");
    sandbox.write("src/b.py", "def g():\n    if b:\n        yield\n");
    has(&edit(&sandbox, rewrite), &["left 1 place", "src/a.py:2"]);
    assert_eq!(sandbox.read("src/b.py"), "def g():\n    yield b\n");
    has(&sandbox.read("src/a.py"), &["save()"]);
}

#[test]
fn a_pattern_reaches_into_macros_and_lists_those_that_do_not_parse() {
    let fixture = r#"
//- /a.rs
cfg_net! { fn g() { assert_eq!(«f(1)|h(1, 0)», "f(2)"); } }
fn k() { «f(vec![f(3)])|h(vec![h(3, 0)], 0)»; }
odd! { @ # f ~ 4 }
//- /a.c
#define ONE «f(1)|h(1, 0)»
"#;
    let answer = check_change(fixture, json!({"path": ".", "pattern": "f($A)", "new": "h($A, 0)"}));
    has(&answer, &["1 line in macros that do not parse may match too: a.rs:3"]);
}

#[test]
fn a_file_that_was_not_parsed_is_not_said_to_hold_no_match() {
    let sandbox = Sandbox::new("");
    sandbox.write("huge.py", format!("g(1)\n{}", "# padding\n".repeat(450_000)));
    let answer = refused(&sandbox, json!([{"path": "huge.py", "pattern": "g($A)", "new": "x"}]), "no_match");
    has(&answer, &["too large or deep to search"]);
}

#[test]
fn a_brief_answer_sums_the_places_and_names_no_tests() {
    let sandbox = Sandbox::new(
        "//- /a.py\ndef f(): return g(1) + g(2)\n//- /b.py\ng(3)\n//- /test_a.py\nfrom a import f\ndef test_f(): f()\n",
    );
    let brief = |edit: Value| call(&sandbox, json!({"edits": [edit], "brief": true})).ok();
    assert_eq!(brief(json!({"path": ".", "pattern": "g($A)", "new": "g($A, 0)"})), "3 places in 2 files, undo e1\n");
    assert_eq!(brief(json!({"path": "a.py", "old": "0", "new": "5", "all": true})), "2 places in 1 file, undo e2\n");
    assert_eq!(brief(json!({"symbol": "f", "rename": "h"})), "renamed f to h in 3 places in 2 files, undo e3\n");
}
