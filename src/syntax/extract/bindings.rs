//! Scopes, the definitions in each, and which local a name means.

use rustc_hash::{FxHashMap, FxHashSet};

use super::imports::{ImportSite, unquoted};
use super::marks::{Mark, Marks};
use super::narrowing::{self, Narrowing};
use super::scopes::Regions;
use super::{MAX_DEPTH, conditions, expansions};
use crate::syntax::model::{Flags, Sort, Spaces, WILDCARD};
use crate::syntax::query::{Op, Part, Site, Tag};
use crate::syntax::rules::{Locals, Modules, Rules};
use crate::syntax::{Kind, SymbolId};
use crate::text::Span;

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
    /// The type that it is a member of, though it is written outside it.
    pub owner: Option<Span>,
    /// Its declarator makes it an array of its type.
    pub is_array: bool,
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
    pub narrowings: Regions<Narrowing<'a>>,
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
    pub names: FxHashMap<&'a str, Vec<(usize, usize)>>,
    /// Names that a scope declares to be those of an outer one.
    pub outer: FxHashSet<(usize, &'a str)>,
    /// The variables that doc comments name, each with its draft.
    pub documented: Vec<(Span, usize)>,
    /// The types that comments give to expressions in parentheses, by where those start.
    pub casts: FxHashMap<u32, Span>,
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
            receiver: mark.and_then(|mark| mark.part(Part::Receiver)),
            owner: mark.and_then(|mark| mark.part(Part::Owner)),
            is_array: false,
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
    is_array: bool,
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
            narrowings: narrowing::regions(marks),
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
            documented: Vec::new(),
            casts: FxHashMap::default(),
        };
        bindings.collect_imports();
        let mut scopes = vec![(everything, Some(0))];
        let (mut attributes, mut package, mut expanding) = (Vec::new(), None, None);
        for mark in &marks.all {
            match mark.tag {
                Tag::Definition(sort) if !sort.is_variable() && marks.is_ignored(mark.span) => {}
                Tag::Scope if marks.is_ignored(mark.span) => {}
                Tag::Scope => scopes.push((mark.span, None)),
                Tag::Definition(sort) => bindings.draft(mark, sort, &mut scopes, &mut attributes),
                Tag::Expansion => {
                    let kinds = expanding.get_or_insert_with(|| expansions::kinds(marks));
                    if let Some(&kind) = mark.part(Part::Path).and_then(|name| kinds.get(marks.slice(name))) {
                        bindings.draft(mark, Sort::Item(kind), &mut scopes, &mut attributes);
                    }
                }
                Tag::Package => {
                    // A later clause continues the first, as in Scala.
                    let start =
                        if rules.nested_namespaces { *package.get_or_insert(mark.span.start) } else { mark.span.start };
                    bindings.drafts[0].name = marks.slice(Span { start, ..mark.span });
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
        bindings.give_receivers(&attributes);
        attributes.into_iter().for_each(|(span, mark)| bindings.assign_attribute(span, mark));
        marks.all.iter().for_each(|mark| bindings.attach(mark));
        bindings.annotate();
        bindings.imply_generics();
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
        let whole = |span| Leaf { span, is_whole: true, is_function: false, is_member: false, is_array: false };
        match pattern {
            Some(pattern) => self.leaves(whole(pattern), 0, &mut leaves),
            // An `impl` and an embedded field go by the name of their type.
            None if matches!(sort, Sort::Item(Kind::Impl | Kind::Field)) && mark.settings.name.is_none() => {
                // What error recovery makes of a macro's `impl $name` can take any text for the type.
                let unnamed = |ty: Span| Some(ty).filter(|&ty| !marks.slice(ty).contains(['{', '\n']));
                leaves.extend(ty.and_then(|ty| marks.last_name(ty).or_else(|| unnamed(ty))).map(whole));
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
                || is_local && self.is_constant_pattern(&leaf)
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
            let name = mark.settings.name.unwrap_or(unquoted(marks.slice(leaf.span)));
            let mut draft = Draft::new(name, leaf.span, sort, Some(*mark), self.rules);
            draft.flags = marks.unwrapped(mark.span).1;
            if is_function {
                draft.flags |= Flags::DECLARATION;
            }
            draft.ty = ty.filter(|_| leaf.is_whole);
            draft.is_array = leaf.is_array;
            // `void A::f() {}`
            let prefix = self.prefixes.around(leaf.span).next().filter(|(_, prefix)| prefix.span == leaf.span);
            draft.owner = draft.owner.or(prefix.map(|(_, prefix)| prefix.data));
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
                let extent = if draft.flags.has(Flags::TEMPLATE) { marks.unwrapped(mark.span).0 } else { mark.span };
                scopes.push((extent, Some(index)));
            }
            self.drafts.push(draft);
        }
    }

    fn leaves(&self, at: Leaf, depth: u32, found: &mut Vec<Leaf>) {
        if depth > MAX_DEPTH || at.span.start == at.span.end {
            return;
        }
        let marks = self.marks;
        let inner = |span| Leaf { span, is_whole: false, is_function: false, is_member: false, is_array: false };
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
            Some((Op::Index, mark)) if !self.rules.protocols.arrow.is_empty() => {
                if let Some(span) = mark.part(Part::Of) {
                    self.leaves(Leaf { span, is_array: true, ..at }, depth + 1, found);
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
    fn is_constant_pattern(&self, name: &Leaf) -> bool {
        (self.rules.locals == Locals::Shadowing || self.rules.properties && !name.is_whole)
            && !self.marks.slice(name.span).starts_with(|c: char| c.is_lowercase() || c == '_')
    }

    pub fn conditional_flags(&self, span: Span) -> Flags {
        self.conditions.around(span).fold(Flags::default(), |flags, (_, region)| flags | region.data)
    }

    pub fn scope_at(&self, span: Span) -> usize {
        self.scopes.around(span).next().map_or(0, |(index, _)| index)
    }

    /// The scope that a definition opens.
    pub(super) fn scope_of(&self, draft: usize) -> Option<usize> {
        let mut around = self.scopes.around(self.drafts[draft].mark?.span);
        around.find(|(_, scope)| scope.data == Some(draft)).map(|(scope, _)| scope)
    }

    /// The last wildcard import of a block that is in sight at `at`, and is not itself there.
    pub fn wildcard_at(&self, at: Span) -> Option<usize> {
        let known = self.names.get(WILDCARD).filter(|_| self.rules.modules == Some(Modules::Cargo))?;
        let is_module = |owner: usize| self.drafts[owner].sort == Sort::Item(Kind::Module);
        let mut blocks = self.scopes.around(at).take_while(|(_, region)| !region.data.is_some_and(is_module));
        blocks.find_map(|(scope, _)| {
            let here = within(known, scope);
            let before = here.partition_point(|&(_, it)| self.drafts[it].name_span.end <= at.start);
            here[..before].last().map(|&(_, import)| import)
        })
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
            if let Some(scope) = self.receiving(owner, span) {
                return (scope, None);
            }
            if draft.sort.is_container() && (method || !draft.name.is_empty() || draft.sort != Sort::Item(Kind::Struct))
            {
                return (owner, declared);
            }
            if !method && draft.sort.is_callable() {
                declared = draft.receiver.filter(|ty| !ty.covers(span) && !self.rules.implicit_members);
                method = !draft.name.is_empty() || draft.mark.is_some_and(|mark| mark.settings.site == Site::Own);
            }
        }
        (0, declared)
    }

    /// What a function makes `this` at `span`: itself if it has a receiver, or the block that stands for its owner.
    pub fn receiving(&self, function: usize, span: Span) -> Option<usize> {
        let draft = &self.drafts[function];
        if !self.rules.implicit_members || !draft.sort.is_callable() || span.start < draft.name_span.end {
            return None;
        }
        let has_code = draft.part(Part::Body).or(draft.part(Part::Value)).is_some_and(|code| code.covers(span));
        let receives = has_code && draft.part(Part::Receiver).is_some();
        if receives { Some(function) } else { draft.owner.map(|_| draft.parent) }
    }

    pub fn function_at(&self, span: Span) -> Option<usize> {
        // A closure is not the function around itself.
        let is_around = |&owner: &usize| self.drafts[owner].mark.is_none_or(|mark| mark.span != span);
        self.owners(span).find(is_around).filter(|&owner| self.drafts[owner].sort.is_callable())
    }

    pub(super) fn in_scope(&self, scope: usize, name: &str) -> &[(usize, usize)] {
        within(self.names.get(name).map_or(&[], Vec::as_slice), scope)
    }

    /// What the file itself first defines under a name.
    pub(super) fn in_file(&self, name: Span) -> Option<usize> {
        self.in_scope(0, self.marks.slice(name)).first().map(|&(_, draft)| draft)
    }

    /// The local, parameter or type parameter that `name` means at `at`. Members are left to the resolver.
    pub fn local(&self, name: &str, at: Span, space: Spaces) -> Option<usize> {
        let known = self.names.get(name)?;
        let (mut in_function, mut is_sealed) = (false, false);
        for (scope, region) in self.scopes.around(at) {
            let here = within(known, scope);
            let started = match here.len() {
                0..8 => here.len(),
                _ => here.partition_point(|&(_, index)| self.drafts[index].name_span.start <= at.start).max(1),
            };
            for &(_, index) in here[..started].iter().rev() {
                let draft = &self.drafts[index];
                let is_seen = (draft.sort.is_container() || draft.reach.start <= at.start)
                    && !(is_sealed && matches!(draft.sort, Sort::Parameter | Sort::Item(Kind::Variable)));
                if draft.spaces.meets(space) && draft.flags.has(Flags::LOCAL) && is_seen {
                    return Some(index);
                }
                // In `val x = x`, the second is not the member.
                let is_own_value = || {
                    self.rules.properties
                        && draft.sort.is_variable()
                        && draft.part(Part::Value).is_some_and(|it| it.covers(at))
                };
                if draft.spaces.meets(space)
                    && !draft.flags.has(Flags::LOCAL)
                    && self.rules.implicit_members
                    && !is_own_value()
                {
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
            is_sealed |= region.data.is_some_and(|owner| self.is_sealed(owner));
        }
        None
    }
}

fn within(known: &[(usize, usize)], scope: usize) -> &[(usize, usize)] {
    &known[known.partition_point(|&(other, _)| other < scope)..known.partition_point(|&(other, _)| other <= scope)]
}
