//! Tables that get their members by assignment, as Lua's modules and classes do.
//!
//! What a file writes on a table that it has made itself is a member of the variable that holds the table.

use super::MAX_DEPTH;
use super::bindings::Bindings;
use super::marks::Mark;
use crate::syntax::Kind;
use crate::syntax::model::{Flags, Sort, Spaces};
use crate::syntax::query::{Op, Part};
use crate::text::Span;

/// The field of a metatable that names a base.
const INDEX: &str = "__index";

/// A table has no region, so its names are listed under a number that no scope has.
pub(super) fn scope_of(table: usize) -> usize {
    usize::MAX - table
}

impl Bindings<'_> {
    /// Places a draft that has an owner. Declines a function whose table comes from elsewhere.
    pub(super) fn adopt(&mut self, index: usize) -> bool {
        let draft = &self.drafts[index];
        let Some(owner) = draft.owner else { return false };
        let (name, span, is_function) = (draft.name, draft.name_span, draft.sort.is_callable());
        let Some(table) = self.table_at(owner, 0) else {
            if !is_function {
                self.make_write(index);
            }
            return !is_function;
        };
        self.drafts[index].parent = table;
        if name == INDEX && !is_function {
            let base = self.drafts[index].part(Part::Value);
            self.drafts[table].supers.extend(base);
            self.make_write(index);
        } else if let Some(field) = self.field_of(table, name).filter(|_| !is_function) {
            self.make_write(index);
            if self.drafts[field].sort.is_variable() {
                self.add_source(field, span, None);
            }
        } else {
            if !is_function && self.function_at(span).is_some() {
                self.make_write(index);
                self.drafts[index].flags |= Flags::ASSIGNED;
                self.drafts[index].sources.push(span);
            }
            self.add_member(table, index);
            self.list_name(scope_of(table), index);
        }
        true
    }

    /// Turns the name of a draft into a use.
    fn make_write(&mut self, index: usize) {
        let span = self.drafts[index].name_span;
        self.drafts[index].mark = None;
        self.claimed.remove(&span);
        self.by_span.remove(&span);
        self.rebound.insert(span);
    }

    /// The table that `self` stands for, if `index` is that parameter of a function on one.
    pub(super) fn table_received(&self, index: usize, function: Option<usize>) -> Option<usize> {
        let function = &self.drafts[function.filter(|_| self.drafts[index].flags.has(Flags::RECEIVER))?];
        function.owner.filter(|_| self.rules.tables).map(|_| function.parent)
    }

    /// `setmetatable(table, base)`
    pub(super) fn give_base(&mut self, mark: &Mark) {
        if let Some(table) = mark.part(Part::Name).and_then(|table| self.holder_at(table, 0)) {
            self.drafts[table].supers.extend(mark.part(Part::Type));
        }
    }

    fn field_of(&self, table: usize, name: &str) -> Option<usize> {
        let value = self.drafts[table].part(Part::Value).or(self.drafts[table].mark.map(|mark| mark.span));
        let literal = value.filter(|value| self.by_span.contains_key(value)).map(|literal| self.scope_at(literal));
        let mut fields = std::iter::once(scope_of(table)).chain(literal).flat_map(|scope| self.in_scope(scope, name));
        fields.next().map(|&(_, field)| field)
    }

    /// The definition that takes what is assigned to the members of `span`.
    fn table_at(&self, span: Span, depth: u32) -> Option<usize> {
        let holder = self.holder_at(span, depth)?;
        let draft = &self.drafts[holder];
        // The fields that a constructor gives a new object are those of its class.
        let is_object = draft.flags.has(Flags::LOCAL) && self.function_at(span).is_some();
        let class = match draft.part(Part::Value).and_then(|value| self.marks.expr(value)) {
            Some((Op::Either, made)) if is_object => made.parts(Part::Item).nth(1),
            _ => None,
        };
        class.and_then(|class| self.table_at(class, depth + 1)).or(Some(holder))
    }

    fn holder_at(&self, span: Span, depth: u32) -> Option<usize> {
        let found = match self.marks.expr(span).filter(|_| depth < MAX_DEPTH)? {
            (Op::Name, _) => {
                let name = self.marks.slice(span);
                let in_file = || self.in_scope(0, name).iter().map(|&(_, it)| it).find(|&it| self.is_table(it));
                self.local(name, span, Spaces::VALUE).or_else(in_file)?
            }
            (Op::Member, member) => {
                let table = self.table_at(member.part(Part::Of)?, depth + 1)?;
                self.field_of(table, self.marks.slice(member.part(Part::Name)?))?
            }
            _ => return None,
        };
        let is_self = self.drafts[found].sort == Sort::Parameter && self.drafts[found].flags.has(Flags::RECEIVER);
        let found = if is_self { self.drafts[found].parent } else { found };
        (self.is_table(found) || is_self && self.drafts[found].sort == Sort::Item(Kind::Struct)).then_some(found)
    }

    /// Only a value that is made here, so that writing to someone else's object defines nothing.
    fn is_table(&self, index: usize) -> bool {
        let draft = &self.drafts[index];
        let is_shared = !draft.flags.has(Flags::LOCAL | Flags::ASSIGNED) || self.function_at(draft.name_span).is_none();
        let is_made =
            |value: Span| self.by_span.contains_key(&value) || matches!(self.marks.expr(value), Some((Op::Either, _)));
        let is_variable = matches!(draft.sort, Sort::Item(Kind::Variable | Kind::Field));
        is_variable && (is_shared || draft.part(Part::Value).is_some_and(is_made))
    }
}
