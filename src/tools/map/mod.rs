//! The `map` tool: a whole code base in one call.

mod atlas;
mod cycles;
mod dead;
mod deps;
mod duplicates;
mod hotspots;
mod hubs;
mod overview;
mod preparation;
pub(super) mod routes;

use serde::Deserialize;

pub use atlas::ATLAS;

use super::notation::printable;
use super::{Args, Context, Listing, Param, Reply, Run, Shape, Tool};
use crate::analysis::map::{self, extent, links};
use crate::analysis::roles::Role;
use crate::base::path::RelPath;
use crate::base::refusal::{Code, Result};
use crate::db::{self, File};
use crate::text::counted;
use crate::text::tokens::{Budget, Page};
use crate::workspace::Snapshot;

const VIEWS: &[&str] = &["overview", "deps", "routes", "dead", "cycles", "hotspots", "duplicates"];
const PATH: Param = Param::new("path", Shape::Text, "Only this folder or file").aka(&["file", "file_path"]);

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
    let fits = request.view == View::Routes || preparation::fits(context, &within)?;
    let unready = match request.view {
        View::Dead if !preparation::fits(context, &RelPath::default())? => {
            let excess = preparation::excess(&RelPath::default());
            return Err(Code::TooLarge.because(format!("ask `graph` for the `refs` of single symbols; {excess}")));
        }
        View::Overview if !fits => return context.requery(|it| Reply::of(&overview::layout_only(it, &within), args)),
        _ if !fits => return Err(preparation::too_large(&within)),
        // Routes need only the files that speak of a framework.
        View::Routes => None,
        View::Duplicates => preparation::wait_for_index(context),
        View::Overview => preparation::resolve(context, &within, overview::warm)?,
        View::Hotspots => preparation::resolve(context, &within, hotspots::warm)?,
        View::Dead => preparation::resolve(context, &within, map::dead::warm)?,
        View::Deps | View::Cycles => preparation::resolve(context, &within, links::warm)?,
    };
    if let Some(unready) = unready {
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

fn role(snapshot: &Snapshot, file: File) -> Role {
    links::of_file(snapshot.db(), snapshot.view(), file).role
}

/// The files of code within `path`: only the product's own source, unless `path` has none.
fn files_within(snapshot: &Snapshot, path: &RelPath, role: impl Fn(File) -> Role) -> Vec<File> {
    let all = extent::code_files(snapshot.db(), snapshot.view(), path.clone());
    let (source, other): (Vec<File>, Vec<File>) = all.iter().partition(|&&file| role(file) == Role::Source);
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
