//! Where parsimon keeps its own files. `PARSIMON_HOME` moves all of them.

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use super::platform;

/// The path that a variable holds, unless it is empty.
pub fn from_env(name: &str) -> Option<PathBuf> {
    std::env::var_os(name).filter(|value| !value.is_empty()).and_then(|value| std::path::absolute(value).ok())
}

fn folder(xdg_variable: &str, under_home: &str, under_moved_home: &str) -> PathBuf {
    if let Some(home) = from_env("PARSIMON_HOME") {
        return home.join(under_moved_home);
    }
    from_env(xdg_variable)
        .map(|base| base.join("parsimon"))
        .or_else(|| Some(std::env::home_dir()?.join(under_home)))
        .unwrap_or_else(|| platform::private_temp_path().join(under_moved_home))
}

/// Holds the user's `config.toml`.
pub fn config_dir() -> PathBuf {
    folder("XDG_CONFIG_HOME", platform::CONFIG_FOLDER, "")
}

pub fn config_file() -> PathBuf {
    config_dir().join("config.toml")
}

/// Data that must outlive every upgrade, and the daemons' sockets and logs.
pub fn state_dir() -> PathBuf {
    folder("XDG_STATE_HOME", platform::STATE_FOLDER, "state")
}

/// Facts and indexes, which may be deleted at any time.
pub fn cache_dir() -> PathBuf {
    folder("XDG_CACHE_HOME", platform::CACHE_FOLDER, "cache")
}

/// A short name for a work tree, fit for a file name.
pub fn key_of(root: &Path) -> String {
    blake3::hash(root.as_os_str().as_encoded_bytes()).to_hex()[..16].to_owned()
}

/// Writes an owner-only file that readers see whole or not at all, making its folders as needed.
pub fn write_private(path: &Path, bytes: &[u8]) -> io::Result<()> {
    let folder = path.parent().unwrap_or(Path::new("."));
    platform::create_private_dir(folder)?;
    let mut staged = tempfile::NamedTempFile::new_in(folder)?;
    staged.write_all(bytes)?;
    let (_, staged) = staged.keep()?;
    platform::rename(&staged, path).inspect_err(|_| drop(std::fs::remove_file(&staged)))
}
