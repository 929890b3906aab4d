//! What a `path` argument stands for: in a subfolder, as a glob, and when it matches no file.

use crate::git::says;
use crate::support::{Output, Sandbox};

const PROJECT: &str = "
//- /.gitignore
logs/
//- /logs/today.txt
needle
//- /headers.py
top = 'needle'
//- /web/headers.py
own = 'needle'
//- /web/utils/text.py
needle = 1
//- /web/utils/notes.txt
needle
//- /lib/other.py
needle = 2
";

fn project() -> Sandbox {
    let sandbox = Sandbox::new(PROJECT);
    sandbox.commit("first");
    sandbox
}

#[test]
fn a_path_that_matches_no_file_is_widened_or_named() {
    let sandbox = project();
    let search = |path: &str| sandbox.ok(&["search", "needle", "--brief", "--path", path]);
    says(&search("web/utlis"), &["nothing was searched: no file matches `web/utlis`"]);
    says(&search("logs"), &["nothing was searched: logs is empty or ignored"]);
    for (path, files, reading) in [
        ("utils/*.py", &["web/utils/text.py"][..], "**/utils/*.py"),
        ("utils/text.py", &["web/utils/text.py"], "**/utils/text.py"),
        ("web/headers.py,lib/other.py", &["lib/other.py", "web/headers.py"], "{web/headers.py,lib/other.py}"),
        ("lib *.txt", &["lib/other.py", "web/utils/notes.txt"], "**/{lib,*.txt}"),
    ] {
        let answer = search(path);
        let found: Vec<&str> = answer.lines().filter(|line| !line.contains(' ')).collect();
        assert_eq!(found, files, "{answer}");
        says(&answer, &[&format!("read as `{reading}`")]);
    }
    assert_eq!(sandbox.ok(&["search", "utils/*.py"]), "web/utils/text.py\nread as `**/utils/*.py`\n");
}

#[test]
fn an_edit_never_widens_its_path() {
    let sandbox = project();
    sandbox.run(&["edit", "--path", "utils/*.py", "--pattern", "needle = $A", "--new", "pin = $A"]);
    assert_eq!(sandbox.read("web/utils/text.py"), "needle = 1\n");
}

#[test]
fn git_takes_a_glob_and_names_a_path_that_matches_nothing() {
    let sandbox = project();
    sandbox.write("web/utils/text.py", "needle = 3\n");
    sandbox.write("web/utils/notes.txt", "pin\n");
    std::fs::remove_file(sandbox.root.join("lib/other.py")).unwrap();
    for view in ["status", "diff", "review"] {
        let git = |path: &str| sandbox.ok(&["git", view, "--path", path]);
        for path in ["*.py", "text.py", "utils/*.py"] {
            assert!(git(path).contains("web/utils/text.py") && !git(path).contains("notes.txt"), "{}", git(path));
        }
        says(&git("wbe"), &["no file matches `wbe`"]);
        says(&git("lib/other.py"), &["other.py"]);
        assert!(!git("lib/other.py").contains("no file") && !git("headers.py").contains("no file"));
    }
    says(&sandbox.ok(&["git", "log", "--path", "*.py"]), &["no glob"]);
}

#[test]
fn dots_mean_the_folder_of_the_shell_also_for_a_new_file() {
    let sandbox = project();
    let run = |args: &[&str]| Output::of(sandbox.command(args).current_dir(sandbox.root.join("web")), b"").ok();
    for (given, meant) in [("./new.py", "web/new.py"), ("../up.py", "up.py"), ("./deep/new.py", "web/deep/new.py")] {
        assert!(!run(&["edit", "--path", given, "--content", "x = 1\n"]).contains("at the root"));
        assert_eq!(sandbox.read(meant), "x = 1\n");
    }
    run(&["edit", "--path", "./headers.py", "--move", "./h.py"]);
    assert_eq!([sandbox.read("web/h.py"), sandbox.read("headers.py")], ["own = 'needle'\n", "top = 'needle'\n"]);
    says(&run(&["read", "./lib/other.py"]), &["needle = 2"]);
    run(&["edit", "--path", "./up.py", "--old", "1", "--new", "2"]);
    says(&run(&["read", "./up.py"]), &["x = 2"]);
    run(&["edit", "--path", "./up.py", "--content", "x = 3\n"]);
    assert_eq!([sandbox.read("up.py"), sandbox.read("web/up.py")], ["x = 2\n", "x = 3\n"]);
}

#[test]
fn a_path_that_was_taken_from_the_root_says_so_in_a_subfolder() {
    let sandbox = project();
    let run = |args: &[&str]| Output::of(sandbox.command(args).current_dir(sandbox.root.join("web")), b"").ok();
    says(&run(&["read", "headers.py:1"]), &["top = ", "headers.py is at the root, not in web/"]);
    says(&run(&["edit", "--path", "new.py", "--content", "x = 1"]), &["new.py is at the root, not in web/"]);
    for args in [&["read", "lib/other.py", "utils/text.py"][..], &["edit", "--path", "web/b.py", "--content", "b = 1"]]
    {
        assert!(!run(args).contains("at the root"), "{args:?}");
    }
    assert!(!run(&["edit", r#"[{"symbol": "own", "rename": "mine"}]"#]).contains("at the root"));
}
