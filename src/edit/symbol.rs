//! Replacing and deleting a symbol, and inserting beside one.
//!
//! Invariant: writing back what `read` showed changes no byte, be it whole lines or the declaration alone.

use std::ops::Range;

use super::indent::{self, Reindent};
use super::lines::{self, end_of_line, indentation, start_of_line, start_of_next_line};
use crate::analysis::symbols;
use crate::base::refusal::{Code, Result};
use crate::syntax::{Kind, Symbol, SymbolId};
use crate::text::words;
use crate::workspace::Document;

#[derive(Clone, Copy)]
pub enum Action<'a> {
    Replace(&'a str),
    InsertBefore(&'a str),
    InsertAfter(&'a str),
    Delete,
}

struct Site<'a> {
    text: &'a str,
    symbol: &'a Symbol,
    /// That of the code, in a file that embeds some.
    language: &'a str,
    comments: &'static [&'static str],
    /// The declaration with its doc comments.
    range: Range<usize>,
    /// The lines that hold it, without the last ending.
    lines: Range<usize>,
}

/// The new text of the file, and what the caller should know.
pub fn apply(document: &Document, id: SymbolId, action: Action) -> Result<(String, Vec<String>)> {
    let (text, symbol): (&str, _) = (&document.text, document.facts.symbol(id));
    let range = symbols::full_span(&document.text, symbol).range();
    let lines = start_of_line(text, range.start)..end_of_line(text, range.end);
    let language = document.language.map(|it| if symbol.kind.is_of_document() { it } else { it.of_code() });
    let (language, comments) = language.map_or(("", &[][..]), |it| (it.name(), it.comments()));
    let site = Site { text, symbol, language, comments, range, lines };
    let mut remarks = Vec::new();
    let (range, written) = match action {
        Action::Replace(new) if !new.trim().is_empty() => site.replacement(new, &mut remarks),
        Action::InsertBefore(new) => site.insertion(new, true),
        Action::InsertAfter(new) => site.insertion(new, false),
        Action::Replace(_) | Action::Delete if site.is_counted_on(&document.facts.symbols[id as usize + 1..]) => {
            remarks.push(format!("left `_` in place of {}, so that later constants keep their values", symbol.name));
            (site.range.start..symbol.name_span.end as usize, format!("{}_", indentation(&text[site.range.start..])))
        }
        Action::Replace(_) | Action::Delete => (site.deletion(), String::new()),
    };
    // `int a, b;` declares two, and neither may go unasked.
    let is_lost = |&(other, it): &(SymbolId, &Symbol)| {
        (it.span == symbol.span || !symbol.span.covers(it.span) && !it.span.covers(symbol.span))
            && other != id
            && it.name != symbol.name
            && range.contains(&(it.name_span.start as usize))
    };
    if let Some((_, other)) = document.facts.definitions().filter(is_lost).find(|(_, it)| !written.contains(&it.name)) {
        let (name, other) = (&symbol.name, &other.name);
        return Err(
            Code::Ambiguous.because(format!("use `old` and `new`; one declaration holds both `{name}` and `{other}`"))
        );
    }
    let written = lines::with_ending(&written, lines::ending_at(text, range.start));
    let is_same = written.lines().eq(text[range.clone()].lines());
    Ok((
        if is_same && !written.is_empty() { text.to_owned() } else { lines::splice(text, [(range, written)]) },
        remarks,
    ))
}

fn is_decorator(line: &str) -> bool {
    let line = line.trim_start();
    (line.starts_with('@') && !line.starts_with("@interface")) || line.starts_with("#[")
}

fn without_outer_blank_lines(text: &str) -> &str {
    text[start_of_line(text, text.len() - text.trim_start().len())..].trim_end()
}

impl Site<'_> {
    fn comment_mark(&self, text: &str) -> Option<&'static str> {
        self.comments.iter().copied().chain(["#[doc"]).find(|mark| text.trim_start().starts_with(mark))
    }

    /// What shares its first line.
    fn before(&self) -> &str {
        self.text[self.lines.start..self.range.start].trim()
    }

    /// What shares its last line.
    fn after(&self) -> &str {
        self.text[self.range.end..self.lines.end].trim()
    }

    fn after_separator(&self) -> &str {
        self.after().trim_start_matches([',', ';']).trim_start()
    }

    fn has_lines_to_itself(&self) -> bool {
        self.before().is_empty()
            && (self.after_separator().is_empty() || self.comment_mark(self.after_separator()).is_some())
    }

    /// Whether one of the `later` constants in its Go group counts by `iota`, or repeats the value above it.
    fn is_counted_on(&self, later: &[Symbol]) -> bool {
        let own = self.symbol;
        if self.language != "go" || own.kind != Kind::Constant || own.span.start != own.name_span.start {
            return false;
        }
        let mut end = own.span.end as usize;
        let mut group = later.iter().take_while(|it| {
            let gap = self.text.get(std::mem::replace(&mut end, it.span.end as usize)..it.span.start as usize);
            it.kind == Kind::Constant && !gap.unwrap_or_default().lines().any(|line| line.trim_start().starts_with(')'))
        });
        group.any(|it| {
            let written = &self.text[it.span.range()];
            !written.contains('=') || words::words(written).any(|word| word == "iota")
        })
    }

    /// Whether its line goes on to declare another variable, which `new` does not bring.
    fn is_continued(&self, new: &str) -> bool {
        let next = self.after_separator().split_once('=').and_then(|(head, _)| words::words(head).next());
        let is_declared = |name: &str| {
            words::occurrences(new, name).any(|at| {
                new[..at].trim_end().ends_with(',') && new[at + name.len()..].trim_start().starts_with(['=', ':'])
            })
        };
        self.after().starts_with(',')
            && self.comment_mark(self.after_separator()).is_none()
            && next.is_some_and(|name| !is_declared(name))
    }

    fn replacement(&self, new: &str, remarks: &mut Vec<String>) -> (Range<usize>, String) {
        let new = without_outer_blank_lines(new);
        let is_continued = self.is_continued(new);
        let new = if is_continued { new.trim_end_matches(';') } else { new };
        let (mut range, last_line) = (self.range.clone(), new.lines().last().unwrap_or_default());
        let repeats_start = !self.before().is_empty() && new.trim_start().starts_with(self.before());
        let has_comment = self.comment_mark(self.after_separator()).is_some_and(|mark| last_line.contains(mark));
        // `}` closes the symbol itself as easily as what is around it.
        let repeats_end = new.ends_with(self.after())
            && (self.before().is_empty() && {
                let balance =
                    |text: &str| text.matches(['{', '(']).count() as isize - text.matches(['}', ')']).count() as isize;
                balance(self.after()) == 0 || balance(new) != balance(&self.text[range.clone()])
            });
        if (repeats_start || has_comment || repeats_end) && !is_continued {
            range.end = self.text[..self.lines.end].trim_end().len();
        } else if let Some(separator) =
            [',', ';'].into_iter().find(|&it| new.ends_with(it) && self.after().starts_with(it))
        {
            range.end += self.text[range.end..].find(separator).map_or(0, |at| at + 1);
        }
        if repeats_start {
            range.start = self.lines.start;
        } else if !self.before().is_empty() {
            // The first line says nothing of the indentation here, but a last line that stands as before does.
            let margin = |line: &str| line.len() - line.trim_start().len();
            let is_placed = self.text[range.clone()].lines().skip(1).last().map(margin) == Some(margin(last_line));
            let new = if is_placed { new.to_owned() } else { self.indented(new) };
            return (range, new.trim_start().to_owned());
        }

        // What the new text does not bring stays: doc comments, and decorators on lines of their own.
        let own_line = |offset: u32| {
            let start = start_of_line(self.text, offset as usize).max(range.start);
            Some(start).filter(|&start| start > range.start && self.comment_mark(&self.text[start..]).is_none())
        };
        let (declaration, signature) = (own_line(self.symbol.span.start), own_line(self.symbol.signature.start));
        let has_whole_head = self.text[range.clone()].trim_start().lines().next() == new.trim_start().lines().next();
        if self.comment_mark(new).is_none() && !repeats_start && !has_whole_head {
            let start = if is_decorator(new) { declaration } else { signature.or(declaration) }.unwrap_or(range.start);
            let kept = &self.text[range.start..start];
            let parts =
                [(self.comment_mark(kept).is_some(), "doc comment"), (kept.lines().any(is_decorator), "decorators")];
            let parts: Vec<&str> = parts.iter().filter(|(is_kept, _)| *is_kept).map(|(_, part)| *part).collect();
            remarks.extend(
                (!parts.is_empty()).then(|| format!("kept the {} of {}", parts.join(" and "), self.symbol.name)),
            );
            range.start = start;
        }
        let head = self.text.get(range.start..self.symbol.name_span.start as usize).unwrap_or_default();
        for decorator in
            head.lines().filter(|line| is_decorator(line)).filter_map(|line| line.trim().split([' ', '(']).next())
        {
            remarks
                .extend((!new.contains(decorator)).then(|| format!("removed `{decorator}` from {}", self.symbol.name)));
        }
        (range, self.indented(new))
    }

    /// `new` at the depth of the symbol.
    fn indented(&self, new: &str) -> String {
        let (given, wanted) = (indentation(new), indentation(&self.text[self.lines.start..]));
        if given == wanted {
            return new.to_owned();
        }
        let is_literal =
            indent::inside_literals(new, matches!(self.language, "go" | "javascript" | "typescript" | "tsx"));
        let code = || {
            new.lines().zip(&is_literal).skip(1).filter(|(line, is_literal)| !**is_literal && !line.trim().is_empty())
        };
        // The text may start at the first word of the symbol and go on as the file does.
        let lacks_only_first = given.is_empty()
            && code().all(|(line, _)| line.starts_with(wanted))
            && (is_decorator(new)
                || self.comment_mark(new).is_some()
                || code().any(|(line, _)| line[wanted.len()..].starts_with(['}', ')', ']']))
                || code().all(|(line, _)| indentation(line).len() > wanted.len()));
        if lacks_only_first {
            return format!("{wanted}{new}");
        }
        let reindent = Reindent::new(vec![(given, wanted)], new, self.text);
        let lines = new
            .lines()
            .zip(is_literal)
            .map(|(line, is_literal)| if is_literal { line.into() } else { reindent.line(line) });
        lines.collect::<Vec<_>>().join("\n")
    }

    /// The blank lines above it and below it.
    fn gaps(&self) -> (Range<usize>, Range<usize>) {
        let (text, below) = (self.text, start_of_next_line(self.text, self.lines.end));
        let above = text[..self.lines.start].trim_end().len();
        let above = if above == 0 { 0 } else { start_of_next_line(text, above) };
        let next = text.len() - text[below..].trim_start().len();
        (above..self.lines.start, below..start_of_line(text, next).max(below))
    }

    fn insertion(&self, new: &str, is_before: bool) -> (Range<usize>, String) {
        let new = without_outer_blank_lines(new);
        if !self.has_lines_to_itself() {
            let (new, start) = (new.trim_start(), self.range.start + indentation(&self.text[self.range.start..]).len());
            let is_listed = self.after().starts_with(',')
                || self.symbol.kind == Kind::Variant
                || self.symbol.kind == Kind::Key && self.before().ends_with([',', '{']);
            let (new, gap) = if is_listed { (new.trim_matches([',', ' ']), ", ") } else { (new, " ") };
            let end = self.range.end;
            return if is_before { (start..start, format!("{new}{gap}")) } else { (end..end, format!("{gap}{new}")) };
        }
        let is_block = self.symbol.kind.is_callable() || self.symbol.kind.is_type();
        let is_top_level = indentation(&self.text[self.lines.start..]).is_empty();
        let usual = if self.language == "python" && is_top_level { 2 } else { 1 };
        let (above, below) = self.gaps();
        let around = [above, below].map(|gap| self.text[gap].matches('\n').count());
        let blank_lines = match around {
            _ if self.symbol.kind == Kind::Section => 1,
            _ if is_block && self.text[self.range.clone()].contains('\n') => usual,
            [above, below] if is_block || new.contains('\n') => above.max(below).min(usual),
            _ => 0,
        };
        let (new, gap) = (self.indented(new), "\n".repeat(blank_lines + 1));
        let Range { start, end } = self.lines;
        if is_before { (start..start, new + &gap) } else { (end..end, gap + &new) }
    }

    fn deletion(&self) -> Range<usize> {
        // The last of `const a = 1, b = 2` takes the comma before it along.
        let has_declarators = matches!(self.language, "javascript" | "typescript" | "tsx");
        let is_variable = matches!(self.symbol.kind, Kind::Variable | Kind::Constant | Kind::Function | Kind::Class);
        let is_last = self.after().starts_with(';') || has_declarators && is_variable && !self.after().starts_with(',');
        let earlier = self.text[..self.range.start].trim_end().strip_suffix(',').filter(|earlier| {
            let line = &earlier[start_of_line(earlier, earlier.len())..];
            is_last && !self.comments.iter().any(|mark| line.contains(mark))
        });
        if let Some(earlier) = earlier.filter(|_| self.symbol.signature.start == self.symbol.name_span.start) {
            return earlier.len()..self.range.end;
        }
        if !self.has_lines_to_itself() {
            let rest =
                self.text[self.range.end..self.lines.end].trim_start().trim_start_matches([',', ';']).trim_start();
            return self.range.start + indentation(&self.text[self.range.start..]).len()..self.lines.end - rest.len();
        }
        // One of the two gaps stays: that at the edge of the block or the file, else the wider.
        let (above, below) = self.gaps();
        let depth = indentation(&self.text[self.lines.start..]).len();
        let is_last = self.text[below.end..].trim().is_empty() || indentation(&self.text[below.end..]).len() < depth;
        let is_first = above.start == 0 || self.text[..above.start].trim_end().ends_with(['{', ':', '(']);
        if !is_last && (is_first || below.len() <= above.len()) {
            self.lines.start..below.end
        } else {
            above.start..below.start
        }
    }
}
