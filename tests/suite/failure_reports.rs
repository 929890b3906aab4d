//! What a digest makes of the blocks in a failure: diffs, listings, code frames, suggestions and whole reports.

use expect_test::{Expect, expect};

use crate::support::{Output, Sandbox};

/// The digest of a failed run, without its closing lines. Blank lines make the output too long to pass unchanged.
#[track_caller]
fn digest(command: &str, output: &str) -> String {
    let sandbox = Sandbox::new("");
    let of = |output: String| {
        let mut compress = sandbox.command(&["compress", "--command", command, "--exit-code", "1"]);
        let digest = Output::of(&mut compress, output.as_bytes()).ok();
        digest.split("[left out").next().unwrap().to_owned()
    };
    let output = format!("{output}{}", "\n".repeat(2100));
    assert_eq!(of(output.replace('\n', "\r\n")), of(output.clone()));
    of(output)
}

#[track_caller]
fn check(command: &str, output: &str, expected: Expect) {
    expected.assert_eq(&digest(command, output));
}

fn each(count: usize, part: impl Fn(usize) -> String) -> String {
    (1..=count).map(part).collect()
}

#[test]
fn every_change_of_a_diff_stays_under_its_own_test_and_a_hole_is_marked() {
    let row = |n: usize| match n % 8 {
        1 => format!("+   depth: {n}0,\n-   depth: {n},\n"),
        _ => format!("    depth: {n},\n"),
    };
    let report = |n: usize| {
        let rows = each(10, |at| row(at + n * 8));
        format!(
            "  {n}) gauge\n\n      AssertionError: differs\n+ actual - expected\n\n{rows}\n      at f (t.js:{n}:1)\n\n"
        )
    };
    check(
        "mocha",
        &each(2, report),
        expect![[r#"
          1) gauge
              AssertionError: differs
        + actual - expected
        +   depth: 90,
        -   depth: 9,
            depth: 10,
        …
            depth: 15,
            depth: 16,
        +   depth: 170,
        -   depth: 17,
            depth: 18,
              at f (t.js:1:1)
          2) gauge
              AssertionError: differs
        + actual - expected
        +   depth: 170,
        -   depth: 17,
            depth: 18,
        …
            depth: 23,
            depth: 24,
        +   depth: 250,
        -   depth: 25,
            depth: 26,
              at f (t.js:2:1)
    "#]],
    );
}

#[test]
fn a_long_diff_shows_both_signs_and_counts_what_it_leaves_out() {
    let side = |sign: char| each(200, |n| format!("{sign} {sign}reading {n} of the gauge at the upper weir\n"));
    let found = digest("unittest", &format!("FAIL: test_a (t.T)\nAssertionError: differs\n{}{}", side('-'), side('+')));
    assert!(found.contains("- -reading 12 ") && found.contains("+ +reading 12 "), "{found}");
    assert!(found.matches(" of a diff's changes").count() == 2 && !found.contains("like it"), "{found}");
}

#[test]
fn a_listing_leaves_its_failing_statement_and_one_error_is_told_once() {
    let report = |n: usize| {
        format!(
            "____ test_{n} ____\n\n    def test_{n}():\n>       level({n})\n\nt.py:{n}: \n_ _ _ _\n\n\
             self = <Gauge object at 0x7f{n}>\ndepth = {n}\n\n    def level(self, depth):\n        \
             # An error here means that the sensor failed.\n        try:\n            read()\n        \
             except OSError as error:\n            pass\n        if depth < 9:\n>           raise Dry('no water')\n\
             E           Dry: no water\nE           Use -v to get more diff\n\ngauge.py:40: Dry\n"
        )
    };
    let output = format!("t.py ..FFF.......   [100%]\n{}=== 3 failed, 9 passed in 0.1s ===", each(3, report));
    check(
        "pytest",
        &output,
        expect![[r#"
        ____ test_1 ____
          [+2 with the same error: test_2 at t.py:2; test_3 at t.py:3]
        >       level(1)
        t.py:1:
        depth = 1
                if depth < 9:
        >           raise Dry('no water')
        E           Dry: no water
        gauge.py:40: Dry
        === 3 failed, 9 passed in 0.1s ===
    "#]],
    );
}

#[test]
fn of_many_reports_each_is_whole_or_named_and_a_new_error_is_never_lost() {
    let log = "---- Captured log call ----\nINFO lib:lib.py:7 opened\n";
    let report = |n: usize| {
        let error = if n == 40 { "KeyError: 'weir'".into() } else { format!("assert {n} == {}", n + 100) };
        format!("____ test_{n} ____\n\n    def test_{n}():\n>       check()\nE       {error}\n\nt.py:{n}: Error\n{log}")
    };
    let found = digest("pytest", &(each(50, report) + "=== 50 failed in 1s ==="));
    assert!(found.contains("test_20 ____\nE       assert 20 == 120\nt.py:20: Error\n"), "{found}");
    assert!(found.contains("test_40 ____\n>       check()\nE       KeyError: 'weir'\nt.py:40"), "{found}");
    assert!(found.contains("[+28 like it: test_22; test_23; ") && !found.contains("== 122"), "{found}");
}

#[test]
fn a_failure_that_was_announced_is_told_once_with_the_line_that_failed() {
    let announced = each(7, |n| format!("   × gauge > reads {n} 2ms\n     → expected {n} to be 0\n"));
    let report = |n: usize| {
        format!(
            " FAIL  a.test.ts > gauge > reads {n}\nAssertionError: expected {n} to be 0\n\n ❯ a.test.ts:{n}1:5\n     \
             {n}0|   it('reads', () => {{\n     {n}1|     expect(read({n})).toBe(0);\n       |     ^\n     {n}2|   }});\n\n"
        )
    };
    let found = digest("vitest", &format!("{announced}{} Test Files  1 failed (1)", each(7, report)));
    for n in 1..=7 {
        assert!(found.contains(&format!("a.test.ts:{n}1:5\n     {n}1|     expect(read({n}))")), "{found}");
    }
    assert!(!found.contains(['×', '→']) && !found.contains("it('reads'"), "{found}");
}

#[test]
fn nodes_closing_repeat_and_restated_values_go() {
    let report = |indent: &str| {
        let lines = "✖ reads (1.5ms)\n  AssertionError [ERR_ASSERTION]: not equal:\n  + actual - expected\n\n  + 1\n  - 2\n      \
             at f (file:///w/a.test.js:4:3)\n      at Array.map (<anonymous>) {\n    generatedMessage: true,\n    \
             code: 'ERR_ASSERTION',\n    actual: 1,\n    expected: 2,\n    operator: 'strictEqual'\n  }\n";
        lines.lines().map(|line| format!("{indent}{line}\n")).collect::<String>()
    };
    let recap = "ℹ fail 1\nℹ duration_ms 9\n\n✖ failing tests:\n\ntest at a.test.js:3:1\n";
    check(
        "node --test",
        &format!("{}{recap}{}", report("  "), report("")),
        expect![[r#"
          ✖ reads (1.5ms)
            AssertionError [ERR_ASSERTION]: not equal:
            + actual - expected
            + 1
            - 2
                at f (file:///w/a.test.js:4:3)
          [1 more frame]
        ℹ fail 1
        ✖ failing tests:
    "#]],
    );
}

#[test]
fn a_check_that_fails_again_is_counted_and_a_long_line_is_cut_where_it_says() {
    let part = format!("    a_test.go:9: no match\n        Request: {} error {}\n", "a".repeat(396), "b".repeat(1200));
    let found = digest("go test", &format!("--- FAIL: TestA (0.00s)\n{}FAIL", part.repeat(3)));
    assert!(found.contains("no match\n  [3 times]\n") && found.matches("Request").count() == 1, "{found}");
    assert!(found.contains("aaa error bbb") && found.matches("[…").count() == 1, "{found}");
}

#[test]
fn a_rust_trace_loses_the_frames_of_its_harness() {
    let output = "---- reads stdout ----\nthread 'reads' panicked at t.rs:8:5:\nstack backtrace:\n   0: t::reads\n             \
        at ./t.rs:8:5\n   1: t::reads::{{closure}}\n             at ./t.rs:7:11\n   \
        2: <fn() -> Result<(), String> as core::ops::function::FnOnce<()>>::call_once\n             \
        at /rustc/0a/library/core/src/ops/function.rs:250:5\n\ntest result: FAILED. 0 passed; 1 failed";
    check(
        "cargo test",
        output,
        expect![[r#"
        ---- reads stdout ----
        thread 'reads' panicked at t.rs:8:5:
        stack backtrace:
           0: t::reads
                    at ./t.rs:8:5
          [2 more frames]
        test result: FAILED. 0 passed; 1 failed
    "#]],
    );
}

#[test]
fn a_frames_source_goes_with_it_and_a_numbered_failure_is_no_count() {
    let library = "  File \"/usr/lib/python3/run.py\", line 9, in call\n    raise exception\n";
    let log = each(9, |n| format!("ERROR attempt {n} failed for the gateway\n"));
    let output = format!(
        "ERROR: test_a (t.T)\nTraceback (most recent call last):\n{library}  File \"t.py\", line 2, in test_a\n    \
         send()\nOSError: down\n{log}Ran 1 test in 0.1s"
    );
    check(
        "unittest",
        &output,
        expect![[r#"
        ERROR: test_a (t.T)
        Traceback (most recent call last):
          [1 more frame]
          File "t.py", line 2, in test_a
            send()
        OSError: down
        ERROR attempt 1 failed for the gateway
          [+8 like it: 2; 3; 4; 5; 6; 7; 8; 9]
        Ran 1 test in 0.1s
    "#]],
    );
    let recursion =
        format!("____ test_a ____\n{}E   RecursionError: deep", "a.py:2: in f\n    return f()\n".repeat(20));
    check(
        "pytest",
        &recursion,
        expect![[r#"
        ____ test_a ____
        a.py:2: in f
            return f()
          [19 more frames]
        E   RecursionError: deep
    "#]],
    );
}

#[test]
fn a_wrapped_or_gutterless_message_folds_with_its_source() {
    let wrapped = |n: usize| {
        format!(
            "river/gauges/upper.py:{n}: error: Missing positional argument \"unit\" in\ncall to \"level\"  [call-arg]\n        \
             level({n})\n        ^~~~~~~~\n"
        )
    };
    check(
        "mypy",
        &each(7, wrapped),
        expect![[r#"
        river/gauges/upper.py:1: error: Missing positional argument "unit" in call to "level"  [call-arg]
          [+6 like it: upper.py:2,3,4,5,6,7]
                level(1)
    "#]],
    );
    let pretty = |n: usize| format!("a.ts:{n}:3 - error TS2345: Bad argument.\n\n{n}   level({n});\n    ~~~~~\n\n");
    let totals = "Found 7 errors in 1 file.\n\nErrors  Files\n     7  a.ts:1";
    check(
        "tsc --pretty",
        &(each(7, pretty) + totals),
        expect![[r#"
        a.ts:1:3 - error TS2345: Bad argument.
          [+6 like it: a.ts:2,3,4,5,6,7]
        1   level(1);
        Found 7 errors in 1 file.
    "#]],
    );
}

#[test]
fn a_compilers_labels_and_suggestions_stay_and_a_linters_preview_goes_whole() {
    let output = "\
error[E0382]: use of moved value: `v`
 --> a.rs:4:17
  |
2 | let v = make();
  |     - move occurs here
3 | idle();
4 | let w = v; drop(v);
  |         -       ^ value used here after move
  |         |
  |         value moved here
  |
help: consider cloning the value
  |
4 | let w = v.clone(); drop(v);
  |          ++++++++
help: or drop it
  |
4 - let w = v; drop(v);
4 + drop(v);
  |
";
    check(
        "cargo build",
        output,
        expect![[r#"
        error[E0382]: use of moved value: `v`
         --> a.rs:4:17
        2 | let v = make();
          |     - move occurs here
        …
        4 | let w = v; drop(v);
          |         -       ^ value used here after move
          |         value moved here
        help: consider cloning the value
        4 | let w = v.clone(); drop(v);
        help: or drop it
        4 - let w = v; drop(v);
        4 + drop(v);
    "#]],
    );
    let finding = |n: usize| {
        format!(
            "ANN204 Missing return type\n --> a.py:{n}:5\n  |\n{n} | def f(x{n}: int):\n  |     ^\nhelp: Add `None`\n  |\n  \
             - def f(x{n}: {}):\n{n} + def f(x{n}: int) -> None:\n  |\n\n",
            "a".repeat(n)
        )
    };
    check(
        "ruff check",
        &each(6, finding),
        expect![[r#"
        ANN204 Missing return type
         --> a.py:1:5
          [+5 like it: a.py:2,3,4,5,6]
        1 | def f(x1: int):
        help: Add `None`
    "#]],
    );
}

#[test]
fn a_note_that_is_cut_still_names_its_last_files() {
    let warnings = |count| each(count, |n| format!("  {n}:1  warning  Assignment to 'x{count}{n}'  no-reassign\n"));
    let found = digest("eslint", &format!("a.js\n{}\nb.js\n{}\n✖ 32 problems (0 errors)", warnings(30), warnings(2)));
    assert!(found.contains("in 2 files: a.js:") && found.contains("… also in b.js]\n✖"), "{found}");
}

#[test]
fn bullets_and_a_shell_trace_are_no_diff() {
    let bullets = |from: u32| (from..from + 150).map(|it| format!("- checked package {it}\n")).collect::<String>();
    let output =
        format!("error: setup failed\n{}- error: the password is missing\n{}+ exit 1\n", bullets(0), bullets(150));
    let sandbox = crate::support::Sandbox::new("");
    let digest =
        crate::support::Output::of(&mut sandbox.command(&["compress", "--exit-code", "1"]), output.as_bytes()).ok();
    assert!(digest.contains("the password is missing") && !digest.contains("diff"), "{digest}");
}
