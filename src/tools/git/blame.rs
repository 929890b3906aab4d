//! Who last wrote the lines of a file or a symbol, grouped by commit.

use std::collections::HashMap;
use std::sync::Arc;

use serde::Serialize;

use super::{Request, commit_line, log, printable, revision};
use crate::analysis::diff::LineDiff;
use crate::analysis::symbols;
use crate::base::path::RelPath;
use crate::base::refusal::{Code, Result};
use crate::git::{Blob, Commit, Id, Repository};
use crate::text::tokens::{Budget, Page};
use crate::text::{self, Text};
use crate::tools::{Answer, Context, notation};

/// Longer passages are given as ranges alone.
const MAX_QUOTED_LINES: u32 = 80;
/// Git recognises a move only by enough text, which one or two lines lack without their neighbours.
const MARGIN: u32 = 10;

#[derive(Serialize)]
pub struct Blame {
    results: Vec<Run>,
    total: usize,
    notes: Vec<String>,
    #[serde(skip)]
    passage: Passage,
}

/// Neighbouring lines from one commit, or from none yet.
#[derive(Serialize)]
struct Run {
    path: RelPath,
    line: u32,
    end_line: u32,
    #[serde(flatten)]
    commit: Option<Commit>,
}

struct Passage {
    path: RelPath,
    text: Arc<Text>,
    first: u32,
    last: u32,
}

pub fn gather(context: &Context, repository: &Repository, request: &Request) -> Result<Blame> {
    let head = request.head.as_deref().map(|name| repository.resolve(name)).transpose()?;
    let passage = revision::at(context, repository, &head.clone().into(), |context| find(context, request))?;
    let mut committed = HashMap::new();
    if let Some(tip) = head.clone().or(repository.head()?) {
        let renamed = match repository.entry(&tip, &passage.path)? {
            None if head.is_none() => log::committed_path(context, repository, &tip, &passage.path)?,
            _ => None,
        };
        committed = commits_by_line(repository, &tip, renamed.as_ref().unwrap_or(&passage.path), &passage)?;
    }
    let mut results: Vec<Run> = Vec::new();
    for line in passage.first..=passage.last {
        let commit = committed.get(&line).map(|commit| &**commit);
        match results.last_mut() {
            Some(run) if run.commit.as_ref().map(|it| &it.id) == commit.map(|it| &it.id) => run.end_line = line,
            _ => results.push(Run { path: passage.path.clone(), line, end_line: line, commit: commit.cloned() }),
        }
    }
    let shallow = repository.is_shallow().then(|| "a shallow clone: its oldest commit stands for all before".into());
    Ok(Blame { total: results.len(), results, notes: shallow.into_iter().collect(), passage })
}

fn find(context: &Context, request: &Request) -> Result<Passage> {
    if let Some(given) = &request.symbol {
        let given = log::qualified(request, given);
        return context.query(|snapshot| {
            let found = context.symbol(snapshot, &given)?;
            let text = snapshot.text(found.file);
            let (first, last) = symbols::lines_of(&text, symbols::full_span(&text, symbols::symbol(snapshot, found)));
            Ok(Passage { path: snapshot.path(found.file).clone(), text, first, last })
        })?;
    }
    let given = request.path.as_deref().ok_or_else(|| Code::BadArgument.because("pass `path` or `symbol` to blame"))?;
    let with_lines = given.rsplit_once(':').and_then(|(path, lines)| {
        let (first, last) = lines.split_once('-').unwrap_or((lines, lines));
        Some((path, first.parse::<u32>().ok()?.max(1), last.parse().ok()?))
    });
    let (path, first, last) = with_lines.unwrap_or((given, 1, u32::MAX));
    let path = context.path(path)?;
    let text = context.query(|snapshot| snapshot.document(&path))?.map(|document| document.text);
    let text = text.map_err(|why| Code::NoMatch.because(format!("name a text file; {path} cannot be read: {why}")))?;
    let last = last.min(text.line_count());
    if first > last {
        let lines = text::counted(text.line_count() as usize, "line");
        return Err(Code::BadArgument.because(format!("name lines that exist; {path} has {lines}")));
    }
    Ok(Passage { path, text, first, last })
}

/// Git blames the committed text, so the lines of an edited or unsaved one are mapped onto that.
fn commits_by_line(
    repository: &Repository,
    tip: &Id,
    path: &RelPath,
    passage: &Passage,
) -> Result<HashMap<u32, Arc<Commit>>> {
    let entry = repository.entry(tip, path)?;
    let Some(Blob::Text(committed)) = repository.blobs(&entry)?.into_values().next() else { return Ok(HashMap::new()) };
    let diff = LineDiff::new(&committed, &passage.text);
    let kept: Vec<(u32, u32)> =
        diff.kept_lines().filter(|(line, _)| (passage.first..=passage.last).contains(line)).collect();
    let Some(((_, first), (_, last))) = kept.first().zip(kept.last()) else { return Ok(HashMap::new()) };
    let blame =
        repository.blame(tip, path, first.saturating_sub(MARGIN).max(1), committed.line_count().min(last + MARGIN))?;
    let commits: Vec<Arc<Commit>> = blame.commits.into_iter().map(Arc::new).collect();
    Ok(kept.iter().filter_map(|(line, old)| Some((*line, commits[*blame.lines.get(old)?].clone()))).collect())
}

impl Answer for Blame {
    fn render(&self, budget: Budget) -> String {
        let Passage { path, text, first, last } = &self.passage;
        let mut page = Page::new(budget, 50);
        page.push(&printable(&format!("{path}:{first}-{last}")));
        let title = |run: &Run| run.commit.as_ref().map_or_else(|| "uncommitted".into(), commit_line);
        let mut blocks: Vec<String> = Vec::new();
        let mut known: HashMap<Option<&Id>, usize> = HashMap::new();
        for run in &self.results {
            let id = run.commit.as_ref().map(|commit| &commit.id);
            let earlier = known.get(&id).copied();
            known.entry(id).or_insert(blocks.len());
            let lines = notation::range(run.line, run.end_line);
            if last - first < MAX_QUOTED_LINES {
                blocks.push(earlier.and(id).map_or_else(|| title(run), |id| id.short().to_owned()));
                let quote = |line| format!("  {line} {}", text::prefix(text.line(line), 200));
                blocks.extend((run.line..=run.end_line).map(quote));
            } else if let Some(earlier) = earlier {
                blocks[earlier] += &format!(", {lines}");
            } else {
                blocks.push(format!("{}\n  {lines}", title(run)));
            }
        }
        if !blocks.iter().all(|block| page.push(block)) {
            page.note("… cut: pass PATH:10-40 or `symbol`, or raise `budget`");
        }
        self.notes.iter().for_each(|note| page.note(note));
        page.finish()
    }
}
