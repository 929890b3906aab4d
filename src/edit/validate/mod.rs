//! Whether an edit adds a syntax error. Errors that were there before never count, so a broken file stays editable.

pub(super) mod data;
pub(super) mod python;

use std::fmt::Write;
use std::ops::RangeInclusive;
use std::sync::Arc;

use self::data::Format;
use super::lines::{self, Hunk};
use crate::analysis::diagnostics::syntax_errors;
use crate::base::path::RelPath;
use crate::syntax::{Language, SyntaxError, embedded};
use crate::text::Text;
use crate::workspace::{Document, Snapshot};

pub struct Problem {
    lines: RangeInclusive<u32>,
    message: String,
}

impl Problem {
    fn at(line: u32, message: impl Into<String>) -> Problem {
        Problem { lines: line..=line, message: message.into() }
    }

    pub fn headline(&self, path: &RelPath) -> String {
        format!("{path}:{} {}", self.lines.start(), self.message)
    }

    /// The lines around it, in the text that has it.
    pub fn excerpt(&self, text: &Text) -> String {
        let line = (*self.lines.start()).min(text.line_count());
        let mut excerpt = String::new();
        for number in line.saturating_sub(2).max(1)..=(line + 2).min(text.line_count()) {
            let mark = if number == line { '>' } else { ' ' };
            let _ = write!(excerpt, "\n{mark} {number} {}", lines::shown(text.line(number)));
        }
        excerpt
    }
}

pub enum Verdict {
    Sound,
    Broken(Problem),
    /// With the reason.
    Unchecked(String),
}

/// `before` is `None` for a new file.
pub fn check(snapshot: &Snapshot, path: &RelPath, before: Option<&Arc<Text>>, after: &Arc<Text>) -> Verdict {
    let format = Format::of(path);
    let in_data = format.and_then(|format| data_problem(format, before.filter(|text| !text.trim().is_empty()), after));
    // A format's own parser judges better than a grammar, but a notebook also has code.
    let is_for_grammar = |language: Language| format.is_none() || language.holds_code();
    let problem = if in_data.is_some() {
        in_data
    } else if snapshot.scope().language(path, after).is_some_and(is_for_grammar) {
        let document = snapshot.document_of(path, after.clone());
        if let Some(reason) = &document.facts.failure {
            return Verdict::Unchecked(reason.clone());
        }
        let new_problem = |errors_of: &dyn Fn(&Document) -> Vec<SyntaxError>| match (
            problems(&document, errors_of(&document)),
            before,
        ) {
            (found, Some(before)) if !found.is_empty() => {
                let hunks = lines::hunks(&lines::split(before), &lines::split(after));
                let before = snapshot.document_of(path, before.clone());
                first_new(found, &problems(&before, errors_of(&before)), &hunks)
            }
            (found, _) => found.into_iter().next(),
        };
        // A second reading costs a parse, so it is spent only on an edit that would be refused.
        new_problem(&|it| it.facts.errors.clone()).and_then(|_| new_problem(&|it| syntax_errors(snapshot, it)))
    } else {
        None
    };
    problem.map_or(Verdict::Sound, Verdict::Broken)
}

fn data_problem(format: Format, before: Option<&Arc<Text>>, after: &Text) -> Option<Problem> {
    let problem = format.problem(after)?;
    match before.and_then(|before| format.problem(before)) {
        None => Some(problem),
        // Many programs read comments in a `.json` file, and this file shows that its reader does.
        Some(_) if format == Format::Json => data_problem(Format::JsonWithComments, before, after),
        Some(_) => None,
    }
}

fn problems(document: &Document, errors: Vec<SyntaxError>) -> Vec<Problem> {
    let text = &document.text;
    let mut problems: Vec<Problem> = (errors.into_iter())
        .map(|error| Problem {
            lines: text.line_of(error.span.start)
                ..=text.line_of(error.span.end.saturating_sub(1).max(error.span.start)),
            message: error.message,
        })
        .collect();
    if let Some(language) = document.language.filter(|language| language.of_code().name() == "python")
        && let Some((offset, message)) = match embedded::code_of(language, text) {
            Some(code) => python::indentation_error(code.text()),
            None if language.is_notebook() => None,
            None => python::indentation_error(text),
        }
    {
        problems.push(Problem::at(text.line_of(offset as u32), message));
    }
    problems
}

fn first_new(after: Vec<Problem>, before: &[Problem], hunks: &[Hunk]) -> Option<Problem> {
    // Where a line went. A changed one could be anywhere in its hunk.
    let moved = |line: u32| {
        let index = line as usize - 1;
        let (first, last) = match hunks[..hunks.partition_point(|hunk| hunk.old.start <= index)].last() {
            Some(hunk) if index < hunk.old.end => (hunk.new.start, hunk.new.end.max(hunk.new.start + 1) - 1),
            Some(hunk) => (index - hunk.old.end + hunk.new.end, index - hunk.old.end + hunk.new.end),
            None => (index, index),
        };
        (first as u32 + 1, last as u32 + 1)
    };
    let meets =
        |problem: &Problem, first: u32, last: u32| *problem.lines.start() <= last && first <= *problem.lines.end();
    let is_old = |problem: &Problem| {
        before.iter().any(|old| meets(problem, moved(*old.lines.start()).0, moved(*old.lines.end()).1))
    };
    let is_edited =
        |problem: &Problem| hunks.iter().any(|it| meets(problem, it.new.start as u32, it.new.end as u32 + 1));
    // Mending one error can uncover another far away, which the parser had skipped.
    let has_more = after.len() > before.len();
    let mut new: Vec<Problem> = after.into_iter().filter(|it| !is_old(it) && (has_more || is_edited(it))).collect();
    new.sort_by_key(|problem| (!is_edited(problem), problem.lines.end() - problem.lines.start()));
    new.into_iter().next()
}
