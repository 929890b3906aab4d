//! What `exec` makes of a failed test run: its trimmed output, its places, and the code under test.

use expect_test::expect;

use crate::support::Sandbox;

const SHOP: &str = r#"
//- /shop.py
RATE = 3

def total(prices):
    return taxed(sum(prices))

def taxed(amount):
    return amount * RATE

def mean(prices):
    return total(prices) / len(prices)

class Cart:
    def weight(self):
        return 1
//- /tests/test_shop.py
from shop import Cart, mean, total

def test_sum():
    assert total([1]) == 2

def test_empty():
    mean([])

def test_later():
    found = total([1])
    assert found == 2

def test_fixture(cart):
    assert cart.weight() == 2
"#;

fn indexed(fixture: &str) -> Sandbox {
    let sandbox = Sandbox::new(fixture);
    sandbox.ok(&["index"]);
    sandbox
}

/// The answer to a command that prints `output`, in which `ROOT` stands for the root.
fn run(sandbox: &Sandbox, output: &str, status: i32) -> String {
    let output = output.replace("ROOT", sandbox.root.canonicalize().unwrap().to_str().unwrap());
    sandbox.write("run", format!("cat <<'END'\n{output}\nEND\nexit {status}\n"));
    let answer = sandbox.run(&["exec", "--", "sh", "run"]);
    assert_eq!(answer.status, status);
    answer.stdout
}

fn code(answer: &str) -> &str {
    answer.split_once("\ncode under test:\n").map_or("", |(_, code)| code)
}

/// With its receipt's id masked, once that is seen to hold the whole output.
fn checked(sandbox: &Sandbox, answer: &str, output: &str) -> String {
    let receipt = &answer[answer.find("receipt:").expect(answer)..][..18];
    let whole = sandbox.json(&["read", receipt])["results"][0]["text"].as_str().unwrap().to_owned();
    assert_eq!(whole.replace(sandbox.root.canonicalize().unwrap().to_str().unwrap(), "ROOT").trim_end(), output);
    answer.replace(receipt, "receipt:ID")
}

fn unittest_report() -> String {
    let (thick, thin) = ("=".repeat(70), "-".repeat(70));
    let failure = |price| {
        format!(
            "{thick}\nFAIL: test_sum (tests.test_shop) (price={price})\n{thin}\nTraceback (most recent call last):\n  \
             File \"ROOT/tests/test_shop.py\", line 4, in test_sum\n    assert total([1]) == 2\nAssertionError\n\n"
        )
    };
    format!(".FF\n{}{}{thin}\nRan 2 tests in 0.001s\n\nFAILED (failures=2)", failure(1), failure(2))
}

#[test]
fn a_failed_test_comes_trimmed_and_once_with_its_code() {
    let (sandbox, report) = (indexed(SHOP), unittest_report());
    expect![[r#"
        exit 1; full output: read receipt:ID
        FAIL: test_sum (tests.test_shop) (price=1)
          File "tests/test_shop.py", line 4, in test_sum
            assert total([1]) == 2
        AssertionError
        the same for (price=2)

        Ran 2 tests in 0.001s

        FAILED (failures=2)

        where:
        tests/test_shop.py:4 in test_sum

        code under test:
        shop.py:3-4
        def total(prices):
            return taxed(sum(prices))

        :6-7
        def taxed(amount):
            return amount * RATE

        :1 RATE = 3
    "#]]
    .assert_eq(&checked(&sandbox, &run(&sandbox, &report, 1), &report));
    assert_eq!(code(&run(&sandbox, &report, 1)), "");
}

#[test]
fn without_a_receipt_or_a_test_run_nothing_is_trimmed() {
    let (sandbox, report) = (Sandbox::new(SHOP), unittest_report());
    assert!(run(&sandbox, &report, 0).contains("Traceback"));
    sandbox.configure("[tracking]\nenabled = false");
    assert!(run(&sandbox, &report, 1).contains("Traceback"));
}

#[test]
fn a_quoted_line_that_sounds_like_a_pass_stays() {
    let quoted = "    state = PASSED\n>   assert found is PASSED\nE   assert 0 is PASSED";
    let report = format!("{}____ test_a ____\n{quoted}\nFAILED t.py::test_a", "t.py::test_b PASSED [ 50%]\n".repeat(9));
    let answer = run(&Sandbox::new(""), &report, 1);
    assert!(answer.contains(quoted) && !answer.contains("test_b"), "{answer}");
}

#[test]
fn the_code_is_what_raised_or_what_the_test_called() {
    let sandbox = indexed(SHOP);
    for (output, start) in [
        ("tests/test_shop.py:7: in test_empty\nshop.py:10: in mean\nFAILED tests/a.py::a", "shop.py:9-10\ndef mean"),
        ("tests/test_shop.py:11: AssertionError\nFAILED tests/a.py::b", "shop.py:3-4\ndef total"),
        ("tests/test_shop.py:14: AssertionError\nFAILED tests/a.py::c", "shop.py:13-14  found by name\n"),
    ] {
        let answer = run(&sandbox, output, 1);
        assert!(code(&answer).starts_with(start), "{answer}");
    }
    for finding in ["tests/test_shop.py:4:5: S101 FAIL: use of assert", "tests/test_shop.py:4: error: bad type"] {
        let answer = run(&sandbox, finding, 1);
        assert!(answer.contains(":4 in test_sum") && code(&answer).is_empty(), "{answer}");
    }
    sandbox.write("shop.py", format!("def total(prices):\n{}", "    pass\n".repeat(100)));
    assert_eq!(code(&run(&sandbox, &unittest_report(), 1)), "shop.py#total  101 lines\n");
}

#[test]
fn a_decorator_is_not_the_code_under_test() {
    let test = "from shop import command, total\n\ndef test_it():\n    found = total()\n    @command()\n    def run(): pass\n    assert found\n";
    let sandbox =
        indexed(&format!("//- /shop.py\ndef command(): pass\ndef total(): pass\n//- /tests/test_it.py\n{test}"));
    let answer = run(&sandbox, "tests/test_it.py:7: AssertionError\nFAILED tests/test_it.py::test_it", 1);
    assert!(code(&answer).contains("def total") && !code(&answer).contains("command"), "{answer}");
}

#[test]
fn a_test_is_fixed_only_if_nothing_suggests_that_it_did_not_run() {
    let pytest = "FAILED t.py::a\n1 failed, 4 passed in 0.1s";
    let vitest = " FAIL  a.test.ts > a\n FAIL  b.test.ts > b\n      Tests  2 failed | 4 passed (6)";
    let unloaded = "⎯⎯ Failed Suites 1 ⎯⎯\n FAIL  a.test.ts [ a.test.ts ]\n Test Files  1 failed | 9 passed (10)\n      Tests  3 passed (3)";
    let jest = "  ● a\nTests:       1 failed, 2 passed, 3 total";
    let cargo = |passed| format!("test result: ok. {passed} passed; 0 failed; 0 ignored; 0 measured\n");
    let failed_cargo = cargo(3) + "---- a stdout ----\ntest result: FAILED. 1 passed; 1 failed; 0 ignored";
    for (before, now, status, said) in [
        (pytest, "5 passed in 0.1s", 0, "1 fixed: t.py::a"),
        (pytest, "FAILED t.py::b\n1 failed, 4 passed in 0.1s", 1, "1 fixed: t.py::a"),
        (pytest, "___ ERROR collecting u.py ___\nERROR u.py\n1 error in 0.1s", 2, "1 not reached: t.py::a"),
        (
            pytest,
            "FAILED t.py::b\n!!! stopping after 1 failures !!!\n1 failed, 4 passed in 0.1s",
            1,
            "1 fixed or not run: t.py::a",
        ),
        (vitest, unloaded, 1, "1 not reached: a.test.ts > a"),
        (vitest, unloaded, 1, "1 fixed or not run: b.test.ts > b"),
        (jest, "Tests:       1 skipped, 3 passed, 4 total", 0, "1 fixed or not run: a"),
        ("FAIL: a (t.T)\nRan 2 tests in 0.1s", "Ran 2 tests in 0.1s\n\nOK (skipped=1)", 0, "1 fixed or not run: a"),
        ("--- FAIL: TestB (0.00s)", "--- FAIL: TestA (0.00s)\npanic: no", 1, "1 fixed or not run: TestB"),
        (&failed_cargo, &(cargo(3) + &cargo(2)), 0, "1 fixed: a"),
        (&failed_cargo, &cargo(3), 0, "1 fixed or not run: a"),
        ("a.ts(1,2): error TS2322: no", "a.ts(4,1): error TS1005: ';' expected.", 2, "1 not reached: a.ts"),
        ("b.c:1:1: error: x", "a.c:1:1: error: y\na.c:2:1: error: y", 1, "2 new: a.c: error: y (2 times)"),
    ] {
        let sandbox = Sandbox::new("");
        run(&sandbox, before, 1);
        let answer = run(&sandbox, now, status);
        assert!(answer.contains(said), "{said}\n{answer}");
    }
}

#[test]
fn a_file_address_becomes_a_path_and_only_the_failing_line_is_labelled() {
    let sandbox = indexed("//- /a.test.js\ntest('a', () => {\n  equal(1, 2);\n});\n");
    let frames = "    new Promise (<anonymous>)\n    async Promise.all (index 0)\n".repeat(3);
    let output = format!(
        "not ok 1 - a\n  location: 'ROOT/a.test.js:1:1'\n  error: '1 == 2'\n  stack: |-\n    \
         TestContext.<anonymous> (file://ROOT/a.test.js:2:3)\n{frames}# fail 1\n# duration_ms 3"
    );
    let answer = run(&sandbox, &output, 1);
    assert!(answer.contains("(a.test.js:2:3)\n# fail 1\n\nwhere:\na.test.js:2\n"), "{answer}");
}

#[test]
fn a_bare_file_name_is_settled_by_the_test_and_an_interface_by_its_implementation() {
    let sandbox = indexed(
        "
//- /go.mod
module shop
//- /other/rule_test.go
package other

func TestOther() {
\t_ = 1
\t_ = 2
}
//- /rules/rule.go
package rules

type Rule interface {
\tFits(n int) bool
}
type rule struct{}

func Parse() Rule { return &rule{} }
func (r *rule) Fits(n int) bool { return n > 1 }
//- /rules/rule_test.go
package rules

func (s *Suite) TestSmall(c *C) {
\tr := Parse().Fits(1)
\tc.Assert(r, Equals, true)
}
",
    );
    let output = "FAIL: rule_test.go:3: Suite.TestSmall\n\nrule_test.go:5:\n    c.Assert(r, Equals, true)\n\n--- FAIL: Test (0.01s)";
    let answer = run(&sandbox, output, 1);
    expect![[r#"
        rules/rule_test.go:5 in Suite.TestSmall

        code under test:
        rules/rule.go:9
        func (r *rule) Fits(n int) bool { return n > 1 }
    "#]]
    .assert_eq(answer.split_once("where:\n").expect(&answer).1);
    assert!(run(&sandbox, "ok", 0).contains("1 fixed: Suite.TestSmall"));
}

#[test]
fn a_frame_like_a_librarys_counts_only_in_the_package_that_it_names() {
    let sandbox = indexed(
        "//- /test/ListTest.java\npackage org.apache.lists;\nclass ListTest {\n  void run() {\n    assert false;\n  }\n}\n",
    );
    let trace = |package| format!("java.lang.AssertionError: no\n\tat {package}.ListTest.run(ListTest.java:4)");
    assert!(run(&sandbox, &trace("org.apache.lists"), 1).contains("test/ListTest.java:4 in ListTest.run"));
    assert!(!run(&sandbox, &trace("org.apache.maps"), 1).contains("where:"));
}

#[test]
fn node_tests_of_built_code_lead_to_its_source() {
    let sandbox = indexed(
        "
//- /src/half.ts
export function half(n: number) { return n / 3; }
//- /spec/sizes.test.js
const { half } = require('../build/half');
const twice = (n) => half(half(n));
test('of four', () => deepEqual(twice(4), 1));
test('of eight', () => deepEqual(twice(8), 2));
",
    );
    let passed = |n| format!("# Subtest: of {n}\nok {n} - of {n}\n  ---\n  duration_ms: 1.5\n  ...\n");
    let failed = |line, name| {
        format!(
            "# Subtest: {name}\nnot ok {line} - {name}\n  ---\n  duration_ms: 2.5\n  error: |-\n    + actual - expected\n    + 0.{line}\n    - 1\n  \
             expected: 1\n  actual: 0.{line}\n  stack: |-\n    TestContext.<anonymous> (ROOT/spec/sizes.test.js:{line}:23)\n    \
             Test.run (node:internal/test_runner/test:796:25)\n  ...\n"
        )
    };
    let counts =
        |failed| format!("1..4\n# tests 4\n# pass {}\n# fail {failed}\n# todo 0\n# duration_ms 311.3", 4 - failed);
    let output = format!("TAP version 13\n{}{}{}{}", passed(1), failed(3, "of four"), failed(4, "of eight"), counts(2));
    expect![[r#"
        exit 1; full output: read receipt:ID
        not ok 3 - of four
          error: |-
            + actual - expected
            + 0.3
            - 1
            TestContext.<anonymous> (spec/sizes.test.js:3:23)
        not ok 4 - of eight
          error: |-
            + actual - expected
            + 0.4
            - 1
            TestContext.<anonymous> (spec/sizes.test.js:4:23)
        # tests 4
        # pass 2
        # fail 2

        where:
        spec/sizes.test.js:3
          1 const { half } = require('../build/half');
          2 const twice = (n) => half(half(n));
          3 test('of four', () => deepEqual(twice(4), 1));
        spec/sizes.test.js:4
          4 test('of eight', () => deepEqual(twice(8), 2));

        code under test:
        src/half.ts:1  found by name
        export function half(n: number) { return n / 3; }
    "#]]
    .assert_eq(&checked(&sandbox, &run(&sandbox, &output, 1), &output));
    let output = format!("TAP version 13\n{}{}", (1..5).map(passed).collect::<String>(), counts(0));
    expect![[r#"
        exit 0; full output: read receipt:ID
        since the last run:
          2 fixed: of four; of eight
        # tests 4
        # pass 4
        # fail 0
    "#]]
    .assert_eq(&checked(&sandbox, &run(&sandbox, &output, 0), &output));
}
