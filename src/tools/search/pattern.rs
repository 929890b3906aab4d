//! Searching by the shape of code.

use super::{Hits, Search};
use crate::analysis::{pattern_search, roles};
use crate::base::refusal::Result;

impl Search<'_> {
    pub(super) fn pattern(&self) -> Result<Hits> {
        let keeps = |path: &_| self.filter.keeps(path);
        let candidates = self
            .context
            .requery(|snapshot| pattern_search::candidates(snapshot, self.query, &keeps, self.filter.named()))?;
        let control = self.context.control;
        let mut found = pattern_search::find(self.query, candidates, &|| control.is_cancelled())?;
        found.files.sort_by_cached_key(|(file, _)| roles::of_file(&file.path, &file.text));
        self.context.requery(|snapshot| {
            let total = found.files.iter().map(|(_, matches)| matches.len()).sum();
            let notes = found.skipped.iter().cloned().collect();
            let mut hits = Hits { total, total_files: found.files.len(), notes, ..Hits::default() };
            for (file, matches) in &found.files {
                let room = self.limit - hits.results.len();
                if room == 0 {
                    break;
                }
                let document = snapshot.document_of(&file.path, file.text.clone());
                hits.describe(snapshot, &document);
                let shown = matches.iter().take(room);
                hits.results.extend(shown.map(|it| self.hit_at(&document, it.range.clone().into())));
            }
            hits
        })
    }
}
