//! Digests the output of commands that fail in Claude Code, which lets no hook replace it.
//!
//! A session-start hook may give Claude Code shell code to run before each command, and a command writes straight to a
//! file that Claude Code reads once the shell has ended. So we give it an `EXIT` trap, which after a failure puts the
//! digest into that file. The command, its status and the permission check are untouched.
//!
//! `CLAUDE_CODE_SHELL_PREFIX` could do the same, but it also wraps every hook and MCP server, and with our binary gone
//! no command would run. A trap that cannot run changes nothing.

use std::io::Write;

use super::output::{Printed, read_spilled};
use crate::base::{platform, root};
use crate::tools::savings::native::Intent;

/// How much of a failed command's output Claude Code shows.
const SHOWN_BYTES: usize = 10_000;
/// A command may export any of these, and the receipt must still go where the server looks for it.
const PINNED_VARIABLES: &[&str] = &["HOME", "PARSIMON_HOME", "XDG_CONFIG_HOME", "XDG_STATE_HOME"];

pub fn watch_failures() -> Option<()> {
    let quoted = |text: &str| shlex::try_quote(text).ok().map(|text| text.into_owned());
    let pin = |name: &&str| Some(format!("{name}={} ", quoted(&std::env::var(name).unwrap_or_default())?));
    let pinned: String = PINNED_VARIABLES.iter().map(pin).collect::<Option<_>>()?;
    let program = quoted(std::env::current_exe().ok()?.to_str()?)?;
    let script = r#""${BASH_EXECUTION_STRING:-${ZSH_EXECUTION_STRING:-}}""#;
    let action = format!(
        r#"{{ set -- "$?"; [ "$1" = 0 ] || {pinned}{program} hook claude --failed "$1" --script={script} || :; }} 2>/dev/null"#
    );
    let line = format!("trap {} EXIT\n", quoted(&action)?);
    let path = std::env::var_os("CLAUDE_ENV_FILE")?;
    if std::fs::read_to_string(&path).is_ok_and(|earlier| earlier.contains(&line)) {
        return None;
    }
    std::fs::File::options().create(true).append(true).open(path).ok()?.write_all(line.as_bytes()).ok()
}

/// Runs in the trap, with the command's output file as its standard output. `script` is all that the shell was given.
pub fn digest_failure(exit_code: i32, script: &str) -> Option<()> {
    // After `exec > build.log`, standard output is a file of the user's.
    let is_claudes = |path: &std::path::PathBuf| {
        path.extension().is_some_and(|end| end == "output")
            && path.parent().is_some_and(|folder| folder.ends_with("tasks"))
    };
    let path = platform::standard_output_path().filter(is_claudes)?;
    let words = shlex::split(script).unwrap_or_default();
    let command = words.windows(2).rfind(|pair| pair[0] == "eval").map_or("", |pair| &pair[1]);
    let text = read_spilled(&path)?;
    let length = text.len();
    let printed =
        Printed { text, exit_code: Some(exit_code), shown_bytes: length.min(SHOWN_BYTES), ..Printed::default() };
    if !printed.is_flood_of(command) || Intent::of_command(command).wants_exact_text() {
        return None;
    }
    let mut file = std::fs::File::options().write(true).open(&path).ok()?;
    let digest = printed.digest(command, "claude", &root::current().unwrap_or_default())?;
    // A child that outlived the command may have written more, which the receipt lacks.
    file.metadata().ok().filter(|now| now.len() == length as u64)?;
    file.write_all(digest.as_bytes()).and_then(|()| file.set_len(digest.len() as u64)).ok()
}
