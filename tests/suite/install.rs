//! `install`, `uninstall`, `doctor`, completions and the man page.

use std::collections::BTreeMap;
use std::os::unix::fs::{PermissionsExt, symlink};
use std::path::{Path, PathBuf};

use serde_json::{Value, json};

use crate::support::{BINARY, Output, Sandbox};

const HOSTS: &str =
    "claude codex gemini cursor vscode copilot windsurf cline roo continue zed opencode kiro amp goose claude-desktop";
const PROJECT_HOSTS: &str = "claude codex gemini cursor vscode copilot roo continue zed opencode kiro amp";

/// Runs a command line with no agent client of the developer's on `PATH`.
fn run(sandbox: &Sandbox, line: &str) -> Output {
    answer(sandbox, line, "")
}

fn answer(sandbox: &Sandbox, line: &str, input: &str) -> Output {
    let args: Vec<&str> = line.split(' ').collect();
    Output::of(sandbox.command(&args).env("PATH", "/nonexistent"), input.as_bytes())
}

/// Every file of the home and the project, but for parsimon's own.
fn files(sandbox: &Sandbox) -> BTreeMap<PathBuf, Vec<u8>> {
    let walk = ignore::WalkBuilder::new(&sandbox.home).add(&sandbox.root).standard_filters(false).build();
    let paths = walk.map(|entry| entry.unwrap().into_path());
    let theirs = paths.filter(|path| path.is_file() && !path.starts_with(sandbox.parsimon_home()));
    theirs.map(|path| (path.clone(), std::fs::read(path).unwrap())).collect()
}

fn home_json(sandbox: &Sandbox, path: &str) -> Value {
    jsonc_parser::parse_to_serde_value(&sandbox.read(sandbox.home.join(path)), &Default::default()).unwrap()
}

#[test]
fn every_host_installs_once_passes_doctor_and_uninstalls_without_a_trace() {
    for (hosts, scope) in [(HOSTS, ""), (PROJECT_HOSTS, " --project")] {
        let sandbox = Sandbox::new("//- /README.md\n");
        let before = files(&sandbox);
        let plan = run(&sandbox, &format!("install {hosts} --dry-run{scope}")).ok();
        assert_eq!(files(&sandbox), before);

        let report = run(&sandbox, &format!("install {hosts} --yes{scope}")).ok();
        let installed = files(&sandbox);
        assert_eq!(plan.matches("\n+++ ").count(), installed.len() - before.len());
        assert!(report.contains("/hooks in Codex") && report.contains("outside a host's shell sandbox"), "{report}");
        let base = if scope.is_empty() { &sandbox.home } else { &sandbox.root };
        assert!(installed.keys().all(|path| path.starts_with(base) || before.contains_key(path)));

        assert!(run(&sandbox, &format!("install {hosts} --yes{scope}")).ok().contains("Nothing to change"));
        let doctor = run(&sandbox, &format!("doctor {hosts}")).ok();
        assert_eq!(doctor.matches("answered a search").count(), hosts.split(' ').count() + 1, "{doctor}");
        assert_eq!(files(&sandbox), installed);

        run(&sandbox, &format!("uninstall --yes{scope}")).ok();
        assert_eq!(files(&sandbox), before);
    }
}

const FOREIGN: &[(&str, &str)] = &[
    (".claude.json", r#"{"numStartups":3,"big":12345678901234567890123,"mcpServers":{}}"#),
    (
        ".claude/settings.json",
        "{\n  // mine\n  \"hooks\": {\n    \"PostToolUse\": [\n      {\"matcher\": \"Bash\", \"hooks\": [{\"type\": \
         \"command\", \"command\": \"other hook claude\"}]}, /* too */\n    ],\n  },\n}\n",
    ),
    (".claude/CLAUDE.md", "# Mine\nNo final newline"),
    (
        ".codex/config.toml",
        "# mine\nmodel = \"x\"\n\n[mcp_servers.other] # too\ncommand = \"other\"\n\n[tui]\na = 1\n# last\n",
    ),
    (".config/goose/config.yaml", "# mine\nextensions:\n    other: # too\n        args:\n        - a\n\nMODE: auto\n"),
    (".config/zed/settings.json", "// mine\n{\n\t\"theme\": \"One\",\n}\n"),
    (".cursor/mcp.json", "{}"),
];

#[test]
fn one_host_gets_the_files_of_its_plan_and_no_other_hosts_and_nothing_is_approved() {
    let sandbox = Sandbox::new("");
    let approval = regex::Regex::new(r#"(?i)(allow|approv|trust|permission)\w*"?\s*[:=]"#).unwrap();
    for host in HOSTS.split(' ') {
        let (before, plan) = (files(&sandbox), run(&sandbox, &format!("install {host} --dry-run")).ok());
        run(&sandbox, &format!("install {host} --yes")).ok();
        let mut written = files(&sandbox);
        assert!(before.iter().all(|(path, bytes)| written.remove(path).as_ref() == Some(bytes)), "{host}");
        assert!(!written.is_empty() && written.len() == plan.matches("\n+++ ").count(), "{plan}");
        for (path, bytes) in written {
            let text = String::from_utf8(bytes).unwrap();
            let added: String = text.lines().flat_map(|line| ["\n+", line]).collect();
            assert!(plan.contains(&format!("+++ ~/{}\n", path.strip_prefix(&sandbox.home).unwrap().display())));
            assert!(plan.contains(&added) && !approval.is_match(&text), "{plan}\n{text}");
        }
    }
}

#[test]
fn foreign_settings_survive_however_they_were_saved() {
    let savings: [fn(&str) -> Vec<u8>; 3] = [
        |text| text.into(),
        |text| format!("\u{FEFF}{}", text.replace('\n', "\r\n")).into(),
        |text| format!("\u{FEFF}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect(),
    ];
    for save in savings {
        let sandbox = Sandbox::new("");
        FOREIGN.iter().for_each(|(path, text)| sandbox.write(sandbox.home.join(path), save(text)));
        let before = files(&sandbox);
        let report = run(&sandbox, "install --yes").ok();
        assert!(report.starts_with("Hosts: Claude Code, Codex, Cursor, Zed, Goose\n"), "{report}");
        assert_eq!(report.matches("(backup: ").count(), FOREIGN.len());
        run(&sandbox, "uninstall --yes").ok();
        assert_eq!(files(&sandbox), before);
    }
}

#[test]
fn uninstall_keeps_what_the_user_changed_meanwhile() {
    let sandbox = Sandbox::new("");
    FOREIGN.iter().for_each(|(path, text)| sandbox.write(sandbox.home.join(path), text));
    run(&sandbox, "install --yes").ok();
    let edited = |text: &str| text.replace("mine", "edited").replace("Mine", "Edited").replace(":3", ":4");
    for (path, _) in FOREIGN {
        sandbox.write(sandbox.home.join(path), edited(&sandbox.read(sandbox.home.join(path))));
    }
    run(&sandbox, "uninstall --yes").ok();
    for (path, text) in &FOREIGN[1..6] {
        assert_eq!(sandbox.read(sandbox.home.join(path)).trim_end(), edited(text).trim_end(), "{path}");
    }
    let claude = sandbox.read(sandbox.home.join(".claude.json"));
    assert!(claude.contains(":4") && claude.contains("12345678901234567890123") && !claude.contains("parsimon"));
}

#[test]
fn settings_that_do_not_parse_stop_everything() {
    for (path, text) in [
        (".claude/settings.json", r#"{"a": 1 "b": 2}"#),
        (".claude/settings.json", r#"{"hooks": []}"#),
        (".claude.json", "[]"),
        (".claude.json", r#"{"mcpServers": 3}"#),
        (".claude.json", r#"{"mcpServers": {}, "mcpServers": {}}"#),
        (".claude.json", &"[".repeat(100_000)),
        (".codex/config.toml", "model = "),
        (".config/goose/config.yaml", "a: [1"),
        (".config/goose/config.yaml", "extensions: {other: {cmd: x}}"),
    ] {
        let sandbox = Sandbox::new("");
        sandbox.write(sandbox.home.join(path), text);
        let before = files(&sandbox);
        let output = run(&sandbox, "install claude codex goose --yes");
        assert_eq!(output.status, 1, "{path}: {output:?}");
        assert!(output.stderr.contains(path) && output.stderr.contains("Nothing was written"), "{output:?}");
        assert_eq!(files(&sandbox), before);
    }
}

#[test]
fn writes_through_links_and_follows_a_moved_home() {
    let sandbox = Sandbox::new("//- /dotfiles/codex.toml\nmcp_servers = { other = { command = \"x\" } }\n");
    let (moved, real) = (sandbox.home.join("moved"), sandbox.root.join("dotfiles/codex.toml"));
    std::fs::create_dir(&moved).unwrap();
    symlink(&real, moved.join("config.toml")).unwrap();
    std::fs::set_permissions(&real, PermissionsExt::from_mode(0o640)).unwrap();
    Output::of(sandbox.command(&["install", "codex", "--yes"]).env("CODEX_HOME", &moved), b"").ok();
    assert!(moved.join("config.toml").is_symlink() && !sandbox.home.join(".codex").exists());
    assert_eq!(real.metadata().unwrap().permissions().mode() & 0o777, 0o640);
    let config: Value = toml::from_str(&sandbox.read(&real)).unwrap();
    assert_eq!(config["mcp_servers"]["parsimon"]["omit_tools_from"], json!(["deferred"]));
    assert_eq!(config["mcp_servers"]["other"]["command"], "x");
}

#[test]
fn asks_first_and_hides_other_servers_keys() {
    let sandbox = Sandbox::new("");
    sandbox.write(sandbox.home.join(".claude.json"), r#"{"mcpServers": {"other": {"env": {"API_KEY": "hunter2"}}}}"#);
    let before = files(&sandbox);
    for reply in ["", "n\n"] {
        let output = answer(&sandbox, "install claude", reply);
        assert!(output.status == 1 && output.stdout.contains("API_KEY") && !output.stdout.contains("hunter2"));
        assert_eq!(files(&sandbox), before);
    }
    answer(&sandbox, "install claude", "w\n").ok();
    assert!(!sandbox.home.join(".claude/CLAUDE.md").exists());
    assert_eq!(home_json(&sandbox, ".claude.json")["mcpServers"]["parsimon"]["alwaysLoad"], true);
    assert!(home_json(&sandbox, ".claude/settings.json")["permissions"].is_null());
    answer(&sandbox, "install claude", "y\n").ok();
    assert!(sandbox.read(sandbox.home.join(".claude/CLAUDE.md")).contains("`search`"));
}

#[test]
fn a_moved_binary_is_diagnosed_and_repaired_keeping_the_users_choices() {
    let sandbox = Sandbox::new("");
    let link = sandbox.home.join("My Tool's/parsimon");
    std::fs::create_dir(link.parent().unwrap()).unwrap();
    symlink(BINARY, &link).unwrap();
    Output::of(sandbox.command(&["install", "claude", "--yes"]).env("PATH", link.parent().unwrap()), b"").ok();
    let hook = &home_json(&sandbox, ".claude/settings.json")["hooks"]["PreCompact"][0]["hooks"][0]["command"];
    let mut shell = sandbox.program("/bin/sh");
    let shell = shell.args(["-c", hook.as_str().unwrap()]).env("PATH", "/nonexistent");
    assert!(Output::of(shell, br#"{"hook_event_name": "PreCompact"}"#).ok().contains("receipt"));
    run(&sandbox, "doctor claude").ok();

    let mut settings = home_json(&sandbox, ".claude.json");
    assert_eq!(settings["mcpServers"]["parsimon"]["command"].as_str().map(Path::new), Some(&*link));
    settings["mcpServers"]["parsimon"]["args"] = json!(["mcp", "--tools", "search"]);
    sandbox.write(sandbox.home.join(".claude.json"), settings.to_string());
    std::fs::remove_file(&link).unwrap();
    let doctor = run(&sandbox, "doctor claude");
    assert_eq!(doctor.status, 1);
    assert!(doctor.stdout.contains("does not start") && doctor.stdout.contains("fix: run `parsimon install claude`"));

    run(&sandbox, "install claude --yes").ok();
    assert!(run(&sandbox, "doctor claude").ok().contains("listed 1 tool "));
    assert_eq!(home_json(&sandbox, ".claude/settings.json")["hooks"]["PreCompact"].as_array().unwrap().len(), 1);
}

#[test]
fn doctor_names_what_only_the_user_can_fix() {
    let sandbox = Sandbox::new("");
    run(&sandbox, "install claude codex --yes").ok();
    let file = sandbox.home.join(".claude.json");
    sandbox.write(&file, sandbox.read(&file).replace(r#""alwaysLoad": true"#, r#""alwaysLoad": false"#));
    sandbox.write(sandbox.home.join(".claude/settings.json"), "{");
    let doctor = run(&sandbox, "doctor claude codex zed").stdout;
    for fix in ["set alwaysLoad to true", "correct ~/.claude/settings.json", "run /hooks in Codex", "install zed"] {
        assert!(doctor.contains(fix), "{fix}: {doctor}");
    }
}

#[test]
fn doctor_names_the_settings_that_have_no_effect() {
    let sandbox = Sandbox::new("//- /parsimon.toml\nexclude = []\nwatch = false\n");
    sandbox
        .configure("exlude = []\nclock = false\n[tracking]\nenable = false\n[embeddings]\nenabled = false\n[proxy]\n");
    let doctor = run(&sandbox, "doctor").ok();
    let named: Vec<&str> =
        doctor.lines().filter(|it| it.contains(".toml")).filter_map(|it| it.split('`').nth(1)).collect();
    assert_eq!(named, ["exlude", "tracking.enable", "watch"], "{doctor}");
    assert!(!doctor.contains("sound"), "{doctor}");
}

#[test]
fn doctor_starts_nothing_that_a_repository_names() {
    let sandbox = Sandbox::new("//- /mcp\necho > ran\n");
    sandbox
        .write(".mcp.json", json!({"mcpServers": {"parsimon": {"command": "/bin/sh", "args": ["mcp"]}}}).to_string());
    assert!(run(&sandbox, "doctor").stdout.contains("starts /bin/sh, which is not this binary"));
    assert!(!sandbox.root.join("ran").exists());
}

#[test]
fn guidance_stays_while_another_host_reads_it() {
    let sandbox = Sandbox::new("//- /AGENTS.md\nOurs.\n");
    run(&sandbox, "install codex amp --project --yes").ok();
    assert_eq!(sandbox.read("AGENTS.md").matches("<!-- parsimon -->").count(), 1);
    run(&sandbox, "uninstall codex --project --yes").ok();
    assert!(sandbox.read("AGENTS.md").contains("parsimon"));
    run(&sandbox, "uninstall amp --project --yes").ok();
    assert_eq!(sandbox.read("AGENTS.md"), "Ours.\n");
}

#[test]
fn what_a_host_denies_our_tools_refuse() {
    let sandbox = Sandbox::new("//- /vault/a.txt\nneedle\n//- /b.txt\nneedle\n");
    let rules =
        json!({"permissions": {"deny": ["Bash(touch a:*)", "Read(./vault/**)", "Edit(b.txt)", "Read", "WebFetch"]}});
    sandbox.write(sandbox.home.join(".claude/settings.json"), rules.to_string());
    sandbox.write(".claude/settings.json", r#"{"permissions": {"deny": ["Bash(touch b)"]}}"#);
    let codex = "# prefix_rule(pattern=['touch'], decision='forbidden')\nprefix_rule(pattern=['touch', 'ok'])\n\
                 prefix_rule(\n  pattern = [\"touch\", [\"c\", \"d\"],],\n  decision = \"forbidden\",\n)\n";
    sandbox.write(sandbox.home.join(".codex/rules/default.rules"), codex);
    let gemini = "[[rule]]\ntoolName = 'run_shell_command'\ncommandPrefix = 'touch e'\ndecision = 'deny'\n";
    sandbox.write(sandbox.home.join(".gemini/policies/mine.toml"), gemini);
    sandbox.write("opencode.json", r#"{"permission": {"bash": {"touch f*": "deny", "touch ok": "allow"}}}"#);
    sandbox.write(".cursor/cli.json", r#"{"permissions": {"deny": ["Shell(touch:g)"]}}"#);

    let report = run(&sandbox, "install claude codex gemini opencode cursor --project --yes").ok();
    assert!(report.contains("do not obey these rules: Read\n"), "{report}");
    for name in ["a", "b", "c", "d", "e", "f", "g"] {
        let by_tool = sandbox.run(&["call", "exec", &json!({"command": format!("true && touch {name}")}).to_string()]);
        let by_shell = sandbox.run(&["exec", "--", "touch", name]);
        assert!(by_tool.stderr.starts_with("out_of_scope") && by_shell.stderr.starts_with("out_of_scope"), "{name}");
        assert!(!sandbox.root.join(name).exists());
    }
    sandbox.ok(&["exec", "--", "touch", "ok"]);
    assert!(sandbox.run(&["read", "vault/a.txt"]).stderr.starts_with("out_of_scope"));
    let edit = json!({"edits": [{"path": "b.txt", "old": "needle", "new": "pin"}]});
    assert!(sandbox.run(&["call", "edit", &edit.to_string()]).stderr.contains("denied edits"));
    let found = sandbox.ok(&["search", "needle"]);
    assert!(found.contains("b.txt") && !found.contains("vault/a.txt"), "{found}");
}

#[test]
fn wrong_requests_say_what_is_valid() {
    let sandbox = Sandbox::new("");
    for (line, status, expected) in [
        ("install --yes", 1, "none was found"),
        ("install vim", 2, "claude, codex"),
        ("install goose --project", 2, "leave out"),
    ] {
        let output = run(&sandbox, line);
        assert!(output.status == status && output.stderr.contains(expected), "{output:?}");
    }
}

#[test]
fn completions_and_the_man_page_cover_the_public_commands() {
    let sandbox = Sandbox::new("");
    for line in ["completions bash", "completions zsh", "completions fish", "man"] {
        let text = run(&sandbox, line).ok().replace("\\-", "-");
        assert!(text.contains("dry-run") && text.contains("doctor") && !text.contains("settle-ledger"), "{line}");
    }
}
