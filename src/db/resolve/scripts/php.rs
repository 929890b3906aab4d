//! PHP: qualified names, `parent`, and properties that a base has declared.

use crate::db::modules::scripts;
use crate::db::resolve::declarations::Path;
use crate::db::resolve::resolver::Resolver;
use crate::db::resolve::types::{DefRef, Found, Miss, Ty, Unit};
use crate::syntax::Kind;
use crate::syntax::model::{Expr, ExprId, Flags, Sort, Spaces};
use crate::syntax::rules::Modules;

fn parts(path: &str) -> Path<'_> {
    path.split('\\').filter(|part| !part.is_empty()).collect()
}

impl<'db> Resolver<'db> {
    pub(super) fn find_in_php(&mut self, unit: Unit, expr: Expr) -> Option<Found<'db>> {
        let model = self.model(unit);
        Some(match expr {
            Expr::Module { path, .. } => match (unit, model.name(path)) {
                (Unit::File(file), path) if path.ends_with(".php") => {
                    let located = scripts::included(self.db, self.view, file.path(self.db), path);
                    self.located(Some(located), Modules::PHP, path)
                }
                (_, path) => Found::outside(path),
            },
            Expr::Super(id) => self.base_class(DefRef { unit, id }).map_or(Found::miss(Miss::Foreign), Found::def),
            // Only an import looks in every space, and it starts from the root.
            Expr::Name { name, space: Spaces::ALL, .. } => self.in_namespace(&[], model.name(name), unit),
            Expr::Member { of, name, space } => match model.expr(of) {
                Expr::Module { path, within } => {
                    let (path, within) = (model.name(path), DefRef { unit, id: within });
                    let is_absolute = space == Spaces::ALL || path.starts_with('\\');
                    let owner = if is_absolute { parts(path) } else { self.relative_namespace(within, path) };
                    self.in_namespace(&owner, model.name(name), unit)
                }
                _ => self.php_member(unit, of, model.name(name), space),
            },
            _ => return None,
        })
    }

    fn in_namespace(&mut self, namespace: &[&'db str], name: &'db str, asker: Unit) -> Found<'db> {
        Some(self.owned_by(namespace, name, Spaces::ALL, asker)).filter(Found::is_found).unwrap_or(Found::outside(name))
    }

    /// What `path` means where it continues an import or the namespace around it.
    fn relative_namespace(&self, within: DefRef, path: &'db str) -> Path<'db> {
        let (model, mut written) = (self.model(within.unit), parts(path));
        let first = written.first().copied().unwrap_or_default();
        let import = self.named(within, first).find(|&it| self.def(it).sort == Sort::Import);
        let start = match import.map(|import| model.expr(self.def(import).value)) {
            Some(Expr::Member { of, name, .. }) => {
                let Expr::Module { path, .. } = model.expr(of) else { return written };
                [parts(model.name(path)), vec![model.name(name)]].concat()
            }
            Some(Expr::Name { name, .. }) => vec![model.name(name)],
            _ => return [self.path_of(within), written].concat(),
        };
        written.splice(..1, start);
        written
    }

    /// Traits and interfaces are among the supertypes too.
    fn base_class(&mut self, class: DefRef) -> Option<DefRef> {
        self.values(class.unit, self.def(class).supers).iter().find_map(|ty| match *ty {
            Ty::Named(base, _) if self.def(base).is(Kind::Class) => Some(base),
            _ => None,
        })
    }

    fn php_member(&mut self, unit: Unit, of: ExprId, name: &'db str, space: Spaces) -> Found<'db> {
        let ty = match self.model(unit).expr(of) {
            Expr::Super(class) => self.base_class(DefRef { unit, id: class }).map_or(Ty::Foreign, Ty::named),
            _ => self.ty(unit, of),
        };
        let mut found = self.member(&ty, name, space, unit);
        // Assigning to an inherited property makes no new one.
        for index in 0..found.hits.len() {
            let def = found.hits[index].def;
            if self.def(def).flags.has(Flags::ASSIGNED) {
                let lineage = self.lineage(self.parent(def));
                let inherited = lineage.layers.iter().flat_map(|layer| self.named(layer.def, name));
                let mut fields = inherited.filter(|&it| self.def(it).is(Kind::Field));
                found.hits[index].def = fields.find(|&it| !self.def(it).flags.has(Flags::ASSIGNED)).unwrap_or(def);
            }
        }
        found
    }
}
