//! Scopes, the definitions in each, and which local a name means.

use rustc_hash::{FxHashMap, FxHashSet};

use super::imports::ImportSite;
use super::marks::{Mark, Marks};
use super::scopes::Regions;
use super::{MAX_DEPTH, conditions};
use crate::syntax::model::{Flags, Sort, Spaces};
use crate::syntax::query::{Op, Part, Site, Tag};
use crate::syntax::rules::{Locals, Namespaces, Rules};
use crate::syntax::{Kind, SymbolId};
use crate::text::Span;

/// Later assignments to a variable add nothing to its type.
const MAX_SOURCES: usize = 6;

/// A definition before it has its place in the model.
pub struct Draft<'a> {
    pub name: &'a str,
    pub name_span: Span,
    pub sort: Sort,
    pub spaces: Spaces,
    pub flags: Flags,
    /// `None` for the file, and for the `impl` that stands around a method with an owner.
    pub mark: Option<Mark<'a>>,
    /// The nearest container.
    pub parent: usize,
    /// Where a local can be seen; the extent of anything else.
    pub reach: Span,
    pub ty: Option<Span>,
    /// The patterns that bind a variable, or the values that a function returns.
    pub sources: Vec<Span>,
    pub members: Vec<usize>,
    pub parameters: Vec<usize>,
    pub generics: Vec<usize>,
    pub supers: Vec<Span>,
    pub symbol: Option<SymbolId>,
    /// The declared type of the object that a function is called on.
    pub receiver: Option<Span>,
}

pub struct Bindings<'a> {
    pub marks: &'a Marks<'a>,
    pub rules: &'a Rules,
    /// The first is the file.
    pub drafts: Vec<Draft<'a>>,
    /// Each with the definition that opens it, if any.
    pub scopes: Regions<Option<usize>>,
    /// The regions in which names continue a path, each with that path.
    pub prefixes: Regions<Span>,
    /// The regions in which a name has a narrower type: the name and the type.
    pub narrowings: Regions<(Span, Span)>,
    pub imports: Vec<ImportSite<'a>>,
    pub statements: Regions<()>,
    /// Conditional code, with the flags of what it defines.
    pub conditions: Regions<Flags>,
    /// The arguments of macros that hold definitions, each with the name of the macro.
    pub gates: Regions<Span>,
    /// By the span of the name, and of the whole node for a definition that opens a scope.
    pub by_span: FxHashMap<Span, usize>,
    /// Names that bind a variable again.
    pub rebound: FxHashSet<Span>,
    /// Spans that look like uses of a name and are none.
    pub claimed: FxHashSet<Span>,
    /// For each name, its definitions as (scope, draft), sorted.
    names: FxHashMap<&'a str, Vec<(usize, usize)>>,
    outer: FxHashSet<(usize, &'a str)>,
}

impl<'a> Draft<'a> {
    pub fn new(name: &'a str, name_span: Span, sort: Sort, mark: Option<Mark<'a>>, rules: &Rules) -> Draft<'a> {
        Draft {
            name,
            name_span,
            sort,
            spaces: mark.and_then(|mark| mark.settings.spaces).unwrap_or(rules.spaces(sort)),
            flags: Flags::default(),
            mark,
            parent: 0,
            reach: mark.map_or(name_span, |mark| mark.span),
            ty: None,
            sources: Vec::new(),
            members: Vec::new(),
            parameters: Vec::new(),
            generics: Vec::new(),
            supers: Vec::new(),
            symbol: None,
            receiver: None,
        }
    }

    pub fn part(&self, part: Part) -> Option<Span> {
        self.mark?.part(part)
    }
}

/// One name that a definition's pattern binds.
struct Leaf {
    span: Span,
    /// Reached through wrappers alone, so the declared type is its own.
    is_whole: bool,
    is_function: bool,
    is_member: bool,
}

impl<'a> Bindings<'a> {
    pub fn new(marks: &'a Marks<'a>, rules: &'a Rules) -> Bindings<'a> {
        let everything = Span { start: 0, end: u32::MAX };
        let file =
            Draft { reach: everything, ..Draft::new("", Span::default(), Sort::Item(Kind::Module), None, rules) };
        let tagged = |tag: Tag| marks.all.iter().filter(move |mark| mark.tag == tag);
        let mut bindings = Bindings {
            marks,
            rules,
            drafts: vec![file],
            scopes: Regions::new(Vec::new()),
            prefixes: Regions::new(
                tagged(Tag::Qualified).filter_map(|mark| mark.part(Part::Body).zip(mark.part(Part::Of))).collect(),
            ),
            narrowings: Regions::new(
                tagged(Tag::Narrow)
                    .filter_map(|it| Some((it.span, it.part(Part::Name).zip(it.part(Part::Type))?)))
                    .collect(),
            ),
            imports: Vec::new(),
            statements: Regions::new(Vec::new()),
            conditions: Regions::new(
                marks
                    .all
                    .iter()
                    .filter_map(|mark| Some((conditions::extent(mark), conditions::flags(marks, mark)?)))
                    .collect(),
            ),
            gates: Regions::new(
                tagged(Tag::Gate).filter_map(|mark| Some((mark.span, mark.part(Part::Name)?))).collect(),
            ),
            by_span: FxHashMap::default(),
            rebound: FxHashSet::default(),
            claimed: FxHashSet::default(),
            names: FxHashMap::default(),
            outer: FxHashSet::default(),
        };
        bindings.collect_imports();
        let mut scopes = vec![(everything, Some(0))];
        let mut attributes = Vec::new();
        for mark in &marks.all {
            match mark.tag {
                Tag::Definition(sort) if !sort.is_variable() && marks.is_ignored(mark.span) => {}
                Tag::Scope if marks.is_ignored(mark.span) => {}
                Tag::Scope => scopes.push((mark.span, None)),
                Tag::Definition(sort) => bindings.draft(mark, sort, &mut scopes, &mut attributes),
                Tag::Package => {
                    bindings.drafts[0].name = marks.slice(mark.span);
                    bindings.drafts[0].flags = bindings.conditional_flags(mark.span);
                }
                _ => {}
            }
        }
        bindings.scopes = Regions::new(scopes);
        for mark in tagged(Tag::Outer) {
            bindings.outer.insert((bindings.scope_at(mark.span), marks.slice(mark.span)));
        }
        let mut order: Vec<usize> = (1..bindings.drafts.len()).collect();
        order.sort_by_key(|&draft| bindings.drafts[draft].mark.map(|mark| mark.span.start));
        order.into_iter().for_each(|draft| bindings.place(draft));
        attributes.into_iter().for_each(|(span, mark)| bindings.assign_attribute(span, mark));
        marks.all.iter().for_each(|mark| bindings.attach(mark));
        bindings
    }

    fn draft(
        &mut self,
        mark: &Mark<'a>,
        sort: Sort,
        scopes: &mut Vec<(Span, Option<usize>)>,
        attributes: &mut Vec<(Span, Mark<'a>)>,
    ) {
        let (marks, mut leaves) = (self.marks, Vec::new());
        let (pattern, ty) = (mark.part(Part::Name), mark.part(Part::Type));
        let start = Span { start: mark.span.start, end: mark.span.start };
        let whole = |span| Leaf { span, is_whole: true, is_function: false, is_member: false };
        match pattern {
            Some(pattern) => self.leaves(whole(pattern), 0, &mut leaves),
            // An `impl` and an embedded field go by the name of their type.
            None if matches!(sort, Sort::Item(Kind::Impl | Kind::Field)) && mark.settings.name.is_none() => {
                leaves.extend(ty.map(|ty| whole(marks.last_name(ty).unwrap_or(ty))));
            }
            None => leaves.push(whole(start)),
        }
        // A parameter that is taken apart still holds one place among the parameters.
        if sort == Sort::Parameter && !leaves.first().is_some_and(|leaf| leaf.is_whole) {
            leaves.insert(0, whole(start));
        }
        for leaf in leaves {
            if leaf.is_member {
                attributes.push((leaf.span, *mark));
                continue;
            }
            let is_local = sort == Sort::Item(Kind::Variable) || (sort == Sort::Parameter && !leaf.is_whole);
            if self.claimed.contains(&leaf.span) && !self.by_span.contains_key(&leaf.span)
                || is_local && self.is_constant_pattern(leaf.span)
            {
                continue;
            }
            let is_function = leaf.is_function && sort == Sort::Item(Kind::Variable);
            let sort = match sort {
                _ if is_function => Sort::Item(Kind::Function),
                Sort::Parameter if !leaf.is_whole => Sort::Item(Kind::Variable),
                _ => sort,
            };
            let opens_scope = sort.is_callable() || sort.is_container() || sort.is_type();
            let is_named = leaf.span != start;
            let key = if is_named { leaf.span } else { mark.span };
            let is_unique = if is_named { pattern.is_some() && mark.settings.site != Site::Class } else { opens_scope };
            if is_unique && self.by_span.contains_key(&key) {
                continue;
            }
            let name = mark.settings.name.unwrap_or(marks.slice(leaf.span).trim_matches(['"', '\'']));
            let mut draft = Draft::new(name, leaf.span, sort, Some(*mark), self.rules);
            draft.flags = marks.unwrapped(mark.span).1;
            if is_function {
                draft.flags |= Flags::DECLARATION;
            }
            draft.ty = ty.filter(|_| leaf.is_whole);
            draft.supers = mark.tagged(Tag::Supertype).collect();
            if sort.is_variable() && !leaf.is_whole {
                draft.sources.push(leaf.span);
            }
            let index = self.drafts.len();
            if is_named && pattern.is_some() {
                self.by_span.entry(leaf.span).or_insert(index);
                // A shorthand both defines a field and reads a variable.
                if mark.part(Part::Value) != Some(leaf.span) {
                    self.claimed.insert(leaf.span);
                }
            }
            if opens_scope {
                self.by_span.entry(mark.span).or_insert(index);
                scopes.push((mark.span, Some(index)));
            }
            self.drafts.push(draft);
        }
    }

    fn leaves(&self, at: Leaf, depth: u32, found: &mut Vec<Leaf>) {
        if depth > MAX_DEPTH || at.span.start == at.span.end {
            return;
        }
        let marks = self.marks;
        let inner = |span| Leaf { span, is_whole: false, is_function: false, is_member: false };
        if let Some(value) = marks.entry(at.span).and_then(|entry| entry.part(Part::Value))
            && value != at.span
            && depth > 0
        {
            return self.leaves(inner(value), depth + 1, found);
        }
        match marks.expr(at.span) {
            Some((op @ (Op::Same | Op::FunctionName), mark)) => {
                let is_function = at.is_function || op == Op::FunctionName;
                if let Some(span) = mark.part(Part::Of) {
                    self.leaves(Leaf { span, is_function, ..at }, depth + 1, found);
                }
            }
            Some((Op::Tuple | Op::Values | Op::List | Op::Either | Op::Call | Op::Record, mark)) => {
                mark.parts(Part::Item).for_each(|item| self.leaves(inner(item), depth + 1, found));
            }
            Some((Op::Member, _)) => found.push(Leaf { is_member: true, ..at }),
            Some((Op::Name | Op::TagName, _)) => found.push(at),
            // Reached through wrappers alone, any single token is a name.
            Some((Op::TypeName | Op::Literal, _)) | None if at.is_whole => {
                let is_token = !marks.slice(at.span).contains(|c: char| c.is_whitespace() || "(){}=:".contains(c));
                found.extend(is_token.then_some(at));
            }
            _ => {}
        }
    }

    /// In a pattern of a language with shadowing, a capitalised name or a literal is something to compare with.
    fn is_constant_pattern(&self, name: Span) -> bool {
        self.rules.locals == Locals::Shadowing
            && !self.marks.slice(name).starts_with(|c: char| c.is_lowercase() || c == '_')
    }

    pub fn conditional_flags(&self, span: Span) -> Flags {
        self.conditions.around(span).fold(Flags::default(), |flags, (_, region)| flags | region.data)
    }

    pub fn scope_at(&self, span: Span) -> usize {
        self.scopes.around(span).next().map_or(0, |(index, _)| index)
    }

    /// The definitions whose scopes cover `span`, innermost first.
    pub fn owners(&self, span: Span) -> impl Iterator<Item = usize> {
        self.scopes.around(span).filter_map(|(_, scope)| scope.data)
    }

    pub fn container_at(&self, span: Span) -> usize {
        self.owners(span).find(|&owner| self.drafts[owner].sort.is_container()).unwrap_or(0)
    }

    /// What `this` belongs to. An object literal has it only in its own methods, and a function may declare it.
    pub fn this_at(&self, span: Span) -> (usize, Option<Span>) {
        let (mut method, mut declared) = (false, None);
        for owner in self.owners(span) {
            let draft = &self.drafts[owner];
            if draft.sort.is_container() && (method || !draft.name.is_empty() || draft.sort != Sort::Item(Kind::Struct))
            {
                return (owner, declared);
            }
            if !method && draft.sort.is_callable() {
                declared = draft.receiver.filter(|ty| !ty.covers(span));
                method = !draft.name.is_empty() || draft.mark.is_some_and(|mark| mark.settings.site == Site::Own);
            }
        }
        (0, declared)
    }

    pub fn function_at(&self, span: Span) -> Option<usize> {
        self.owners(span).next().filter(|&owner| self.drafts[owner].sort.is_callable())
    }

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
            Site::File => None,
            Site::Nearest | Site::Own => around.next(),
            Site::Function => around.find(|(_, scope)| scope.data.is_some()),
            Site::Class => around.find(|(_, scope)| scope.data.is_some_and(|it| self.drafts[it].sort.is_container())),
        };
        found.map_or(0, |(scope, _)| scope)
    }

    fn place(&mut self, index: usize) {
        let Some(mark) = self.drafts[index].mark else { return };
        let scope = self.site(index, &mark);
        let (name, name_span, sort) = (self.drafts[index].name, self.drafts[index].name_span, self.drafts[index].sort);
        if sort.is_variable() && !name.is_empty() && self.rebinds(index, scope) {
            return;
        }
        let owner = self.scopes.list[scope].data;
        let mut owners = self.scopes.outwards(Some(scope)).filter_map(|(_, scope)| scope.data);
        let mut parent = owners.find(|&it| it != index && self.drafts[it].sort.is_container()).unwrap_or(0);
        drop(owners);
        if let Some(ty) = mark.part(Part::Owner) {
            let name = self.marks.last_name(ty).map_or("", |name| self.marks.slice(name));
            let block = Draft::new(name, ty, Sort::Item(Kind::Impl), None, self.rules);
            self.drafts.push(Draft { ty: Some(ty), parent, ..block });
            parent = self.drafts.len() - 1;
        }
        self.drafts[index].parent = parent;
        let is_listed = matches!(sort, Sort::Parameter | Sort::TypeParameter);
        let is_member = !is_listed && owner.is_some_and(|it| it != index && self.drafts[it].sort.is_container());
        if let Some(owner) = owner.filter(|_| is_listed) {
            self.add_parameter(owner, index);
        }
        if is_member || name == crate::syntax::model::WILDCARD {
            self.add_member(parent, index);
        } else {
            self.drafts[index].flags |= Flags::LOCAL;
            if !sort.is_container() {
                self.drafts[index].reach = self.reach(index, &mark, scope);
            }
        }
        if !name.is_empty() && name_span.start < name_span.end && mark.part(Part::Owner).is_none() {
            let known = self.names.entry(name).or_default();
            known.insert(known.partition_point(|&(other, _)| other <= scope), (scope, index));
        }
    }

    fn add_member(&mut self, container: usize, index: usize) {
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
            (Sort::Parameter, _) if self.rules.namespaces == Namespaces::TypesApart => Some(mark.span.end),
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
        let first = self.in_scope(scope, name).iter().rev().map(|&(_, other)| other).find(|&other| {
            let other = &self.drafts[other];
            let same_pattern = other.mark.map(|mark| mark.span) == draft.mark.map(|mark| mark.span);
            match self.rules.locals {
                Locals::Shadowing => same_pattern,
                Locals::AfterName => false,
                _ => other.sort.is_variable(),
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

    fn add_source(&mut self, variable: usize, pattern: Span, ty: Option<Span>) {
        let draft = &mut self.drafts[variable];
        draft.ty = draft.ty.or(ty);
        if draft.sources.len() < MAX_SOURCES {
            draft.sources.push(pattern);
        }
    }

    /// `self.x = …` gives the class a field, unless it has one.
    fn assign_attribute(&mut self, target: Span, mark: Mark<'a>) {
        let marks = self.marks;
        let Some((_, member)) = marks.expr(target) else { return };
        let Some((object, name_span)) = member.part(Part::Of).zip(member.part(Part::Name)) else { return };
        self.rebound.insert(name_span);
        let class = match marks.expr(object) {
            Some((Op::This, _)) => Some(self.container_at(object)),
            Some((Op::Name, _)) => self
                .local(marks.slice(object), object, Spaces::VALUE)
                .filter(|&local| self.drafts[local].flags.has(Flags::RECEIVER))
                .map(|local| self.drafts[local].parent),
            _ => None,
        };
        let Some(class) = class.filter(|&class| self.drafts[class].sort.is_type()) else { return };
        let name = marks.slice(name_span);
        let Some((scope, _)) = self.scopes.around(target).find(|(_, scope)| scope.data == Some(class)) else { return };
        let ty = mark.part(Part::Type);
        match self.in_scope(scope, name).first() {
            Some(&(_, field)) if self.drafts[field].sort.is_variable() => self.add_source(field, target, ty),
            Some(_) => {}
            None => {
                let (index, draft) =
                    (self.drafts.len(), Draft::new(name, name_span, Sort::Item(Kind::Field), None, self.rules));
                self.drafts.push(Draft { flags: Flags::ASSIGNED, parent: class, ty, sources: vec![target], ..draft });
                self.drafts[class].members.push(index);

                let known = self.names.entry(name).or_default();
                known.insert(known.partition_point(|&(other, _)| other <= scope), (scope, index));
            }
        }
    }

    /// Gives supertypes, bounds and returned values to the definitions that they belong to.
    fn attach(&mut self, mark: &Mark<'a>) {
        match mark.tag {
            Tag::Supertype if !mark.is_in_definition() => {
                // An embedded type without a name is a container itself.
                let is_around = |&it: &usize| self.drafts[it].sort.is_container() && self.drafts[it].reach != mark.span;
                let class = self.owners(mark.span).find(is_around).unwrap_or(0);
                self.drafts[class].supers.push(mark.span);
            }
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

    fn in_scope(&self, scope: usize, name: &str) -> &[(usize, usize)] {
        within(self.names.get(name).map_or(&[], Vec::as_slice), scope)
    }

    /// The local, parameter or type parameter that `name` means at `at`. Members are left to the resolver.
    pub fn local(&self, name: &str, at: Span, space: Spaces) -> Option<usize> {
        let known = self.names.get(name)?;
        let mut in_function = false;
        for (scope, region) in self.scopes.around(at) {
            let here = within(known, scope);
            let started = match here.len() {
                0..8 => here.len(),
                _ => here.partition_point(|&(_, index)| self.drafts[index].name_span.start <= at.start).max(1),
            };
            for &(_, index) in here[..started].iter().rev() {
                let draft = &self.drafts[index];
                let is_seen = draft.sort.is_container() || draft.reach.start <= at.start;
                if draft.spaces.meets(space) && draft.flags.has(Flags::LOCAL) && is_seen {
                    return Some(index);
                }
                if draft.spaces.meets(space) && !draft.flags.has(Flags::LOCAL) && self.rules.implicit_members {
                    return None;
                }
            }
            let owner = region.data.map(|owner| self.drafts[owner].sort);
            if owner == Some(Sort::Item(Kind::Module)) {
                return None;
            }
            // Directly in the body of a class, its members come before the locals around it.
            if !in_function
                && self.rules.first_parameter_receives
                && owner.is_some_and(Sort::is_container)
                && !here.is_empty()
            {
                return None;
            }
            in_function |= owner.is_some_and(Sort::is_callable);
        }
        None
    }
}

fn within(known: &[(usize, usize)], scope: usize) -> &[(usize, usize)] {
    &known[known.partition_point(|&(other, _)| other < scope)..known.partition_point(|&(other, _)| other <= scope)]
}
