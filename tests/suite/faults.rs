//! Exhausted limits, dying processes and strange input. `benches/faults.py` has the long runs.

use std::ffi::OsStr;
use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::{FileExt, PermissionsExt, symlink};
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use serde_json::json;

use crate::support::{BINARY, Mcp, Output, Sandbox, signal, wait_until};

fn daemon_pid(sandbox: &Sandbox) -> u32 {
    sandbox.json(&["status"])["pid"].as_u64().unwrap() as u32
}

fn entries_below(folder: &Path) -> Vec<PathBuf> {
    let entries = folder.read_dir().unwrap().map(|entry| entry.unwrap().path());
    entries
        .flat_map(|path| [if path.is_dir() { entries_below(&path) } else { Vec::new() }, vec![path]].concat())
        .collect()
}

/// Returns the limit that held before.
fn limit_descriptors(pid: u32, most: libc::rlim_t) -> libc::rlim_t {
    let mut old = libc::rlimit { rlim_cur: 0, rlim_max: 0 };
    // SAFETY: each pointer is null or to a live `rlimit`.
    unsafe {
        assert_eq!(libc::prlimit(pid as i32, libc::RLIMIT_NOFILE, std::ptr::null(), &raw mut old), 0);
        let new = libc::rlimit { rlim_cur: most, ..old };
        assert_eq!(libc::prlimit(pid as i32, libc::RLIMIT_NOFILE, &raw const new, std::ptr::null_mut()), 0);
    }
    old.rlim_cur
}

#[test]
fn without_descriptors_a_call_is_refused_and_nothing_wrong_is_remembered() {
    let sandbox = Sandbox::new("//- /a.py\ndef f(): ...\n//- /in/b.py\nfrom a import f\ndef before(): f()\n");
    let mcp = Mcp::start(&sandbox);
    sandbox.ok(&["index"]);
    let pid = daemon_pid(&sandbox);
    mcp.ok("read", json!({"targets": ["f"]}));
    let usual = limit_descriptors(pid, 3);
    sandbox.write("in/b.py", "from a import f\ndef after(): f()\n");
    let calls = [("search", json!({"query": "after"})), ("graph", json!({"symbol": "f"}))];
    for (tool, arguments) in calls.clone() {
        let answer = mcp.call(tool, arguments);
        assert!(answer.is_error && answer.text.contains("file descriptors"), "{answer:?}");
    }
    limit_descriptors(pid, usual);
    for (tool, arguments) in calls {
        assert!(mcp.ok(tool, arguments).contains("in/b.py"));
    }
}

#[test]
fn at_the_limit_of_watches_files_are_checked_instead() {
    let sandbox = Sandbox::new("//- /a/a.py\n//- /b/a.py\n//- /c/a.py\n//- /d/a.py\n");
    // The limit is that of a user namespace, which ends with the daemon.
    let script = "echo 3 > /proc/sys/user/max_inotify_watches && exec \"$0\" index";
    let confined = Output::of(sandbox.program("unshare").args(["-Ur", "sh", "-c", script, BINARY]), b"");
    if confined.status != 0 && (confined.stderr.starts_with("unshare:") || confined.stderr.starts_with("sh:")) {
        return crate::support::tell_skipped("a system that allows user namespaces");
    }
    confined.ok();
    assert!(sandbox.ok(&["status"]).contains("checking files: the system's limit of watches is reached"));
    for folder in ["a", "b", "c", "d", "e"] {
        sandbox.write(format!("{folder}/a.py"), format!("def in_{folder}(): ...\n"));
        assert!(sandbox.ok(&["read", &format!("in_{folder}")]).starts_with(&format!("{folder}/a.py")));
    }
}

#[test]
fn an_edit_is_not_repeated_when_the_daemon_dies_during_it() {
    let sandbox = Sandbox::new("//- /a.txt\nx\n");
    let mcp = Mcp::start(&sandbox);
    mcp.ok("edit", json!({"path": "a.txt", "old": "x", "new": "y"}));
    let pid = daemon_pid(&sandbox);
    let journal = sandbox.parsimon_home().join("state/edits").read_dir().unwrap().next().unwrap().unwrap().path();
    let lock = std::fs::File::open(journal.join("lock")).unwrap();
    lock.lock().unwrap();
    std::thread::scope(|scope| {
        let call = scope.spawn(|| mcp.call("edit", json!({"path": "a.txt", "old": "y", "new": "z"})));
        let has_opened_it = || {
            let open = std::fs::read_dir(format!("/proc/{pid}/fd")).unwrap().flatten();
            open.filter_map(|entry| entry.path().read_link().ok()).any(|path| path == journal.join("lock"))
        };
        wait_until("the edit waits for the lock", has_opened_it);
        signal(pid, libc::SIGKILL);
        drop(lock);
        assert!(call.join().unwrap().text.contains("check whether it took effect"));
    });
    assert_eq!(sandbox.read("a.txt"), "y\n");
}

#[test]
fn the_handshake_and_commands_need_no_daemon_and_each_client_keeps_its_environment() {
    let sandbox = Sandbox::new("//- /a.py\n//- /one/keep\n//- /two/keep\n");
    sandbox.commit("first");
    let pid = daemon_pid(&sandbox);
    signal(pid, libc::SIGSTOP);
    let clients = ["one", "two"].map(|name| {
        let folder = sandbox.root.join(name);
        symlink("/bin/sh", folder.join(format!("only-{name}"))).unwrap();
        let mut command = sandbox.command(&["mcp"]);
        command.current_dir(&folder).env("PATH", format!("{}:/usr/bin:/bin", folder.display()));
        (name, Mcp::run(command))
    });
    assert!(clients.iter().all(|(_, mcp)| mcp.tools().len() > 5));
    signal(pid, libc::SIGCONT);
    for (name, mcp) in &clients {
        let answer = mcp.ok("exec", json!({"command": format!("only-{name} -c pwd")}));
        assert!(answer.starts_with("exit 0") && answer.ends_with(name), "{answer}");
    }
}

#[test]
fn everything_that_is_stored_is_the_owners_alone_whatever_the_umask() {
    let sandbox = Sandbox::new("//- /a.py\ndef f(): ...\n");
    sandbox.commit("first");
    let script = "umask 0; set -e; $0 index; $0 read f; $0 search 'what does f do' --mode concept; $0 map; $0 git log
        $0 edit --symbol f --rename g; $0 exec 'seq 9000'; $0 memory save 'g is the entry'; $0 savings";
    Output::of(sandbox.program("sh").args(["-c", script, BINARY]), b"").ok();
    let stored = entries_below(&sandbox.parsimon_home());
    for kind in [".sock", "/receipts/", "/edits/", "/facts/"] {
        assert!(stored.iter().any(|path| path.to_string_lossy().contains(kind)), "{kind}");
    }
    // A socket takes no mode when it is made, and its folder guards it.
    let is_open = |path: &&PathBuf| {
        path.metadata().is_ok_and(|it| (it.is_file() || it.is_dir()) && it.permissions().mode() & 0o077 != 0)
    };
    assert_eq!(stored.iter().filter(is_open).collect::<Vec<_>>(), Vec::<&PathBuf>::new());
}

#[test]
fn the_oldest_receipts_make_room() {
    let sandbox = Sandbox::new("");
    sandbox.ok(&["exec", "seq 9000"]);
    let folder = sandbox.parsimon_home().join("state/receipts");
    for (name, hours) in [("older", 2), ("newer", 1)] {
        let sparse = std::fs::File::create(folder.join(name)).unwrap();
        sparse.set_len(600 << 20).unwrap();
        sparse.set_modified(SystemTime::now() - Duration::from_secs(hours * 3600)).unwrap();
    }
    std::fs::remove_file(folder.join("pruned")).unwrap();
    sandbox.ok(&["exec", "seq 9001"]);
    assert!(!folder.join("older").exists() && folder.join("newer").exists());
}

#[test]
fn links_pipes_and_unspeakable_names_cost_only_themselves() {
    let sandbox = Sandbox::new("//- /in/a.py\ndef mark(): ...\n");
    for (target, link) in [("/", "top"), ("..", "in/up"), ("loop.py", "loop.py")] {
        symlink(target, sandbox.root.join(link)).unwrap();
    }
    sandbox.write(OsStr::from_bytes(b"caf\xe9.py"), "def mark(): ...\n");
    // The walk itself opens ignore files, and the settings are read before anything else.
    Output::of(sandbox.program("mkfifo").args(["pipe.py", "in/.gitignore", "in/.ignore"]), b"").ok();
    let timed = |args: &[&str]| {
        Output::of(sandbox.program("timeout").args(["60", BINARY]).args(args).env("PARSIMON_NO_DAEMON", "1"), b"")
    };
    let status = timed(&["index"]).ok();
    assert!(status.contains("UTF-8"), "{status}");
    assert!(timed(&["search", "mark"]).ok().starts_with("in/a.py"));
    for path in ["loop.py", "pipe.py"] {
        assert!(matches!(timed(&["read", path]).status, 1 | 2), "{path}");
        assert!(matches!(timed(&["edit", "--path", path, "--old", "a", "--new", "b"]).status, 1 | 2), "{path}");
    }
    Output::of(sandbox.program("mkfifo").arg("parsimon.toml"), b"").ok();
    assert!(timed(&["search", "mark"]).stderr.contains("parsimon.toml"));
}

#[test]
fn a_short_pattern_that_no_file_could_match_hangs_no_grammar() {
    let sandbox = Sandbox::new("//- /a.py\nx = 1\n");
    let mut command = sandbox.program("timeout");
    command.args(["60", BINARY, "search", "f($A)", "--mode", "pattern"]).env("PARSIMON_NO_DAEMON", "1");
    Output::of(&mut command, b"").ok();
}

#[test]
fn a_nest_too_deep_for_a_pattern_is_named_and_the_rest_is_searched() {
    let sandbox = Sandbox::new("//- /flat.js\nx = [1];\n");
    sandbox.write("deep.js", format!("x = {}{};\n", "[".repeat(5000), "]".repeat(5000)));
    let answer = sandbox.ok(&["search", "[$A]", "--mode", "pattern"]);
    assert!(answer.starts_with("flat.js") && answer.contains("deep to search, such as deep.js"), "{answer}");
}

#[test]
fn an_index_that_is_overwritten_while_in_use_is_rebuilt() {
    let sandbox = Sandbox::new("//- /a.py\ndef marker(): ...\n//- /b.py\nfrom a import marker\nmarker()\n");
    // The daemon renews its segments' stamps once, and indexes this write only after that.
    sandbox.index_and_settle();
    sandbox.write("b.py", sandbox.read("b.py"));
    for is_truncated in [false, true] {
        let pid = sandbox.json(&["index"])["pid"].clone();
        let mut segments = entries_below(&sandbox.parsimon_home().join("cache/trees"));
        segments.retain(|path| path.parent().unwrap().ends_with("index"));
        assert!(!segments.is_empty());
        for path in segments {
            let file = std::fs::File::options().write(true).open(path).unwrap();
            let size = file.metadata().unwrap().len();
            if is_truncated { file.set_len(0) } else { file.write_all_at(&vec![0; size as usize], 0) }.unwrap();
            // The kernel's own clock may not have ticked since the segment was written.
            file.set_modified(SystemTime::now()).unwrap();
        }
        assert_eq!(sandbox.json(&["search", "marker", "--mode", "text"])["total"], 3);
        assert_eq!(sandbox.json(&["status"])["pid"], pid);
    }
}

#[test]
fn cached_facts_expire_only_when_no_workspace_uses_them() {
    let sandbox = Sandbox::new("//- /kept.py\ndef kept(): ...\n//- /gone.py\ndef gone(): ...\n");
    let stored = || {
        let mut files = entries_below(&sandbox.parsimon_home().join("cache"));
        files.retain(|path| path.ends_with("renewed") || path.extension().is_some_and(|it| it == "python"));
        files
    };
    sandbox.ok(&["index"]);
    wait_until("the daemon has tidied up", || stored().len() == 3);
    sandbox.ok(&["stop"]);
    let long_ago = SystemTime::now() - Duration::from_secs(40 * 86_400);
    stored().iter().for_each(|path| std::fs::File::open(path).unwrap().set_modified(long_ago).unwrap());
    std::fs::remove_file(sandbox.root.join("gone.py")).unwrap();
    sandbox.ok(&["index"]);
    wait_until("one has expired", || stored().len() < 3);
    sandbox.ok(&["read", "kept"]);
    assert_eq!((stored().len(), sandbox.json(&["status"])["parses"].as_u64()), (2, Some(0)));
}

#[test]
fn the_top_of_the_file_system_is_not_crawled() {
    let sandbox = Sandbox::new("");
    let status = Output::of(sandbox.command(&["status", "--json"]).current_dir("/"), b"").ok();
    assert_eq!(serde_json::from_str::<serde_json::Value>(&status).unwrap()["files"], 0);
}

#[test]
fn a_dirty_tree_that_stays_as_it_is_causes_no_write() {
    let sandbox = Sandbox::new("//- /a.py\ndef f(): ...\n");
    sandbox.commit("first");
    sandbox.write("a.py", "def g(): ...\n");
    let parses = sandbox.index_and_settle()["parses"].clone();
    let cache = || {
        let mut files = entries_below(&sandbox.parsimon_home().join("cache"));
        files.retain(|path| path.is_file());
        files.sort();
        files
    };
    let first = sandbox.ok(&["read", "a.py"]);
    let before = cache();
    assert_eq!(sandbox.ok(&["read", "a.py"]), first);
    assert_eq!((sandbox.json(&["index"])["parses"].clone(), cache()), (parses, before));
}

#[test]
fn an_edit_lands_in_the_worktree_that_it_names_and_says_so() {
    let sandbox = Sandbox::new("//- /x.py\nx = 1\n");
    sandbox.commit("first");
    sandbox.git(&["worktree", "add", "-q", ".worktrees/a"]);
    let answer = sandbox.ok(&["edit", "--root", ".worktrees/a", "--path", "x.py", "--old", "1", "--new", "2"]);
    let answer = answer.replace(sandbox.root.to_str().unwrap(), "ROOT");
    assert!(answer.contains(".worktrees/a") && !answer.contains("sav"), "{answer}");
    assert_eq!([sandbox.read("x.py"), sandbox.read(".worktrees/a/x.py")], ["x = 1\n", "x = 2\n"]);
}

#[test]
fn a_digest_leads_with_the_failure_whatever_the_summary_says() {
    let sandbox = Sandbox::new("");
    let script =
        "seq -f 'test_%g PASSED' 900; echo 'ERROR t.py::setup - no fixture'; echo '9 passed, 1 error in 1s'; exit 1";
    let answer = sandbox.run(&["exec", script]).stdout;
    assert!(answer.starts_with("exit 1") && answer.contains("no fixture") && answer.contains("1 error"), "{answer}");
}

#[test]
fn an_install_leaves_gits_settings_alone() {
    let sandbox = Sandbox::new("");
    sandbox.commit("first");
    let settings = sandbox.git(&["config", "--list"]);
    sandbox.ok(&["install", "claude", "codex", "--yes"]);
    assert_eq!(sandbox.git(&["config", "--list"]), settings);
}
