//! Leaving out a test whose outside program is missing: visibly, and never in CI.

use std::io::Write;

/// Says what the calling test lacks. `script` is the one in `.ci/` that installs it.
#[track_caller]
pub fn skip(needs: &str, script: &str) {
    assert!(std::env::var_os("CI").is_none(), "CI skips no test, and this one needs {needs}");
    tell_skipped(&format!("{needs}. `.ci/run` gets that and runs all; see .ci/{script}"));
}

/// For what no script can install.
pub fn tell_skipped(needs: &str) {
    let test = std::thread::current().name().unwrap_or("a test").to_owned();
    let line = format!("SKIPPED {test}: it needs {needs}\n");
    // The test harness hides what `eprintln!` prints in a test that passes, but not this.
    let _ = std::io::stderr().write_all(line.as_bytes());
}
