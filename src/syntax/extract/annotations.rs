//! Gives the types that doc comments state to the definitions that they describe.

use rustc_hash::FxHashMap;

use super::bindings::Bindings;
use super::marks::Mark;
use crate::syntax::Kind;
use crate::syntax::model::{Flags, Sort, Spaces};
use crate::syntax::query::{Describes, Op, Part, Tag};
use crate::text::Span;

/// What starts at an offset.
#[derive(Clone, Copy, Default)]
struct Start {
    definition: Option<usize>,
    /// The function or class that is defined or assigned there.
    holder: Option<usize>,
}

impl Bindings<'_> {
    pub(super) fn annotate(&mut self) {
        let marks = self.marks;
        let described = |mark: &Mark| if let Tag::Annotation(what) = mark.tag { Some(what) } else { None };
        let mut annotations = marks.all.iter().filter_map(|mark| Some((described(mark)?, mark))).peekable();
        if annotations.peek().is_none() {
            return;
        }
        let (starts, mut comment, mut position) = (self.starts(), Span::default(), 0);
        for (what, annotation) in annotations {
            if comment != annotation.span {
                (comment, position) = (annotation.span, 0);
            }
            let after = marks.text.get(comment.end as usize..).unwrap_or_default().trim_start();
            let offset = (marks.text.len() - after.len()) as u32;
            let Start { definition, holder } = starts.get(&offset).copied().unwrap_or_default();
            let (name, ty) = (annotation.part(Part::Name), annotation.part(Part::Type));
            match (what, holder, name, ty) {
                (Describes::Next, _, _, Some(ty)) => self.describe_next(name, definition, ty),
                (Describes::Value, _, _, Some(ty)) => match definition {
                    Some(variable) if self.drafts[variable].sort.is_variable() => self.describe(variable, ty),
                    None if after.starts_with('(') => drop(self.casts.insert(offset, ty)),
                    _ => {}
                },
                (Describes::Parameter, Some(function), Some(name), _) => {
                    self.describe_parameter(function, name, position, ty);
                    position += 1;
                }
                (Describes::Part, Some(function), Some(name), _) => self.describe_parameter(function, name, 0, None),
                (Describes::Result, Some(function), _, Some(ty)) if self.drafts[function].sort.is_callable() => {
                    self.describe(function, ty);
                }
                (Describes::Base, Some(class), _, Some(ty)) => self.drafts[class].supers.push(ty),
                (Describes::Generic, Some(holder), Some(name), _) => {
                    if let Some((&generic, scope)) = self.by_span.get(&name).zip(self.scope_of(holder)) {
                        self.drafts[holder].generics.push(generic);
                        self.list_name(scope, generic);
                    }
                }
                _ => {}
            }
        }
    }

    fn starts(&self) -> FxHashMap<u32, Start> {
        let (marks, mut starts) = (self.marks, FxHashMap::<u32, Start>::default());
        let holds_code = |draft: &usize| {
            let sort = self.drafts[*draft].sort;
            sort.is_callable() || sort == Sort::Item(Kind::Class)
        };
        for (index, draft) in self.drafts.iter().enumerate() {
            let assigned = draft.flags.has(Flags::ASSIGNED).then_some(draft.reach);
            let Some(span) = draft.mark.map(|mark| marks.unwrapped(mark.span).0).or(assigned) else { continue };
            let start = starts.entry(span.start).or_default();
            start.definition = Some(index).filter(|_| !draft.sort.is_container()).or(start.definition);
            start.holder = start.holder.or(Some(index).filter(holds_code));
        }
        for mark in marks.all.iter().filter(|it| matches!(it.tag, Tag::Definition(_) | Tag::Assignment | Tag::Import)) {
            let value = mark.part(Part::Value).or(mark.part(Part::Path));
            if let Some(held) = value.and_then(|value| self.by_span.get(&value).copied()).filter(holds_code) {
                starts.entry(marks.unwrapped(mark.span).0.start).or_default().holder.get_or_insert(held);
            }
        }
        starts
    }

    fn describe_next(&mut self, name: Option<Span>, next: Option<usize>, ty: Span) {
        let Some(described) = name.map_or(next, |name| self.called(name, next)) else { return };
        self.describe(described, ty);
        // A parameter may declare a field.
        let draft = &self.drafts[described];
        if draft.sort == Sort::Parameter {
            let members = self.drafts[draft.parent].members.iter().copied();
            if let Some(field) = members.into_iter().find(|&it| self.drafts[it].name_span == draft.name_span) {
                self.describe(field, ty);
            }
        }
    }

    /// One that is taken apart has no name, and goes by its position.
    fn describe_parameter(&mut self, function: usize, name: Span, position: usize, ty: Option<Span>) {
        let parameters = &self.drafts[function].parameters;
        let is_named = |it: &usize| self.drafts[*it].name == self.marks.slice(name);
        let named = parameters.iter().take(usize::from(u8::MAX)).copied().find(is_named);
        let nameless = parameters.get(position).copied().filter(|&it| self.drafts[it].name.is_empty());
        self.documented.extend(named.map(|parameter| (name, parameter)));
        if let Some((parameter, ty)) = named.or(nameless).zip(ty) {
            self.describe(parameter, ty);
        }
    }

    /// What a tag means by `name`: the definition after the comment, one of its parameters, or a local.
    fn called(&mut self, name: Span, next: Option<usize>) -> Option<usize> {
        let text = self.marks.slice(name);
        let near = next.into_iter().flat_map(|next| self.drafts[next].parameters.iter().copied().chain([next]));
        let near = near.into_iter().find(|&it| self.drafts[it].name == text && self.drafts[it].sort.is_variable());
        let found = near.or_else(|| self.local(text, name, Spaces::VALUE))?;
        self.documented.push((name, found));
        Some(found)
    }

    /// A declared class stands, but a comment can say what an `array` holds.
    fn describe(&mut self, draft: usize, ty: Span) {
        let marks = self.marks;
        let is_plain = |span: Span| match marks.expr(span) {
            Some((Op::Same | Op::Either, union)) => {
                union.parts(Part::Of).chain(union.parts(Part::Item)).all(|it| marks.last_name(it).is_none())
            }
            other => other.is_none_or(|(op, _)| op == Op::Literal),
        };
        if self.drafts[draft].ty.is_none_or(is_plain) {
            self.drafts[draft].ty = Some(ty);
        }
    }
}
