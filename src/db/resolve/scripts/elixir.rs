//! Elixir: a module's name is absolute once its alias is expanded, and a function is known by its name and arity.

use crate::db::resolve::declarations::Path;
use crate::db::resolve::resolver::Resolver;
use crate::db::resolve::types::{DefRef, Found, Miss, Ty, Unit};
use crate::syntax::Kind;
use crate::syntax::model::{Expr, ExprId, Flags, Sort, Spaces, WILDCARD};

/// Bounds the aliases that are followed in one name.
const MAX_ALIASES: usize = 16;

impl<'db> Resolver<'db> {
    pub(super) fn find_in_elixir(&mut self, unit: Unit, expr: ExprId) -> Option<Found<'db>> {
        let model = self.model(unit);
        match model.expr(expr) {
            Expr::Call { callee, arguments } => self.elixir_name(unit, callee, Some(model.list(arguments).len())),
            _ => self.elixir_name(unit, expr, None),
        }
    }

    fn elixir_name(&mut self, unit: Unit, expr: ExprId, arity: Option<usize>) -> Option<Found<'db>> {
        let model = self.model(unit);
        let (Expr::Name { name, space, .. } | Expr::Member { name, space, .. }) = model.expr(expr) else { return None };
        let name = model.name(name);
        if name.starts_with(char::is_uppercase) {
            let path = self.module_path(unit, expr, &mut Vec::new()).unwrap_or_default();
            let found = path.split_last().map(|(last, owner)| self.owned_by(owner, last, Spaces::ORDINARY, unit));
            return Some(found.filter(Found::is_found).unwrap_or(Found::outside(name)));
        }
        Some(match model.expr(expr) {
            Expr::Name { within, .. } => self.local_name(DefRef { unit, id: within }, name, space, arity),
            Expr::Member { of, .. } => match self.ty(unit, of) {
                Ty::Named(module, _) => {
                    let found = self.in_module(module, name, space, arity);
                    // `use` may have put it there.
                    if found.is_found() { found } else { Found::miss(Miss::Foreign) }
                }
                ty => self.member(&ty, name, space, unit),
            },
            _ => return None,
        })
    }

    /// `skipped` holds the aliases that are being expanded, which do not see themselves.
    fn module_path(&self, unit: Unit, expr: ExprId, skipped: &mut Vec<DefRef>) -> Option<Path<'db>> {
        let (model, at) = (self.model(unit), |id| DefRef { unit, id });
        let meant = match model.expr(expr) {
            Expr::Member { of, name, .. } => {
                return Some([self.module_path(unit, of, skipped)?, vec![model.name(name)]].concat());
            }
            Expr::This(id) | Expr::Def(id) => at(id),
            Expr::Name { name, within, .. } => {
                let name = model.name(name);
                let mut near = self.scopes(at(within)).into_iter().flat_map(|scope| self.named(scope, name));
                let is_alias = |it: &DefRef| !skipped.contains(it) && !self.def(*it).is(Kind::Impl);
                let Some(near) = near.find(is_alias) else { return Some(vec![name]) };
                near
            }
            _ => return None,
        };
        match self.def(meant).sort {
            Sort::Import if skipped.len() < MAX_ALIASES => {
                skipped.push(meant);
                self.module_path(unit, self.def(meant).value, skipped)
            }
            sort => sort.is_container().then(|| self.path_of(meant)),
        }
    }

    /// What the module itself defines, or else what it imports. The functions of modules around it are out of sight.
    fn local_name(&mut self, within: DefRef, name: &'db str, space: Spaces, arity: Option<usize>) -> Found<'db> {
        // A name without parentheses that is no variable is a type, or a call.
        let (space, arity) = if space == Spaces::VALUE { (Spaces::TAG, Some(0)) } else { (space, arity) };
        let own = self.in_module(within, name, if space == Spaces::SIGIL { space } else { Spaces::CALL }, arity);
        if own.is_found() || space == Spaces::SIGIL {
            return own;
        }
        let imports: Vec<DefRef> = self.scopes(within).into_iter().flat_map(|it| self.named(it, WILDCARD)).collect();
        for import in imports {
            for module in self.follow(import, Spaces::ALL).hits {
                let mut found = self.in_module(module.def, name, Spaces::CALL, arity);
                found.hits.retain(|hit| !self.def(hit.def).flags.has(Flags::PRIVATE));
                if found.is_found() {
                    return found;
                }
            }
        }
        Found::miss(Miss::Foreign)
    }

    /// Types are written as calls are, and count where no function fits.
    fn in_module(&mut self, module: DefRef, name: &'db str, space: Spaces, arity: Option<usize>) -> Found<'db> {
        let fitting = self.named(module, name).filter(|&it| arity.is_none_or(|count| self.has_arity(it, count)));
        let found = self.follow_all(fitting.collect::<Vec<_>>().into_iter(), space);
        if found.is_found() || space != Spaces::CALL {
            return found;
        }
        self.follow_all(self.named(module, name), Spaces::TAG)
    }

    fn has_arity(&self, function: DefRef, count: usize) -> bool {
        let parameters = || self.defs(function, self.def(function).parameters);
        let required = parameters().filter(|&it| !self.def(it).flags.has(Flags::OPTIONAL)).count();
        !self.def(function).sort.is_callable() || (required..=parameters().count()).contains(&count)
    }
}
