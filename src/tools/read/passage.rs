//! From a target to the text that answers it.

use std::sync::Arc;
use std::time::Duration;

use serde::Serialize;

use super::receipt;
use super::target::Target;
use super::{Mode, other};
use crate::analysis::documents;
use crate::analysis::outline::{self, Entry};
use crate::analysis::symbols::{self, SymbolPath};
use crate::base::path::RelPath;
use crate::base::refusal::{Code, Result};
use crate::db::SymbolRef;
use crate::syntax::embedded::cells;
use crate::syntax::{Language, SymbolId};
use crate::text::tokens::Budget;
use crate::text::{Span, Text, counted};
use crate::tools::Context;
use crate::tools::excerpts::describe_unsaved;
use crate::tools::usage::{self, Usage};
use crate::workspace::{Document, Snapshot, Unreadable};

/// Up to here a file or a type is cheap enough to come whole.
const SMALL_LINES: u32 = 250;

/// A document's outline loses its inner levels until it is this short.
const DOCUMENT_OUTLINE_TOKENS: usize = 3000;

/// Longer comments before a function are a manual, mostly of examples, and cost more than its code.
const MAX_COMMENT_LINES: u32 = 25;

const DIFF_TIMEOUT: Duration = Duration::from_millis(500);

#[derive(Clone, Copy, Default, PartialEq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Form {
    #[default]
    Full,
    Outline,
    Unchanged,
    Diff,
    Binary,
    Folder,
    /// The lines of a receipt that a query picked.
    Matches,
}

#[derive(Default, Serialize)]
pub struct Passage {
    pub path: RelPath,
    pub text: String,
    /// Of the whole file, whatever part is shown.
    pub digest: Option<String>,
    pub form: Form,
    /// The lines that it covers, and those of the file.
    pub line: u32,
    pub end_line: u32,
    pub lines: u32,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub symbol: Option<String>,
    #[serde(flatten)]
    pub usage: Option<Usage>,
    /// The workspace's symbols that it uses, each as its address and signature.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub uses: Vec<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub imported_by: Vec<RelPath>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub notes: Vec<String>,
    /// What reading the file, or just the range that was asked for, would have taken.
    #[serde(skip)]
    pub held_bytes: usize,
    /// The number of each line of `text`, where some between them are left out.
    #[serde(skip)]
    pub numbers: Vec<u32>,
    #[serde(skip)]
    pub is_brief: bool,
    /// It came unasked, as a constant that another passage uses.
    #[serde(skip)]
    pub is_constant: bool,
}

impl Passage {
    pub fn of_receipt(excerpt: receipt::Excerpt, is_filtered: bool) -> Passage {
        Passage {
            path: RelPath::default().join(&excerpt.name).unwrap_or_default(),
            text: excerpt.text,
            form: if is_filtered { Form::Matches } else { Form::Full },
            line: *excerpt.range.start(),
            end_line: *excerpt.range.end(),
            lines: excerpt.lines,
            notes: excerpt.note.into_iter().collect(),
            ..Passage::default()
        }
    }
}

pub struct Reader<'a> {
    pub context: &'a Context<'a>,
    pub snapshot: &'a Snapshot,
    pub mode: Mode,
    pub since: &'a [&'a str],
    /// Each target's part of the budget.
    pub share: Budget,
    pub is_brief: bool,
    pub depth: u32,
}

#[derive(Clone, Copy)]
pub enum Part {
    Whole,
    Lines(u32, u32),
    Symbol(SymbolId),
}

impl Reader<'_> {
    pub fn read(&self, given: &str) -> Result<Vec<Passage>> {
        let snapshot = self.snapshot;
        let (path, part) = match Target::of(given, self.context, snapshot)? {
            Target::Path(path) if snapshot.scope().absolute(&path).is_dir() => {
                let text = other::list_folder(snapshot, &path);
                return Ok(vec![Passage { path, text, form: Form::Folder, ..Passage::default() }]);
            }
            Target::Path(path) => (path, Part::Whole),
            Target::Lines(path, first, last) => (path, Part::Lines(first, last)),
            Target::SymbolIn(path) if snapshot.file(&path).is_none() => return self.read_ignored_symbol(&path, given),
            Target::SymbolIn(_) | Target::Symbol => return self.read_symbol(given),
        };
        let document = match snapshot.document(&path) {
            Err(Unreadable::Binary) => {
                let text = other::describe_binary(&snapshot.scope().absolute(&path));
                return Ok(vec![Passage { path, text, form: Form::Binary, ..Passage::default() }]);
            }
            document => document.map_err(|reason| unreadable(&path, &reason))?,
        };
        let cell_lines = documents::cells(&path, &document.text).map_or(0, |cells| cells.text.lines().count() as u32);
        let lines = document.text.line_count().max(cell_lines);
        if matches!(part, Part::Lines(first, _) if first > lines.max(1)) {
            return Err(Code::BadArgument
                .because(format!("pass a range within {path}:1-{lines}; it has {}", counted(lines as usize, "line"))));
        }
        Ok(vec![self.passage(&document, part)])
    }

    pub fn passage(&self, document: &Document, part: Part) -> Passage {
        // The digest is that of the file, as `edit` will look for it.
        let digest = self.context.workspace.seen().remember(&document.path, &document.text);
        let held_bytes = document.text.len();
        let cells = documents::cells(&document.path, &document.text);
        let Some(cells) = cells else { return self.passage_of(document, part, digest) };
        let lines = document.text.line_count();
        let mut passage = self.passage_of(&documents::as_cells(document, &cells), part, digest);
        if passage.form == Form::Full {
            let kept = cells::unpadded(&passage.text);
            passage.numbers = kept.iter().map(|(index, _)| passage.line + index).collect();
            passage.text = kept.into_iter().map(|(_, line)| line).collect();
        }
        if let Part::Whole = part {
            passage.notes.insert(0, "as cells".into());
            passage.end_line = passage.end_line.max(lines);
        }
        Passage { held_bytes, lines: passage.lines.max(lines), ..passage }
    }

    fn passage_of(&self, document: &Document, part: Part, digest: String) -> Passage {
        let Document { path, text, facts, .. } = document;
        let span = self.span_of(document, part);
        let (line, end_line) = symbols::lines_of(text, span);
        let mut passage = Passage {
            path: path.clone(),
            digest: Some(digest),
            line,
            end_line,
            lines: text.line_count(),
            is_brief: self.is_brief,
            held_bytes: if matches!(part, Part::Lines(..)) { span.range().len() } else { text.len() },
            notes: self.snapshot.unsaved(path).map(|unsaved| describe_unsaved(unsaved).into()).into_iter().collect(),
            ..Passage::default()
        };
        if let Part::Symbol(id) = part {
            passage.symbol = Some(symbols::name_in_file(facts, id));
            let top = text.line_of(symbols::full_span(text, facts.symbol(id)).start);
            passage.notes.extend((top < line && !self.is_brief).then(|| format!("its docs are on {top}-{}", line - 1)));
        }
        let shown = text.slice(span);
        if let Some((form, change)) = self.change(document, part, &passage) {
            return Passage { form, text: change, ..passage };
        }
        if !self.is_brief {
            self.add_graph_facts(&mut passage, document, part);
        }
        let has_parts = match part {
            // An outline would show little of a notebook, whose code is mostly outside any symbol.
            Part::Whole => !documents::is_notebook(path),
            Part::Lines(..) => false,
            Part::Symbol(id) => {
                !facts.symbol(id).kind.is_callable() && facts.symbols.iter().any(|it| it.parent == Some(id))
            }
        };
        let is_large = || end_line - line >= SMALL_LINES || !self.share.fits(shown);
        if self.mode == Mode::Outline || (self.mode == Mode::Auto && has_parts && is_large()) {
            let mut entries = outline::outline(text, facts);
            entries.retain(|entry| (line..=end_line).contains(&entry.line));
            match no_outline_reason(document, &entries) {
                None => {
                    passage.notes.extend(facts.left_out.clone());
                    passage.notes.extend(unparsed_note(document, span));
                    let is_document = document.language.is_some_and(Language::is_document);
                    if is_document {
                        passage.notes.extend(self.drop_levels(&mut entries));
                    }
                    let is_names = self.is_brief && !is_document;
                    let text = if is_names { outline::names(facts, span) } else { self.render_outline(&entries) };
                    return Passage { form: Form::Outline, text, ..passage };
                }
                Some(reason) => passage.notes.push(format!("no outline: {reason}")),
            }
        }
        Passage { text: shown.to_owned(), ..passage }
    }

    fn add_graph_facts(&self, passage: &mut Passage, document: &Document, part: Part) {
        let (snapshot, Some(file)) =
            (self.snapshot, document.file.filter(|_| document.language.is_some_and(|it| !it.is_document())))
        else {
            return;
        };
        match part {
            Part::Lines(..) => {}
            _ if !snapshot.is_warm() => passage.notes.push(usage::COLD_NOTE.into()),
            Part::Whole => {
                let importers = usage::importers(snapshot, file).unwrap_or_default();
                passage.imported_by = importers.into_iter().map(|file| snapshot.path(file).clone()).collect();
            }
            Part::Symbol(id) if document.facts.symbol(id).kind.is_callable() => {
                passage.usage = Usage::of(snapshot, SymbolRef { file, id });
                passage.uses = usage::used_signatures(snapshot, SymbolRef { file, id });
            }
            Part::Symbol(_) => {}
        }
    }

    /// The whole of a document in less depth says more than its start in full. Returns what to tell of that.
    fn drop_levels(&self, entries: &mut Vec<Entry>) -> Option<String> {
        let (count, outermost) = (entries.len(), entries.iter().map(|entry| entry.depth).min()?);
        let room = self.share.with_tokens(self.share.tokens.min(DOCUMENT_OUTLINE_TOKENS) * 9 / 10);
        while let Some(deepest) = entries.iter().map(|entry| entry.depth).max()
            && entries.iter().filter(|entry| entry.depth < deepest).count() > 1
            && deepest > outermost
            && !room.fits(&self.render_outline(entries))
        {
            entries.retain(|entry| entry.depth < deepest);
        }
        (entries.len() < count).then(|| "outer levels only: read PATH#NAME for a part".into())
    }

    /// Gives up the lines of docs before any signature.
    fn render_outline(&self, entries: &[Entry]) -> String {
        let render = |with_docs: bool| {
            let line = |Entry { line, depth, text, doc }: &Entry| {
                let doc = doc.as_ref().filter(|_| with_docs).map(|doc| format!(" # {doc}")).unwrap_or_default();
                format!("{line} {}{text}{doc}", " ".repeat((*depth).min(8)))
            };
            entries.iter().map(line).collect::<Vec<_>>().join("\n")
        };
        Some(render(true)).filter(|whole| self.share.fits(whole)).unwrap_or_else(|| render(false))
    }

    /// What to send in place of the text, to a caller who holds an earlier one. `None` when that is not known, or when
    /// the difference would be no shorter.
    fn change(&self, document: &Document, part: Part, passage: &Passage) -> Option<(Form, String)> {
        if self.since.contains(&passage.digest.as_deref()?) {
            return Some((Form::Unchanged, "unchanged".into()));
        }
        let old = self.since.iter().find_map(|digest| self.context.workspace.seen().recall(&document.path, digest))?;
        let old = documents::shown(self.snapshot.document_of(&document.path, Arc::new(Text::new(old))));
        let old_part = match (part, &passage.symbol) {
            (Part::Symbol(_), Some(name)) => {
                let address = format!("{}#{name}", old.path);
                Part::Symbol(*symbols::find_in(&old.facts, &old.path, &SymbolPath::parse(&address)).first()?)
            }
            _ => part,
        };
        let old_span = self.span_of(&old, old_part);
        let (before, after) = (old.text.slice(old_span), document.text.slice(self.span_of(document, part)));
        if before == after {
            return Some((Form::Unchanged, "unchanged".into()));
        }
        let diff = diff(before, old.text.line_of(old_span.start), after, passage.line);
        (diff.len() < after.len()).then_some((Form::Diff, diff))
    }

    fn span_of(&self, document: &Document, part: Part) -> Span {
        let text = &document.text;
        match part {
            Part::Whole => (0..text.len()).into(),
            Part::Lines(first, last) => {
                Span { start: text.line_start(first), end: text.line_start(last.saturating_add(1)) }
            }
            Part::Symbol(id) => {
                let symbol = document.facts.symbol(id);
                let full = symbols::full_span(text, symbol);
                let first = text.line_of(symbol.span.start);
                let is_manual = symbol.kind.is_callable() && first > text.line_of(full.start) + MAX_COMMENT_LINES;
                let is_bare = self.is_brief || (is_manual && self.mode == Mode::Auto);
                if is_bare { Span { start: text.line_start(first).max(full.start), ..full } } else { full }
            }
        }
    }
}

/// An error inside a function hides nothing that an outline would list.
fn unparsed_note(Document { text, facts, .. }: &Document, span: Span) -> Option<String> {
    let is_in_function = |error: Span| {
        let around = facts.enclosing(error.start).map(|id| facts.symbol(id));
        around.is_some_and(|it| it.kind.is_callable() && it.span.covers(error))
    };
    let error = facts.errors.iter().find(|it| span.contains(it.span.start) && !is_in_function(it.span))?;
    Some(format!("may be incomplete: line {} does not parse", text.line_of(error.span.start)))
}

fn no_outline_reason(document: &Document, entries: &[Entry]) -> Option<String> {
    match (&document.facts.failure, document.language) {
        (Some(reason), _) => Some(format!("not parsed, as {reason}")),
        (_, None) => Some("its language is not parsed".into()),
        _ if !entries.is_empty() && !document.facts.symbols.is_empty() => None,
        _ if document.facts.errors.is_empty() => Some("no definitions".into()),
        _ => Some("syntax errors, and no definition could be made out".into()),
    }
}

/// A unified diff whose numbers are lines of the files, not of the parts compared.
fn diff(before: &str, before_line: u32, after: &str, after_line: u32) -> String {
    let diff = similar::TextDiff::configure().timeout(DIFF_TIMEOUT).diff_lines(before, after);
    let mut lines = Vec::new();
    for hunk in diff.grouped_ops(1) {
        let (Some(first), Some(last)) = (hunk.first(), hunk.last()) else { continue };
        let (old, new) = (first.old_range().start..last.old_range().end, first.new_range().start..last.new_range().end);
        let (old_start, new_start) = (old.start + before_line as usize, new.start + after_line as usize);
        lines.push(format!("@@ -{old_start},{} +{new_start},{} @@", old.len(), new.len()));
        let changes = hunk.iter().flat_map(|operation| diff.iter_changes(operation));
        lines
            .extend(changes.map(|change| format!("{}{}", change.tag(), change.value().trim_end_matches(['\r', '\n']))));
    }
    lines.join("\n")
}

pub fn unreadable(path: &RelPath, reason: &Unreadable) -> crate::base::refusal::Refusal {
    match reason {
        Unreadable::TooLarge => Code::TooLarge.because(format!("take a part of {path} with a shell command; {reason}")),
        Unreadable::Io(error) if error.kind() == std::io::ErrorKind::NotFound => {
            Code::NoMatch.because(format!("there is no {path}"))
        }
        _ => Code::Failed.because(format!("could not read {path}: {reason}")),
    }
}
