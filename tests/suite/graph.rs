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
fn callers_reach_through_a_base_and_keep_the_unsure_apart() {
    check(&["DiskStore.save"], expect![[""]]);
}

#[test]
fn callers_follow_aliases_to_a_depth_and_up_to_the_top_level() {
    check(&["encode", "--depth", "4"], expect![[""]]);
}

#[test]
fn callees_reach_the_implementations() {
    check(&["checkout", "--relation", "callees", "--depth", "2"], expect![[""]]);
    check(&["guess", "--relation", "callees"], expect![[""]]);
}

#[test]
fn refs_include_imports_and_annotations() {
    check(&["Store", "--relation", "refs"], expect![[""]]);
}

#[test]
fn impls_and_supers_go_all_the_way() {
    check(&["Store", "--relation", "impls"], expect![[""]]);
    check(&["DiskStore.save", "--relation", "supers"], expect![[""]]);
}

#[test]
fn impact_names_each_dependent_once() {
    check(&["Store.save", "--relation", "impact"], expect![[""]]);
}

#[test]
fn a_path_is_a_shortest_chain() {
    check(&["checkout", "--relation", "path", "--to", "DiskStore.save"], expect![[""]]);
    check(&["export", "--to", "encode"], expect![[""]]);
}

#[test]
fn recursion_ends() {
    check_in("//- /a.py\ndef ping(): pong()\ndef pong(): ping()\n", &["ping", "--depth", "9"], expect![[""]]);
}

#[test]
fn tests_come_with_the_command_that_runs_them() {
    check(&["encode", "--relation", "tests"], expect![[""]]);
    let go = "//- /go.mod\nmodule m\n//- /p/a.go\npackage p\nfunc Add() {}\n//- /p/a_test.go\npackage p\nimport \"testing\"\nfunc TestAdd(t *testing.T) { Add() }\n";
    check_in(go, &["Add", "--relation", "tests"], expect![[""]]);
    let rust = "//- /Cargo.toml\n[package]\nname = \"m\"\n//- /src/lib.rs\npub mod sum;\n//- /src/sum.rs\npub fn add() {}\nmod tests {\n    #[test]\n    fn adds() { super::add() }\n}\n//- /tests/outer.rs\n#[test]\nfn outside() { m::sum::add() }\n";
    check_in(rust, &["add", "--relation", "tests"], expect![[""]]);
    let script = "//- /package.json\n{\"devDependencies\": {\"vitest\": \"3\"}}\n//- /a.ts\nexport function add() {}\n//- /a b.test.ts\nimport { add } from './a';\nit('adds', () => add());\n";
    check_in(script, &["add", "--relation", "tests"], expect![[""]]);
    let java = "//- /pom.xml\n//- /src/main/java/p/Sum.java\npackage p;\nclass Sum { static void add() {} }\n//- /src/test/java/p/SumTest.java\npackage p;\nclass SumTest { @Test void adds() { Sum.add(); } }\n";
    check_in(java, &["add", "--relation", "tests"], expect![[""]]);
}

#[test]
fn unclear_questions_get_candidates_or_the_valid_form() {
    check(&["save"], expect![[""]]);
    check(&["chekout"], expect![[""]]);
    check(&["place", "--relation", "path"], expect![[""]]);
    check(&["place", "--relation", "up"], expect![[""]]);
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
    expect![[""]].assert_eq(&answers.map(|args| sandbox.ok(args)).concat());
}
