//! Imports between folders or files, in both directions, and outside packages.

use std::collections::BTreeMap;

use rustc_hash::FxHashMap;
use serde::Serialize;

use super::{exact_page, files_within, fill, preparation, printable, role, top_counts};
use crate::analysis::map::{links, structure};
use crate::analysis::roles::Role;
use crate::base::path::RelPath;
use crate::db::File;
use crate::text::counted;
use crate::text::tokens::Budget;
use crate::tools::Answer;
use crate::workspace::Snapshot;

const AREAS: usize = 24;

/// The area of each file in question.
pub struct Areas(FxHashMap<File, String>);

impl Areas {
    pub fn of(snapshot: &Snapshot, within: &RelPath, most: usize) -> Areas {
        Areas::among(snapshot, files_within(snapshot, within, |file| role(snapshot, file)), within, most)
    }

    pub fn among(snapshot: &Snapshot, files: Vec<File>, folder: &str, most: usize) -> Areas {
        let paths: Vec<&RelPath> = files.iter().map(|&file| snapshot.path(file)).collect();
        Areas(files.iter().copied().zip(structure::areas(&paths, folder, most)).collect())
    }

    pub fn sizes(&self) -> BTreeMap<String, usize> {
        let mut sizes = BTreeMap::<&String, usize>::new();
        self.0.values().for_each(|area| *sizes.entry(area).or_default() += 1);
        sizes.into_iter().map(|(area, size)| (area.clone(), size)).collect()
    }

    /// How many pairs of files make one area depend on another.
    pub fn imports(&self, graph: &links::Graph) -> BTreeMap<(&str, &str), usize> {
        let mut counts = BTreeMap::new();
        let areas: Vec<Option<&String>> = graph.files.iter().map(|file| self.0.get(file)).collect();
        for edge in &graph.edges {
            if let Some((from, to)) = areas[edge.from].zip(areas[edge.to]).filter(|(from, to)| from != to) {
                *counts.entry((from.as_str(), to.as_str())).or_default() += 1;
            }
        }
        counts
    }
}

#[derive(Serialize)]
pub struct Deps {
    results: Vec<Area>,
    total: usize,
    edges: Vec<Edge>,
    notes: Vec<String>,
}

#[derive(Serialize)]
struct Area {
    path: String,
    files: usize,
    /// How many of its files import each outside package.
    outside: BTreeMap<String, usize>,
}

#[derive(Serialize)]
struct Edge {
    from: String,
    to: String,
    count: usize,
}

pub fn gather(snapshot: &Snapshot, within: &RelPath) -> Deps {
    let (db, view) = (snapshot.db(), snapshot.view());
    let (graph, mut areas) = (links::graph(db, view, within), Areas::of(snapshot, within, AREAS));
    let sizes = areas.sizes();
    let mut outside: BTreeMap<&String, BTreeMap<String, usize>> = BTreeMap::new();
    for (&file, area) in &areas.0 {
        for package in &links::of_file(db, view, file).outside {
            *outside.entry(area).or_default().entry(package.clone()).or_default() += 1;
        }
    }
    let area = |(path, &files): (&String, &usize)| Area {
        path: path.clone(),
        files,
        outside: outside.remove(path).unwrap_or_default(),
    };
    let mut results: Vec<Area> = sizes.iter().map(area).collect();
    results.sort_by_key(|area| std::cmp::Reverse(area.files));

    // What lies beyond `within` and touches it is grouped too, finely where there is little of it.
    let ends = graph.edges.iter().flat_map(|edge| [(edge.from, edge.to), (edge.to, edge.from)]);
    let mut beyond: Vec<usize> =
        ends.filter(|&(own, _)| areas.0.contains_key(&graph.files[own])).map(|(_, other)| other).collect();
    beyond.sort_unstable();
    beyond.dedup();
    let is_beyond = |&file: &File| !snapshot.path(file).is_within(within) && role(snapshot, file) != Role::Generated;
    let beyond = beyond.into_iter().map(|index| graph.files[index]).filter(is_beyond).collect();
    let mut beyond = Areas::among(snapshot, beyond, "", AREAS).0;
    beyond
        .values_mut()
        .filter(|area| within.starts_with(area.as_str()) || sizes.contains_key(*area))
        .for_each(|area| *area += " (the rest)");
    areas.0.extend(beyond);
    let imports =
        areas.imports(graph).into_iter().filter(|((from, to), _)| sizes.contains_key(*from) || sizes.contains_key(*to));
    let edges = imports.map(|((from, to), count)| Edge { from: from.into(), to: to.into(), count }).collect();
    Deps { total: results.len(), results, edges, notes: Vec::from_iter(preparation::extent_note(snapshot, within)) }
}

impl Deps {
    fn block(&self, area: &Area, most: usize) -> String {
        let imports = self.edges.iter().filter(|edge| edge.from == area.path).map(|edge| (&edge.to, edge.count));
        let importers = self.edges.iter().filter(|edge| edge.to == area.path).map(|edge| (&edge.from, edge.count));
        let lists = [
            ("imports", top_counts(imports, most)),
            ("imported by", top_counts(importers, most)),
            ("outside", top_counts(area.outside.iter().map(|(name, count)| (name, *count)), most)),
        ];
        let size =
            if area.path.ends_with(['/', '*']) { format!(" ({})", counted(area.files, "file")) } else { String::new() };
        let lists = lists.iter().filter(|(_, list)| !list.is_empty());
        lists.fold(printable(&area.path) + &size, |block, (title, list)| format!("{block}\n  {title}: {list}"))
    }
}

impl Answer for Deps {
    fn render(&self, budget: Budget) -> String {
        let mut page = exact_page(budget);
        page.push(if self.total == 0 {
            "no code in a parsed language here"
        } else {
            "counts are of imports, file to file"
        });
        self.notes.iter().for_each(|note| page.note(note));
        let left = page.left();
        let fits = |&most: &usize| {
            left.fits(&self.results.iter().map(|area| self.block(area, most) + "\n").collect::<String>())
        };
        let most = [40, 12, 6, 4].into_iter().find(fits).unwrap_or(3);
        fill(&mut page, self.results.iter().map(|area| self.block(area, most)), "area");
        page.finish()
    }
}
