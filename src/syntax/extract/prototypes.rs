//! JavaScript's objects and functions that get their members by assignment, at the top of their file or through `this`.

use super::MAX_DEPTH;
use super::bindings::Bindings;
use super::marks::Mark;
use crate::syntax::Kind;
use crate::syntax::model::Sort;
use crate::syntax::query::{Op, Part, Site};
use crate::syntax::rules::Modules;
use crate::text::Span;

impl<'a> Bindings<'a> {
    /// Says what `this` is in a capitalised function, and in one that is assigned to a member.
    pub(super) fn give_receivers(&mut self, attributes: &[(Span, Mark<'a>)]) {
        if self.rules.modules != Some(Modules::Node) {
            return;
        }
        let mut receivers = Vec::new();
        for (index, draft) in self.drafts.iter().enumerate() {
            if draft.sort == Sort::Item(Kind::Function) && draft.name.starts_with(char::is_uppercase) {
                receivers.push((index, draft.name_span));
            }
            receivers.extend(draft.part(Part::Value).and_then(|value| self.held(value)).zip(draft.owner));
        }
        for (target, mark) in attributes {
            let function = mark.part(Part::Value).and_then(|value| self.held(value));
            let object = self.marks.expr(*target).and_then(|(_, member)| member.part(Part::Of));
            let is_own = |it: &usize| self.drafts[*it].mark.is_some_and(|mark| mark.settings.site == Site::Own);
            receivers.extend(function.filter(is_own).zip(object.filter(|&it| self.marks.last_name(it).is_some())));
        }
        for (function, receiver) in receivers {
            self.drafts[function].receiver.get_or_insert(receiver);
        }
    }

    /// The function, class or literal that `value` is, through a chain of assignments.
    pub(super) fn held(&self, mut value: Span) -> Option<usize> {
        for _ in 0..MAX_DEPTH {
            if let Some(&draft) = self.by_span.get(&value) {
                return Some(draft).filter(|&it| !self.drafts[it].sort.is_variable());
            }
            value = self.marks.expr(value).filter(|(op, _)| *op == Op::Same)?.1.part(Part::Of)?;
        }
        None
    }

    /// What takes the member that is assigned to `object`. Only a value that the file has made does, so that writing
    /// to someone else's object defines nothing.
    pub(super) fn extended(&self, object: Span, is_function: bool) -> Option<usize> {
        let name = self.marks.last_name(object).filter(|name| name.start == object.start)?;
        let defined = self.in_file(name)?;
        let draft = &self.drafts[defined];
        match (draft.sort, draft.part(Part::Value)) {
            (Sort::Item(Kind::Class | Kind::Function), _) => Some(defined),
            (Sort::Item(Kind::Variable), Some(value)) if draft.ty.is_none() => {
                let is_derived = self.marks.slice(value).starts_with("Object.create(");
                self.held(value).or((is_function && is_derived).then_some(defined))
            }
            _ => None,
        }
    }
}
