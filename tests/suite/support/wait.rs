//! Waiting for another process. The limit only turns a hang into a failure, and measures nothing.

use std::time::{Duration, Instant};

#[track_caller]
pub fn wait_until(what: &str, mut holds: impl FnMut() -> bool) {
    let started = Instant::now();
    while !holds() {
        assert!(started.elapsed() < Duration::from_secs(90), "gave up waiting until {what}");
        std::thread::sleep(Duration::from_millis(20));
    }
}

/// A zombie counts as ended, since a container may have nobody to reap it.
pub fn is_running(pid: u32) -> bool {
    let state = std::process::Command::new("ps").args(["-o", "stat=", "-p", &pid.to_string()]).output();
    let state = match state {
        Ok(output) => String::from_utf8_lossy(&output.stdout).into_owned(),
        Err(_) => {
            std::fs::read_to_string(format!("/proc/{pid}/stat")).unwrap_or_default().rsplit(") ").take(1).collect()
        }
    };
    !state.trim().is_empty() && !state.trim().starts_with('Z')
}

/// Only for a process that the test itself caused to start.
pub fn signal(pid: u32, signal: i32) {
    // SAFETY: plain integer arguments.
    assert_eq!(unsafe { libc::kill(pid as i32, signal) }, 0);
}
