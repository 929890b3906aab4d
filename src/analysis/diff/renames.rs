//! Which deleted file became which added one. Git cannot tell until both are staged, and agents rarely stage.

use std::cmp::Ordering;
use std::collections::HashMap;
use std::hash::BuildHasher;

use rustc_hash::FxBuildHasher;

/// Beyond this many pairs, only files with equal lines are matched.
const MAX_COMPARED_PAIRS: usize = 100_000;

/// A text as a bag of its parts, whatever their order.
#[derive(PartialEq, Eq, Hash)]
pub(super) struct Bag(Vec<u64>);

impl Bag {
    pub(super) fn of<'a>(parts: impl Iterator<Item = &'a str>) -> Bag {
        let mut hashes: Vec<u64> = parts.map(|part| FxBuildHasher.hash_one(part)).collect();
        hashes.sort_unstable();
        Bag(hashes)
    }

    pub(super) fn len(&self) -> usize {
        self.0.len()
    }

    /// The percentage of the larger bag that the other holds too.
    pub(super) fn likeness(&self, other: &Bag) -> usize {
        let (mut mine, mut theirs, mut shared) = (0, 0, 0);
        while let (Some(a), Some(b)) = (self.0.get(mine), other.0.get(theirs)) {
            let order = a.cmp(b);
            mine += usize::from(order != Ordering::Greater);
            theirs += usize::from(order != Ordering::Less);
            shared += usize::from(order == Ordering::Equal);
        }
        shared * 100 / self.len().max(other.len()).max(1)
    }
}

/// Pairs each old item with at most one new one, the best scores first.
pub(super) fn best_pairs(mut scored: Vec<(usize, usize, usize)>) -> Vec<(usize, usize)> {
    scored.sort_by_key(|&(score, old, new)| (std::cmp::Reverse(score), old, new));
    let (mut olds, mut news) = (std::collections::HashSet::new(), std::collections::HashSet::new());
    scored.retain(|&(_, old, new)| !olds.contains(&old) && news.insert(new) && olds.insert(old));
    scored.into_iter().map(|(_, old, new)| (old, new)).collect()
}

/// Indexes into `deleted` and `added`, for the texts that share half of their lines.
pub fn renamed_pairs(deleted: &[&str], added: &[&str]) -> Vec<(usize, usize)> {
    if deleted.is_empty() || added.is_empty() {
        return Vec::new();
    }
    let bags = |texts: &[&str]| -> Vec<(usize, Bag)> {
        let bags = texts.iter().map(|text| Bag::of(text.lines().map(str::trim).filter(|line| !line.is_empty())));
        bags.enumerate().filter(|(_, bag)| bag.len() > 0).collect()
    };
    let mut unmatched: HashMap<Bag, Vec<usize>> = HashMap::new();
    bags(deleted).into_iter().rev().for_each(|(old, bag)| unmatched.entry(bag).or_default().push(old));
    let (mut pairs, mut rest) = (Vec::new(), Vec::new());
    for (new, bag) in bags(added) {
        match unmatched.get_mut(&bag).and_then(Vec::pop) {
            Some(old) => pairs.push((old, new)),
            None => rest.push((new, bag)),
        }
    }
    let olds: Vec<(usize, &Bag)> =
        unmatched.iter().flat_map(|(bag, olds)| olds.iter().map(move |&old| (old, bag))).collect();
    if olds.len() * rest.len() <= MAX_COMPARED_PAIRS {
        let scored = olds.iter().flat_map(|(old, was)| rest.iter().map(|(new, is)| (was.likeness(is), *old, *new)));
        pairs.extend(best_pairs(scored.filter(|(likeness, ..)| *likeness >= 50).collect()));
    }
    pairs
}
