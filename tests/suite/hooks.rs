//! `hook`, fed with events in the shapes that the real hosts send.

use serde_json::{Value, json};

use crate::support::{BINARY, Output, Sandbox, signal, wait_until};

const ERROR: &str = "src/app.c:7:3: error: expected ';' before 'return'";

fn noise() -> String {
    let lines = |range: std::ops::Range<u32>| range.map(|n| format!("checking unit {n} ... ok\n")).collect::<String>();
    format!("{}{ERROR}\n{}", lines(0..300), lines(300..600))
}

/// The hook's answer, or null when it has none.
fn hook(sandbox: &Sandbox, host: &str, event: &Value) -> Value {
    let printed = Output::of(&mut sandbox.command(&["hook", host]), event.to_string().as_bytes()).ok();
    assert!(!printed.contains("\"allow\"") && !printed.contains("updatedInput"), "{printed}");
    if printed.is_empty() { Value::Null } else { serde_json::from_str(&printed).unwrap() }
}

fn after(tool: &str, input: Value, response: Value) -> Value {
    json!({"hook_event_name": "PostToolUse", "session_id": "s", "tool_name": tool, "tool_input": input, "tool_response": response})
}

fn bash(command: &str, stdout: &str) -> Value {
    after(
        "Bash",
        json!({"command": command}),
        json!({"stdout": stdout, "stderr": "", "interrupted": false, "isImage": false}),
    )
}

#[track_caller]
fn assert_digest(sandbox: &Sandbox, text: &str) {
    assert!(text.contains(ERROR) && text.len() < noise().len() / 5, "{text}");
    let receipt = text.rsplit_once("read ").unwrap().1.split(']').next().unwrap();
    assert!(sandbox.ok(&["read", &format!("{receipt}:150-150")]).contains("checking unit 149 "));
}

#[test]
fn each_host_gets_the_digest_in_its_own_shape() {
    let (sandbox, make, noise) = (Sandbox::new(""), json!({"command": "make"}), noise());
    sandbox.write("whole.txt", &noise);
    sandbox.write("1-copilot-tool-output-2.txt", &noise);
    sandbox.write("rollout.jsonl", json!({"payload": {"item": {"id": "call_1", "exit_code": 2}}}).to_string());
    let spilled = after("Bash", make.clone(), json!({"stdout": "cut", "persistedOutputPath": "whole.txt"}));
    let mut codex = after("Bash", make.clone(), noise.as_str().into());
    (codex["tool_use_id"], codex["transcript_path"]) = ("call_1".into(), "rollout.jsonl".into());
    let framed =
        format!("<untrusted_context>\nOutput: {noise}Exit Code: 2\nProcess Group PGID: 9\n</untrusted_context>");
    let mut gemini = after("run_shell_command", make.clone(), json!({"llmContent": framed}));
    gemini["hook_event_name"] = "AfterTool".into();
    let copilot = |text: &str| {
        let result = format!("{text}\n<shellId: 0 completed with exit code 2>");
        json!({"toolName": "bash", "toolArgs": make.to_string(), "toolResult": {"textResultForLlm": result}})
    };
    let notice = "Output too large to read at once (9 KB). Saved to: 1-copilot-tool-output-2.txt";
    for (host, event, field, status) in [
        ("claude", bash("make", &noise), "/hookSpecificOutput/updatedToolOutput/stdout", ""),
        ("claude", spilled, "/hookSpecificOutput/updatedToolOutput/stdout", ""),
        ("codex", codex, "/reason", "exit 2\n"),
        ("gemini", gemini, "/reason", "with exit 2. A digest of its output:\n<untrusted_context>\n"),
        ("copilot", copilot(&noise), "/modifiedResult/textResultForLlm", "exit code 2>"),
        ("copilot", copilot(notice), "/modifiedResult/textResultForLlm", "exit code 2>"),
        ("opencode", after("bash", make.clone(), json!({"output": noise, "exit": 2})), "/output", "exit 2\n"),
    ] {
        let answer = hook(&sandbox, host, &event);
        let text = answer.pointer(field).and_then(Value::as_str).unwrap_or_else(|| panic!("{host}: {answer}"));
        assert_digest(&sandbox, text);
        assert!(text.contains(status) && !answer.to_string().contains("persistedOutput"), "{host}: {text}");
    }
    assert_eq!(
        hook(&sandbox, "copilot", &copilot("Output too large to read at once. Saved to: whole.txt")),
        Value::Null
    );
}

#[test]
fn output_that_was_asked_for_or_cannot_be_kept_passes() {
    let sandbox = Sandbox::new("");
    let mut interrupted = bash("make", &noise());
    interrupted["tool_response"]["interrupted"] = true.into();
    for event in [
        bash("make", "ok"),
        bash("cat src/app.py", &noise()),
        bash("sed -n 1,600p build.log", &noise()),
        bash("cd x && parsimon read receipt:0123456789", &noise()),
        interrupted,
    ] {
        assert_eq!(hook(&sandbox, "claude", &event), Value::Null, "{}", event["tool_input"]);
    }
    for settings in ["[tracking]\nenabled = false", "broken = "] {
        sandbox.configure(settings);
        assert_eq!(hook(&sandbox, "claude", &bash("make", &noise())), Value::Null);
    }
    assert!(!sandbox.parsimon_home().join("state").exists());
}

#[test]
fn bad_events_let_the_original_through() {
    let sandbox = Sandbox::new("");
    let odd = after("Bash", json!(7), json!([null])).to_string();
    let unknown = after("Teleport", json!({"command": "x"}), noise().into()).to_string();
    for host in ["claude", "codex", "gemini", "copilot", "opencode", "zed"] {
        for event in
            [&b""[..], b"{", b"[]", b"\xff\xfe", br#"{"hook_event_name": 3}"#, odd.as_bytes(), unknown.as_bytes()]
        {
            assert_eq!(Output::of(&mut sandbox.command(&["hook", host]), event).ok(), "");
        }
    }
    assert_eq!(sandbox.run(&["hook", "vim"]).status, 1);
}

#[test]
fn a_daemon_that_is_stuck_holds_up_no_hook() {
    let sandbox = Sandbox::new("//- /src/app.c\nint a;\n");
    let daemon = sandbox.json(&["status"])["pid"].as_u64().unwrap() as u32;
    signal(daemon, libc::SIGSTOP);
    let outputs = [bash("make", &noise()), bash("rg Foo", "a.c:1:Foo"), json!({"hook_event_name": "SessionStart"})]
        .map(|event| {
            Output::of(sandbox.program("timeout").args(["60", BINARY, "hook", "claude"]), event.to_string().as_bytes())
        });
    signal(daemon, libc::SIGCONT);
    assert!(outputs.iter().all(|output| output.status == 0) && outputs[0].stdout.contains("receipt:"), "{outputs:?}");
}

#[test]
fn each_pointer_is_given_once_in_a_conversation() {
    let sandbox = Sandbox::new("//- /small.py\nx = 1\n");
    sandbox.write("large.py", "x = 1\n".repeat(4000));
    let pointer = |host: &str, event: &Value| {
        let answer = hook(&sandbox, host, event);
        answer["hookSpecificOutput"]["additionalContext"].as_str().unwrap_or_default().to_owned()
    };
    let mut scripted = after("Bash", json!({"command": "make"}), noise().into());
    scripted["tool_use_id"] = "exec-1".into();
    let failure = json!({"hook_event_name": "PostToolUseFailure", "tool_name": "Bash", "tool_input": {"command": "make"}, "error": noise()});
    for (session, (host, mut event, expected)) in [
        ("claude", after("Grep", json!({"pattern": "parse_header"}), Value::Null), "`search` for parse_header"),
        ("claude", bash("rg -n Foo src", "a.py:1:Foo"), "`search` for Foo"),
        ("claude", after("Read", json!({"file_path": "large.py"}), Value::Null), "`read`"),
        ("claude", bash("cat large.py", "x"), "`read`"),
        ("claude", failure, "`exec`"),
        ("codex", scripted, "`exec`"),
        ("claude", after("Grep", json!({"pattern": "a.*b"}), Value::Null), ""),
        ("claude", bash("grep Foo a.rs && ./deploy.sh", "done"), ""),
        ("claude", after("Read", json!({"file_path": "small.py"}), Value::Null), ""),
        ("claude", after("Read", json!({"file_path": "large.py", "limit": 20}), Value::Null), ""),
    ]
    .into_iter()
    .enumerate()
    {
        event["session_id"] = session.to_string().into();
        let first = pointer(host, &event);
        assert!(
            first.contains(expected) && first.is_empty() == expected.is_empty(),
            "{}: {first}",
            event["tool_input"]
        );
        assert_eq!(pointer(host, &event), "");
    }
    let cursor = json!({"hook_event_name": "postToolUse", "conversation_id": "c", "tool_name": "Grep", "tool_input": {"pattern": "Foo"}});
    assert!(hook(&sandbox, "cursor", &cursor)["additional_context"].is_string());
    assert_eq!(hook(&sandbox, "cursor", &cursor), json!({}));
}

#[test]
fn a_rule_added_after_the_install_still_binds_exec() {
    let sandbox =
        Sandbox::new("//- /.claude/settings.json\n{\"permissions\": {\"deny\": [\"Bash(git push --force:*)\"]}}");
    for (tool, command, expected) in [
        ("mcp__parsimon__exec", "make\ngit push --force", json!("deny")),
        ("Bash", "parsimon exec -- git push --force", json!("deny")),
        ("mcp__parsimon__exec", "git push", Value::Null),
        ("Bash", "git push --force", Value::Null),
    ] {
        let event = json!({"hook_event_name": "PreToolUse", "tool_name": tool, "tool_input": {"command": command}});
        assert_eq!(hook(&sandbox, "claude", &event)["hookSpecificOutput"]["permissionDecision"], expected, "{command}");
    }
}

#[test]
fn before_a_command_no_host_is_told_to_grant_change_or_block_it() {
    let sandbox = Sandbox::new("//- /a.rs\nstruct Foo;\n");
    for (host, name, tool) in [
        ("claude", "PreToolUse", "Bash"),
        ("claude", "PreToolUse", "mcp__parsimon__exec"),
        ("claude", "PermissionRequest", "Bash"),
        ("codex", "PreToolUse", "Bash"),
        ("gemini", "BeforeTool", "run_shell_command"),
        ("cursor", "preToolUse", "Shell"),
        ("opencode", "PreToolUse", "bash"),
    ] {
        for command in ["cargo test", "grep Foo a.rs && ./deploy.sh", "git diff > p.patch"] {
            let event = json!({"hook_event_name": name, "tool_name": tool, "tool_input": {"command": command}});
            let answer = hook(&sandbox, host, &event);
            assert!(answer.is_null() || answer == json!({}), "{host} {command}: {answer}");
        }
    }
}

#[test]
fn the_trap_digests_a_failure_and_leaves_the_rest() {
    let sandbox = Sandbox::new("//- /app.py\nx = 1\n//- /tasks/1.output\n");
    sandbox.write("noise.txt", noise());
    let mut start = sandbox.command(&["hook", "claude"]);
    assert_eq!(Output::of(start.env("CLAUDE_ENV_FILE", "env.sh"), br#"{"hook_event_name": "SessionStart"}"#).ok(), "");
    let run = |command: &str| {
        let file = std::fs::File::create(sandbox.root.join("tasks/1.output")).unwrap();
        let script = format!(". ./env.sh && eval '{command}' < /dev/null && pwd >| cwd");
        let status = sandbox.program("bash").args(["-c", &script]).stdout(file).status().unwrap();
        (status.code().unwrap(), sandbox.read("tasks/1.output"))
    };
    let (status, text) = run("set -eu; export PARSIMON_HOME=elsewhere; cat noise.txt; exit 3");
    assert_eq!(status, 3);
    assert_digest(&sandbox, &text);
    assert_eq!(run("cat noise.txt"), (0, noise()));
    assert_eq!(run("exec > mine.output; cat noise.txt; false"), (1, String::new()));
    assert_eq!(sandbox.read("mine.output"), noise());
    assert_eq!(run("cat noise.txt | cat > piped; echo \"$(cat noise.txt; false)\" > substituted; false").0, 1);
    assert_eq!([sandbox.read("piped"), sandbox.read("substituted")], [noise(), noise()]);
}

#[test]
fn a_session_start_warms_the_daemon() {
    let sandbox = Sandbox::new("//- /app.py\nx = 1\n");
    assert_eq!(hook(&sandbox, "codex", &json!({"hook_event_name": "SessionStart"})), Value::Null);
    wait_until("a daemon runs", || sandbox.ok(&["stop"]).starts_with("stopped"));
}
