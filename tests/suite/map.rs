//! The `map` tool, its diagrams and its page.

use std::path::Path;

use crate::git::{replace, says};
use crate::support::{Output, Sandbox};

const STORE: &str = r#"
//- /package.json
{"name": "store", "main": "dist/index.js", "scripts": {"build": "tsc", "test": "vitest"}}
//- /src/index.ts
export { checkout } from './web/checkout';
//- /src/web/checkout.ts
import { log } from '../core/log';
import { Order } from '../core/order';
import express from 'express';
export function checkout(id: string) { log(id); log(id); return new Order(express); }
//- /src/core/log.ts
export function log(message: string) {}
//- /src/core/order.ts
export class Order { constructor(id: unknown) {} }
"#;

/// With twenty pages that all log.
fn store() -> Sandbox {
    let sandbox = Sandbox::new(STORE);
    for page in 0..20 {
        let code = format!(
            "import {{ log }} from '../core/log';\nexport function page{page}(title: string) {{ log(title); }}\n"
        );
        sandbox.write(format!("src/web/page{page}.ts"), code);
    }
    sandbox
}

fn field(sandbox: &Sandbox, args: &[&str], name: &str) -> Vec<String> {
    let answer = sandbox.json(&[&["map"], args].concat());
    answer["results"].as_array().unwrap().iter().map(|it| it[name].as_str().unwrap().to_owned()).collect()
}

#[test]
fn the_overview_orients_and_leans_toward_its_focus() {
    let sandbox = store();
    let facts = [
        "typescript 24",
        "packages: store (package.json)",
        "entry points: src/index.ts",
        "commands: npm run build, npm run test",
        "src/web/ 21 > src/core/ 2",
        "src/core/log.ts\n  1 export function log(message: string)",
    ];
    says(&sandbox.ok(&["map"]), &facts);
    says(&sandbox.ok(&["map", "--brief"]), &[facts[4], "src/core/\n log.ts 21 log\n order.ts 1 Order"]);
    assert_eq!(field(&sandbox, &[], "symbol")[0], "log");
    for focus in ["src/web/checkout.ts", "checkout"] {
        let ranked = field(&sandbox, &["--focus", focus], "symbol");
        let place = |name: &str| ranked.iter().position(|it| it == name).unwrap();
        assert!(place("checkout") < place("log") && place("Order") < place("log"), "{ranked:?}");
    }
    says(&sandbox.ok(&["map", "--focus", "zebra"]), &["nothing is called `zebra`"]);
    replace(&sandbox, "src/core/log.ts", "export function log", "function first() {}\nexport function log");
    says(&sandbox.ok(&["map"]), &["  2 export function log"]);
}

#[test]
fn a_brief_overview_knows_a_package_by_what_it_passes_on() {
    let sandbox = Sandbox::new(
        "//- /db/__init__.py\nfrom .base import Model\n__all__ = ['Model']\n//- /db/base.py\nA = B = 1\nclass Model: ...\n\
         //- /app.py\nfrom db import Model\nModel()\n",
    );
    says(&sandbox.ok(&["map", "--brief"]), &["__init__.py 1 Model\n"]);
}

#[test]
fn an_inner_attribute_makes_no_entry_point_and_a_focus_may_hold_a_space() {
    let sandbox = Sandbox::new(
        "//- /a.rs\n#![allow(unused)]\n//- /run.sh\n#!/bin/sh\n//- /b c.py\nclass B:\n    def run(self): ...\n",
    );
    let answer = sandbox.ok(&["map", "--focus", "b c.py#B.run"]);
    assert!(answer.contains("entry points: run.sh\n") && !answer.contains("nothing is called"), "{answer}");
}

#[test]
fn the_overview_fills_its_budget_and_never_passes_it() {
    let sandbox = store();
    let many: String = (0..400).map(|n| format!("export function größe{n}(of: Order, by = {n}) {{}}\n")).collect();
    sandbox.write("src/core/sizes.ts", many);
    for (args, budget) in [(&["map"][..], 1500), (&["map", "--budget", "200"], 200), (&["map", "--budget", "700"], 700)]
    {
        let tokens = bpe_openai::o200k_base().count(sandbox.ok(args).trim_end());
        assert!(budget * 9 / 10 <= tokens && tokens <= budget, "{tokens} of {budget}");
    }
}

#[test]
fn deps_go_both_ways() {
    let sandbox = store();
    says(&sandbox.ok(&["map", "deps"]), &["src/web/page0.ts\n  imports: src/core/log.ts 1"]);
    // With one more there are too many to list by file.
    sandbox.write("src/web/extra.ts", "");
    says(&sandbox.ok(&["map", "deps"]), &["src/web/ (22 files)\n  imports: src/core/ 22\n", "outside: express 1"]);
    let one = sandbox.ok(&["map", "deps", "--path", "src/web/checkout.ts"]);
    says(&one, &["imports: src/core/log.ts 1, src/core/order.ts 1\n  imported by: src/index.ts 1"]);
    says(&sandbox.run(&["map", "deps", "--path", "nowhere"]).stderr, &["no_match"]);
}

#[test]
fn a_cycle_is_cut_where_it_is_thinnest() {
    let sandbox = Sandbox::new(
        "
//- /a.py
from b import two
def one(): return two() + two()
//- /b.py
import os
from c import three
def two(): return three()
//- /c.py
from a import one
def three(): return one() + one() + one()
",
    );
    says(&sandbox.ok(&["map", "cycles"]), &["1 import cycle,", "cut b.py:2 (1 use) → c.py → a.py → back"]);
    says(&sandbox.ok(&["map", "cycles", "--format", "mermaid"]), &["n1[\"b.py\"]", "n1 -.->|1| n2", "n0 -->|2| n1"]);
    sandbox.write("b.py", "def two():\n    from c import three\n    return three()\n");
    says(&sandbox.ok(&["map", "cycles"]), &["0 import cycles"]);
}

#[track_caller]
fn check_dead(fixture: &str, expected: &[&str]) {
    let sandbox = Sandbox::new(fixture);
    let found = field(&sandbox, &["dead"], "confidence").into_iter().zip(field(&sandbox, &["dead"], "symbol"));
    assert_eq!(found.map(|(confidence, symbol)| format!("{confidence} {symbol}")).collect::<Vec<_>>(), expected);
}

#[test]
fn dead_python() {
    check_dead(
        "
//- /app.py
from flask import app, View
def _unused(): return _unused() + _only_for_unused()
def _only_for_unused(): pass
def _by_name(): pass
def _in_template(): pass
def _tested(): pass
def offered(): return getattr(app, '_by_name')
@app.route('/')
def _handler(): return _Page()
class _Page(View):
    def __init__(self): pass
    def dispatch(self): pass
//- /page.html
{{ _in_template() }}
//- /test_app.py
from app import _tested
def test_it(): _tested()
",
        &[
            "exact _unused",
            "likely _only_for_unused",
            "possible offered",
            "possible _by_name",
            "possible _in_template",
            "possible _Page.dispatch",
        ],
    );
}

#[test]
fn an_override_with_a_private_name_is_not_dead() {
    check_dead(
        "//- /a.py\nclass _Base:\n    def run(self): return self._step()\n    def _step(self): ...\n\
         class _Real(_Base):\n    def _step(self): return 1\n    def __own(self): ...\n_Real().run()\n",
        &["likely _Real.__own"],
    );
}

#[test]
fn a_workspace_too_large_to_resolve_is_mapped_by_folder() {
    let sandbox = store();
    // Holes, so they take no room.
    for number in 0..70 {
        sandbox.write(format!("bulk/part{number}.c"), "");
        let file = std::fs::File::options().write(true).open(sandbox.root.join(format!("bulk/part{number}.c")));
        file.unwrap().set_len(4 << 20).unwrap();
    }
    let whole = sandbox.ok(&["map"]);
    says(&whole, &["c 70, typescript 24", "the workspace has over 256 MiB of code", "bulk/ 70", "npm run build"]);
    let part = sandbox.ok(&["map", "--path", "src/web"]);
    says(&part, &["only src/web and what it imports count as users", "function checkout(id: string)"]);
    says(
        &sandbox.ok(&["map", "deps", "--path", "src/web"]),
        &["imports: src/core/log.ts 1, src/core/order.ts 1", "only src/web"],
    );
    for args in [&["deps"][..], &["duplicates", "--path", "bulk"], &["dead", "--path", "src"], &["--format", "html"]] {
        let refused = sandbox.run(&[&["map"], args].concat());
        assert_eq!(refused.status, 1);
        says(&(refused.stdout + &refused.stderr), &["too_large: ", "over 256 MiB of code"]);
    }
}

#[test]
fn a_named_expression_is_not_dead() {
    check_dead(
        "//- /a.js\nregister(class Widget {}, async function later() {});\nconst A = class B {};\nuse(A);\n\
         // Left over:\nclass Unused {}\nexport {};\n",
        &["exact Unused"],
    );
}

#[test]
fn dead_go_typescript_and_java() {
    check_dead(
        "
//- /go.mod
module example.invalid/shop
//- /shop.go
package shop
type closer interface{ close() }
type file struct{}
func (file) close() {}
func (file) spare() {}
func Open() { var c closer = file{}; c.close() }
func init() {}
//- /internal/tool/tool.go
package tool
func Hidden() {}
",
        &["exact Hidden", "exact file.spare"],
    );
    check_dead(
        r#"
//- /package.json
{"exports": {".": "./dist/esm/index.js"}}
//- /src/index.ts
export * from './all';
export { picked } from './some';
//- /src/all.ts
export function offered() {}
//- /src/some.ts
export function picked() {}
export function passedOver() {}
"#,
        &["exact passedOver"],
    );
    check_dead(
        "
//- /module-info.java
module shop {
    exports api;
}
//- /api/Shop.java
package api;
public class Shop implements Runnable {
    public void open() { impl.Till.count(1); }
    @Override public void run() {}
    private void spare() {}
}
//- /impl/Till.java
package impl;
public class Till {
    public static void count(int coins) {}
    public static void empty() {}
}
",
        &["exact Shop.spare", "exact Till.empty"],
    );
}

const KNOT: &str = "def NAME(rows, limit):
    total = 0
    for row in rows:
        if row.size > limit and row.ready:  # if if if
            total += row.size * 2
        elif row.size or row.forced:
            total -= measure(row, limit, 'if')
    return [total, len(rows), limit]
";

#[test]
fn hotspots_weigh_churn_and_tell_what_is_lacking() {
    let sandbox = Sandbox::new("//- /test_calm.py\nfrom calm import calm\ndef test_calm(): calm([], 1)\n");
    sandbox.write("calm.py", KNOT.replace("NAME(rows, limit):", "calm(rows, limit):\n    \"\"\"Documented.\"\"\""));
    let methods: String = (0..30).map(|n| format!("    def m{n}(self): pass\n")).collect();
    sandbox.write("big.py", format!("class Big:\n{methods}"));
    for round in 0..3 {
        sandbox.write("stormy.py", KNOT.replace("NAME", "stormy") + &"\n".repeat(round));
        sandbox.commit("Again");
    }
    let rows = "stormy.py#stormy 6 8 0 2, no test, no docs\n  calm.py#calm 6 9 0 0\n";
    says(&sandbox.ok(&["map", "hotspots"]), &[rows, "oversized types\n  big.py#Big 30 31 0 0, 30 methods"]);
}

#[test]
fn copies_are_found_under_other_names() {
    let sandbox = Sandbox::new("");
    sandbox.write("a.py", KNOT);
    sandbox.write("b.py", KNOT.replace("total", "sum_").replace("row", "item").replace("# if", "# other"));
    sandbox.write("c.py", KNOT.replace("for row in", "while").replace("elif", "if"));
    let expected = "1 copied passage of 5 lines and 50 tokens or more\n2 copies of 8 lines, with names or values changed\n  a.py:1-8 NAME\n  b.py:1-8 NAME\n";
    assert_eq!(sandbox.ok(&["map", "duplicates"]), expected);
}

const ODD_NAME: &str = "<img src=x onerror=\"document.title='run'\">]; --> {data}\\N.ts";

fn with_an_odd_name() -> Sandbox {
    let sandbox = store();
    sandbox.write(format!("src/core/{ODD_NAME}"), "import { log } from './log';\nexport function odd() { log(''); }\n");
    sandbox.write("src/core/<!--<script>/x.ts", "export function inner() {}\n");
    sandbox
}

#[test]
fn names_stay_text_in_diagrams() {
    let sandbox = with_an_odd_name();
    for (format, line) in [
        ("mermaid", r#"^  n\d+(\["[\w/.#; -]+"\]| -->\|\d+\| n\d+)$"#),
        ("dot", r#"^  n\d+ (\[label="[\w/.&#; -]+"\]|-> n\d+ \[label=\d+\]);$"#),
    ] {
        let diagram = sandbox.ok(&["map", "--path", "src/core", "--format", format]);
        let drawn: Vec<&str> =
            diagram.lines().filter(|line| line.starts_with("  n") && !line.contains("shape=")).collect();
        let line = regex::Regex::new(line).unwrap();
        assert!(diagram.contains("onerror") && drawn.iter().all(|it| line.is_match(it)), "{diagram}");
    }
    assert_eq!(sandbox.run(&["map", "dead", "--format", "dot"]).status, 2);
}

/// The document once the page's script has run, without its data and scripts.
fn in_chromium(sandbox: &Sandbox, page: &Path, place: &str) -> String {
    let mut chromium = sandbox.program("chromium");
    chromium.args(["--headless", "--disable-gpu", "--no-first-run", "--disable-background-networking", "--dump-dom"]);
    chromium.args(["--disable-component-update", "--disable-sync", "--host-resolver-rules=MAP * ~NOTFOUND"]);
    // SAFETY: `geteuid` takes no argument and cannot fail.
    chromium.args((unsafe { libc::geteuid() } == 0).then_some("--no-sandbox"));
    chromium.arg(format!("--user-data-dir={}", sandbox.home.join("chromium").display()));
    let document = Output::of(chromium.arg(format!("file://{}#{place}", page.display())), b"").ok();
    document.split("<script type=").next().unwrap().to_owned()
}

#[test]
fn the_page_works_offline_in_chromium() {
    let sandbox = with_an_odd_name();
    if sandbox.program("chromium").arg("--version").output().is_err() {
        return crate::support::skip("chromium on the PATH", "map.sh");
    }
    let page = sandbox.home.join("map.html");
    sandbox.write(&page, sandbox.ok(&["map", "--format", "html"]));
    let folders = in_chromium(&sandbox, &page, "path=src/core");
    says(
        &folders,
        &["<title>project: map</title>", "<span>&lt;img src=x", "<span>&lt;!--&lt;script&gt;/</span>", "Used by"],
    );
    says(&in_chromium(&sandbox, &page, "view=dependencies"), &["title=\"web/ imports core/\">23<", "express"]);
    says(&in_chromium(&sandbox, &page, "view=hotspots"), &["The top 26 of 26 files"]);
}
