//! Searching for files by name.

use super::{Hit, Hits, Search};
use crate::analysis::name_match::{Fit, Matcher};
use crate::analysis::roles;
use crate::base::path::RelPath;
use crate::base::refusal::Result;
use crate::db;
use crate::tools::place::Glob;

/// From this closeness on, a name only resembles the query.
const NEAR: u8 = 4;

/// The closeness of a path whose end alone matches a glob.
const BELOW_ROOT: u8 = NEAR + 2;

impl Search<'_> {
    /// Without `loosely`, only a glob or the end of a path matches, and a broken glob matches nothing.
    pub(super) fn files(&self, loosely: bool) -> Result<Hits> {
        let query = self.query.replace('\\', "/");
        let query = query.trim_start_matches("./");
        let glob = match query.contains(['*', '?', '[', '{']).then(|| Glob::new(query)) {
            Some(Err(refusal)) if loosely => return Err(refusal),
            glob => glob.and_then(Result::ok),
        };
        let anywhere = glob.as_ref().and_then(|_| Glob::new(&format!("**/{query}")).ok());
        let (lowered, matcher) = (query.to_lowercase(), Matcher::new(query));
        let closeness = |path: &RelPath| {
            let name = path.file_name();
            let stem = name.split_once('.').map_or(name, |(stem, _)| stem);
            let is_its_end = path.strip_suffix(query).is_some_and(|start| start.is_empty() || start.ends_with('/'));
            match () {
                () if is_its_end || glob.as_ref().is_some_and(|glob| glob.matches(path)) => Some(0),
                () if anywhere.as_ref().is_some_and(|glob| glob.matches(path)) => Some(BELOW_ROOT),
                () if !loosely => None,
                () if stem.eq_ignore_ascii_case(query) => Some(1),
                () if name.to_lowercase().contains(&lowered) => Some(2),
                () if path.to_lowercase().contains(&lowered) => Some(3),
                () if glob.is_some() => None,
                () => matcher.fit(stem).or_else(|| matcher.fit(name)).map(|fit| NEAR + u8::from(fit > Fit::Humps)),
            }
        };
        self.context.requery(|snapshot| {
            let paths =
                db::paths_within(snapshot.db(), snapshot.view(), "").into_iter().filter(|path| self.filter.keeps(path));
            let mut found: Vec<_> =
                paths.filter_map(|path| Some((closeness(path)?, roles::of_path(path), path))).collect();
            found.sort();
            let is_near = found.first().is_some_and(|&(best, ..)| best >= NEAR);
            found.retain(|&(closeness, ..)| is_near || closeness < NEAR);
            let hit = |&(.., path): &(_, _, &RelPath)| Hit { path: path.clone(), line: 1, ..Hit::default() };
            let results = found.iter().take(self.limit).map(hit).collect();
            let hits = Hits { results, total: found.len(), total_files: found.len(), ..Hits::default() };
            match found.first() {
                Some(&(BELOW_ROOT, ..)) => hits.noting(&format!("read as `**/{query}`")),
                _ if is_near => hits.noting("no exact match; these file names are near"),
                _ => hits,
            }
        })
    }
}
