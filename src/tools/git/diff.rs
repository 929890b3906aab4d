//! A change by symbol, and then as many of its hunks as the budget holds.

use std::sync::Arc;

use serde::Serialize;

use super::changes::{Changes, MAX_COMPARED_FILES};
use super::range::Range;
use super::summary::{self, FileSummary};
use super::{Request, printable};
use crate::analysis::diff::Versions;
use crate::analysis::symbols::{self, SymbolPath};
use crate::base::refusal::Result;
use crate::git::Repository;
use crate::text::tokens::{Budget, Page};
use crate::text::{Text, counted};
use crate::tools::place::Place;
use crate::tools::{Answer, Context};
use crate::workspace::Document;

#[derive(Serialize)]
pub struct Diff {
    range: String,
    results: Vec<FileSummary>,
    total: usize,
    notes: Vec<String>,
}

pub fn gather(context: &Context, repository: &Repository, request: &Request) -> Result<Diff> {
    let range = Range::of(repository, request, false)?;
    let wanted = request.symbol.as_deref().map(SymbolPath::parse);
    let mut candidates = range.candidates(context, repository)?;
    let (place, note) = match wanted.as_ref().and_then(|wanted| wanted.path) {
        Some(path) => (Place::Within(context.path(path)?), None),
        None => request.place(context, candidates.iter().map(|candidate| &candidate.path))?,
    };
    candidates.retain(|candidate| place.holds(&candidate.path));
    let changes = Changes::load(context, repository, candidates, MAX_COMPARED_FILES)?;
    let mut results = summary::files(&changes);
    for ((summary, file), versions) in results.iter_mut().zip(&changes.files).zip(&changes.versions) {
        // A file that was asked for by name shows its hunks even if it is generated or deleted.
        if (file.note.is_some() || !file.exists) && place.named() != Some(&file.path) && wanted.is_none() {
            continue;
        }
        let [old, new] = [&versions.old, &versions.new];
        let text = |side: &Option<Document>| side.as_ref().map_or_else(Arc::<Text>::default, |it| it.text.clone());
        let only = wanted.as_ref().map(|wanted| [old, new].map(|side| extents(side.as_ref(), wanted)));
        let shows = |old_lines: (u32, u32), new_lines: (u32, u32)| {
            let meets =
                |extents: &[Extent], (first, last)| extents.iter().any(|it| it.first <= last && first <= it.last);
            only.as_ref().is_none_or(|[old, new]| meets(old, old_lines) || meets(new, new_lines))
        };
        summary.hunks = file.lines.hunks(&text(old), &text(new), shows, |line| enclosing(versions, line));
        if let Some(only) = &only {
            let is_inside = |name: &str| {
                let rests = only.iter().flatten().filter_map(|extent| name.strip_prefix(&extent.name));
                rests.into_iter().any(|rest| rest.is_empty() || rest.starts_with(['.', '@']))
            };
            summary.symbols.retain(|it| is_inside(&it.symbol) || it.was.as_deref().is_some_and(is_inside));
        }
    }
    results.retain(|file| wanted.is_none() || !file.hunks.is_empty());
    let notes = note.into_iter().chain(summary::secrets_note(changes.secrets)).collect();
    Ok(Diff { range: range.title, total: results.len(), results, notes })
}

struct Extent {
    name: String,
    first: u32,
    last: u32,
}

fn extents(document: Option<&Document>, wanted: &SymbolPath) -> Vec<Extent> {
    let Some(Document { path, text, facts, .. }) = document else { return Vec::new() };
    let extent = |id| {
        let (first, last) = symbols::lines_of(text, symbols::full_span(text, facts.symbol(id)));
        Extent { name: facts.qualified_name(id), first, last }
    };
    symbols::find_in(facts, path, wanted).into_iter().map(extent).collect()
}

pub fn enclosing(versions: &Versions, line: u32) -> Option<String> {
    let Document { text, facts, .. } = versions.new.as_ref().filter(|_| versions.old.is_some())?;
    let last_byte = text.line_start(line) + text.line(line).len().saturating_sub(1) as u32;
    facts.enclosing(last_byte).map(|id| symbols::name_in_file(facts, id))
}

/// Lists the files with their symbols, in less detail when there are many. Returns how many were left out.
pub fn list_files(page: &mut Page, files: &[FileSummary], budget: Budget) -> usize {
    let block = |file: &FileSummary, (most, in_full): (usize, bool)| {
        let symbols = file.symbol_lines(most, in_full).into_iter().filter(|_| most > 0);
        symbols.fold(file.heading(), |block, line| format!("{block}\n  {line}"))
    };
    let fits =
        |&detail: &(usize, bool)| budget.fits(&files.iter().map(|file| block(file, detail) + "\n").collect::<String>());
    let detail = [(40, true), (8, true), (3, false)].into_iter().find(fits).unwrap_or((0, false));
    files.len() - files.iter().take_while(|file| page.push(&block(file, detail))).count()
}

impl Answer for Diff {
    fn render(&self, budget: Budget) -> String {
        let mut page = Page::new(budget, 60);
        page.push(&match self.total {
            0 => format!("{}: no changes", self.range),
            _ => format!("{}: {}", self.range, summary::totals(&self.results)),
        });
        let left = page.left();
        let unlisted = list_files(&mut page, &self.results, left);
        if unlisted > 0 {
            page.note(&format!("… {}: pass `path` or raise `budget`", counted(unlisted, "more file")));
        }
        // An added file reads as well with `read`, so the changed ones go first.
        let mut with_hunks: Vec<&FileSummary> = self.results.iter().filter(|file| !file.hunks.is_empty()).collect();
        with_hunks.sort_by_key(|file| file.change == "added");
        let (mut hunks_cut, mut files_cut) = (0, 0);
        for file in &with_hunks {
            let mut heading = Some(format!("\n--- {}\n", printable(&file.path)));
            let mut cut = 0;
            for hunk in &file.hunks {
                let lines = heading.clone().unwrap_or_default() + hunk;
                if unlisted == 0 && page.push(&lines) {
                    heading = None;
                    continue;
                }
                cut += 1;
                // Narrowing further is not possible, so the start of the hunk is better than none of it.
                if with_hunks.len() == 1 && cut == 1 {
                    lines.lines().take_while(|line| page.push(line)).for_each(drop);
                }
            }
            (hunks_cut, files_cut) = (hunks_cut + cut, files_cut + usize::from(cut > 0));
        }
        if hunks_cut > 0 && unlisted == 0 {
            let (hunks, files) = (counted(hunks_cut, "hunk"), counted(files_cut, "file"));
            page.note(&format!("… {hunks} cut in {files}: pass `path` or `symbol`, or raise `budget`"));
        }
        self.notes.iter().for_each(|note| page.note(note));
        page.finish()
    }
}
