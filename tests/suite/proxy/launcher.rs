//! `parsimon proxy -- COMMAND`, with a shell script as the client.

use std::io::{BufRead, BufReader};
use std::process::{Child, Command, Stdio};

use super::rig::{Upstream, post};
use crate::support::{Output, Sandbox, signal};

const VARIABLES: [&str; 3] = ["ANTHROPIC_BASE_URL", "OPENAI_BASE_URL", "GOOGLE_GEMINI_BASE_URL"];

/// Each provider's variable already names a folder of `upstream`.
fn launcher(sandbox: &Sandbox, upstream: &Upstream, name: &str, script: &str) -> Command {
    sandbox.write_program(name, format!("#!/bin/sh\n{script}\n"));
    let mut command = sandbox.command(&["proxy", "--", &format!("./{name}"), "--flag", "two words"]);
    command.envs(VARIABLES.map(|variable| (variable, format!("{}/{variable}", upstream.url))));
    command
}

/// The running launcher, and the words that its client printed. The client waits until its input closes.
fn started(mut launcher: Command) -> (Child, Vec<String>) {
    let mut child = launcher.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap();
    let line = BufReader::new(child.stdout.as_mut().unwrap()).lines().next().unwrap().unwrap();
    (child, line.split(' ').map(str::to_owned).collect())
}

#[test]
fn each_variable_leads_where_it_led_before_and_one_clients_end_leaves_the_other_working() {
    let (sandbox, upstream) = (Sandbox::new(""), Upstream::new());
    let script = format!("echo ${}; read line", VARIABLES.join(" $"));
    let (mut first, _) = started(launcher(&sandbox, &upstream, "first", &script));
    let (mut second, urls) = started(launcher(&sandbox, &upstream, "second", &script));
    first.kill().unwrap();
    first.wait().unwrap();
    for (variable, url) in VARIABLES.iter().zip(urls) {
        assert!(!url.starts_with(&upstream.url));
        post(&format!("{url}/models"), &[], "");
        assert!(upstream.next().head.starts_with(&format!("POST /{variable}/models ")));
    }
    second.wait().unwrap();
    let names = |folder| std::fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().file_name()).collect::<Vec<_>>();
    assert_eq!([names(sandbox.home.clone()), names(sandbox.parsimon_home())], [["parsimon"], ["state"]]);
}

#[test]
fn the_client_keeps_its_arguments_streams_and_status() {
    let (sandbox, upstream) = (Sandbox::new(""), Upstream::new());
    let mut command = launcher(&sandbox, &upstream, "client", r#"printf '%s|' "$@" "$(cat)" "$NO_PROXY"; exit 7"#);
    let output = Output::of(command.env("HTTPS_PROXY", &upstream.url).env("no_proxy", "intranet"), b"input");
    assert_eq!((output.status, &*output.stdout), (7, "--flag|two words|input|intranet,127.0.0.1|"));
    assert!(output.stderr.contains("no model request came through"), "{output:?}");
    let missing = sandbox.run(&["proxy", "--upstream", &upstream.url, "--", "./missing"]);
    assert!(missing.status == 1 && missing.stderr.contains("could not start ./missing"), "{missing:?}");
}

#[test]
fn a_signal_reaches_the_client() {
    let (sandbox, upstream) = (Sandbox::new(""), Upstream::new());
    let (mut child, _) = started(launcher(&sandbox, &upstream, "client", "echo ready; read line"));
    let input = child.stdin.take();
    signal(child.id(), libc::SIGTERM);
    assert_eq!(child.wait().unwrap().code(), Some(128 + libc::SIGTERM));
    drop(input);
}

#[test]
fn tool_deferral_stays_as_it_was() {
    let (sandbox, upstream) = (Sandbox::new(""), Upstream::new());
    let run = |env: &[(&str, &str)]| {
        let mut command =
            sandbox.command(&["proxy", "--upstream", &upstream.url, "--", "sh", "-c", "echo $ENABLE_TOOL_SEARCH"]);
        Output::of(command.envs(env.iter().copied()), b"").ok()
    };
    assert_eq!(run(&[]), "true\n");
    assert_eq!(run(&[("ENABLE_TOOL_SEARCH", "auto")]), "auto\n");
    assert_eq!(run(&[("ANTHROPIC_BASE_URL", &upstream.url)]), "\n");
}

#[test]
fn a_context_window_that_may_shrink_is_warned_of() {
    let (sandbox, upstream) = (Sandbox::new(""), Upstream::new());
    let mut behind_a_gateway = launcher(&sandbox, &upstream, "claude", "");
    let mut direct = sandbox.command(&["proxy", "--upstream", &upstream.url, "--", "./claude"]);
    let warns = |command| Output::of(command, b"").stderr.contains("200K context window");
    assert_eq!([warns(&mut direct), warns(&mut behind_a_gateway)], [true, false]);
}

#[test]
fn codex_keeps_the_provider_of_its_settings() {
    let (sandbox, upstream) = (Sandbox::new(""), Upstream::new());
    let config = format!("model_provider = 'mine'\n[model_providers.mine]\nbase_url = '{}/mine'", upstream.url);
    sandbox.write(sandbox.home.join(".codex/config.toml"), config);
    let (mut child, words) = started(launcher(&sandbox, &upstream, "codex", "echo $1 $2; read line"));
    let url = words[1].strip_prefix("model_providers.mine.base_url=").unwrap().trim_matches('"');
    post(&format!("{url}/responses"), &[], "{}");
    assert!(upstream.next().head.starts_with("POST /mine/responses "));
    child.wait().unwrap();
}
