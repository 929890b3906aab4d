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
    /// Where the list stops short, the `head` from which it goes on.
    #[serde(skip_serializing_if = "Option::is_none")]
    next: Option<String>,
    notes: Vec<String>,
    /// The commit that the walk began at, if it has passed a merge.
    #[serde(skip)]
    forked_tip: Option<Id>,
}

#[derive(Serialize)]
struct Event {
    #[serde(flatten)]
    commit: Commit,
    /// What it did to the symbol, or which files it changed.
    text: String,
    /// How many commits the walk had passed before it.
    #[serde(skip)]
    position: usize,
}

/// The position that a page starts from, and how many commits it lists.
#[derive(Clone, Copy)]
struct Window {
    start: usize,
    length: usize,
}

/// The first commit that a page leaves out.
struct Stop {
    commit: Id,
    position: usize,
}

/// Splits `3f2a9c1+30`, which `History::resumption` writes.
fn resumed(head: &str) -> Option<(&str, usize)> {
    let (tip, passed) = head.split_once('+')?;
    let is_id = tip.len() >= 7 && tip.bytes().all(|byte| byte.is_ascii_hexdigit());
    Some((tip, passed.parse::<u32>().ok().filter(|_| is_id)? as usize))
}

/// A symbol under the path and name that it bore at some time.
#[derive(Clone, PartialEq)]
struct Trail {
    path: RelPath,
    name: String,
}

pub fn gather(context: &Context, repository: &Repository, request: &Request) -> Result<History> {
    let (base, head, _) = range::ends(request)?;
    let (head, start) = head.and_then(resumed).map_or((head, 0), |(tip, passed)| (Some(tip), passed));
    let length = request.limit.filter(|&limit| limit > 0).map_or(LISTED_COMMITS, |limit| limit.min(EXAMINED_COMMITS));
    let window = Window { start, length };
    let [since, head] = [base, head].map(|name| name.map(|name| repository.resolve(name)).transpose());
    let (since, head) = (since?, head?);
    let mut history = History { results: Vec::new(), next: None, notes: Vec::new(), forked_tip: None };
    let Some(tip) = head.clone().or(repository.head()?) else {
        history.notes.push("no commits yet".into());
        return Ok(history);
    };
    let log = Log { from: Some(&tip), since: since.as_ref(), with_files: true, ..Log::default() };
    let stop = if let Some(given) = &request.symbol {
        let mut trail = Some(revision::at(context, repository, &head.clone().into(), |context| {
            let given = qualified(request, given);
            context.query(|snapshot| {
                let found = context.symbol(snapshot, &given)?;
                // The history of a field that an assignment makes is that of the function around it.
                let facts = snapshot.facts(found.file);
                let around = facts.enclosing(facts.symbol(found.id).span.start).filter(|_| !facts.is_listed(found.id));
                let name = symbols::name_in_file(facts, around.unwrap_or(found.id));
                Ok(Trail { path: snapshot.path(found.file).clone(), name })
            })?
        })?);
        if let Some(now) = trail.clone().filter(|_| head.is_none()) {
            let (event, earlier) = step(&uncommitted(context, repository, &tip)?, &now);
            history.notes.extend(event.map(|event| format!("uncommitted: {event}")));
            trail = earlier;
        }
        let at_tip = trail.clone();
        let stop = history.follow(context, repository, log, window, &mut trail)?;
        history.note_merges(repository, &tip, stop.as_ref())?;
        let there = if history.forked_tip.is_some() { at_tip } else { trail };
        history.notes.extend(there.filter(|_| stop.is_some()).map(|it| format!("there it is {}#{}", it.path, it.name)));
        stop
    } else {
        let mut path = request.within(context)?;
        let scope = context.workspace.scope();
        if head.is_none() && scope.absolute(&path).is_file() && repository.entry(&tip, &path)?.is_none() {
            path = committed_path(context, repository, &tip, &path)?.unwrap_or(path);
        }
        let follow = !scope.absolute(&path).is_dir();
        // Git's own `--skip` miscounts under `--follow`.
        let commits = repository.log(Log { path: Some(&path), follow, limit: start + length + 1, ..log })?;
        if commits.is_empty() && !scope.absolute(&path).exists() {
            history.notes.push(format!("no commit changed {path}: log takes a whole path, and no glob"));
        }
        let mut commits = commits.into_iter().enumerate().skip(start);
        history.results.extend(commits.by_ref().take(length).map(|(position, mut commit)| {
            commit.files.retain(|file| !scope.is_secret(&file.path) && !scope.is_secret(&file.old_path));
            Event { text: files_of(&commit, follow), commit, position }
        }));
        let stop = commits.next().map(|(position, commit)| Stop { commit: commit.id, position });
        history.note_merges(repository, &tip, stop.as_ref())?;
        stop
    };
    let is_past_the_end = start > 0 && history.results.is_empty() && stop.is_none();
    history.notes.extend(is_past_the_end.then(|| "no older commits".into()));
    history.next = stop.map(|stop| history.resumption(&stop.commit, stop.position));
    history.notes.extend(repository.is_shallow().then(|| "a shallow clone: older commits are missing".into()));
    Ok(history)
}

/// `symbol`, within `path` if that was given too.
pub fn qualified(request: &Request, symbol: &str) -> String {
    let file = request.path.as_ref().filter(|_| SymbolPath::parse(symbol).path.is_none());
    file.map_or_else(|| symbol.to_owned(), |path| format!("{path}#{symbol}"))
}

fn uncommitted(context: &Context, repository: &Repository, tip: &Id) -> Result<Changes> {
    let range = Range { base: Some(tip.clone()), head: range::Version::WorkTree, title: String::new() };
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
    fn note_merges(&mut self, repository: &Repository, tip: &Id, stop: Option<&Stop>) -> Result<()> {
        let oldest = stop.map(|stop| &stop.commit).or(self.results.last().map(|event| &event.commit.id));
        let has_merges = oldest.map(|oldest| repository.has_merges(oldest, tip)).transpose()?;
        self.forked_tip = (has_merges == Some(true)).then(|| tip.clone());
        Ok(())
    }

    /// Past a merge, the ancestors of one commit are not all that is left, so the walk must be taken up where it was.
    fn resumption(&self, commit: &Id, position: usize) -> String {
        self.forked_tip.as_ref().map_or_else(|| commit.short().to_owned(), |tip| format!("{}+{position}", tip.short()))
    }

    /// Walks back through the commits of the symbol's file, and changes files wherever the symbol did.
    fn follow(
        &mut self,
        context: &Context,
        repository: &Repository,
        log: Log,
        window: Window,
        trail: &mut Option<Trail>,
    ) -> Result<Option<Stop>> {
        let (mut from, mut positions, end) = (log.from.cloned(), 0.., window.start + EXAMINED_COMMITS);
        while let Some((start, path)) = from.take().zip(trail.as_ref().map(|trail| trail.path.clone())) {
            let log = Log { from: Some(&start), path: Some(&path), limit: end + 1, without_merges: true, ..log };
            for (commit, position) in repository.log(log)?.into_iter().zip(&mut positions) {
                let Some(now) = trail.clone() else { break };
                if position == end || self.results.len() == window.length || context.control.is_cancelled() {
                    return Ok(Some(Stop { commit: commit.id, position }));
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
                let event = event.filter(|_| position >= window.start);
                self.results.extend(event.map(|text| Event { commit, text, position }));
                *trail = earlier;
                if has_moved {
                    break;
                }
            }
        }
        Ok(None)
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
        if let Some(next) = first_cut.map(|it| self.resumption(&it.commit.id, it.position)).or(self.next.clone()) {
            page.note(&format!("… older commits: pass head={next}"));
        } else if self.results.is_empty() && self.notes.is_empty() {
            page.note("no commit changed this");
        }
        self.notes.iter().for_each(|note| page.note(&printable(note)));
        page.finish()
    }
}
