//! A query's matches, indexed by the spans that they speak of. Where two disagree, the first wins.

use rustc_hash::FxHashMap;

use super::MAX_DEPTH;
use crate::syntax::Parsed;
use crate::syntax::model::Flags;
use crate::syntax::query::{Capture, Op, Part, Query, Settings, Tag};
use crate::syntax::rules::{Modules, Rules};
use crate::text::{Span, words};

const MAX_SINGLE_PARTS: usize = 12;

/// A capture that stands by itself, with the match whose parts describe it.
#[derive(Clone, Copy)]
pub struct Mark<'a> {
    pub tag: Tag,
    pub span: Span,
    captures: &'a [Capture],
    pub settings: &'a Settings,
}

impl<'a> Mark<'a> {
    /// Only items repeat, and they can be thousands, so just the two ends of the match are searched.
    pub fn part(&self, part: Part) -> Option<Span> {
        let (head, rest) = self.captures.split_at(self.captures.len().min(MAX_SINGLE_PARTS));
        let mut ends = head.iter().chain(rest.iter().rev().take(MAX_SINGLE_PARTS));
        ends.find(|capture| capture.tag == Tag::Part(part)).map(|capture| capture.span)
    }

    pub fn parts(&self, part: Part) -> impl Iterator<Item = Span> + use<'a> {
        self.tagged(Tag::Part(part))
    }

    pub fn tagged(&self, tag: Tag) -> impl Iterator<Item = Span> + use<'a> {
        self.captures.iter().filter(move |capture| capture.tag == tag).map(|capture| capture.span)
    }

    pub fn is_in_definition(&self) -> bool {
        self.captures.iter().any(|capture| matches!(capture.tag, Tag::Definition(_)))
    }
}

/// How a span is part of a larger construct.
#[derive(Clone, Copy)]
pub struct Link {
    mark: u32,
    pub part: Part,
    /// Its place among the items, capped.
    pub index: u8,
}

#[derive(Clone, Copy, Default)]
struct Slot {
    expr: Option<u32>,
    link: Option<Link>,
}

pub struct Marks<'a> {
    pub text: &'a str,
    /// Outer ones first.
    pub all: Vec<Mark<'a>>,
    slots: FxHashMap<Span, Slot>,
    entries: FxHashMap<Span, u32>,
    /// By the offset at which the flagged node starts.
    flags: FxHashMap<u32, Flags>,
    /// From a declaration to the node around it, if that wraps nothing else, and to where that node starts.
    wrappers: FxHashMap<Span, Span>,
    wrapped_counts: FxHashMap<Span, u32>,
    /// Comments and attributes, sorted.
    pub trivia: Vec<Mark<'a>>,
}

impl<'a> Marks<'a> {
    pub fn new(query: &'a Query, parsed: &'a Parsed, text: &'a str, rules: &Rules) -> Marks<'a> {
        let matches = &parsed.matches;
        let mut marks = Marks {
            text,
            all: Vec::with_capacity(matches.list.len()),
            slots: FxHashMap::with_capacity_and_hasher(matches.list.len(), Default::default()),
            entries: FxHashMap::default(),
            flags: FxHashMap::default(),
            wrappers: FxHashMap::default(),
            wrapped_counts: FxHashMap::default(),
            trivia: Vec::new(),
        };
        for found in &matches.list {
            let (captures, settings) = (matches.captures(found), query.settings(found.pattern));
            for &Capture { tag, span } in captures.iter().filter(|capture| !matches!(capture.tag, Tag::Part(_))) {
                marks.add(Mark { tag, span, captures, settings });
            }
        }
        for &hidden in parsed.hidden.iter().filter(|it| !rules.stray_macros || !is_no_macro(text, **it)) {
            let mark = |tag, span| Mark { tag, span, captures: &[], settings: &Settings::NONE };
            let name = words::words(marks.slice(hidden)).next().unwrap_or_default();
            if rules.stray_macros {
                marks.add(mark(Tag::Expr(Op::Name), Span { end: hidden.start + name.len() as u32, ..hidden }));
            }
            let (before, after) = (&text[..hidden.start as usize], &text[hidden.end as usize..]);
            let ends_line = after.trim_start_matches([' ', '\t']).starts_with(['\r', '\n', '/']);
            // Alone on an indented line, it stands for fields.
            if rules.modules == Some(Modules::Include)
                && ends_line
                && before.ends_with([' ', '\t'])
                && before.trim_end_matches([' ', '\t']).ends_with('\n')
            {
                marks.add(mark(Tag::Supertype, hidden));
            } else if after.starts_with([' ', '\t']) {
                marks.add(mark(Tag::Attribute, hidden));
            }
        }
        marks.trivia.sort_by_key(|mark| mark.span.start);
        marks.trivia.dedup_by_key(|mark| mark.span.start);
        marks
    }

    fn add(&mut self, mark: Mark<'a>) {
        let id = self.all.len() as u32;
        match mark.tag {
            Tag::Is(flags) => return *self.flags.entry(mark.span.start).or_default() |= flags,
            Tag::Comment | Tag::Attribute => return self.trivia.push(mark),
            Tag::Skip | Tag::Inject | Tag::Spelled | Tag::Annotated | Tag::JsDoc | Tag::Formatted => return,
            Tag::Wrapper => {
                for inner in mark.parts(Part::Of).filter(|&inner| inner != mark.span) {
                    self.wrappers.insert(inner, mark.span);
                    *self.wrapped_counts.entry(mark.span).or_default() += 1;
                }
                return;
            }
            Tag::Expr(_) | Tag::Ignore => {
                // A list of one has the span of its item, and is that item.
                if mark
                    .captures
                    .iter()
                    .any(|it| matches!(it.tag, Tag::Part(Part::Of | Part::Item)) && it.span == mark.span)
                {
                    return;
                }
                let slot = self.slots.entry(mark.span).or_default();
                if slot.expr.is_some() {
                    return;
                }
                slot.expr = Some(id);
            }
            Tag::Entry => drop(self.entries.entry(mark.span).or_insert(id)),
            Tag::Return | Tag::Supertype => self.link(mark.span, Link { mark: id, part: Part::Value, index: 0 }),
            _ => {}
        }
        self.all.push(mark);
        let mut index = 0_u8;
        for capture in mark.captures {
            let Tag::Part(part) = capture.tag else { continue };
            let is_operand = match mark.tag {
                Tag::Expr(_) | Tag::Assignment | Tag::Entry | Tag::Qualified => {
                    capture.span != mark.span && !(mark.tag == Tag::Qualified && part == Part::Body)
                }
                Tag::Definition(_) => {
                    part == Part::Name || (matches!(part, Part::Type | Part::Value) && capture.span != mark.span)
                }
                Tag::Import => part == Part::Path,
                _ => false,
            };
            if is_operand {
                self.link(capture.span, Link { mark: id, part, index });
            }
            index = index.saturating_add(u8::from(part == Part::Item));
        }
    }

    fn link(&mut self, span: Span, link: Link) {
        self.slots.entry(span).or_default().link.get_or_insert(link);
    }

    pub fn slice(&self, span: Span) -> &'a str {
        self.text.get(span.range()).unwrap_or_default()
    }

    pub fn expr(&self, span: Span) -> Option<(Op, &Mark<'a>)> {
        let mark = &self.all[self.slots.get(&span)?.expr? as usize];
        if let Tag::Expr(op) = mark.tag { Some((op, mark)) } else { None }
    }

    pub fn is_ignored(&self, span: Span) -> bool {
        self.slots.get(&span).and_then(|slot| slot.expr).is_some_and(|id| self.all[id as usize].tag == Tag::Ignore)
    }

    pub fn entry(&self, span: Span) -> Option<&Mark<'a>> {
        self.entries.get(&span).map(|&id| &self.all[id as usize])
    }

    pub fn parent(&self, span: Span) -> Option<(Link, &Mark<'a>)> {
        let link = self.slots.get(&span)?.link?;
        Some((link, &self.all[link.mark as usize]))
    }

    pub fn flags_at(&self, offset: u32) -> Flags {
        self.flags.get(&offset).copied().unwrap_or_default()
    }

    /// A declaration's span with its wrappers, and the flags of them all.
    pub fn unwrapped(&self, declaration: Span) -> (Span, Flags) {
        let (mut whole, mut flags, mut is_alone) = (declaration, self.flags_at(declaration.start), true);
        let outwards = std::iter::successors(self.wrappers.get(&declaration), |inner| self.wrappers.get(inner));
        for wrapper in outwards.take(MAX_DEPTH as usize) {
            flags |= self.flags_at(wrapper.start);
            is_alone &= self.wrapped_counts.get(wrapper) == Some(&1);
            whole = if is_alone { *wrapper } else { whole };
        }
        (whole, flags)
    }

    /// The last name of a type or path: `C` in `&a::C<T>`.
    pub fn last_name(&self, mut span: Span) -> Option<Span> {
        for _ in 0..MAX_DEPTH {
            let (op, mark) = self.expr(span)?;
            span = match op {
                Op::Name | Op::TypeName | Op::TagName | Op::MacroName => return Some(span),
                Op::Member | Op::Path => return mark.part(Part::Name),
                Op::Same | Op::Apply => mark.part(Part::Of)?,
                _ => return None,
            };
        }
        None
    }
}

/// Whether what is hidden is no macro, but belongs to a directive or is a bracket.
fn is_no_macro(text: &str, hidden: Span) -> bool {
    let (written, before) = (&text[hidden.range()], &text[..hidden.start as usize]);
    written.starts_with("extern")
        || !written.starts_with(|it: char| it.is_alphabetic() || it == '_')
        || before.trim_end_matches(['\r', '\n']).ends_with('\\')
}
