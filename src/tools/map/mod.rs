//! The `map` tool: a whole code base in one call.

mod atlas;
mod cycles;
mod dead;
mod deps;
mod duplicates;
mod hotspots;
mod hubs;
mod overview;
pub(super) mod routes;

use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::{Duration, Instant};

use serde::{Deserialize, Serialize};

pub use atlas::ATLAS;

use super::notation::printable;
use super::{Answer, Args, Context, Listing, Param, Progress, Reply, Run, Shape, Tool};
use crate::analysis::map::links;
use crate::analysis::roles::Role;
use crate::base::STACK_BYTES;
use crate::base::path::RelPath;
use crate::base::refusal::{Code, OrFail, Result};
use crate::db::{self, File};
use crate::text::counted;
use crate::text::tokens::{Budget, Page};
use crate::workspace::Snapshot;

const VIEWS: &[&str] = &["overview", "deps", "routes", "dead", "cycles", "hotspots", "duplicates"];
const PATH: Param = Param::new("path", Shape::Text, "Only this folder or file").aka(&["file", "file_path"]);

/// With the wait for the index, still under the 60 s after which some hosts give up on a call.
const MAX_PREPARATION: Duration = Duration::from_secs(45);
const FILES_PER_STEP: usize = 32;

pub const TOOL: Tool = Tool {
    name: "map",
    description: "Orient in a code base; replaces ls, tree and skimming. overview: layout, commands and central \
                  symbols, drawn toward focus (paths, symbols or words).",
    params: &[
        Param::new("view", Shape::Choice(VIEWS), "What to show").positional(),
        PATH,
        Param::new("focus", Shape::Text, "For overview: paths, symbols or words to draw the ranking toward"),
        Param::new("brief", Shape::Flag, "For overview: only the most imported files and their main names"),
    ],
    default_budget: 1500,
    read_only: true,
    listing: Listing::Always,
    run: Run::Workspace(run),
};

#[derive(Clone, Copy, Default, PartialEq, Deserialize)]
#[serde(rename_all = "snake_case")]
enum View {
    #[default]
    Overview,
    Deps,
    Routes,
    Dead,
    Cycles,
    Hotspots,
    Duplicates,
}

#[derive(Deserialize)]
struct Request {
    #[serde(default)]
    view: View,
    path: Option<String>,
    focus: Option<String>,
    #[serde(default)]
    brief: bool,
}

fn run(context: &Context, args: &Args) -> Result<Reply> {
    let request: Request = args.typed()?;
    let focus = request.focus.as_deref().filter(|focus| !focus.trim().is_empty());
    if focus.is_some() && request.view != View::Overview {
        return Err(Code::BadArgument.because("pass `path` in its place; only the overview takes `focus`"));
    }
    let within = within(context, request.path.as_deref())?;
    // Routes need only the files that speak of a framework.
    if request.view != View::Routes
        && let Some(unready) = prepare(context, request.view != View::Duplicates)?
    {
        return Ok(Reply::of(&unready, args));
    }
    let churn = if request.view == View::Hotspots { hotspots::churn(context) } else { Default::default() };
    context.requery(|snapshot| match request.view {
        View::Overview => {
            Reply::of(&overview::gather(context, snapshot, &within, focus, args.budget(), request.brief), args)
        }
        View::Deps => Reply::of(&deps::gather(snapshot, &within), args),
        View::Routes => Reply::of(&routes::gather(snapshot, &within), args),
        View::Dead => Reply::of(&dead::gather(snapshot, &within), args),
        View::Cycles => Reply::of(&cycles::gather(snapshot, &within), args),
        View::Hotspots => Reply::of(&hotspots::gather(snapshot, &within, &churn), args),
        View::Duplicates => Reply::of(&duplicates::gather(snapshot, &within), args),
    })
}

fn within(context: &Context, given: Option<&str>) -> Result<RelPath> {
    if let Some(reason) = context.workspace.uncrawled_reason() {
        return Err(Code::TooLarge.because(reason));
    }
    let path = given.map_or_else(|| Ok(RelPath::default()), |given| context.path(given))?;
    if !context.query(|it| path.is_empty() || !db::paths_within(it.db(), it.view(), &path).is_empty())? {
        return Err(
            Code::NoMatch.because(format!("name a folder or file of the workspace; {path} is missing or ignored"))
        );
    }
    Ok(path)
}

#[derive(Serialize)]
struct Unready {
    results: [u8; 0],
    total: usize,
    notes: [String; 1],
}

impl Answer for Unready {
    fn render(&self, _: Budget) -> String {
        self.notes[0].clone()
    }
}

/// Waits for the index and resolves every file, on all cores. A part of a map would mislead, so when time runs out the
/// answer says only that.
fn prepare(context: &Context, resolves: bool) -> Result<Option<Unready>> {
    let (started, unready) = (Instant::now(), |note| Unready { results: [], total: 0, notes: [note] });
    if let Some(note) = context.wait_for_index() {
        return Ok(Some(unready(note)));
    }
    let files =
        context.requery(|it| if resolves { links::code_files(it.db(), it.view()).to_vec() } else { Vec::new() })?;
    let (steps, next) = (files.chunks(FILES_PER_STEP).collect::<Vec<_>>(), AtomicUsize::new(0));
    let work = || {
        while started.elapsed() < MAX_PREPARATION && !context.control.is_cancelled() {
            let (step, step_started) = (next.fetch_add(1, Ordering::Relaxed), Instant::now());
            let Some(chunk) = steps.get(step) else { break };
            context.requery(|it| chunk.iter().for_each(|&file| _ = links::of_file(it.db(), it.view(), file)))?;
            if step_started.elapsed() > Duration::from_millis(20) {
                let (done, total) = ((step * FILES_PER_STEP) as u64, Some(files.len() as u64));
                context.control.report(Progress { done, total, message: "resolving".into() });
            }
        }
        Ok(())
    };
    std::thread::scope(|scope| {
        let start = |_| std::thread::Builder::new().stack_size(STACK_BYTES).spawn_scoped(scope, work);
        let threads: Vec<_> = (0..rayon::current_num_threads().min(steps.len())).map(start).collect();
        threads.into_iter().try_for_each(|thread| {
            thread.or_fail("start a thread")?.join().unwrap_or_else(|cause| std::panic::resume_unwind(cause))
        })
    })?;
    let done = next.into_inner() * FILES_PER_STEP;
    Ok((done < files.len()).then(|| unready(format!("resolved {done} of {} files so far: ask again", files.len()))))
}

fn role(snapshot: &Snapshot, file: File) -> Role {
    links::of_file(snapshot.db(), snapshot.view(), file).role
}

/// The files of code within `path`: only the product's own source, unless `path` has none.
fn files_within(snapshot: &Snapshot, path: &RelPath, role: impl Fn(File) -> Role) -> Vec<File> {
    let all = links::code_files(snapshot.db(), snapshot.view()).iter().copied();
    let (source, other): (Vec<File>, Vec<File>) =
        all.filter(|&file| snapshot.path(file).is_within(path)).partition(|&file| role(file) == Role::Source);
    if source.is_empty() { other } else { source }
}

/// A page that counts exactly, since a map is read for as much as its budget holds.
fn exact_page(budget: Budget) -> Page {
    Page::new(Budget { exact: true, ..budget }, 30)
}

/// Adds as many blocks as fit, and says how many did not.
fn fill(page: &mut Page, blocks: impl ExactSizeIterator<Item = String>, noun: &str) {
    let total = blocks.len();
    let left_out = total - blocks.take_while(|block| page.push(block)).count();
    if left_out > 0 {
        page.note(&format!("… {}: pass `path` or raise `budget`", counted(left_out, &format!("more {noun}"))));
    }
}

/// `a 3, b 2, 4 more`, from the largest count down.
fn top_counts(counts: impl IntoIterator<Item = (impl AsRef<str>, usize)>, most: usize) -> String {
    let mut counts: Vec<_> = counts.into_iter().collect();
    counts.sort_by(|a, b| (b.1, a.0.as_ref()).cmp(&(a.1, b.0.as_ref())));
    let mut parts: Vec<String> =
        counts.iter().take(most).map(|(name, count)| format!("{} {count}", printable(name.as_ref()))).collect();
    parts.extend((counts.len() > most).then(|| format!("{} more", counts.len() - most)));
    parts.join(", ")
}
