//! Puts each definition in its scope, and gives it what the rest of the text says about it.

use super::bindings::{Bindings, Draft};
use super::imports::unquoted;
use super::marks::Mark;
use super::tables;
use crate::syntax::Kind;
use crate::syntax::model::{Flags, Sort, Spaces, WILDCARD};
use crate::syntax::query::{Op, Part, Site, Tag};
use crate::syntax::rules::{Locals, Modules, Namespaces};
use crate::text::Span;

/// Later assignments to a variable add nothing to its type.
const MAX_SOURCES: usize = 6;
const MAX_LISTING_BYTES: usize = 16 << 10;

impl<'a> Bindings<'a> {
    /// The scope that receives a draft.
    fn site(&self, index: usize, mark: &Mark) -> usize {
        let draft = &self.drafts[index];
        let at = if draft.name_span.start < draft.name_span.end { draft.name_span } else { mark.span };
        let is_inside_it = |owner: usize| {
            let other = &self.drafts[owner];
            !draft.sort.is_variable()
                && other.mark.is_some_and(|other| mark.span.covers(other.span))
                && !other.sort.is_variable()
        };
        let mut around = self.scopes.around(at).filter(|(_, scope)| match scope.data {
            Some(owner) => mark.settings.site == Site::Own || !is_inside_it(owner),
            None => draft.sort.is_variable() || !mark.span.covers(scope.span),
        });
        let found = match mark.settings.site {
            Site::File | Site::Global => None,
            Site::Nearest | Site::Own | Site::Visible => around.next(),
            Site::Outer => around.nth(1),
            Site::Block => around.find(|(_, scope)| scope.data.is_none()),
            Site::Function => around.find(|(_, scope)| scope.data.is_some()),
            Site::Class => around.find(|(_, scope)| scope.data.is_some_and(|it| self.drafts[it].sort.is_container())),
        };
        found.map_or(0, |(scope, _)| scope)
    }

    pub(super) fn place(&mut self, index: usize) {
        let Some(mark) = self.drafts[index].mark else { return };
        if self.rules.tables && self.adopt(index) {
            return;
        }
        let assigned = matches!(mark.settings.site, Site::Visible | Site::Global).then(|| self.assigned_scope(index));
        let scope = assigned.flatten().unwrap_or_else(|| self.site(index, &mark));
        let (name, name_span, sort) = (self.drafts[index].name, self.drafts[index].name_span, self.drafts[index].sort);
        if sort.is_variable() && !name.is_empty() && self.rebinds(index, scope) {
            return;
        }
        let owner = self.scopes.list[scope].data;
        let mut owners = self.scopes.outwards(Some(scope)).filter_map(|(_, scope)| scope.data);
        let mut parent = owners.find(|&it| it != index && self.drafts[it].sort.is_container()).unwrap_or(0);
        drop(owners);
        if let Some(ty) = self.drafts[index].owner {
            let name = self.marks.last_name(ty).map_or("", |name| unquoted(self.marks.slice(name)));
            let block = Draft::new(name, ty, Sort::Item(Kind::Impl), None, self.rules);
            self.drafts.push(Draft { ty: Some(ty), parent, ..block });
            parent = self.drafts.len() - 1;
        }
        let listing = owner.filter(|&it| sort == Sort::Item(Kind::Variable) && self.lists_fields(it));
        parent = listing.unwrap_or(parent);
        self.drafts[index].parent = self.table_received(index, owner).unwrap_or(parent);
        let is_listed = matches!(sort, Sort::Parameter | Sort::TypeParameter);
        let is_member = !is_listed
            && !self.drafts[index].flags.has(Flags::LOCAL)
            && (listing.is_some() || owner.is_some_and(|it| it != index && self.drafts[it].sort.is_container()));
        if let Some(owner) = owner.filter(|_| is_listed) {
            self.add_parameter(owner, index);
        }
        if is_member && self.drafts[index].flags.has(Flags::POSITIONAL) && sort.is_variable() {
            self.drafts[parent].parameters.push(index);
        }
        if is_member || (name == WILDCARD && self.rules.modules != Some(Modules::Cargo)) {
            self.add_member(parent, index);
        } else {
            self.drafts[index].flags |= Flags::LOCAL;
            if !sort.is_container() {
                self.drafts[index].reach = self.reach(index, &mark, scope);
            }
        }
        // A closure's parameter may go without saying, as `it` does.
        let is_written = name_span.start < name_span.end || sort == Sort::Parameter;
        if !name.is_empty() && is_written && self.drafts[index].owner.is_none() {
            self.list_name(scope, index);
        }
    }

    /// Whether a macro of C holds nothing but declarations, for structures to take in. It then takes in the macro that
    /// it ends with.
    fn lists_fields(&mut self, index: usize) -> bool {
        let draft = &self.drafts[index];
        let is_macro = draft.sort == Sort::Item(Kind::Macro) && self.rules.modules == Some(Modules::Include);
        let Some(body) = draft.part(Part::Body).filter(|_| is_macro && draft.parameters.is_empty()) else {
            return false;
        };
        if !draft.members.is_empty() {
            return true;
        }
        let written = self.marks.slice(body).trim_end_matches(|it: char| it.is_whitespace() || it == '\\');
        if written.len() > MAX_LISTING_BYTES || written.contains('=') || !written.contains(';') {
            return false;
        }
        let last = written.trim_end_matches(|it: char| it.is_ascii_uppercase() || it == '_').len();
        let name = Span { start: body.start + last as u32, end: body.start + written.len() as u32 };
        self.drafts[index].supers.extend(self.marks.expr(name).map(|_| name));
        true
    }

    pub(super) fn list_name(&mut self, scope: usize, index: usize) {
        let known = self.names.entry(self.drafts[index].name).or_default();
        known.insert(known.partition_point(|&(other, _)| other <= scope), (scope, index));
    }

    pub(super) fn add_member(&mut self, container: usize, index: usize) {
        let in_type = !self.drafts[container].sort.eq(&Sort::Item(Kind::Module));
        let draft = &mut self.drafts[index];
        draft.sort = match draft.sort {
            Sort::Item(Kind::Function) if in_type && !draft.name.is_empty() => Sort::Item(Kind::Method),
            Sort::Item(Kind::Variable) if in_type => Sort::Item(Kind::Field),
            sort => sort,
        };
        if !draft.name.is_empty() {
            self.drafts[container].members.push(index);
        }
    }

    fn add_parameter(&mut self, owner: usize, index: usize) {
        if self.drafts[index].sort == Sort::TypeParameter {
            return self.drafts[owner].generics.push(index);
        }
        let function = &self.drafts[owner];
        let receives = self.rules.first_parameter_receives
            && function.parameters.is_empty()
            && matches!(function.sort, Sort::Item(Kind::Method | Kind::Constructor))
            && !function.flags.has(Flags::STATIC | Flags::RECEIVER);
        if receives || self.drafts[index].flags.has(Flags::RECEIVER) {
            self.drafts[index].flags |= Flags::RECEIVER;
            self.drafts[owner].flags |= Flags::RECEIVER;
            self.drafts[owner].receiver = self.drafts[index].ty;
        } else {
            self.drafts[owner].parameters.push(index);
        }
    }

    fn reach(&self, index: usize, mark: &Mark, scope: usize) -> Span {
        let (draft, scope) = (&self.drafts[index], &self.scopes.list[scope]);
        let end_of = |parts: &[Part]| parts.iter().filter_map(|&part| mark.part(part)).map(|span| span.end).max();
        let start = match (draft.sort, self.rules.locals) {
            (Sort::Parameter, _)
                if matches!(self.rules.namespaces, Namespaces::TypesApart | Namespaces::TypesEverywhere)
                    || self.rules.sealed_functions =>
            {
                Some(mark.span.end)
            }
            // Defaults and annotations do not see the parameters.
            (Sort::Parameter, _) => scope
                .data
                .and_then(|owner| self.drafts[owner].part(Part::Body))
                .map(|body| body.start)
                .or(Some(mark.span.end)),
            (Sort::Item(Kind::Variable), Locals::AfterName) => Some(draft.name_span.end),
            (Sort::Item(Kind::Variable), Locals::AfterValue | Locals::Shadowing) => {
                end_of(&[Part::Name, Part::Type, Part::Value, Part::Elements, Part::Keys])
            }
            (Sort::Item(Kind::Variable), Locals::WholeScope) if mark.tag != Tag::Definition(Sort::Parameter) => {
                scope.data.and_then(|owner| self.drafts[owner].part(Part::Body)).map(|body| body.start)
            }
            _ => None,
        };
        Span { start: start.unwrap_or(scope.span.start), end: scope.span.end }
    }

    /// Folds a draft into the variable that its scope already has by that name.
    fn rebinds(&mut self, index: usize, scope: usize) -> bool {
        let draft = &self.drafts[index];
        let (name, span) = (draft.name, draft.name_span);
        if draft.sort != Sort::Item(Kind::Variable) {
            return false;
        }
        let first = self.in_scope(scope, name).iter().rev().take(MAX_SOURCES).map(|&(_, other)| other).find(|&other| {
            let other = &self.drafts[other];
            let same_pattern = other.mark.map(|mark| mark.span) == draft.mark.map(|mark| mark.span);
            match self.rules.locals {
                Locals::Shadowing => same_pattern,
                Locals::AfterName => false,
                Locals::AfterValue if self.rules.properties => false,
                _ if other.flags.has(Flags::EXPORT_ONLY) != draft.flags.has(Flags::EXPORT_ONLY) => false,
                _ => other.sort.is_variable() && other.spaces.meets(draft.spaces),
            }
        });
        if first.is_none() && !self.outer.contains(&(scope, name)) {
            return false;
        }
        let ty = draft.ty;
        self.drafts[index].mark = None;
        self.claimed.remove(&span);
        self.by_span.remove(&span);
        self.rebound.insert(span);
        if let Some(first) = first {
            self.by_span.insert(span, first);
            self.add_source(first, span, ty);
        }
        true
    }

    pub(super) fn add_source(&mut self, variable: usize, pattern: Span, ty: Option<Span>) {
        let draft = &mut self.drafts[variable];
        draft.ty = draft.ty.or(ty);
        if draft.sources.len() < MAX_SOURCES {
            draft.sources.push(pattern);
        }
    }

    /// `self.x = …` gives the class a field, unless it has one. So does `Class.x = …` at the top of its file.
    pub(super) fn assign_attribute(&mut self, target: Span, mark: Mark<'a>) {
        let marks = self.marks;
        let Some((_, member)) = marks.expr(target) else { return };
        let Some((object, name_span)) = member.part(Part::Of).zip(member.part(Part::Name)) else { return };
        self.rebound.insert(name_span);
        let is_script = self.rules.modules == Some(Modules::Node);
        let held = mark.part(Part::Value).filter(|_| is_script).and_then(|value| self.held(value));
        let is_function = held.is_some_and(|it| self.drafts[it].sort.is_callable());
        let is_at_top = is_script && self.scope_at(target) == 0;
        let class = match marks.expr(object) {
            Some((Op::This, _)) => match self.this_at(object) {
                (_, Some(receiver)) if is_script => self.extended(receiver, true),
                _ => Some(self.container_at(object)).filter(|&it| self.drafts[it].sort.is_type()),
            },
            _ if is_at_top => self.extended(object, is_function),
            Some((Op::Name, _)) => self
                .local(marks.slice(object), object, Spaces::VALUE)
                .filter(|&local| self.drafts[local].flags.has(Flags::RECEIVER))
                .map(|local| self.drafts[local].parent)
                .filter(|&it| self.drafts[it].sort.is_type()),
            _ => None,
        };
        let Some(class) = class.filter(|_| !self.rules.tables) else { return };
        let (name, ty) = (marks.slice(name_span), mark.part(Part::Type));
        let scope = self.scope_of(class).unwrap_or(tables::scope_of(class));
        let is_member = |it: &Draft| it.spaces.meets(Spaces::VALUE) && !it.flags.has(Flags::LOCAL);
        match self.in_scope(scope, name).iter().find(|&&(_, it)| is_member(&self.drafts[it])) {
            Some(&(_, field)) if self.drafts[field].sort.is_variable() => self.add_source(field, target, ty),
            Some(_) => {}
            None => {
                let index = self.drafts.len();
                // A function at the top of a file belongs in its outline.
                let draft = if is_function && is_at_top {
                    self.claimed.insert(name_span);
                    let draft = Draft::new(name, name_span, Sort::Item(Kind::Field), Some(mark), self.rules);
                    Draft { owner: marks.last_name(object), ..draft }
                } else {
                    let draft = Draft::new(name, name_span, Sort::Item(Kind::Field), None, self.rules);
                    Draft { flags: Flags::ASSIGNED, sources: vec![target], ..draft }
                };
                self.drafts.push(Draft { parent: class, ty, reach: mark.span, ..draft });
                self.drafts[class].members.push(index);
                self.list_name(scope, index);
            }
        }
    }

    /// Gives supertypes, bounds and returned values to the definitions that they belong to.
    pub(super) fn attach(&mut self, mark: &Mark<'a>) {
        match mark.tag {
            Tag::Supertype if !mark.is_in_definition() => {
                // An embedded type without a name is a container itself.
                let is_around = |&it: &usize| self.drafts[it].sort.is_container() && self.drafts[it].reach != mark.span;
                let class = self.owners(mark.span).find(is_around).unwrap_or(0);
                let supers = &mut self.drafts[class].supers;
                let is_first = self.marks.flags_at(mark.span.start).has(Flags::MIXIN);
                supers.insert(if is_first { 0 } else { supers.len() }, mark.span);
            }
            Tag::Bound if self.rules.tables => self.give_base(mark),
            Tag::Bound => {
                let name =
                    mark.part(Part::Name).and_then(|name| self.local(self.marks.slice(name), name, Spaces::TYPE));
                if let Some(parameter) = name {
                    self.drafts[parameter].supers.extend(mark.parts(Part::Type));
                }
            }
            Tag::Return => {
                if let Some(function) = self.function_at(mark.span) {
                    self.add_source(function, mark.span, None);
                }
            }
            _ => {}
        }
    }
}
