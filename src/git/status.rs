//! The state of the work tree: its branch, what differs from the last commit, and what git is in the middle of.

use super::{Entry, Id, Repository, lossy, path_of};
use crate::base::path::RelPath;
use crate::base::platform;
use crate::base::refusal::Result;
use crate::base::root;

#[derive(Debug, Default)]
pub struct Status {
    /// `None` before the first commit.
    pub commit: Option<Id>,
    /// `None` on a detached head.
    pub branch: Option<String>,
    pub upstream: Option<String>,
    /// `None` without an upstream, or when it is gone.
    pub ahead_behind: Option<(u32, u32)>,
    pub entries: Vec<StatusEntry>,
    pub untracked: Vec<RelPath>,
}

/// A tracked file that differs between the last commit, the index and the disk.
#[derive(Debug)]
pub struct StatusEntry {
    pub path: RelPath,
    pub committed: Option<Entry>,
    pub indexed: Option<Entry>,
    pub is_staged: bool,
    pub is_unstaged: bool,
    /// Such as `both modified`.
    pub conflict: Option<&'static str>,
}

impl Repository {
    pub fn status(&self) -> Result<Status> {
        // Git would look into a submodule under that repository's own filters, so only its commit is compared.
        let options = ["--branch", "--no-renames", "--untracked-files=all", "--ignore-submodules=dirty"];
        let output = lossy(&self.output(&[&["status", "--porcelain=v2", "-z"][..], &options].concat())?);
        let mut status = Status::default();
        for record in output.split('\0') {
            match record.split_once(' ') {
                Some(("#", header)) => status.take_header(header),
                Some(("?", path)) => status.untracked.extend(path_of(path)),
                Some(("1", fields)) => status.entries.extend(changed_entry(fields)),
                Some(("u", fields)) => status.entries.extend(conflicted_entry(fields)),
                _ => {}
            }
        }
        Ok(status)
    }

    /// The submodules that are checked out.
    pub fn submodules(&self) -> Vec<RelPath> {
        let listing = Some(self.root.join(".gitmodules")).filter(|file| file.is_file());
        let listing = listing.and_then(|file| std::fs::read_to_string(file).ok()).unwrap_or_default();
        let settings = listing.lines().filter_map(|line| line.split_once('='));
        let paths = settings.filter(|(key, _)| key.trim() == "path");
        let is_checked_out = |path: &RelPath| {
            let folder = self.root.join(path.as_str());
            Repository::exists_at(&folder) && platform::canonical(&folder).is_ok_and(|real| real == folder)
        };
        paths.filter_map(|(_, path)| path_of(path.trim().trim_matches('"'))).filter(is_checked_out).collect()
    }

    /// Newest first, each as `stash@{0} MESSAGE`.
    pub fn stashes(&self) -> Result<Vec<String>> {
        let Some(common) = crate::base::root::common_git_dir(&self.root) else { return Ok(Vec::new()) };
        if !common.join("logs/refs/stash").exists() && !common.join("reftable").exists() {
            return Ok(Vec::new());
        }
        let listing = self.output(&["log", "-g", "--ignore-missing", "--format=%gs", "refs/stash", "--"])?;
        Ok(lossy(&listing).lines().enumerate().map(|(index, line)| format!("stash@{{{index}}} {line}")).collect())
    }

    /// Such as `merge of 1a2b3c4d` or `rebase of topic, step 2 of 5`.
    pub fn operation(&self) -> Option<String> {
        let git = root::own_git_dir(&self.root);
        let read = |name: &str| std::fs::read_to_string(git.join(name)).ok().map(|text| text.trim().to_owned());
        for (folder, step, steps) in [("rebase-merge", "msgnum", "end"), ("rebase-apply", "next", "last")] {
            if !git.join(folder).is_dir() {
                continue;
            }
            let read = |name: &str| read(&format!("{folder}/{name}"));
            let branch = read("head-name").map(|name| format!("rebase of {}", name.trim_start_matches("refs/heads/")));
            let progress = read(step).zip(read(steps)).map(|(step, steps)| format!(", step {step} of {steps}"));
            return Some(branch.unwrap_or_else(|| "git am".into()) + &progress.unwrap_or_default());
        }
        [("MERGE_HEAD", "merge"), ("CHERRY_PICK_HEAD", "cherry-pick"), ("REVERT_HEAD", "revert")]
            .iter()
            .find_map(|(file, name)| Some(format!("{name} of {}", Id(read(file)?).short())))
            .or_else(|| git.join("BISECT_LOG").exists().then(|| "bisect".into()))
    }
}

impl Status {
    fn take_header(&mut self, header: &str) {
        match header.split_once(' ') {
            Some(("branch.oid", id)) if id != "(initial)" => self.commit = Some(Id(id.to_owned())),
            Some(("branch.head", name)) if name != "(detached)" => self.branch = Some(name.to_owned()),
            Some(("branch.upstream", name)) => self.upstream = Some(name.to_owned()),
            Some(("branch.ab", counts)) => {
                let count = |text: &str| text.trim_start_matches(['+', '-']).parse().ok();
                self.ahead_behind = counts.split_once(' ').and_then(|(ahead, behind)| count(ahead).zip(count(behind)));
            }
            _ => {}
        }
    }
}

fn changed_entry(record: &str) -> Option<StatusEntry> {
    let fields: Vec<&str> = record.splitn(8, ' ').collect();
    let [states, _, committed_mode, indexed_mode, _, committed, indexed, path] = fields[..] else { return None };
    Some(StatusEntry {
        path: path_of(path)?,
        committed: Entry::new(committed_mode, committed),
        indexed: Entry::new(indexed_mode, indexed),
        is_staged: !states.starts_with('.'),
        is_unstaged: !states.ends_with('.'),
        conflict: None,
    })
}

fn conflicted_entry(record: &str) -> Option<StatusEntry> {
    let fields: Vec<&str> = record.splitn(10, ' ').collect();
    let [states, _, _, our_mode, _, _, _, ours, _, path] = fields[..] else { return None };
    let conflict = Some(match states {
        "DD" => "both deleted",
        "AA" => "both added",
        "AU" => "added by us",
        "UA" => "added by them",
        "DU" => "deleted by us",
        "UD" => "deleted by them",
        _ => "both modified",
    });
    let committed = Entry::new(our_mode, ours);
    Some(StatusEntry { path: path_of(path)?, committed, indexed: None, is_staged: false, is_unstaged: false, conflict })
}
