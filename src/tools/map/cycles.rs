//! Import cycles, each with the import that is cheapest to remove.

use std::collections::BTreeMap;

use serde::Serialize;

use super::{exact_page, fill, preparation, printable, role};
use crate::analysis::map::{cycles, links};
use crate::analysis::navigation;
use crate::analysis::roles::Role;
use crate::base::path::RelPath;
use crate::text::counted;
use crate::text::tokens::Budget;
use crate::tools::Answer;
use crate::workspace::Snapshot;

#[derive(Serialize)]
pub struct Cycles {
    results: Vec<Cycle>,
    total: usize,
    edges: Vec<Edge>,
    notes: Vec<String>,
}

/// `path` and `line` are those of the import to cut, which leads from the first of `files` to the second.
#[derive(Serialize)]
struct Cycle {
    path: RelPath,
    line: u32,
    files: Vec<RelPath>,
    uses: u32,
}

#[derive(Serialize)]
struct Edge {
    from: RelPath,
    to: RelPath,
    count: u32,
    cut: bool,
}

pub fn gather(snapshot: &Snapshot, within: &RelPath) -> Cycles {
    let (db, view) = (snapshot.db(), snapshot.view());
    let graph = links::graph(db, view, within);
    let path = |index: usize| snapshot.path(graph.files[index]).clone();
    let eager =
        graph.edges.iter().filter(|edge| edge.is_eager && role(snapshot, graph.files[edge.from]) == Role::Source);
    let mut found = cycles::find(graph.files.len(), eager.copied().collect(), &|| db.unwind_if_revision_cancelled());
    let stopped = (found.len() == cycles::MAX_CYCLES).then(|| format!("the search stopped at {} cycles", found.len()));
    found.retain(|cycle| cycle.iter().any(|edge| path(edge.from).is_within(within)));
    let (mut results, mut edges) = (Vec::new(), BTreeMap::new());
    for cycle in found {
        let (from, to) = (graph.files[cycle[0].from], graph.files[cycle[0].to]);
        let import = navigation::imported_files(db, view, from).iter().find(|import| import.files.contains(&to));
        results.push(Cycle {
            path: path(cycle[0].from),
            line: import.map_or(1, |import| snapshot.text(from).line_of(import.statement.start)),
            files: cycle.iter().map(|edge| path(edge.from)).collect(),
            uses: cycle[0].uses,
        });
        for (index, edge) in cycle.iter().enumerate() {
            let drawn = Edge { from: path(edge.from), to: path(edge.to), count: edge.uses, cut: false };
            edges.entry((edge.from, edge.to)).or_insert(drawn).cut |= index == 0;
        }
    }
    let notes = stopped.into_iter().chain(preparation::extent_note(snapshot, within)).collect();
    Cycles { total: results.len(), results, edges: edges.into_values().collect(), notes }
}

impl Answer for Cycles {
    fn render(&self, budget: Budget) -> String {
        let mut page = exact_page(budget);
        page.push(&format!(
            "{}, not counting imports inside functions or of types alone",
            counted(self.total, "import cycle")
        ));
        self.notes.iter().for_each(|note| page.note(note));
        let block = |cycle: &Cycle| {
            let rest: Vec<String> = cycle.files[1..].iter().map(|file| printable(file)).collect();
            let (cut, uses) = (printable(&cycle.path), counted(cycle.uses as usize, "use"));
            format!("cut {cut}:{} ({uses}) → {} → back", cycle.line, rest.join(" → "))
        };
        fill(&mut page, self.results.iter().map(block), "cycle");
        page.finish()
    }
}
