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

#[test]
fn valid_code_that_a_grammar_lacks_is_written_and_an_error_beside_it_is_not() {
    let sandbox = Sandbox::new("");
    let is_taken = |name: &str, content: &str| {
        let output = sandbox.run(&["edit", "--path", name, "--content", content, "--dry-run"]);
        assert!(output.status == 0 || output.stderr.starts_with("invalid_syntax"), "{}", output.stderr);
        output.status == 0
    };
    // Without its `§`, each is valid. With a bracket in that place, it is not.
    for (name, code) in [
        ("a.tsx", "const a = <a href=\"/x?a=1&b=2\">Tom & Jerry</a>§;\n"),
        ("a.ts", "const rows = sql<Row[]>`all`§;\nconst m = await load<typeof import('m')>();\n"),
        ("a.ts", "export type * as T from './t';\nclass A<in out T> {§}\nlet x: import('./t').T[];\n"),
        ("a.c", "void f(void) {\n  p = container_of(q, struct e, m)§;\n  s = va_arg(ap, char *);\n}\n"),
        ("a.c", "void f(void) {\r\n  list_for_each(p, head) {\r\n    g(§);\r\n  }\r\n}\r\n"),
        ("a.c", "void f(void) {\n#ifdef X\n  if (a) {\n#else\n  if (b) {\n#endif\n    g(§);\n  }\n}\n"),
        ("a.h", "#ifdef __cplusplus\nextern \"C\" {\n#endif\nint f(void)§;\n#ifdef __cplusplus\n}\n#endif\n"),
        ("a.cpp", "void f(const Options& options = {})§;\ntemplate class Box<int>;\n"),
        ("a.css", "@container card (width > 400px) { a { color: red§ } }\n"),
        ("a.sh", "echo $((10#$n + 1)) §\n"),
        ("a.py", "def f[T = int](größe: T§): ...\n"),
        ("a.go", "package a\n\nvar p = new(1 + 2)§\n"),
        ("a.kt", "class A { fun f() = 1§ }\n"),
        ("A.java", "class A { void f(Object o) { if (o instanceof Outer.P(int x)) {§} } }\n"),
    ] {
        assert!(is_taken(name, &code.replace('§', "")), "{code}");
        assert!(!is_taken(name, &code.replace('§', "(")), "{code}");
    }
}

#[test]
fn what_resembles_a_gap_hides_no_error() {
    let sandbox = Sandbox::new("");
    for (name, code) in [
        ("a.ts", "function f() {}\n/** Parse & check. */\nexport function g(a: string {\n}\n"),
        ("a.js", "if (a) {\n} else if (a & ) {\n}\n"),
        ("a.c", "int f(int a) {\n#ifdef X\n  return 1;\n#else\n  return g(a;\n#endif\n}\n"),
        ("a.c", "int f(int a) {\n#if X\n  return 1;\n#elif Y\n  return g(a;\n#else\n  return 2;\n#endif\n}\n"),
        ("a.c", "int f(void) {\n  g_list_foreach(l, cb, NULL)\n  return 1;\n}\n"),
        ("a.c", "void f(int n) {\n  p = malloc(n * );\n}\n"),
        ("a.rs", "struct A {\n    #[cfg(all(unix, test)]\n    a: u8,\n}\n"),
        ("a.css", "@media (width > 400px { a { color: red } }\n"),
        ("a.py", "class A[T U]: ...\n"),
    ] {
        refused(&sandbox, json!([{"path": name, "content": code}]), "invalid_syntax");
    }
}
