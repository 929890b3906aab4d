//! The ledger, `savings` and `savings estimate`.

use std::os::unix::fs::PermissionsExt;

use serde_json::{Value, json};

use crate::support::{Mcp, Sandbox};

fn exec(sandbox: &Sandbox, command: &str) -> String {
    let output = sandbox.run(&["call", "exec", &json!({"command": command}).to_string()]);
    (output.stdout + &output.stderr).trim_end().to_owned()
}

fn ledger_files(sandbox: &Sandbox) -> Vec<std::path::PathBuf> {
    std::fs::read_dir(sandbox.parsimon_home().join("state/ledger"))
        .unwrap()
        .map(|entry| entry.unwrap().path())
        .collect()
}

#[test]
fn a_flood_is_credited_only_with_what_a_host_would_have_shown() {
    let sandbox = Sandbox::new("");
    let answers = ["", "; exit 1"].map(|end| exec(&sandbox, &format!("yes compiling a unit | head -n 20000{end}")));
    let totals = sandbox.json(&["savings"]);
    let tokens: usize = answers.iter().map(|answer| bpe_openai::o200k_base().count(answer)).sum();
    assert_eq!(totals["counted"]["tokens"], tokens);
    assert_eq!(totals["measured"]["baseline_bytes"], 30_000 + 10_000);
    assert_eq!(totals["measured"]["saved_bytes"], 40_000 - answers.concat().len());
    assert_eq!(totals["by_project"][0]["name"], sandbox.root.to_str().unwrap());
    // Midnight may fall between the calls.
    for figure in ["calls", "baseline_bytes", "returned_bytes", "cost_bytes", "saved_bytes"] {
        let days = totals["by_day"].as_array().unwrap().iter();
        let sum: i64 = days.map(|day| day["measured"][figure].as_i64().unwrap()).sum();
        assert_eq!(totals["measured"][figure], sum, "{figure}");
    }
    let text = sandbox.ok(&["savings"]);
    assert!(["counted ", "measured ", "estimated ", "█"].iter().all(|part| text.contains(part)), "{text}");

    sandbox.configure("[savings]\noutput_cap_bytes = 5000\nusd_per_million_tokens = 0");
    let totals = sandbox.json(&["savings"]);
    assert_eq!(
        (&totals["measured"]["baseline_bytes"], &totals["estimated"]["usd_from_tokens"]),
        (&json!(15_000), &json!(0.0))
    );
    sandbox.configure("[savings]\nbytes_per_token = 0");
    assert!(sandbox.run(&["savings"]).stderr.contains("bytes_per_token"));
}

#[test]
fn fetch_backs_and_refusals_can_make_the_total_negative() {
    let sandbox = Sandbox::new("");
    let digest = exec(&sandbox, "yes compiling a unit | head -n 300");
    let receipt = &digest[digest.find("receipt:").unwrap()..][..18];
    sandbox.ok(&["read", receipt]);
    sandbox.ok(&["read", receipt]);
    assert_eq!(sandbox.run(&["read", "../outside"]).status, 1);
    let totals = sandbox.json(&["savings"]);
    assert!(totals["measured"]["saved_bytes"].as_i64().unwrap() < 0, "{totals}");
    assert_eq!(totals["estimated"]["round_trips"], -3.0);
    let receipts = sandbox.json(&["savings", "receipts"]);
    let kinds: Vec<&Value> = receipts["results"].as_array().unwrap().iter().map(|receipt| &receipt["kind"]).collect();
    assert_eq!(kinds, ["refused", "fetch_back", "fetch_back", "call"]);
    assert_eq!(sandbox.json(&["savings", "receipts", "--since", "1h"])["total"], 4);
    assert_eq!(sandbox.json(&["savings", "receipts", "--since", "2999-01-01"])["total"], 0);
    assert_eq!(sandbox.run(&["savings", "--since", "lately"]).status, 2);
    assert_eq!(sandbox.run(&["call", "savings", r#"{"reset": true}"#]).status, 2);
    assert_eq!(sandbox.ok(&["savings", "--reset"]), "Forgot 4 records.\n");
    assert_eq!(sandbox.json(&["savings"])["counted"]["calls"], 0);
}

#[test]
fn a_file_is_credited_once() {
    let sandbox = Sandbox::new("");
    let source: String = (0..40).map(|n| format!("def f{n}():\n{}", "    x = 1\n".repeat(60))).collect();
    sandbox.write("app.py", &source);
    let answers = ["app.py", "f7", "app.py:1-9"].map(|target| sandbox.ok(&["read", target]).trim_end().to_owned());
    let measured = &sandbox.json(&["savings"])["measured"];
    assert_eq!(measured["saved_bytes"], source.len() - answers.concat().len(), "{measured}");
}

#[test]
fn the_tool_list_counts_against_us() {
    let sandbox = Sandbox::new("");
    Mcp::start(&sandbox).tools();
    let totals = sandbox.json(&["savings"]);
    assert!(totals["counted"]["overhead_tokens"].as_u64().unwrap() > 100, "{totals}");
    assert!(totals["measured"]["saved_bytes"].as_i64().unwrap() < -400, "{totals}");
}

#[test]
fn the_ledger_is_private_holds_no_secret_and_can_be_off() {
    let sandbox = Sandbox::new("");
    sandbox.configure("[tracking]\nenabled = false");
    exec(&sandbox, "echo unseen");
    assert!(sandbox.ok(&["savings"]).contains("Tracking is off"));
    assert!(!sandbox.parsimon_home().join("state/ledger").exists());

    sandbox.configure("");
    exec(&sandbox, "echo --token=hunter2");
    for _ in ["spooled", "counted"] {
        for file in ledger_files(&sandbox) {
            assert_eq!(file.metadata().unwrap().permissions().mode() & 0o077, 0);
            assert!(!String::from_utf8_lossy(&std::fs::read(file).unwrap()).contains("hunter2"));
        }
        assert!(sandbox.ok(&["savings", "receipts"]).contains("echo --token=***"));
    }
}

#[test]
fn no_call_is_lost_or_doubled_while_others_count() {
    let sandbox = Sandbox::new("");
    exec(&sandbox, "true");
    let spool = sandbox.parsimon_home().join("state/ledger/spool.jsonl");
    sandbox.write(&spool, sandbox.read(&spool) + "\n{\"format\":1,\"torn");
    std::thread::scope(|scope| {
        for _ in 0..4 {
            scope.spawn(|| (0..10).for_each(|_| drop(exec(&sandbox, "true"))));
        }
        for _ in 0..2 {
            scope.spawn(|| sandbox.ok(&["savings"]));
        }
    });
    assert_eq!(sandbox.json(&["savings"])["counted"]["calls"], 41);
}

#[test]
fn a_damaged_or_newer_ledger_is_reported_and_stops_no_call() {
    for (file, text, expected) in
        [("ledger.db", "junk ".repeat(200), "is damaged"), ("spool.jsonl", r#"{"format":99}"#.into(), "upgrade")]
    {
        let sandbox = Sandbox::new("");
        sandbox.write(sandbox.parsimon_home().join("state/ledger").join(file), &text);
        assert!(exec(&sandbox, "echo fine").contains("fine"));
        assert!(sandbox.run(&["savings"]).stderr.contains(expected));
        assert!(ledger_files(&sandbox).iter().any(|file| std::fs::read(file).unwrap().starts_with(text.as_bytes())));
    }
}

fn claude_call(id: u32, tool: &str, input: Value, result: &str) -> String {
    let reply = |block: Value, output: u32| {
        let usage = json!({"input_tokens": 10, "cache_read_input_tokens": 900, "cache_creation_input_tokens": 90, "output_tokens": output});
        json!({"type": "assistant", "requestId": format!("r{id}"), "message": {"usage": usage, "content": [block]}})
    };
    let id = format!("t{id}");
    let lines = [
        reply(json!({"type": "text", "text": "Looking."}), 1),
        reply(json!({"type": "tool_use", "id": id, "name": tool, "input": input}), 5),
        json!({"type": "user", "message": {"content": [{"type": "tool_result", "tool_use_id": id, "content": result}]}}),
    ];
    lines.map(|line| format!("{line}\r\n")).concat()
}

#[test]
fn the_estimate_finds_usage_and_missed_chances_and_changes_nothing() {
    let sandbox = Sandbox::new("");
    assert!(sandbox.ok(&["savings", "estimate"]).starts_with("No transcripts"));
    let (flood, source) = ("compiling a unit\n".repeat(1000), "x = 1\n".repeat(500));
    let read = |id| claude_call(id, "Read", json!({"file_path": "/p/app.py"}), &source);
    let transcript = [
        claude_call(1, "Grep", json!({"pattern": "x"}), "app.py:1:x = 1"),
        read(2),
        read(3),
        claude_call(4, "Bash", json!({"command": "make"}), &flood),
        claude_call(5, "mcp__parsimon__search", json!({"query": "x"}), "app.py"),
        r#"{"type": "system", "subtype": "compact_boundary"}"#.to_owned() + "\n",
        read(6),
        format!("{{\"type\": \"from-the-future\"}}\n{}\n{{\"torn", "x".repeat(5 << 20)),
    ];
    sandbox.write(sandbox.home.join(".claude/projects/p/a.jsonl"), transcript.concat());
    sandbox.write(sandbox.home.join(".claude/projects/p/resumed.jsonl"), transcript[..4].concat());
    let count = json!({"type": "token_count", "info": {
        "total_token_usage": {"total_tokens": 107},
        "last_token_usage": {"input_tokens": 100, "cached_input_tokens": 60, "output_tokens": 7}}});
    let payloads = [
        json!({"type": "function_call", "call_id": "c", "name": "exec_command", "arguments": r#"{"cmd": "make"}"#}),
        json!({"type": "function_call_output", "call_id": "c", "output": flood}),
        count.clone(),
        count,
    ];
    let rollout = payloads.map(|payload| {
        format!("{}\n", json!({"type": "response_item", "timestamp": "2020-01-01T00:00:00Z", "payload": payload}))
    });
    sandbox.write(sandbox.home.join(".codex/sessions/2020/01/01/rollout.jsonl"), rollout.concat());

    let estimate = sandbox.json(&["savings", "estimate"]);
    let (claude, codex) = (&estimate["hosts"][0], &estimate["hosts"][1]);
    assert_eq!(claude["usage"], json!({"input": 60, "cache_read": 5400, "cache_write": 540, "output": 30}));
    assert_eq!(codex["usage"], json!({"input": 40, "cache_read": 60, "cache_write": 0, "output": 7}));
    assert_eq!(claude["tool_results"]["read"], json!({"calls": 3, "bytes": 9000}));
    assert_eq!(claude["missed"]["search_then_read"], json!({"calls": 1, "bytes": 3000}));
    assert_eq!(claude["missed"]["repeated_reads"], json!({"calls": 1, "bytes": 3000}));
    assert_eq!([&claude["broken_lines"], &claude["unknown_lines"]], [2, 1]);
    for host in [claude, codex] {
        assert_eq!(host["missed"]["floods"], json!({"calls": 1, "bytes": flood.len()}));
        assert!(host["missed"]["flood_digest_bytes"].as_u64().unwrap() < 2000);
    }
    assert!(estimate["measured"]["saved_bytes"].as_i64() < estimate["measured"]["digest_saved_bytes"].as_i64());
    assert!(sandbox.ok(&["savings", "estimate"]).contains("parsimon was chosen in 1 of 6 calls"));
    assert_eq!(sandbox.json(&["savings", "estimate", "--since", "7d"])["hosts"][1]["requests"], 0);
    assert!(!sandbox.parsimon_home().exists());
}
