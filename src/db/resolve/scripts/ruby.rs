//! Ruby: constants by nesting and then by ancestry, and the methods of a class apart from those of its objects.

use std::cmp::Reverse;

use crate::db::modules::scripts;
use crate::db::resolve::declarations::unchained;
use crate::db::resolve::resolver::Resolver;
use crate::db::resolve::types::{DefRef, Found, Miss, Ty, Unit};
use crate::syntax::Kind;
use crate::syntax::model::{Expr, ExprId, FILE, Flags, Spaces};
use crate::syntax::rules::Modules;

/// The member by which the query marks a path as relative to its file.
const RELATIVE: &str = ".";
/// The module whose methods a mixin, by convention, gives to the class that includes it.
const CLASS_METHODS: &str = "ClassMethods";

impl<'db> Resolver<'db> {
    pub(super) fn find_in_ruby(&mut self, unit: Unit, expr: Expr) -> Option<Found<'db>> {
        let model = self.model(unit);
        Some(match expr {
            Expr::Module { path, .. } => self.required(unit, model.name(path), false),
            Expr::Keyword { callee, name } => {
                let mut found = self.keyword(unit, callee, model.name(name));
                found.hits.retain(|hit| self.def(hit.def).flags.has(Flags::KEYWORD));
                if found.is_found() { found } else { Found::miss(Miss::Outside) }
            }
            Expr::Name { name, within, .. } => self.constant(DefRef { unit, id: within }, model.name(name)),
            Expr::Member { of, name, space } => match (model.expr(of), model.name(name)) {
                (Expr::Module { path, .. }, RELATIVE) => self.required(unit, model.name(path), true),
                (Expr::Module { .. }, name) => self.constant(DefRef::root(unit), name),
                (_, name) if space == Spaces::ORDINARY => self.scoped_constant(unit, of, name),
                (_, name) if space == Spaces::SIGIL => self.instance_variable(unit, of, name),
                (_, name) => self.method(unit, of, name, space),
            },
            _ => return None,
        })
    }

    fn required(&self, unit: Unit, path: &'db str, is_relative: bool) -> Found<'db> {
        let Unit::File(file) = unit else { return Found::outside(path) };
        let located = scripts::ruby(self.db, self.view, file.path(self.db), path, is_relative);
        self.located(Some(located), Modules::RUBY, path)
    }

    fn constant(&mut self, within: DefRef, name: &'db str) -> Found<'db> {
        let unit = within.unit;
        let mut nesting = self.scopes(within);
        // `class A::B` does not put `A` in sight.
        nesting.retain(|&scope| scope.id != FILE && !self.def(scope).is(Kind::Impl));
        let mut found = nesting.iter().find_map(|&scope| self.own_constant(scope, name, unit));
        let is_nested = |this: &Self| {
            this.reach(unit).is_some_and(|reach| this.declared(reach, name).iter().any(|it| !it.owner.is_empty()))
        };
        if let Some(&innermost) = nesting.first().filter(|_| found.is_none() && is_nested(self)) {
            found = self.inherited_constant(innermost, name, unit);
        }
        found.or_else(|| self.own_constant(DefRef::root(unit), name, unit)).unwrap_or(Found::outside(name))
    }

    fn scoped_constant(&mut self, unit: Unit, of: ExprId, name: &'db str) -> Found<'db> {
        let ty = self.ty(unit, of);
        let found = match ty {
            Ty::Named(scope, _) | Ty::Parameter(scope) => {
                self.own_constant(scope, name, unit).or_else(|| self.inherited_constant(scope, name, unit))
            }
            // A namespace that only `class A::B` spells, and that an autoloader makes up.
            Ty::OutsidePath(_) => {
                let (first, mut path) = unchained(self.model(unit), of);
                if let Expr::Name { name, .. } = first {
                    path.insert(0, self.model(unit).name(name));
                }
                Some(self.owned_by(&path, name, Spaces::VALUE, unit)).filter(Found::is_found)
            }
            _ => return Found::miss(Miss::Unknown),
        };
        found.unwrap_or(Found::outside(name))
    }

    /// Of a reopened class, the part in the file that is named for it comes first.
    fn own_constant(&mut self, scope: DefRef, name: &'db str, asker: Unit) -> Option<Found<'db>> {
        let mut found = self.owned_by(&self.path_of(scope), name, Spaces::VALUE, asker);
        if !found.is_found() {
            // The members of a class in a block have no path.
            found = self.follow_all(self.named(scope, name), Spaces::VALUE);
        }
        found.hits.sort_by_cached_key(|hit| {
            let stem = hit.def.file().map(|file| file.path(self.db).file_name().trim_end_matches(".rb"));
            let is_namesake = stem.is_some_and(|stem| stem.replace('_', "").eq_ignore_ascii_case(name));
            Reverse((is_namesake, self.def(hit.def).supers != 0, self.members_of(hit.def).count()))
        });
        found.is_found().then_some(found)
    }

    fn inherited_constant(&mut self, scope: DefRef, name: &'db str, asker: Unit) -> Option<Found<'db>> {
        let lineage = self.without_doubt(|this| this.lineage(scope));
        lineage.layers.iter().skip(1).find_map(|layer| self.own_constant(layer.def, name, asker))
    }

    /// One that nothing assigns is declared by its attribute.
    fn instance_variable(&mut self, unit: Unit, of: ExprId, name: &'db str) -> Found<'db> {
        let ty = self.ty(unit, of);
        let found = match ty {
            Ty::Unknown => self.follow_all(self.named(DefRef::root(unit), name), Spaces::SIGIL),
            _ => self.member(&ty, name, Spaces::SIGIL, unit),
        };
        if found.is_found() {
            return found;
        }
        let mut attribute = self.member(&ty, name, Spaces::CALL | Spaces::TAG, unit);
        attribute.hits.retain(|hit| self.def(hit.def).is(Kind::Field));
        if attribute.is_found() { attribute } else { Found::miss(Miss::Unknown) }
    }

    fn method(&mut self, unit: Unit, of: ExprId, name: &'db str, space: Spaces) -> Found<'db> {
        let (model, receiver) = (self.model(unit), self.model(unit).expr(of));
        let own = if let Expr::Apply { of, .. } = receiver { model.expr(of) } else { receiver };
        let (ty, is_class) = match own {
            Expr::Super(class) => (Ty::Super(DefRef { unit, id: class }), own != receiver),
            _ => (self.ty(unit, of), self.names_type(unit, of) || model.last_name(of) == Some("class")),
        };
        let found = self.on_side(&ty, name, space, unit, Some(is_class));
        if found.is_found() {
            return found;
        }
        if name == "new" {
            let constructor = self.on_side(&ty, "initialize", space, unit, None);
            return match ty {
                Ty::Named(class, _) | Ty::Parameter(class) if !constructor.is_found() => Found::def(class),
                _ => constructor,
            };
        }
        let mut other = self.on_side(&ty, name, space, unit, None);
        if is_class {
            // A module's methods become a class's own by `extend`, `extend self` and `module_function`.
            let is_mixed_in = |def: DefRef| (self.def(def).flags | self.def(self.parent(def)).flags).has(Flags::MIXIN);
            other.hits.retain(|hit| is_mixed_in(hit.def));
            other = if other.is_found() { other } else { self.class_method_of_mixin(&ty, name, space, unit) };
        } else {
            // A variable may hold a class.
            self.is_guess |= other.is_found();
        }
        if other.is_found() {
            return other;
        }
        let Expr::This(class) = own else { return found };
        // What is defined outside any class is a method of every object.
        let global = self.owned_by(&[], name, space, unit);
        self.is_guess |= class != FILE && global.hits.iter().any(|hit| hit.def.unit != unit);
        if global.is_found() { global } else { found }
    }

    fn class_method_of_mixin(&mut self, ty: &Ty<'db>, name: &'db str, space: Spaces, asker: Unit) -> Found<'db> {
        let (Ty::Named(class, _) | Ty::Parameter(class)) = *ty else { return Found::default() };
        let lineage = self.lineage(class);
        let modules = lineage.layers.iter().flat_map(|layer| self.named(layer.def, CLASS_METHODS));
        let modules: Vec<DefRef> = modules.collect();
        let mut each = modules.into_iter().map(|module| self.on_side(&Ty::named(module), name, space, asker, None));
        each.find(Found::is_found).unwrap_or_default()
    }

    /// A method of the class itself, of its objects, or with `None` of either.
    fn on_side(&mut self, ty: &Ty<'db>, name: &'db str, space: Spaces, asker: Unit, side: Option<bool>) -> Found<'db> {
        let outer = std::mem::replace(&mut self.wanted_side, side);
        let found = self.member(ty, name, space, asker);
        self.wanted_side = outer;
        found
    }

    /// Whether the search in hand is for a class's own methods and this is an object's, or the other way round.
    pub(in crate::db::resolve) fn is_on_other_side(&self, member: DefRef) -> bool {
        self.wanted_side.is_some_and(|is_class| {
            let def = self.def(member);
            member.file().is_some() && def.spaces != Spaces::SIGIL && def.flags.has(Flags::STATIC) != is_class
        })
    }
}
