//! Calls that differ between operating systems.

use std::io;
use std::os::unix::fs::{DirBuilderExt, OpenOptionsExt};
use std::path::{Path, PathBuf};

pub fn user_id() -> u32 {
    // SAFETY: `geteuid` takes no argument and cannot fail.
    unsafe { libc::geteuid() }
}

/// Makes a folder, and any missing above it, that only the owner can enter.
pub fn create_private_dir(path: &Path) -> io::Result<()> {
    std::fs::DirBuilder::new().recursive(true).mode(0o700).create(path)
}

/// Options under which a new file is its owner's alone.
pub fn private_file() -> std::fs::OpenOptions {
    let mut options = std::fs::File::options();
    options.mode(0o600);
    options
}

/// The file that standard output was opened on.
#[cfg(not(target_os = "macos"))]
pub fn standard_output_path() -> Option<PathBuf> {
    std::fs::read_link("/proc/self/fd/1").ok()
}

/// The file that standard output was opened on.
#[cfg(target_os = "macos")]
pub fn standard_output_path() -> Option<PathBuf> {
    let mut path = [0u8; libc::PATH_MAX as usize];
    // SAFETY: `F_GETPATH` writes at most `PATH_MAX` bytes.
    let found = unsafe { libc::fcntl(libc::STDOUT_FILENO, libc::F_GETPATH, path.as_mut_ptr()) } != -1;
    Some(std::ffi::CStr::from_bytes_until_nul(&path).ok().filter(|_| found)?.to_str().ok()?.into())
}

/// A short path for this user that does not depend on the environment.
pub fn private_temp_path() -> PathBuf {
    PathBuf::from(format!("/tmp/parsimon-{}", user_id()))
}
