//! `exec`: running commands, jobs, receipts, labels and the comparison of runs.

use std::os::unix::fs::PermissionsExt;
use std::process::Stdio;

use serde_json::json;

use crate::support::{BINARY, Lsp, Mcp, Output, Sandbox, is_running, signal, wait_until};

/// Prints 2,000 like lines with one error among them.
const FLOOD: &str = "seq -f 'stored row %g' 1200; echo 'error: disk quota reached' >&2; seq -f 'stored row %g' 800";
/// Leaves a child, notes its id and waits for it.
const SERVER: &str = "sleep 600 & echo $! > pid; echo listening; wait";

fn noted_pid(sandbox: &Sandbox) -> u32 {
    let read = || std::fs::read_to_string(sandbox.root.join("pid")).ok()?.trim().parse().ok();
    wait_until("the command has noted its child", || read().is_some());
    read().unwrap()
}

#[track_caller]
fn assert_ends(pid: u32) {
    wait_until("the command's child has ended", || !is_running(pid));
}

#[track_caller]
fn receipt_in(answer: &str) -> String {
    answer[answer.find("receipt:").expect(answer)..].chars().take(18).collect()
}

#[test]
fn the_status_comes_first_and_is_passed_on() {
    let sandbox = Sandbox::new("");
    assert_eq!(sandbox.ok(&["exec", "--", "echo", "ok"]), "exit 0\nok\n");
    for (command, status) in [("echo out; echo err >&2; exit 7", 7), ("kill -KILL $$", 137), ("no-such-program", 127)] {
        let output = sandbox.run(&["exec", "--", command]);
        assert_eq!(output.status, status);
        assert!(output.stdout.starts_with(&format!("exit {status}\n")), "{output:?}");
    }
    assert!(!sandbox.parsimon_home().join("state/receipts").exists());
    assert_eq!(sandbox.json(&["exec", "--", "echo", "ok"])["text"], "ok\n");
}

#[test]
fn a_command_runs_as_typed() {
    let sandbox = Sandbox::new("//- /sub/keep\n");
    assert_eq!(
        sandbox.ok(&["exec", "--", "printf", "%s|", "a b", "$HOME", "", "it's", "*"]),
        "exit 0\na b|$HOME||it's|*|\n"
    );
    assert_eq!(sandbox.ok(&["exec", "--", "A=b c", "printenv", "A"]), "exit 0\nb c\n");
    assert_eq!(sandbox.ok(&["exec", "--cwd", "sub", "ls"]), "exit 0\nkeep\n");
    let mut command = sandbox.command(&["exec", "--", "cat; echo $TIDE"]);
    assert_eq!(Output::of(command.env("TIDE", "high"), b"piped ").ok(), "exit 0\npiped high\n");
    sandbox.ok(&["exec", "--", "seq 5000 > all; seq 5000 | wc -l > count"]);
    assert_eq!((sandbox.read("all").lines().count(), sandbox.read("count").trim()), (5000, "5000"));
}

#[test]
fn a_program_with_a_rule_of_its_own_gets_its_arguments_and_no_others() {
    let sandbox = Sandbox::new("");
    for program in ["bin/pnpm", "bin/uv", "bin/git", "bin/cargo", ".venv/bin/pytest"] {
        sandbox.write_program(program, "#!/bin/sh\necho \"${0##*/}\" \"$@\" >> ran\nseq 9000\n");
    }
    let path = format!("{}/bin:/usr/bin:/bin", sandbox.root.display());
    for line in [
        "pnpm lint",
        "uv run pytest -x",
        ".venv/bin/pytest",
        "cargo test",
        "git diff > p.patch; echo $(git log) | wc -w > words",
    ] {
        Output::of(sandbox.command(&["exec", line]).env("PATH", &path), b"").ok();
    }
    assert_eq!(sandbox.read("ran"), "pnpm lint\nuv run pytest -x\npytest\ncargo test\ngit diff\ngit log\n");
    assert_eq!((sandbox.read("p.patch").lines().count(), sandbox.read("words").trim()), (9000, "9000"));
}

#[test]
fn a_command_has_the_limits_of_its_caller_and_runs_once_when_the_daemon_dies() {
    let sandbox = Sandbox::new("");
    let daemon = sandbox.json(&["status"])["pid"].clone();
    let mut confined = sandbox.program("sh");
    confined.args(["-c", "ulimit -n 99; exec \"$0\" mcp", BINARY]);
    let command = format!("ulimit -n >> ran; kill -KILL {daemon}; echo 'a.py:1: error: x'; exit 3");
    assert!(Mcp::run(confined).ok("exec", json!({"command": command})).starts_with("exit 3"));
    assert_eq!(sandbox.read("ran"), "99\n");
}

#[test]
fn bad_arguments_and_denied_commands_run_nothing() {
    let sandbox = Sandbox::new("");
    sandbox.configure("deny.commands = ['touch *']");
    for (args, start) in [
        (&["exec", "--until", "(", "mkdir ran"][..], "bad_argument: pass a regex"),
        (&["exec", "--cwd", "missing", "mkdir ran"], "bad_argument: pass a folder"),
        (&["exec"], "bad_argument: pass either"),
        (&["exec", "--", "true && touch ran"], "out_of_scope"),
        (&["exec", "--", "touch", "ran"], "out_of_scope"),
        (&["call", "exec", r#"{"job": 4}"#], "no_match"),
    ] {
        let output = sandbox.run(args);
        assert!(output.stderr.starts_with(start) && !sandbox.root.join("ran").exists(), "{output:?}");
    }
}

#[test]
fn a_timeout_ends_every_process_and_returns_the_output() {
    let sandbox = Sandbox::new("");
    let output = sandbox.run(&["exec", "--timeout-ms", "4000", &format!("trap '' TERM; {SERVER}")]);
    assert_eq!(
        (output.status, output.stdout.as_str()),
        (124, "timed out after 4000 ms; its processes were ended\nlistening\n")
    );
    assert_ends(noted_pid(&sandbox));
}

#[test]
fn a_child_that_keeps_the_output_open_holds_nothing_up() {
    let sandbox = Sandbox::new("");
    // Job control puts the child in a process group of its own.
    let answer = sandbox.ok(&["exec", "bash", "-c", "set -m; sleep 600 & echo $! > pid; echo done"]);
    assert_eq!(answer, "exit 0; what it left running was ended\ndone\n");
    assert_ends(noted_pid(&sandbox));
}

#[test]
fn an_interrupted_or_killed_command_line_leaves_nothing_running() {
    for sent in [libc::SIGTERM, libc::SIGKILL] {
        let sandbox = Sandbox::new("");
        let script = "echo begun; sleep 600 & echo $! > pid; wait";
        let front = sandbox.command(&["exec", script]).stdin(Stdio::null()).stdout(Stdio::piped()).spawn().unwrap();
        let pid = noted_pid(&sandbox);
        signal(front.id(), sent);
        let output = front.wait_with_output().unwrap();
        assert!(sent == libc::SIGKILL || (output.status.code() == Some(143) && output.stdout.ends_with(b"\nbegun\n")));
        assert_ends(pid);
    }
}

#[test]
fn a_job_gives_only_what_is_new_until_it_is_killed() {
    let sandbox = Sandbox::new("");
    let mcp = Mcp::start(&sandbox);
    let script = "cat; printf '\\033[1mready\\033[0m on 80\\n'; until [ -e go ]; do sleep 0.05; done; echo served; ";
    let first = mcp.ok("exec", json!({"command": format!("{script}{SERVER}"), "until": "^ready on \\d+$"}));
    assert!(first.starts_with("running as job 1 ") && first.contains("on 80"), "{first}");
    assert!(mcp.ok("exec", json!({"job": 1})).ends_with("no new output"));
    sandbox.write("go", "");
    let second = mcp.ok("exec", json!({"job": "1", "until": "listening"}));
    assert!(second.ends_with("\nserved\nlistening") && !second.contains("ready"), "{second}");
    assert!(mcp.ok("exec", json!({"job": 1, "kill": true})).starts_with("killed"));
    assert!(!is_running(noted_pid(&sandbox)));
    assert!(mcp.call("exec", json!({"job": 1})).text.starts_with("no_match"));
}

#[test]
fn a_job_that_ends_unattended_reports_its_status_later() {
    let sandbox = Sandbox::new("");
    let mcp = Mcp::start(&sandbox);
    let command = "until [ -e go ]; do sleep 0.05; done; seq 30000; echo $$ > pid; exit 4";
    assert!(mcp.ok("exec", json!({"command": command, "wait_ms": 0})).starts_with("running as job 1"));
    sandbox.write("go", "");
    assert_ends(noted_pid(&sandbox));
    let answer = mcp.ok("exec", json!({"job": 1, "wait_ms": 40_000}));
    assert!(answer.starts_with("exit 4; full output") && answer.contains("30000"), "{answer}");
}

#[test]
fn a_child_that_keeps_the_output_open_becomes_a_job_and_a_timeout_ends_it() {
    let sandbox = Sandbox::new("");
    let mcp = Mcp::start(&sandbox);
    let left = mcp.ok("exec", json!({"command": "sleep 600 & echo $! > pid; echo done"}));
    assert_eq!(left, "exit 0; what it started is running as job 1\ndone");
    assert!(is_running(noted_pid(&sandbox)));
    mcp.ok("exec", json!({"job": 1, "kill": true}));
    assert_ends(noted_pid(&sandbox));

    let ended = mcp.ok("exec", json!({"command": format!("read answer; {SERVER}"), "timeout_ms": 4000}));
    assert_eq!(ended, "timed out after 4000 ms; its processes were ended\nlistening");
    assert_ends(noted_pid(&sandbox));
}

#[test]
fn a_client_has_at_most_32_jobs() {
    let sandbox = Sandbox::new("");
    let mcp = Mcp::start(&sandbox);
    (0..32).for_each(|_| drop(mcp.ok("exec", json!({"command": "sleep 600", "wait_ms": 0}))));
    assert!(mcp.call("exec", json!({"command": "mkdir ran"})).text.starts_with("too_large"));
    mcp.ok("exec", json!({"job": 7, "kill": true}));
    assert_eq!(mcp.ok("exec", json!({"command": "mkdir ran"})), "exit 0");
}

#[test]
fn no_job_outlives_its_client() {
    for sent in [None, Some(libc::SIGTERM), Some(libc::SIGKILL)] {
        let sandbox = Sandbox::new("");
        let mcp = Mcp::start(&sandbox);
        mcp.ok("exec", json!({"command": SERVER, "until": "listening"}));
        let pid = noted_pid(&sandbox);
        assert!(is_running(pid));
        match sent {
            Some(sent) => signal(mcp.pid, sent),
            None => drop(mcp),
        }
        assert_ends(pid);
    }
}

#[test]
fn progress_is_sent_and_a_cancellation_ends_the_command() {
    use std::io::{BufRead, BufReader, Write};
    let sandbox = Sandbox::new("");
    let mut front = sandbox.command(&["mcp"]).stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
    let mut input = front.stdin.take().unwrap();
    let mut send = |method: &str, id: Option<u32>, params: serde_json::Value| {
        let mut message = json!({"jsonrpc": "2.0", "method": method, "params": params});
        id.inspect(|&id| message["id"] = id.into());
        writeln!(input, "{message}").unwrap();
    };
    let client = json!({"name": "test", "version": "1"});
    send("initialize", Some(1), json!({"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": client}));
    send("notifications/initialized", None, json!({}));
    send(
        "tools/call",
        Some(2),
        json!({"name": "exec", "arguments": {"command": SERVER}, "_meta": {"progressToken": 9}}),
    );
    let mut lines = BufReader::new(front.stdout.take().unwrap()).lines();
    assert!(lines.nth(1).unwrap().unwrap().contains("notifications/progress"));
    send("notifications/cancelled", None, json!({"requestId": 2}));
    assert_ends(noted_pid(&sandbox));
    drop(input);
    front.wait().unwrap();
}

#[test]
fn a_receipt_gives_back_all_that_was_left_out() {
    let sandbox = Sandbox::new("");
    let answer = sandbox.ok(&["exec", FLOOD]);
    assert!(answer.len() < 600 && answer.contains("error: disk quota reached"), "{answer}");
    let receipt = receipt_in(&answer);
    let whole = Output::of(sandbox.program("sh").args(["-c", &format!("({FLOOD}) 2>&1")]), b"").ok();
    assert_eq!(sandbox.json(&["read", &receipt])["results"][0]["text"], whole);
    assert!(sandbox.ok(&["read", &format!("{receipt}:7-8")]).ends_with("of 2001 lines\nstored row 7\nstored row 8\n"));
    assert!(
        sandbox
            .ok(&["read", &receipt, "--query", "row 119[89]"])
            .ends_with("\n1198: stored row 1198\n1199: stored row 1199\n")
    );
    assert!(sandbox.ok(&["read", &receipt, "--query", "quotas of disks?("]).contains("1201: error: disk quota"));
    let bracket = receipt_in(&sandbox.ok(&["exec", &format!("{FLOOD}; echo 'vars: map[a]'")]));
    assert!(sandbox.ok(&["read", &bracket, "--query", "vars: map["]).contains("1 line with a match"));
    assert!(sandbox.ok(&["read", &receipt, "--budget", "100"]).contains(&format!("read {receipt}:")));

    let file = sandbox.parsimon_home().join("state/receipts").join(&receipt[8..]);
    let metadata = file.metadata().unwrap();
    assert!(metadata.permissions().mode() & 0o077 == 0 && metadata.len() < whole.len() as u64 / 2);
    for (target, start) in [
        ("receipt:../../x", "bad_argument"),
        ("receipt:0000000000", "no_match"),
        (&format!("{receipt}:9000"), "bad_argument"),
    ] {
        assert!(sandbox.run(&["read", target]).stderr.starts_with(start), "{target}");
    }
    std::fs::write(&file, b"parsrcp\x02").unwrap();
    assert!(sandbox.run(&["read", &receipt]).stderr.contains("newer release"));
}

#[test]
fn old_receipts_are_removed() {
    let sandbox = Sandbox::new("");
    let receipt = receipt_in(&sandbox.ok(&["exec", "seq 9000"]));
    let long_ago = std::time::SystemTime::now() - std::time::Duration::from_secs(8 * 24 * 60 * 60);
    for entry in std::fs::read_dir(sandbox.parsimon_home().join("state/receipts")).unwrap() {
        std::fs::File::open(entry.unwrap().path()).unwrap().set_modified(long_ago).unwrap();
    }
    let newer = receipt_in(&sandbox.ok(&["exec", "seq 9001"]));
    assert_eq!((sandbox.run(&["read", &receipt]).status, sandbox.run(&["read", &newer]).status), (1, 0));
}

#[test]
fn a_full_receipt_marks_its_gap_and_keeps_the_end() {
    let sandbox = Sandbox::new("");
    // Longer than the window of the compression, so that repeating it saves nothing.
    let mut random = fastrand::Rng::with_seed(1);
    let line = |_| (0..1 << 16).map(|_| random.alphanumeric()).chain(['\n']).collect::<String>();
    sandbox.write("noise", (0..64).map(line).collect::<String>());
    let receipt = receipt_in(&sandbox.ok(&["exec", "for i in $(seq 66); do cat noise; done; echo the end"]));
    let size = sandbox.parsimon_home().join("state/receipts").join(&receipt[8..]).metadata().unwrap().len();
    assert!(size < 260 << 20, "{size}");
    let end = sandbox.ok(&["read", &receipt, "--query", r"^\[|^the end"]);
    assert!(end.contains("the receipt was full") && end.ends_with(": the end\n"), "{end}");
}

#[test]
fn with_tracking_off_nothing_is_kept() {
    let sandbox = Sandbox::new("");
    sandbox.configure("[tracking]\nenabled = false");
    let answer = sandbox.run(&["exec", &format!("{FLOOD}; false")]).stdout;
    assert!(answer.contains("disk quota") && !answer.contains("receipt"), "{answer}");
    assert!(!sandbox.parsimon_home().join("state/receipts").exists());
}

#[test]
fn a_budget_holds_and_the_receipt_survives_it() {
    let sandbox = Sandbox::new("");
    let answer = sandbox.ok(&["exec", "--budget", "100", "seq 100000 | tr -d '\\n'"]);
    assert!(bpe_openai::o200k_base().count(answer.as_str()) <= 100 && answer.contains("receipt:"), "{answer}");
}

#[test]
fn failures_are_labelled_and_compared_with_the_last_run() {
    let sandbox = Sandbox::new(
        "//- /shop/cart.py\nclass Cart:\n    def total(self):\n        rate = 0\n        return 1 / rate\n//- /.env\nKEY=hidden\n",
    );
    let run = |output: &str| {
        sandbox.write("output.txt", output);
        sandbox.run(&["exec", "cat output.txt; ! grep -q FAILED output.txt"]).stdout
    };
    let first =
        run("cart.py:4: ZeroDivisionError\n.env:1: error: x\nFAILED t.py::test_a - boom\nFAILED t.py::test_b\n");
    let label = "where:\nshop/cart.py:4 in Cart.total\n  2     def total(self):\n  3         rate = 0\n  4         return 1 / rate\n";
    assert!(first.ends_with(label) && !first.contains("since the last run"), "{first}");
    let second = run("FAILED t.py::test_b - other\nFAILED t.py::test_c\n");
    let changes = "  1 fixed: t.py::test_a\n  1 new: t.py::test_c\n  1 still failing: t.py::test_b\n";
    assert!(second.starts_with(&format!("exit 1\nsince the last run:\n{changes}")), "{second}");
    assert!(run("3 passed\n").contains("2 fixed: t.py::test_b; t.py::test_c"));
    assert_eq!(run("3 passed\n"), "exit 0\n3 passed\n");
}

#[test]
fn unsaved_buffers_are_named() {
    let sandbox = Sandbox::new("//- /a.py\nx = 1\n");
    let mut editor = Lsp::start(&sandbox);
    editor.open("a.py");
    editor.sync("a.py");
    assert_eq!(sandbox.ok(&["exec", "true"]), "exit 0\n");
    editor.replace("a.py", "1", "2");
    editor.sync("a.py");
    let answer = sandbox.ok(&["exec", "cat", "a.py"]);
    assert_eq!(answer, "exit 0\nunsaved in the editor, so the command saw other text: a.py\nx = 1\n");
}
