//! The types in the tags of a PHPDoc comment.

use super::spelled::{MAX_DEPTH, Made, Reader, capture, part};
use super::{Describes, Op, Part, Tag};
use crate::text::Span;

const RESULT_TAGS: [&str; 2] = ["return", "var"];
/// These describe nothing that is followed, but a rename must reach their types.
const MENTIONING_TAGS: [&str; 8] =
    ["throws", "extends", "implements", "mixin", "property", "property-read", "property-write", "use"];
const LISTS: [&str; 5] = ["array", "list", "iterable", "non-empty-array", "non-empty-list"];

/// The tags of a PHPDoc comment. Each `@param`, `@return` and `@var` gives a `Tag::Annotation` on the whole comment.
pub(super) fn annotations(text: &str, comment: Span) -> Made {
    let mut reader = Reader::new(text, comment);
    for (offset, _) in text.get(comment.range()).unwrap_or_default().match_indices('@') {
        reader.at = reader.at.max(comment.start as usize + offset + 1);
        let tag = reader.word();
        let tag = reader.slice(tag).trim_start_matches("phpstan-").trim_start_matches("psalm-");
        let describes = tag == "param" || RESULT_TAGS.contains(&tag);
        if !describes && !MENTIONING_TAGS.contains(&tag) {
            continue;
        }
        reader.blanks();
        let Some(ty) = reader.union(0).filter(|_| describes) else { continue };
        let mut captures = vec![capture(Tag::Annotation(Describes::Next), comment), part(Part::Type, ty)];
        reader.blanks();
        reader.eat("&");
        let is_variadic = reader.eat("...");
        if tag != "return" && reader.eat("$") {
            captures.push(part(Part::Name, reader.word()));
        }
        if !is_variadic && (tag != "param" || captures.len() == 3) {
            reader.made.push(captures);
        }
    }
    reader.made
}

impl Reader<'_> {
    fn blanks(&mut self) {
        self.skip(|it| it == ' ' || it == '\t');
    }

    fn word(&mut self) -> Span {
        self.skip(|it| it.is_alphanumeric() || "_-\\".contains(it))
    }

    fn union(&mut self, depth: usize) -> Option<Span> {
        let start = self.at;
        let mut choices = vec![self.single(depth)?];
        while self.eat("|") || self.eat(" | ") || self.eat("&") {
            choices.extend(self.single(depth));
        }
        let items = choices.iter().map(|&choice| part(Part::Item, choice));
        Some(if choices.len() == 1 { choices[0] } else { self.add(Op::Either, self.since(start), items) })
    }

    fn single(&mut self, depth: usize) -> Option<Span> {
        if depth > MAX_DEPTH {
            return None;
        }
        self.eat("?");
        let start = self.at;
        let mut ty = if self.eat("(") {
            let inner = self.union(depth + 1)?;
            self.eat(")").then_some(inner)?
        } else {
            self.applied(depth)?
        };
        while self.eat("[]") {
            ty = self.add(Op::List, self.since(start), [part(Part::Item, ty)]);
        }
        Some(ty)
    }

    fn applied(&mut self, depth: usize) -> Option<Span> {
        let start = self.at;
        if self.eat("$this") {
            return Some(self.add(Op::This, self.since(start), []));
        }
        let name = Some(self.word()).filter(|name| name.start < name.end)?;
        let (written, mut arguments) = (self.slice(name), Vec::new());
        if self.eat("<") {
            while let Some(argument) = self.union(depth + 1) {
                arguments.push(part(Part::Item, argument));
                self.skip(|it| it == ',' || it == ' ');
            }
            self.eat(">");
        }
        if let Some(&element) = arguments.last().filter(|_| LISTS.contains(&written)) {
            return Some(self.add(Op::List, self.since(start), [element]));
        }
        // A class and its instances are one thing.
        if let Some(class) = arguments.first().filter(|_| written == "class-string") {
            return Some(class.span);
        }
        self.named(name);
        if arguments.is_empty() {
            return Some(name);
        }
        Some(self.add(Op::Apply, self.since(start), std::iter::once(part(Part::Of, name)).chain(arguments)))
    }

    fn named(&mut self, name: Span) {
        let written = self.slice(name);
        match (written, written.rfind('\\')) {
            (_, Some(last)) => {
                let start = name.start + last as u32 + 1;
                let namespace = self.add(Op::Module, Span { end: start, ..name }, []);
                self.add(Op::Path, name, [part(Part::Of, namespace), part(Part::Name, Span { start, ..name })])
            }
            ("mixed" | "object", _) => name,
            ("self" | "static", _) => self.add(Op::This, name, []),
            ("null" | "void" | "false", _) => self.add(Op::Nothing, name, []),
            _ if written.starts_with(char::is_uppercase) => self.add(Op::TypeName, name, []),
            _ => self.add(Op::Literal, name, []),
        };
    }
}
