//! `search`, apart from patterns and concepts.

use expect_test::{Expect, expect};

use crate::git::says;
use crate::support::Sandbox;

const PROJECT: &str = r#"
//- /tests/test_headers.py
from web.headers import parse_header

def test_empty():
    assert parse_header("") == {}
//- /web/headers.py
import re

def parse_header(line: str, strict=False) -> dict:
    """Split one header."""
    return dict(re.findall("(.*): (.*)", line))

def parse_header_list(lines):
    return lines
//- /web/request.py
from .headers import parse_header

class Request:
    def headers(self):
        return [parse_header(line) for line in self.lines]

    def run(self): ...

class Job:
    def run(self): ...
//- /web/a_pb2.py
parse_header = None if False else print
//- /web/userName.ts
export function getUserName(id: number): string { return `${id}`; }
//- /page.html
<button>Save</button>
"#;

/// The index must change no result, so each case is asked cold and warm. Only the warm answer has counts.
#[track_caller]
fn check(args: &[&str], expected: Expect) {
    let (sandbox, args) = (Sandbox::new(PROJECT), [&["search"], args].concat());
    let places = || -> Vec<String> {
        let answer = sandbox.json(&args);
        answer["results"]
            .as_array()
            .unwrap()
            .iter()
            .map(|it| format!("{} {} {}", it["path"], it["line"], it["symbol"]))
            .collect()
    };
    let cold = places();
    sandbox.ok(&["index"]);
    assert_eq!(places(), cold);
    expected.assert_eq(&sandbox.ok(&args));
}

#[test]
fn a_name_gives_definitions_then_source_then_tests() {
    check(
        &["parse_header"],
        expect![[r#"
            web/headers.py  (imports re; imported by 2)
              3-5 parse_header  (1 caller, 1 test)
            def parse_header(line: str, strict=False) -> dict:
                """Split one header."""
                return dict(re.findall("(.*): (.*)", line))
            web/a_pb2.py
              1 parse_header = None if False else print
            web/request.py  (imports .headers)
              1 from .headers import parse_header
              5 Request.headers: return [parse_header(line) for line in self.lines]
            tests/test_headers.py
              1 from web.headers import parse_header
              4 test_empty: assert parse_header("") == {}
        "#]],
    );
}

#[test]
fn a_sole_definition_comes_with_its_body() {
    check(
        &["parse_header_list"],
        expect![[r#"
            web/headers.py  (imports re; imported by 2)
              7-8 parse_header_list  (0 callers)
            def parse_header_list(lines):
                return lines
        "#]],
    );
    check(
        &["Request.headers"],
        expect![[r#"
            web/request.py  (imports .headers)
              4-5 Request.headers  (0 callers)
                def headers(self):
                    return [parse_header(line) for line in self.lines]
        "#]],
    );
}

#[test]
fn brief_hits_are_places_and_symbols() {
    check(
        &["parse_header", "--mode", "symbol", "--brief"],
        expect![[r#"
        web/headers.py
          3-5 parse_header
        web/a_pb2.py
          1 parse_header
    "#]],
    );
    check(
        &["parse_header", "--brief"],
        expect![[r#"
        web/headers.py
          3-5 parse_header
        web/a_pb2.py
          1 parse_header
        web/request.py
          1
          5 Request.headers
        tests/test_headers.py
          1
          4 test_empty
    "#]],
    );
}

#[test]
fn symbols_are_found_by_prefix_humps_and_typos() {
    check(
        &["parse_h", "--mode", "symbol", "--path", "web/headers.py"],
        expect![[r#"
            web/headers.py  (imports re; imported by 2)
              3-5 def parse_header(line: str, strict=False) -> dict  (1 caller, 1 test)
              7-8 def parse_header_list(lines)  (0 callers)
        "#]],
    );
    check(
        &["gUN", "--mode", "symbol"],
        expect![[r#"
            web/userName.ts
              1 getUserName  (0 callers)
            export function getUserName(id: number): string { return `${id}`; }
            no exact match; these names are near
        "#]],
    );
    check(
        &["Reqeust", "--mode", "symbol", "--budget", "70"],
        expect![[r#"
        web/request.py  (imports .headers)
          3-7 class Request
        no exact match; these names are near
    "#]],
    );
}

#[test]
fn every_printed_namesake_works_as_input() {
    let sandbox = Sandbox::new(PROJECT);
    sandbox.write("other.py", "def run(): ...\nclass Job:\n    def run(self): ...\n    def run(self, again): ...\n");
    let found = sandbox.json(&["search", "run", "--mode", "symbol"]);
    assert_eq!(found["total"], 5);
    for hit in found["results"].as_array().unwrap() {
        let read = sandbox.json(&["read", hit["symbol"].as_str().unwrap()]);
        assert_eq!(read["results"].as_array().unwrap().len(), 1);
        assert_eq!((&read["results"][0]["path"], &read["results"][0]["line"]), (&hit["path"], &hit["line"]));
    }
}

#[test]
fn a_printed_namesake_leads_every_other_tool_to_the_same_symbol() {
    let code = "class A:\n    def run(self): ...\nclass B:\n    def run(self): ...\n    def run(self, x): ...\ndef run(): ...\n";
    let sandbox = Sandbox::new(&format!("//- /a.py\n{code}//- /b.py\n{code}"));
    sandbox.commit("first");
    let refusal = sandbox.run(&["read", "run"]).stderr;
    let printed: Vec<&str> = refusal.lines().skip(1).filter_map(|line| line.split_whitespace().next()).collect();
    assert_eq!(printed.len(), 8, "{refusal}");
    for (symbol, line) in printed.into_iter().zip([2, 4, 5, 6].into_iter().cycle()) {
        let place = format!("{}:{line}-{line}", &symbol[..4]);
        let deleted = format!("\n-{}\n", code.lines().nth(line - 1).unwrap());
        for (args, expected) in [
            (&["graph", symbol][..], format!("of {symbol}\n")),
            (&["search", symbol], format!("{}\n  {line} ", &symbol[..4])),
            (&["git", "blame", "--symbol", symbol], place.clone()),
            (&["editor", "show", symbol], place),
            (&["memory", "save", "Slow", "--about", symbol], format!("about {symbol}")),
            (&["edit", "--symbol", symbol, "--delete", "--dry-run", "--force"], deleted),
        ] {
            says(&sandbox.ok(args), &[&expected]);
        }
        assert!(!sandbox.ok(&["map", "--focus", symbol]).contains("nothing is called"));
    }
}

#[test]
fn text_is_found_in_files_that_are_not_parsed() {
    check(
        &["Save"],
        expect![[r#"
        page.html
          1 <button>Save</button>
    "#]],
    );
    check(
        &["save"],
        expect![[r#"
        page.html
          1 <button>Save</button>
        found only when ignoring case
    "#]],
    );
    check(
        &["ave</but", "--mode", "text"],
        expect![[r#"
        page.html
          1 <button>Save</button>
    "#]],
    );
}

#[test]
fn regexes_take_context_and_may_span_lines() {
    check(
        &[r"findall\(.*line", "--mode", "regex", "--context", "1"],
        expect![[r#"
            web/headers.py
              in parse_header
              4-     """Split one header."""
              5:     return dict(re.findall("(.*): (.*)", line))
              6-
        "#]],
    );
    check(
        &["class Job:\n    def run"],
        expect![[r#"
            web/request.py  (imports .headers)
              9 class Job:
        "#]],
    );
    check(
        &["Save|test_empty"],
        expect![[r#"
            tests/test_headers.py  (imports web.headers)
              3 def test_empty():
            page.html
              1 <button>Save</button>
            read as a regex
        "#]],
    );
}

#[test]
fn files_are_found_by_glob_part_and_near_name() {
    check(
        &["web/*.py"],
        expect![[r#"
        web/headers.py
        web/request.py
        web/a_pb2.py
    "#]],
    );
    check(
        &["headers", "--mode", "files"],
        expect![[r#"
        web/headers.py
        tests/test_headers.py
    "#]],
    );
    check(
        &["user_name", "--mode", "files"],
        expect![[r#"
        web/userName.ts
        no exact match; these file names are near
    "#]],
    );
}

#[test]
fn path_and_lang_narrow() {
    check(
        &["parse_header", "--mode", "text", "--path", "test_*.py"],
        expect![[r#"
        tests/test_headers.py  (imports web.headers)
          1 from web.headers import parse_header
          4 test_empty: assert parse_header("") == {}
    "#]],
    );
    check(
        &["return", "--lang", "ts"],
        expect![[r#"
            web/userName.ts
              1 export function getUserName(id: number): string { return `${id}`; }
        "#]],
    );
    check(
        &["button", "--lang", "html"],
        expect![[r#"
        page.html
          1 <button>Save</button>
    "#]],
    );
}

#[test]
fn no_match_is_a_result_with_a_next_step() {
    check(
        &["zzqx", "--mode", "text"],
        expect![[r#"
        no match for `zzqx`: mode auto also tries other cases and near names
    "#]],
    );
}

#[test]
fn bad_input_is_refused_with_the_valid_form() {
    let sandbox = Sandbox::new(PROJECT);
    for (args, status, start) in [
        (&["(", "--mode", "regex"][..], 2, "bad_argument: write a regex such as"),
        (&["x", "--path", "src/{a"], 2, "bad_argument: write a glob such as"),
        (&["x", "--lang", "klingon"], 2, "bad_argument: pass as `lang` one of c, "),
        (&[""], 2, "bad_argument"),
        (&["x", "--path", "../home"], 1, "out_of_scope"),
    ] {
        let output = sandbox.run(&[&["search"], args].concat());
        assert!(output.status == status && output.stderr.starts_with(start), "{output:?}");
    }
}

#[test]
fn a_cap_is_never_shown_as_a_total() {
    let sandbox = Sandbox::new("");
    sandbox.write("a.txt", "needle here\n".repeat(60));
    assert!(
        sandbox.ok(&["search", "needle"]).ends_with("… 35 more (60 in 1 file): limit=60 shows all, `path` narrows\n")
    );
    let cut = sandbox.json(&["search", "needle", "--budget", "120"]);
    assert_eq!((cut["total"].as_u64(), cut["truncated"].as_bool()), (Some(60), Some(true)));
    assert!((1..25).contains(&cut["results"].as_array().unwrap().len()));
}

#[test]
fn a_huge_line_shows_the_part_that_matched() {
    let sandbox = Sandbox::new("");
    sandbox.write("a.txt", format!("{0} needle {0}", "é😀".repeat(100_000)));
    let answer = sandbox.ok(&["search", "needle"]);
    assert!(answer.contains("😀 needle é") && answer.len() < 300, "{answer}");
}

#[test]
fn secrets_links_pipes_and_ignored_files_are_left_out() {
    let sandbox = Sandbox::new(
        "//- /.env\nmark\n//- /.env.example\nmark\n//- /id_rsa\nmark\n//- /.gitignore\ndist/\n//- /dist/out.js\nmark\n//- /中文/a b.rs\n// mark\n",
    );
    std::os::unix::fs::symlink(sandbox.root.parent().unwrap(), sandbox.root.join("up")).unwrap();
    sandbox.program("mkfifo").arg("pipe.py").status().unwrap();
    sandbox.write("data.bin", b"mark\0");
    assert_eq!(sandbox.ok(&["search", "mark"]), ".env.example\n  1 mark\n中文/a b.rs\n  1 // mark\n");
    assert_eq!(sandbox.ok(&["search", "mark", "--path", "dist/out.js"]), "dist/out.js\n  1 mark\n");
}

#[test]
fn no_mode_searches_a_secret_even_when_it_is_named() {
    let sandbox = Sandbox::new("//- /.env\nKEY=hunter2\n//- /a.py\nx = 1\n");
    for mode in ["auto", "text", "regex", "symbol", "pattern", "concept"] {
        assert_eq!(sandbox.json(&["search", "KEY", "--mode", mode])["total"], 0, "{mode}");
        assert!(sandbox.run(&["search", "KEY", "--mode", mode, "--path", ".env"]).stderr.starts_with("out_of_scope"));
    }
}

#[test]
fn files_too_large_to_search_are_counted() {
    let sandbox = Sandbox::new("//- /a.txt\nmark\n");
    sandbox.write("dump.sql", "insert;\n".repeat(10_000));
    std::fs::File::options().write(true).open(sandbox.root.join("dump.sql")).unwrap().set_len(1 << 30).unwrap();
    assert!(sandbox.ok(&["search", "mark"]).contains("1 file not searched, such as dump.sql (it is over 64 MiB)"));
    assert!(sandbox.run(&["read", "dump.sql"]).stderr.starts_with("too_large"));
}

#[test]
fn the_index_rules_out_no_file_that_matches() {
    let (mut random, sandbox) = (fastrand::Rng::with_seed(3), Sandbox::new(""));
    let mut word =
        || -> String { (0..random.usize(1..9)).map(|_| char::from(*random.choice(b"abcDEF_1").unwrap())).collect() };
    let texts: Vec<String> = (0..150).map(|_| (0..30).map(|_| word() + " ").collect()).collect();
    texts.iter().enumerate().for_each(|(number, text)| sandbox.write(format!("{number}.txt"), text));
    sandbox.ok(&["index"]);
    let mut piece = || {
        let (text, start) = (&texts[random.usize(..texts.len())], random.usize(..60));
        text[start..start + random.usize(4..14)].trim().to_owned()
    };
    for round in 0..40 {
        let (a, b) = (piece(), piece());
        let pattern = [a.clone(), format!("{a}|{b}"), format!("(?i){}", a.to_lowercase()), format!("({a})+.*(?:{b})?")];
        let regex = regex::Regex::new(&pattern[round % 4]).unwrap();
        let found = sandbox.json(&["search", regex.as_str(), "--mode", "regex"]);
        assert_eq!(found["total"], texts.iter().filter(|text| regex.is_match(text)).count(), "{regex}");
    }
}

#[test]
fn a_qualified_name_brings_the_lines_that_write_it_so() {
    let sandbox = Sandbox::new(
        "//- /pool.rs\npub struct Pool;\nimpl Pool {\n    pub fn new() {}\n}\n\
         //- /main.rs\nfn main() {\n    Pool::new();\n    Pool::newer();\n    Pool::new(); // a Pool here\n}\n",
    );
    let lines = |query: &str| {
        let answer = sandbox.json(&["search", query]);
        let results = answer["results"].as_array().unwrap();
        assert_eq!((answer["total"].as_u64(), answer["total_files"].as_u64()), (Some(results.len() as u64), Some(2)));
        results.iter().map(|it| format!("{}:{}", it["path"].as_str().unwrap(), it["line"])).collect::<Vec<_>>()
    };
    assert_eq!(lines("Pool::new"), ["pool.rs:3", "main.rs:2", "main.rs:4"]);
    assert_eq!(lines("Pool "), ["main.rs:4", "pool.rs:2"]);
    sandbox.write("notes.txt", "see page.html#top");
    assert_eq!(sandbox.json(&["search", "page.html#top"])["total"], 1);
}

#[test]
fn alternatives_may_be_written_as_for_grep() {
    let sandbox = Sandbox::new("//- /a.txt\nget(1)\nset(2)\nget\nvalue|upper\nupper\n");
    let total = |query: &str| sandbox.json(&["search", query])["total"].as_u64().unwrap();
    let queries = [r"get(\|set(", r"get\(\|set\(", r"value\|upper", r"one \|\| two"];
    assert_eq!(queries.map(total), [2, 2, 1, 0]);
    assert!(sandbox.ok(&["search", r"get\|set", "--mode", "regex"]).contains("`|` is or"));
}

#[test]
fn a_heading_of_template_code_labels_no_hit() {
    let sandbox = Sandbox::new("//- /a.html\n<h1>{{ title }}</h1>\n<p>needle</p>\n<h1>Plain</h1>\n<p>needle</p>\n");
    assert_eq!(sandbox.ok(&["search", "needle"]), "a.html\n  2 <p>needle</p>\n  4 Plain: <p>needle</p>\n");
}

#[test]
fn context_keeps_the_shape_of_the_code_and_when_brief_stays_in_its_function() {
    let sandbox = Sandbox::new(
        "//- /a.py\nimport os\ndef one():\n    mark(1)\n    x = 0\n    mark(2)\ndef two():\n    mark(3)\ndone = 1\n",
    );
    expect![[r#"
        a.py
          in one
          1- import os
          2- def one():
          3:     mark(1)
          4-     x = 0
          5:     mark(2)
          6- def two():
          in two
          7:     mark(3)
          8- done = 1
    "#]]
    .assert_eq(&sandbox.ok(&["search", "mark", "--context", "2"]));
    expect![[r#"
        a.py
          2-5 one
        def one():
            mark(1)
            x = 0
            mark(2)
          6-7 two
        def two():
            mark(3)
    "#]]
    .assert_eq(&sandbox.ok(&["search", "mark", "--context", "2", "--brief"]));
}

#[test]
fn a_regex_that_cannot_be_read_is_not_a_plain_miss_and_paths_may_be_a_list() {
    let sandbox = Sandbox::new("//- /a/a.js\nthis.exit(1)\n//- /b/b.js\nthis.exit(2)\n//- /c/c.js\nthis.exit(3)\n");
    assert!(sandbox.ok(&["search", r"(?<=this\.)exit\("]).contains("not read as a regex: look-around"));
    let found = sandbox.ok(&["call", "search", r#"{"query": "exit", "path": ["a", "b"]}"#]);
    assert!(found.contains("exit(1)") && found.contains("exit(2)") && !found.contains("exit(3)"), "{found}");
}
