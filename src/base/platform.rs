//! Calls that differ between operating systems.

use std::io;
use std::os::unix::fs::DirBuilderExt;
use std::path::{Path, PathBuf};

pub fn user_id() -> u32 {
    // SAFETY: `geteuid` takes no argument and cannot fail.
    unsafe { libc::geteuid() }
}

/// Makes a folder, and any missing above it, that only the owner can enter.
pub fn create_private_dir(path: &Path) -> io::Result<()> {
    std::fs::DirBuilder::new().recursive(true).mode(0o700).create(path)
}

/// A short path for this user that does not depend on the environment.
pub fn private_temp_path() -> PathBuf {
    PathBuf::from(format!("/tmp/parsimon-{}", user_id()))
}
