//! The files that the rest leans on most, each with its best known names: the end of a brief overview.

use std::cmp::Reverse;

use rustc_hash::FxHashMap;

use super::{printable, role};
use crate::analysis::map::links;
use crate::analysis::roles::Role;
use crate::analysis::symbols;
use crate::base::path::RelPath;
use crate::db::{File, SymbolRef};
use crate::text::tokens::{Budget, Page};
use crate::workspace::Snapshot;

const FILES: usize = 12;
const NAMES: usize = 4;
const FOLDER_STEMS: [&str; 4] = ["__init__", "index", "mod", "lib"];
/// A name with less than this share of the score of its file's first is not what the file is known for.
const MIN_SHARE: f32 = 0.1;

pub struct Hub {
    path: RelPath,
    /// Outside tests and examples.
    importers: usize,
    names: Vec<String>,
}

/// The most imported files, or with a focus those whose symbols lead `ranked`.
pub fn gather(snapshot: &Snapshot, within: &RelPath, ranked: &[(SymbolRef, f32)], has_focus: bool) -> Vec<Hub> {
    let graph = links::graph(snapshot.db(), snapshot.view(), within);
    let mut importers = FxHashMap::<File, usize>::default();
    for edge in graph.edges.iter().filter(|edge| role(snapshot, graph.files[edge.from]) == Role::Source) {
        *importers.entry(graph.files[edge.to]).or_default() += 1;
    }
    let mut leads = FxHashMap::<File, usize>::default();
    ranked.iter().enumerate().for_each(|(rank, (symbol, _))| _ = leads.entry(symbol.file).or_insert(rank));
    let importers = |file: File| importers.get(&file).copied().unwrap_or(0);
    let mut files = graph.files.clone();
    files.retain(|&file| {
        let is_known = leads.contains_key(&file) || importers(file) > 0;
        is_known && snapshot.path(file).is_within(within) && role(snapshot, file) == Role::Source
    });
    files.sort_by_key(|&file| {
        (Reverse(if has_focus { 0 } else { importers(file) }), leads.get(&file).copied().unwrap_or(usize::MAX))
    });
    let hub = |file: File| Hub {
        path: snapshot.path(file).clone(),
        importers: importers(file),
        names: names(snapshot, graph, file, ranked),
    };
    files.into_iter().take(FILES).map(hub).collect()
}

/// The files whose names `file` offers. One that stands for its folder passes on what it imports from there.
fn homes(snapshot: &Snapshot, graph: &links::Graph, file: File, stem: &str) -> Vec<File> {
    let Some(folder) = snapshot.path(file).parent().filter(|_| FOLDER_STEMS.contains(&stem)) else { return vec![file] };
    let imported = graph.edges.iter().filter(|edge| graph.files[edge.from] == file).map(|edge| graph.files[edge.to]);
    imported.filter(|&it| snapshot.path(it).is_within(&folder)).chain([file]).collect()
}

/// A type that the file is named for goes without saying once its members are listed.
fn names(snapshot: &Snapshot, graph: &links::Graph, file: File, ranked: &[(SymbolRef, f32)]) -> Vec<String> {
    let stem = snapshot.path(file).file_name().split('.').next().unwrap_or_default();
    let homes = homes(snapshot, graph, file, stem);
    let is_telling = |it: SymbolRef| homes.contains(&it.file) && !symbols::symbol(snapshot, it).name.ends_with("__");
    let own: Vec<_> = ranked.iter().filter(|(symbol, _)| is_telling(*symbol)).collect();
    let is_namesake = |it: SymbolRef| {
        let symbol = symbols::symbol(snapshot, it);
        symbol.name == stem && !symbol.kind.is_callable()
    };
    let others: Vec<_> = own.iter().filter(|(symbol, _)| !is_namesake(*symbol)).collect();
    let Some((_, best)) = others.first() else { return own.iter().take(1).map(|_| stem.to_owned()).collect() };
    let mut names: Vec<String> = Vec::new();
    for (symbol, _) in others.iter().take_while(|(_, score)| *score >= best * MIN_SHARE) {
        let name = snapshot.facts(symbol.file).qualified_name(symbol.id);
        let name = name.strip_prefix(stem).and_then(|rest| rest.strip_prefix('.')).unwrap_or(&name).to_owned();
        names.extend((!names.contains(&name)).then_some(name));
        if names.len() == NAMES {
            break;
        }
    }
    names
}

/// Files of one folder stand together, under its name.
pub fn render(hubs: &[Hub], budget: Budget) -> String {
    let mut page = Page::new(budget, 0);
    if hubs.is_empty() || !page.push("central files (importers) and their most used names") {
        return String::new();
    }
    let mut ordered: Vec<&Hub> = hubs.iter().collect();
    ordered.sort_by_key(|hub| hubs.iter().position(|first| first.path.parent() == hub.path.parent()));
    for folder in ordered.chunk_by(|a, b| a.path.parent() == b.path.parent()) {
        let shared = folder[0].path.parent().filter(|name| folder.len() > 1 && !name.is_empty());
        let line = |hub: &&Hub| {
            let name = if shared.is_some() { format!(" {}", hub.path.file_name()) } else { hub.path.to_string() };
            printable(format!("{name} {} {}", hub.importers, hub.names.join(" ")).trim_end())
        };
        let lines: Vec<String> =
            shared.iter().map(|name| printable(name) + "/").chain(folder.iter().map(line)).collect();
        if !page.push(&lines.join("\n")) {
            break;
        }
    }
    page.finish()
}
