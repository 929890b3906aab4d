//! What only JavaScript and TypeScript have: CommonJS, symbols as keys, JSDoc's loose names, and the platform's types.

use super::resolver::Resolver;
use super::types::{DefRef, Found, Ty, Unit};
use crate::db::{File, files_defining, modules};
use crate::syntax::Kind;
use crate::syntax::model::{Expr, ExprId, Flags, Spaces};
use crate::syntax::rules::Modules;

impl<'db> Resolver<'db> {
    /// CommonJS's `exports` or `module.exports`.
    pub(super) fn is_own_exports(&self, unit: Unit, expr: ExprId) -> bool {
        let model = self.model(unit);
        let is_global = |expr, global: &str| {
            matches!(model.expr(expr), Expr::Name { name, .. } if model.name(name) == global)
                && self.named(DefRef::root(unit), global).next().is_none()
        };
        self.rules(unit).modules == Some(Modules::Node)
            && match model.expr(expr) {
                Expr::Member { of, name, .. } => model.name(name) == "exports" && is_global(of, "module"),
                _ => is_global(expr, "exports"),
            }
    }

    /// The type of a member that is declared as `[key]`.
    pub(super) fn keyed_by(&mut self, ty: &Ty<'db>, key: &str, unit: Unit) -> Option<Ty<'db>> {
        let written = format!("[{key}]");
        let has_it = |this: &Self, layer: DefRef| this.named(layer, &written).next().map(|it| this.name(it));
        let name = std::cell::Cell::new(None);
        self.without_doubt(|this| {
            this.layer_where(ty, &|this, layer| has_it(this, layer).inspect(|it| name.set(Some(*it))).is_some())
        })?;
        let found = self.member(ty, name.get()?, Spaces::VALUE, unit);
        Some(self.type_of(&found))
    }

    /// JSDoc often names a type that its file does not import. The nearest is taken to be meant.
    pub(super) fn documented_type(&mut self, file: File, name: &'db str) -> Found<'db> {
        if self.outside(Unit::File(file), name).is_found() {
            return Found::default();
        }
        let mut found = self.anywhere_in(Modules::Node, file, name, Spaces::TYPE);
        found.hits.truncate(1);
        self.is_guess |= found.is_found();
        found
    }

    /// What the workspace adds to a browser's `window`.
    pub(super) fn window(&mut self) -> Ty<'db> {
        let mut found =
            self.in_files(files_defining(self.db, self.view, "Window".to_owned()).to_vec(), "Window", Spaces::TYPE);
        found.hits.retain(|hit| self.def(hit.def).is(Kind::Interface) && self.augments_platform(hit.def));
        if found.is_found() { self.type_of(&found) } else { Ty::OutsidePath("window") }
    }

    /// Whether an interface probably only adds to one that the platform declares.
    pub(super) fn augments_platform(&self, def: DefRef) -> bool {
        let is_ambient = |file| modules::ambient_files(self.db, self.view).contains(&file);
        let is_private = self.rules(def.unit).modules == Some(Modules::Node) && !self.def(def).flags.has(Flags::PUBLIC);
        is_private
            && (self.name(def) == "Window"
                || def.file().is_some_and(|it| it.path(self.db).ends_with(".d.ts") && is_ambient(it)))
    }
}
