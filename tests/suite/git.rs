//! The `git` tool and `rev`, against real repositories.

use std::os::unix::fs::PermissionsExt;

use serde_json::Value;

use crate::support::{Lsp, Sandbox};

const SHOP: &str = "
//- /cart.py
class Cart:
    def total(self, items):
        return sum(item.price * item.count for item in items if item.count > 0)

    def clear(self):
        self.items = []


def discount(price, rate):
    cut = price * rate / 100
    return max(0, round(price - cut, 2))


def legacy():
    return 1
//- /util.py
def slug(title):
    return '-'.join(word.lower() for word in title.split() if word.isalnum())


def shout(text):
    return text.upper()
";

fn shop() -> Sandbox {
    let sandbox = Sandbox::new(SHOP);
    sandbox.commit("Open the shop");
    sandbox
}

pub fn replace(sandbox: &Sandbox, path: &str, old: &str, new: &str) {
    let text = sandbox.read(path);
    assert!(text.contains(old), "{path} lacks {old}");
    sandbox.write(path, text.replace(old, new));
}

#[track_caller]
pub fn says(answer: &str, parts: &[&str]) {
    for part in parts {
        assert!(answer.contains(part), "no `{part}` in:\n{answer}");
    }
}

fn clone(of: &Sandbox, options: &[&str]) -> Sandbox {
    let clone = Sandbox::new("");
    clone.git(&[&["clone", "-q"], options, &[&format!("file://{}", of.root.display()), "."]].concat());
    clone
}

#[test]
fn status_tells_everything_in_one_call() {
    let origin = shop();
    let sandbox = clone(&origin, &[]);
    origin.commit("Theirs");
    sandbox.git(&["fetch", "-q"]);
    sandbox.commit("Ours");
    sandbox.git(&["remote", "set-url", "origin", "https://me:hunter2@example.invalid/shop.git"]);
    sandbox.write("util.py", "");
    sandbox.git(&["stash", "push", "-qm", "an idea"]);
    replace(&sandbox, "cart.py", "def clear(self)", "def clear(self, keep)");
    sandbox.git(&["add", "cart.py"]);
    replace(&sandbox, "cart.py", "return 1", "return 2");
    sandbox.write("中文/a b.py", "def fresh(): pass\n");
    sandbox.write(".env", "TOKEN=hunter2\n");
    let mut editor = Lsp::start(&sandbox);
    editor.open("util.py");
    editor.replace("util.py", "upper", "title");
    editor.sync("util.py");

    let answer = sandbox.ok(&["git"]);
    says(
        &answer,
        &[
            "on main, 1 ahead of and 1 behind origin/main, remote origin https://example.invalid/shop.git",
            "lines: +4 -3",
            "staged (1)\n  cart.py +1 -1  signature changed: Cart.clear",
            "unstaged (1)\n  cart.py +1 -1  body changed: legacy",
            "untracked (1)\n  中文/a b.py added +1 -0  added: fresh",
            "unsaved (1)\n  util.py +1 -1  body changed: shout",
            "stash@{0} On main: an idea",
            "test: Ours",
        ],
    );
    let diff = sandbox.ok(&["git", "diff"]);
    says(&diff, &["+    return text.title()", "holds secrets"]);
    assert!(!(answer + &diff).contains("hunter2"));
}

#[test]
fn diff_goes_by_symbol() {
    let sandbox = shop();
    let slug = sandbox.read("util.py").split("\n\n").next().unwrap().to_owned();
    replace(&sandbox, "util.py", &slug, "def whisper(text, times):\n    pass");
    replace(&sandbox, "cart.py", "def legacy():\n    return 1", &slug);
    replace(&sandbox, "cart.py", "def discount", "def rebate");
    replace(&sandbox, "cart.py", "self, items", "self, items, tax");
    replace(&sandbox, "cart.py", "= []", "= list()");
    sandbox.write("Cargo.lock", "locked = 1\n");
    let answer = sandbox.ok(&["git", "diff"]);
    says(
        &answer,
        &[
            "Cargo.lock added +1 -0 (lock file)",
            "removed: legacy",
            "rebate renamed from discount",
            "slug moved from util.py#slug",
            "Cart.total signature changed: def total(self, items) → def total(self, items, tax)",
            "body changed: Cart.clear\n",
            "added: whisper",
            "+        self.items = list()",
        ],
    );
    assert!(!answer.contains("locked = 1"));
    let one = sandbox.ok(&["git", "diff", "--symbol", "whisper"]);
    assert!(one.contains("+def whisper") && !one.contains("cart.py"), "{one}");
    says(&sandbox.ok(&["git", "diff", "--budget", "170"]), &["removed: legacy", "cut in 2 files"]);
}

#[test]
fn staged_sees_what_the_next_commit_would_hold() {
    let sandbox = shop();
    sandbox.write("page.py", "from util import shout\n\nprint(shout('hi'))\n");
    sandbox.commit("Add a page");
    replace(&sandbox, "util.py", "def shout", "def yell");
    sandbox.git(&["add", "util.py"]);
    replace(&sandbox, "util.py", "def slug", "def handle");
    replace(&sandbox, "page.py", "shout", "yell");
    sandbox.write("later.py", "x = 1\n");
    sandbox.git(&["add", "--intent-to-add", "later.py"]);

    let diff = sandbox.ok(&["git", "diff", "--staged"]);
    says(&diff, &["HEAD → staged: 1 file", "yell renamed from shout"]);
    assert!(!diff.contains("handle"), "{diff}");
    assert_eq!(sandbox.ok(&["call", "git", r#"{"view": "diff", "base": "--cached"}"#]), diff);
    says(&sandbox.ok(&["git", "diff", "--staged", "--base", "HEAD~1"]), &["2 files", "+print(shout('hi'))"]);

    // The caller was mended in the work tree alone.
    says(&sandbox.ok(&["git", "review", "--staged"]), &["page.py:3"]);
    assert!(!sandbox.ok(&["git", "review"]).contains("page.py:3"));
    assert_eq!(sandbox.run(&["git", "diff", "--staged", "--head", "HEAD"]).status, 2);
}

#[test]
fn an_unstaged_move_is_a_rename_and_line_endings_are_no_change() {
    let sandbox = shop();
    std::fs::rename(sandbox.root.join("util.py"), sandbox.root.join("text.py")).unwrap();
    sandbox.write("cart.py", sandbox.read("cart.py").replace('\n', "\r\n"));
    let answer = sandbox.ok(&["git", "diff"]);
    says(&answer, &["2 files, +0 -0", "util.py → text.py", "cart.py (only its mode, line endings or encoding)"]);
    says(&sandbox.ok(&["git", "blame", "--symbol", "shout"]), &["text.py:5-6", "Open the shop"]);
    says(&sandbox.ok(&["git", "log", "--path", "text.py"]), &["Open the shop"]);
}

#[test]
fn a_path_that_git_would_quote_keeps_its_name_in_every_view() {
    let sandbox = Sandbox::new("//- /src/中文/a b.rs\nfn wide() {}\n");
    sandbox.commit("First");
    replace(&sandbox, "src/中文/a b.rs", "{}", "{ 1; }");
    for view in ["status", "diff", "review"] {
        says(&sandbox.ok(&["git", view]), &["src/中文/a b.rs +1 -1", "body changed: wide"]);
    }
    sandbox.commit("Second");
    says(&sandbox.ok(&["git", "log", "--path", "src"]), &["Second  [src/中文/a b.rs]"]);
    says(&sandbox.ok(&["git", "blame", "--symbol", "wide"]), &["src/中文/a b.rs:1", "Second"]);
    says(&sandbox.ok(&["search", "wide", "--rev", "HEAD~1"]), &["src/中文/a b.rs", "fn wide() {}"]);
}

#[test]
fn history_follows_a_symbol_through_moves_and_renames() {
    let sandbox = shop();
    replace(&sandbox, "cart.py", "rate / 100", "rate / 100.0");
    sandbox.commit("Use floats");
    replace(&sandbox, "cart.py", "return 1", "return 2");
    sandbox.commit("Unrelated");
    let discount = sandbox.read("cart.py").split("\n\n\n").nth(1).unwrap().to_owned();
    replace(&sandbox, "cart.py", &discount, "");
    sandbox.write("util.py", format!("{}\n\n{discount}\n", sandbox.read("util.py")));
    sandbox.commit("Move it");
    replace(&sandbox, "util.py", "def discount", "def rebate");
    sandbox.commit("Name it");
    sandbox.git(&["mv", "util.py", "money.py"]);
    sandbox.commit("Name the file");
    replace(&sandbox, "money.py", "cut, 2", "cut, 3");

    let log = sandbox.json(&["git", "log", "--symbol", "rebate"]);
    let events = log["results"].as_array().unwrap().iter();
    let events: Vec<String> = events.map(|it| format!("{}: {}", it["subject"], it["text"]).replace('"', "")).collect();
    let expected = [
        "Name the file: its file was renamed from util.py",
        "Name it: renamed from discount",
        "Move it: moved from cart.py#discount",
        "Use floats: body changed",
        "Open the shop: added",
    ];
    assert_eq!(events, expected);
    assert_eq!(log["notes"][0], "uncommitted: body changed");
    says(&sandbox.ok(&["git", "log", "--path", "money.py"]), &["[renamed from util.py]", "Open the shop  [added]"]);
    let range = sandbox.ok(&["git", "log", "--base", "HEAD~2..HEAD~1"]);
    assert!(range.lines().count() == 1 && range.contains("Name it"), "{range}");

    let blame = sandbox.json(&["git", "blame", "--symbol", "rebate"]);
    let subjects: Vec<&Value> = blame["results"].as_array().unwrap().iter().map(|run| &run["subject"]).collect();
    assert_eq!(subjects[0], "Name it");
    assert_eq!(subjects[1], "Use floats");
    assert!(subjects[2].is_null(), "the edited line is uncommitted");
}

#[test]
fn rev_answers_without_a_checkout_and_parses_only_what_differs() {
    let sandbox = shop();
    sandbox.write("gone.py", "def vanished(): pass\n");
    sandbox.write(".env", "TOKEN=hunter2\n");
    sandbox.commit("More");
    sandbox.git(&["tag", "-a", "-m", "one", "v1"]);
    sandbox.git(&["rm", "-q", "gone.py", ".env"]);
    replace(&sandbox, "util.py", "def shout", "def yell");
    sandbox.commit("Less");
    sandbox.write("new.py", "def shout(): pass\n");
    sandbox.ok(&["index"]);
    let parses = || sandbox.json(&["status"])["parses"].as_u64().unwrap();
    let before = parses();

    let found = sandbox.json(&["search", "shout", "--rev", "v1"]);
    assert_eq!((&found["total"], &found["results"][0]["path"]), (&1.into(), &"util.py".into()));
    says(&sandbox.ok(&["read", "gone.py", "discount", "--rev", "v1"]), &["def vanished", "cut = price"]);
    assert_eq!(parses() - before, 2);
    assert_eq!(sandbox.json(&["search", "hunter2", "--rev", "v1"])["total"], 0);
    assert_eq!(sandbox.run(&["read", "new.py", "--rev", "v1"]).status, 1);
    assert_eq!(sandbox.json(&["search", "shout"])["results"][0]["path"], "new.py");
    says(&sandbox.run(&["search", "x", "--rev", "--output=x"]).stderr, &["no_match: name a branch"]);
}

#[test]
fn reading_runs_nothing_of_the_repository_and_leaves_its_index_alone() {
    let sandbox = shop();
    sandbox.write(".gitattributes", "* filter=spy diff=spy\n");
    sandbox.commit("Attributes");
    let (spy, mark) = (sandbox.root.join(".git/hooks/post-index-change"), sandbox.home.join("ran"));
    sandbox.write(&spy, format!("#!/bin/sh\ntouch '{}'\ncat\n", mark.display()));
    std::fs::set_permissions(&spy, std::fs::Permissions::from_mode(0o755)).unwrap();
    for key in ["filter.spy.clean", "filter.spy.smudge", "diff.spy.textconv", "diff.external", "core.fsmonitor"] {
        sandbox.git(&["config", key, spy.to_str().unwrap()]);
    }
    sandbox.git(&["config", "filter.spy.required", "true"]);
    // The same size, so that git has to read the file to tell.
    replace(&sandbox, "cart.py", "return 1", "return 2");
    sandbox.write("util.py", sandbox.read("util.py"));
    let index = std::fs::read(sandbox.root.join(".git/index")).unwrap();

    for view in ["status", "diff", "review", "log", "blame"] {
        sandbox.ok(&["git", view, "--path", "cart.py"]);
    }
    sandbox.ok(&["read", "cart.py", "--rev", "HEAD"]);
    assert!(!mark.exists());
    assert_eq!(std::fs::read(sandbox.root.join(".git/index")).unwrap(), index);
    sandbox.git(&["-c", "core.fsmonitor=", "status"]);
    assert!(mark.exists(), "plain git does run it");
}

#[test]
fn a_link_shows_nothing_of_its_target() {
    let sandbox = shop();
    sandbox.write(sandbox.home.join("private.py"), "hunter2 = 1\n");
    std::os::unix::fs::symlink(sandbox.home.join("private.py"), sandbox.root.join("link.py")).unwrap();
    let answer = sandbox.ok(&["git", "diff"]);
    assert!(answer.contains("link.py added (symbolic link)") && !answer.contains("hunter2"), "{answer}");
}

#[test]
fn no_repository_and_no_commits() {
    let sandbox = Sandbox::new(SHOP);
    says(&sandbox.run(&["git"]).stderr, &["no_match: run `git init`"]);
    says(&sandbox.run(&["search", "slug", "--rev", "main"]).stderr, &["not a git repository"]);
    sandbox.git(&["init", "-q", "-b", "main"]);
    says(&sandbox.ok(&["git"]), &["on main, no commits yet", "untracked (2)"]);
    says(&sandbox.ok(&["git", "diff"]), &["added: slug, shout"]);
    says(&sandbox.ok(&["git", "log"]), &["no commits yet"]);
    says(&sandbox.ok(&["git", "blame", "--symbol", "slug"]), &["uncommitted"]);
    says(&sandbox.run(&["git", "diff", "--base", "HEAD"]).stderr, &["has no commits yet"]);
}

#[test]
fn conflicts_a_rebase_and_a_detached_merge() {
    let sandbox = shop();
    for (branch, value) in [("topic", "return 2"), ("other", "return 3")] {
        sandbox.git(&["checkout", "-q", "-b", branch, "main"]);
        replace(&sandbox, "cart.py", "return 1", value);
        sandbox.commit(branch);
    }
    let conflict = |args: &[&str]| {
        let output = sandbox.program("git").args(["-c", "user.name=t", "-c", "user.email=t@t"]).args(args).output();
        assert!(!output.unwrap().status.success());
    };
    conflict(&["rebase", "topic"]);
    says(&sandbox.ok(&["git"]), &["in progress: rebase of other, step 1 of 1", "conflicted (1)"]);
    sandbox.git(&["rebase", "--abort"]);
    conflict(&["merge", "topic"]);
    says(&sandbox.ok(&["git"]), &["in progress: merge of", "cart.py +4 -0 (both modified)"]);
    says(&sandbox.ok(&["git", "diff"]), &["+<<<<<<<"]);
    sandbox.commit("Join them");
    sandbox.git(&["checkout", "-q", "--detach"]);
    let id = sandbox.git(&["rev-parse", "HEAD"]);
    says(&sandbox.ok(&["git"]), &[&format!("detached at {}", &id[..8]), "Join them (merge)"]);
}

#[test]
fn shallow_clones_submodules_and_worktrees() {
    let origin = shop();
    origin.commit("Second");
    let sandbox = clone(&origin, &["--depth", "1"]);
    says(&sandbox.ok(&["git", "log"]), &["Second", "shallow clone"]);
    says(&sandbox.run(&["git", "diff", "--base", "HEAD~1"]).stderr, &["git fetch --unshallow"]);

    sandbox.git(&["-c", "protocol.file.allow=always", "submodule", "-q", "add", origin.root.to_str().unwrap(), "lib"]);
    sandbox.commit("Add a submodule");
    sandbox.write("lib/util.py", "");
    sandbox.git(&["-C", "lib", "checkout", "-q", "HEAD~1"]);
    says(&sandbox.ok(&["git"]), &["unstaged (1)\n  lib (submodule)", "submodule lib: 1 uncommitted file"]);
    assert_eq!(sandbox.json(&["search", "discount", "--mode", "symbol", "--rev", "HEAD~1"])["total"], 1);

    let worktree = sandbox.home.join("side");
    sandbox.git(&["worktree", "add", "-q", "-b", "side", worktree.to_str().unwrap()]);
    sandbox.write(worktree.join("only.py"), "def here(): pass\n");
    says(&sandbox.ok(&["git", "--root", worktree.to_str().unwrap()]), &["on side", "only.py added +1 -0  added: here"]);
}

#[test]
fn the_pages_of_a_log_lose_no_commit_of_a_merged_branch() {
    let sandbox =
        Sandbox::new("//- /a.py\ndef tally():\n    first = 0\n    one = two = 1\n    three = 3\n    last = 0\n");
    sandbox.commit("start");
    sandbox.git(&["branch", "side"]);
    for number in 1..=4 {
        for (branch, name) in [("main", "first"), ("side", "last")] {
            sandbox.git(&["checkout", "-q", branch]);
            replace(&sandbox, "a.py", &format!("{name} = {}", number - 1), &format!("{name} = {number}"));
            sandbox.commit(&format!("{name} {number}"));
        }
    }
    sandbox.git(&["merge", "-q", "--no-edit", "main"]);
    let all = sandbox.git(&["log", "--no-merges", "--format=%s"]);
    for filter in [&[][..], &["--path", "a.py"], &["--symbol", "tally"]] {
        let (mut subjects, mut head) = (Vec::new(), Some("HEAD".to_owned()));
        while let Some(from) = head {
            let page = sandbox.json(&[&["git", "log", "--limit", "2", "--head", &from], filter].concat());
            subjects.extend(
                page["results"].as_array().unwrap().iter().map(|it| it["subject"].as_str().unwrap().to_owned()),
            );
            head = page["next"].as_str().map(str::to_owned);
        }
        subjects.retain(|subject| !subject.starts_with("Merge"));
        assert_eq!(subjects, all.lines().collect::<Vec<_>>(), "{filter:?}");
    }
    let straight = sandbox.json(&["git", "log", "--limit", "1", "--head", "main"]);
    assert!(sandbox.git(&["rev-parse", "main~1"]).starts_with(straight["next"].as_str().unwrap()));
}

#[test]
fn show_and_a_line_to_blame_are_understood() {
    let sandbox = Sandbox::new(SHOP);
    sandbox.commit("first");
    replace(&sandbox, "cart.py", "return 1", "return 2");
    sandbox.commit("second");
    says(&sandbox.ok(&["call", "git", r#"{"view": "show"}"#]), &["→ HEAD", "legacy", "return 2"]);
    let blame = sandbox.ok(&["call", "git", r#"{"view": "blame", "path": "cart.py", "line": 15}"#]);
    says(&blame, &["cart.py:15-15", "second"]);
}
