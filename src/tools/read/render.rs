//! Printing a reading. Source has no line numbers: they would cost a fifth more, and text can be copied into an edit.

use super::Reading;
use super::passage::{Form, Passage};
use crate::text::counted;
use crate::text::tokens::Budget;
use crate::tools::Answer;

/// For the line that says what was cut, beside the path in it.
const CUT_NOTE_TOKENS: usize = 22;

impl Answer for Reading {
    fn render(&self, budget: Budget) -> String {
        let refusals = self
            .refused
            .iter()
            .map(|refused| format!("{}: {}", crate::text::prefix(&refused.target, 200), refused.refusal));
        let mut refusals: Vec<String> = refusals.collect();
        let notes =
            Some(self.notes.join("\n")).filter(|it| !it.is_empty() && budget.with_tokens(budget.tokens / 2).fits(it));
        refusals.extend(notes);
        let needs_heading = |it: &Passage| {
            !self.is_bare
                || !matches!(it.form, Form::Full | Form::Outline)
                || !it.notes.is_empty()
                || it.text.is_empty()
        };
        let before = |index: usize| index.checked_sub(1).map(|index| &self.results[index]);
        let printed =
            |(index, it): (usize, &Passage)| if needs_heading(it) { it.whole(before(index)) } else { it.body() };
        let whole: Vec<String> = self.results.iter().enumerate().map(printed).collect();
        let is_one_line = |index: usize| self.results.get(index).is_some_and(Passage::is_one_line);
        let join = |parts: &[String]| {
            let gap = |index: usize| match index {
                0 => "",
                _ if is_one_line(index - 1) && is_one_line(index) => "\n",
                _ => "\n\n",
            };
            parts.iter().chain(&refusals).enumerate().flat_map(|(index, part)| [gap(index), part]).collect::<String>()
        };
        if budget.fits(&join(&whole)) {
            return join(&whole);
        }
        // Smallest first, so that what those leave over goes to the larger ones.
        let mut order: Vec<usize> = (0..whole.len()).collect();
        order.sort_by_key(|&i| whole[i].len());
        let (mut parts, mut left) = (whole, budget.after(&refusals.join("\n\n")));
        for (done, i) in order.into_iter().enumerate() {
            let share = left.with_tokens((left.tokens / (parts.len() - done)).saturating_sub(1));
            if !share.fits(&parts[i]) {
                parts[i] = self.results[i].within(share);
            }
            left = left.after(&parts[i]).after("\n\n");
        }
        join(&parts)
    }

    fn held_bytes(&self) -> Option<usize> {
        // Several symbols of one file stand for one read of it.
        let mut files: Vec<_> = self.results.iter().map(|passage| (&passage.path, passage.held_bytes)).collect();
        files.sort();
        files.dedup();
        Some(files.into_iter().map(|(_, bytes)| bytes).sum())
    }
}

impl Passage {
    /// Whether it needs no path or digest of its own after `before`: it is brief and of that file, or an overload.
    fn continues(&self, before: &Passage) -> bool {
        let (Some(name), Some(earlier)) = (&self.symbol, &before.symbol) else { return false };
        self.path == before.path && (self.is_brief || name.split('@').next() == earlier.split('@').next())
    }

    /// A constant that shares a line with its place.
    fn is_one_line(&self) -> bool {
        self.is_constant && self.line == self.end_line && self.form == Form::Full && self.notes.is_empty()
    }

    fn heading(&self, before: Option<&Passage>) -> String {
        let before = before.filter(|before| self.continues(before));
        let Passage { line, end_line, lines, .. } = self;
        let path = if before.is_some() { "" } else { self.path.as_str() };
        let is_whole = self.symbol.is_none() && *line <= 1 && end_line >= lines;
        let (place, mut remarks) = match (&self.symbol, self.form) {
            (_, Form::Binary) => return format!("{path}  {}", self.text),
            (_, Form::Folder) => return format!("{}/", if path.is_empty() { "." } else { path }),
            _ if self.is_brief && line == end_line => (format!("{path}:{line}"), Vec::new()),
            _ if self.is_brief => (format!("{path}:{line}-{end_line}"), Vec::new()),
            (Some(symbol), _) => (format!("{path}:{line}-{end_line}"), vec![symbol.clone()]),
            _ if is_whole => (path.to_string(), vec![counted(*lines as usize, "line")]),
            _ => (format!("{path}:{line}-{end_line}"), vec![format!("of {}", counted(*lines as usize, "line"))]),
        };
        remarks.extend(match self.form {
            Form::Outline => Some("outline".into()),
            Form::Unchanged => Some("unchanged".into()),
            Form::Diff => Some("changes".into()),
            _ => None,
        });
        remarks.extend(self.usage.as_ref().map(ToString::to_string));
        remarks.extend(match self.imported_by.as_slice() {
            [] => None,
            [one] => Some(format!("imported by {one}")),
            [first, second] => Some(format!("imported by {first} and {second}")),
            many => Some(format!("imported by {}", many.len())),
        });
        remarks.extend(self.notes.iter().filter(|note| before.is_none_or(|it| !it.notes.contains(note))).cloned());
        let has_digest = !self.is_brief && before.is_none_or(|before| before.is_brief);
        remarks.extend(self.digest.as_ref().filter(|_| has_digest).map(|digest| format!("digest {digest}")));
        if remarks.is_empty() { place } else { format!("{place}  {}", remarks.join(", ")) }
    }

    fn body(&self) -> String {
        let is_in_heading = matches!(self.form, Form::Binary | Form::Unchanged);
        let text = if is_in_heading { "" } else { &self.text };
        let text = text.replace("\r\n", "\n");
        text.strip_suffix('\n').unwrap_or(&text).to_owned()
    }

    fn without_uses(&self, before: Option<&Passage>) -> String {
        let (heading, body) = (self.heading(before), self.body());
        if self.is_one_line() {
            return format!("{heading} {}", body.trim_start());
        }
        if body.is_empty() { heading } else { format!("{heading}\n{body}") }
    }

    fn whole(&self, before: Option<&Passage>) -> String {
        let uses = self.uses.iter().map(|used| format!("\n  {used}")).collect::<String>();
        [self.without_uses(before).as_str(), if uses.is_empty() { "" } else { "\nuses:" }, &uses].concat()
    }

    /// Cuts at the end of a line where there is one, and names the call that continues.
    fn within(&self, budget: Budget) -> String {
        if budget.fits(&self.without_uses(None)) {
            return self.without_uses(None);
        }
        let (heading, body) = (self.heading(None), self.body());
        let room = budget.after(&heading).after(&self.path);
        let fitting = room.with_tokens(room.tokens.saturating_sub(CUT_NOTE_TOKENS)).prefix(&body);
        let (kept, whole_lines) =
            fitting.rsplit_once('\n').map_or((fitting, 0), |(kept, _)| (kept, kept.split('\n').count()));
        let rest = |first: u32| format!("{}:{first}-{}", self.path, self.end_line);
        let next_entry = body.split('\n').nth(whole_lines).and_then(|entry| entry.split(' ').next()?.parse().ok());
        let note = match (self.form, next_entry) {
            (Form::Full, _) if whole_lines > 0 => {
                let next = self.numbers.get(whole_lines).copied().unwrap_or(self.line + whole_lines as u32);
                format!("read {} for the rest", rest(next))
            }
            (Form::Full, _) => format!("line {} is longer: raise `budget`, or search in it", self.line),
            (Form::Outline, Some(line)) if whole_lines > 0 => {
                format!("read {} in mode outline for the rest", rest(line))
            }
            _ => "raise `budget` for the rest".into(),
        };
        format!("{heading}\n{kept}\n… cut; {note}")
    }
}
