//! Searching the lines of every text file.

use std::collections::HashSet;

use super::{Hit, Hits, Search};
use crate::analysis::name_match::Fit;
use crate::analysis::symbols::{self, SymbolPath};
use crate::analysis::text_search::{FileMatches, Pattern, Syntax};
use crate::analysis::{documents, roles};
use crate::base::refusal::Result;
use crate::db::{self, Content, File, SymbolRef};
use crate::syntax::Language;
use crate::text::counted;
use crate::tools::excerpts::tell_namesakes_apart;
use crate::workspace::{Document, Snapshot};

/// When not everything fits, one file may take this many places before the next has its turn.
const MIN_LINES_PER_FILE: usize = 5;

/// Finds the definitions that come first, given the files that matched.
type Definitions<'a> = dyn Fn(&Snapshot, &[&FileMatches]) -> Vec<SymbolRef> + 'a;

impl Search<'_> {
    pub(super) fn lines(&self, syntax: Syntax) -> Result<Hits> {
        self.lines_after(syntax, &|snapshot, files| match syntax {
            Syntax::Regex => Vec::new(),
            _ => self.defined_in(snapshot, files),
        })
    }

    /// The definitions of a name such as `Type.name`, then the lines that write it so. Nothing if it has none.
    pub(super) fn qualified_name(&self) -> Result<Hits> {
        let wanted = SymbolPath::parse(self.query);
        let defined = |snapshot: &Snapshot| match wanted.path {
            Some(_) => self.context.symbols(snapshot, self.query).unwrap_or_default(),
            None => {
                let found = symbols::search(snapshot, &wanted, Fit::Exact, &|path| self.filter.keeps(path));
                found.into_iter().map(|(found, _)| found).collect()
            }
        };
        if self.context.requery(|snapshot| defined(snapshot).is_empty())? {
            return Ok(Hits::default());
        }
        self.lines_after(Syntax::Word, &|snapshot, _| defined(snapshot))
    }

    fn lines_after(&self, syntax: Syntax, defined: &Definitions) -> Result<Hits> {
        let pattern = Pattern::new(self.query, syntax)?;
        let mut candidates = self.context.requery(|snapshot| {
            let ignored = self.filter.named().filter(|path| snapshot.file(path).is_none());
            match ignored.and_then(|path| snapshot.document(path).ok()) {
                Some(document) => vec![(document.path, Content::in_memory(document.text, None))],
                None => snapshot.text_candidates(&pattern.needle),
            }
        })?;
        candidates.retain(|(path, _)| self.filter.keeps(path));
        let control = self.context.control;
        let scan = pattern.scan(candidates, &|| control.is_cancelled());
        let mut hits = self.context.requery(|snapshot| {
            let files = ranked(snapshot, &scan.files);
            self.collect(snapshot, &pattern, syntax, &files, &defined(snapshot, &files))
        })?;
        if let Some(first) = scan.skipped.first() {
            hits.notes.push(format!("{} not searched, such as {first}", counted(scan.skipped.len(), "file")));
        }
        Ok(hits)
    }

    fn collect(
        &self,
        snapshot: &Snapshot,
        pattern: &Pattern,
        syntax: Syntax,
        files: &[&FileMatches],
        defined: &[SymbolRef],
    ) -> Hits {
        let mut hits =
            Hits { total: files.iter().map(|file| file.lines).sum(), total_files: files.len(), ..Hits::default() };
        if syntax == Syntax::Word {
            self.add_definitions(snapshot, &mut hits, defined, defined, self.limit);
            // The line that defines `Type.name` rarely writes it so.
            let apart = defined.iter().filter(|&&it| symbols::symbol(snapshot, it).name != self.query);
            let apart: HashSet<_> = apart.filter_map(|&it| unmatched_line(snapshot, pattern, it)).collect();
            let mut paths: HashSet<_> = apart.iter().map(|&(file, _)| snapshot.path(file)).collect();
            files.iter().for_each(|file| _ = paths.remove(&file.path));
            (hits.total, hits.total_files) = (hits.total + apart.len(), hits.total_files + paths.len());
        } else {
            // Whoever asks for text gets lines, though those of definitions first.
            for &found in defined.iter().take(self.limit) {
                let Some(document) = documents::searched(snapshot, snapshot.path(found.file)) else { continue };
                hits.describe(snapshot, &document);
                hits.results.push(self.hit_at(&document, document.facts.symbol(found.id).name_span));
            }
        }
        let mut listed: HashSet<_> = HashSet::new();
        hits.results.retain(|hit| listed.insert((hit.path.clone(), hit.line)));

        let quota = lines_per_file(files, self.limit);
        let shown = &files[..files_to_fill(files, quota, self.limit)];
        let in_view = shown.iter().filter_map(|file| snapshot.file(&file.path));
        snapshot.prefetch(&in_view.filter(|&file| documents::has_listed_symbols(snapshot, file)).collect::<Vec<_>>());
        let mut others: Vec<(bool, Hit)> = Vec::new();
        for document in shown.iter().filter_map(|file| documents::searched(snapshot, &file.path)) {
            let (before, room) = (others.len(), self.limit.saturating_sub(hits.results.len()));
            pattern.each_line(&document.text, |found| {
                let has_room = others.len() < room && others.len() - before < quota;
                if has_room && !listed.contains(&(document.path.clone(), document.text.line_of(found.start))) {
                    others.push((names_a_definition(&document, found), self.hit_at(&document, found)));
                }
                has_room
            });
            if others.len() > before {
                hits.describe(snapshot, &document);
            }
        }
        if syntax == Syntax::Regex {
            let defining: HashSet<_> =
                others.iter().filter(|(defines, _)| *defines).map(|(_, hit)| hit.path.clone()).collect();
            others.sort_by_key(|(_, hit)| !defining.contains(&hit.path));
        }
        tell_namesakes_apart(others.iter_mut().map(|(_, hit)| (&hit.path, &mut hit.symbol)));
        hits.results.extend(others.into_iter().map(|(_, hit)| hit));
        hits
    }

    /// The definitions in code whose name is the query. A key or a heading is a line like any other.
    fn defined_in(&self, snapshot: &Snapshot, matched: &[&FileMatches]) -> Vec<SymbolRef> {
        if self.query.contains(|c: char| c.is_whitespace() || "().:".contains(c)) {
            return Vec::new();
        }
        let mut files: Vec<File> = matched.iter().filter_map(|file| snapshot.file(&file.path)).collect();
        // A cold index would only scan the text again, to find these same files.
        if snapshot.is_warm() {
            let defining: HashSet<&File> =
                db::files_defining(snapshot.db(), snapshot.view(), self.query.into()).iter().collect();
            files.retain(|file| defining.contains(file));
        }
        files.retain(|&file| db::language(snapshot.db(), snapshot.view(), file).is_some_and(Language::holds_code));
        snapshot.prefetch(&files);
        let wanted = SymbolPath::named(self.query);
        let mut found = symbols::find_among(snapshot, &files, &wanted);
        found.retain(|&found| !symbols::symbol(snapshot, found).kind.is_of_document());
        found
    }
}

/// The line of a definition's name, unless the pattern matches there.
fn unmatched_line(snapshot: &Snapshot, pattern: &Pattern, found: SymbolRef) -> Option<(File, u32)> {
    let text = snapshot.text(found.file);
    let (line, mut matches) = (text.line_of(symbols::symbol(snapshot, found).name_span.start), false);
    pattern.each_line(text.line(line), |_| {
        matches = true;
        false
    });
    (!matches).then_some((found.file, line))
}

/// The scan knew nothing of `.gitattributes`.
fn ranked<'a>(snapshot: &Snapshot, files: &'a [FileMatches]) -> Vec<&'a FileMatches> {
    let mut files: Vec<&FileMatches> = files.iter().collect();
    files.sort_by_cached_key(|file| roles::declared(snapshot.db(), snapshot.view(), &file.path, file.role));
    files
}

fn names_a_definition(document: &Document, found: crate::text::Span) -> bool {
    let name = document.facts.enclosing(found.end.saturating_sub(1)).map(|id| document.facts.symbol(id).name_span);
    name.is_some_and(|name| name.start < found.end && found.start < name.end)
}

/// The least quota with which the files together reach `limit`.
fn lines_per_file(files: &[&FileMatches], limit: usize) -> usize {
    let most = files.iter().map(|file| file.lines).max().unwrap_or(0).min(limit);
    let (mut low, mut high) = (MIN_LINES_PER_FILE, most.max(MIN_LINES_PER_FILE));
    while low < high {
        let middle = low.midpoint(high);
        if files.iter().map(|file| file.lines.min(middle)).sum::<usize>() >= limit {
            high = middle
        } else {
            low = middle + 1
        }
    }
    low
}

fn files_to_fill(files: &[&FileMatches], quota: usize, limit: usize) -> usize {
    let mut totals = files.iter().scan(0, |total, file| {
        *total += file.lines.min(quota);
        Some(*total)
    });
    totals.position(|total| total >= limit).map_or(files.len(), |last| last + 1)
}
