//! The type expressions of JSDoc, in TypeScript's syntax and in Closure's.

use super::{Comment, definition};
use crate::syntax::Kind;
use crate::syntax::model::Sort;
use crate::syntax::query::spelled::{MAX_DEPTH, capture, part};
use crate::syntax::query::{Capture, Op, Part, Tag};
use crate::text::Span;

impl Comment<'_> {
    pub(super) fn union(&mut self, depth: usize) -> Option<Span> {
        self.eat("|");
        self.blanks();
        let start = self.reader.at;
        let mut choices = vec![self.single(depth)?];
        while self.eat("|") || self.eat("&") {
            choices.push(self.single(depth)?);
        }
        let (items, span) = (choices.iter().map(|&choice| part(Part::Item, choice)), self.reader.since(start));
        Some(if choices.len() == 1 { choices[0] } else { self.reader.add(Op::Either, span, items) })
    }

    fn single(&mut self, depth: usize) -> Option<Span> {
        if depth > MAX_DEPTH {
            return None;
        }
        let is_rest = self.eat("...");
        let _ = self.eat("?") || self.eat("!") || self.eat("readonly ");
        self.blanks();
        let start = self.reader.at;
        let mut ty = self.primary(depth + 1)?;
        for _ in 0..MAX_DEPTH {
            if self.reader.eat("[]") {
                ty = self.reader.add(Op::List, self.reader.since(start), [part(Part::Item, ty)]);
            }
        }
        if !self.reader.rest().starts_with("=>") {
            self.reader.skip(|it| "=?!".contains(it));
        }
        let with_dots = Span { start: ty.start - 1, ..ty };
        Some(if is_rest { self.reader.add(Op::List, with_dots, [part(Part::Item, ty)]) } else { ty })
    }

    fn primary(&mut self, depth: usize) -> Option<Span> {
        let start = self.reader.at;
        let rest = self.reader.rest();
        let first = rest
            .get(1..)
            .unwrap_or_default()
            .trim_start_matches(|it: char| it.is_alphanumeric() || "_$.?".contains(it));
        if self.reader.eat("function(")
            || (rest.starts_with("()") || rest.starts_with('(') && first.starts_with(':')) && self.reader.eat("(")
        {
            return self.function(start, depth);
        }
        if self.reader.eat("(") {
            let inner = self.union(depth)?;
            return self.eat(")").then_some(inner);
        }
        if self.reader.eat("[") {
            let items = self.list("]", depth)?;
            return Some(self.reader.add(Op::Tuple, self.reader.since(start), items));
        }
        if self.reader.eat("{") {
            while !self.eat("}") {
                self.labelled(Sort::Item(Kind::Field), depth)?;
                let _ = self.eat(",") || self.eat(";");
            }
            return Some(self.make(definition(Kind::Struct, self.reader.since(start)), &[]));
        }
        if self.reader.eat("*") {
            return Some(self.reader.since(start));
        }
        match self.string() {
            Some(string) => Some(self.reader.add(Op::Literal, string, [])),
            None => self.applied(depth),
        }
    }

    fn list(&mut self, closer: &str, depth: usize) -> Option<Vec<Capture>> {
        let mut items = Vec::new();
        while !self.eat(closer) {
            items.push(part(Part::Item, self.union(depth)?));
            self.eat(",");
        }
        Some(items)
    }

    /// `name: Type`, where a parameter may go without its name.
    fn labelled(&mut self, sort: Sort, depth: usize) -> Option<()> {
        self.blanks();
        let start = self.reader.at;
        self.eat("...");
        let name = self.name().filter(|_| self.eat(":") || self.eat("?:"));
        self.reader.at = name.map_or(start, |_| self.reader.at);
        let ty = self.union(depth)?;
        self.make(
            capture(Tag::Definition(sort), self.reader.since(start)),
            &[(Part::Name, name), (Part::Type, Some(ty))],
        );
        Some(())
    }

    /// What follows the bracket of `function(A): B` or `(a: A) => B`.
    fn function(&mut self, start: usize, depth: usize) -> Option<Span> {
        while !self.eat(")") {
            self.labelled(Sort::Parameter, depth)?;
            self.eat(",");
        }
        let result = if self.eat(":") || self.eat("=>") { self.union(depth) } else { None };
        Some(self.make(definition(Kind::Function, self.reader.since(start)), &[(Part::Type, result)]))
    }

    fn applied(&mut self, depth: usize) -> Option<Span> {
        let is_value = self.reader.eat("typeof ");
        let start = self.reader.at;
        let mut ty = if self.reader.eat("import(") {
            let module = self.string().filter(|_| self.eat(")"))?;
            self.make(capture(Tag::Import, module), &[(Part::Module, Some(module))]);
            self.reader.add(Op::Module, self.reader.since(start), [part(Part::Module, module)])
        } else {
            let name = self.name()?;
            self.named(name, is_value)
        };
        for _ in 0..MAX_DEPTH {
            if self.reader.rest().starts_with(".<") || !self.reader.eat(".") {
                break;
            }
            let name = self.name()?;
            self.reader.add(if is_value { Op::Name } else { Op::TypeName }, name, []);
            ty = self.reader.add(Op::Path, self.reader.since(start), [part(Part::Of, ty), part(Part::Name, name)]);
        }
        if self.reader.eat("<") || self.reader.eat(".<") {
            let arguments = self.list(">", depth)?;
            ty = self.reader.add(
                Op::Apply,
                self.reader.since(start),
                std::iter::once(part(Part::Of, ty)).chain(arguments),
            );
        }
        Some(ty)
    }

    fn named(&mut self, name: Span, is_value: bool) -> Span {
        let op = match self.reader.slice(name) {
            _ if is_value => Op::Name,
            "any" | "unknown" | "object" | "Object" | "Function" => return name,
            "null" | "undefined" | "void" | "never" => Op::Nothing,
            "this" => Op::This,
            "string" | "number" | "boolean" | "bigint" | "symbol" | "true" | "false" => Op::Literal,
            written if written.starts_with(|it: char| it.is_ascii_digit()) => Op::Literal,
            _ => Op::TypeName,
        };
        self.reader.add(op, name, [])
    }
}
