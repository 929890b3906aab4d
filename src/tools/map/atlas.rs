//! Every source file with its measures and imports, from which `map --format html` makes its page.

use rustc_hash::FxHashMap;
use serde::Serialize;

use super::{PATH, Request, files_within, hotspots, preparation, role, within};
use crate::analysis::map::{links, measures};
use crate::analysis::symbols;
use crate::base::path::RelPath;
use crate::base::refusal::Result;
use crate::db::File;
use crate::text::counted;
use crate::text::tokens::Budget;
use crate::tools::{Answer, Args, Context, Listing, Reply, Run, Tool};
use crate::workspace::Snapshot;

const FUNCTIONS_PER_FILE: usize = 8;

pub const ATLAS: Tool = Tool {
    name: "atlas",
    description: "The data of the map's page.",
    params: &[PATH],
    default_budget: 1500,
    read_only: true,
    listing: Listing::Internal,
    run: Run::Workspace(run),
};

#[derive(Serialize)]
struct Atlas {
    name: String,
    /// The deepest folder that holds all the files.
    start: RelPath,
    files: Vec<Source>,
    /// Indexes into `files`, and how often the first uses the second.
    edges: Vec<(usize, usize, u32)>,
    outside: Vec<(usize, String)>,
    notes: Vec<String>,
}

#[derive(Serialize)]
struct Source {
    path: RelPath,
    lines: u32,
    complexity: u32,
    churn: u32,
    functions: Vec<Function>,
}

#[derive(Serialize)]
struct Function {
    name: String,
    line: u32,
    lines: u32,
    complexity: u32,
}

impl Answer for Atlas {
    fn render(&self, _: Budget) -> String {
        format!("{}: `parsimon map --format html` draws them", counted(self.files.len(), "file"))
    }
}

fn run(context: &Context, args: &Args) -> Result<Reply> {
    let within = within(context, args.typed::<Request>()?.path.as_deref())?;
    if !preparation::fits(context, &within)? {
        return Err(preparation::too_large(&within));
    }
    if let Some(unready) = preparation::resolve(context, &within, hotspots::warm)? {
        return Ok(Reply::of(&unready, args));
    }
    let churn = hotspots::churn(context);
    context.requery(|snapshot| {
        let (db, view) = (snapshot.db(), snapshot.view());
        let (graph, files) =
            (links::graph(db, view, &within), files_within(snapshot, &within, |file| role(snapshot, file)));
        let index: FxHashMap<File, usize> = files.iter().enumerate().map(|(index, &file)| (file, index)).collect();
        let edges = graph.edges.iter().filter_map(|it| {
            Some((*index.get(&graph.files[it.from])?, *index.get(&graph.files[it.to])?, it.uses.max(1)))
        });
        let outside = files
            .iter()
            .flat_map(|file| links::of_file(db, view, *file).outside.iter().map(|name| (index[file], name.clone())));
        let mut folders =
            std::iter::successors(files.first().and_then(|&file| snapshot.path(file).parent()), RelPath::parent);
        let atlas = Atlas {
            name: context.workspace.root().file_name().unwrap_or_default().to_string_lossy().into_owned(),
            start: folders
                .find(|folder| files.iter().all(|&file| snapshot.path(file).is_within(folder)))
                .unwrap_or_default(),
            files: files.iter().map(|&file| source(snapshot, file, &churn)).collect(),
            edges: edges.collect(),
            outside: outside.collect(),
            notes: churn.note.clone().into_iter().chain(preparation::extent_note(snapshot, &within)).collect(),
        };
        Reply::of(&atlas, args)
    })
}

fn source(snapshot: &Snapshot, file: File, churn: &hotspots::Churn) -> Source {
    let (facts, measures) = (snapshot.facts(file), measures::of_symbols(snapshot.db(), snapshot.view(), file));
    let mut functions: Vec<_> = facts.definitions().filter(|(_, symbol)| symbol.kind.is_callable()).collect();
    functions.sort_by_key(|&(id, _)| std::cmp::Reverse(measures[id as usize].complexity));
    let described = functions.iter().take(FUNCTIONS_PER_FILE).map(|&(id, symbol)| Function {
        name: symbols::name_in_file(facts, id),
        line: snapshot.text(file).line_of(symbol.name_span.start),
        lines: measures[id as usize].lines,
        complexity: measures[id as usize].complexity,
    });
    Source {
        path: snapshot.path(file).clone(),
        lines: measures::lines(snapshot.db(), snapshot.view(), file),
        complexity: functions.iter().map(|&(id, _)| measures[id as usize].complexity).sum(),
        churn: churn.commits.get(snapshot.path(file)).copied().unwrap_or(0),
        functions: described.collect(),
    }
}
