//! What the packages rely on, and the generated manual. `packaging/check.py` tests the packages themselves.

use std::path::{Path, PathBuf};

use serde_json::Value;

use crate::support::{Output, Sandbox};

/// Puts the binary at `place` in the home, beside some empty files.
fn installed_at(sandbox: &Sandbox, place: &str, others: &[&str]) -> PathBuf {
    others.iter().for_each(|other| sandbox.write(sandbox.home.join(other), ""));
    let binary = sandbox.home.join(place);
    sandbox.place_binary(&binary);
    binary
}

/// With its own folder on `PATH`, as uvx runs it.
fn run(sandbox: &Sandbox, binary: &Path, line: &str) -> String {
    Output::of(sandbox.program(binary).args(line.split(' ')).env("PATH", binary.parent().unwrap()), b"").ok()
}

#[test]
fn install_names_the_binary_itself_unless_it_is_in_a_package_cache() {
    let cases: [(&str, &[&str], bool); 6] = [
        ("uv/archive-v0/a/bin/parsimon", &["uv/CACHEDIR.TAG", "uv/archive-v0/a/pyvenv.cfg"], true),
        ("uv/tools/a/bin/parsimon", &["uv/tools/a/CACHEDIR.TAG", "uv/tools/a/pyvenv.cfg"], false),
        ("target/release/parsimon", &["target/CACHEDIR.TAG"], false),
        (".npm/_npx/a/node_modules/parsimon-linux-x64/parsimon", &[], true),
        ("lib/node_modules/parsimon-linux-x64/parsimon", &[], false),
        ("dlx/bin/parsimon", &[], false),
    ];
    for (place, others, is_cached) in cases {
        let sandbox = Sandbox::new("");
        let (binary, copy) =
            (installed_at(&sandbox, place, others), sandbox.parsimon_home().join("state/bin/parsimon"));
        let plan = run(&sandbox, &binary, "install cursor --dry-run");
        let named = if is_cached { &copy } else { &binary };
        assert!(plan.contains(&format!("\"command\": \"{}\"", named.display())), "{plan}");
        assert!(!copy.exists());
    }
}

#[test]
fn what_install_wrote_outlives_the_cache_and_is_renewed_by_an_upgrade() {
    let sandbox = Sandbox::new("//- /a.py\ndef greet(): pass\n");
    let binary = installed_at(&sandbox, "_npx/a/node_modules/parsimon-linux-x64/parsimon", &[]);
    run(&sandbox, &binary, "install cursor --yes");
    let settings: Value = serde_json::from_str(&sandbox.read(sandbox.home.join(".cursor/mcp.json"))).unwrap();
    let copy = Path::new(settings["mcpServers"]["parsimon"]["command"].as_str().unwrap());
    assert!(!run(&sandbox, &binary, "install cursor --yes").contains("copied"));

    std::fs::write(copy, "an older release").unwrap();
    assert!(run(&sandbox, &binary, "install cursor --yes").contains("copied"));
    let report = run(&sandbox, &binary, "doctor cursor");
    assert!(!report.contains("not this binary"), "{report}");

    std::fs::remove_dir_all(sandbox.home.join("_npx")).unwrap();
    assert!(run(&sandbox, copy, "search greet").contains("a.py"));
}

#[test]
fn the_tool_reference_is_what_the_definitions_give() {
    let manual = Path::new(env!("CARGO_MANIFEST_DIR")).join("docs/reference.md");
    expect_test::expect_file![manual].assert_eq(&Sandbox::new("").ok(&["reference"]));
}
