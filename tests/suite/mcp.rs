//! The MCP front, through the official client and, for what that cannot send, through raw lines.

use std::io::{BufRead, BufReader, Read, Write};
use std::process::{Child, Stdio};

use rmcp::model::CallToolRequestParams;
use serde_json::{Value, json};

use crate::git::says;
use crate::support::{BINARY, Mcp, Output, Sandbox};

const PROJECT: &str = "//- /app.py\ndef greet():\n    return 1\n\ngreet()\ngreet()\n";

fn initialize() -> Value {
    let params =
        json!({"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": {"name": "test", "version": "1"}});
    json!({"jsonrpc": "2.0", "id": 0, "method": "initialize", "params": params})
}

/// Ends the process when dropped.
struct Raw(Child, BufReader<std::process::ChildStdout>);

impl Raw {
    fn start(sandbox: &Sandbox, args: &[&str]) -> Raw {
        let mut child = sandbox.command(args).stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        let output = BufReader::new(child.stdout.take().unwrap());
        Raw(child, output)
    }

    fn line(&mut self) -> String {
        let mut line = String::new();
        self.1.read_line(&mut line).unwrap();
        line
    }

    fn tell(&mut self, line: impl std::fmt::Display) {
        writeln!(self.0.stdin.as_mut().unwrap(), "{line}").unwrap();
    }

    fn ask(&mut self, line: impl std::fmt::Display) -> Value {
        self.tell(line);
        serde_json::from_str(&self.line()).unwrap()
    }
}

impl Drop for Raw {
    fn drop(&mut self) {
        let _ = self.0.kill();
        let _ = self.0.wait();
    }
}

#[test]
fn the_listing_is_small_and_never_depends_on_the_workspace() {
    let listing = |fixture| {
        let sandbox = Sandbox::new(fixture);
        let mcp = Mcp::start(&sandbox);
        (mcp.client().peer_info().unwrap().instructions.clone().unwrap(), serde_json::to_string(&mcp.tools()).unwrap())
    };
    let (instructions, tools) = listing(PROJECT);
    assert_eq!(listing(""), (instructions.clone(), tools.clone()));
    assert!(instructions.len() <= 2048);
    assert!(!tools.contains(r#""type":["#));
    let tokens = bpe_openai::o200k_base().count(format!("{instructions}{tools}").as_str());
    assert!(tokens <= 1500, "{tokens} tokens");
}

#[test]
fn the_tools_flag_shortens_the_list() {
    let sandbox = Sandbox::new(PROJECT);
    let mcp = Mcp::run(sandbox.command(&["mcp", "--tools", "read"]));
    assert_eq!(mcp.tools().iter().map(|tool| &tool.name).collect::<Vec<_>>(), ["read"]);
    let wrong = sandbox.run(&["mcp", "--tools", "reed"]);
    assert!(wrong.status == 2 && wrong.stderr.contains("search, read"), "{wrong:?}");
}

#[test]
fn mcp_and_the_command_line_give_one_answer() {
    let sandbox = Sandbox::new(PROJECT);
    sandbox.ok(&["index"]);
    let answer = Mcp::start(&sandbox).ok("search", json!({"query": "greet", "limit": 2})) + "\n";
    assert_eq!(sandbox.ok(&["search", "greet", "--limit", "2"]), answer);
    assert_eq!(sandbox.ok(&["call", "search", r#"{"query": "greet", "limit": 2}"#]), answer);
}

#[test]
fn guessed_names_are_accepted_and_wrong_values_list_the_right_ones() {
    let sandbox = Sandbox::new(PROJECT);
    let mcp = Mcp::start(&sandbox);
    let plain = mcp.ok("search", json!({"query": "return", "path": "app.py", "context": 1, "limit": 20}));
    assert_eq!(
        mcp.ok("agent_search", json!({"query": "return", "file": "app.py", "context_lines": "1", "limit": "20"})),
        plain
    );
    assert!(mcp.ok("agent_read", json!({"file_path": "app.py"})).contains("def greet"));
    assert!(mcp.ok("read", json!({"targets": "[\"app.py\"]"})).contains("def greet"));
    for (arguments, hint) in [
        (json!({"query": "x", "mode": "up"}), "auto, text, regex"),
        (json!({"query": "x", "direction": "up"}), "query, mode, path"),
        (json!({"query": "x", "limit": -1}), "whole number"),
        (json!({}), "`query`"),
    ] {
        let result = mcp.call("search", arguments);
        assert!(result.is_error && result.text.starts_with("bad_argument") && result.text.contains(hint), "{result:?}");
    }
    assert!(mcp.block_on(mcp.client().call_tool(CallToolRequestParams::new("status"))).is_err());
}

#[test]
fn no_result_or_description_speaks_of_savings() {
    let sandbox = Sandbox::new(PROJECT);
    sandbox.write("long.py", "def long():\n    pass\n".repeat(900));
    sandbox.commit("first");
    let mcp = Mcp::start(&sandbox);
    let calls = json!({
        "search": {"query": "greet"}, "read": {"targets": ["long.py"]}, "graph": {"symbol": "greet"}, "map": {},
        "edit": {"path": "app.py", "old": "1", "new": "2"}, "exec": {"command": "seq 9000"}, "git": {},
        "memory": {"action": "list"}, "editor": {},
    });
    let boast = regex::Regex::new(r"(?i)saving|saved|\d ?%|cheaper|fewer tokens").unwrap();
    let mut texts = vec![mcp.client().peer_info().unwrap().instructions.clone().unwrap()];
    for tool in mcp.tools() {
        texts.extend([mcp.ok(&tool.name, calls[&*tool.name].clone()), tool.description.unwrap().into()]);
    }
    texts.retain(|text| boast.is_match(&text.replace("unsaved", "")));
    assert_eq!(texts, [""; 0]);
}

/// It sits out the longest wait, 50 s, so one test has both kinds.
#[test]
fn a_stalled_index_and_an_endless_command_get_answers_before_a_host_gives_up() {
    let sandbox = Sandbox::new(PROJECT);
    Output::of(sandbox.command(&["read", "greet"]).env("PARSIMON_NO_DAEMON", "1"), b"").ok();
    // Indexing stalls when it reads this file's cached facts from a pipe.
    let stall = "for facts in \"$PARSIMON_HOME\"/cache/facts/*/*; do rm \"$facts\" && mkfifo \"$facts\"; done";
    Output::of(sandbox.program("sh").args(["-c", stall]), b"").ok();
    (0..50).for_each(|n| sandbox.write(format!("unit{n}.py"), format!("def unit{n}(): ...\n")));
    let mcp = Mcp::start(&sandbox);
    // The timeouts only turn a hang into a failure.
    let ask = |args: &[&str]| Output::of(sandbox.program("timeout").args(["90", BINARY]).args(args), b"").ok();
    let exec = json!({"command": "echo begun; until [ -e go ]; do sleep 0.2; done; echo over", "timeout_ms": 120_000});
    std::thread::scope(|scope| {
        scope.spawn(|| says(&mcp.ok("exec", exec), &["running as job 1", "\nbegun"]));
        for args in [&["map"][..], &["search", "untt7", "--mode", "symbol"]] {
            scope.spawn(move || says(&ask(args), &["still indexing", "ask again"]));
        }
        assert!(Mcp::start(&sandbox).tools().len() > 5);
        assert!(ask(&["read", "unit17"]).contains("def unit17"));
    });
    sandbox.write("go", "");
    says(&mcp.ok("exec", json!({"job": 1})), &["exit 0", "\nover"]);
}

#[test]
fn the_time_is_sent_when_it_changes_unless_turned_off() {
    let sandbox = Sandbox::new(PROJECT);
    let times = |mcp: Mcp| -> Vec<String> {
        let results = (0..4).map(|_| mcp.call_with_clock("read", json!({"targets": ["app.py"]})).text);
        results.filter_map(|text| Some(text.rsplit_once("\n[now: ")?.1.to_owned())).collect()
    };
    let sent = times(Mcp::start(&sandbox));
    assert!(sent[0].ends_with(" UTC]") && sent.windows(2).all(|pair| pair[0] != pair[1]), "{sent:?}");
    sandbox.configure("clock = false");
    assert_eq!(times(Mcp::start(&sandbox)), [""; 0]);
}

#[test]
fn another_configured_root_is_reached_by_name() {
    let sandbox = Sandbox::new(PROJECT);
    sandbox.commit("first");
    sandbox.write(sandbox.home.join("library/lib.py"), "def helper(): pass\n");
    let mcp = Mcp::run(sandbox.command(&["mcp", "--root", sandbox.home.join("library").to_str().unwrap()]));
    assert!(mcp.ok("read", json!({"targets": ["greet"]})).contains("def greet"));
    assert!(mcp.ok("read", json!({"targets": ["helper"], "root": "library"})).contains("def helper"));
}

#[test]
fn malformed_messages_get_errors_and_the_connection_lives_on() {
    let sandbox = Sandbox::new(PROJECT);
    let mut raw = Raw::start(&sandbox, &["mcp"]);
    assert_eq!(raw.ask("{not json")["error"]["code"], -32700);
    raw.tell(json!({"jsonrpc": "2.0", "method": "notifications/initialized"}));
    assert_eq!(raw.ask(initialize())["result"]["serverInfo"]["name"], "parsimon");
    assert_eq!(raw.ask("[1, 2]")["error"]["code"], -32600);
    assert_eq!(raw.ask("[".repeat(100_000))["error"]["code"], -32700);
    assert!(raw.ask(json!({"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": 7}))["error"].is_object());
    assert!(raw.ask(json!({"jsonrpc": "2.0", "id": 2, "method": "no/such"}))["error"].is_object());
    assert_eq!(
        raw.ask(json!({"jsonrpc": "2.0", "id": 3, "method": "tools/list"}))["result"]["tools"][0]["name"],
        "search"
    );
}

#[test]
fn a_client_that_only_discovers_gets_instructions_and_tools() {
    let sandbox = Sandbox::new(PROJECT);
    let mut raw = Raw::start(&sandbox, &["mcp"]);
    let meta = json!({
        "io.modelcontextprotocol/protocolVersion": "2026-07-28",
        "io.modelcontextprotocol/clientCapabilities": {},
        "io.modelcontextprotocol/clientInfo": {"name": "test", "version": "1"},
    });
    let mut ask = |method: &str, mut params: Value| {
        params["_meta"] = meta.clone();
        raw.ask(json!({"jsonrpc": "2.0", "id": method, "method": method, "params": params}))["result"].clone()
    };
    assert!(ask("server/discover", json!({}))["instructions"].as_str().unwrap().contains("budget"));
    assert_eq!(ask("tools/list", json!({}))["tools"][0]["name"], "search");
    let read = ask("tools/call", json!({"name": "read", "arguments": {"targets": ["greet"]}}));
    assert!(read["content"][0]["text"].as_str().unwrap().contains("def greet"));
}

#[test]
fn http_takes_the_token_and_refuses_foreign_origins() {
    let sandbox = Sandbox::new(PROJECT);
    let mut server = Raw::start(&sandbox, &["mcp", "--http"]);
    let address = server.line().trim().trim_start_matches("url: http://").trim_end_matches("/mcp").to_owned();
    let token = format!("Authorization: Bearer {}\r\n", server.line().trim().trim_start_matches("token: "));
    assert!(address.starts_with("127.0.0.1:"));
    let post = |headers: &str, body: Value| {
        let (mut stream, body) = (std::net::TcpStream::connect(&address).unwrap(), body.to_string());
        let fixed =
            "Content-Type: application/json\r\nAccept: application/json, text/event-stream\r\nConnection: close";
        let request = format!(
            "POST /mcp HTTP/1.1\r\nHost: {address}\r\n{fixed}\r\n{headers}Content-Length: {}\r\n\r\n{body}",
            body.len()
        );
        stream.write_all(request.as_bytes()).unwrap();
        let mut response = String::new();
        let _ = stream.read_to_string(&mut response);
        response
    };
    assert!(post("", initialize()).starts_with("HTTP/1.1 401"));
    assert!(post("Authorization: Bearer wrong\r\n", initialize()).starts_with("HTTP/1.1 401"));
    assert!(post(&format!("{token}Origin: http://page.invalid\r\n"), initialize()).starts_with("HTTP/1.1 403"));
    let opened = post(&token, initialize());
    let session = format!("{token}{}\r\n", opened.lines().find(|line| line.starts_with("mcp-session-id")).unwrap());
    post(&session, json!({"jsonrpc": "2.0", "method": "notifications/initialized"}));
    let params = json!({"name": "read", "arguments": {"targets": ["greet"]}});
    assert!(
        post(&session, json!({"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": params}))
            .contains("def greet")
    );
}
