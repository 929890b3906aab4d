//! Calls: what they return, and what they expect of their arguments.

use super::resolver::Resolver;
use super::types::{DefRef, Env, Found, Hit, Miss, Ty, Unit};
use crate::syntax::Kind;
use crate::syntax::model::{Expr, ExprId, Flags, List, Spaces};
use crate::syntax::rules::Modules;

impl<'db> Resolver<'db> {
    pub(super) fn call(&mut self, unit: Unit, callee: ExprId, arguments: List) -> Ty<'db> {
        let ty = self.ty(unit, callee);
        let results: Vec<Ty> = (ty.choices().iter())
            .map(|ty| match ty {
                Ty::Unknown | Ty::Nothing => ty.clone(),
                Ty::Named(def, _) if !self.is_object(*def) && self.names_type(unit, callee) => {
                    self.construct(ty, unit, arguments)
                }
                Ty::Function(_) | Ty::Named(..) | Ty::Parameter(_) => {
                    let overloads = self.overloads(ty, unit);
                    if overloads.is_empty() {
                        // A class in a variable, or a pointer to a function, which has the type of its result.
                        return ty.clone();
                    }
                    let mut chosen = self.choose(overloads, unit, arguments, None);
                    if chosen.iter().all(|hit| self.is_same_thing(hit.def, chosen[0].def)) {
                        chosen.truncate(1);
                    }
                    Ty::either(chosen.iter().map(|hit| self.call_result(hit, unit, arguments)).collect::<Vec<_>>())
                }
                Ty::Outside("Callable", parts) if parts.len() == 2 => parts[1].clone(),
                _ => Ty::Foreign,
            })
            .collect();
        Ty::either(results)
    }

    /// A class with one instance, for which its name stands.
    pub(super) fn is_object(&self, def: DefRef) -> bool {
        self.def(def).is(Kind::Class) && !self.def(def).spaces.meets(Spaces::TYPE | Spaces::TAG)
    }

    /// What callers must call a parameter, where that is not simply its name.
    pub(super) fn label(&self, parameter: DefRef) -> Option<&'db str> {
        let model = self.model(parameter.unit);
        if let Expr::Labelled { name, .. } = model.expr(self.def(parameter).value) {
            Some(model.name(name))
        } else {
            None
        }
    }

    /// The parameter that takes the argument at `index`. `None` when none has the name that the argument gives.
    pub(super) fn position(&self, function: DefRef, unit: Unit, arguments: &[ExprId], index: usize) -> Option<usize> {
        let (model, mut parameters) = (self.model(unit), self.defs(function, self.def(function).parameters));
        match arguments.get(index).map(|&argument| model.expr(argument)) {
            Some(Expr::Labelled { name, .. }) => {
                parameters.position(|it| self.label(it).unwrap_or(self.name(it)) == model.name(name))
            }
            // A closure that comes last may pass over parameters that have defaults.
            Some(Expr::Def(id))
                if self.rules(unit).named_arguments
                    && index + 1 == arguments.len()
                    && model.def(id).sort.is_callable() =>
            {
                let last = parameters.enumerate().skip(index).filter(|&(_, it)| {
                    matches!(self.model(it.unit).expr(self.def(it).ty), Expr::Def(_))
                        || !self.def(it).flags.has(Flags::OPTIONAL)
                });
                Some(last.last().map_or(index, |(position, _)| position))
            }
            _ => Some(index),
        }
    }

    /// The type that `function` declares for the argument at `index`.
    fn expected_at(&mut self, function: DefRef, unit: Unit, arguments: List, index: usize) -> Ty<'db> {
        let position = self.position(function, unit, self.model(unit).list(arguments), index);
        position.map_or(Ty::Unknown, |at| self.parameter_type(&Hit { def: function, env: Env::new() }, at))
    }

    /// An extension method that is called through its class takes its receiver as the first argument.
    pub(super) fn own_arguments<'a>(&self, function: &Hit<'db>, arguments: &'a [ExprId]) -> &'a [ExprId] {
        let def = self.def(function.def);
        let is_plain_call = def.receiver != 0
            && def.flags.has(Flags::RECEIVER)
            && !function.env.iter().any(|(key, _)| *key == function.def);
        arguments.get(usize::from(is_plain_call)..).unwrap_or_default()
    }

    fn call_result(&mut self, function: &Hit<'db>, unit: Unit, arguments: List) -> Ty<'db> {
        let result = self.result(&Hit { def: function.def, env: Env::new() });
        if !result.has_parameters() {
            return result;
        }
        let env = self.bind(function, unit, arguments, usize::MAX);
        result.substitute(&env)
    }

    /// The type parameters of a call, from its receiver and its arguments. Closures from `closures_end` on are left out.
    fn bind(&mut self, function: &Hit<'db>, unit: Unit, arguments: List, closures_end: usize) -> Env<'db> {
        let mut env = function.env.clone();
        env.retain(|(key, ty)| *ty != Ty::Parameter(*key));
        let model = self.model(unit);
        for (index, &argument) in model.list(arguments).iter().enumerate() {
            let is_closure = matches!(model.expr(argument), Expr::Def(id) if model.def_name(id).is_empty());
            if index == closures_end || (is_closure && index > closures_end) {
                continue;
            }
            let expected = self.expected_at(function.def, unit, arguments, index);
            if self.has_open_parameters(&expected, &env) {
                let given = self.ty(unit, argument).into_value();
                self.unify(&expected, &given, &mut env);
            }
        }
        env
    }

    fn has_open_parameters(&self, ty: &Ty<'db>, env: &Env<'db>) -> bool {
        match ty {
            Ty::Parameter(parameter) => !env.iter().any(|(key, _)| key == parameter),
            Ty::Function(_) => true,
            Ty::Either(choices) => choices.iter().any(|it| self.has_open_parameters(it, env)),
            other => other.arguments().iter().any(|it| self.has_open_parameters(it, env)),
        }
    }

    pub(super) fn parameter_type(&mut self, function: &Hit<'db>, index: usize) -> Ty<'db> {
        let (unit, parameters) = (function.def.unit, self.def(function.def).parameters);
        let rest = self.defs(function.def, parameters).last().filter(|&last| self.def(last).flags.has(Flags::VARIADIC));
        let Some(parameter) = self.defs(function.def, parameters).nth(index).or(rest) else { return Ty::Unknown };
        let ty = self.ty(unit, self.def(parameter).ty).substitute(&function.env).into_value();
        if Some(parameter) == rest && self.rules(unit).dynamic { self.index(&ty, unit) } else { ty }
    }

    pub(super) fn constructors(&mut self, class: DefRef) -> Vec<Hit<'db>> {
        let of = |this: &Self, layer: &Hit<'db>| -> Vec<Hit<'db>> {
            let members = this.defs(layer.def, this.def(layer.def).members);
            members
                .filter(|&it| this.def(it).is(Kind::Constructor) && !this.is_named_constructor(it))
                .map(|def| Hit { def, env: layer.env.clone() })
                .collect()
        };
        let mut own = of(self, &Hit { def: class, env: Env::new() });
        if self.def(class).parameters != 0 {
            own.insert(0, Hit { def: class, env: Env::new() });
        }
        if self.def(class).flags.has(Flags::PARTIAL) || self.rules(class.unit).open_types {
            let lineage = self.lineage(class);
            let parts = lineage.layers.iter().skip(1).filter(|it| self.name(it.def) == self.name(class));
            own.extend(parts.flat_map(|part| of(self, part)));
        }
        if !own.is_empty() || !self.def(class).is(Kind::Class) {
            return own;
        }
        self.lineage(class)
            .layers
            .iter()
            .map(|layer| of(self, layer))
            .find(|found| !found.is_empty())
            .unwrap_or_default()
    }

    /// Dart's `Point.origin()`, which is called as a static method is.
    fn is_named_constructor(&self, def: DefRef) -> bool {
        self.def(def).flags.has(Flags::STATIC)
    }

    pub(super) fn construct(&mut self, ty: &Ty<'db>, unit: Unit, arguments: List) -> Ty<'db> {
        let Ty::Named(def, given) = ty else { return ty.clone() };
        let class = if self.def(*def).is(Kind::Variant) { self.parent(*def) } else { *def };
        if !given.is_empty() || self.def(class).generics == 0 {
            return Ty::Named(class, given.clone());
        }
        let constructors = self.constructors(*def);
        let Some(constructor) = self.choose(constructors, unit, arguments, None).into_iter().next() else {
            return Ty::named(class);
        };
        let env = self.bind(&constructor, unit, arguments, 0);
        let first =
            self.model(unit).list(arguments).first().map(|&first| (self.parameter_type(&constructor, 0), first));
        let mut env = env;
        if let Some((expected, first)) =
            first.filter(|(expected, _)| expected.has_parameters() && !matches!(expected, Ty::Function(_)))
        {
            let given = self.ty(unit, first).into_value();
            self.unify(&expected, &given, &mut env);
        }
        self.generic_self(class).substitute(&env)
    }

    /// The ways in which a value can be called.
    fn overloads(&mut self, ty: &Ty<'db>, unit: Unit) -> Vec<Hit<'db>> {
        let mut overloads = Vec::new();
        for ty in self.underlying(ty).choices() {
            match ty {
                Ty::Function(hits) => overloads.extend(hits.iter().cloned()),
                Ty::Parameter(parameter) if !self.def(*parameter).sort.is_type() => {
                    let bounds = self.bounds(*parameter);
                    overloads.extend(self.nested(|this| this.overloads(&bounds, unit)).unwrap_or_default());
                }
                Ty::Named(def, arguments) if def.file().is_none() && !self.rules(unit).protocols.target.is_empty() => {
                    let inner = arguments.first().and_then(|inner| self.nested(|this| this.overloads(inner, unit)));
                    overloads.extend(inner.unwrap_or_default());
                }
                Ty::Named(..) if !self.rules(unit).protocols.call.is_empty() => {
                    overloads.extend(self.member(ty, self.rules(unit).protocols.call, Spaces::CALL, unit).hits);
                }
                _ => {}
            }
        }
        overloads
    }

    /// The one way to call a function type or an interface with a single abstract method.
    pub(super) fn signature(&mut self, ty: &Ty<'db>) -> Option<Hit<'db>> {
        let unit = match ty.choices().iter().find(|it| !it.is_vague() && !matches!(it, Ty::Outside(..)))? {
            Ty::Function(hits) => return hits.first().cloned(),
            Ty::Named(def, _) | Ty::Parameter(def) => def.unit,
            _ => return None,
        };
        let Ty::Named(def, arguments) = ty.clone().into_value() else {
            return self.overloads(ty, unit).into_iter().next();
        };
        if !self.rules(unit).overloads || self.def(def).is(Kind::TypeAlias) {
            return self.overloads(ty, unit).into_iter().next();
        }
        let (lineage, env) = (self.lineage(def), self.env_of(def, &arguments));
        lineage.layers.iter().filter(|_| self.def(def).is(Kind::Interface)).find_map(|layer| {
            let mut members = self.defs(layer.def, self.def(layer.def).members);
            let method =
                members.find(|&it| self.def(it).is(Kind::Method) && self.def(it).flags.has(Flags::DECLARATION))?;
            Some(Hit { def: method, env: layer.within(&env).env })
        })
    }

    /// The type that a call expects at `index`.
    pub(super) fn argument_type(&mut self, unit: Unit, call: ExprId, index: usize) -> Ty<'db> {
        let (Expr::Call { callee, arguments } | Expr::New { ty: callee, arguments }) = self.model(unit).expr(call)
        else {
            return Ty::Unknown;
        };
        let ty = self.ty(unit, callee);
        let overloads = match &ty {
            Ty::Named(def, given) if self.names_type(unit, callee) => {
                if self.rules(unit).structural {
                    return ty;
                }
                let env = self.env_of(*def, given);
                self.constructors(*def).iter().map(|constructor| constructor.within(&env)).collect()
            }
            Ty::Foreign | Ty::OutsidePath(_) | Ty::Outside(..) => return Ty::Foreign,
            _ => self.overloads(&ty, unit),
        };
        let mut choices = Vec::new();
        for function in self.choose(overloads, unit, arguments, Some(index)).iter().take(4) {
            let expected = self.expected_at(function.def, unit, arguments, index);
            let bound = if let Ty::Parameter(parameter) = expected { self.bounds(parameter) } else { Ty::Unknown };
            let expected =
                if bound.choices().iter().any(|it| matches!(it, Ty::Function(_))) { bound } else { expected };
            let env = if expected.has_parameters() { self.bind(function, unit, arguments, index) } else { Env::new() };
            choices.push(expected.substitute(&env));
        }
        if choices.is_empty() { Ty::Unknown } else { Ty::either(choices) }
    }

    /// The parameter, or the field of a class without a constructor, that a keyword argument names.
    pub(super) fn keyword(&mut self, unit: Unit, callee: ExprId, name: &'db str) -> Found<'db> {
        let ty = self.ty(unit, callee);
        let mut found = Found::default();
        // An attribute in JSX is a member of the component's first parameter.
        if self.rules(unit).modules == Some(Modules::Node) {
            // React keeps `key` to itself.
            for function in self.overloads(&ty, unit).into_iter().filter(|_| name != "key") {
                let props = self.parameter_type(&function, 0);
                found.add(self.member(&props, name, Spaces::VALUE, unit));
            }
            return if found.is_found() { found } else { Found::miss(Miss::Outside) };
        }
        for ty in ty.choices() {
            let functions = match ty {
                Ty::Named(class, _) | Ty::Parameter(class) => self.constructors(*class),
                _ => self.overloads(ty, unit),
            };
            if functions.is_empty() && matches!(ty, Ty::Named(..)) {
                found.add(self.member(ty, name, Spaces::VALUE, unit));
            }
            for function in functions {
                let mut parameters = self.defs(function.def, self.def(function.def).parameters);
                let is_it = |&it: &DefRef| self.name(it) == name && self.label(it).is_none_or(|label| label == name);
                found.add(parameters.find(is_it).map_or_else(Found::default, Found::def));
            }
        }
        if found.is_found() {
            return found;
        }
        // The `copy` that Kotlin and Scala generate takes the fields of its class.
        if let Expr::Member { of, name: method, .. } = self.model(unit).expr(callee)
            && self.model(unit).name(method) == "copy"
            && self.rules(unit).family() == Some(Modules::JVM)
        {
            let original = self.ty(unit, of);
            let field = self.member(&original, name, Spaces::VALUE, unit);
            if field.hits.iter().any(|hit| self.def(hit.def).flags.has(Flags::POSITIONAL)) {
                return field;
            }
        }
        // Dart's `this.size` is a parameter that goes by the name of its field.
        let made = match &ty {
            Ty::Function(hits) => {
                hits.first().filter(|it| self.def(it.def).is(Kind::Constructor)).map(|it| self.parent(it.def))
            }
            Ty::Named(class, _) | Ty::Parameter(class) => Some(*class),
            _ => None,
        };
        let made = made.filter(|_| self.rules(unit).modules == Some(Modules::Dart));
        let field = made.map(|class| self.member(&Ty::named(class), name, Spaces::VALUE, unit));
        field.filter(Found::is_found).unwrap_or(Found::miss(Miss::Outside))
    }
}
