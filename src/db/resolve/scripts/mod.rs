//! The languages whose names are found by rules of their own. Each module says what differs, and the rest is shared.

mod elixir;
mod globals;
mod php;
mod ruby;

use super::declarations::Path;
use super::resolver::Resolver;
use super::types::{DefRef, Found, Unit};
use crate::syntax::Kind;
use crate::syntax::model::{Expr, ExprId, FILE, Spaces};
use crate::syntax::rules::Modules;

impl<'db> Resolver<'db> {
    /// `None` leaves the expression to the shared rules.
    pub(super) fn find_in_script(&mut self, unit: Unit, expr: ExprId) -> Option<Found<'db>> {
        let (model, system) = (self.model(unit), self.rules(unit).modules?);
        match (system, model.expr(expr)) {
            (Modules::RUBY, expr) => self.find_in_ruby(unit, expr),
            (Modules::PHP, expr) => self.find_in_php(unit, expr),
            (Modules::ELIXIR, _) => self.find_in_elixir(unit, expr),
            (Modules::Lua, expr) => self.find_in_lua(unit, expr),
            (Modules::Shell, Expr::Name { name, space, .. }) => Some(self.shell_name(unit, model.name(name), space)),
            (Modules::Zig, Expr::Name { name, within, .. }) => {
                Some(self.zig_name(DefRef { unit, id: within }, model.name(name)))
            }
            _ => None,
        }
    }

    /// A declaration of any container around the name. Fields and variants need their container.
    fn zig_name(&mut self, within: DefRef, name: &'db str) -> Found<'db> {
        for scope in self.scopes(within) {
            let is_declaration = |def: &DefRef| self.def(*def).spaces.meets(Spaces::CALL);
            let own: Vec<DefRef> = self.named(scope, name).filter(is_declaration).collect();
            if !own.is_empty() {
                return self.follow_all(own.into_iter(), Spaces::ORDINARY);
            }
        }
        let mut found = self.lookup(within.with(FILE), name, Spaces::CALL);
        found.hits.retain(|hit| !self.def(hit.def).is(Kind::Field));
        found
    }

    /// The definitions called `name` whose container has the path `owner`.
    fn owned_by(&mut self, owner: &[&'db str], name: &'db str, space: Spaces, asker: Unit) -> Found<'db> {
        let Some(reach) = self.reach(asker) else { return Found::default() };
        let declared = self.declared(reach, name);
        self.among(&declared, &|other: &Path| other == owner, space, asker)
    }
}
