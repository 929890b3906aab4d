//! Members of types: their own, their `impl` blocks', and what they inherit, embed or point to.

use super::lookup::Asker;
use super::resolver::Resolver;
use super::types::{DefRef, Env, Found, Hit, Miss, Ty, Unit};
use crate::syntax::Kind;
use crate::syntax::model::{Expr, ExprId, Flags, Sort, Spaces, UNKNOWN, WHOLE_EXPORT};
use crate::syntax::rules::Modules;

/// The prelude's type whose members every type has.
const UNIVERSAL_BASE: &str = "Base";

impl<'db> Resolver<'db> {
    /// Replaces an alias by what it stands for. A named type of a structural language is no mere alias.
    pub(super) fn expand(&mut self, ty: &Ty<'db>) -> Ty<'db> {
        match ty {
            Ty::Named(def, _) if !self.rules(def.unit).structural => self.underlying(ty),
            Ty::Either(choices) => Ty::either(choices.iter().map(|choice| self.expand(choice)).collect::<Vec<_>>()),
            _ => ty.clone(),
        }
    }

    pub(super) fn underlying(&mut self, ty: &Ty<'db>) -> Ty<'db> {
        match ty {
            Ty::Named(def, arguments) if self.def(*def).is(Kind::TypeAlias) => {
                let mut target =
                    self.ty(def.unit, self.def(*def).ty).substitute(&self.env_of(*def, arguments)).into_value();
                // `Alias::new(x)` infers the arguments as `Target::new(x)` would.
                if let Ty::Named(inner, given) = &target
                    && arguments.is_empty()
                    && **given == *self.generic_self(*def).arguments()
                {
                    target = Ty::named(*inner);
                }
                self.nested(|this| this.underlying(&target)).unwrap_or(Ty::Unknown)
            }
            Ty::Either(choices) => Ty::either(choices.iter().map(|choice| self.underlying(choice)).collect::<Vec<_>>()),
            _ => ty.clone(),
        }
    }

    /// Whether a `Ty::Parameter` stands for any type, and not for the `self` of a class.
    pub(super) fn is_type_parameter(&self, parameter: DefRef) -> bool {
        let def = self.def(parameter);
        matches!(def.sort, Sort::TypeParameter | Sort::Import)
            || def.sort.is_variable() && def.flags.has(Flags::TEMPLATE) && self.rules(parameter.unit).dynamic
    }

    /// What is known of a type parameter, or of the `self` of a class.
    pub(super) fn bounds(&mut self, parameter: DefRef) -> Ty<'db> {
        let def = self.def(parameter);
        if !self.is_type_parameter(parameter) {
            return self.generic_self(parameter);
        }
        if def.sort != Sort::TypeParameter {
            let variable = self.follow(parameter, Spaces::ALL).hits.first().map(|hit| hit.def);
            return variable.map_or(Ty::Unknown, |it| self.ty(it.unit, self.def(it).ty).into_value());
        }
        let bounds: Vec<Ty> =
            self.model(parameter.unit).list(def.supers).iter().map(|&it| self.ty(parameter.unit, it)).collect();
        if bounds.is_empty() { Ty::Unknown } else { Ty::either(bounds).into_value() }
    }

    /// A member of what the expression `of` is.
    pub(super) fn member_of(&mut self, unit: Unit, of: ExprId, name: &'db str, space: Spaces) -> Found<'db> {
        let object = self.model(unit).expr(of);
        // Other blocks of the type may have an associated type of the same name.
        if let (Expr::This(block), Spaces::TYPE) = (object, space)
            && let Some(own) = self.named(DefRef { unit, id: block }, name).find(|&it| self.def(it).is(Kind::TypeAlias))
        {
            return Found::def(own);
        }
        let ty = self.ty(unit, of);
        let mut found = self.member(&ty, name, space, unit);
        // `Type::name` is never a field.
        let is_field = found.hits.first().is_some_and(|hit| self.def(hit.def).is(Kind::Field));
        if is_field
            && self.rules(unit).modules == Some(Modules::Cargo)
            && matches!(object, Expr::Name { space: Spaces::TYPE, .. })
        {
            return self.member(&ty, name, Spaces::CALL, unit);
        }
        let is_static = |this: &Self, hit: &Hit| this.def(hit.def).flags.has(Flags::STATIC);
        let statics = found.hits.iter().filter(|hit| is_static(self, hit)).count();
        // A class and its objects can each have a member of one name.
        if (1..found.hits.len()).contains(&statics)
            && self.rules(unit).modules == Some(Modules::Node)
            && !matches!(object, Expr::This(_))
        {
            let is_class = self.names_type(unit, of);
            found.hits.retain(|hit| is_static(self, hit) == is_class);
        }
        match object {
            // A value that a test has shown to be one thing is still what it was before.
            Expr::Narrowed { of, .. } if !found.is_found() && matches!(found.miss, Miss::Unknown | Miss::Foreign) => {
                let (before, is_guess) =
                    self.without_doubt(|this| this.watching(|this| this.member_of(unit, of, name, space)));
                let is_one_type = !matches!(self.ty(unit, of), Ty::Either(_));
                self.is_guess |= before.is_found() && is_guess;
                if before.is_found() && is_one_type { before } else { found }
            }
            _ => found,
        }
    }

    pub(super) fn member(&mut self, ty: &Ty<'db>, name: &'db str, space: Spaces, asker: Unit) -> Found<'db> {
        let found =
            self.nested(|this| this.member_as(ty, ty, name, space, asker)).unwrap_or(Found::miss(Miss::Unknown));
        if !found.is_found()
            && let Some(extension) = self.by_extension(ty, name, space, asker)
        {
            return extension;
        }
        if !found.is_found() && !matches!(ty, Ty::Package(..) | Ty::OutsidePath(_)) && found.miss != Miss::Missing {
            let base = self.prelude_of(asker).and_then(|prelude| self.named(prelude, UNIVERSAL_BASE).next());
            let mut inherited = Found::miss(found.miss);
            if let Some(base) = base {
                self.take_members(&Hit { def: base, env: Env::new() }, &[], ty, name, space, &mut inherited);
            }
            if inherited.is_found() {
                // The receiver may well have its own, if it is unknown.
                inherited.miss = if ty.choices().iter().any(Ty::is_vague) { Miss::Foreign } else { Miss::None };
                return inherited;
            }
        }
        let is_value = !matches!(ty, Ty::Package(..)) && found.miss != Miss::Missing;
        if found.is_found() || !is_value || space != Spaces::CALL || self.rules(asker).modules != Some(Modules::Cargo) {
            return found;
        }
        self.by_blanket_impl(ty, name, asker).unwrap_or(found)
    }

    /// `receiver` is what `self` stands for.
    fn member_as(
        &mut self,
        ty: &Ty<'db>,
        receiver: &Ty<'db>,
        name: &'db str,
        space: Spaces,
        asker: Unit,
    ) -> Found<'db> {
        let rules = self.rules(asker);
        let again = |this: &mut Self, ty: &Ty<'db>, receiver: &Ty<'db>| {
            this.nested(|this| this.member_as(ty, receiver, name, space, asker)).unwrap_or(Found::miss(Miss::Unknown))
        };
        match ty {
            Ty::Unknown | Ty::Nothing => Found::miss(Miss::Unknown),
            Ty::Foreign => Found::miss(Miss::Foreign),
            Ty::OutsidePath(_) => self.outside_in(asker, name, space),
            Ty::Package(system, package) => self.package_member(*system, *package, name, space),
            // An outside type around one of ours is often a pointer to it.
            Ty::Outside(_, arguments) if !rules.protocols.target.is_empty() && !arguments.is_empty() => {
                let inner = arguments.last().map(|inner| again(self, inner, inner)).filter(Found::is_found);
                self.is_guess |= inner.is_some();
                inner.unwrap_or(Found::miss(Miss::Foreign))
            }
            // An outside interface may be implemented here.
            Ty::Outside(..) | Ty::Tuple(_) => Found::miss(Miss::Foreign),
            Ty::Super(class) => {
                let (lineage, mut found) = (self.lineage(*class), Found::default());
                for layer in lineage.layers.iter().skip(1) {
                    if !found.is_found() {
                        self.take_members(layer, &[], &Ty::Parameter(*class), name, space, &mut found);
                    }
                }
                if found.is_found() { found } else { Found::miss(Miss::Foreign) }
            }
            Ty::Function(hits) => self.function_member(hits, name, space),
            Ty::Parameter(parameter) => {
                let bounds = self.bounds(*parameter);
                let mut found = Found::default();
                for bound in bounds.choices() {
                    found.add(again(self, bound, receiver));
                    if found.is_found() {
                        return Found { miss: Miss::None, ..found };
                    }
                }
                found
            }
            Ty::Either(choices) => {
                let (mut found, mut is_open) = (Found::default(), false);
                for choice in choices.iter() {
                    is_open |= matches!(choice, Ty::Unknown | Ty::Foreign);
                    found.add(again(self, choice, choice));
                }
                found.hits.sort_by_key(|hit| hit.def.file().is_none());
                if found.is_found() && !is_open {
                    found.miss = Miss::None;
                }
                found
            }
            Ty::Named(def, _)
                if self.def(*def).is(Kind::Module) && rules.declares_namespaces() && def.file().is_some() =>
            {
                self.namespace_member(*def, name, space, asker)
            }
            Ty::Named(def, _) if self.def(*def).is(Kind::Module) => {
                self.module_member(*def, name, space, Asker::Outside)
            }
            Ty::Named(def, _) if self.def(*def).is(Kind::TypeAlias) && !self.rules(def.unit).structural => {
                let target = self.underlying(ty);
                again(self, &target, &target)
            }
            Ty::Named(def, arguments) => {
                let found = self.declared_member(*def, arguments, receiver, name, space);
                let target = rules.protocols.target;
                if found.is_found() || target.is_empty() || space == Spaces::TYPE {
                    return found;
                }
                let pointee = self.declared_member(*def, arguments, receiver, target, Spaces::TYPE);
                if !pointee.is_found() || (arguments.is_empty() && def.file().is_none()) {
                    return found;
                }
                let pointee = self.type_of(&pointee).into_value();
                self.member(&pointee, name, space, asker)
            }
        }
    }

    /// Methods that were put on the prototype of a function.
    fn function_member(&mut self, function: &[Hit<'db>], name: &'db str, space: Spaces) -> Found<'db> {
        let Some(def) = function.first().map(|hit| hit.def) else { return Found::miss(Miss::Unknown) };
        let found = self.declared_member(def, &[], &Ty::Unknown, name, space);
        if found.is_found() {
            return found;
        }
        // After `exports = module.exports = f`, what is assigned to `exports` is a member of `f`.
        let root = DefRef::root(def.unit);
        let is_whole = self
            .named(root, WHOLE_EXPORT)
            .any(|it| self.model(def.unit).last_name(self.def(it).value) == Some(self.name(def)));
        let exports: Vec<DefRef> =
            self.named(root, name).filter(|&it| is_whole && self.def(it).flags.has(Flags::EXPORT_ONLY)).collect();
        Some(self.follow_all(exports.into_iter(), space)).filter(Found::is_found).unwrap_or(Found::miss(Miss::Foreign))
    }

    fn declared_member(
        &mut self,
        def: DefRef,
        arguments: &[Ty<'db>],
        receiver: &Ty<'db>,
        name: &'db str,
        space: Spaces,
    ) -> Found<'db> {
        let (rules, env) = (self.rules(def.unit), self.env_of(def, arguments));
        let collects = rules.overloads && space == Spaces::CALL;
        let mut found = Found::default();
        // Most members are in the type's own file, which spares the search for other `impl` blocks.
        self.take_members(&Hit { def, env: Env::new() }, &env, receiver, name, space, &mut found);
        if !found.is_found() && rules.modules == Some(Modules::Cargo) && !self.skips_extensions {
            let own = self.generic_self(def);
            for block in self.blocks_for(def, def.unit) {
                if self.def(block).supers == 0 && self.named(block, name).next().is_some() {
                    let layer = self.block_layer(block, &own);
                    self.take_members(&layer, &env, receiver, name, space, &mut found);
                }
            }
        }
        let is_assigned = |this: &Self, found: &Found| {
            found.hits.first().is_some_and(|hit| this.def(hit.def).flags.has(Flags::ASSIGNED))
        };
        if is_assigned(self, &found) {
            // Assigning to an inherited property makes no field, nor does it to one that has a declared type.
            let is_untyped = self.def(found.hits[0].def).ty == UNKNOWN;
            let is_typed = |this: &Self, hit: &Hit| {
                is_untyped && this.def(hit.def).sort.is_variable() && this.def(hit.def).ty != UNKNOWN
            };
            let (lineage, mut inherited) = (self.without_doubt(|this| this.lineage(def)), Found::default());
            for layer in lineage.layers.iter().skip(1) {
                if !inherited.is_found() {
                    self.take_members(layer, &env, receiver, name, space, &mut inherited);
                    inherited.hits.retain(|hit| self.def(hit.def).flags.has(Flags::GETTER) || is_typed(self, hit));
                }
            }
            return if inherited.hits.len() > 1 || inherited.hits.iter().any(|it| is_typed(self, it)) {
                inherited
            } else {
                found
            };
        }
        if found.is_found() && !collects {
            return found;
        }
        let lineage = if found.is_found() { self.without_doubt(|this| this.lineage(def)) } else { self.lineage(def) };
        for (index, layer) in lineage.layers.iter().enumerate().skip(1) {
            // Two blocks may implement one generic trait, or be built under different conditions.
            let is_rival = self.def(layer.def).is(Kind::Impl) && self.def(lineage.layers[index - 1].def).is(Kind::Impl);
            if found.is_found() && !collects && !is_rival {
                break;
            }
            self.take_members(layer, &env, receiver, name, space, &mut found);
        }
        if !found.is_found() {
            let is_outside = def.file().is_none();
            let has_outside_base = lineage.layers.iter().any(|it| it.def.file().is_none())
                || lineage.opaque.iter().any(|it| !it.is_empty());
            found.miss = match () {
                () if lineage.opaque.contains(&"") => Miss::Unknown,
                () if is_outside && rules.protocols.target.is_empty() => Miss::Outside,
                () if has_outside_base || !rules.dynamic || self.augments_platform(def) => Miss::Foreign,
                () => Miss::Unknown,
            };
        }
        found
    }

    fn take_members(
        &mut self,
        layer: &Hit<'db>,
        outer: &[(DefRef, Ty<'db>)],
        receiver: &Ty<'db>,
        name: &'db str,
        space: Spaces,
        found: &mut Found<'db>,
    ) {
        let nearer = found.hits.len();
        for member in self.named(layer.def, name) {
            let is_overridden = found.hits[..nearer].iter().any(|hit| self.overrides(hit.def, member));
            if is_overridden || self.is_on_other_side(member) {
                continue;
            }
            let mut own = self.follow(member, space);
            for hit in &mut own.hits {
                hit.env = layer.within(outer).env;
                hit.env.insert(0, (layer.def, receiver.clone()));
            }
            found.add(own);
        }
    }

    /// Whether two methods of one name in related types are the same method, where overloads exist.
    pub fn overrides(&self, method: DefRef, base: DefRef) -> bool {
        if !self.rules(method.unit).overloads {
            return !self.def(self.parent(base)).is(Kind::Impl)
                || self.def(self.parent(method)).supers == 0 && self.def(self.parent(base)).supers != 0;
        }
        let spelling = |parameter: DefRef| {
            let (model, ty) = (self.model(parameter.unit), self.def(parameter).ty);
            match model.expr(ty) {
                Expr::Def(id) if model.def(id).sort == Sort::TypeParameter => None,
                Expr::Builtin { name, .. } => Some(model.name(name)),
                _ => model.last_name(ty),
            }
        };
        let parameters = |def: DefRef| self.defs(def, self.def(def).parameters).map(spelling).collect::<Vec<_>>();
        let (own, inherited) = (parameters(method), parameters(base));
        let labels = |def: DefRef| self.defs(def, self.def(def).parameters).filter_map(|it| self.label(it));
        own.len() == inherited.len()
            && labels(method).eq(labels(base))
            && own.iter().zip(&inherited).all(|(own, inherited)| inherited.is_none() || own == inherited)
    }

    pub(super) fn type_name(&self, ty: &Ty<'db>) -> Option<&'db str> {
        match ty {
            Ty::Named(def, _) => Some(self.name(*def)),
            Ty::Outside(name, _) | Ty::OutsidePath(name) => Some(name),
            _ => None,
        }
    }

    /// Whether some standard type has a member of this name, which makes an unknown receiver likely to be one.
    pub fn prelude_has_member(&self, unit: Unit, name: &str) -> bool {
        let Some(model) = self.prelude_of(unit).map(|prelude| self.model(prelude.unit)) else { return false };
        model.defs().any(|(id, def)| def.parent != 0 && !def.flags.has(Flags::LOCAL) && model.def_name(id) == name)
    }
}
