//! The vectors in memory. Every edit makes new texts, so those that were asked for longest ago make way; the cache on
//! disk still has them.

use rustc_hash::FxHashMap;

use super::vectors::Vector;
use crate::text::ContentHash;

/// Room for notes and small dependencies, beside twice the largest workspace.
const SPARE_VECTORS: usize = 4096;

#[derive(Default)]
pub struct Recent {
    entries: FxHashMap<ContentHash, Entry>,
    round: u64,
    /// The most texts that one round has asked for.
    largest_round: usize,
}

struct Entry {
    /// `None` while it waits its turn.
    vector: Option<Vector>,
    last_round: u64,
}

impl Recent {
    /// The text's vector if it has one, and whether the text is new here.
    pub fn ask(&mut self, text: ContentHash) -> (Option<&Vector>, bool) {
        let is_new = !self.entries.contains_key(&text);
        let entry = self.entries.entry(text).or_insert(Entry { vector: None, last_round: 0 });
        entry.last_round = self.round;
        (entry.vector.as_ref(), is_new)
    }

    pub fn fill(&mut self, text: ContentHash, vector: Vector) {
        if let Some(entry) = self.entries.get_mut(&text) {
            entry.vector = Some(vector);
        }
    }

    /// Ends a round that asked for so many texts, all of which stay.
    pub fn end_round(&mut self, asked: usize) {
        self.largest_round = self.largest_round.max(asked);
        let kept = 2 * self.largest_round + SPARE_VECTORS;
        if self.entries.len() > kept + SPARE_VECTORS {
            let mut by_age: Vec<_> = self.entries.iter().map(|(text, entry)| (entry.last_round, *text)).collect();
            by_age.sort_unstable_by_key(|&(round, _)| std::cmp::Reverse(round));
            by_age.iter().skip(kept).for_each(|(_, text)| drop(self.entries.remove(text)));
        }
        self.round += 1;
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn texts_that_keep_changing_push_out_only_their_old_versions() {
        let (mut recent, steady) = (Recent::default(), ContentHash::of("steady"));
        for round in 0..200 {
            let (vector, is_new) = recent.ask(steady);
            assert_eq!((vector.is_some(), is_new), (round > 0, round == 0));
            recent.fill(steady, Vector::of(&[1.0]));
            (0..99).for_each(|text| _ = recent.ask(ContentHash::of(format!("{round} {text}"))));
            recent.end_round(100);
            assert!(recent.entries.len() <= 200 + 2 * SPARE_VECTORS);
        }
    }
}
