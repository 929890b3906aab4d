//! `graph`, and the graph facts in `search` and `read`.

use expect_test::{Expect, expect};

use crate::support::Sandbox;

const PROJECT: &str = r#"
//- /shop/__init__.py
//- /shop/store.py
class Store:
    def save(self, item): ...

class DiskStore(Store):
    def save(self, item):
        return encode(item)

class CachedStore(DiskStore):
    pass

def encode(item: dict) -> bytes:
    return bytes(item)
//- /shop/orders.py
from .store import Store, encode as pack

def place(store: Store, order):
    store.save(order)
    return list(map(pack, order))

def guess(thing):
    thing.save(1)
//- /shop/api.py
from shop.orders import place

def checkout(store):
    place(store, {})
    place(store, {})

checkout(None)
//- /shop/image.py
class Image:
    def save(self, path): ...

def export():
    Image().save("a.png")
//- /tests/test_api.py
from shop.api import checkout
from shop.store import encode

class TestApi:
    def test_checkout(self):
        checkout(None)

def test_encode():
    assert encode({})

def test_unrelated(): ...
"#;

#[track_caller]
fn check_in(fixture: &str, args: &[&str], expected: Expect) {
    let output = Sandbox::new(fixture).run(&[&["graph"], args].concat());
    expected.assert_eq(&(output.stdout + &output.stderr));
}

#[track_caller]
fn check(args: &[&str], expected: Expect) {
    check_in(PROJECT, args, expected);
}

#[test]
fn a_brief_answer_keeps_the_confidence() {
    check(
        &["DiskStore.save", "--brief"],
        expect![[r#"
        1 caller, and 1 possible
        shop/orders.py
          4 place  (via Store.save)
        possible (the receiver's type is unknown):
        shop/orders.py
          8 guess
    "#]],
    );
}

#[test]
fn a_brief_answer_names_each_caller_once() {
    check_in(
        "//- /a.py\ndef f(): ...\ndef g():\n    f()\n    f()\ndef h(): f()\n",
        &["f", "--brief"],
        expect![[r#"
            3 calls in 2 callers
            a.py
              3,4 g
              5 h
        "#]],
    );
}

#[test]
fn callers_reach_through_a_base_and_keep_the_unsure_apart() {
    check(
        &["DiskStore.save"],
        expect![[r#"
        1 caller of shop/store.py#DiskStore.save, and 1 possible
        shop/orders.py
          4 place: store.save(order)  (via Store.save)
        possible (the receiver's type is unknown):
        shop/orders.py
          8 guess: thing.save(1)
    "#]],
    );
}

#[test]
fn callers_follow_aliases_to_a_depth_and_up_to_the_top_level() {
    check(
        &["encode", "--depth", "4"],
        expect![[r#"
        8 callers of shop/store.py#encode, and 1 possible
        shop/orders.py
          5 place: return list(map(pack, order))
        shop/store.py
          6 DiskStore.save: return encode(item)
        tests/test_api.py
          9 test_encode: assert encode({})
        depth 2:
        shop/api.py
          4 checkout: place(store, {})
          5 place(store, {})
        shop/orders.py
          4 place: store.save(order)  (via Store.save)
        depth 3:
        shop/api.py
          7 checkout(None)
        tests/test_api.py
          6 TestApi.test_checkout: checkout(None)
        possible (the receiver's type is unknown):
        depth 2:
        shop/orders.py
          8 guess: thing.save(1)
    "#]],
    );
}

#[test]
fn a_call_in_a_closure_is_a_use_wherever_the_closure_stands() {
    for (path, text) in [
        ("a.py", "def f(): ...\nlater = lambda: f()\ndef g(): return [lambda: f()]\n"),
        ("a.js", "function f() {}\nsetTimeout(() => f());\nfunction g() { return function () { f(); }; }\n"),
        ("a.rs", "fn f() {}\nstatic LATER: fn() = || f();\nfn g() { run(|| f()); }\n"),
        ("a.go", "package a; func f() {}\nvar later = func() { f() }\nfunc g() { defer func() { f() }() }\n"),
    ] {
        let answer = Sandbox::new(&format!("//- /{path}\n{text}")).json(&["graph", "f"]);
        let lines: Vec<_> = answer["results"].as_array().unwrap().iter().map(|it| &it["line"]).collect();
        assert_eq!(lines, [2, 3], "{answer}");
    }
}

#[test]
fn callees_reach_the_implementations() {
    check(
        &["checkout", "--relation", "callees", "--depth", "2"],
        expect![[r#"
        5 calls in shop/api.py#checkout
        shop/orders.py
          3 def place(store: Store, order)  (called at 4, 5)
        depth 2:
        shop/store.py
          2 Store.save: def save(self, item)  (called by place at 4)
          5 DiskStore.save: def save(self, item)  (via Store.save; called by place at 4)
          11 def encode(item: dict) -> bytes  (called by place at 5)
    "#]],
    );
    check(
        &["guess", "--relation", "callees"],
        expect![[r#"
        0 calls in shop/orders.py#guess, and 3 possible
        possible (the receiver's type is unknown):
        shop/image.py
          2 Image.save: def save(self, path)  (called at 8)
        shop/store.py
          2 Store.save: def save(self, item)  (called at 8)
          5 DiskStore.save: def save(self, item)  (called at 8)
    "#]],
    );
}

#[test]
fn refs_include_imports_and_annotations() {
    check(
        &["Store", "--relation", "refs"],
        expect![[r#"
        3 references to shop/store.py#Store
        shop/orders.py
          1 from .store import Store, encode as pack
          3 place: def place(store: Store, order):
        shop/store.py
          4 DiskStore: class DiskStore(Store):
    "#]],
    );
}

#[test]
fn impls_and_supers_go_all_the_way() {
    check(
        &["Store", "--relation", "impls"],
        expect![[r#"
        2 implementations of shop/store.py#Store
        shop/store.py
          4 class DiskStore(Store)
        depth 2:
        shop/store.py
          8 class CachedStore(DiskStore)
    "#]],
    );
    check(
        &["DiskStore.save", "--relation", "supers"],
        expect![[r#"
        1 base of shop/store.py#DiskStore.save
        shop/store.py
          2 Store.save: def save(self, item)
    "#]],
    );
}

#[test]
fn impact_names_each_dependent_once() {
    check(
        &["Store.save", "--relation", "impact"],
        expect![[r#"
        5 dependents of shop/store.py#Store.save within depth 3, and 1 possible
        shop/orders.py
          4 place
        shop/store.py
          5 DiskStore.save
        depth 2:
        shop/api.py
          4 checkout
        depth 3:
        shop/api.py
          7 checkout(None)
        tests/test_api.py
          6 TestApi.test_checkout
        possible (the receiver's type is unknown):
        shop/orders.py
          8 guess
    "#]],
    );
}

#[test]
fn a_path_is_a_shortest_chain() {
    check(
        &["checkout", "--relation", "path", "--to", "DiskStore.save"],
        expect![[r#"
        2 calls from shop/api.py#checkout
        shop/api.py
          4 checkout: place(store, {})
        shop/orders.py
          4 place: store.save(order)  (via Store.save)
    "#]],
    );
    check(
        &["export", "--to", "encode"],
        expect![[r#"
        no chain of up to 8 calls leads there from shop/image.py#export
    "#]],
    );
}

#[test]
fn recursion_ends() {
    check_in(
        "//- /a.py\ndef ping(): pong()\ndef pong(): ping()\n",
        &["ping", "--depth", "9"],
        expect![[r#"
        2 callers of a.py#ping
        a.py
          2 pong: def pong(): ping()
        depth 2:
        a.py
          1 ping: def ping(): pong()
    "#]],
    );
}

#[test]
fn tests_come_with_the_command_that_runs_them() {
    check(
        &["encode", "--relation", "tests"],
        expect![[r#"
        2 tests for shop/store.py#encode within depth 4
        $ pytest tests/test_api.py::TestApi::test_checkout tests/test_api.py::test_encode
        tests/test_api.py
          9 test_encode
        depth 3:
        tests/test_api.py
          6 TestApi.test_checkout
    "#]],
    );
    let go = "//- /go.mod\nmodule m\n//- /p/a.go\npackage p\nfunc Add() {}\n//- /p/a_test.go\npackage p\nimport \"testing\"\nfunc TestAdd(t *testing.T) { Add() }\n";
    check_in(
        go,
        &["Add", "--relation", "tests"],
        expect![[r#"
        1 test for p/a.go#Add within depth 4
        $ go test ./p -run '^(TestAdd)$'
        p/a_test.go
          3 TestAdd
    "#]],
    );
    let rust = "//- /Cargo.toml\n[package]\nname = \"m\"\n//- /src/lib.rs\npub mod sum;\n//- /src/sum.rs\npub fn add() {}\nmod tests {\n    #[test]\n    fn adds() { super::add() }\n}\n//- /tests/outer.rs\n#[test]\nfn outside() { m::sum::add() }\n";
    check_in(
        rust,
        &["add", "--relation", "tests"],
        expect![[r#"
        2 tests for src/sum.rs#add within depth 4
        $ cargo test -- sum::tests::adds
        $ cargo test --test outer -- outside
        src/sum.rs
          4 tests.adds
        tests/outer.rs
          2 outside
    "#]],
    );
    let script = "//- /package.json\n{\"devDependencies\": {\"vitest\": \"3\"}}\n//- /a.ts\nexport function add() {}\n//- /a b.test.ts\nimport { add } from './a';\nit('adds', () => add());\n";
    check_in(
        script,
        &["add", "--relation", "tests"],
        expect![[r#"
            1 test file for a.ts#add within depth 4
            $ npx vitest run 'a b.test.ts'
            a b.test.ts
              2 it('adds', () => add());
        "#]],
    );
    let java = "//- /pom.xml\n//- /src/main/java/p/Sum.java\npackage p;\nclass Sum { static void add() {} }\n//- /src/test/java/p/SumTest.java\npackage p;\nclass SumTest { @Test void adds() { Sum.add(); } }\n";
    check_in(
        java,
        &["add", "--relation", "tests"],
        expect![[r#"
        1 test for src/main/java/p/Sum.java#Sum.add within depth 4
        $ mvn test '-Dtest=SumTest#adds'
        src/test/java/p/SumTest.java
          2 SumTest.adds
    "#]],
    );
}

#[test]
fn unclear_questions_get_candidates_or_the_valid_form() {
    check(
        &["save"],
        expect![[r#"
        ambiguous: pass one of these; `save` has 3 definitions
          shop/image.py#Image.save  def save(self, path)
          shop/store.py#Store.save  def save(self, item)
          shop/store.py#DiskStore.save  def save(self, item)
    "#]],
    );
    check(
        &["chekout"],
        expect![[r#"
        no_match: did you mean shop/api.py#checkout? No symbol is called `chekout`
    "#]],
    );
    check(
        &["place", "--relation", "path"],
        expect![[r#"
        bad_argument: pass `to` with the relation path, and with no other
    "#]],
    );
    check(
        &["place", "--relation", "up"],
        expect![[r#"
        bad_argument: pass one of callers, callees, refs, impls, supers, impact, tests, path as `relation`; got "up"
    "#]],
    );
}

#[test]
fn json_items_have_place_symbol_and_confidence() {
    let answer = Sandbox::new(PROJECT).json(&["graph", "Store.save"]);
    let items = answer["results"].as_array().unwrap().iter();
    let items: Vec<String> =
        items.map(|it| format!("{} {} {} {}", it["path"], it["line"], it["symbol"], it["confidence"])).collect();
    assert_eq!(items, [r#""shop/orders.py" 4 "place" "exact""#, r#""shop/orders.py" 8 "guess" "possible""#]);
}

#[test]
fn search_and_read_carry_counts_importers_and_signatures() {
    let sandbox = Sandbox::new(PROJECT);
    let answers = [
        &["search", "encode", "--mode", "symbol"][..],
        &["read", "place"],
        &["read", "shop/api.py", "--mode", "outline"],
    ];
    expect![[r#"
        shop/store.py  (imported by 2)
          11-12 encode  (2 callers, 1 test)
        def encode(item: dict) -> bytes:
            return bytes(item)
        shop/orders.py:3-5  place, 2 callers, digest 24757688
        def place(store: Store, order):
            store.save(order)
            return list(map(pack, order))
        uses:
          shop/store.py#Store.save: def save(self, item)
          shop/store.py#encode: def encode(item: dict) -> bytes
          shop/store.py#Store: class Store
        shop/api.py  7 lines, outline, imported by tests/test_api.py, digest 3d12cfad
        1 from shop.orders import place
        3 def checkout(store)
    "#]]
    .assert_eq(&answers.map(|args| sandbox.ok(args)).concat());
}

#[test]
fn a_call_on_super_reaches_no_override_however_it_is_written() {
    let sandbox = Sandbox::new(
        "//- /a.py\nclass A:\n    def run(self): ...\nclass B(A):\n    def go(self):\n        (super()\n            .run())\nclass C(A):\n    def run(self): ...\n",
    );
    let callees = sandbox.json(&["graph", "B.go", "--relation", "callees"]);
    assert_eq!((&callees["total"], &callees["results"][0]["symbol"]), (&1.into(), &"A.run".into()), "{callees}");
}

#[test]
fn a_file_that_names_the_symbol_but_was_not_parsed_is_named() {
    let sandbox = Sandbox::new("//- /a.py\ndef f(): ...\n");
    sandbox.write("huge.py", format!("from a import f\nf()\n{}", "# words and more words\n".repeat(200_000)));
    for relation in ["callers", "refs", "impact"] {
        let answer = sandbox.ok(&["graph", "f", "--relation", relation]);
        assert!(answer.contains("could not be parsed, such as huge.py"), "{answer}");
    }
    sandbox.ok(&["index"]);
    assert!(sandbox.ok(&["read", "f"]).contains("0 callers, 1 possible"));
    assert!(sandbox.ok(&["edit", "--symbol", "f", "--delete"]).contains("huge.py:1 (possible)"));
}

#[test]
fn a_helper_among_the_tests_leads_on_to_them() {
    let sandbox = Sandbox::new(
        "//- /app.py\ndef serve(): ...\n\
         //- /tests/client.py\nfrom app import serve\nclass Client:\n    def get(self): serve()\n\
         //- /tests/test_app.py\nfrom tests.client import Client\ndef test_get(): Client().get()\n",
    );
    let answer = sandbox.json(&["graph", "serve", "--relation", "tests"]);
    assert_eq!(answer["commands"], serde_json::json!(["pytest tests/test_app.py::test_get"]));
}

#[test]
fn tests_without_names_are_counted_as_files() {
    let sandbox = Sandbox::new(
        "//- /a.js\nexport function f() {}\n\
         //- /a.test.js\nimport { f } from './a';\nit('one', () => { f() });\nit('two', () => { f() });\n",
    );
    sandbox.ok(&["index"]);
    assert!(sandbox.ok(&["graph", "f", "--relation", "tests"]).starts_with("1 test file for a.js#f"));
    assert!(sandbox.ok(&["search", "f"]).contains("0 callers, 1 test file"));
}

#[test]
fn tests_are_sought_further_when_none_is_near() {
    let chain: String = (1..7).map(|number| format!("def f{number}(): f{}()\n", number - 1)).collect();
    let sandbox = Sandbox::new(&format!(
        "//- /a.py\ndef f0(): ...\n{chain}//- /test_a.py\nfrom a import f6\ndef test_far(): f6()\n"
    ));
    assert!(sandbox.ok(&["graph", "f0", "--relation", "tests"]).starts_with("1 test for a.py#f0 within depth 7"));
    assert!(sandbox.ok(&["graph", "f0", "--relation", "tests", "--depth", "4"]).starts_with("0 tests"));
}

#[test]
fn a_hierarchy_names_what_lies_outside_and_passes_over_fields() {
    let sandbox = Sandbox::new(
        "//- /a.rs\nuse std::fmt::Display;\nstruct Version;\nimpl Display for Version {}\n\
         //- /a.go\npackage a\ntype matcher interface{ Match() }\ntype route struct{ matcher int }\nfunc (route) Match() {}\n",
    );
    let ask = |symbol, relation| sandbox.ok(&["graph", symbol, "--relation", relation]);
    crate::git::says(&ask("Version", "supers"), &["outside the workspace: Display"]);
    crate::git::says(
        &ask("Display", "impls"),
        &["1 implementation of the outside `Display`", "impl Display for Version"],
    );
    crate::git::says(&ask("matcher", "impls"), &["1 implementation of a.go#matcher", "route"]);
}
