//! `git review`, and the MCP prompts that are built on it.

use rmcp::model::GetPromptRequestParams;
use serde_json::json;

use crate::git::{replace, says};
use crate::support::{Mcp, Sandbox};

const BANK: &str = "
//- /money.py
def convert(amount, rate):
    return amount * rate


def fee(amount):
    return amount // 100


class Account:
    def close(self):
        pass
//- /pay.py
from money import Account, convert, fee


def pay(amount):
    return convert(
        amount,
        2,
    )


def refund(amount):
    total = convert(amount, 3)
    return total - fee(amount)


class Savings(Account):
    def close(self):
        pass
//- /audio.py
def convert(samples):
    return samples


def play():
    convert([])
//- /test_pay.py
from pay import pay


def test_pay():
    assert pay(1) == 2
";

fn bank() -> Sandbox {
    let sandbox = Sandbox::new(BANK);
    sandbox.commit("Open the bank");
    sandbox
}

fn left_behind(sandbox: &Sandbox, options: &[&str]) -> Vec<String> {
    let review = sandbox.json(&[&["git", "review"], options].concat());
    let sites = review["results"].as_array().unwrap().iter();
    sites.map(|site| format!("{}:{}", site["path"].as_str().unwrap(), site["line"])).collect()
}

#[test]
fn a_new_parameter_leaves_behind_the_calls_whose_arguments_are_unchanged() {
    let sandbox = bank();
    replace(&sandbox, "money.py", "amount, rate", "amount, rate, digits");
    assert_eq!(left_behind(&sandbox, &[]), ["pay.py:5", "pay.py:12"]);
    replace(&sandbox, "pay.py", "        2,\n", "        2,\n        0,\n");
    replace(&sandbox, "pay.py", "total", "whole");
    assert_eq!(left_behind(&sandbox, &[]), ["pay.py:13"]);
    replace(&sandbox, "money.py", "digits", "digits=2");
    says(&sandbox.ok(&["git", "review"]), &["no breaking change found"]);
}

#[test]
fn a_brief_review_shows_a_repeated_edit_once_and_every_other_line() {
    let sandbox = bank();
    for path in ["money.py", "pay.py"] {
        sandbox.write(path, sandbox.read(path).replace("convert", "exchange"));
    }
    replace(&sandbox, "pay.py", "exchange(amount, 3)", "exchange(amount, 4)");
    replace(&sandbox, "money.py", "fee(amount)", "fee(amount, größe)");
    replace(&sandbox, "audio.py", "    convert([])\n", "    convert([])\n    return 1\n");
    sandbox.write("new.py", "x = 1\n");
    expect_test::expect![[r#"
        HEAD → work tree: 4 files, +7 -5
        breaking
          money.py#fee now also takes `größe` (public; 1 left behind)
            pay.py:13 refund: return total - fee(amount)
          money.py#convert renamed to exchange (public; nothing here is left behind)
        new.py added +1 -0
        audio.py:7 play
        +    return 1
        convert → exchange on 3 lines in 2 files
        pay.py:12 refund
        -    total = convert(amount, 3)
        +    total = exchange(amount, 4)
    "#]]
    .assert_eq(&sandbox.ok(&["git", "review", "--brief"]));
}

#[test]
fn a_brief_review_tells_a_prototype_with_its_definition_and_hides_no_other_change() {
    let sandbox = Sandbox::new(
        "//- /a.h\nint f(int a);\n//- /a.c\n#include \"a.h\"\nint f(int a) { return a; }\nint g(void) { return f(1); }\n",
    );
    sandbox.commit("Begin");
    replace(&sandbox, "a.h", "int a", "int a, int b");
    replace(&sandbox, "a.c", "int a) { return a;", "int a, int b) { return b;");
    expect_test::expect![[r#"
        HEAD → work tree: 2 files, +2 -2
        breaking
          a.c#f now also takes `int b` (public; 1 left behind)
            a.c:3 g: int g(void) { return f(1); }
        a.c:2 f
        -int f(int a) { return a; }
        +int f(int a, int b) { return b; }
    "#]]
    .assert_eq(&sandbox.ok(&["git", "review", "--brief"]));
    assert_eq!(sandbox.json(&["git", "review", "--brief"])["breaking"].as_array().unwrap().len(), 2);
}

#[test]
fn removals_overrides_and_renamed_files() {
    let sandbox = bank();
    replace(&sandbox, "money.py", "def fee(amount):\n    return amount // 100\n", "");
    assert_eq!(left_behind(&sandbox, &[]), ["pay.py:13", "pay.py:1"]);
    sandbox.write("fees.py", "def fee(amount):\n    return amount // 100\n");
    says(&sandbox.ok(&["git", "review"]), &["money.py#fee moved to fees.py#fee (public; 2 left behind)"]);
    replace(&sandbox, "pay.py", ", fee\n", "\nfrom fees import fee\n");
    assert_eq!(left_behind(&sandbox, &[]), [""; 0]);
    sandbox.commit("Move fee");

    replace(&sandbox, "money.py", "close(self)", "close(self, reason)");
    says(&sandbox.ok(&["git", "review"]), &["pay.py:18 (override) Savings.close"]);
    sandbox.git(&["checkout", "-q", "."]);
    sandbox.git(&["mv", "fees.py", "charges.py"]);
    assert_eq!(left_behind(&sandbox, &[]), ["pay.py:2"]);
}

#[test]
fn an_interface_does_not_stand_in_for_a_removed_method() {
    let sandbox = Sandbox::new(
        "
//- /sink.ts
export interface Sink { next: (value: number) => void }
export class Pipe implements Sink {
  next(value: number) {}
}
export function direct(pipe: Pipe) { pipe.next(1); }
export function indirect(sink: Sink) { sink.next(1); }
",
    );
    sandbox.commit("Pipes");
    replace(&sandbox, "sink.ts", "  next(value: number) {}\n", "");
    let left = left_behind(&sandbox, &[]);
    assert!(left.contains(&"sink.ts:4".into()) && !left.contains(&"sink.ts:5".into()), "{left:?}");
}

#[test]
fn tests_impact_and_forgotten_files() {
    let sandbox = bank();
    for round in 0..3 {
        sandbox.write("money.py", sandbox.read("money.py") + "# more\n");
        sandbox.write("RATES.md", round.to_string());
        sandbox.commit("Both");
    }
    replace(&sandbox, "money.py", "amount * rate", "rate * amount");
    replace(&sandbox, "money.py", "// 100", "// 50");
    let review = sandbox.json(&["git", "review"]);
    assert_eq!(review["tests"], json!(["test_pay.py#test_pay"]));
    assert_eq!(review["untested"], json!(["money.py#fee"]));
    assert_eq!(review["impact"], json!({"pay.py": 2}));
    says(&sandbox.ok(&["git", "review"]), &["pytest", "RATES.md (in 3 of 3 commits to money.py)"]);
}

#[test]
fn a_branch_is_reviewed_from_its_merge_base_without_a_checkout() {
    let sandbox = bank();
    sandbox.git(&["checkout", "-q", "-b", "topic"]);
    replace(&sandbox, "money.py", "def fee(amount)", "def fee(amount, kind)");
    sandbox.commit("Kinds of fee");
    sandbox.git(&["checkout", "-q", "main"]);
    sandbox.git(&["rm", "-q", "pay.py"]);
    sandbox.commit("Meanwhile");
    assert_eq!(left_behind(&sandbox, &["--base", "main", "--head", "topic"]), ["pay.py:13"]);
    says(&sandbox.ok(&["git", "review", "--base", "main..topic"]), &["(merge base with main) → topic: 1 file"]);
    assert_eq!(sandbox.json(&["graph", "fee", "--rev", "topic"])["results"][0]["path"], "pay.py");
    assert_eq!(sandbox.json(&["graph", "fee"])["total"], 0);
}

#[test]
fn prompts_arrive_with_their_facts() {
    let sandbox = bank();
    sandbox.git(&["checkout", "-q", "-b", "topic"]);
    replace(&sandbox, "money.py", "def fee(amount)", "def fee(amount, kind)");
    let mcp = Mcp::start(&sandbox);
    let get = |name: &str, arguments: serde_json::Value| {
        let request: GetPromptRequestParams =
            serde_json::from_value(json!({"name": name, "arguments": arguments})).unwrap();
        let result = mcp.block_on(mcp.client().get_prompt(request)).map_err(|error| error.to_string())?;
        Ok::<_, String>(json!(result)["messages"][0]["content"]["text"].as_str().unwrap().to_owned())
    };
    assert_eq!(mcp.block_on(mcp.client().list_all_prompts()).unwrap().len(), 4);
    says(&get("review_change", json!({})).unwrap(), &["pay.py:13 refund", "+def fee(amount, kind):"]);
    says(&get("onboard", json!({"focus": "pay.py"})).unwrap(), &["def convert(amount, rate)", "on topic"]);
    let failure = "  File \"pay.py\", line 13, in refund\n```\nTypeError: fee() missing 1 required argument";
    says(
        &get("debug_failure", json!({"failure": failure})).unwrap(),
        &["````\n", "total - fee(amount)", "changed: fee"],
    );
    says(&get("debug_failure", json!({})).unwrap_err(), &["pass `failure`"]);
    sandbox.commit("Kinds of fee");
    says(&get("check_before_merge", json!({})).unwrap(), &["Kinds of fee", "main → work tree", "1 left behind"]);
}

#[test]
fn a_change_of_types_alone_comes_last_and_shows_what_differs() {
    let sandbox = Sandbox::new(
        "//- /lib.py\ndef load(path: str, mode: Optional[str] = None): ...\ndef save(): ...\n\
         //- /app.py\nfrom lib import load\nload('a')\n",
    );
    sandbox.commit("first");
    sandbox.write("lib.py", "def load(path: str, mode: str | None = None) -> bytes: ...\n");
    let review = sandbox.json(&["git", "review"]);
    assert_eq!(review["breaking"][0]["symbol"], "lib.py#save");
    assert_eq!(review["breaking"][1]["text"], "changed only in its types: `mode: str | None = None`, `-> bytes`");
}
