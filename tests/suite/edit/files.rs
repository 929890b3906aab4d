//! Whole files, and what a write must keep.

use std::fs;
use std::os::unix::fs::{MetadataExt, PermissionsExt, symlink};

use super::*;

#[test]
fn encodings_and_line_endings_survive() {
    let utf16 = |text: &str| format!("\u{FEFF}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<u8>>();
    let sandbox = Sandbox::new("");
    for (before, after) in [
        (b"a=1\r\nb=2\r\n".to_vec(), b"a=3\r\nb=4\r\n".to_vec()),
        (b"a=1\nb=2 # caf\xE9".to_vec(), b"a=3\nb=4 # caf\xE9".to_vec()),
        (b"\xEF\xBB\xBFa=1\nb=2\n".to_vec(), b"\xEF\xBB\xBFa=3\nb=4\n".to_vec()),
        (utf16("a=1\r\nb=2 # 😀\r\n"), utf16("a=3\r\nb=4 # 😀\r\n")),
    ] {
        sandbox.write("中文/a b.py", &before);
        edit(&sandbox, json!([{"path": "中文/a b.py", "old": "a=1\nb=2", "new": "a=3\nb=4"}]));
        assert_eq!(fs::read(sandbox.root.join("中文/a b.py")).unwrap(), after);
    }
    sandbox.write("old.txt", b"caf\xE9\r\n");
    has(&refused(&sandbox, json!([{"path": "old.txt", "old": "caf", "new": "😀"}]), "bad_argument"), &["😀"]);
    edit(&sandbox, json!([{"path": "old.txt", "content": "é\nx\n"}]));
    assert_eq!(fs::read(sandbox.root.join("old.txt")).unwrap(), b"\xE9\r\nx\r\n");
}

#[test]
fn bytes_that_are_not_utf8_survive_every_kind_of_edit() {
    let sandbox = Sandbox::new("");
    for (fields, code) in [
        (json!({"symbol": "x", "new": "x = 2"}), b"x = 2"),
        (json!({"symbol": "x", "rename": "y"}), b"y = 1"),
        (json!({"path": "a.py", "pattern": "$A = 1", "new": "$A = 3"}), b"x = 3"),
    ] {
        let mixed = b"\n# \xC3\xA9 caf\xE9 \x81\xFF\n";
        sandbox.write("a.py", [&b"x = 1"[..], mixed].concat());
        edit(&sandbox, json!([fields]));
        assert_eq!(fs::read(sandbox.root.join("a.py")).unwrap(), [&code[..], mixed].concat());
    }
}

#[test]
fn modes_and_links_survive() {
    let sandbox = Sandbox::new("//- /real.md\none\n");
    let [real, link, hard] = ["real.md", "link.md", "hard.md"].map(|name| sandbox.root.join(name));
    fs::set_permissions(&real, fs::Permissions::from_mode(0o755)).unwrap();
    symlink("real.md", &link).unwrap();
    edit(&sandbox, json!([{"path": "link.md", "old": "one", "new": "second"}]));
    fs::hard_link(&real, &hard).unwrap();
    edit(&sandbox, json!([{"path": "link.md", "old": "second", "new": "3"}]));
    assert!(link.is_symlink());
    assert_eq!((sandbox.read("hard.md"), real.metadata().unwrap().mode() & 0o777), ("3\n".into(), 0o755));

    edit(&sandbox, json!([{"path": "link.md", "delete": true}]));
    assert!(!link.is_symlink() && real.exists());
    sandbox.ok(&["edit", "--undo", "last"]);
    assert!(link.is_symlink());
    fs::set_permissions(&real, fs::Permissions::from_mode(0o444)).unwrap();
    has(&refused(&sandbox, json!([{"path": "real.md", "content": "x"}]), "out_of_scope"), &["read-only"]);
}

#[test]
fn files_are_created_moved_and_deleted() {
    let sandbox = Sandbox::new("//- /a.txt\na\n//- /b.txt\nb\n");
    sandbox.write("logo.png", b"\x89\0\x01");
    refused(&sandbox, json!([{"path": "a.txt", "move": "b.txt"}]), "conflict");
    refused(&sandbox, json!([{"path": "gone.txt", "delete": true}]), "no_match");
    refused(&sandbox, json!([{"path": "logo.png", "old": "x", "new": "y"}]), "bad_argument");
    let answer = edit(
        &sandbox,
        json!([
            {"path": "x/y/new.txt", "content": ""},
            {"path": "logo.png", "move": "img/"},
            {"path": "b.txt", "delete": true},
            {"path": "a.txt", "move": "c.txt"},
            {"path": "c.txt", "old": "a", "new": "c"},
        ]),
    );
    has(&answer, &["x/y/new.txt  created", "img/logo.png  moved from logo.png", "b.txt  deleted"]);
    assert_eq!(fs::read(sandbox.root.join("img/logo.png")).unwrap(), b"\x89\0\x01");
    assert_eq!(sandbox.read("c.txt"), "c\n");
    sandbox.ok(&["edit", "--undo", "last"]);
    let mut names: Vec<_> = fs::read_dir(&sandbox.root).unwrap().map(|entry| entry.unwrap().file_name()).collect();
    names.sort();
    assert_eq!(names, ["a.txt", "b.txt", "logo.png"]);
    assert_eq!(sandbox.read("a.txt"), "a\n");
}

#[test]
fn a_write_that_fails_leaves_nothing_behind() {
    let sandbox = Sandbox::new("//- /a.txt\na\n");
    let edits =
        json!([{"path": "a.txt", "content": "b"}, {"path": "x/y", "content": "1"}, {"path": "x/y/z", "content": "2"}]);
    refused(&sandbox, edits, "");
    assert_eq!((sandbox.read("a.txt"), fs::read_dir(&sandbox.root).unwrap().count()), ("a\n".into(), 1));
}

#[test]
fn writes_stay_inside_the_root_and_out_of_git() {
    let sandbox = Sandbox::new("//- /a.txt\na\n");
    sandbox.commit("first");
    symlink(&sandbox.home, sandbox.root.join("out")).unwrap();
    symlink(".git", sandbox.root.join("inner")).unwrap();
    for path in ["../x.txt", "out/x.txt", ".git/x", "inner/x", "sub/.GIT/x", ".env"] {
        refused(&sandbox, json!([{"path": path, "content": "x"}]), "out_of_scope");
        refused(&sandbox, json!([{"path": "a.txt", "move": path}]), "out_of_scope");
    }
    assert!(!sandbox.home.join("x.txt").exists() && !sandbox.root.join(".git/x").exists());
}

#[test]
fn a_target_of_read_is_not_taken_for_a_new_file() {
    let sandbox = Sandbox::new("//- /a.py\ndef f(): ...\n");
    for fields in [
        json!({"path": "a.py#f", "content": "x"}),
        json!({"path": "a.py:1-2", "content": "x"}),
        json!({"path": "a.py#f", "delete": true}),
    ] {
        has(&refused(&sandbox, json!([fields]), "bad_argument"), &["pass a.py as `path`"]);
    }
    edit(&sandbox, json!([{"path": "notes#1.txt", "content": "x"}]));
}

#[test]
fn fields_that_make_no_edit_are_named() {
    let sandbox = Sandbox::new("//- /a.py\nx = 1\n");
    for (edits, expected) in [
        (json!([{"path": "a.py", "old": "x"}]), "add `new`; edit 1 has {path,old}"),
        (json!([{"pattern": "x", "new": "y"}]), "add `path`; edit 1 has {pattern,new}"),
        (json!([{"symbol": "x", "old": "1"}]), "add `new`; edit 1 has {symbol,old}"),
        (json!([{"path": "a.py", "move": "b.py", "delete": true}]), "edit 1 has {path,move,delete}"),
        (json!([]), "is empty"),
    ] {
        has(&refused(&sandbox, edits, "bad_argument"), &[expected]);
    }
}
