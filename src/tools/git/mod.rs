//! The `git` tool: the state of the work tree, changes by symbol, their review, and history.

mod blame;
mod changes;
mod condensed;
mod diff;
mod log;
mod range;
mod review;
pub(super) mod revision;
mod status;
mod summary;

use serde::Deserialize;

use super::notation::printable;
use super::place::{Place, Reading};
use super::{Args, Context, Listing, Param, Reply, Run, Shape, Tool};
use crate::base::path::RelPath;
use crate::base::refusal::{Code, Result};
use crate::git::{Commit, Repository};
use crate::text;

pub const TOOL: Tool = Tool {
    name: "git",
    description: "Changes by symbol; replaces git status, diff, log and blame. review: what a change breaks, and \
                  tests to run. Without base and head: uncommitted work.",
    params: &[
        Param::new("view", Shape::Choice(&["status", "diff", "review", "log", "blame"]), "What to show").positional(),
        Param::new("base", Shape::Text, "The older revision, or a range A..B or A...B"),
        Param::new("head", Shape::Text, "The newer revision, in place of the work tree").aka(&["rev", "commit"]),
        Param::new("staged", Shape::Flag, "For diff and review: the index, in place of the work tree").aka(&["cached"]),
        Param::new("path", Shape::Text, "Only this file, folder or glob; for blame also PATH:10-40")
            .aka(&["file", "file_path"]),
        Param::new("symbol", Shape::Text, "Only this symbol, for diff, log and blame"),
        Param::new("limit", Shape::Number, "For log: how many commits, up to 200").aka(&["n", "max_count"]).unlisted(),
        Param::new("brief", Shape::Flag, "For review: only what breaks and the changed lines, a repeated edit once"),
    ],
    default_budget: 4000,
    read_only: true,
    listing: Listing::Always,
    run: Run::Workspace(run),
};

#[derive(Clone, Copy, Default, PartialEq, Deserialize)]
#[serde(rename_all = "snake_case")]
enum View {
    #[default]
    Status,
    Diff,
    Review,
    Log,
    Blame,
}

#[derive(Deserialize)]
struct Request {
    #[serde(default)]
    view: View,
    base: Option<String>,
    head: Option<String>,
    #[serde(default)]
    staged: bool,
    path: Option<String>,
    symbol: Option<String>,
    limit: Option<usize>,
    #[serde(default)]
    brief: bool,
}

impl Request {
    /// The root, when no `path` was given.
    fn within(&self, context: &Context) -> Result<RelPath> {
        self.path.as_deref().map_or_else(|| Ok(RelPath::default()), |path| context.path(path))
    }

    /// What `path` stands for, given the paths that differ, and a note if it holds no file as it was given.
    fn place<'a>(
        &self,
        context: &Context,
        differing: impl Iterator<Item = &'a RelPath>,
    ) -> Result<(Place, Option<String>)> {
        let Some(given) = &self.path else { return Ok((Place::Within(RelPath::default()), None)) };
        context.workspace.refresh()?;
        Ok(match Place::read(context, given, &differing.collect::<Vec<_>>())? {
            Reading::AsGiven(place) => (place, None),
            Reading::Widened(place, note) | Reading::Empty(place, note) => (place, Some(printable(&note))),
        })
    }
}

fn run(context: &Context, args: &Args) -> Result<Reply> {
    let mut request: Request = args.typed()?;
    for value in [&mut request.base, &mut request.head, &mut request.path, &mut request.symbol] {
        value.take_if(|value| value.trim().is_empty());
    }
    let unused = match request.view {
        View::Status if request.base.is_some() || request.head.is_some() => Some("`base` or `head`"),
        View::Status | View::Review if request.symbol.is_some() => Some("`symbol`"),
        View::Blame if request.base.is_some() => Some("`base`"),
        _ => None,
    };
    if request.view != View::Log && request.limit.is_some_and(|limit| limit > 0) {
        return Err(Code::BadArgument.because("pass `budget` in its place; only log takes `limit`"));
    }
    if request.staged && matches!(request.view, View::Log | View::Blame) {
        return Err(Code::BadArgument.because("use view diff or review; this view takes no `staged`"));
    }
    if let Some(unused) = unused {
        return Err(Code::BadArgument.because(format!("use view diff or log; this view takes no {unused}")));
    }
    let repository = Repository::open(context.workspace.root())?;
    Ok(match request.view {
        View::Status => Reply::of(&status::gather(context, &repository, &request)?, args),
        View::Diff => Reply::of(&diff::gather(context, &repository, &request)?, args),
        View::Review => Reply::of(&review::gather(context, &repository, &request, args.json)?, args),
        View::Log => Reply::of(&log::gather(context, &repository, &request)?, args),
        View::Blame => Reply::of(&blame::gather(context, &repository, &request)?, args),
    })
}

fn commit_line(commit: &Commit) -> String {
    let merge = if commit.parents.len() > 1 { " (merge)" } else { "" };
    let subject = text::prefix(&commit.subject, 120);
    printable(&format!("{} {} {}: {subject}{merge}", commit.id.short(), commit.date, commit.author))
}
