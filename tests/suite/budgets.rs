//! What every tool promises of a budget that the caller names.

use serde_json::Value;

use crate::support::Sandbox;

/// The answer as text and as JSON, each within the budget.
#[track_caller]
fn check(sandbox: &Sandbox, line: &str, budget: usize) -> (String, Value) {
    let [text, json] = ["", " --json"].map(|form| {
        let line = format!("{line} --budget {budget}{form}");
        let answer = sandbox.ok(&line.split(' ').collect::<Vec<_>>());
        let tokens = bpe_openai::o200k_base().count(answer.trim_end());
        assert!(tokens <= budget, "{tokens} tokens for {line}");
        answer
    });
    (text, serde_json::from_str(&json).unwrap())
}

#[test]
fn a_huge_line_or_function_passes_no_budget() {
    let (line, body) = ("é9$ ".repeat(25_000), "    wide(1)\n".repeat(500));
    let sandbox = Sandbox::new(&format!("//- /a.py\ndef wide(x='{line}'): return 1\ndef long():\n{body}"));
    sandbox.commit("first");
    sandbox.write("a.py", sandbox.read("a.py").replace("return 1", "return 2"));
    for line in [
        "search wide",
        "search long",
        "search wide($A) --mode pattern",
        "search wide --mode concept",
        "read a.py --mode outline",
        "graph wide",
        "graph long --relation callees",
        "map",
        "git diff",
        "git blame --symbol wide",
        "edit --symbol wide --rename narrow --dry-run",
    ] {
        check(&sandbox, line, 500);
    }
}

#[test]
fn a_list_that_is_cut_keeps_its_total_and_says_how_to_get_the_rest() {
    let callers: String = (0..60).map(|n| format!("def g{n}(): f()\n")).collect();
    let sandbox = Sandbox::new(&format!("//- /a.py\ndef f(): ...\n{callers}"));
    for line in ["graph f", "search g --mode symbol", "search f() --mode pattern", "map dead"] {
        let (text, json) = check(&sandbox, line, 150);
        assert!(text.contains(" more") && text.contains("raise `budget`"), "{text}");
        assert!(json["total"] == 60 && json["truncated"] == true, "{json}");
    }
}

#[test]
fn json_that_is_no_plain_list_is_cut_too() {
    let sandbox = Sandbox::new("");
    sandbox.commit("first");
    sandbox.write("a.py", (0..60).map(|n| format!("def g{n}(): ...\n")).collect::<String>());
    for line in ["git review", "git diff", "git status", "map", "savings"] {
        check(&sandbox, line, 200);
    }
}

#[test]
fn the_files_of_results_that_were_cut_take_no_room() {
    let files: String = (0..9).map(|n| format!("//- /m{n}.py\nimport os, re, sys\nneedle()\n")).collect();
    let (_, json) = check(&Sandbox::new(&files), "search needle", 80);
    let kept = json["results"].as_array().unwrap().len();
    assert!(kept > 0 && json["files"].as_object().unwrap().len() == kept, "{json}");
}
