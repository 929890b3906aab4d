//! Edits of a symbol by its name.

use super::*;

#[track_caller]
fn check(sandbox: &Sandbox, path: &str, before: &str, mut fields: Value, after: &str) -> String {
    sandbox.write(path, before);
    fields["path"] = path.into();
    let answer = edit(sandbox, json!([fields]));
    assert_eq!(sandbox.read(path), after);
    answer
}

#[test]
fn a_replacement_takes_the_depth_of_the_symbol() {
    let sandbox = Sandbox::new("");
    let (before, after) =
        ("class A:\n    def f(self):\n        pass\n", "class A:\n    def f(self):\n        return 1\n");
    for new in ["def f(self):\n    return 1", "    def f(self):\n        return 1\n", "def f(self):\n        return 1"]
    {
        check(&sandbox, "a.py", before, json!({"symbol": "A.f", "new": new}), after);
    }
    let new = json!({"symbol": "f", "new": "fn f() {\n    g();\n}"});
    check(
        &sandbox,
        "a.rs",
        "impl A {\r\n\tfn f() {}\r\n}\r\n",
        new,
        "impl A {\r\n\tfn f() {\r\n\t\tg();\r\n\t}\r\n}\r\n",
    );
    let new = json!({"symbol": "f", "new": "def f(self):\n    return '''\nx'''"});
    check(&sandbox, "a.py", before, new, "class A:\n    def f(self):\n        return '''\nx'''\n");
    check(
        &sandbox,
        "a.ts",
        "export const n = 1;\n",
        json!({"symbol": "n", "new": "export const n = 2;"}),
        "export const n = 2;\n",
    );
    check(&sandbox, "b.rs", "enum E { A, B }\n", json!({"symbol": "E.A", "new": "C(u8)"}), "enum E { C(u8), B }\n");
}

#[test]
fn decorators_and_doc_comments_are_not_lost_silently() {
    let sandbox = Sandbox::new("");
    let before = "@cache\ndef f(): ...\n";
    has(
        &check(&sandbox, "a.py", before, json!({"symbol": "f", "new": "def f(): 1"}), "@cache\ndef f(): 1\n"),
        &["kept"],
    );
    let answer =
        check(&sandbox, "a.py", before, json!({"symbol": "f", "new": "@other\ndef f(): 1"}), "@other\ndef f(): 1\n");
    has(&answer, &["removed `@cache`"]);
    let before = "/// Doc.\n#[inline]\nfn g() {}\n";
    check(
        &sandbox,
        "a.rs",
        before,
        json!({"symbol": "g", "new": "fn g() { 1; }"}),
        "/// Doc.\n#[inline]\nfn g() { 1; }\n",
    );
}

#[test]
fn insertions_and_deletions_keep_the_spacing() {
    let sandbox = Sandbox::new("");
    let (a, b, c) = ("/// A.\nfn a() {\n}\n", "fn b() {\n}\n", "fn c() {\n}\n");
    let all = [a, b, c].join("\n");
    check(&sandbox, "a.rs", &[a, c].join("\n"), json!({"symbol": "a", "new": b, "at": "after"}), &all);
    check(&sandbox, "a.rs", &[b, c].join("\n"), json!({"symbol": "b", "new": a, "at": "before"}), &all);
    for (name, left) in [("a", [b, c]), ("b", [a, c]), ("c", [a, b])] {
        check(&sandbox, "a.rs", &all, json!({"symbol": name, "delete": true}), &left.join("\n"));
    }
    check(
        &sandbox,
        "a.rs",
        "struct S {\n    a: u8, // A\n    b: u8,\n}\n",
        json!({"symbol": "a", "delete": true}),
        "struct S {\n    b: u8,\n}\n",
    );
    sandbox.write("A.java", "class A {\n  int x, y;\n}\n");
    assert_ne!(call(&sandbox, json!({"symbol": "A.x", "delete": true})).status, 0);
}

#[test]
fn a_symbol_is_found_in_the_text_that_earlier_edits_left() {
    let sandbox = Sandbox::new("//- /a.py\nclass A:\n    def run(self): pass\nclass B:\n    def run(self): pass\n");
    has(&refused(&sandbox, json!([{"symbol": "run", "delete": true}]), "ambiguous"), &["a.py#A.run", "a.py#B.run"]);
    edit(
        &sandbox,
        json!([{"path": "b.py", "content": "def f(): pass\n"}, {"symbol": "f", "new": "def f(): return 1"}]),
    );
    assert_eq!(sandbox.read("b.py"), "def f(): return 1\n");
}

#[test]
fn writing_back_what_was_read_changes_nothing() {
    let sandbox = Sandbox::new(
        "//- /a.rs\n/// Doc.\r\n#[derive(Debug)]\nenum E { A, B(u8) } // end\nstruct S {\n\ta: u8, // A\n\tb: u8 }\n\
         //- /a.py\nx = 1; y = 2  # two\nclass C:\n\n    # Why.\n    @a\n    def f(self):  \n        '''d'''\n\
         //- /a.go\npackage a\nconst (\n\tG = 1 // g\n\tH\n)\nvar i, j int",
    );
    for symbol in ["E", "E.A", "E.B", "S", "S.a", "S.b", "x", "y", "C", "C.f", "G", "H", "i", "j"] {
        let read = sandbox.json(&["read", symbol, "--mode", "full"]);
        has(&edit(&sandbox, json!([{"symbol": symbol, "new": read["results"][0]["text"]}])), &["nothing changed"]);
    }
}

#[test]
fn a_symbol_that_starts_inside_a_line_keeps_its_indentation() {
    let page =
        "<main>\n    {% if a %}<div id=\"menu\">\n      <p>\n        one\n      </p>\n    </div>{% endif %}\n</main>\n";
    let new = json!({"symbol": "menu", "new": "<div id=\"menu\">\n      <p>\n        two\n      </p>\n    </div>"});
    check(&Sandbox::new(""), "a.html", page, new, &page.replace("one", "two"));
}

#[test]
fn a_function_is_deleted_with_its_signatures_and_prototypes() {
    let delete = json!({"symbol": "f", "delete": true});
    let fixture = "//- /a.ts\n«export function f(a: string): void;\nexport function f(a: number): void;\n\
        export function f(a: any) {}\n|»export const b = 1;\n//- /b.ts\nimport { f } from './a';\nf(1), f('');\n";
    let answer = check_change(fixture, delete.clone());
    has(&answer, &["2 declarations", "is gone"]);
    assert_eq!(answer.matches("b.ts:2").count(), 1, "{answer}");
    let fixture = "//- /a.h\n«int f(void);\n|»int g(void);\n//- /a.c\n#include \"a.h\"\n«int f(void) { return 1; }\n|»int g(void) { return f(); }\n";
    has(&check_change(fixture, delete), &["a.c:2 g"]);
    let fixture = "//- /a.h\nint f(void);\n//- /unix/a.c\nint f(void) { return 1; }\n//- /win32/a.c\nint b;\n«int f(void) { return 2; }\n|»";
    check_change(fixture, json!({"symbol": "win32/a.c#f", "delete": true}));
}

#[test]
fn labelled_blocks_of_a_macro_hold_members() {
    let sandbox = Sandbox::new(
        "//- /a.rs\nfn g() {}\nstruct S;\nimpl S {\n    variant! {\n        stable: { fn old(&self) {} },\n        \
         unstable: {\n            /// Doc\n            pub fn end(&self) { g(); }\n        }\n    }\n}\n",
    );
    has(&edit(&sandbox, json!([{"symbol": "g", "delete": true}])), &["S.end"]);
}
