//! `git status`, with the branch, the remote, the symbols changed, stashes and the last commits, in one call.

use serde::Serialize;

use super::changes::{Candidate, Changes, Source};
use super::summary::{self, FileSummary};
use super::{Request, commit_line, printable};
use crate::base::path::RelPath;
use crate::base::refusal::Result;
use crate::git::{Commit, Id, Log, Repository, StatusEntry};
use crate::text::counted;
use crate::text::tokens::{Budget, Page};
use crate::tools::{Answer, Context};

const LAST_COMMITS: usize = 5;
const SHOWN_STASHES: usize = 3;
const COMPARED_FILES: usize = 300;
const NAMED_SYMBOLS: usize = 6;

#[derive(Serialize)]
pub struct Status {
    branch: Option<String>,
    commit: Option<Id>,
    remote: Option<String>,
    upstream: Option<String>,
    ahead: Option<u32>,
    behind: Option<u32>,
    operation: Option<String>,
    shallow: bool,
    added: usize,
    removed: usize,
    results: Vec<Changed>,
    total: usize,
    stashes: Vec<String>,
    commits: Vec<Commit>,
    notes: Vec<String>,
}

#[derive(Serialize)]
struct Changed {
    /// `conflicted`, `staged`, `unstaged`, `untracked` or `unsaved`.
    state: &'static str,
    #[serde(flatten)]
    file: FileSummary,
}

pub fn gather(context: &Context, repository: &Repository, request: &Request) -> Result<Status> {
    let (state, (commits, stashes)) = rayon::join(
        || repository.status(),
        || (repository.log(Log { limit: LAST_COMMITS, ..Log::default() }), repository.stashes()),
    );
    let state = state?;
    let tracked = |sides: &dyn Fn(&StatusEntry) -> Option<(Source, Source)>| -> Vec<Candidate> {
        let candidate =
            |entry: &StatusEntry| sides(entry).map(|(old, new)| Candidate { path: entry.path.clone(), old, new });
        state.entries.iter().filter_map(candidate).collect()
    };
    let each = |paths: &[RelPath], old: Source, new: Source| -> Vec<Candidate> {
        paths.iter().map(|path| Candidate { path: path.clone(), old: old.clone(), new: new.clone() }).collect()
    };
    let sections = [
        ("conflicted", tracked(&|it| it.conflict.map(|_| (it.committed.clone().into(), Source::Disk)))),
        ("staged", tracked(&|it| it.is_staged.then(|| (it.committed.clone().into(), it.indexed.clone().into())))),
        ("unstaged", tracked(&|it| it.is_unstaged.then(|| (it.indexed.clone().into(), Source::Disk)))),
        ("untracked", each(&state.untracked, Source::Absent, Source::Disk)),
        ("unsaved", each(&context.workspace.unsaved_paths(), Source::Disk, Source::Working)),
    ];
    let differing = state.entries.iter().map(|entry| &entry.path).chain(&state.untracked);
    let (place, note) = request.place(context, differing)?;
    let (mut results, mut secrets) = (Vec::new(), 0);
    for (name, mut candidates) in sections {
        candidates.retain(|candidate| place.holds(&candidate.path));
        let changes = Changes::load(context, repository, candidates, COMPARED_FILES)?;
        secrets += changes.secrets;
        results.extend(summary::files(&changes).into_iter().map(|file| Changed { state: name, file }));
    }
    for entry in state.entries.iter().filter(|entry| entry.conflict.is_some()) {
        match results.iter_mut().find(|it| it.state == "conflicted" && it.file.path == entry.path) {
            Some(changed) => changed.file.note = entry.conflict.map(str::to_owned),
            None if place.holds(&entry.path) && !context.workspace.scope().is_secret(&entry.path) => {
                let (old_path, added, removed, symbols, hunks) = Default::default();
                let (path, note) = (entry.path.clone(), entry.conflict.map(str::to_owned));
                let file = FileSummary { path, change: "deleted", old_path, added, removed, note, symbols, hunks };
                results.insert(0, Changed { state: "conflicted", file });
            }
            None => {}
        }
    }
    let mut notes: Vec<String> = note.into_iter().chain(summary::secrets_note(secrets)).collect();
    let submodules = repository.submodules().into_iter().filter(|path| place.holds(path));
    notes.extend(submodules.filter_map(|path| submodule_note(context, &path)));
    Ok(Status {
        remote: repository.remote(state.upstream.as_deref()).map(|(name, url)| format!("{name} {url}")),
        branch: state.branch,
        commit: state.commit,
        upstream: state.upstream,
        ahead: state.ahead_behind.map(|(ahead, _)| ahead),
        behind: state.ahead_behind.map(|(_, behind)| behind),
        operation: repository.operation(),
        shallow: repository.is_shallow(),
        added: results.iter().map(|it| it.file.added).sum(),
        removed: results.iter().map(|it| it.file.removed).sum(),
        total: results.len(),
        results,
        stashes: stashes?,
        commits: commits?,
        notes,
    })
}

fn submodule_note(context: &Context, path: &RelPath) -> Option<String> {
    let inside = Repository::open(&context.workspace.scope().absolute(path)).and_then(|it| it.status());
    let state = match inside.map(|status| status.entries.len() + status.untracked.len()) {
        Ok(0) => return None,
        Ok(count) => counted(count, "uncommitted file"),
        Err(refusal) => refusal.message,
    };
    Some(printable(&format!("submodule {path}: {state}")))
}

impl Status {
    fn heading(&self) -> String {
        let mut parts = vec![match (&self.branch, &self.commit) {
            (Some(branch), Some(_)) => format!("on {branch}"),
            (Some(branch), None) => format!("on {branch}, no commits yet"),
            (None, commit) => format!("detached at {}", commit.as_ref().map_or("nothing", Id::short)),
        }];
        parts.extend(self.upstream.as_ref().map(|upstream| match self.ahead.zip(self.behind) {
            Some((0, 0)) => format!("level with {upstream}"),
            Some((ahead, behind)) => format!("{ahead} ahead of and {behind} behind {upstream}"),
            None => format!("its upstream {upstream} is gone"),
        }));
        parts.extend(self.shallow.then(|| "shallow clone".into()));
        parts.extend(self.remote.as_ref().map(|remote| format!("remote {remote}")));
        printable(&parts.join(", "))
    }
}

impl Answer for Status {
    fn render(&self, budget: Budget) -> String {
        let mut tail = self.notes.clone();
        tail.extend(self.stashes.iter().take(SHOWN_STASHES).map(|stash| printable(stash)));
        tail.extend((self.stashes.len() > SHOWN_STASHES).then(|| format!("{} stashes in all", self.stashes.len())));
        tail.extend((!self.commits.is_empty()).then(|| "last commits".to_owned()));
        tail.extend(self.commits.iter().map(|commit| format!("  {}", commit_line(commit))));
        let tail = tail.join("\n");

        let mut page = Page::new(budget, 30);
        page.push(&self.heading());
        self.operation.iter().for_each(|operation| page.note(&format!("in progress: {}", printable(operation))));
        page.push(&match self.total {
            0 => "no changes".to_owned(),
            _ => format!("lines: +{} -{}", self.added, self.removed),
        });
        // Each section gets its turn, so that a thousand untracked files do not hide what is unsaved.
        let sections: Vec<&[Changed]> = self.results.chunk_by(|a, b| a.state == b.state).collect();
        for (index, section) in sections.iter().enumerate() {
            let left = page.left().after(&tail);
            let mut part = Page::new(left.with_tokens(left.tokens / (sections.len() - index)), 20);
            part.note(&format!("{} ({})", section[0].state, section.len()));
            let fitting = section.iter().take_while(|changed| {
                let symbols = changed.file.symbol_lines(NAMED_SYMBOLS, false).join("; ");
                part.push(format!("  {}  {symbols}", changed.file.heading()).trim_end())
            });
            let left_out = section.len() - fitting.count();
            if left_out > 0 {
                part.note(&format!("  … {left_out} more: pass `path` or raise `budget`"));
            }
            page.note(&part.finish());
        }
        if !tail.lines().all(|line| page.push(line)) {
            page.note("… cut; raise `budget`");
        }
        page.finish()
    }
}
