//! A write that finished before a call began is visible to it, and the caches never change an answer.

use std::path::{Path, PathBuf};
use std::process::Stdio;

use serde_json::json;

use crate::support::{Mcp, Sandbox};

fn write_then_ask(settings: &str, freshness: &str) {
    let sandbox = Sandbox::new("//- /a.py\ndef f000(): pass\n");
    sandbox.configure(settings);
    let mcp = Mcp::start(&sandbox);
    assert!(sandbox.json(&["index"])["freshness"].as_str().unwrap().starts_with(freshness));
    for round in 1..100 {
        // The size stays the same, and often the time too.
        let (path, name) =
            (if round % 10 == 0 { format!("new/{round}/b.py") } else { "a.py".into() }, format!("f{round:03}"));
        sandbox.write(&path, format!("def {name}(): pass\n"));
        let answer = mcp.ok("read", json!({"targets": [name]}));
        assert!(answer.starts_with(&format!("{path}:1-1  {name}")), "{answer}");
    }
}

#[cfg(target_os = "linux")]
#[test]
fn every_write_is_seen_when_watching() {
    write_then_ask("", "watching");
}

#[test]
fn every_write_is_seen_when_checking_files() {
    write_then_ask("watch = false", "checking files");
}

#[cfg(target_os = "linux")]
#[test]
fn losing_the_cache_does_not_stop_the_watcher() {
    let sandbox = Sandbox::new("//- /a.py\ndef before(): pass\n");
    sandbox.index_and_settle();
    std::fs::remove_dir_all(sandbox.parsimon_home().join("cache")).unwrap();
    sandbox.write("a.py", "def after(): pass\n");
    assert!(sandbox.ok(&["read", "after"]).contains("def after"));
    assert!(sandbox.ok(&["status"]).contains("watching"));
}

#[cfg(target_os = "linux")]
#[test]
fn lost_events_are_made_up_for() {
    use crate::support::signal;
    let sandbox = Sandbox::new("//- /a.py\ndef before(): pass\n//- /x\n//- /y\n");
    let pid = sandbox.json(&["index"])["pid"].as_u64().unwrap() as u32;
    let queue: usize =
        std::fs::read_to_string("/proc/sys/fs/inotify/max_queued_events").unwrap().trim().parse().unwrap();
    let files = ["x", "y"].map(|name| std::fs::File::create(sandbox.root.join(name)).unwrap());
    signal(pid, libc::SIGSTOP);
    (0..queue.min(200_000) + 10).for_each(|i| files[i % 2].set_len(1).unwrap());
    sandbox.write("unheard/b.py", "def after(): pass\n");
    signal(pid, libc::SIGCONT);
    assert!(sandbox.ok(&["read", "after"]).contains("def after"));
    sandbox.write("unheard/b.py", "def later(): pass\n");
    assert!(sandbox.ok(&["read", "later"]).contains("def later"));
}

#[test]
fn a_branch_switch_leaves_nothing_behind_even_while_the_daemon_is_down() {
    let sandbox = Sandbox::new("//- /a.py\ndef from_a(): pass\n");
    sandbox.commit("a");
    sandbox.git(&["checkout", "-q", "-b", "other"]);
    sandbox.git(&["rm", "-q", "a.py"]);
    sandbox.write("b.py", "def from_b(): pass\n");
    sandbox.commit("b");
    let found = || sandbox.json(&["search", "from_", "--mode", "symbol"])["results"].to_string();
    sandbox.ok(&["index"]);
    sandbox.git(&["checkout", "-q", "main"]);
    assert!(found().contains("from_a") && !found().contains("from_b"));
    sandbox.ok(&["index"]);
    sandbox.ok(&["stop"]);
    sandbox.git(&["checkout", "-q", "other"]);
    assert!(found().contains("from_b") && !found().contains("from_a"));
}

#[test]
fn moved_folders_and_changed_ignore_rules_are_followed() {
    let sandbox = Sandbox::new("//- /old/in/a.py\ndef moved(): pass\n");
    sandbox.commit("first");
    sandbox.ok(&["index"]);
    let paths = || sandbox.ok(&["search", "*.py", "--mode", "files"]);
    std::fs::rename(sandbox.root.join("old"), sandbox.root.join("new")).unwrap();
    assert_eq!(paths(), "new/in/a.py\n");
    sandbox.write("new/in/b.py", "");
    sandbox.write("old/in/c.py", "");
    assert_eq!(paths(), "new/in/a.py\nnew/in/b.py\nold/in/c.py\n");
    sandbox.write(".gitignore", "new/\n");
    assert_eq!(paths(), "old/in/c.py\n");
    sandbox.write(".gitignore", "");
    sandbox.write(".git/info/exclude", "old/\n");
    assert_eq!(paths(), "new/in/a.py\nnew/in/b.py\n");
}

fn files_below(folder: &Path) -> Vec<PathBuf> {
    let entries = std::fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    entries.flat_map(|path| if path.is_dir() { files_below(&path) } else { vec![path] }).collect()
}

#[test]
fn nothing_is_parsed_twice_across_touches_restarts_and_copies() {
    let sandbox = Sandbox::new("//- /a.py\ndef one(): pass\n//- /b.rs\nfn two() {}\n");
    assert_eq!(sandbox.json(&["index"])["parses"], 2);
    sandbox.write("a.py", "def one(): pass\n");
    sandbox.write("copy.rs", "fn two() {}\n");
    assert_eq!(sandbox.json(&["index"])["parses"], 2);
    sandbox.ok(&["stop"]);
    let restarted = sandbox.json(&["status"]);
    assert_eq!((&restarted["indexed"], &restarted["files"]), (&json!(3), &json!(3)));
    assert_eq!(sandbox.json(&["search", "two"])["total"], 2);
    assert_eq!(sandbox.json(&["status"])["parses"], 0);
}

#[test]
fn a_file_indexed_just_after_its_write_stays_indexed_across_a_restart() {
    let sandbox = Sandbox::new("//- /a.py\ndef one(): pass\n");
    for round in 0..5 {
        sandbox.ok(&["index"]);
        sandbox.write(format!("note{round}.txt"), "just written\n");
        sandbox.ok(&["index"]);
        sandbox.ok(&["stop"]);
        assert_eq!(sandbox.json(&["status"])["indexed"], 2 + round);
    }
}

#[test]
fn a_cold_question_parses_only_the_files_that_hold_the_name() {
    let sandbox = Sandbox::new("//- /a.py\ndef wanted(): pass\n");
    (0..50).for_each(|i| sandbox.write(format!("other{i}.py"), format!("def other{i}(): pass\n")));
    let answer = crate::support::Output::of(sandbox.command(&["read", "wanted"]).env("PARSIMON_NO_DAEMON", "1"), b"");
    assert!(answer.ok().contains("def wanted"));
    assert_eq!(files_below(&sandbox.parsimon_home().join("cache/facts")).len(), 1);
}

#[test]
fn a_damaged_cache_is_rebuilt() {
    let sandbox = Sandbox::new("//- /a.py\nclass Kept:\n    def alive(self): pass\n");
    sandbox.ok(&["index"]);
    let expected = sandbox.ok(&["search", "alive"]);
    let damages: [fn(&mut Vec<u8>); 3] = [
        Vec::clear,
        |bytes| bytes.truncate(bytes.len() / 2),
        |bytes| bytes.iter_mut().rev().take(9).for_each(|byte| *byte ^= 5),
    ];
    for damage in damages {
        sandbox.ok(&["stop"]);
        for path in files_below(&sandbox.parsimon_home().join("cache")) {
            let mut bytes = std::fs::read(&path).unwrap();
            damage(&mut bytes);
            std::fs::write(path, bytes).unwrap();
        }
        assert_eq!(sandbox.ok(&["search", "alive"]), expected);
        sandbox.ok(&["index"]);
        assert_eq!(sandbox.ok(&["search", "alive"]), expected);
    }
}

#[test]
fn an_index_whose_writer_was_killed_midway_is_completed() {
    let sandbox = Sandbox::new("");
    (0..300).for_each(|i| sandbox.write(format!("{i}.py"), format!("def unit_{i}(): pass\n")));
    let facts = sandbox.parsimon_home().join("cache/facts");
    let mut command = sandbox.command(&["index"]);
    let mut writer = command.env("PARSIMON_NO_DAEMON", "1").stdout(Stdio::null()).spawn().unwrap();
    while !(facts.exists() && files_below(&facts).len() > 50) && writer.try_wait().unwrap().is_none() {}
    writer.kill().unwrap();
    writer.wait().unwrap();
    let found = || ["text", "symbol"].map(|mode| sandbox.json(&["search", "unit_", "--mode", mode])["total"].clone());
    assert_eq!(found(), [300, 300]);
    assert_eq!(sandbox.json(&["index"])["indexed"], 300);
    assert_eq!(found(), [300, 300]);
}
