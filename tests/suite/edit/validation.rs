//! An edit may add no syntax error.

use super::*;

#[test]
fn a_new_error_is_refused_with_its_place() {
    let sandbox = Sandbox::new("");
    for (path, text, old, new, line) in [
        ("a.rs", "fn a() {}\nfn b() { c(1); }\n", "c(1)", "c(1", 2),
        ("a.ts", "let a = 1;\nlet b = [2];\n", "[2]", "[2 3]", 2),
        ("a.py", "def f():\n    a()\n    b()\n", "    b()", "      b()", 3),
        ("b.py", "x = 1\ndef f():\n    a()\n", "    a()\n", "", 2),
        ("a.json", "{\n\"a\": 1\n}", "1", "1 // one", 2),
        ("b.json", "// b\n{\"a\": 1, \"b\": 2}", "1,", "1", 2),
        ("a.yaml", "a: 1\nb: 2\n", "b: 2", "b: c: 2", 2),
        ("b.yml", "a: 1\nb: 2\n", "b: 2", "a: 2", 2),
        ("a.toml", "a = 1\nb = 2\n", "2", "two", 2),
    ] {
        sandbox.write(path, text);
        let edits = json!([{"path": path, "old": old, "new": new}]);
        has(&refused(&sandbox, edits.clone(), "invalid_syntax"), &[&format!("{path}:{line} ")]);
        assert_eq!(sandbox.read(path), text);
        has(&call(&sandbox, json!({"edits": edits, "force": true})).ok(), &["syntax error"]);
    }
    refused(&sandbox, json!([{"path": "new.go", "content": "package a\nfunc {"}]), "invalid_syntax");
}

#[test]
fn only_the_end_result_and_only_new_errors_count() {
    let sandbox = Sandbox::new(
        "//- /a.js\nlet a = 1;\nlet b = );\n\n\nlet c = 3;\n//- /a.json\n{\"a\": 1\n//- /tsconfig.json\n{\"a\": 1}\n",
    );
    edit(&sandbox, json!([{"path": "a.js", "old": "let a = 1;", "new": "let z;\nlet a = 2;"}]));
    edit(&sandbox, json!([{"path": "a.js", "old": "3", "new": "[3"}, {"path": "a.js", "old": "[3", "new": "[3]"}]));
    refused(&sandbox, json!([{"path": "a.js", "old": "[3]", "new": "[3 4]"}]), "invalid_syntax");
    edit(&sandbox, json!([{"path": "a.json", "old": "1", "new": "2"}]));
    edit(&sandbox, json!([{"path": "tsconfig.json", "old": "1", "new": "1, /* why */"}]));
}
