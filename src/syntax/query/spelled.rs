//! Names and types that a grammar leaves as plain text, such as a dotted name that is one token.
//!
//! They become matches like any other, so nothing further on knows that they had no nodes.

use super::{Capture, Op, Part, Tag};
use crate::text::Span;

/// Bounds the parts of a name, and the nesting of a type.
pub(super) const MAX_DEPTH: usize = 32;

/// The first capture of each stands by itself, and the rest are its parts.
pub(super) type Made = Vec<Vec<Capture>>;

pub(super) fn capture(tag: Tag, span: Span) -> Capture {
    Capture { tag, span }
}

pub(super) fn part(part: Part, span: Span) -> Capture {
    capture(Tag::Part(part), span)
}

/// `A.B.C`, as a path with a use for each part.
pub(super) fn dotted(text: &str, span: Span) -> Made {
    let (mut made, mut start, mut before) = (Made::new(), span.start, None);
    for written in text.get(span.range()).unwrap_or_default().split('.').take(MAX_DEPTH) {
        let end = start + written.trim_end().len() as u32;
        let (name, whole) = (Span { start: end - written.trim().len() as u32, end }, Span { end, ..span });
        made.push(match before {
            None => vec![capture(Tag::Expr(Op::TypeName), name)],
            Some(of) => vec![capture(Tag::Expr(Op::Path), whole), part(Part::Of, of), part(Part::Name, name)],
        });
        (start, before) = (start + written.len() as u32 + 1, Some(whole));
    }
    made
}

pub(super) struct Reader<'a> {
    pub text: &'a str,
    pub at: usize,
    pub made: Made,
}

impl<'a> Reader<'a> {
    /// Reads no further than the end of `span`.
    pub fn new(text: &'a str, span: Span) -> Reader<'a> {
        Reader { text: text.get(..span.end as usize).unwrap_or_default(), at: span.start as usize, made: Made::new() }
    }

    pub fn rest(&self) -> &'a str {
        self.text.get(self.at..).unwrap_or_default()
    }

    pub fn slice(&self, span: Span) -> &'a str {
        self.text.get(span.range()).unwrap_or_default()
    }

    pub fn since(&self, start: usize) -> Span {
        Span::from(start..self.at)
    }

    pub fn eat(&mut self, token: &str) -> bool {
        let is_next = self.rest().starts_with(token);
        self.at += if is_next { token.len() } else { 0 };
        is_next
    }

    pub fn skip(&mut self, is_wanted: impl Fn(char) -> bool) -> Span {
        let (start, rest) = (self.at, self.rest());
        self.at += rest.len() - rest.trim_start_matches(is_wanted).len();
        self.since(start)
    }

    pub fn add(&mut self, op: Op, span: Span, parts: impl IntoIterator<Item = Capture>) -> Span {
        self.made.push(std::iter::once(capture(Tag::Expr(op), span)).chain(parts).collect());
        span
    }
}
