//! The type of an expression, and of a definition.

use std::rc::Rc;

use super::resolver::{Resolver, Task};
use super::types::{DefRef, Found, Hit, Miss, Ty, Types, Unit};
use crate::syntax::Kind;
use crate::syntax::model::{Expr, ExprId, Flags, List, Sort, Spaces, Step, UNKNOWN};
use crate::syntax::rules::Modules;

impl<'db> Resolver<'db> {
    pub(super) fn ty(&mut self, unit: Unit, expr: ExprId) -> Ty<'db> {
        if expr == UNKNOWN {
            return Ty::Unknown;
        }
        if let Some((ty, is_guess)) = self.types.get(&(unit, expr)) {
            self.is_guess |= *is_guess;
            return ty.clone();
        }
        let work = |this: &mut Self| this.watching(|this| this.infer(unit, expr).bounded());
        // In `x = x.next()`, the inner `x` adds nothing to what `x` is.
        let Some((result, is_whole)) = self.guarded(Task::Expr(unit, expr), work) else { return Ty::Nothing };
        if is_whole {
            self.types.insert((unit, expr), result.clone());
        }
        result.0
    }

    pub(super) fn values(&mut self, unit: Unit, list: List) -> Types<'db> {
        self.model(unit).list(list).iter().map(|&item| self.ty(unit, item).into_value()).collect()
    }

    /// A type of the language itself.
    pub(super) fn builtin(&mut self, unit: Unit, name: &'db str, arguments: Types<'db>) -> Ty<'db> {
        let described =
            self.prelude_of(unit).and_then(|prelude| self.named(prelude, name).find(|&it| self.def(it).sort.is_type()));
        described.map_or(Ty::Outside(name, arguments.clone()), |def| Ty::Named(def, arguments))
    }

    fn infer(&mut self, unit: Unit, expr: ExprId) -> Ty<'db> {
        let (model, at) = (self.model(unit), |id| DefRef { unit, id });
        match model.expr(expr) {
            Expr::Unknown | Expr::Tagged { .. } => Ty::Unknown,
            Expr::Nothing => Ty::Nothing,
            _ if self.is_own_exports(unit, expr) => Ty::named(DefRef::root(unit)),
            Expr::Labelled { value, .. } => self.ty(unit, value),
            Expr::Member { space, .. } if self.rules(unit).declares_namespaces() || self.rules(unit).tables => {
                let found = self.find(unit, expr);
                let is_java = |hit: &&Hit| self.rules(hit.def.unit).modules == Some(Modules::Java);
                match found.hits.first().filter(is_java) {
                    // A getter that is read as a property.
                    Some(hit) if space == Spaces::VALUE => self.hit_type(hit),
                    _ => self.type_of(&found),
                }
            }
            Expr::Apply { of, arguments }
                if self.rules(unit).declares_namespaces()
                    && matches!(model.expr(of), Expr::Name { .. } | Expr::Member { .. }) =>
            {
                let found = self.find(unit, expr);
                let (of, arguments) = (self.type_of(&found), self.values(unit, arguments));
                self.apply(&of, arguments)
            }
            Expr::Member { of, name, space } => {
                let (object, name) = (self.ty(unit, of), model.name(name));
                match name.parse::<u8>() {
                    _ if object == Ty::Nothing => object,
                    Ok(index) => self.positional_field(&object, index, unit),
                    Err(_) => {
                        let found = self.member_of(unit, of, name, space);
                        // An index signature answers for any name.
                        let has_signatures = !found.is_found() && self.rules(unit).modules == Some(Modules::Node);
                        let any =
                            has_signatures.then(|| self.protocol(&object, self.rules(unit).protocols.index, unit));
                        any.flatten().unwrap_or_else(|| self.type_of(&found))
                    }
                }
            }
            Expr::Key { of, .. } => {
                let record = self.ty(unit, of);
                if self.rules(unit).structural && self.has_elements(&record) {
                    return self.index(&record, unit);
                }
                let found = self.find(unit, expr);
                self.type_of(&found)
            }
            Expr::Name { .. } | Expr::Def(_) | Expr::Module { .. } | Expr::Keyword { .. } => {
                let found = self.find(unit, expr);
                match self.type_of(&found) {
                    // The classes of this file know an imported `TypeVar` by its import.
                    Ty::Parameter(variable) if variable.unit != unit && self.is_type_parameter(variable) => {
                        let import = model.last_name(expr).and_then(|it| self.named(DefRef::root(unit), it).next());
                        Ty::Parameter(import.unwrap_or(variable))
                    }
                    Ty::OutsidePath("window") if self.rules(unit).modules == Some(Modules::Node) => self.window(),
                    ty => ty,
                }
            }
            Expr::This(class) => self.self_type(at(class)),
            Expr::Super(class) => {
                let bases = self.values(unit, model.def(class).supers);
                if self.rules(unit).first_parameter_receives {
                    Ty::Super(at(class))
                } else {
                    let is_variant = model.def(class).is(Kind::Variant);
                    let outer = if is_variant { Ty::named(self.parent(at(class))) } else { Ty::Foreign };
                    // Kotlin lists the superclass anywhere among the interfaces.
                    let is_interface =
                        |base: &Ty| matches!(base, Ty::Named(def, _) if self.def(*def).is(Kind::Interface));
                    bases.iter().find(|base| !is_interface(base)).or(bases.first()).cloned().unwrap_or(outer)
                }
            }
            Expr::Call { callee, arguments } => self.call(unit, callee, arguments),
            Expr::New { ty, arguments } => {
                let ty = self.ty(unit, ty).into_value();
                self.made_by(&ty, unit).unwrap_or_else(|| self.construct(&ty, unit, arguments))
            }
            Expr::Apply { of, arguments } => {
                let (of, arguments) = (self.ty(unit, of), self.values(unit, arguments));
                self.apply(&of, arguments)
            }
            Expr::Index { of, arguments } => self.subscript(unit, of, arguments),
            Expr::Builtin { name, arguments } => {
                let arguments = self.values(unit, arguments);
                self.builtin(unit, model.name(name), arguments)
            }
            Expr::Step { of, step } => self.step(unit, of, step),
            Expr::Either(choices) => Ty::either(self.values(unit, choices).iter().cloned()),
            Expr::Tuple(items) => Ty::Tuple(self.values(unit, items)),
            Expr::Narrowed { of, ty } => self.narrow(unit, of, ty),
            Expr::Payload { variant, of, index } => self.payload(unit, variant, of, usize::from(index)),
        }
    }

    /// The instances of a value whose type says what `new` makes of it.
    pub(super) fn made_by(&mut self, constructor: &Ty<'db>, unit: Unit) -> Option<Ty<'db>> {
        let is_described = matches!(constructor, Ty::Named(def, _) if !self.def(*def).is(Kind::Class));
        let signature = (is_described && self.rules(unit).modules == Some(Modules::Node))
            .then(|| self.signature(constructor))??;
        Some(self.result(&signature))
    }

    pub(super) fn self_type(&mut self, class: DefRef) -> Ty<'db> {
        match self.def(class).sort {
            // A specialisation has members of its own, and none of its template's.
            Sort::Item(Kind::Impl) if self.def(class).flags.has(Flags::TEMPLATE) => Ty::Parameter(class),
            Sort::Item(Kind::Impl) => self.ty(class.unit, self.def(class).ty).into_value(),
            // A file of Zig is a structure.
            Sort::Item(Kind::Module)
                if matches!(self.rules(class.unit).modules, Some(Modules::Zig | Modules::ELIXIR)) =>
            {
                Ty::named(class)
            }
            Sort::Item(Kind::Module) => Ty::Unknown,
            // Most closures turn out to have no receiver.
            sort if sort.is_callable() => match self.ty(class.unit, self.def(class).receiver).into_value() {
                ty if ty.is_vague() => self.self_type(class.with(self.def(class).around)),
                ty => ty,
            },
            _ => Ty::Parameter(class),
        }
    }

    pub(super) fn apply(&mut self, of: &Ty<'db>, arguments: Types<'db>) -> Ty<'db> {
        match of {
            Ty::Named(def, _) if def.file().is_none() && self.def(*def).is(Kind::TypeAlias) => {
                self.underlying(&Ty::Named(*def, arguments))
            }
            Ty::Named(def, _) => Ty::Named(*def, arguments),
            Ty::OutsidePath(name @ ("ReturnType" | "Awaited")) if arguments.len() == 1 => {
                let step = if *name == "Awaited" { Step::Await } else { Step::Result };
                let (inner, unit) = (self.underlying(&arguments[0]), self.home.map(Unit::File));
                unit.map_or(Ty::Unknown, |unit| self.step_from(&inner, step, unit))
            }
            Ty::OutsidePath("Union") => Ty::either(arguments.iter().cloned()),
            Ty::OutsidePath("tuple" | "Tuple") => Ty::Tuple(arguments),
            Ty::OutsidePath(name) | Ty::Outside(name, _) => Ty::Outside(name, arguments),
            Ty::Function(hits) => {
                let bind = |hit: &Hit<'db>| Hit {
                    def: hit.def,
                    env: [self.env_of(hit.def, &arguments), hit.env.clone()].concat(),
                };
                Ty::Function(hits.iter().map(bind).collect())
            }
            Ty::Either(choices) => {
                Ty::either(choices.iter().map(|it| self.apply(it, arguments.clone())).collect::<Vec<_>>())
            }
            other => other.clone(),
        }
    }

    /// Whether an expression names a type, and not a value of one.
    pub(super) fn names_type(&mut self, unit: Unit, expr: ExprId) -> bool {
        if !matches!(
            self.model(unit).expr(expr),
            Expr::Name { .. } | Expr::Member { .. } | Expr::Def(_) | Expr::Apply { .. }
        ) {
            return false;
        }
        let was_guess = self.is_guess;
        let found = self.find(unit, expr);
        self.is_guess = was_guess;
        let is_type = |hit: &Hit| self.def(hit.def).sort.is_type() || self.def(hit.def).is(Kind::Variant);
        found.hits.first().map_or(found.outside_path.is_some(), is_type)
    }

    fn subscript(&mut self, unit: Unit, of: ExprId, arguments: List) -> Ty<'db> {
        let ty = self.ty(unit, of);
        let rules = self.rules(unit);
        // `type[A]`, where a class and its instances are one thing.
        if rules.first_parameter_receives && matches!(ty, Ty::Function(_)) {
            return self.values(unit, arguments).first().cloned().unwrap_or(Ty::Unknown);
        }
        let is_generic = (rules.first_parameter_receives || rules.structural) && self.names_type(unit, of);
        if is_generic || (rules.structural && matches!(ty, Ty::Function(_))) {
            let is_type =
                self.type_name(&ty).is_some_and(|name| name.starts_with(char::is_uppercase) || name == "tuple");
            if matches!(ty, Ty::OutsidePath(_)) && !is_type {
                return Ty::Foreign;
            }
            let arguments = self.values(unit, arguments);
            return self.apply(&ty, arguments);
        }
        let key = self.model(unit).list(arguments).first().and_then(|&key| self.model(unit).last_name(key));
        let keyed = key.filter(|_| rules.modules == Some(Modules::Node)).and_then(|key| self.keyed_by(&ty, key, unit));
        keyed.unwrap_or_else(|| self.index(&ty, unit))
    }

    /// `x.0`, through any pointers.
    pub(super) fn positional_field(&mut self, ty: &Ty<'db>, index: u8, unit: Unit) -> Ty<'db> {
        match self.expand(ty) {
            Ty::Tuple(items) => items.get(usize::from(index)).cloned().unwrap_or(Ty::Unknown),
            Ty::Named(def, arguments) => match self.defs(def, self.def(def).parameters).nth(usize::from(index)) {
                Some(field) => self.hit_type(&Hit { def: field, env: self.env_of(def, &arguments) }),
                None => {
                    let target = self.member(ty, self.rules(unit).protocols.target, Spaces::TYPE, unit);
                    let target = self.type_of(&target);
                    self.nested(|this| this.positional_field(&target, index, unit)).unwrap_or(Ty::Unknown)
                }
            },
            Ty::Foreign | Ty::Outside(..) => Ty::Foreign,
            _ => Ty::Unknown,
        }
    }

    pub(super) fn type_of(&mut self, found: &Found<'db>) -> Ty<'db> {
        if let Some((system, package)) = found.package {
            return Ty::Package(system, package);
        }
        let is_function = |this: &Self, hit: &Hit| {
            let def = this.def(hit.def);
            def.sort.is_callable() && !def.flags.has(Flags::GETTER)
        };
        let functions: Rc<[Hit]> = found.hits.iter().filter(|hit| is_function(self, hit)).cloned().collect();
        let mut choices: Vec<Ty> = Vec::new();
        if !functions.is_empty() {
            choices.push(Ty::Function(functions));
        }
        for (index, hit) in found.hits.iter().enumerate() {
            // Any part of a type stands for the whole.
            if index > 0
                && self.def(hit.def).flags.has(Flags::PARTIAL)
                && self.is_same_thing(hit.def, found.hits[0].def)
            {
                continue;
            }
            // A setter says nothing of the value.
            let is_setter = self.def(hit.def).flags.has(Flags::GETTER) && self.def(hit.def).parameters != 0;
            if !is_function(self, hit) && !is_setter {
                choices.push(self.hit_type(hit));
            }
        }
        match (found.miss, found.outside_path) {
            (Miss::None, _) => {}
            (Miss::Outside, _) if found.is_found() => {}
            (_, Some(name)) => choices.push(Ty::OutsidePath(name)),
            (Miss::Outside | Miss::Foreign, _) => choices.push(Ty::Foreign),
            (Miss::Missing | Miss::Unknown, _) => choices.push(Ty::Unknown),
        }
        Ty::either(choices)
    }

    pub(super) fn hit_type(&mut self, hit: &Hit<'db>) -> Ty<'db> {
        let (unit, def) = (hit.def.unit, self.def(hit.def));
        match def.sort {
            sort if sort != Sort::Import && self.is_type_parameter(hit.def) => {
                Ty::Parameter(hit.def).substitute(&hit.env)
            }
            Sort::Item(Kind::Module) if def.flags.has(Flags::DECLARATION) => {
                self.module_body(hit.def).map_or(Ty::Unknown, Ty::named)
            }
            Sort::Item(Kind::TypeAlias) if !self.def(self.parent(hit.def)).is(Kind::Module) => {
                self.ty(unit, def.ty).substitute(&hit.env)
            }
            Sort::Item(Kind::Impl) => self.self_type(hit.def),
            Sort::Item(Kind::Struct) if def.generics != 0 && self.name(hit.def).is_empty() => {
                self.generic_self(hit.def).substitute(&hit.env)
            }
            sort if sort.is_container() || sort.is_type() => Ty::named(hit.def),
            sort if sort.is_callable() => self.result(hit),
            // A table that has been given members or a base is a type of its own.
            _ if def.members != 0 || (def.supers != 0 && self.rules(unit).tables) => Ty::named(hit.def),
            _ => self.variable_type(hit),
        }
    }

    fn variable_type(&mut self, hit: &Hit<'db>) -> Ty<'db> {
        let (unit, def, rules) = (hit.def.unit, self.def(hit.def), self.rules(hit.def.unit));
        if def.ty != UNKNOWN {
            let ty = self.ty(unit, def.ty).substitute(&hit.env).into_value();
            let is_listed = def.flags.has(Flags::VARIADIC) && !rules.dynamic;
            return match is_listed {
                true => self.builtin(unit, rules.list_type, Rc::new([ty])),
                false => self.described_value(hit.def, &ty).filter(|it| !it.is_vague()).unwrap_or(ty),
            };
        }
        if def.flags.has(Flags::VARIADIC) {
            return Ty::Foreign;
        }
        let ty = self.ty(unit, def.value).substitute(&hit.env);
        if let Some(value) = self.described_value(hit.def, &ty).filter(|_| !self.names_type(unit, def.value)) {
            return value;
        }
        // Whoever sets it later is not seen.
        if ty == Ty::Nothing && self.model(unit).expr(def.value) == Expr::Nothing { Ty::Unknown } else { ty }
    }

    /// What reading a field gives, if it holds a descriptor: what that declares, or on the class, the descriptor itself.
    fn described_value(&mut self, field: DefRef, held: &Ty<'db>) -> Option<Ty<'db>> {
        let (def, get) = (self.def(field), self.rules(field.unit).protocols.get);
        if !def.is(Kind::Field) || def.flags.has(Flags::ASSIGNED) || get.is_empty() || !matches!(held, Ty::Named(..)) {
            return None;
        }
        let mut getters = self.without_doubt(|this| this.member(held, get, Spaces::CALL, field.unit)).hits;
        getters.first()?;
        getters.retain(|getter| self.def(getter.def).ty != UNKNOWN);
        // Overloads name the access through the class first.
        let results: Vec<Ty> = getters.iter().rev().map(|getter| self.result(getter)).collect();
        Some(if results.is_empty() { Ty::Unknown } else { Ty::either(results) })
    }

    /// What a function returns, before its arguments are considered.
    pub(super) fn result(&mut self, function: &Hit<'db>) -> Ty<'db> {
        let (unit, def) = (function.def.unit, self.def(function.def));
        if def.is(Kind::Constructor) && (self.rules(unit).implicit_members || self.rules(unit).self_calls) {
            return self.self_type(self.parent(function.def)).substitute(&function.env);
        }
        let ty =
            self.ty(unit, if def.ty == UNKNOWN { def.value } else { def.ty }).substitute(&function.env).into_value();
        let future = self.rules(unit).future_type;
        if def.flags.has(Flags::ASYNC) && self.type_name(&ty) != Some(future) {
            self.builtin(unit, future, Rc::new([ty]))
        } else {
            ty
        }
    }
}
