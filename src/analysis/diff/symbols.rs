//! Differences by symbol, across files: added, removed, renamed, moved, and changed in signature or body.

use std::collections::HashMap;
use std::hash::{BuildHasher, Hash, Hasher};

use rustc_hash::{FxBuildHasher, FxHasher};
use serde::Serialize;

use super::Versions;
use super::renames::{Bag, best_pairs};
use super::signature::{normalised, tokens};
use crate::syntax::{Kind, Symbol, SymbolId};
use crate::text::{Span, margin};
use crate::workspace::Document;

/// Shorter definitions look alike by chance, so they count as renamed only when nothing else differs.
const MIN_TOKENS_FOR_LIKENESS: usize = 20;
const MIN_TOKENS_FOR_RENAME: usize = 6;
const MAX_COMPARED_PAIRS: usize = 250_000;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum How {
    Removed,
    Renamed,
    Moved,
    Signature,
    Body,
    Added,
}

/// A symbol in one side of the `Versions` at index `file`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Place {
    pub file: usize,
    pub id: SymbolId,
}

#[derive(Clone, Debug)]
pub struct SymbolChange {
    pub how: How,
    pub old: Option<Place>,
    pub new: Option<Place>,
    /// It only came, went or moved with the symbol around it.
    pub with_parent: bool,
}

#[derive(Clone, Copy)]
struct Side<'a> {
    place: Place,
    document: &'a Document,
}

impl<'a> Side<'a> {
    fn symbol(&self) -> &'a Symbol {
        self.document.facts.symbol(self.place.id)
    }

    fn text(&self) -> &'a str {
        self.document.text.slice(self.symbol().span)
    }

    fn signature(&self) -> Vec<&'a str> {
        normalised(self.document.text.slice(self.symbol().signature))
    }

    fn parent(&self) -> Option<Place> {
        let id = self.symbol().parent.filter(|&id| self.document.facts.symbol(id).kind != Kind::Impl)?;
        Some(Place { id, ..self.place })
    }

    fn bag(&self) -> Bag {
        Bag::of(tokens(self.text()).filter(|token| *token != self.symbol().name))
    }

    /// A hash of its lines without those of its members, whose changes are their own, and without its indentation.
    fn own_text(&self) -> u64 {
        let (text, span, mut hasher) = (&self.document.text, self.symbol().span, FxHasher::default());
        let first_line = text.line(text.line_of(span.start));
        let indent = margin(first_line);
        let mut take = |start: u32, end: u32| {
            let lines = text.slice(Span { start, end }).lines().map(str::trim_end);
            let lines = lines.filter(|line| !matches!(line.trim_start(), "" | "," | ";"));
            lines.for_each(|line| line.strip_prefix(indent).unwrap_or(line).hash(&mut hasher));
        };
        let later = self.document.facts.symbols[self.place.id as usize + 1..].iter();
        let mut start = span.start;
        for member in later.take_while(|member| member.span.start < span.end) {
            take(start, member.doc.map_or(member.span.start, |doc| doc.start.min(member.span.start)));
            start = start.max(member.span.end);
        }
        take(start, span.end);
        hasher.finish()
    }
}

fn sides(file: usize, document: Option<&Document>) -> Vec<Side<'_>> {
    let all = document.into_iter().flat_map(|document| {
        document.facts.definitions().map(move |(id, _)| Side { place: Place { file, id }, document })
    });
    all.collect()
}

/// Takes out of `old` and `new` the pairs with equal keys, in their order.
fn pair_by<'a, K: Hash + Eq>(
    old: &mut Vec<Side<'a>>,
    new: &mut Vec<Side<'a>>,
    key: impl Fn(&Side<'a>, bool) -> Option<K>,
) -> Vec<(Side<'a>, Side<'a>)> {
    if old.is_empty() || new.is_empty() {
        return Vec::new();
    }
    let mut waiting: HashMap<K, Vec<usize>> = HashMap::new();
    for (index, side) in old.iter().enumerate().rev() {
        key(side, true).into_iter().for_each(|key| waiting.entry(key).or_default().push(index));
    }
    let matched =
        new.iter().enumerate().filter_map(|(at, side)| Some((waiting.get_mut(&key(side, false)?)?.pop()?, at)));
    let matched = matched.collect();
    take_pairs(old, new, matched)
}

fn take_pairs<'a>(
    old: &mut Vec<Side<'a>>,
    new: &mut Vec<Side<'a>>,
    indexes: Vec<(usize, usize)>,
) -> Vec<(Side<'a>, Side<'a>)> {
    let (mut olds, mut news): (Vec<_>, Vec<_>) = (old.drain(..).map(Some).collect(), new.drain(..).map(Some).collect());
    let pairs = indexes.into_iter().filter_map(|(old, new)| olds[old].take().zip(news[new].take())).collect();
    old.extend(olds.into_iter().flatten());
    new.extend(news.into_iter().flatten());
    pairs
}

/// Pairs what kept its name but not its place, or its place but not its name, and is still much the same.
fn pair_alike<'a>(old: &mut Vec<Side<'a>>, new: &mut Vec<Side<'a>>) -> Vec<(Side<'a>, Side<'a>)> {
    if old.is_empty() || old.len() * new.len() > MAX_COMPARED_PAIRS {
        return Vec::new();
    }
    let bags = |sides: &[Side]| sides.iter().map(Side::bag).collect::<Vec<_>>();
    let (old_bags, new_bags, mut scored) = (bags(old), bags(new), Vec::new());
    for (old_index, (was, old_bag)) in old.iter().zip(&old_bags).enumerate() {
        for (new_index, (is, new_bag)) in new.iter().zip(&new_bags).enumerate() {
            let (a, b, same_file) = (was.symbol(), is.symbol(), was.place.file == is.place.file);
            let is_alike_in_kind = a.kind == b.kind || (a.kind.is_callable() && b.kind.is_callable());
            let needed = match (a.name == b.name, old_bag.len()) {
                _ if !is_alike_in_kind || (a.parent.is_some() && !a.kind.is_callable() && !a.kind.is_type()) => {
                    continue;
                }
                (true, MIN_TOKENS_FOR_LIKENESS..) => 60,
                (true, _) => 80,
                (false, MIN_TOKENS_FOR_LIKENESS..) if same_file => 80,
                (false, MIN_TOKENS_FOR_LIKENESS..) => 100,
                (false, MIN_TOKENS_FOR_RENAME..) if same_file => 100,
                _ => continue,
            };
            let likeness = old_bag.likeness(new_bag);
            if likeness >= needed {
                scored.push((likeness + 100 * usize::from(a.name == b.name), old_index, new_index));
            }
        }
    }
    take_pairs(old, new, best_pairs(scored))
}

fn edit_of(old: &Side, new: &Side) -> Option<How> {
    if old.text() == new.text() && old.symbol().visibility == new.symbol().visibility {
        return None;
    }
    let unnamed = |side: &Side| {
        FxBuildHasher.hash_one(side.signature().iter().filter(|it| **it != side.symbol().name).collect::<Vec<_>>())
    };
    let has_signature = !new.symbol().kind.is_of_document();
    if has_signature && unnamed(old) != unnamed(new) || old.symbol().visibility != new.symbol().visibility {
        return Some(How::Signature);
    }
    (old.own_text() != new.own_text()).then_some(How::Body)
}

/// In the order of the files, and within each of the symbols. A file that could not be parsed has none.
pub fn symbol_changes(files: &[Versions]) -> Vec<SymbolChange> {
    let (mut in_place, mut gone, mut come) = (Vec::new(), Vec::new(), Vec::new());
    for (index, file) in files.iter().enumerate() {
        if file.old.iter().chain(&file.new).any(|document| document.facts.failure.is_some()) {
            continue;
        }
        let (mut old, mut new) = (sides(index, file.old.as_ref()), sides(index, file.new.as_ref()));
        let name = |side: &Side| side.document.facts.qualified_name(side.place.id);
        // Overloads are told apart by their signatures first, so that adding one does not change all after it.
        in_place.extend(pair_by(&mut old, &mut new, |side, _| Some((name(side), side.signature()))));
        in_place.extend(pair_by(&mut old, &mut new, |side, _| Some(name(side))));
        gone.extend(old);
        come.extend(new);
    }

    let mut displaced = Vec::new();
    let outermost = |sides: &mut Vec<_>| sides.extract_if(.., |side: &mut Side| side.parent().is_none()).collect();
    let (mut outer_gone, mut outer_come): (Vec<_>, Vec<_>) = (outermost(&mut gone), outermost(&mut come));
    let whole = |side: &Side, _| Some(FxBuildHasher.hash_one(tokens(side.text()).collect::<Vec<_>>()));
    displaced.extend(pair_by(&mut outer_gone, &mut outer_come, whole));
    displaced.extend(pair_alike(&mut outer_gone, &mut outer_come));
    let mut parents_from = 0;
    while parents_from < displaced.len() {
        let went: HashMap<Place, Place> = displaced[parents_from..].iter().map(|(a, b)| (a.place, b.place)).collect();
        parents_from = displaced.len();
        let members = pair_by(&mut gone, &mut come, |side, is_old| {
            Some((if is_old { *went.get(&side.parent()?)? } else { side.parent()? }, side.symbol().name.as_str()))
        });
        displaced.extend(members);
    }
    gone.extend(outer_gone);
    come.extend(outer_come);
    displaced.extend(pair_alike(&mut gone, &mut come));

    let went: HashMap<Place, Place> = displaced.iter().chain(&in_place).map(|(a, b)| (a.place, b.place)).collect();
    let moved: HashMap<Place, Place> = displaced.iter().map(|(old, new)| (old.place, new.place)).collect();
    let came: std::collections::HashSet<Place> = went.values().copied().collect();
    let both = |how, old: &Side, new: &Side, with_parent| SymbolChange {
        how,
        old: Some(old.place),
        new: Some(new.place),
        with_parent,
    };
    let mut changes: Vec<_> =
        in_place.iter().filter_map(|(old, new)| Some(both(edit_of(old, new)?, old, new, false))).collect();
    for (old, new) in &displaced {
        let follows_parent =
            old.parent().and_then(|it| moved.get(&it).copied()).is_some_and(|it| new.parent() == Some(it));
        changes.push(match (old.symbol().name == new.symbol().name, follows_parent) {
            (false, _) => both(How::Renamed, old, new, false),
            (true, false) => both(How::Moved, old, new, false),
            (true, true) => {
                edit_of(old, new).map_or(both(How::Moved, old, new, true), |how| both(how, old, new, false))
            }
        });
    }
    changes.extend(gone.iter().map(|side| {
        let with_parent = side.parent().is_some_and(|parent| !went.contains_key(&parent));
        SymbolChange { how: How::Removed, old: Some(side.place), new: None, with_parent }
    }));
    changes.extend(come.iter().map(|side| {
        let with_parent = side.parent().is_some_and(|parent| !came.contains(&parent));
        SymbolChange { how: How::Added, old: None, new: Some(side.place), with_parent }
    }));
    changes.sort_by_key(|change| change.new.or(change.old).map(|place| (place.file, place.id)));
    changes
}
