//! Members of types: their own, their `impl` blocks', and what they inherit, embed or point to.

use std::rc::Rc;

use super::lookup::Asker;
use super::resolver::{Resolver, Task};
use super::types::{DefRef, Env, Found, Hit, Miss, Ty, Unit};
use crate::db::modules::prefetch_closed;
use crate::db::{Db, File, View, files_defining, files_mentioning};
use crate::syntax::Kind;
use crate::syntax::model::{DefId, Flags, Sort, Spaces};
use crate::syntax::rules::Modules;

/// The containers whose members a type has, in the order in which they are searched.
#[derive(Default)]
pub(super) struct Lineage<'db> {
    /// In terms of the type's own parameters.
    pub layers: Vec<Hit<'db>>,
    /// The supertypes that cannot be looked into. An unknown one has no name.
    pub opaque: Vec<&'db str>,
}

const MAX_LAYERS: usize = 96;
/// The prelude's type whose members every type has.
const UNIVERSAL_BASE: &str = "Base";

/// The `impl` blocks of a type, wherever they are.
#[salsa::tracked(returns(deref), lru = 8192)]
fn extensions(db: &dyn Db, view: View, file: File, id: DefId) -> Vec<DefRef> {
    let (mut resolver, def) = (Resolver::new(db, view), DefRef::new(file, id));
    resolver.skips_extensions = true;
    let name = resolver.name(def);
    let files = match resolver.rules(def.unit).modules {
        _ if name.is_empty() => &[],
        Some(Modules::Go) => resolver.in_folder(resolver.folder_of(file), Modules::Go, name),
        Some(Modules::Cargo) => files_mentioning(db, view, name.to_owned()),
        _ => std::slice::from_ref(&file),
    };
    prefetch_closed(db, view, files);
    let mut blocks: Vec<DefRef> = files.iter().flat_map(|&file| resolver.blocks_for(def, Unit::File(file))).collect();
    blocks.sort_by_key(|&block| (resolver.def(block).supers != 0, resolver.is_unlikely(block)));
    blocks
}

impl<'db> Resolver<'db> {
    fn blocks_for(&mut self, def: DefRef, unit: Unit) -> Vec<DefRef> {
        let (model, name) = (self.model(unit), self.name(def));
        let blocks = model.defs().filter(|&(id, block)| block.is(Kind::Impl) && model.def_name(id) == name);
        let extends = |ty: &Ty| ty.choices().iter().any(|ty| matches!(ty, Ty::Named(other, _) if *other == def));
        let was_guess = self.is_guess;
        let blocks =
            blocks.filter(|(_, block)| extends(&self.ty(unit, block.ty))).map(|(id, _)| DefRef { unit, id }).collect();
        self.is_guess = was_guess;
        blocks
    }

    pub(super) fn generic_self(&self, def: DefRef) -> Ty<'db> {
        Ty::Named(def, self.defs(def, self.def(def).generics).map(Ty::Parameter).collect())
    }

    /// Arguments that are left out are unknown.
    pub(super) fn env_of(&self, def: DefRef, arguments: &[Ty<'db>]) -> Env<'db> {
        self.defs(def, self.def(def).generics).zip(arguments.iter().cloned()).collect()
    }

    fn block_layer(&mut self, block: DefRef, ty: &Ty<'db>) -> Hit<'db> {
        let (was_guess, mut env) = (self.is_guess, Env::new());
        if self.def(block).generics != 0 {
            let extended = self.ty(block.unit, self.def(block).ty);
            for choice in extended.choices() {
                self.unify(choice, ty, &mut env);
            }
        }
        self.is_guess = was_guess;
        Hit { def: block, env }
    }

    pub(super) fn lineage(&mut self, def: DefRef) -> Rc<Lineage<'db>> {
        if let Some((lineage, is_guess)) = self.lineages.get(&def) {
            self.is_guess |= *is_guess;
            return lineage.clone();
        }
        let work = |this: &mut Self| this.watching(|this| Rc::new(this.trace(def)));
        match self.guarded(Task::Lineage(def), work) {
            Some((result, is_whole)) => {
                if is_whole {
                    self.lineages.insert(def, result.clone());
                }
                result.0
            }
            None => Rc::new(Lineage { layers: vec![Hit { def, env: Env::new() }], opaque: Vec::new() }),
        }
    }

    fn trace(&mut self, def: DefRef) -> Lineage<'db> {
        let (own, found) = (self.generic_self(def), self.def(def));
        let mut lineage = Lineage { layers: vec![Hit { def, env: Env::new() }], opaque: Vec::new() };
        // Declarations of one name merge, and `impl` blocks add to a type.
        if self.rules(def.unit).modules == Some(Modules::Node) && !self.name(def).is_empty() {
            let twins = self
                .named(self.parent(def), self.name(def))
                .filter(|&it| it != def && self.def(it).sort.is_container());
            lineage.layers.extend(twins.map(|twin| Hit { def: twin, env: self.env_of(twin, own.arguments()) }));
        }
        if let Some(file) = def.file().filter(|_| !self.skips_extensions && !found.is(Kind::Variant)) {
            for &block in extensions(self.db, self.view, file, def.id) {
                lineage.layers.push(self.block_layer(block, &own));
            }
        }
        let mut supers = Vec::new();
        let was_guess = self.is_guess;
        for layer in lineage.layers.clone() {
            for &written in self.model(layer.def.unit).list(self.def(layer.def).supers) {
                supers.push(self.ty(layer.def.unit, written).substitute(&layer.env));
            }
        }
        // One doubtful trait among many must not make every member doubtful.
        self.is_guess &= was_guess || self.rules(def.unit).modules != Some(Modules::Cargo);
        match found.sort {
            Sort::Item(Kind::Variant) if self.def(self.parent(def)).sort.is_type() => {
                supers.push(Ty::named(self.parent(def)))
            }
            Sort::Item(Kind::TypeAlias) => supers.push(self.ty(def.unit, found.ty)),
            _ => {}
        }
        let own_layers = lineage.layers.len();
        for ty in &supers {
            for ty in self.expand(ty).choices() {
                self.inherit(def, ty, own_layers, &mut lineage);
            }
        }
        lineage.layers.truncate(MAX_LAYERS);
        lineage
    }

    fn inherit(&mut self, def: DefRef, base: &Ty<'db>, own_layers: usize, lineage: &mut Lineage<'db>) {
        let (base, arguments) = match base {
            Ty::Named(base, _) if *base == def => return,
            Ty::Named(base, arguments) => (*base, arguments),
            Ty::Outside(name, _) | Ty::OutsidePath(name) => return lineage.opaque.push(name),
            Ty::Function(_) | Ty::Tuple(_) => return,
            _ => return lineage.opaque.push(""),
        };
        let (inherited, env) = (self.lineage(base), self.env_of(base, arguments));
        // A shared base comes after all that derive from it, as in Python's order.
        for layer in &inherited.layers {
            match lineage.layers.iter().position(|known| known.def == layer.def) {
                Some(earlier) if earlier < own_layers || !self.rules(def.unit).dynamic => continue,
                Some(earlier) => drop(lineage.layers.remove(earlier)),
                None => {}
            }
            lineage.layers.push(layer.within(&env));
        }
        lineage.opaque.extend(inherited.opaque.iter().take(MAX_LAYERS));
    }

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

    /// What is known of a type parameter, or of the `self` of a class.
    pub(super) fn bounds(&mut self, parameter: DefRef) -> Ty<'db> {
        let def = self.def(parameter);
        if def.sort != Sort::TypeParameter {
            return self.generic_self(parameter);
        }
        let bounds: Vec<Ty> =
            self.model(parameter.unit).list(def.supers).iter().map(|&it| self.ty(parameter.unit, it)).collect();
        if bounds.is_empty() { Ty::Unknown } else { Ty::either(bounds).into_value() }
    }

    pub(super) fn member(&mut self, ty: &Ty<'db>, name: &'db str, space: Spaces, asker: Unit) -> Found<'db> {
        let found =
            self.nested(|this| this.member_as(ty, ty, name, space, asker)).unwrap_or(Found::miss(Miss::Unknown));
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
        let is_value = !matches!(ty, Ty::Package(..) | Ty::OutsidePath(_)) && found.miss != Miss::Missing;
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
            Ty::OutsidePath(_) => self.outside(asker, name),
            Ty::Package(system, package) => self.package_member(*system, *package, name, space),
            // An outside type around one of ours is often a pointer to it.
            Ty::Outside(_, arguments) if !rules.protocols.target.is_empty() && !arguments.is_empty() => {
                let inner = arguments.last().map(|inner| again(self, inner, inner)).filter(Found::is_found);
                self.is_guess |= inner.is_some();
                inner.unwrap_or(Found::miss(Miss::Foreign))
            }
            Ty::Outside(..) | Ty::Tuple(_) => Found::miss(if rules.dynamic { Miss::Foreign } else { Miss::Outside }),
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
        if found.is_found() { found } else { Found::miss(Miss::Foreign) }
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
            // Assigning to an inherited property makes no field.
            let (lineage, mut inherited) = (self.without_doubt(|this| this.lineage(def)), Found::default());
            for layer in lineage.layers.iter().skip(1) {
                if !inherited.is_found() {
                    self.take_members(layer, &env, receiver, name, space, &mut inherited);
                    inherited.hits.retain(|hit| self.def(hit.def).flags.has(Flags::GETTER));
                }
            }
            return if inherited.hits.len() > 1 { inherited } else { found };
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
                () if has_outside_base || !rules.dynamic => Miss::Foreign,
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
            if is_overridden {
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
                crate::syntax::model::Expr::Def(id) if model.def(id).sort == Sort::TypeParameter => None,
                crate::syntax::model::Expr::Builtin { name, .. } => Some(model.name(name)),
                _ => model.last_name(ty),
            }
        };
        let parameters = |def: DefRef| self.defs(def, self.def(def).parameters).map(spelling).collect::<Vec<_>>();
        let (own, inherited) = (parameters(method), parameters(base));
        own.len() == inherited.len()
            && own.iter().zip(&inherited).all(|(own, inherited)| inherited.is_none() || own == inherited)
    }

    /// A method of a trait that is implemented for every type with some bound, or for an outside type.
    fn by_blanket_impl(&mut self, ty: &Ty<'db>, name: &'db str, asker: Unit) -> Option<Found<'db>> {
        if self.skips_extensions || matches!(asker, Unit::Prelude(_)) || *ty == Ty::Nothing {
            return None;
        }
        let mut best: Option<(u8, Hit)> = None;
        for &file in files_defining(self.db, self.view, name.to_owned()) {
            let model = self.model(Unit::File(file));
            for (id, block) in model.defs().filter(|(_, block)| block.is(Kind::Impl) && block.supers != 0) {
                let block_ref = DefRef::new(file, id);
                let trait_name =
                    model.list(block.supers).first().and_then(|&it| model.last_name(it)).unwrap_or_default();
                let traits =
                    model.defs().filter(|&(id, it)| it.is(Kind::Interface) && model.def_name(id) == trait_name);
                let mut holders = std::iter::once(id).chain(traits.map(|(id, _)| id));
                let Some(method) = holders.find_map(|holder| model.members_named(holder, name).first().copied()) else {
                    continue;
                };
                let was_guess = self.is_guess;
                let fit = self.block_fit(block_ref, ty, trait_name, asker);
                self.is_guess = was_guess;
                if fit > best.as_ref().map_or(0, |(fit, _)| *fit) {
                    let mut hit = self.block_layer(block_ref, ty);
                    hit.def = block_ref.with(method);
                    hit.env.push((self.parent(hit.def), ty.clone()));
                    best = Some((fit, hit));
                }
            }
        }
        let (fit, hit) = best?;
        self.is_guess |= fit < 3;
        Some(Found { hits: vec![hit], ..Found::default() })
    }

    /// From 0, the block does not apply to `ty`, to 3, it surely does.
    fn block_fit(&mut self, block: DefRef, ty: &Ty<'db>, trait_name: &str, asker: Unit) -> u8 {
        let model = self.model(asker);
        let is_imported = model.defs().any(|(id, def)| {
            model.def_name(id) == trait_name
                || (def.sort == Sort::Import && model.last_name(def.value) == Some(trait_name))
        });
        let may_be_imported =
            is_imported || model.defs().any(|(id, _)| model.def_name(id) == crate::syntax::model::WILDCARD);
        match self.ty(block.unit, self.def(block).ty).into_value() {
            Ty::Parameter(parameter) => {
                let bounds = self.bounds(parameter);
                let mut ours = bounds.choices().iter().filter_map(|bound| match bound {
                    Ty::Named(def, _) if def.file().is_some() => Some(*def),
                    _ => None,
                });
                match ours.next() {
                    Some(bound) if self.as_base(ty, bound).is_some() => 3,

                    _ => u8::from(is_imported),
                }
            }
            extended
                if may_be_imported && self.type_name(&extended).is_some_and(|it| Some(it) == self.type_name(ty)) =>
            {
                if matches!(extended, Ty::Named(def, _) if def.file().is_some()) { 0 } else { 2 }
            }
            _ => 0,
        }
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

    /// The type arguments with which `ty` is a `base`.
    pub(super) fn as_base(&mut self, ty: &Ty<'db>, base: DefRef) -> Option<Vec<Ty<'db>>> {
        self.layer_where(ty, &|_, layer| layer == base)
    }

    /// The type arguments of the first layer of `ty` that `is_wanted`.
    pub(super) fn layer_where(
        &mut self,
        ty: &Ty<'db>,
        is_wanted: &dyn Fn(&Self, DefRef) -> bool,
    ) -> Option<Vec<Ty<'db>>> {
        match self.expand(ty) {
            Ty::Named(def, arguments) if is_wanted(self, def) => Some(arguments.to_vec()),
            Ty::Named(def, arguments) => {
                let lineage = self.lineage(def);
                let layer = lineage
                    .layers
                    .iter()
                    .find(|layer| is_wanted(self, layer.def))?
                    .within(&self.env_of(def, &arguments));
                Some(self.generic_self(layer.def).substitute(&layer.env).arguments().to_vec())
            }
            Ty::Parameter(parameter) => {
                let bounds = self.bounds(parameter);
                self.nested(|this| this.layer_where(&bounds, is_wanted))?
            }
            Ty::Either(choices) => {
                choices.iter().find_map(|choice| self.nested(|this| this.layer_where(choice, is_wanted))?)
            }
            _ => None,
        }
    }
}
