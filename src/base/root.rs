//! Which folder is the workspace.

use std::path::{Path, PathBuf};

use super::platform;
use super::refusal::{Code, Result};

/// The git work tree that encloses `start`, else `start`; canonical, so that every spelling gives one root.
pub fn find(start: &Path) -> Result<PathBuf> {
    let start = platform::canonical(start).ok().filter(|path| path.is_dir()).ok_or_else(|| {
        Code::BadArgument.because(format!("name a folder that exists; {} is not one", start.display()))
    })?;
    // A repository of dotfiles in the home folder does not make every project below it one workspace.
    let work_tree = start.ancestors().take_while(|folder| !is_too_wide(folder)).find(|folder| is_work_tree(folder));
    Ok(work_tree.unwrap_or(&start).to_owned())
}

/// The root of this process's working folder.
pub fn current() -> Result<PathBuf> {
    find(Path::new("."))
}

fn is_work_tree(folder: &Path) -> bool {
    let git = folder.join(".git");
    git.is_file() || git.join("HEAD").exists()
}

/// The home folder and those above it hold far more than a project, so they are never crawled.
pub fn is_too_wide(folder: &Path) -> bool {
    folder.parent().is_none()
        || std::env::home_dir()
            .and_then(|home| platform::canonical(home).ok())
            .is_some_and(|home| home.starts_with(folder))
}

/// A work tree's `.git` folder, or the one that a file of that name points to.
pub fn own_git_dir(work_tree: &Path) -> PathBuf {
    let git = work_tree.join(".git");
    let target = read_plain(&git).and_then(|pointer| Some(work_tree.join(pointer.strip_prefix("gitdir:")?.trim())));
    target.unwrap_or(git)
}

/// The git folder that all worktrees of one repository share.
pub fn common_git_dir(work_tree: &Path) -> Option<PathBuf> {
    let own = own_git_dir(work_tree);
    let common = read_plain(&own.join("commondir")).unwrap_or_default();
    platform::canonical(own.join(common.trim())).ok().filter(|folder| folder.is_dir())
}

/// Reading a pipe would never end.
fn read_plain(file: &Path) -> Option<String> {
    file.is_file().then(|| std::fs::read_to_string(file).ok())?
}
