//! The history of the repository, of a path or of one symbol, through renames and moves.

use serde::Serialize;

use super::changes::{Candidate, Changes, MAX_COMPARED_FILES};
use super::range::{self, Range};
use super::{Request, commit_line, printable, revision, summary};
use crate::analysis::diff::{How, Place, SymbolChange};
use crate::analysis::symbols::{self, SymbolPath};
use crate::base::path::RelPath;
use crate::base::refusal::Result;
use crate::git::{Commit, Id, Log, Repository};
use crate::text::tokens::{Budget, Page};
use crate::tools::{Answer, Context};

const LISTED_COMMITS: usize = 30;
/// Each costs a parse of the file, the first time.
const EXAMINED_COMMITS: usize = 200;
const NAMED_FILES: usize = 3;

#[derive(Serialize)]
pub struct History {
    results: Vec<Event>,
    /// Where the list stops short, the revision from which it goes on.
    #[serde(skip_serializing_if = "Option::is_none")]
    next: Option<String>,
    notes: Vec<String>,
}

#[derive(Serialize)]
struct Event {
    #[serde(flatten)]
    commit: Commit,
    /// What it did to the symbol, or which files it changed.
    text: String,
}

/// A symbol under the path and name that it bore at some time.
#[derive(Clone, PartialEq)]
struct Trail {
    path: RelPath,
    name: String,
}

pub fn gather(context: &Context, repository: &Repository, request: &Request) -> Result<History> {
    let (base, head, _) = range::ends(request)?;
    let [since, head] = [base, head].map(|name| name.map(|name| repository.resolve(name)).transpose());
    let (since, head) = (since?, head?);
    let mut history = History { results: Vec::new(), next: None, notes: Vec::new() };
    let Some(tip) = head.clone().or(repository.head()?) else {
        history.notes.push("no commits yet".into());
        return Ok(history);
    };
    let log = Log { from: Some(&tip), since: since.as_ref(), with_files: true, ..Log::default() };
    if let Some(given) = &request.symbol {
        let mut trail = Some(revision::at(context, repository, head.as_ref(), |context| {
            let given = qualified(request, given);
            context.query(|snapshot| {
                let found = context.symbol(snapshot, &given)?;
                let name = symbols::name_in_file(snapshot.facts(found.file), found.id);
                Ok(Trail { path: snapshot.path(found.file).clone(), name })
            })?
        })?);
        if let Some(now) = trail.clone().filter(|_| head.is_none()) {
            let (event, earlier) = step(&uncommitted(context, repository, &tip)?, &now);
            history.notes.extend(event.map(|event| format!("uncommitted: {event}")));
            trail = earlier;
        }
        history.follow(context, repository, log, trail)?;
    } else {
        let mut path = request.within(context)?;
        let scope = context.workspace.scope();
        if head.is_none() && scope.absolute(&path).is_file() && repository.entry(&tip, &path)?.is_none() {
            path = committed_path(context, repository, &tip, &path)?.unwrap_or(path);
        }
        let follow = !scope.absolute(&path).is_dir();
        let mut commits = repository.log(Log { path: Some(&path), follow, limit: LISTED_COMMITS + 1, ..log })?;
        if commits.is_empty() && !scope.absolute(&path).exists() {
            history.notes.push(format!("no commit changed {path}: log takes a whole path, and no glob"));
        }
        history.next = commits.drain(LISTED_COMMITS.min(commits.len())..).next().map(|it| it.id.short().to_owned());
        history.results.extend(commits.into_iter().map(|mut commit| {
            commit.files.retain(|file| !scope.is_secret(&file.path) && !scope.is_secret(&file.old_path));
            Event { text: files_of(&commit, follow), commit }
        }));
    }
    history.notes.extend(repository.is_shallow().then(|| "a shallow clone: older commits are missing".into()));
    Ok(history)
}

/// `symbol`, within `path` if that was given too.
pub fn qualified(request: &Request, symbol: &str) -> String {
    let file = request.path.as_ref().filter(|_| SymbolPath::parse(symbol).path.is_none());
    file.map_or_else(|| symbol.to_owned(), |path| format!("{path}#{symbol}"))
}

fn uncommitted(context: &Context, repository: &Repository, tip: &Id) -> Result<Changes> {
    let range = Range { base: Some(tip.clone()), head: None, title: String::new() };
    Changes::load(context, repository, range.candidates(context, repository)?, MAX_COMPARED_FILES)
}

/// The committed name of a file that has been renamed since.
pub fn committed_path(context: &Context, repository: &Repository, tip: &Id, path: &RelPath) -> Result<Option<RelPath>> {
    Ok(uncommitted(context, repository, tip)?.files.into_iter().find(|it| it.path == *path).and_then(|it| it.old_path))
}

fn files_of(commit: &Commit, is_one_file: bool) -> String {
    match commit.files.as_slice() {
        [file] if is_one_file && file.old_path != file.path => format!("renamed from {}", file.old_path),
        [file] if is_one_file && file.old.is_none() => "added".into(),
        [file] if is_one_file && file.new.is_none() => "deleted".into(),
        _ if is_one_file => String::new(),
        files => {
            let named: Vec<&str> = files.iter().take(NAMED_FILES).map(|file| file.path.as_str()).collect();
            let more = files.len() - named.len();
            named.join(", ") + &if more > 0 { format!(", {more} more") } else { String::new() }
        }
    }
}

impl History {
    /// Walks back through the commits of the symbol's file, and changes files wherever the symbol did.
    fn follow(&mut self, context: &Context, repository: &Repository, log: Log, mut trail: Option<Trail>) -> Result<()> {
        let (mut from, mut examined) = (log.from.cloned(), 0);
        while let Some((start, path)) = from.take().zip(trail.as_ref().map(|trail| trail.path.clone())) {
            let log = Log { from: Some(&start), path: Some(&path), limit: EXAMINED_COMMITS + 1, ..log };
            for commit in repository.log(log)?.into_iter().filter(|commit| !commit.files.is_empty()) {
                let Some(now) = trail.take() else { break };
                examined += 1;
                if examined > EXAMINED_COMMITS || self.results.len() == LISTED_COMMITS || context.control.is_cancelled()
                {
                    self.next = Some(commit.id.short().to_owned());
                    self.notes.push(format!("there it is {}#{}", now.path, now.name));
                    return Ok(());
                }
                let load = |files: Vec<_>| {
                    let candidates = files.into_iter().map(Candidate::from).collect();
                    Changes::load(context, repository, candidates, MAX_COMPARED_FILES)
                };
                let (mut event, mut earlier) = step(&load(commit.files.clone())?, &now);
                // Only now is the whole commit worth reading: the symbol may have come from another of its files.
                if let Some(parent) = commit.parents.first().filter(|_| earlier.is_none()) {
                    (event, earlier) = step(&load(repository.differences(Some(parent), &commit.id)?)?, &now);
                }
                let has_moved = earlier.as_ref().is_some_and(|earlier| earlier.path != path);
                from = commit.parents.first().filter(|_| has_moved).cloned();
                self.results.extend(event.map(|text| Event { commit, text }));
                trail = earlier;
                if has_moved {
                    break;
                }
            }
        }
        Ok(())
    }
}

/// What `changes` did to the symbol, and what it was before them. It was nothing if they added it.
fn step(changes: &Changes, now: &Trail) -> (Option<String>, Option<Trail>) {
    let unchanged = (None, Some(now.clone()));
    let Some(file) = changes.files.iter().position(|file| file.path == now.path) else { return unchanged };
    let Some(document) = &changes.versions[file].new else { return unchanged };
    let address = format!("{}#{}", now.path, now.name);
    let Some(&id) = symbols::find_in(&document.facts, &now.path, &SymbolPath::parse(&address)).first() else {
        return unchanged;
    };
    let is_member = |change: &&SymbolChange| match (change.new, change.old, &changes.versions[file].old) {
        (Some(new), ..) => new.file == file && document.facts.ancestry(new.id).any(|around| around == id),
        (None, Some(old), Some(before)) if old.file == file => {
            before.facts.ancestry(old.id).any(|around| before.facts.qualified_name(around) == now.name)
        }
        _ => false,
    };
    if let Some(own) = changes.symbols.iter().find(|change| change.new == Some(Place { file, id })) {
        let earlier = own.old.and_then(|old| {
            let before = changes.old_of(old)?;
            Some(Trail { path: before.path.clone(), name: symbols::name_in_file(&before.facts, old.id) })
        });
        return (summary::symbol(changes, own).map(|summary| summary.event()), earlier);
    }
    let old_path = changes.files[file].old_path.clone();
    let members = changes.symbols.iter().filter(is_member).filter_map(|change| summary::symbol(changes, change));
    let mut events: Vec<String> = members.map(|it| format!("{} {}", it.symbol, summary::word(it.change))).collect();
    if events.len() > NAMED_FILES {
        events = vec![format!("{} members: {}", events.len(), summary::word(How::Body))];
    }
    events.extend(old_path.as_ref().map(|old| format!("its file was renamed from {old}")));
    let earlier = Trail { path: old_path.unwrap_or_else(|| now.path.clone()), name: now.name.clone() };
    ((!events.is_empty()).then(|| events.join(", ")), Some(earlier))
}

impl Answer for History {
    fn render(&self, budget: Budget) -> String {
        let mut page = Page::new(budget, 60);
        let line = |event: &Event| match event.text.as_str() {
            "" => commit_line(&event.commit),
            text => format!("{}  [{}]", commit_line(&event.commit), printable(text)),
        };
        let first_cut = self.results.iter().find(|event| !page.push(&line(event)));
        if let Some(next) = first_cut.map(|event| event.commit.id.short()).or(self.next.as_deref()) {
            page.note(&format!("… older commits: pass head={next}"));
        } else if self.results.is_empty() && self.notes.is_empty() {
            page.note("no commit changed this");
        }
        self.notes.iter().for_each(|note| page.note(&printable(note)));
        page.finish()
    }
}
