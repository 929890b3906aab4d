//! Writes the model. Ids are handed out on demand, first to whatever other files can reach.

use rustc_hash::FxHashMap;

use super::MAX_DEPTH;
use super::bindings::Bindings;
use super::imports::unquoted;
use super::marks::{Mark, Marks};
use crate::syntax::model::{
    Def, DefId, Expr, ExprId, Flags, List, Model, NameId, Sort, Spaces, Step, UNKNOWN, WILDCARD,
};
use crate::syntax::query::{Op, Part, Tag};
use crate::syntax::rules::Modules;
use crate::syntax::{Facts, Kind, Place};
use crate::text::Span;

/// Further alternatives of a union, or elements of a literal, rarely say anything new.
const MAX_ALTERNATIVES: usize = 8;

pub struct Lowering<'a> {
    pub bindings: &'a Bindings<'a>,
    pub marks: &'a Marks<'a>,
    pub model: Model,
    names: FxHashMap<&'a str, NameId>,
    exprs: FxHashMap<Expr, ExprId>,
    lowered: FxHashMap<Span, ExprId>,
    ids: Vec<Option<DefId>>,
    /// The draft of each id.
    drafts: Vec<usize>,
    pub depth: u32,
}

/// Also returns the lowering, which can go on to add expressions.
pub fn lower<'a>(bindings: &'a Bindings<'a>) -> (Lowering<'a>, Facts) {
    let room = bindings.marks.all.len();
    let mut lowering = Lowering {
        bindings,
        marks: bindings.marks,
        model: Model { lists: vec![0], ..Model::default() },
        names: FxHashMap::with_capacity_and_hasher(room / 8, Default::default()),
        exprs: FxHashMap::with_capacity_and_hasher(room / 2, Default::default()),
        lowered: FxHashMap::with_capacity_and_hasher(room / 4, Default::default()),
        ids: vec![None; bindings.drafts.len()],
        drafts: Vec::new(),
        depth: 0,
    };
    lowering.name("");
    lowering.add(Expr::Unknown);
    // Types in bodies are shared too, since they can implement the interfaces of other files.
    for (index, draft) in bindings.drafts.iter().enumerate() {
        if index == 0 || draft.sort == Sort::Item(Kind::Impl) || (draft.sort.is_type() && !draft.supers.is_empty()) {
            lowering.def(index);
        }
    }
    lowering.write_defs();
    let model = &mut lowering.model;
    model.shared = [model.name_ends.len(), model.defs.len(), model.exprs.len(), model.lists.len()].map(|n| n as u32);
    let (uses, imports) = (lowering.uses(), lowering.imports());
    for (index, draft) in bindings.drafts.iter().enumerate() {
        if draft.mark.is_some() && !draft.name.is_empty() {
            lowering.def(index);
        }
    }
    lowering.write_defs();
    let drafts = lowering.drafts.iter().map(|&index| &bindings.drafts[index]);
    let places =
        drafts.map(|draft| Place { name: draft.name_span, reach: draft.reach, symbol: draft.symbol }).collect();
    (lowering, Facts { places, uses, imports, ..Facts::default() })
}

impl<'a> Lowering<'a> {
    pub fn name(&mut self, name: &'a str) -> NameId {
        *self.names.entry(name).or_insert_with(|| {
            self.model.text.push_str(name);
            self.model.name_ends.push(self.model.text.len() as u32);
            self.model.name_ends.len() as u32 - 1
        })
    }

    pub fn name_at(&mut self, span: Span) -> NameId {
        self.name(unquoted(self.marks.slice(span)))
    }

    pub fn add(&mut self, expr: Expr) -> ExprId {
        *self.exprs.entry(expr).or_insert_with(|| {
            self.model.exprs.push(expr);
            self.model.exprs.len() as u32 - 1
        })
    }

    pub fn step(&mut self, of: ExprId, step: Step) -> ExprId {
        if of == UNKNOWN { UNKNOWN } else { self.add(Expr::Step { of, step }) }
    }

    fn list(&mut self, items: &[u32]) -> List {
        if items.is_empty() {
            return 0;
        }
        self.model.lists.push(items.len() as u32);
        self.model.lists.extend_from_slice(items);
        (self.model.lists.len() - items.len() - 1) as List
    }

    fn exprs(&mut self, spans: impl Iterator<Item = Span>) -> List {
        let items: Vec<ExprId> = spans.take(usize::from(u8::MAX)).map(|span| self.expr(span)).collect();
        self.list(&items)
    }

    fn defs(&mut self, drafts: &[usize]) -> List {
        let items: Vec<DefId> = drafts.iter().map(|&draft| self.def(draft)).collect();
        self.list(&items)
    }

    pub fn either(&mut self, mut choices: Vec<ExprId>) -> ExprId {
        choices.dedup();
        match choices[..] {
            [] => UNKNOWN,
            [only] => only,
            _ => {
                let list = self.list(&choices);
                self.add(Expr::Either(list))
            }
        }
    }

    fn any_of(&mut self, spans: impl Iterator<Item = Span>) -> ExprId {
        let choices = spans.take(MAX_ALTERNATIVES).map(|span| self.expr(span)).collect();
        self.either(choices)
    }

    pub fn def(&mut self, draft: usize) -> DefId {
        *self.ids[draft].get_or_insert_with(|| {
            self.drafts.push(draft);
            self.drafts.len() as DefId - 1
        })
    }

    pub fn write_defs(&mut self) {
        let drafts = &self.bindings.drafts;
        while let Some(&index) = self.drafts.get(self.model.defs.len()) {
            let draft = &drafts[index];
            let mut members = draft.members.clone();
            members.sort_by_key(|&member| drafts[member].name);
            let def = Def {
                name: self.name(draft.name),
                sort: draft.sort,
                spaces: draft.spaces,
                flags: draft.flags,
                parent: self.def(draft.parent),
                around: self.around(index),
                receiver: self.receiver(index),
                ty: self.declared_type(index),
                value: if draft.ty.is_some() { self.label(index) } else { self.value(index) },
                members: self.defs(&members),
                parameters: self.defs(&draft.parameters),
                generics: self.defs(&draft.generics),
                supers: self.exprs(draft.supers.iter().copied()),
                gates: self.gates(index),
            };
            self.model.defs.push(def);
        }
    }

    fn around(&mut self, index: usize) -> DefId {
        let (bindings, draft) = (self.bindings, &self.bindings.drafts[index]);
        if draft.name == WILDCARD && draft.flags.has(Flags::LOCAL) {
            return self.def(bindings.wildcard_at(draft.name_span).unwrap_or(draft.parent));
        }
        let is_scope = draft.sort.is_container() || draft.receiver.is_some();
        let is_inner = is_scope && bindings.rules.implicit_members && draft.flags.has(Flags::LOCAL);
        let outer = draft.mark.filter(|_| is_inner).and_then(|mark| {
            let mut owners = bindings.owners(mark.span).filter(|&owner| owner != index);
            owners.find_map(|it| {
                bindings.drafts[it].sort.is_container().then_some(it).or(bindings.receiving(it, mark.span))
            })
        });
        self.def(outer.unwrap_or(draft.parent))
    }

    fn receiver(&mut self, index: usize) -> ExprId {
        let draft = &self.bindings.drafts[index];
        match draft.receiver.filter(|_| self.bindings.rules.implicit_members || draft.name.is_empty()) {
            // A closure has the one that its place calls for.
            Some(own) if draft.mark.is_some_and(|mark| mark.span == own) => {
                let expected = self.expected(own, false);
                self.step(expected, Step::Receiver)
            }
            written => self.optional(written),
        }
    }

    fn declared_type(&mut self, index: usize) -> ExprId {
        let draft = &self.bindings.drafts[index];
        let ty = self.optional(draft.ty);
        if !draft.is_array || ty == UNKNOWN || draft.sort == Sort::Parameter {
            return ty;
        }
        let array = Expr::Builtin { name: self.name(self.bindings.rules.list_type), arguments: self.list(&[ty]) };
        self.add(array)
    }

    fn label(&mut self, index: usize) -> ExprId {
        let Some(label) = self.bindings.drafts[index].part(Part::Key) else { return UNKNOWN };
        let name = self.name_at(label);
        self.add(Expr::Labelled { name, value: UNKNOWN })
    }

    fn arguments(&mut self, spans: impl Iterator<Item = Span>) -> List {
        let mut items = Vec::new();
        for span in spans.take(usize::from(u8::MAX)) {
            let value = self.expr(span);
            let key = self.marks.entry(span).and_then(|entry| entry.part(Part::Key));
            let name = key.filter(|_| self.bindings.rules.named_arguments).map(|key| self.name_at(key));
            items.push(name.map_or(value, |name| self.add(Expr::Labelled { name, value })));
        }
        self.list(&items)
    }

    /// The type that its place calls for. That may rest on the call around it, to which it is then unknown.
    fn implied_type(&mut self, span: Span) -> ExprId {
        self.lowered.insert(span, UNKNOWN);
        // In `.make(x)`, it is the call that has the place.
        let call = self.user(span).filter(|(link, it)| link.part == Part::Of && it.tag == Tag::Expr(Op::Call));
        self.expected(call.map_or(span, |(_, call)| call.span), false)
    }

    fn value(&mut self, index: usize) -> ExprId {
        let draft = &self.bindings.drafts[index];
        match (draft.sort, draft.mark) {
            (Sort::Import, Some(mark)) => self.imported(&mark, true),
            (Sort::Item(Kind::Module), _) => draft.sources.first().map_or(UNKNOWN, |&path| self.module(path)),
            (sort, _) if sort.is_callable() && draft.part(Part::Value).is_some() => {
                self.optional(draft.part(Part::Value))
            }
            (sort, _) if sort.is_callable() && (self.bindings.rules.dynamic || draft.name.is_empty()) => {
                let body = draft.part(Part::Body).filter(|&body| draft.name.is_empty() && self.is_expr(body));
                self.any_of(draft.sources.iter().copied().chain(body))
            }
            (Sort::Parameter, _) if draft.flags.has(Flags::RECEIVER) => {
                let class = self.def(draft.parent);
                self.add(Expr::This(class))
            }
            (sort, mark) if sort.is_variable() => {
                let is_whole = draft.sources.first() != Some(&draft.name_span);
                let mut choices: Vec<ExprId> =
                    mark.filter(|_| is_whole).and_then(|mark| self.bound(&mark)).into_iter().collect();
                choices.extend(draft.sources.iter().map(|&pattern| self.expected(pattern, true)));
                self.either(choices)
            }
            _ => UNKNOWN,
        }
    }

    fn gates(&mut self, index: usize) -> List {
        let (bindings, draft) = (self.bindings, &self.bindings.drafts[index]);
        let around = bindings.gates.around(draft.name_span).filter(|_| index != 0 && !draft.flags.has(Flags::LOCAL));
        let names: Vec<NameId> = around.map(|(_, gate)| self.name_at(gate.data)).collect();
        self.list(&names)
    }

    fn is_expr(&self, span: Span) -> bool {
        self.marks.expr(span).is_some() || self.bindings.by_span.contains_key(&span)
    }

    pub fn optional(&mut self, span: Option<Span>) -> ExprId {
        span.map_or(UNKNOWN, |span| self.expr(span))
    }

    pub fn expr(&mut self, span: Span) -> ExprId {
        if let Some(&draft) = self.bindings.by_span.get(&span)
            && (self.bindings.drafts[draft].part(Part::Value) != Some(span))
        {
            let def = self.def(draft);
            return self.add(Expr::Def(def));
        }
        let Some((op, mark)) = self.marks.expr(span) else { return UNKNOWN };
        if matches!(op, Op::Name | Op::TypeName | Op::TagName | Op::MacroName) {
            let named = self.named(span, self.space(span, op));
            return self.narrowed(span, named);
        }
        if let Some(&id) = self.lowered.get(&span) {
            return id;
        }
        if self.depth >= MAX_DEPTH {
            return UNKNOWN;
        }
        self.depth += 1;
        let id = self.compound(op, mark);
        self.depth -= 1;
        self.lowered.insert(span, id);
        id
    }

    pub fn named(&mut self, span: Span, space: Spaces) -> ExprId {
        let (bindings, text) = (self.bindings, unquoted(self.marks.slice(span)));
        if let Some((_, prefix)) = bindings.prefixes.around(span).next() {
            let (of, name) = (self.expr(prefix.data), self.name(text));
            return self.add(Expr::Member { of, name, space });
        }
        // `use x::x` in a block does not start from itself.
        let is_own = |&local: &usize| {
            bindings.drafts[local].sort == Sort::Import
                && bindings.drafts[local].mark.is_some_and(|it| it.span.covers(span))
        };
        let local = bindings.local(text, span, space).filter(|local| !is_own(local));
        if let Some(own) =
            (local.is_none() && bindings.rules.self_calls).then(|| self.on_self(text, span, space)).flatten()
        {
            return own;
        }
        let named = match local {
            Some(local) => Expr::Def(self.def(local)),
            None => {
                let wildcard = bindings.wildcard_at(span).map(|import| self.def(import));
                Expr::Name { name: self.name(text), within: wildcard.unwrap_or_else(|| self.within(span)), space }
            }
        };
        self.add(named)
    }

    /// The innermost container whose members a bare name at `span` can mean.
    fn within(&mut self, span: Span) -> DefId {
        let (bindings, mut in_function) = (self.bindings, false);
        let container = bindings.owners(span).find_map(|owner| {
            let draft = &bindings.drafts[owner];
            let is_parameter = |&it: &usize| bindings.drafts[it].mark.is_some_and(|mark| mark.span.covers(span));
            let in_parameters = || bindings.rules.properties && draft.parameters.iter().take(64).any(is_parameter);
            let in_body = || draft.part(Part::Body).is_none_or(|body| body.covers(span)) || in_parameters();
            in_function |= draft.sort.is_callable() && in_body();
            // In `a = a`, the second is not the member.
            let is_own_value = || {
                let first =
                    bindings.scope_of(owner).and_then(|it| bindings.in_scope(it, self.marks.slice(span)).first());
                first.is_some_and(|&(_, it)| bindings.drafts[it].part(Part::Value).is_some_and(|it| it.covers(span)))
            };
            let is_class_body = bindings.rules.first_parameter_receives && !in_function && draft.sort.is_type();
            let sees_members =
                bindings.rules.implicit_members || bindings.rules.lexical_members || (is_class_body && !is_own_value());
            let is_it =
                draft.sort == Sort::Item(Kind::Module) || (draft.sort.is_container() && sees_members && in_body());
            if is_it { Some(owner) } else { bindings.receiving(owner, span) }
        });
        self.def(container.unwrap_or(0))
    }

    pub fn module(&mut self, span: Span) -> ExprId {
        self.module_named(unquoted(self.marks.slice(span)), span)
    }

    pub fn module_named(&mut self, path: &'a str, at: Span) -> ExprId {
        let (path, within) = (self.name(path), self.within(at));
        self.add(Expr::Module { path, within })
    }

    /// `of.name`, or a bare `name`, from a mark that spells it itself.
    pub fn selected(&mut self, mark: &Mark, name: Span, space: Spaces) -> ExprId {
        let Some(of) = mark.part(Part::Of) else { return self.named(name, space) };
        let (object, name) = (self.expr(of), self.name_at(name));
        let is_path = matches!(self.marks.expr(of), Some((Op::Member | Op::This, _)));
        let of = if is_path { self.narrowed(of, object) } else { object };
        self.add(Expr::Member { of, name, space })
    }

    pub fn callee(&mut self, call: &Mark) -> ExprId {
        match call.part(Part::Name) {
            Some(name) => self.selected(call, name, Spaces::CALL),
            None => self.optional(call.part(Part::Of).or(call.part(Part::Type))),
        }
    }

    fn compound(&mut self, op: Op, mark: &Mark<'a>) -> ExprId {
        let (of, items, rules) = (mark.part(Part::Of), mark.parts(Part::Item), self.bindings.rules);
        let expr = match op {
            Op::Name | Op::TypeName | Op::TagName | Op::MacroName => return UNKNOWN,
            Op::Member | Op::Path => {
                let Some(name) = mark.part(Part::Name) else { return UNKNOWN };
                if name != mark.span {
                    return self.selected(mark, name, self.space(mark.span, op));
                }
                // A label of a `switch`: a member of its subject, or else a constant.
                Expr::Key {
                    of: self.optional(of),
                    name: self.name_at(name),
                    otherwise: self.named(name, Spaces::VALUE),
                }
            }
            Op::Module => return self.module(mark.part(Part::Module).unwrap_or(mark.span)),
            Op::This if rules.self_calls => return self.own_object(mark.span),
            Op::This | Op::Super => {
                if let Some((_, prefix)) = self.bindings.prefixes.around(mark.span).next() {
                    return self.expr(prefix.data);
                }
                let (class, declared) = self.bindings.this_at(mark.span);
                let is_object = op == Op::This && self.marks.slice(mark.span).starts_with(char::is_lowercase);
                if let Some(ty) = declared.filter(|_| is_object) {
                    return self.expr(ty);
                }
                let class = self.def(class);
                match (op, self.passed_receiver(mark.span)) {
                    (Op::Super, _) => Expr::Super(class),
                    (_, ty) if is_object && ty != UNKNOWN => Expr::Narrowed { of: self.add(Expr::This(class)), ty },
                    _ => Expr::This(class),
                }
            }
            Op::Implied => {
                if let Some(function) = of {
                    self.lowered.insert(mark.span, UNKNOWN);
                    let expected = self.expected(function, false);
                    return self.step(expected, Step::Parameter(0));
                }
                let ty = self.implied_type(mark.span);
                // A string is a name only where its place says of what.
                let is_text = ty == UNKNOWN && rules.modules == Some(Modules::Node);
                let Some(name) = mark.part(Part::Name).filter(|_| !is_text) else { return ty };
                Expr::Member { of: ty, name: self.name_at(name), space: self.space(mark.span, op) }
            }
            Op::Pointee => {
                let of = self.optional(of);
                return self.step(of, Step::Pointee);
            }
            Op::Call | Op::New => {
                let is_implied = op == Op::New && of.or(mark.part(Part::Type)).or(mark.part(Part::Name)).is_none();
                let of = if is_implied { self.implied_type(mark.span) } else { self.callee(mark) };
                let arguments = self.exprs(mark.parts(Part::Key));
                let ty = if arguments == 0 { of } else { self.add(Expr::Apply { of, arguments }) };
                let arguments = self.arguments(items);
                if op == Op::New { Expr::New { ty, arguments } } else { Expr::Call { callee: ty, arguments } }
            }
            Op::Apply => Expr::Apply { of: self.optional(of), arguments: self.exprs(items) },
            Op::Index => Expr::Index { of: self.optional(of), arguments: self.exprs(items) },
            Op::Await | Op::Try => {
                let of = self.optional(of);
                return self.step(of, if op == Op::Await { Step::Await } else { Step::Try });
            }
            Op::Key => {
                let entry = of.and_then(|entry| self.marks.entry(entry));
                return entry.map_or(UNKNOWN, |entry| self.key(entry, false));
            }
            Op::Same | Op::FunctionName => {
                let cast = self.bindings.casts.get(&mark.span.start).copied();
                return self.optional(cast.filter(|_| of.is_some_and(|of| of.start > mark.span.start)).or(of));
            }
            Op::Cast | Op::Record => return self.optional(mark.part(Part::Type)),
            Op::Either => return self.any_of(items),
            Op::Tuple | Op::Values => {
                let items: Vec<ExprId> = items.take(MAX_ALTERNATIVES).map(|item| self.expr(item)).collect();
                if let (Op::Values, [only]) = (op, &items[..]) {
                    return *only;
                }
                Expr::Tuple(self.list(&items))
            }
            Op::List => {
                let element = self.any_of(items.take(2));
                Expr::Builtin {
                    name: self.name(mark.settings.name.unwrap_or(rules.list_type)),
                    arguments: self.list(&[element]),
                }
            }
            Op::Map => {
                let arguments = [self.optional(mark.part(Part::Key)), self.optional(mark.part(Part::Value))];
                Expr::Builtin { name: self.name(rules.map_type), arguments: self.list(&arguments) }
            }
            Op::Literal => Expr::Builtin {
                name: self.name(mark.settings.name.unwrap_or(self.marks.slice(mark.span))),
                arguments: 0,
            },
            Op::Nothing => Expr::Nothing,
        };
        self.add(expr)
    }
}
