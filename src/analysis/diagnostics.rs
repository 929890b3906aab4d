//! What is wrong in a document, as far as that is certain.

use std::ops::Range;
use std::sync::Arc;
use std::time::{Duration, Instant};

use similar::{Algorithm, DiffOp};

use super::lints;
use crate::base::root;
use crate::syntax::gaps::{self, Arm};
use crate::syntax::{SymbolId, SyntaxError};
use crate::text::{Span, Text};
use crate::workspace::{Document, Opened, Snapshot};

/// After the first few, errors are mostly the parser's confusion.
const MAX_SYNTAX_ERRORS: usize = 20;
/// One gap can hide the next.
const MAX_BRIDGINGS: usize = 3;
const DIFF_LIMIT: Duration = Duration::from_millis(50);
/// Shorter texts are compared to the end, so that their answer does not depend on the load.
const MIN_LINES_FOR_LIMIT: usize = 1000;

#[derive(Clone, Debug)]
pub struct Problem {
    pub span: Span,
    pub message: String,
    pub fault: Fault,
}

#[derive(Clone, Copy, Debug)]
pub enum Fault {
    Syntax,
    BrokenImport,
    Unused(SymbolId),
}

/// How much is checked. Each includes those before it.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Depth {
    Syntax,
    /// From here on, the tree must have been walked.
    Imports,
    Unused,
}

/// Syntax is checked only with `opened`, which says what to excuse.
pub fn of(snapshot: &Snapshot, document: &Document, opened: Option<&Opened>, depth: Depth) -> Vec<Problem> {
    let mut problems = opened.map(|opened| new_syntax_errors(snapshot, document, opened)).unwrap_or_default();
    // What lies outside the root, or in one that is not crawled, has neighbours that nobody has looked at.
    let is_covered = !document.path.is_within(".git") && !root::is_too_wide(snapshot.scope().root());
    if let Some(file) = document.file.filter(|_| depth >= Depth::Imports && is_covered) {
        problems.extend(lints::broken_imports(snapshot, document, file));
        if depth >= Depth::Unused {
            problems.extend(lints::unused_symbols(snapshot, document, file));
        }
    }
    problems
}

/// Those of its facts, but for the ones that only a known gap of the grammar causes.
pub fn syntax_errors(snapshot: &Snapshot, document: &Document) -> Vec<SyntaxError> {
    // Where no `#else` is bridged the two readings are one text, which is parsed once.
    let [first, second] = [Arm::First, Arm::Second].map(|arm| errors_when_bridged(snapshot, document, arm));
    if second.len() > first.len() { second } else { first }
}

fn errors_when_bridged(snapshot: &Snapshot, document: &Document, arm: Arm) -> Vec<SyntaxError> {
    let bridge = |reading: &Document| {
        let language = reading.language.filter(|_| !reading.facts.errors.is_empty())?;
        let text = gaps::bridged(language, &reading.text, &reading.facts.errors, arm)?;
        Some(snapshot.document_of(&reading.path, Arc::new(Text::new(text)))).filter(|it| it.facts.failure.is_none())
    };
    let (mut reading, mut fewest) = (document.clone(), document.facts.clone());
    for _ in 0..MAX_BRIDGINGS {
        let Some(next) = bridge(&reading) else { break };
        if next.facts.errors.len() < fewest.errors.len() {
            fewest = next.facts.clone();
        }
        reading = next;
    }
    fewest.errors.clone()
}

/// A grammar rejects some valid code, above all in C, so errors where the file had one on opening are left out.
fn new_syntax_errors(snapshot: &Snapshot, document: &Document, opened: &Opened) -> Vec<Problem> {
    let text = &document.text;
    if document.facts.errors.is_empty() || **text == *opened.text {
        return Vec::new();
    }
    let old_errors = opened.errors.get_or_init(|| {
        let facts = snapshot.document_of(&document.path, opened.text.clone()).facts;
        facts.errors.iter().map(|error| error.span).collect()
    });
    let excused = excused_lines(&opened.text, old_errors, text);
    let is_new = |error: &SyntaxError| excused.get(text.line_of(error.span.start) as usize - 1) != Some(&true);
    // A second reading costs a parse, so it is spent only on errors that would be shown.
    let errors = if document.facts.errors.iter().any(is_new) { syntax_errors(snapshot, document) } else { Vec::new() };
    (errors.into_iter().filter(is_new))
        .take(MAX_SYNTAX_ERRORS)
        .map(|error| Problem { span: first_line(text, error.span), message: error.message, fault: Fault::Syntax })
        .collect()
}

/// For each line of `new`, whether it stands where `old` had an error.
fn excused_lines(old: &Text, old_errors: &[Span], new: &Text) -> Vec<bool> {
    if old_errors.is_empty() {
        return Vec::new();
    }
    let [old_lines, new_lines] = [old, new].map(|text| text.lines().chain([""]).collect::<Vec<&str>>());
    let mut had_error = vec![false; old_lines.len() + 1];
    // Only its first line, or one error around a whole file would hide every later one.
    old_errors.iter().for_each(|span| had_error[old.line_of(span.start) as usize - 1] = true);
    let mut excused = vec![false; new_lines.len()];
    let deadline = (old_lines.len().max(new_lines.len()) >= MIN_LINES_FOR_LIMIT).then(|| Instant::now() + DIFF_LIMIT);
    for step in similar::capture_diff_slices_deadline(Algorithm::Myers, &old_lines, &new_lines, deadline) {
        let (from, to): (Range<usize>, Range<usize>) = (step.old_range(), step.new_range());
        match step {
            DiffOp::Equal { .. } => excused[to].copy_from_slice(&had_error[from]),
            _ => excused[to].fill(had_error[from].contains(&true)),
        }
    }
    excused
}

/// An error can reach to the end of the file, and its first line is enough to find it.
fn first_line(text: &Text, span: Span) -> Span {
    let length = text.slice(span).lines().next().unwrap_or_default().len();
    Span { start: span.start, end: span.start + length as u32 }
}
