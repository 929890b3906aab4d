//! What the surroundings of an expression say about it: its role, its namespace, and the type expected of it.

use super::MAX_DEPTH;
use super::lower::Lowering;
use super::marks::{Link, Mark};
use crate::syntax::Role;
use crate::syntax::model::{Expr, ExprId, Sort, Spaces, Step, UNKNOWN};
use crate::syntax::query::{Op, Part, Site, Tag};
use crate::text::Span;

impl<'a> Lowering<'a> {
    /// The construct that uses `span`, looking through type arguments and parentheses.
    pub fn user(&self, mut span: Span) -> Option<(Link, &'a Mark<'a>)> {
        for _ in 0..MAX_DEPTH {
            let (link, parent) = self.marks.parent(span)?;
            match (parent.tag, link.part) {
                (Tag::Expr(Op::Apply | Op::Same), Part::Of) | (Tag::Expr(Op::Values), Part::Item) => span = parent.span,
                _ => return Some((link, parent)),
            }
        }
        None
    }

    pub fn space(&self, span: Span, op: Op) -> Spaces {
        match op {
            Op::TypeName => return Spaces::TYPE,
            Op::TagName => return Spaces::TAG,
            Op::MacroName => return Spaces::MACRO,
            _ => {}
        }
        let own = self.marks.expr(span).map(|(_, mark)| mark);
        if let Some(spaces) = own.and_then(|mark| mark.settings.spaces) {
            return spaces;
        }
        let name = own.and_then(|mark| mark.part(Part::Name)).and_then(|name| self.marks.expr(name));
        if let Some((op @ (Op::TypeName | Op::MacroName), _)) = name {
            return self.space(span, op);
        }
        match self.user(span).map(|(link, parent)| (parent.tag, link.part, parent)) {
            Some((Tag::Expr(Op::Call), Part::Of, call)) if call.part(Part::Name).is_none() => Spaces::CALL,
            Some((Tag::Qualified, Part::Of, path)) => path.settings.spaces.unwrap_or(Spaces::TYPE),
            // A field can hold a class.
            Some((Tag::Expr(Op::New), Part::Type, _)) if op == Op::Member && self.bindings.rules.dynamic => {
                Spaces::ORDINARY
            }
            Some((Tag::Expr(Op::Path), Part::Of, _) | (_, Part::Type, _)) => Spaces::TYPE,
            Some((Tag::Import, _, import)) if import.part(Part::Wildcard).is_some() => Spaces::TYPE,
            Some((Tag::Import, ..)) => Spaces::ALL,
            _ => Spaces::VALUE,
        }
    }

    /// The role of the name `name`, which ends the expression `span`.
    pub fn role(&self, span: Span, name: Span, space: Spaces) -> Role {
        if self.bindings.statements.around(span).next().is_some() {
            return Role::Import;
        }
        match self.user(span).map(|(link, parent)| (parent.tag, link.part, parent.span)) {
            Some((Tag::Supertype, ..)) => Role::Inherit,
            Some((Tag::Expr(Op::Index), Part::Of, generic)) if self.is_supertype(generic) => Role::Inherit,
            Some((Tag::Expr(Op::New), Part::Type, _)) => Role::Call,
            Some((Tag::Assignment, Part::Target, _)) => Role::Write,
            Some((Tag::Definition(_), Part::Type, _)) => Role::Type,
            Some((Tag::Expr(Op::Call), Part::Of, call)) if space == Spaces::CALL && self.is_pattern(call) => Role::Read,
            _ if self.bindings.rebound.contains(&name) => Role::Write,
            _ if space == Spaces::CALL || space == Spaces::MACRO => Role::Call,
            _ if space == Spaces::TYPE || space == Spaces::TAG => Role::Type,
            _ => Role::Read,
        }
    }

    fn is_supertype(&self, span: Span) -> bool {
        self.marks.parent(span).is_some_and(|(_, parent)| parent.tag == Tag::Supertype)
    }

    pub fn is_pattern(&self, mut span: Span) -> bool {
        for _ in 0..MAX_DEPTH {
            match self.marks.parent(span) {
                Some((link, parent)) if matches!(parent.tag, Tag::Definition(_)) => return link.part == Part::Name,
                Some((_, parent)) if parent.span != span => span = parent.span,
                _ => break,
            }
        }
        false
    }

    /// What a definition binds its whole pattern to. `None` when it only declares.
    pub fn bound(&mut self, definition: &Mark<'a>) -> Option<ExprId> {
        if let Some(ty) = definition.part(Part::Type) {
            return Some(self.expr(ty));
        }
        if definition.tag == Tag::Definition(Sort::Parameter) {
            let passed = self.passed(definition);
            let Some(default) = definition.part(Part::Value).filter(|_| self.bindings.rules.dynamic) else {
                return Some(passed);
            };
            let default = self.expr(default);
            return Some(self.either(vec![passed, default]));
        }
        for (part, step) in [(Part::Elements, Step::Element), (Part::Keys, Step::Key), (Part::Entered, Step::Enter)] {
            if let Some(source) = definition.part(part) {
                let source = self.expr(source);
                return Some(self.step(source, step));
            }
        }
        let value = self.expr(definition.part(Part::Value)?);
        // Go's `var a, b = f()` has no node for its list of names.
        let Some(name) = definition.part(Part::Name).filter(|_| definition.settings.alias == Some("listed")) else {
            return Some(value);
        };
        let before = self.marks.slice(Span { end: name.start, ..definition.span }).bytes().take(usize::from(u8::MAX));
        let index = u8::try_from(before.filter(|&it| it == b',').count()).unwrap_or(u8::MAX);
        Some(self.step(value, Step::Pick(index)))
    }

    /// What a closure's parameter receives, going by where the closure stands.
    fn passed(&mut self, parameter: &Mark) -> ExprId {
        let drafts = &self.bindings.drafts;
        let Some(function) = self.bindings.function_at(parameter.span).map(|function| &drafts[function]) else {
            return UNKNOWN;
        };
        let is_it = |&other: &usize| drafts[other].mark.is_some_and(|other| other.span == parameter.span);
        let index = function.parameters.iter().take(usize::from(u8::MAX)).position(is_it);
        let Some((index, closure)) = index.zip(function.mark) else { return UNKNOWN };
        // A comment may describe a parameter that is taken apart.
        if let Some(ty) = drafts[function.parameters[index]].ty {
            return self.expr(ty);
        }
        let expected = self.expected(closure.span, false);
        self.step(expected, Step::Parameter(index as u8))
    }

    /// What `this` is in a function that is an argument, going by the type of the parameter.
    pub fn passed_receiver(&mut self, this: Span) -> ExprId {
        let owners = self.bindings.owners(this).map(|owner| &self.bindings.drafts[owner]);
        let function = owners.take_while(|it| it.name.is_empty() && it.sort.is_callable()).filter_map(|it| it.mark);
        let function = function.into_iter().find(|mark| mark.settings.site == Site::Own).map(|mark| mark.span);
        let is_argument = |&span: &Span| self.marks.parent(span).is_some_and(|(link, _)| link.part == Part::Item);
        let expected = function.filter(is_argument).map_or(UNKNOWN, |span| self.expected(span, false));
        self.step(expected, Step::Receiver)
    }

    /// For a pattern, the value that it takes apart. For an expression, the type that its place calls for.
    pub fn expected(&mut self, span: Span, is_pattern: bool) -> ExprId {
        if self.depth >= MAX_DEPTH {
            return UNKNOWN;
        }
        self.depth += 1;
        let expected =
            match self.marks.entry(span).filter(|entry| entry.part(Part::Value).is_none_or(|value| value == span)) {
                Some(shorthand) => self.key(shorthand, is_pattern),
                None => self.expected_by_parent(span, is_pattern),
            };
        self.depth -= 1;
        expected
    }

    fn expected_by_parent(&mut self, span: Span, is_pattern: bool) -> ExprId {
        let Some((Link { part, index, .. }, parent)) = self.marks.parent(span) else {
            let closure =
                self.bindings.owners(span).find(|&it| self.bindings.drafts[it].part(Part::Body) == Some(span));
            return closure.map_or(UNKNOWN, |closure| self.result_of(closure));
        };
        let step = match (parent.tag, part) {
            (Tag::Definition(_), Part::Name) => return self.bound(parent).unwrap_or(UNKNOWN),
            (Tag::Definition(_), Part::Value) => {
                return match self.marks.entry(parent.span) {
                    Some(entry) => self.key(entry, is_pattern),
                    None => {
                        let variable = parent.part(Part::Name).and_then(|name| self.bindings.by_span.get(&name));
                        let described = variable.and_then(|&it| self.bindings.drafts[it].ty);
                        self.optional(parent.part(Part::Type).or(described.filter(|_| self.bindings.rules.dynamic)))
                    }
                };
            }
            (Tag::Assignment, Part::Value) => return self.optional(parent.part(Part::Target)),
            (Tag::Assignment, Part::Target) => return self.optional(parent.part(Part::Value)),
            // In `ref a` and `a = 1`, the key is the value too.
            (Tag::Entry, _) if parent.part(Part::Value) == Some(span) => return self.key(parent, is_pattern),
            (Tag::Return, _) => {
                return self.bindings.function_at(span).map_or(UNKNOWN, |function| self.result_of(function));
            }
            (Tag::Expr(Op::Cast), Part::Of) => return self.optional(parent.part(Part::Type)),
            (Tag::Expr(Op::Apply), Part::Item) if index == 1 => {
                let takes_keys =
                    parent.part(Part::Of).is_some_and(|of| matches!(self.marks.slice(of), "Pick" | "Omit"));
                return self.optional(parent.parts(Part::Item).next().filter(|_| takes_keys));
            }
            (Tag::Expr(Op::Same | Op::Literal), Part::Of) | (Tag::Expr(Op::Either), _) => {
                return self.expected(parent.span, is_pattern);
            }
            (Tag::Expr(Op::Call), Part::Item) if is_pattern => {
                let (variant, of) = (self.callee(parent), self.expected(parent.span, true));
                return self.add(Expr::Payload { variant, of, index: index.into() });
            }
            (Tag::Expr(Op::Call | Op::New), Part::Item) => {
                let call = self.expr(parent.span);
                return self.step(call, Step::Argument(index));
            }
            (Tag::Expr(Op::Record), Part::Item) => {
                let record = self.record_type(parent, is_pattern);
                return if is_pattern { record } else { self.step(record, Step::Nth(index)) };
            }
            (Tag::Expr(Op::Tuple), Part::Item) => Step::Nth(index),
            (Tag::Expr(Op::Values), Part::Item) => Step::Pick(index),
            (Tag::Expr(Op::List), Part::Item) => Step::Element,
            _ => return UNKNOWN,
        };
        let whole = self.expected(parent.span, is_pattern);
        self.step(whole, step)
    }

    fn result_of(&mut self, function: usize) -> ExprId {
        let function = &self.bindings.drafts[function];
        match (function.ty, function.mark) {
            (Some(ty), _) => self.expr(ty),
            (None, Some(closure)) if function.name.is_empty() || self.marks.entry(closure.span).is_some() => {
                let expected = self.expected(closure.span, false);
                self.step(expected, Step::Result)
            }
            _ => UNKNOWN,
        }
    }

    fn record_type(&mut self, record: &Mark, is_pattern: bool) -> ExprId {
        match record.part(Part::Type).or(record.part(Part::Of)) {
            // What is taken apart knows the type's arguments.
            Some(ty) if is_pattern && record.part(Part::Type).is_some() => {
                let (of, ty) = (self.expected(record.span, true), self.expr(ty));
                self.add(Expr::Narrowed { of, ty })
            }
            Some(ty) => self.expr(ty),
            None => self.expected(record.span, is_pattern),
        }
    }

    /// The field or parameter that an entry's key names.
    pub fn key(&mut self, entry: &Mark, is_pattern: bool) -> ExprId {
        let Some((key, (_, parent))) = entry.part(Part::Key).zip(self.marks.parent(entry.span)) else { return UNKNOWN };
        let expr = match parent.tag {
            Tag::Expr(Op::Call | Op::New) => Expr::Keyword { callee: self.callee(parent), name: self.name_at(key) },
            Tag::Expr(Op::Record) if is_pattern => {
                Expr::Member { of: self.record_type(parent, true), name: self.name_at(key), space: Spaces::VALUE }
            }
            Tag::Expr(Op::Record) => {
                let of = self.record_type(parent, false);
                let is_value = self.bindings.rules.structural && self.marks.expr(key).is_some();
                let otherwise = if is_value { self.expr(key) } else { UNKNOWN };
                if of == UNKNOWN && otherwise == UNKNOWN && self.bindings.by_span.contains_key(&key) {
                    return UNKNOWN;
                }
                Expr::Key { of, name: self.name_at(key), otherwise }
            }
            _ => return UNKNOWN,
        };
        self.add(expr)
    }
}
