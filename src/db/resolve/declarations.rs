//! The path of a definition among declared namespaces, and all the definitions of a name with their paths.

use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::interface;
use super::resolver::Resolver;
use super::types::{DefRef, Unit};
use crate::db::modules::{self, include, swift};
use crate::db::{Db, File, View, files_defining};
use crate::syntax::Kind;
use crate::syntax::model::{DefId, Expr, ExprId, FILE, Flags, Model, Sort};
use crate::syntax::rules::Modules;

/// Bounds the parts of a path, and the aliases that are followed in it.
pub(super) const MAX_PARTS: usize = 32;

pub(super) type Path<'db> = Vec<&'db str>;

pub(super) struct Declaration<'db> {
    pub def: DefRef,
    /// The path of what holds it.
    pub owner: Path<'db>,
}

pub(super) type Declarations<'db> = FxHashMap<(Reach, String), Rc<[Declaration<'db>]>>;

/// Which files are asked for a name.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Reach {
    Family(Modules),
    /// A file and the home file, with all that they include.
    Included(File),
}

/// The definitions of a file that have a path, sorted by name.
#[salsa::tracked(returns(deref), lru = 16384)]
fn by_name(db: &dyn Db, view: View, file: File) -> Vec<DefId> {
    let model = interface(db, view, file);
    let has_path = |id: DefId| {
        let outwards = std::iter::successors(Some(id), |&id| Some(model.def(id).parent));
        outwards
            .take_while(|&id| id != FILE)
            .all(|id| !model.def(id).flags.has(Flags::LOCAL) && model.def(id).name != 0)
    };
    let mut ids: Vec<DefId> =
        model.defs().skip(1).filter(|&(id, def)| !def.is(Kind::Impl) && has_path(id)).map(|(id, _)| id).collect();
    ids.sort_by_key(|&id| model.def_name(id));
    ids
}

pub(super) fn parts(name: &str) -> impl Iterator<Item = &str> {
    let parts = name.split(|it: char| !(it.is_alphanumeric() || "_$?!".contains(it)));
    // Chained clauses are one name, with their keywords in it.
    parts.filter(|part| !part.is_empty() && *part != "package").take(MAX_PARTS)
}

/// The first expression of `a.b<T>.c`, and the names after it.
pub(super) fn unchained(model: &Model, mut expr: ExprId) -> (Expr, Path<'_>) {
    let mut names = Vec::new();
    loop {
        match model.expr(expr) {
            Expr::Member { of, name, .. } => {
                names.push(model.name(name));
                expr = of;
            }
            Expr::Apply { of, .. } => expr = of,
            first => {
                names.reverse();
                return (first, names);
            }
        }
    }
}

impl<'db> Resolver<'db> {
    /// The names that lead to a definition, its own among them.
    pub(super) fn path_of(&self, def: DefRef) -> Path<'db> {
        let (model, found) = (self.model(def.unit), self.def(def));
        if def.id == FILE {
            let is_swift = self.rules(def.unit).modules == Some(Modules::SWIFT);
            let module = def.file().filter(|_| is_swift).and_then(|file| swift::module(self.db, self.view, file));
            return module.into_iter().chain(parts(self.name(def))).collect();
        }
        let mut path = self.path_of(self.parent(def));
        match unchained(model, found.ty) {
            (Expr::Name { name, .. }, rest) if found.is(Kind::Impl) => {
                // `void a::B::f()` may stand inside `a`.
                path.truncate(
                    path.iter().position(|&part| part == model.name(name) && !rest.is_empty()).unwrap_or(path.len()),
                );
                path.push(model.name(name));
                path.extend(rest);
            }
            _ if found.sort.is_container() => path.extend(parts(self.name(def))),
            _ => path.push(self.name(def)),
        }
        path
    }

    pub(super) fn module_of(&self, mut def: DefRef) -> DefRef {
        while !self.def(def).is(Kind::Module) {
            def = self.parent(def);
        }
        def
    }

    /// The namespace that a definition lies in, as the language writes it.
    pub fn namespace_of(&self, def: DefRef) -> String {
        self.path_of(self.module_of(def)).join(self.rules(def.unit).separator)
    }

    /// Where the code of `unit` looks first.
    pub(super) fn reach(&self, unit: Unit) -> Option<Reach> {
        match (unit, self.rules(unit).family()?) {
            (Unit::Prelude(_), _) => None,
            (Unit::File(file), Modules::NATIVE) => Some(Reach::Included(file)),
            (_, family) => Some(Reach::Family(family)),
        }
    }

    pub(super) fn included_with(&self, file: File) -> Vec<File> {
        let mut files = Vec::new();
        // A header may use what its includer has seen.
        for start in std::iter::once(file).chain(self.home.filter(|&home| home != file)) {
            files.push(start);
            files.extend(include::closure(self.db, self.view, start));
        }
        let mut seen = rustc_hash::FxHashSet::default();
        files.retain(|&file| seen.insert(file));
        files
    }

    /// Every definition called `name` that has a path.
    pub(super) fn declared(&self, reach: Reach, name: &str) -> Rc<[Declaration<'db>]> {
        let key = (reach, name.to_owned());
        if let Some(known) = self.declarations.borrow().get(&key) {
            return known.clone();
        }
        let files = match reach {
            Reach::Included(file) => self.included_with(file),
            Reach::Family(family) => {
                let files = files_defining(self.db, self.view, name.to_owned()).iter().copied();
                files.filter(|&file| modules::family_of(self.db, self.view, file) == Some(family)).collect()
            }
        };
        let mut found = Vec::new();
        for file in files {
            let (model, ids) = (self.model(Unit::File(file)), by_name(self.db, self.view, file));
            let named = ids[ids.partition_point(|&id| model.def_name(id) < name)..].iter();
            for &id in named.take_while(|&&id| model.def_name(id) == name) {
                // An include hands on the `using` declarations of a header.
                if model.def(id).sort != Sort::Import || matches!(reach, Reach::Included(_)) {
                    let def = DefRef::new(file, id);
                    found.push(Declaration { def, owner: self.path_of(self.parent(def)) });
                }
            }
        }
        self.declarations.borrow_mut().entry(key).or_insert(found.into()).clone()
    }
}
