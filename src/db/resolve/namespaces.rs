//! Namespaces that the code declares, whatever its folders: `Modules::Declared`.
//!
//! A namespace is never searched for; it is only a path of names. A definition's path is the file's `@package`, then
//! the names of the modules and types around it, each cut at any punctuation (`A.B`, `A::B`, `A\B`). To resolve `name`,
//! the name index gives the files that define `name`, and of their definitions those are kept whose path is in sight:
//! that of the code itself, those around it with `Rules::nested_namespaces`, those that a wildcard import spells, and
//! the empty one. So a question depends on `files_defining` and on the interfaces of the files that it lists: a new
//! definition is seen, and typing in a body changes nothing. C++ asks the files that it includes first.
//!
//! In a query, `@expr.module` and an import's `@module` are such a path as text, and lead to the definition at its end.
//! One that starts with punctuation starts at the root. A wildcard import that `@is.static` also offers inherited
//! members. The parts of a type that `@is.partial` are merged, as `redeclarations` describes.

use super::declarations::{Declaration, MAX_PARTS, Path, Reach, parts, unchained};
use super::resolver::{Resolver, Task};
use super::types::{DefRef, Found, Miss, Ty, Unit};
use crate::db::modules::{self, include};
use crate::db::{File, files_mentioning};
use crate::syntax::Kind;
use crate::syntax::model::{Expr, ExprId, FILE, Flags, Sort, Spaces, WILDCARD};
use crate::syntax::rules::Modules;

impl<'db> Resolver<'db> {
    /// Those of `declared` whose owner `is_wanted`.
    pub(super) fn among(
        &mut self,
        declared: &[Declaration<'db>],
        is_wanted: &dyn Fn(&Path<'db>) -> bool,
        space: Spaces,
        asker: Unit,
    ) -> Found<'db> {
        let is_native = self.rules(asker).family() == Some(Modules::NATIVE);
        let is_offered = |def: &DefRef| {
            let (found, holder) = (self.def(*def), self.def(self.parent(*def)));
            let is_hidden = found.flags.has(Flags::PRIVATE) && def.unit != asker && holder.is(Kind::Module);
            // What C++ defines under a qualified name has been declared elsewhere.
            if is_native { !holder.is(Kind::Impl) || found.sort.is_type() } else { !is_hidden }
        };
        let defs = declared.iter().filter(|it| is_wanted(&it.owner)).map(|it| it.def).filter(is_offered);
        // C's structures are types to C++.
        let space = if is_native && space.meets(Spaces::ORDINARY) { space | Spaces::TAG } else { space };
        let mut found = self.follow_all(defs.collect::<Vec<_>>().into_iter(), space);
        if found.hits.len() > 1 {
            self.drop_copies(&mut found.hits, asker);
        }
        found
    }

    /// Runs `search` on the definitions in sight, and for C++ then on those that the code may see in ways unknown.
    fn searching(
        &mut self,
        asker: Unit,
        name: &str,
        space: Spaces,
        search: &dyn Fn(&mut Self, &[Declaration<'db>]) -> Found<'db>,
    ) -> Found<'db> {
        let Some(reach) = self.reach(asker) else { return Found::default() };
        let found = search(self, &self.declared(reach, name));
        let Reach::Included(file) = reach else { return found };
        let is_standard = self.prelude_of(asker).is_some_and(|prelude| self.named(prelude, name).next().is_some());
        // A type needs only a forward declaration.
        let may_be_unseen = space == Spaces::TYPE
            || include::is_header(file.path(self.db))
            || include::has_gaps(self.db, self.view, file);
        if found.is_settled() || is_standard || !may_be_unseen {
            return found;
        }
        let mut found = search(self, &self.declared(Reach::Family(Modules::NATIVE), name));
        let stem = |file: File| file.path(self.db).file_name().split('.').next();
        found.hits.retain(|hit| {
            let is_shared = |other: File| include::is_header(other.path(self.db)) || stem(other) == stem(file);
            hit.def.file().is_some_and(is_shared)
                && !self.is_unlikely(hit.def)
                && !self.def(hit.def).flags.has(Flags::SHIM)
        });
        self.is_guess |= found.is_found() && space != Spaces::TYPE;
        found
    }

    /// The scopes around `within` and itself, innermost first.
    pub(super) fn scopes(&self, within: DefRef) -> Vec<DefRef> {
        std::iter::successors(Some(within), |&it| (it.id != FILE).then(|| self.parent(it))).collect()
    }

    /// The class of an attribute, which `find` looks for under its full name and then as written.
    pub(super) fn attribute(
        &mut self,
        unit: Unit,
        name: &'db str,
        find: &dyn Fn(&mut Self, &'db str) -> Found<'db>,
    ) -> Found<'db> {
        let full = format!("{name}{}", self.rules(unit).attribute_suffix);
        let declared =
            self.reach(unit).and_then(|reach| self.declared(reach, &full).first().map(|it| self.name(it.def)));
        declared.map(|full| find(self, full)).filter(Found::is_found).unwrap_or_else(|| find(self, name))
    }

    /// A bare name that is no member of the types around it.
    pub(super) fn in_namespaces(&mut self, within: DefRef, name: &'db str, space: Spaces) -> Found<'db> {
        let unit = within.unit;
        // What a file imports by name, or keeps to itself, needs no search.
        for scope in self.scopes(within).into_iter().filter(|&it| self.def(it).is(Kind::Module)).collect::<Vec<_>>() {
            let is_import = |def: &DefRef| self.def(*def).sort == Sort::Import;
            let own: Vec<DefRef> = self.named(scope, name).collect();
            if !own.is_empty() && !own.iter().any(is_import) {
                break;
            }
            let found = self.follow_all(own.into_iter(), space);
            if found.is_settled() {
                return found;
            }
        }
        let found = self.searching(unit, name, space, &|this, declared| this.in_sight(within, declared, name, space));
        if found.is_settled() {
            return found;
        }
        let mut found = self.outside(unit, name);
        if !found.is_found() {
            found.miss = Miss::Foreign;
        }
        found
    }

    fn in_sight(&mut self, within: DefRef, declared: &[Declaration<'db>], name: &'db str, space: Spaces) -> Found<'db> {
        if declared.is_empty() {
            return Found::default();
        }
        let (unit, rules) = (within.unit, self.rules(within.unit));
        let own = self.path_of(self.module_of(within));
        let mut unsearched = own.len() + 1;
        for scope in self.scopes(within) {
            let depth = if self.def(scope).is(Kind::Module) { self.path_of(scope).len() } else { own.len() + 1 };
            for length in (depth..unsearched).rev().filter(|&length| rules.nested_namespaces || length == own.len()) {
                let found = self.among(declared, &|owner| *owner == own[..length], space, unit);
                if found.is_settled() {
                    return found;
                }
            }
            unsearched = depth.min(unsearched);
            let found = self.through_imports(self.named(scope, WILDCARD).collect(), declared, name, space, unit);
            if found.is_settled() {
                return found;
            }
        }
        for length in (0..unsearched).rev().filter(|&length| rules.nested_namespaces || length == 0) {
            let found = self.among(declared, &|owner| *owner == own[..length], space, unit);
            if found.is_settled() {
                return found;
            }
        }
        let found = self.through_imports(self.shared_imports(unit), declared, name, space, unit);
        if found.is_settled() {
            return found;
        }
        // Swift's modules can export each other, and C++ also looks in the namespaces of a call's arguments.
        let is_open = |it: &&Declaration| match rules.modules {
            Some(Modules::SWIFT) => self.def(it.def).flags.has(Flags::PUBLIC),
            Some(Modules::NATIVE) => space == Spaces::CALL && self.def(it.def).is(Kind::Function),
            _ => false,
        };
        let free = declared.iter().filter(|it| self.def(self.parent(it.def)).is(Kind::Module));
        let owners: Vec<&Path> = free.filter(is_open).map(|it| &it.owner).collect();
        let found = self.among(declared, &|owner| owners.contains(&owner), space, unit);
        self.is_guess |= found.is_found();
        found
    }

    /// The wildcard imports of other files that hold in `unit` too.
    pub(super) fn shared_imports(&self, unit: Unit) -> Vec<DefRef> {
        let (keyword, wildcards) =
            (self.rules(unit).global_import, |file| self.named(DefRef::new(file, FILE), WILDCARD));
        match self.reach(unit) {
            Some(Reach::Included(file)) => self.included_with(file).into_iter().flat_map(wildcards).collect(),
            Some(Reach::Family(family)) if !keyword.is_empty() => {
                let mut files = files_mentioning(self.db, self.view, keyword.to_owned()).to_vec();
                files.retain(|&file| modules::family_of(self.db, self.view, file) == Some(family));
                modules::prefetch_closed(self.db, self.view, &files);
                files.into_iter().flat_map(wildcards).filter(|&it| self.def(it).flags.has(Flags::EXPORT_ONLY)).collect()
            }
            _ => Vec::new(),
        }
    }

    fn through_imports(
        &mut self,
        imports: Vec<DefRef>,
        declared: &[Declaration<'db>],
        name: &'db str,
        space: Spaces,
        asker: Unit,
    ) -> Found<'db> {
        let paths: Vec<Path> = imports.iter().flat_map(|&import| self.opened_by(import)).collect();
        let mut found = self.among(declared, &|owner| paths.contains(owner), space, asker);
        for import in imports {
            if !found.is_found() && self.def(import).flags.has(Flags::STATIC) {
                let work = |this: &mut Self| {
                    let ty = this.ty(import.unit, this.def(import).value);
                    this.member(&ty, name, space, asker)
                };
                let inherited = self.guarded(Task::Wildcards(import, name), work).map(|(found, _)| found.hits);
                found.hits.extend(inherited.into_iter().flatten().filter(|hit| hit.def.file().is_some()));
            }
        }
        found
    }

    /// The paths that an import may mean. An `#include` means none.
    pub(super) fn opened_by(&self, import: DefRef) -> Vec<Path<'db>> {
        let (model, value) = (self.model(import.unit), self.def(import).value);
        let is_include = self.rules(import.unit).family() == Some(Modules::NATIVE)
            && matches!(model.expr(value), Expr::Module { .. });
        if is_include { Vec::new() } else { self.spelled(import.unit, value, Some(import), 0) }
    }

    /// The paths that a chain of names may mean, the likeliest first. It is not part of the import `skip`.
    fn spelled(&self, unit: Unit, expr: ExprId, skip: Option<DefRef>, depth: usize) -> Vec<Path<'db>> {
        let (model, at) = (self.model(unit), |id| DefRef { unit, id });
        let (first, rest) = unchained(model, expr);
        let aliased = |alias: DefRef| {
            let is_alias = self.def(alias).sort == Sort::Import && Some(alias) != skip && depth < MAX_PARTS;
            is_alias.then(|| self.spelled(unit, self.def(alias).value, Some(alias), depth + 1))
        };
        let mut paths = match first {
            Expr::Def(id) => aliased(at(id)).unwrap_or_default(),
            Expr::Module { path, within } => self.starting_points(at(within), model.name(path)),
            Expr::Name { name, within, .. } => {
                let (name, scopes) = (model.name(name), self.scopes(at(within)));
                let alias = scopes.iter().flat_map(|&scope| self.named(scope, name)).find_map(aliased);
                alias.unwrap_or_else(|| {
                    let mut paths = self.starting_points(at(within), name);
                    let wildcards = scopes.iter().flat_map(|&scope| self.named(scope, WILDCARD));
                    for base in wildcards.filter(|_| skip.is_none()).flat_map(|import| self.opened_by(import)) {
                        paths.push([base, vec![name]].concat());
                    }
                    paths
                })
            }
            _ => Vec::new(),
        };
        paths.iter_mut().for_each(|path| path.extend(&rest));
        paths
    }

    /// `path`, as it continues each of the namespaces around `within`.
    fn starting_points(&self, within: DefRef, path: &'db str) -> Vec<Path<'db>> {
        let is_relative =
            self.rules(within.unit).nested_namespaces && path.starts_with(|it: char| it.is_alphabetic() || it == '_');
        let own = if is_relative { self.path_of(within) } else { Vec::new() };
        (0..=own.len()).rev().map(|length| own[..length].iter().copied().chain(parts(path)).collect()).collect()
    }

    fn below(&mut self, paths: &[Path<'db>], name: &'db str, space: Spaces, asker: Unit) -> Found<'db> {
        if paths.is_empty() {
            return Found::default();
        }
        self.searching(asker, name, space, &|this, declared| {
            let mut each = paths.iter().map(|path| this.among(declared, &|owner| owner == path, space, asker));
            each.find(Found::is_settled).unwrap_or_default()
        })
    }

    pub(super) fn namespace_member(
        &mut self,
        module: DefRef,
        name: &'db str,
        space: Spaces,
        asker: Unit,
    ) -> Found<'db> {
        let mut paths = vec![self.path_of(module)];
        if self.rules(module.unit).modules == Some(Modules::NATIVE) {
            paths.extend(self.named(module, WILDCARD).flat_map(|import| self.opened_by(import)));
        }
        let found = self.below(&paths, name, space, asker);
        if found.is_settled() { found } else { self.outside(asker, name) }
    }

    /// `of.name`, where `of` may be a namespace that no single definition stands for.
    pub(super) fn select(&mut self, unit: Unit, of: ExprId, name: &'db str, space: Spaces) -> Found<'db> {
        let (model, family) = (self.model(unit), self.rules(unit).family());
        let is_path = matches!(unchained(model, of).0, Expr::Module { .. });
        // Asking for each word of a package would read every file that imports from it.
        let is_package = |name: &str| family == Some(Modules::JVM) && name.starts_with(char::is_lowercase);
        if is_path && space == Spaces::TYPE && is_package(name) {
            return Found::outside(name);
        }
        let ty = if is_path { Ty::OutsidePath("") } else { self.ty(unit, of) };
        if matches!(ty, Ty::OutsidePath(_)) {
            let found = self.below(&self.spelled(unit, of, None, 0), name, space, unit);
            if found.is_settled() {
                return found;
            }
        }
        let is_root = is_path && family == Some(Modules::NATIVE) && model.last_name(of).is_none();
        if is_root || is_path && model.last_name(of).is_some_and(is_package) {
            return self.outside(unit, name);
        }
        let ty = self.ty(unit, of);
        let found = self.member(&ty, name, space, unit);
        match ty {
            _ if found.is_found() => found,
            // In `A::~A`, the second is the class again.
            Ty::Named(def, _) if family == Some(Modules::NATIVE) && self.name(def) == name => Found::def(def),
            // The constants of a plain `enum` belong to the scope around it.
            Ty::Named(def, _) if family == Some(Modules::NATIVE) && self.def(def).is(Kind::Enum) => {
                self.lookup(self.parent(def), name, space)
            }
            _ if family == Some(Modules::JVM) && space == Spaces::VALUE => {
                self.java_getter(&ty, name, unit).unwrap_or(found)
            }
            _ => found,
        }
    }

    /// The definition at the end of a path that is given as text.
    pub(super) fn at_path(&mut self, within: DefRef, path: &'db str) -> Found<'db> {
        let (unit, rules) = (within.unit, self.rules(within.unit));
        let last = parts(path).last().unwrap_or(path);
        let is_package = matches!(rules.modules, Some(Modules::JVM | Modules::SWIFT));
        let Some(reach) = self.reach(unit).filter(|_| !is_package) else { return Found::outside(last) };
        for whole in self.starting_points(within, path) {
            let mut found = Found::default();
            // `A.B.C` may be defined as `C`, as `B.C`, or under its whole name.
            for start in (0..whole.len()).rev() {
                let declared = self.declared(reach, &whole[start..].join(rules.separator));
                found.add(self.among(&declared, &|owner| *owner == whole[..start], Spaces::ALL, unit));
            }
            if found.is_found() {
                return found;
            }
        }
        self.outside(unit, last)
    }

    /// What a block that extends a type sees besides its members: its type parameters, and the scopes around it.
    pub(super) fn around_type(&mut self, ty: DefRef, block: DefRef, name: &'db str, space: Spaces) -> Found<'db> {
        if let Some(parameter) = self.defs(ty, self.def(ty).generics).find(|&it| self.name(it) == name) {
            return Found::def(parameter);
        }
        let outer = self.parent(ty);
        if self.def(outer).is(Kind::Module) {
            let path = self.path_of(outer);
            let is_elsewhere = self.rules(block.unit).nested_namespaces && path != self.path_of(self.parent(block));
            return if is_elsewhere && !path.is_empty() {
                self.below(&[path], name, space, block.unit)
            } else {
                Found::default()
            };
        }
        let outer = self.self_type(outer);
        self.member(&outer, name, space, block.unit)
    }
}
