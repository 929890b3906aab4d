//! Import cycles, each with the edge that is cheapest to cut.

use std::collections::VecDeque;

use rustc_hash::FxHashMap;

use super::links::Edge;

pub const MAX_CYCLES: usize = 1000;

/// The shortest first. The first edge of each is its least used, and cutting all those leaves no cycle.
pub fn find(files: usize, edges: Vec<Edge>, check_cancelled: &dyn Fn()) -> Vec<Vec<Edge>> {
    let mut edges = without_dead_ends(files, edges);
    edges.sort_by_key(|edge| edge.uses);
    let mut leaving: Vec<Vec<Edge>> = vec![Vec::new(); files];
    edges.iter().for_each(|edge| leaving[edge.from].push(*edge));
    let mut cycles = Vec::new();
    for longest in [2, 3, 5, usize::MAX] {
        edges.retain(|edge| {
            check_cancelled();
            let back = (cycles.len() < MAX_CYCLES).then(|| way(&leaving, edge.to, edge.from, longest - 1)).flatten();
            let Some(back) = back else { return true };
            leaving[edge.from].retain(|other| other != edge);
            cycles.push([vec![*edge], back].concat());
            false
        });
    }
    cycles.sort_by_key(Vec::len);
    cycles
}

/// Peels off the files that import nothing or that nothing imports, which in most code is nearly all.
fn without_dead_ends(files: usize, mut edges: Vec<Edge>) -> Vec<Edge> {
    loop {
        let (mut imports, mut is_imported, before) = (vec![false; files], vec![false; files], edges.len());
        edges.iter().for_each(|edge| (imports[edge.from], is_imported[edge.to]) = (true, true));
        edges.retain(|edge| is_imported[edge.from] && imports[edge.to]);
        if edges.len() == before {
            return edges;
        }
    }
}

fn way(leaving: &[Vec<Edge>], start: usize, end: usize, longest: usize) -> Option<Vec<Edge>> {
    let (mut came_by, mut pending) = (FxHashMap::<usize, Edge>::default(), VecDeque::from([(start, 1)]));
    while let Some((file, length)) = pending.pop_front() {
        for edge in leaving[file].iter().filter(|edge| edge.to != start) {
            if edge.to == end {
                let mut way: Vec<Edge> =
                    std::iter::successors(Some(*edge), |it| came_by.get(&it.from).copied()).collect();
                way.reverse();
                return Some(way);
            }
            if length < longest && came_by.entry(edge.to).or_insert(*edge) == edge {
                pending.push_back((edge.to, length + 1));
            }
        }
    }
    None
}
