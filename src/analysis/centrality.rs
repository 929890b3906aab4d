//! How much the rest of the code leans on each symbol and file, over the resolved uses.
//!
//! Files pass rank to the files that they use, as in PageRank, and each file then votes for the symbols that it uses.
//! The first call resolves every file, so wait for the index before it.

use std::collections::HashSet;

use rustc_hash::{FxHashMap, FxHashSet};

use super::map::extent;
use super::map::links::{self, FileLinks};
use super::roles::Role;
use crate::base::path::RelPath;
use crate::db::{Db, File, SymbolRef, View};
use crate::syntax::{Kind, Visibility};

/// Lower than PageRank's usual 0.85, under which a helper of a helper outranks what everybody calls.
const DAMPING: f32 = 0.5;
const ROUNDS: usize = 8;

#[derive(Debug, PartialEq)]
pub struct Centrality {
    /// Every symbol of source files with its score, from 1 down to 0.
    pub ranked: Vec<(SymbolRef, f32)>,
    /// How many other files use a symbol or a member of it.
    fan_in: FxHashMap<SymbolRef, u32>,
}

/// What an overview is drawn toward.
#[derive(Default)]
pub struct Focus {
    pub files: HashSet<File>,
    pub symbols: HashSet<SymbolRef>,
}

impl Centrality {
    pub fn fan_in(&self, symbol: SymbolRef) -> u32 {
        self.fan_in.get(&symbol).copied().unwrap_or(0)
    }
}

/// Each symbol that a file uses, once. To use a member is to use the type around it.
#[salsa::tracked(returns(deref))]
fn used_by(db: &dyn Db, view: View, file: File) -> Vec<SymbolRef> {
    let (links, own) = (links::of_file(db, view, file), links::shapes(db, view, file));
    let (mut seen, mut shapes_of) = (FxHashSet::default(), FxHashMap::default());
    let outside_tests =
        links.uses.iter().filter(|it| !it.is_import && it.from.is_none_or(|id| !own[id as usize].is_test));
    let with_types = outside_tests.flat_map(|link| {
        let shapes = *shapes_of.entry(link.to.file).or_insert_with(|| links::shapes(db, view, link.to.file));
        let is_around = |id: &u32| shapes[*id as usize].kind.is_type();
        let around = shapes.get(link.to.id as usize).and_then(|shape| shape.parent).filter(is_around);
        [Some(link.to), around.map(|id| SymbolRef { id, ..link.to })]
    });
    with_types.flatten().filter(|&symbol| seen.insert(symbol)).collect()
}

/// Has salsa remember what `centrality` needs of a file.
pub fn warm(db: &dyn Db, view: View, file: File) {
    used_by(db, view, file);
}

/// The ranking that a map of `within` rests on.
pub fn centrality<'db>(db: &'db dyn Db, view: View, within: &RelPath) -> &'db Centrality {
    centrality_in(db, view, extent::around(db, view, within))
}

#[salsa::tracked]
fn centrality_in(db: &dyn Db, view: View, folder: RelPath) -> Centrality {
    let graph = links::graph(db, view, &folder);
    let all: Vec<&FileLinks> = graph.files.iter().map(|&file| links::of_file(db, view, file)).collect();
    let start: Vec<f32> = all.iter().map(|links| if links.role == Role::Source { 1.0 } else { 0.4 }).collect();
    let mut degrees = vec![0.0f32; start.len()];
    graph.edges.iter().for_each(|edge| degrees[edge.from] += 1.0);
    let mut ranks = start.clone();
    for _ in 0..ROUNDS {
        let mut next = start.clone();
        graph.edges.iter().for_each(|edge| next[edge.to] += DAMPING * ranks[edge.from] / degrees[edge.from]);
        ranks = next;
    }

    let (mut votes, mut fan_in) = (FxHashMap::<SymbolRef, f32>::default(), FxHashMap::default());
    for (&file, rank) in graph.files.iter().zip(&ranks) {
        let used = used_by(db, view, file);
        // A large file speaks for more code than a small one, though not in proportion.
        let vote = rank.min(rank.sqrt()) / (used.len() as f32).powf(0.25);
        for &symbol in used {
            *votes.entry(symbol).or_default() += if symbol.file == file { vote * 0.15 } else { vote };
            *fan_in.entry(symbol).or_default() += u32::from(symbol.file != file);
        }
    }
    let mut ranked = Vec::new();
    for (&file, _) in graph.files.iter().zip(&all).filter(|(_, links)| links.role == Role::Source) {
        for (id, shape) in (0..).zip(links::shapes(db, view, file)).filter(|(_, shape)| !shape.is_test) {
            let of_kind = match shape.kind {
                Kind::Impl | Kind::Module | Kind::Field | Kind::Variant => continue,
                Kind::Constant | Kind::Variable | Kind::Constructor | Kind::Macro => 0.3,
                kind if kind.is_type() => 1.5,
                _ => 1.0,
            };
            let of_reach = if shape.visibility == Visibility::Private { 0.3 } else { 1.0 };
            let symbol = SymbolRef { file, id };
            ranked.push((symbol, (0.01 + votes.get(&symbol).unwrap_or(&0.0)) * of_kind * of_reach));
        }
    }
    ranked.sort_by(|a, b| b.1.total_cmp(&a.1));
    let top = ranked.first().map_or(1.0, |&(_, score)| score);
    ranked.iter_mut().for_each(|(_, score)| *score /= top);
    Centrality { ranked, fan_in }
}

/// The ranking as seen from `focus`: itself, then what it uses and what uses it. What all the code uses, such as a
/// logger, says little about the focus and counts for less.
pub fn toward(db: &dyn Db, view: View, within: &RelPath, focus: &Focus) -> Vec<(SymbolRef, f32)> {
    let global = centrality(db, view, within);
    let is_inside = |file: File, id: Option<u32>| {
        let shapes = || links::shapes(db, view, file);
        let mut around = std::iter::successors(id, |&id| shapes().get(id as usize)?.parent);
        focus.files.contains(&file) || around.any(|id| focus.symbols.contains(&SymbolRef { file, id }))
    };
    let homes: HashSet<File> =
        focus.symbols.iter().map(|symbol| symbol.file).chain(focus.files.iter().copied()).collect();
    let (mut used, mut users) = (HashSet::new(), HashSet::new());
    for &file in &links::graph(db, view, within).files {
        let is_home = homes.contains(&file);
        for link in &links::of_file(db, view, file).uses {
            if is_home && is_inside(file, link.from) {
                used.insert(link.to);
            } else if homes.contains(&link.to.file) && is_inside(link.to.file, Some(link.to.id)) {
                users.extend(link.from.map(|id| SymbolRef { file, id }));
            }
        }
    }
    let near: HashSet<File> = used.iter().map(|symbol| symbol.file).chain(homes.iter().copied()).collect();
    let score = |&(symbol, score): &(SymbolRef, f32)| {
        let pull = match symbol {
            _ if focus.symbols.contains(&symbol) => 8.0,
            _ if homes.contains(&symbol.file) && is_inside(symbol.file, Some(symbol.id)) => 0.6 + 6.0 * score.sqrt(),
            _ if used.contains(&symbol) => 2.0 / (2.0 + global.fan_in(symbol) as f32).log2(),
            _ if users.contains(&symbol) => 0.3 + score,
            _ if near.contains(&symbol.file) => 0.2 * score.sqrt(),
            _ => 0.0,
        };
        (symbol, pull + 0.1 * score)
    };
    let mut ranked: Vec<_> = global.ranked.iter().map(score).collect();
    ranked.sort_by(|a, b| b.1.total_cmp(&a.1));
    ranked
}
