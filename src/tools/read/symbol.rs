//! From a symbol's name to its passages: its overloads, a few namesakes, and its helpers.

use super::helpers::{self, Helpers};
use super::passage::{Form, Part, Passage, Reader, unreadable};
use super::target;
use crate::analysis::symbols::{self, SymbolPath};
use crate::base::path::RelPath;
use crate::base::refusal::{Code, Result};
use crate::db::SymbolRef;
use crate::digest::shortened_list;
use crate::text::{counted, margin};
use crate::workspace::Document;

/// So many short namesakes cost less to read than the turn that would choose among them.
const MAX_NAMESAKES: usize = 3;
const MAX_LEFT_OUT_BYTES: usize = 160;
/// Fewer lines would not pay for the mark that replaces them.
const MIN_FOLDED_DOC_LINES: u32 = 4;

impl Reader<'_> {
    pub fn read_symbol(&self, given: &str) -> Result<Vec<Passage>> {
        let snapshot = self.snapshot;
        let mut found = match self.context.symbol_with_overloads(snapshot, given) {
            Err(refusal) if refusal.code == Code::NoMatch && !target::files_named(snapshot, given).is_empty() => {
                return Err(target::missing(snapshot, &self.context.path(given)?));
            }
            Err(refusal) if refusal.code == Code::NoMatch => {
                let component = self.context.component(snapshot, given)?.ok_or(refusal)?;
                return self.read(snapshot.path(component));
            }
            Err(refusal) if refusal.code == Code::Ambiguous && self.is_brief => {
                return self.read_namesakes(given)?.ok_or(refusal);
            }
            found => found?,
        };
        let is_stub = |it: &SymbolRef| symbols::symbol(snapshot, *it).is_declaration;
        let count = found.len();
        if self.is_brief && !found.iter().all(is_stub) {
            found.retain(|it| !is_stub(it));
        }
        let mut passages = self.with_helpers(&found, helpers::MAX_LINES)?;
        // An overload's signature uses little that its implementation does not.
        let earlier = passages.iter_mut().zip(&found).take(found.len() - 1);
        earlier.filter(|(_, it)| is_stub(it)).for_each(|(passage, _)| passage.uses.clear());
        let stubs = count - found.len();
        passages[0].notes.extend((stubs > 0).then(|| format!("{} left out", counted(stubs, "signature"))));
        Ok(passages)
    }

    /// `None` when they are too many or too long.
    fn read_namesakes(&self, given: &str) -> Result<Option<Vec<Passage>>> {
        let found = symbols::without_stand_ins(self.snapshot, self.context.symbols(self.snapshot, given)?);
        let lines = || found.iter().map(|&it| helpers::line_count(self.snapshot, it)).sum::<u32>();
        if found.len() > MAX_NAMESAKES || lines() > helpers::MAX_LINES {
            return Ok(None);
        }
        let mut passages = self.with_helpers(&found, helpers::MAX_LINES - lines())?;
        for (passage, nth) in passages.iter_mut().zip(1..=found.len()) {
            let name = passage.symbol.as_deref().unwrap_or_default();
            passage.notes.insert(0, format!("{name}, definition {nth} of {}", found.len()));
        }
        Ok(Some(passages))
    }

    pub fn read_ignored_symbol(&self, path: &RelPath, given: &str) -> Result<Vec<Passage>> {
        let document = self.snapshot.document(path).map_err(|reason| unreadable(path, &reason))?;
        let is_it = |written: &str| self.context.path(written).is_ok_and(|it| it == *path);
        match symbols::find_in(&document.facts, path, &SymbolPath::parse_among(given, &is_it)).as_slice() {
            [] => Err(Code::NoMatch.because(format!("read {path} in mode outline; no symbol is called `{given}`"))),
            found => Ok(found.iter().map(|&id| self.passage(&document, Part::Symbol(id))).collect()),
        }
    }

    /// A passage for each of `start`, then up to `room` lines of helpers.
    pub fn with_helpers(&self, start: &[SymbolRef], room: u32) -> Result<Vec<Passage>> {
        let mut passages = start.iter().map(|&it| self.passage_for(it)).collect::<Result<Vec<_>>>()?;
        let Helpers { shown, left_out } = helpers::within(self.snapshot, start, self.depth, room);
        if let Some(last) = passages.last_mut().filter(|_| !left_out.is_empty()) {
            let name = |&it: &SymbolRef| match self.snapshot.path(it.file) {
                path if *path == last.path => symbols::name_in_file(self.snapshot.facts(it.file), it.id),
                _ => symbols::address_of(self.snapshot, it),
            };
            let names: Vec<String> = left_out.iter().map(name).collect();
            last.notes.push(format!("helpers left out: {}", shortened_list(&names, " ", MAX_LEFT_OUT_BYTES)));
        }
        for helper in shown {
            let Ok(passage) = (Reader { is_brief: true, ..*self }).passage_for(helper) else { continue };
            let is_constant = !symbols::symbol(self.snapshot, helper).kind.is_callable();
            passages.push(Passage { is_constant, ..passage });
        }
        Ok(passages)
    }

    fn passage_for(&self, found: SymbolRef) -> Result<Passage> {
        let path = self.snapshot.path(found.file);
        let document = self.snapshot.document(path).map_err(|reason| unreadable(path, &reason))?;
        let mut passage = self.passage(&document, Part::Symbol(found.id));
        if self.is_brief && self.depth > 0 && passage.form == Form::Full && passage.numbers.is_empty() {
            fold_docstring(&mut passage, &document, found);
        }
        Ok(passage)
    }
}

/// Keeps the first paragraph and the closing line. One who follows a chain of calls is after the code.
fn fold_docstring(passage: &mut Passage, document: &Document, found: SymbolRef) {
    let (text, symbol) = (&document.text, document.facts.symbol(found.id));
    let Some(doc) = symbol.doc.filter(|doc| doc.start > symbol.name_span.start) else { return };
    let (first, last) = symbols::lines_of(text, doc);
    let said = (first..last).skip_while(|&line| !text.line(line).contains(char::is_alphanumeric));
    let Some(gap) = said.into_iter().find(|&line| text.line(line).trim().is_empty()) else { return };
    if last - gap < MIN_FOLDED_DOC_LINES {
        return;
    }
    let opening = text.line(first);
    let indent = margin(opening);
    let mark = format!("{indent}… {} lines of docs\n", last - gap);
    let numbered = (passage.line..).zip(passage.text.split_inclusive('\n'));
    let kept = numbered.filter(|(number, _)| !(gap + 1..last).contains(number));
    let (numbers, folded): (Vec<u32>, String) =
        kept.map(|(number, line)| (number, if number == gap { mark.as_str() } else { line })).unzip();
    (passage.numbers, passage.text) = (numbers, folded);
}
