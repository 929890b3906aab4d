//! Commits, and the files that each changed.

use std::collections::HashMap;

use serde::Serialize;

use super::{Difference, Id, Repository, lossy};
use crate::base::path::RelPath;
use crate::base::refusal::Result;

/// How far back churn and co-change look.
const RECENT_COMMITS: usize = 1000;

/// A commit that touches more is a reformatting or an import, and says nothing about any one file.
const SWEEPING_FILES: usize = 50;

#[derive(Clone, Debug, Serialize)]
pub struct Commit {
    #[serde(rename = "commit")]
    pub id: Id,
    pub author: String,
    /// `2026-12-25`, in the author's time zone.
    pub date: String,
    pub subject: String,
    #[serde(skip)]
    pub parents: Vec<Id>,
    /// Empty unless asked for, and for a merge.
    #[serde(skip)]
    pub files: Vec<Difference>,
}

/// Which commits to list, newest first.
#[derive(Clone, Copy, Default)]
pub struct Log<'a> {
    /// `HEAD` when absent.
    pub from: Option<&'a Id>,
    /// Leaves out this commit and its ancestors.
    pub since: Option<&'a Id>,
    pub path: Option<&'a RelPath>,
    /// Goes on under a file's earlier names.
    pub follow: bool,
    pub with_files: bool,
    pub without_merges: bool,
    pub limit: usize,
}

impl Repository {
    pub fn log(&self, log: Log) -> Result<Vec<Commit>> {
        let (limit, since) = (format!("-n{}", log.limit), log.since.map(|since| format!("^{}", since.0)));
        let mut args = vec!["log", "-z", "--format=%H%n%P%n%aN%n%ad%n%s", "--date=short", "--encoding=UTF-8", &limit];
        args.extend(["--no-ext-diff", "--no-textconv", "--ignore-missing"]);
        // Exact renames are told from ids alone, so they cost no reading of contents.
        args.extend(if log.follow { &["--follow", "-M"][..] } else { &["-M100%"] });
        if log.with_files {
            args.extend(["--raw", "--no-abbrev", "--root"]);
        }
        args.extend(log.without_merges.then_some("--no-merges"));
        args.push(log.from.map_or("HEAD", |from| &from.0));
        args.extend(since.as_deref());
        args.push("--");
        args.extend(log.path.map(RelPath::as_str).filter(|path| !path.is_empty()));
        let output = lossy(&self.output(&args)?);
        let (mut fields, mut commits) = (output.split('\0'), Vec::<Commit>::new());
        while let Some(field) = fields.next() {
            match commits.last_mut() {
                Some(commit) if field.trim_start().starts_with(':') => {
                    commit.files.extend(Difference::parse(field, &mut fields));
                }
                _ => commits.extend(parse_commit(field)),
            }
        }
        Ok(commits)
    }

    /// Whether a merge is among the commits that `tip` has and `since` lacks.
    pub fn has_merges(&self, since: &Id, tip: &Id) -> Result<bool> {
        Ok(!self.output(&["rev-list", "--merges", "-n1", &tip.0, &format!("^{}", since.0), "--"])?.is_empty())
    }

    /// The files of each recent commit, under the names that they bear at `from`.
    pub fn recent_changes(&self, from: Option<&Id>) -> Result<Vec<Vec<RelPath>>> {
        let commits = self.log(Log { from, with_files: true, limit: RECENT_COMMITS, ..Log::default() })?;
        let (mut later_names, mut changes) = (HashMap::<RelPath, RelPath>::new(), Vec::new());
        for commit in commits.iter().filter(|commit| !commit.parents.is_empty()) {
            let mut files = Vec::new();
            for file in &commit.files {
                let name = later_names.get(&file.path).unwrap_or(&file.path).clone();
                if file.old_path == file.path {
                    files.push(name);
                } else {
                    later_names.insert(file.old_path.clone(), name);
                }
            }
            if (1..=SWEEPING_FILES).contains(&files.len()) {
                changes.push(files);
            }
        }
        Ok(changes)
    }
}

fn parse_commit(record: &str) -> Option<Commit> {
    let fields: Vec<&str> = record.trim_start().splitn(5, '\n').collect();
    let [id, parents, author, date, subject] = fields[..] else { return None };
    Some(Commit {
        id: Id(id.to_owned()),
        author: author.to_owned(),
        date: date.to_owned(),
        subject: subject.to_owned(),
        parents: parents.split_whitespace().map(|parent| Id(parent.to_owned())).collect(),
        files: Vec::new(),
    })
}
