//! What a search found, and how it is printed: grouped by file, best first.

use std::collections::BTreeMap;
use std::ops::RangeInclusive;

use serde::Serialize;

use crate::analysis::symbols;
use crate::base::path::RelPath;
use crate::base::refusal::Result;
use crate::syntax::{Kind, SymbolId};
use crate::text::margin;
use crate::text::tokens::{Budget, Page};
use crate::text::{self, Span, Text, counted};
use crate::tools::excerpts::{MAX_LINE_BYTES, describe_unsaved, excerpt, under_heading};
use crate::tools::{Answer, notation};
use crate::workspace::{Document, Snapshot};

const MAX_SECTION_BYTES: usize = 60;
const LISTED_IMPORTS: usize = 5;

/// Further down, a file's imports would cost more than they tell.
const FILES_WITH_IMPORTS: usize = 3;

#[derive(Default, Serialize)]
pub struct Hits {
    pub results: Vec<Hit>,
    /// Of all hits, shown or not.
    pub total: usize,
    pub total_files: usize,
    pub files: BTreeMap<RelPath, FileFacts>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub notes: Vec<String>,
    /// Hits are printed without their text, and files without their imports.
    #[serde(skip)]
    pub is_brief: bool,
    /// Hits are printed among their neighbours, and files without their imports.
    #[serde(skip)]
    pub has_context: bool,
}

#[derive(Default, Serialize)]
pub struct FileFacts {
    pub imports: Vec<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub imported_by: Option<usize>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub unsaved: Option<&'static str>,
}

#[derive(Default, Serialize)]
pub struct Hit {
    pub path: RelPath,
    pub line: u32,
    /// The symbol found, or the one around the hit.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub symbol: Option<String>,
    /// The signature of a definition, else the line. Empty when the hit is a file.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub text: String,
    #[serde(flatten)]
    pub definition: Option<Definition>,
    /// Set when the hit handles the request that was searched for.
    #[serde(flatten)]
    pub route: Option<crate::tools::map::routes::About>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub before: Vec<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub after: Vec<String>,
    /// The line defines a symbol at the top of its file, so a label would only repeat it.
    #[serde(skip)]
    pub names_its_symbol: bool,
    /// The part of a document around it has a long name, or one made of template code, which says less than the line.
    #[serde(skip)]
    pub has_wordy_symbol: bool,
}

#[derive(Serialize)]
pub struct Definition {
    pub kind: Kind,
    /// Its lines, docs included.
    pub start_line: u32,
    pub end_line: u32,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub body: Option<String>,
    #[serde(flatten)]
    pub usage: Option<crate::tools::usage::Usage>,
    #[serde(skip)]
    pub name_in_file: String,
}

impl Definition {
    fn lines(&self) -> String {
        notation::range(self.start_line, self.end_line)
    }
}

impl Hit {
    pub fn definition(document: &Document, id: SymbolId) -> Hit {
        let (text, symbol) = (&document.text, document.facts.symbol(id));
        let (start_line, end_line) = symbols::lines_of(text, symbols::full_span(text, symbol));
        let (line, name_in_file) = (text.line_of(symbol.name_span.start), symbols::name_in_file(&document.facts, id));
        // The value of a constant says more than its name alone.
        let is_one_line_of_data = !symbol.kind.is_callable() && symbols::lines_of(text, symbol.span) == (line, line);
        Hit {
            path: document.path.clone(),
            line,
            symbol: Some(name_in_file.clone()),
            text: if is_one_line_of_data {
                excerpt(text.slice(symbol.span), 0)
            } else {
                symbols::signature(text, symbol)
            },
            definition: Some(Definition {
                kind: symbol.kind,
                start_line,
                end_line,
                body: None,
                usage: None,
                name_in_file,
            }),
            ..Hit::default()
        }
    }

    pub fn at(document: &Document, found: Span, context_lines: u32) -> Hit {
        let text = &document.text;
        let line = text.line_of(found.start);
        let excerpt = excerpt(text.line(line), (found.start - text.line_start(line)) as usize);
        let indent = margin(text.line(line)).len();
        let enclosing = document.facts.enclosing(found.start);
        let symbol = enclosing.map(|id| symbols::name_in_file(&document.facts, id));
        let names_its_symbol = enclosing.map(|id| document.facts.symbol(id)).is_some_and(|around| {
            text.line_of(around.name_span.start) == line && symbol.as_ref() == Some(&around.name)
        });
        let is_wordy = |name: &String| name.len() > MAX_SECTION_BYTES || name.contains("{{") || name.contains("{%");
        let is_in_document = enclosing.is_some_and(|id| document.facts.symbol(id).kind.is_of_document());
        Hit {
            path: document.path.clone(),
            line,
            has_wordy_symbol: is_in_document && symbol.as_ref().is_some_and(is_wordy),
            symbol,
            names_its_symbol,
            // Among its neighbours a line keeps its indentation.
            text: if context_lines == 0 {
                excerpt
            } else {
                [text::prefix(text.line(line), indent.min(80)), &excerpt].concat()
            },
            definition: None,
            route: None,
            before: context_of(text, line.saturating_sub(context_lines).max(1)..=line - 1),
            after: context_of(text, line + 1..=(line + context_lines).min(text.line_count())),
        }
    }

    /// The symbol around it, as it is printed.
    pub(super) fn label(&self) -> Option<&str> {
        self.symbol.as_ref().filter(|_| !self.has_wordy_symbol).map(|symbol| under_heading(&self.path, symbol))
    }

    fn place(&self) -> String {
        match (&self.definition, self.label()) {
            (Some(definition), _) => {
                format!("  {} {}", notation::range(self.line, definition.end_line), definition.name_in_file)
            }
            (None, Some(symbol)) => format!("  {} {symbol}", self.line),
            (None, None) => format!("  {}", self.line),
        }
    }

    fn render(&self, with_body: bool, same_symbol: bool) -> String {
        let Some(definition) = &self.definition else {
            let label = self.label().filter(|_| !same_symbol && !self.names_its_symbol);
            let label = label.map(|symbol| format!("{symbol}: ")).unwrap_or_default();
            // The code of a route's handler, where that has no name.
            let after = (self.line + 1..).zip(&self.after).map(|(line, text)| format!("\n  {line}- {text}"));
            return after.fold(format!("  {} {label}{}", self.line, self.text), |all, line| all + &line);
        };
        let (lines, name) = (definition.lines(), &definition.name_in_file);
        let usage = definition.usage.as_ref().map(|usage| format!("  ({usage})")).unwrap_or_default();
        match definition.body.as_ref().filter(|_| with_body) {
            Some(body) => format!("  {lines} {name}{usage}\n{}", body.replace("\r\n", "\n")),
            None if name.contains(['.', '@']) => format!("  {lines} {name}: {}{usage}", self.text),
            None => format!("  {lines} {}{usage}", self.text),
        }
    }
}

/// Lines as they are shown around a hit.
pub fn context_of(text: &Text, lines: RangeInclusive<u32>) -> Vec<String> {
    lines.map(|line| text::prefix(text.line(line).trim_end(), MAX_LINE_BYTES).to_owned()).collect()
}

impl Hits {
    /// These if there are any, else the next attempt's.
    pub fn or_else(self, next: impl FnOnce() -> Result<Hits>) -> Result<Hits> {
        if self.total > 0 {
            return Ok(self);
        }
        let mut hits = next()?;
        let earlier: Vec<String> = self.notes.into_iter().filter(|note| !hits.notes.contains(note)).collect();
        hits.notes.extend(earlier);
        Ok(hits)
    }

    pub fn noting(mut self, note: &str) -> Hits {
        self.notes.extend((self.total > 0).then(|| note.to_owned()));
        self
    }

    /// Records what is printed beside the file's name.
    pub fn describe(&mut self, snapshot: &Snapshot, document: &Document) {
        self.files.entry(document.path.clone()).or_insert_with(|| {
            let mut seen = std::collections::HashSet::new();
            let modules = document.facts.imports.iter().map(|import| &import.module);
            let imports = modules.filter(|module| !module.is_empty() && seen.insert(*module)).cloned().collect();
            FileFacts { imports, imported_by: None, unsaved: snapshot.unsaved(&document.path).map(describe_unsaved) }
        });
    }

    fn heading(&self, path: &RelPath, with_imports: bool) -> String {
        let Some(file) = self.files.get(path) else { return path.to_string() };
        let mut remarks: Vec<String> = file.unsaved.map(String::from).into_iter().collect();
        if with_imports && !file.imports.is_empty() {
            let (listed, rest) = file.imports.split_at(file.imports.len().min(LISTED_IMPORTS));
            let more = if rest.is_empty() { String::new() } else { format!(" +{}", rest.len()) };
            remarks.push(format!("imports {}{more}", listed.join(", ")));
        }
        remarks.extend(file.imported_by.filter(|&count| count > 0).map(|count| format!("imported by {count}")));
        if remarks.is_empty() { path.to_string() } else { format!("{path}  ({})", remarks.join("; ")) }
    }

    /// The hits by file, the files in the order of their best hits.
    fn groups(&self) -> Vec<Vec<&Hit>> {
        let mut positions = std::collections::HashMap::new();
        let mut groups: Vec<Vec<&Hit>> = Vec::new();
        for hit in &self.results {
            let position = *positions.entry(&hit.path).or_insert(groups.len());
            groups.resize_with(groups.len().max(position + 1), Vec::new);
            groups[position].push(hit);
        }
        groups
    }
}

impl Answer for Hits {
    fn render(&self, budget: Budget) -> String {
        let notes = self.notes.join("\n");
        let mut page = Page::new(budget, 30 + notes.len() / 3);
        let mut shown = 0;
        'page: for (position, group) in self.groups().into_iter().enumerate() {
            let mut heading = Some(
                self.heading(&group[0].path, position < FILES_WITH_IMPORTS && !self.is_brief && !self.has_context),
            );
            let (mut last_symbol, mut printed_body) = (None, None);
            for (i, hit) in group.iter().enumerate() {
                let is_bare_file =
                    hit.text.is_empty() && hit.definition.is_none() && !self.files.contains_key(&hit.path);
                let lines = |with_body| {
                    let own = if self.has_context && hit.definition.is_none() && !is_bare_file {
                        super::surroundings::render(&group, i, self.is_brief)
                    } else if self.is_brief {
                        hit.place()
                    } else {
                        hit.render(with_body, last_symbol == hit.symbol.as_ref())
                    };
                    let route =
                        hit.route.iter().map(|it| format!("  {} at {}{}", it.route, it.registration(), it.hedge()));
                    heading
                        .iter()
                        .cloned()
                        .chain(route)
                        .chain((!is_bare_file).then_some(own))
                        .collect::<Vec<_>>()
                        .join("\n")
                };
                let body = hit.definition.as_ref().filter(|definition| definition.body.is_some());
                if body.is_some() && page.push(&lines(true)) {
                    printed_body = body.map(|definition| definition.start_line..=definition.end_line);
                } else if !printed_body.as_ref().is_some_and(|body| body.contains(&hit.line))
                    && !page.push(&lines(false))
                {
                    break 'page;
                }
                last_symbol = hit.symbol.as_ref().filter(|_| hit.definition.is_none());
                (heading, shown) = (None, shown + 1);
            }
        }
        if shown < self.total {
            let how = if shown < self.results.len() {
                "raise `budget`".into()
            } else {
                format!("limit={} shows all", self.total)
            };
            let all = format!("{} in {}", self.total, counted(self.total_files, "file"));
            page.note(&format!("… {} more ({all}): {how}, `path` narrows", self.total - shown));
        }
        self.notes.iter().for_each(|note| page.note(note));
        page.finish()
    }
}
