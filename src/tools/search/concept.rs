//! Searching by what code does. The answer is a working set: the best symbols with their source, then signatures.

use std::collections::HashSet;

use serde::Serialize;

use super::{Hit, Search};
use crate::analysis::concept::{self, Place};
use crate::analysis::documents;
use crate::analysis::navigation::{self, Meaning};
use crate::analysis::symbols;
use crate::base::path::RelPath;
use crate::base::refusal::Result;
use crate::db::SymbolRef;
use crate::embed;
use crate::text::tokens::{Budget, Page};
use crate::text::{self, Span, counted, terms};
use crate::tools::excerpts::{describe_unsaved, excerpt};
use crate::tools::{Answer, notation};
use crate::workspace::{Document, Snapshot};

const DEFAULT_LIMIT: usize = 10;

/// Only the first few bring their source, and only while they score near the best.
const WITH_SOURCE: usize = 3;
const SOURCE_SCORE_SHARE: f32 = 0.75;
const MAX_SOURCE_LINES: u32 = 60;
const MAX_SOURCE_BYTES: usize = 4000;

const MAX_NEIGHBOURS: usize = 4;

/// Of longer docs, the first line is shown in their place.
const MAX_DOC_LINES: u32 = 12;

#[derive(Default, Serialize)]
pub struct WorkingSet {
    /// One for each file.
    results: Vec<Found>,
    /// The files that match at all.
    pub total: usize,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub notes: Vec<String>,
}

#[derive(Serialize)]
struct Found {
    #[serde(flatten)]
    best: Mention,
    score: f32,
    #[serde(skip_serializing_if = "Option::is_none")]
    source: Option<Source>,
    /// Other good places in the same file.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    also: Vec<Mention>,
    /// The functions and types of the workspace that its source uses, each as its address and signature.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    uses: Vec<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    unsaved: Option<&'static str>,
}

#[derive(Serialize)]
struct Mention {
    path: RelPath,
    line: u32,
    #[serde(skip_serializing_if = "Option::is_none")]
    symbol: Option<String>,
    /// A symbol's signature, else the line that fits the question best.
    text: String,
    start_line: u32,
    end_line: u32,
}

#[derive(Serialize)]
struct Source {
    line: u32,
    text: String,
    /// The first line of docs that were too long to show.
    #[serde(skip_serializing_if = "Option::is_none")]
    doc: Option<String>,
}

/// Whether a query reads as words, and not as code or a pattern.
pub fn is_in_words(query: &str) -> bool {
    let is_word =
        |piece: &&str| piece.trim_end_matches(['?', '.', ',']).chars().all(|it| it.is_alphabetic() || it == '-');
    let (all, words) = (query.split_whitespace().count(), query.split_whitespace().filter(is_word).count());
    words >= 2 && words * 2 >= all && !query.contains(['|', '\\', '=', ';', '{', '*'])
}

impl Search<'_> {
    /// `limit` is the caller's own, if any.
    pub(super) fn concept(&self, limit: Option<usize>) -> Result<WorkingSet> {
        if let Some(note) = self.context.wait_for_index() {
            return Ok(WorkingSet { notes: vec![note], ..WorkingSet::default() });
        }
        let embedder = embed::current()?;
        let open: HashSet<RelPath> = self.context.workspace.buffers().into_iter().map(|buffer| buffer.path).collect();
        let search = concept::Search {
            question: self.query,
            limit: limit.unwrap_or(DEFAULT_LIMIT),
            keep: &|path| self.filter.keeps(path),
            open: &open,
            embedder: embedder.as_deref(),
        };
        self.context.requery(|snapshot| {
            let ranking = concept::search(snapshot.db(), snapshot.view(), &search);
            let enough = ranking.hits.first().map_or(0.0, |best| best.score * SOURCE_SCORE_SHARE);
            let asked = Asked::of(self.query);
            let results = ranking.hits.iter().enumerate().filter_map(|(position, hit)| {
                asked.describe(snapshot, hit, position < WITH_SOURCE && hit.score >= enough)
            });
            let unknown = Some(ranking.unknown_words.join(", ")).filter(|words| !words.is_empty());
            let notes = unknown.map(|words| format!("no file holds: {}", text::prefix(&words, 200)));
            let notes = notes.into_iter().chain(ranking.meaning.as_ref().and_then(|it| it.remark())).collect();
            WorkingSet { results: results.collect(), total: ranking.total, notes }
        })
    }
}

/// The stems of the question, for finding the telling line of a chunk.
struct Asked(Vec<String>);

impl Asked {
    fn of(query: &str) -> Asked {
        let words = terms::words(query).filter(|word| !terms::is_filler(word)).take(32);
        // A stem's last `i` may have been a `y`.
        Asked(words.flat_map(terms::of_word).map(|stem| stem.trim_end_matches('i').to_owned()).collect())
    }

    fn describe(&self, snapshot: &Snapshot, hit: &concept::Hit, with_source: bool) -> Option<Found> {
        let document = documents::searched(snapshot, snapshot.path(hit.file))?;
        let best = self.mention(&document, hit.places[0]);
        let source = with_source.then(|| source_of(&document, hit.places[0], &best));
        Some(Found {
            uses: source.as_ref().map(|source| neighbours(snapshot, hit, source)).unwrap_or_default(),
            source,
            best,
            score: hit.score,
            also: hit.places[1..].iter().map(|&place| self.mention(&document, place)).collect(),
            unsaved: snapshot.unsaved(&document.path).map(describe_unsaved),
        })
    }

    fn mention(&self, document: &Document, place: Place) -> Mention {
        let (path, text) = (document.path.clone(), &document.text);
        if let Some(id) = place.symbol {
            let (start_line, end_line) = symbols::lines_of(text, symbols::full_span(text, document.facts.symbol(id)));
            let Hit { line, symbol, text, .. } = Hit::definition(document, id);
            return Mention { path, line, symbol, text: excerpt(&text, 0), start_line, end_line };
        }
        let chunk = text.slice(place.span);
        let start = place.span.end - chunk.trim_start().len() as u32;
        let (start_line, end_line) = symbols::lines_of(text, Span { start, end: start + chunk.trim().len() as u32 });
        let fit = |&line: &u32| {
            let line = text::prefix(text.line(line), 400).to_lowercase();
            self.0.iter().filter(|stem| line.contains(stem.as_str())).count()
        };
        let line = (start_line..=end_line).rev().max_by_key(fit).unwrap_or(start_line);
        Mention { path, line, symbol: None, text: excerpt(text.line(line), 0), start_line, end_line }
    }
}

fn neighbours(snapshot: &Snapshot, hit: &concept::Hit, source: &Source) -> Vec<String> {
    let text = snapshot.text(hit.file);
    let end = text.line_start(source.line + source.text.lines().count() as u32);
    let shown = Span { start: text.line_start(source.line), end };
    let mut seen: HashSet<SymbolRef> =
        hit.places.iter().filter_map(|place| Some(SymbolRef { file: hit.file, id: place.symbol? })).collect();
    let sites = navigation::uses_in(snapshot.db(), snapshot.view(), hit.file, shown).into_iter();
    let used = sites.filter_map(|site| match site.meaning {
        Meaning::Targets(targets) => targets.first()?.symbol_ref(),
        _ => None,
    });
    let lines = used.filter(|&found| seen.insert(found)).filter_map(|found| {
        let symbol = symbols::symbol(snapshot, found);
        let is_shown = found.file == hit.file && shown.contains(symbol.name_span.start);
        (!is_shown && (symbol.kind.is_callable() || symbol.kind.is_type())).then(|| {
            let signature = symbols::signature(&snapshot.text(found.file), symbol);
            format!("{}: {}", symbols::address_of(snapshot, found), excerpt(&signature, 0))
        })
    });
    lines.take(MAX_NEIGHBOURS).collect()
}

fn source_of(document: &Document, place: Place, mention: &Mention) -> Source {
    let text = &document.text;
    let (mut line, mut doc) = (mention.start_line, None);
    match place.symbol.map(|id| document.facts.symbol(id)) {
        Some(symbol) if text.line_of(symbol.span.start) - line > MAX_DOC_LINES => {
            line = text.line_of(symbol.span.start);
            doc = symbols::doc_line(text, symbol).map(|first| excerpt(first, 0));
        }
        None if mention.line - line >= MAX_SOURCE_LINES => line = mention.line - MAX_SOURCE_LINES / 4,
        _ => {}
    }
    let lines = text.line_range(line, mention.end_line.min(line + MAX_SOURCE_LINES - 1));
    let kept = text::prefix(lines, MAX_SOURCE_BYTES);
    let kept = if kept.len() < lines.len() { kept.rsplit_once('\n').map_or("", |(whole, _)| whole) } else { kept };
    Source { line, text: kept.trim_end().replace("\r\n", "\n"), doc }
}

impl Mention {
    fn lines(&self) -> String {
        notation::range(self.start_line, self.end_line)
    }

    fn render(&self) -> String {
        match self.symbol.as_ref().filter(|name| name.contains(['.', '@'])) {
            Some(name) => format!("  {} {name}: {}", self.lines(), self.text),
            None => format!("  {} {}", self.lines(), self.text),
        }
    }
}

impl Found {
    fn heading(&self) -> String {
        format!("{}{}", self.best.path, self.unsaved.map(|how| format!("  ({how})")).unwrap_or_default())
    }

    /// `None` when not even a few lines fit.
    fn with_source(&self, budget: Budget) -> Option<String> {
        let (source, best) = (self.source.as_ref()?, &self.best);
        let doc = source.doc.as_ref().map(|doc| format!(" # {doc}")).unwrap_or_default();
        let name = best.symbol.as_ref().map(|name| format!(" {name}")).unwrap_or_default();
        let head = format!("{}\n  {}{name}{doc}", self.heading(), best.lines());
        let fitting =
            budget.after(&head).after(&best.path).after("… read :1000-1000 for the rest").prefix(&source.text);
        let shown = match fitting.len() == source.text.len() {
            true => Some(fitting).filter(|whole| !whole.is_empty())?,
            false => fitting.rsplit_once('\n').map(|(whole, _)| whole).filter(|whole| whole.lines().count() >= 3)?,
        };
        let (start, next) = (source.line, source.line + shown.lines().count() as u32);
        let from =
            if doc.is_empty() && start > best.start_line { format!(", from line {start}") } else { String::new() };
        let rest =
            (next <= best.end_line).then(|| format!("\n… read {}:{next}-{} for the rest", best.path, best.end_line));
        Some(format!("{head}{from}\n{shown}{}", rest.unwrap_or_default()))
    }
}

impl Answer for WorkingSet {
    fn render(&self, budget: Budget) -> String {
        let notes = self.notes.join("\n");
        let mut page = Page::new(budget, 25 + notes.len() / 3);
        // Source takes at most two thirds, so that there is room to name the other files.
        let with_source = self.results.iter().filter(|found| found.source.is_some()).count();
        let share = budget.with_tokens(budget.tokens * 2 / 3 / with_source.max(1));
        let mut shown = 0;
        for found in &self.results {
            let in_brief = || format!("{}\n{}", found.heading(), found.best.render());
            if !found.with_source(share).is_some_and(|whole| page.push(&whole)) && !page.push(&in_brief()) {
                break;
            }
            shown += 1;
            // Further down, one more place in a file is as much as it earns.
            let also = found.also.iter().take(if shown <= WITH_SOURCE { usize::MAX } else { 1 }).map(Mention::render);
            for line in also.chain(found.uses.iter().map(|used| format!("  uses {used}"))) {
                if page.left().tokens > 40 * (self.results.len() - shown) {
                    page.push(&line);
                }
            }
        }
        if shown < self.total {
            let how = if shown < self.results.len() { "budget" } else { "limit" };
            page.note(&format!("… {} with a weaker match: raise `{how}`", counted(self.total - shown, "file")));
        }
        self.notes.iter().for_each(|note| page.note(note));
        page.finish()
    }
}
