//! Roots, and the life of the daemon and its workers.

use std::io::{Read, Write};
use std::os::unix::fs::{PermissionsExt, symlink};
use std::os::unix::net::{UnixListener, UnixStream};
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::Stdio;

use serde_json::{Value, json};

use crate::support::{Mcp, Output, Sandbox, is_running, signal, wait_until};

const PROJECT: &str = "//- /src/app.py\ndef greet():\n    return 1\n";

fn daemon_pid(sandbox: &Sandbox) -> u32 {
    let status = sandbox.json(&["status"]);
    assert_eq!(status["mode"], "daemon");
    status["pid"].as_u64().unwrap() as u32
}

fn run_in(sandbox: &Sandbox, folder: impl AsRef<Path>, args: &[&str]) -> Output {
    Output::of(sandbox.command(args).current_dir(sandbox.root.join(folder)), b"")
}

fn status_in(sandbox: &Sandbox, folder: impl AsRef<Path>) -> Value {
    serde_json::from_str(&run_in(sandbox, folder, &["status", "--json"]).ok()).unwrap()
}

fn socket(sandbox: &Sandbox) -> PathBuf {
    let files = std::fs::read_dir(sandbox.parsimon_home().join("state/run")).unwrap();
    files.map(|entry| entry.unwrap().path()).find(|path| path.extension().is_some_and(|it| it == "sock")).unwrap()
}

#[test]
fn the_home_folder_is_not_crawled_but_its_files_can_be_read() {
    let sandbox = Sandbox::new("");
    sandbox.write(sandbox.home.join("notes.py"), "def secret_plan(): ...\n");
    let answer = run_in(&sandbox, &sandbox.home, &["search", "secret_plan"]).ok();
    assert!(answer.contains("far more than a project") && !answer.contains("notes.py"), "{answer}");
    assert_eq!(status_in(&sandbox, &sandbox.home)["files"], 0);
    assert!(run_in(&sandbox, "/", &["status"]).ok().contains("far more than a project"));
    assert!(run_in(&sandbox, &sandbox.home, &["read", "notes.py"]).ok().contains("def secret_plan"));
}

#[test]
fn a_repository_or_our_files_in_the_home_folder_do_not_capture_projects_below_it() {
    let sandbox = Sandbox::new("");
    sandbox.git(&["init", "-q", sandbox.home.to_str().unwrap()]);
    sandbox.write(sandbox.home.join("parsimon.toml"), "");
    assert_eq!(status_in(&sandbox, &sandbox.home)["files"], 0);
    sandbox.write(sandbox.home.join("code/a.py"), "x = 1\n");
    assert_eq!(status_in(&sandbox, sandbox.home.join("code"))["root"], json!(sandbox.home.join("code")));
}

#[test]
fn a_worktree_is_its_own_root_and_can_be_named_as_one() {
    let sandbox = Sandbox::new(PROJECT);
    sandbox.commit("first");
    sandbox.git(&["worktree", "add", "-q", ".worktrees/a"]);
    sandbox.write(".worktrees/a/src/app.py", "def only_there(): ...\n");
    assert_eq!(status_in(&sandbox, ".worktrees/a/src")["root"], json!(sandbox.root.join(".worktrees/a")));
    assert_eq!(sandbox.json(&["search", "only_there", "--mode", "text"])["total"], 0);
    assert_eq!(sandbox.json(&["search", "only_there", "--root", ".worktrees/a"])["results"][0]["path"], "src/app.py");
    let outside = sandbox.run(&["search", "x", "--root", sandbox.home.to_str().unwrap()]);
    assert!(outside.status == 1 && outside.stderr.starts_with("out_of_scope"), "{outside:?}");
}

#[test]
fn the_settings_of_a_repository_do_not_capture_a_worktree_inside_it() {
    let sandbox = Sandbox::new(PROJECT);
    sandbox.commit("first");
    sandbox.git(&["worktree", "add", "-q", "trees/a"]);
    sandbox.write("parsimon.toml", "exclude = ['app.py']");
    assert!(run_in(&sandbox, "trees/a/src", &["search", "greet"]).ok().starts_with("src/app.py"));
}

#[test]
fn a_submodule_is_indexed_under_its_own_ignore_rules() {
    let (library, sandbox) = (Sandbox::new("//- /.gitignore\nout\n//- /a.gen\nmark\n"), Sandbox::new(""));
    library.commit("first");
    sandbox.commit("first");
    sandbox.git(&["-c", "protocol.file.allow=always", "submodule", "-q", "add", library.root.to_str().unwrap(), "api"]);
    sandbox.write(".gitignore", "*.gen\n");
    ["api/out", "b.gen", "out"].iter().for_each(|path| sandbox.write(path, "mark\n"));
    assert_eq!(sandbox.ok(&["search", "mark"]), "api/a.gen\n  1 mark\nout\n  1 mark\n");
}

#[test]
fn nested_repositories_follow_their_own_ignore_rules() {
    let sandbox = Sandbox::new(
        "//- /.gitignore\n*.gen\n//- /api/.gitignore\nout/\n//- /api/a.gen\nmark\n//- /api/out/b\nmark\n//- /web/out/c\nmark\n//- /d.gen\nmark\n",
    );
    for folder in [".", "api", "web"] {
        sandbox.git(&["init", "-q", folder]);
    }
    assert_eq!(sandbox.ok(&["search", "mark"]), "api/a.gen\n  1 mark\nweb/out/c\n  1 mark\n");
}

#[test]
fn every_spelling_of_a_folder_reaches_one_daemon() {
    let sandbox = Sandbox::new(PROJECT);
    sandbox.commit("first");
    symlink(&sandbox.root, sandbox.home.join("link")).unwrap();
    let pid = daemon_pid(&sandbox);
    for folder in [Path::new("./"), Path::new("src"), &sandbox.home.join("link")] {
        assert_eq!(status_in(&sandbox, folder)["pid"], pid);
    }
}

#[test]
fn eight_clients_at_once_share_one_daemon() {
    let sandbox = Sandbox::new(PROJECT);
    let pids: Vec<u32> = std::thread::scope(|scope| {
        let clients: Vec<_> = (0..8).map(|_| scope.spawn(|| daemon_pid(&sandbox))).collect();
        clients.into_iter().map(|client| client.join().unwrap()).collect()
    });
    assert_eq!(pids, [pids[0]; 8]);
}

#[test]
fn clients_are_served_while_daemons_exit_under_them() {
    let sandbox = Sandbox::new(PROJECT);
    for _ in 0..10 {
        std::thread::scope(|scope| {
            scope.spawn(|| sandbox.run(&["stop"]));
            assert!(sandbox.ok(&["read", "src/app.py"]).contains("return 1"));
        });
    }
}

#[test]
fn a_killed_daemon_is_replaced_for_new_and_old_clients() {
    let sandbox = Sandbox::new(PROJECT);
    let mcp = Mcp::start(&sandbox);
    assert!(mcp.ok("read", json!({"targets": ["greet"]})).contains("return 1"));
    let first = daemon_pid(&sandbox);
    signal(first, libc::SIGKILL);
    wait_until("the daemon is gone", || !is_running(first));
    assert!(socket(&sandbox).exists());
    assert!(mcp.ok("read", json!({"targets": ["greet"]})).contains("return 1"));
    assert_ne!(daemon_pid(&sandbox), first);
}

/// The id of a dead daemon may be another process's by now, so nothing may depend on sending it a signal.
#[cfg(target_os = "linux")]
#[test]
fn a_killed_daemon_is_replaced_and_stopped_without_any_signal() {
    let sandbox = Sandbox::new("");
    let first = daemon_pid(&sandbox);
    signal(first, libc::SIGKILL);
    wait_until("the daemon is gone", || !is_running(first));
    let answers = ["status", "stop"].map(|verb| {
        let mut command = sandbox.command(&[verb]);
        filter(libc::SYS_kill, libc::SECCOMP_RET_KILL_PROCESS, &mut command);
        Output::of(&mut command, b"").ok()
    });
    assert!(answers[0].contains(", daemon, ") && answers[1] == "stopped 1 daemon\n", "{answers:?}");
}

#[test]
fn a_read_is_repeated_when_the_daemon_dies_during_it() {
    let sandbox = Sandbox::new(PROJECT);
    let mcp = Mcp::start(&sandbox);
    mcp.ok("read", json!({"targets": ["src/app.py"]}));
    let pid = daemon_pid(&sandbox);
    signal(pid, libc::SIGSTOP);
    std::thread::scope(|scope| {
        let call = scope.spawn(|| mcp.ok("read", json!({"targets": ["greet"]})));
        std::thread::sleep(std::time::Duration::from_millis(200));
        signal(pid, libc::SIGKILL);
        assert!(call.join().unwrap().contains("return 1"));
    });
}

#[test]
fn the_daemon_outlives_the_process_group_of_its_starter() {
    let sandbox = Sandbox::new(PROJECT);
    let mut front = sandbox.command(&["mcp"]).stdin(Stdio::piped()).process_group(0).spawn().unwrap();
    let run = sandbox.parsimon_home().join("state/run");
    wait_until("the front has started a daemon", || std::fs::read_dir(&run).is_ok_and(|files| files.count() == 3));
    let pid = daemon_pid(&sandbox);
    // SAFETY: plain integer arguments, naming the group of the child above.
    assert_eq!(unsafe { libc::killpg(front.id() as i32, libc::SIGKILL) }, 0);
    front.wait().unwrap();
    assert_eq!(daemon_pid(&sandbox), pid);
}

#[test]
fn long_paths_still_get_a_daemon() {
    let sandbox = Sandbox::new("");
    let (deep, home) = ("d".repeat(200), sandbox.home.join("h".repeat(200)));
    sandbox.write(format!("{deep}/a.py"), "def far(): ...\n");
    let run = |args: &[&str]| {
        Output::of(sandbox.command(args).current_dir(sandbox.root.join(&deep)).env("PARSIMON_HOME", &home), b"")
    };
    let (status, stopped) = (run(&["status"]), run(&["stop"]));
    assert!(status.ok().contains(", daemon, "));
    assert_eq!(stopped.ok(), "stopped 1 daemon\n");
}

/// As on a file system that has no sockets.
#[test]
fn a_socket_that_cannot_be_made_beside_the_state_is_made_elsewhere() {
    let sandbox = Sandbox::new(PROJECT);
    daemon_pid(&sandbox);
    let place = socket(&sandbox);
    sandbox.ok(&["stop"]);
    let _ = std::fs::remove_file(&place);
    std::fs::create_dir(place).unwrap();
    assert_eq!(daemon_pid(&sandbox), daemon_pid(&sandbox));
}

/// Answers a system call with a seccomp action, in the command and in all that it starts, as a host's sandbox does.
#[cfg(target_os = "linux")]
fn filter(system_call: libc::c_long, action: u32, command: &mut std::process::Command) {
    let step = |code: u32, jf, k| libc::sock_filter { code: code as u16, jt: 0, jf, k };
    let mut steps = [
        step(libc::BPF_LD | libc::BPF_W | libc::BPF_ABS, 0, 0),
        step(libc::BPF_JMP | libc::BPF_JEQ, 1, system_call as u32),
        step(libc::BPF_RET, 0, action),
        step(libc::BPF_RET, 0, libc::SECCOMP_RET_ALLOW),
    ];
    // SAFETY: only system calls run after the fork, and the filter outlives them.
    unsafe {
        command.pre_exec(move || {
            let program = libc::sock_fprog { len: steps.len() as u16, filter: steps.as_mut_ptr() };
            let is_set = libc::prctl(libc::PR_SET_NO_NEW_PRIVS, 1_u64, 0_u64, 0_u64, 0_u64) == 0
                && libc::prctl(libc::PR_SET_SECCOMP, u64::from(libc::SECCOMP_MODE_FILTER), &raw const program) == 0;
            if is_set { Ok(()) } else { Err(std::io::Error::last_os_error()) }
        })
    };
}

#[cfg(target_os = "linux")]
#[test]
fn where_sockets_are_forbidden_the_client_serves_itself() {
    for system_call in [libc::SYS_socket, libc::SYS_connect] {
        let sandbox = Sandbox::new(PROJECT);
        let confined = |args: &[&str]| {
            let mut command = sandbox.command(args);
            filter(system_call, libc::SECCOMP_RET_ERRNO | libc::EPERM as u32, &mut command);
            Output::of(&mut command, b"").ok()
        };
        assert!(confined(&["status"]).contains("in-process"));
        daemon_pid(&sandbox);
        let answer = confined(&["read", "greet"]);
        assert!(answer.contains("return 1") && answer.contains("(sockets are forbidden)"), "{answer}");
    }
}

#[test]
fn a_home_that_cannot_be_written_is_served_in_process() {
    let sandbox = Sandbox::new(PROJECT);
    sandbox.write(sandbox.parsimon_home(), "a file where a folder should be");
    assert_eq!(sandbox.json(&["status"])["mode"], "in-process");
    assert!(sandbox.ok(&["read", "greet"]).contains("return 1"));
}

#[test]
fn in_process_answers_are_the_same_and_say_when_a_daemon_is_passed_by() {
    let sandbox = Sandbox::new(PROJECT);
    let alone = |args: &[&str]| Output::of(sandbox.command(args).env("PARSIMON_NO_DAEMON", "1"), b"").ok();
    assert!(alone(&["status"]).contains("in-process"));
    let answer = alone(&["search", "greet"]);
    assert_eq!(sandbox.ok(&["search", "greet"]), answer);
    assert!(alone(&["search", "greet"]).contains("running apart from this workspace's daemon"));
}

fn framed(message: &Value) -> Vec<u8> {
    let text = message.to_string();
    [&(text.len() as u32).to_le_bytes(), text.as_bytes()].concat()
}

fn hello_from_another_version(sandbox: &Sandbox) -> String {
    let mut stream = UnixStream::connect(socket(sandbox)).unwrap();
    stream.write_all(&framed(&json!({"version": "99.0.0/1", "purpose": "tools"}))).unwrap();
    let mut answer = Vec::new();
    stream.read_to_end(&mut answer).unwrap();
    String::from_utf8_lossy(&answer).into_owned()
}

#[test]
fn another_version_is_refused_while_there_are_clients_and_takes_over_after() {
    let sandbox = Sandbox::new(PROJECT);
    let mcp = Mcp::start(&sandbox);
    mcp.ok("search", json!({"query": "greet"}));
    let pid = daemon_pid(&sandbox);
    assert!(hello_from_another_version(&sandbox).contains("other_version"));
    assert!(mcp.ok("search", json!({"query": "greet"})).contains("src/app.py"));
    drop(mcp);
    wait_until("the old daemon makes way", || hello_from_another_version(&sandbox).is_empty());
    wait_until("it has exited", || !is_running(pid));
}

#[test]
fn beside_a_busy_daemon_of_another_version_a_client_serves_itself_and_says_so() {
    let sandbox = Sandbox::new(PROJECT);
    daemon_pid(&sandbox);
    let place = socket(&sandbox);
    sandbox.ok(&["stop"]);
    let lock = std::fs::File::open(place.with_extension("lock")).unwrap();
    lock.lock().unwrap();
    let _ = std::fs::remove_file(&place);
    let listener = UnixListener::bind(place).unwrap();
    std::thread::spawn(move || {
        for mut stream in listener.incoming().flatten() {
            let _ = stream.write_all(&framed(&json!({"other_version": "0.0.1/1"})));
            let _ = stream.read_to_end(&mut Vec::new());
        }
    });
    let answer = sandbox.ok(&["read", "greet"]);
    assert!(answer.contains("return 1") && answer.contains("it is version 0.0.1/1"), "{answer}");
}

#[test]
fn a_daemon_whose_binary_was_replaced_still_parses_for_its_clients() {
    let sandbox = Sandbox::new(PROJECT);
    let binary = Path::new(env!("CARGO_TARGET_TMPDIR")).join(format!("upgraded-{}", std::process::id()));
    sandbox.place_binary(&binary);
    let mut command = sandbox.program(&binary);
    command.arg("mcp");
    let old = Mcp::run(command);
    old.ok("search", json!({"query": "*", "mode": "files"}));
    std::fs::remove_file(&binary).unwrap();
    sandbox.write("later.go", "package main\n\nfunc Later() {}\n");
    assert!(old.ok("read", json!({"targets": ["Later"]})).contains("func Later()"));
    assert!(sandbox.ok(&["read", "Later"]).contains("func Later()"));
}

#[test]
fn fronts_exit_with_their_clients_and_the_daemon_when_idle() {
    let sandbox = Sandbox::new(PROJECT);
    sandbox.configure("idle_seconds = 1");
    let (terminated, closed) = (Mcp::start(&sandbox), Mcp::start(&sandbox));
    closed.ok("search", json!({"query": "greet"}));
    let (daemon, front) = (daemon_pid(&sandbox), closed.pid);
    signal(terminated.pid, libc::SIGTERM);
    wait_until("the terminated front has exited", || !is_running(terminated.pid));
    std::thread::sleep(std::time::Duration::from_millis(1500));
    assert!(is_running(daemon), "a client is still attached");
    drop(closed);
    wait_until("both have exited", || !is_running(front) && !is_running(daemon));
}

#[cfg(target_os = "linux")]
#[test]
fn ignored_folders_are_not_watched() {
    let sandbox = Sandbox::new("//- /.gitignore\nbuild/\n//- /apps/x/a.js\n");
    for i in 0..200 {
        sandbox.write(format!("apps/x/{i}.js"), format!("let a{i};"));
        sandbox.write(format!("apps/x/build/{i}/a.js"), "");
        sandbox.write(format!("apps/x/node_modules/{i}/a.js"), "");
    }
    assert_eq!(sandbox.json(&["index"])["freshness"], "watching");
    let descriptors = std::fs::read_dir(format!("/proc/{}/fdinfo", daemon_pid(&sandbox))).unwrap();
    let details: Vec<String> =
        descriptors.filter_map(|entry| std::fs::read_to_string(entry.ok()?.path()).ok()).collect();
    // The root, `apps` and `apps/x`.
    assert_eq!(details.iter().map(|detail| detail.matches("inotify wd").count()).max(), Some(3));
    assert!(details.len() < 30);
}

#[test]
fn nothing_is_written_into_the_project_and_state_is_private() {
    let sandbox = Sandbox::new(PROJECT);
    sandbox.commit("first");
    sandbox.ok(&["index"]);
    sandbox.ok(&["read", "greet"]);
    assert_eq!(sandbox.git(&["status", "--porcelain", "--ignored"]), "");
    for folder in ["state/run", "cache"] {
        assert_eq!(sandbox.parsimon_home().join(folder).metadata().unwrap().permissions().mode() & 0o077, 0);
    }
}

#[test]
fn a_file_that_cannot_be_parsed_costs_only_itself() {
    let sandbox = Sandbox::new(PROJECT);
    sandbox.write("deep.c", format!("void deep() {}{}\n", "{".repeat(16_000), "}".repeat(16_000)));
    sandbox.write("deep.js", format!("x = {}", "[".repeat(100_000)));
    sandbox.write("huge.py", "x = 'marker_in_huge'\n".repeat(250_000));
    sandbox.write("dump.sql", "insert into t values (1);\n".repeat(200_000));
    let status = sandbox.json(&["index"]);
    assert!(status["problems"].to_string().contains("dump.sql: not parsed"), "{status}");
    assert!(status["problems"].to_string().contains("huge.py: not parsed, as it is over 4 MiB"), "{status}");
    assert!(sandbox.ok(&["read", "greet"]).contains("return 1"));
    assert!(sandbox.ok(&["read", "huge.py", "--budget", "200"]).contains("no outline: not parsed"));
    assert_eq!(sandbox.json(&["search", "marker_in_huge"])["total"], 250_000);
    assert_eq!(sandbox.json(&["status"])["pid"], status["pid"]);
}

#[track_caller]
fn check_worker_failure(path: &str, text: &str, cause: &str) {
    let sandbox = Sandbox::new(PROJECT);
    let pid = daemon_pid(&sandbox);
    sandbox.write(path, text);
    let answer = sandbox.ok(&["read", path, "greet", "--mode", "outline", "--budget", "300"]);
    assert!(answer.contains(&format!("not parsed, as {cause}")) && answer.contains("def greet()"), "{answer}");
    let status = sandbox.json(&["index"]);
    assert!(status["problems"].to_string().contains(&format!("{path}: not parsed, as {cause}")), "{status}");
    assert_eq!(sandbox.json(&["search", "return 1", "--mode", "pattern"])["total"], 1);
    assert_eq!(daemon_pid(&sandbox), pid);
}

#[test]
fn a_file_that_crashes_its_grammar_costs_only_itself() {
    // More levels of indentation than the scanner has room to note.
    let nested: String = (0..600).map(|depth| format!("{:depth$}if x:\n", "")).collect();
    check_worker_failure("deep.py", &format!("{nested}{:600}return f'{{1}}'\n", ""), "the parser crashed");
}

/// A file that reaches the cap would cost each run of the suite a gigabyte.
#[cfg(target_os = "linux")]
#[test]
fn a_worker_caps_its_own_memory() {
    let sandbox = Sandbox::new("");
    let mut worker = sandbox.command(&["parse-worker"]).stdin(std::process::Stdio::piped()).spawn().unwrap();
    let is_cap = |line: &str| line.starts_with("Max data size") && line.contains(&(1u64 << 30).to_string());
    let limits = format!("/proc/{}/limits", worker.id());
    wait_until("the cap is set", || std::fs::read_to_string(&limits).unwrap().lines().any(is_cap));
    drop(worker.stdin.take());
    assert!(worker.wait().unwrap().success());
}

/// It uses up the worker's 10 s of processor time.
#[test]
fn a_file_that_hangs_its_grammar_costs_only_itself() {
    check_worker_failure("endless.html", &"<a>".repeat(1_000_000), "parsing took over 10 s");
}

#[test]
fn broken_settings_are_named_and_a_project_cannot_widen_the_scope() {
    let sandbox = Sandbox::new(
        "//- /.env\nKEY=hunter2\n//- /skip/a.txt\nhunter2\n//- /parsimon.toml\nexclude = ['skip']\nallow_secrets = ['.env']\n",
    );
    assert_eq!(sandbox.json(&["search", "hunter2", "--mode", "text"])["total"], 0);
    sandbox.write("parsimon.toml", "exclude = 3\n");
    let broken = sandbox.run(&["search", "hunter2"]);
    assert!(broken.status == 1 && broken.stderr.contains("parsimon.toml"), "{broken:?}");
    sandbox.write("parsimon.toml", "");
    sandbox.configure("allow_secrets = ['.env']");
    assert_eq!(sandbox.json(&["search", "hunter2"])["total"], 2);
}
