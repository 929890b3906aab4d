//! The matches of a query as plain data, which an edit shifts and a reparse patches.

use std::cmp::Reverse;
use std::ops::Range;

use tree_sitter::{InputEdit, Tree};

use super::injected::{Parse, parse_injected};
use super::{Query, Tag, formats, jsdoc, matcher, phpdoc, spelled};
use crate::text::Span;

/// Each level parses its text once more.
const MAX_INJECTION_DEPTH: u32 = 6;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Capture {
    pub tag: Tag,
    pub span: Span,
}

#[derive(Clone, Debug)]
pub struct Match {
    /// The node at which the pattern starts.
    pub(super) root: Span,
    /// The node of the file's own tree that this depends on. It differs from `root` inside injected text.
    pub(super) host: Span,
    pub pattern: u16,
    pub(super) captures: Range<u32>,
}

#[derive(Clone, Debug, Default)]
pub struct Matches {
    /// Outer nodes first, then in the order of the query.
    pub list: Vec<Match>,
    pub(super) captures: Vec<Capture>,
    /// What has been edited since the matches were found.
    edited: Option<Span>,
}

impl Matches {
    pub fn captures(&self, found: &Match) -> &[Capture] {
        &self.captures[found.captures.start as usize..found.captures.end as usize]
    }

    pub fn edit(&mut self, edit: &InputEdit) {
        let (start, new_end) = (edit.start_byte as u32, edit.new_end_byte as u32);
        let roots = self.list.iter_mut().flat_map(|found| [&mut found.root, &mut found.host]);
        for span in roots.chain(self.captures.iter_mut().map(|capture| &mut capture.span)).chain(&mut self.edited) {
            *span = shifted(*span, edit);
        }
        let earlier = self.edited.unwrap_or(Span { start, end: new_end });
        self.edited = Some(Span { start: earlier.start.min(start), end: earlier.end.max(new_end) });
    }

    /// With `previous`, only what touches an edit or a change of the tree is matched again. `None` when `parse` gives up.
    pub fn find(
        query: &Query,
        tree: &Tree,
        text: &str,
        previous: Option<(&Tree, &Matches)>,
        parse: Parse,
    ) -> Option<Self> {
        let mut found = Matches::default();
        let Some((old_tree, old)) = previous else {
            found.add(query, tree, text, &|_| true, parse, 0)?;
            return Some(found.sorted());
        };
        let changes = old_tree.changed_ranges(tree).map(|range| Span::from(range.start_byte..range.end_byte));
        let dirty = merged(changes.chain(old.edited).map(|span| with_blanks(text, span)).collect());
        let is_dirty = |span: Span| {
            dirty
                .get(dirty.partition_point(|dirty| dirty.end < span.start))
                .is_some_and(|dirty| dirty.start <= span.end)
        };
        found.list.reserve(old.list.len() + 64);
        found.captures.reserve(old.captures.len() + 256);
        for kept in old.list.iter().filter(|kept| !is_dirty(kept.host)) {
            let first = found.captures.len() as u32;
            found.captures.extend_from_slice(old.captures(kept));
            found.list.push(Match { captures: first..found.captures.len() as u32, ..*kept });
        }
        found.add(query, tree, text, &is_dirty, parse, 0)?;
        Some(found.sorted())
    }

    fn sorted(mut self) -> Matches {
        self.list.sort_by_key(|found| (found.root.start, Reverse(found.root.end), found.pattern));
        self
    }

    /// Adds the matches that the text of a `@spelled`, `@annotated`, `@jsdoc` or `@formatted` capture stands for.
    fn spell_out(&mut self, index: usize, text: &str) {
        let host = self.list[index].clone();
        let made = match *self.captures(&host) {
            [Capture { tag: Tag::Spelled, span }] => spelled::dotted(text, span),
            [Capture { tag: Tag::Annotated, span }] => phpdoc::annotations(text, span),
            [Capture { tag: Tag::JsDoc, span }] => jsdoc::annotations(text, span),
            [Capture { tag: Tag::Formatted, span }] => formats::names(text, span),
            _ => return,
        };
        for captures in made {
            let (first, root) = (self.captures.len() as u32, captures[0].span);
            self.captures.extend(captures);
            self.list.push(Match { root, captures: first..self.captures.len() as u32, ..host });
        }
    }

    fn add(
        &mut self,
        query: &Query,
        tree: &Tree,
        text: &str,
        is_wanted: &dyn Fn(Span) -> bool,
        parse: Parse,
        depth: u32,
    ) -> Option<()> {
        let first = self.list.len();
        matcher::run(query, tree, text, is_wanted, self);
        (first..self.list.len()).for_each(|index| self.spell_out(index, text));
        for index in (first..self.list.len()).filter(|_| depth < MAX_INJECTION_DEPTH) {
            let host = self.list[index].clone();
            let Some(span) = self.captures(&host).iter().find(|it| it.tag == Tag::Inject).map(|it| it.span) else {
                continue;
            };
            let code = text.get(span.range()).unwrap_or_default();
            if !code.bytes().any(|byte| byte.is_ascii_alphabetic()) {
                continue;
            }
            let (code, tree) = parse_injected(code, query.settings(host.pattern).separator, parse)?;
            let (matches, captures) = (self.list.len(), self.captures.len());
            self.add(query, &tree, &code, &|_| true, parse, depth + 1)?;
            let place = |inner: Span| Span {
                start: (span.start + inner.start).min(span.end),
                end: (span.start + inner.end).min(span.end),
            };
            self.captures[captures..].iter_mut().for_each(|capture| capture.span = place(capture.span));
            for found in &mut self.list[matches..] {
                (found.root, found.host) = (place(found.root), host.host);
            }
        }
        Some(())
    }
}

/// An end that lay in the replaced text moves to where the edit starts.
pub fn shifted(span: Span, edit: &InputEdit) -> Span {
    let (start, old_end, new_end) = (edit.start_byte as u32, edit.old_end_byte as u32, edit.new_end_byte as u32);
    let shift = |offset: u32| if offset >= old_end { offset - old_end + new_end } else { offset.min(start) };
    Span { start: shift(span.start), end: shift(span.end) }
}

/// A node that grows or shrinks may have ended a few blanks before the range that is reported as changed.
fn with_blanks(text: &str, span: Span) -> Span {
    let (before, after) = (text.get(..span.start as usize), text.get(span.end as usize..));
    Span {
        start: before.map_or(0, |before| before.trim_end().len() as u32),
        end: (text.len() - after.map_or(0, |after| after.trim_start().len())) as u32,
    }
}

fn merged(mut spans: Vec<Span>) -> Vec<Span> {
    spans.sort();
    spans.dedup_by(|next, kept| {
        let overlaps = next.start <= kept.end;
        if overlaps {
            kept.end = kept.end.max(next.end);
        }
        overlaps
    });
    spans
}
