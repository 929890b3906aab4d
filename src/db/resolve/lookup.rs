//! Names: scopes, imports, wildcards, packages and modules.

use super::resolver::{Resolver, Task};
use super::types::{DefRef, Found, Hit, Miss, Ty, Unit};
use crate::db::modules::{self, Located, cargo, python};
use crate::syntax::Kind;
use crate::syntax::model::{Expr, ExprId, FILE, Flags, Sort, Spaces, WHOLE_EXPORT, WILDCARD};
use crate::syntax::rules::Modules;

/// Who asks for a member of a module.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Asker {
    Inside,
    Outside,
    /// A wildcard import, from a module that cannot see private names.
    Wildcard,
}

impl<'db> Resolver<'db> {
    /// The definitions that an expression ends in.
    pub(super) fn find(&mut self, unit: Unit, expr: ExprId) -> Found<'db> {
        let model = self.model(unit);
        let (name, arity) = match model.expr(expr) {
            Expr::Apply { of, arguments } => (of, model.list(arguments).len()),
            _ => (expr, 0),
        };
        let mut found = self.find_namesakes(unit, name);
        if let Expr::Name { space, .. } | Expr::Member { space, .. } = model.expr(name)
            && found.hits.len() > 1
            && self.rules(unit).declares_namespaces()
        {
            self.keep_fitting(&mut found, space, arity);
        }
        found
    }

    fn find_namesakes(&mut self, unit: Unit, expr: ExprId) -> Found<'db> {
        if let Some(found) = self.find_in_script(unit, expr) {
            return found;
        }
        let (model, at) = (self.model(unit), |id| DefRef { unit, id });
        let has_attributes = !self.rules(unit).attribute_suffix.is_empty();
        match model.expr(expr) {
            Expr::Name { name, within, space: Spaces::MACRO } if has_attributes => {
                self.attribute(unit, model.name(name), &|this, name| this.lookup(at(within), name, Spaces::TYPE))
            }
            Expr::Member { of, name, space: Spaces::MACRO } if has_attributes => {
                self.attribute(unit, model.name(name), &|this, name| this.select(unit, of, name, Spaces::TYPE))
            }
            Expr::Name { name, within, space } => {
                let found = self.lookup(at(within), model.name(name), space);
                let may_be_type = space == Spaces::VALUE && self.rules(unit).modules == Some(Modules::Cargo);
                if may_be_type && !found.is_found() && model.name(name).starts_with(char::is_uppercase) {
                    return Some(self.lookup(at(within), model.name(name), Spaces::TYPE))
                        .filter(Found::is_found)
                        .unwrap_or(found);
                }
                found
            }
            Expr::Def(id) => self.follow(at(id), Spaces::ALL),
            Expr::Member { of, name, space } if self.rules(unit).declares_namespaces() => {
                self.select(unit, of, model.name(name), space)
            }
            Expr::Member { of, name, space } => {
                let found = self.member_of(unit, of, model.name(name), space);
                // In the arguments of a macro, a type can be read as a value.
                if found.miss == Miss::Missing && space == Spaces::VALUE {
                    self.member_of(unit, of, model.name(name), Spaces::TYPE)
                } else {
                    found
                }
            }
            Expr::Key { of, name, otherwise } => {
                let ty = self.ty(unit, of);
                let mut found = self.member(&ty, model.name(name), Spaces::VALUE, unit);
                let is_container =
                    self.has_elements(&ty) || matches!(ty, Ty::Outside(..)) && !self.rules(unit).structural;
                if otherwise != 0
                    && !found.is_found()
                    && (is_container || self.rules(unit).implicit_members || ty == Ty::Unknown)
                {
                    self.is_guess |= ty == Ty::Unknown;
                    let other = self.find(unit, otherwise);
                    found = if other.is_found() { other } else { found };
                }
                found
            }
            Expr::Keyword { callee, name } => self.keyword(unit, callee, model.name(name)),
            Expr::Module { path, within } => self.module(at(within), model.name(path)),
            Expr::Call { callee, arguments } => {
                let mut found = self.find(unit, callee);
                if let Some(extension) = self.extension_instead(unit, callee, &found, arguments) {
                    found = extension;
                }
                if self.is_meant_for_outside_base(&found.hits, model.list(arguments).len()) {
                    return Found::miss(Miss::Foreign);
                }
                found.hits = self.choose(found.hits, unit, arguments, None);
                found
            }
            Expr::New { ty: of, .. } | Expr::Apply { of, .. } | Expr::Narrowed { of, .. } => self.find(unit, of),
            Expr::This(class) => Found::def(at(class)),
            _ => Found::miss(Miss::Unknown),
        }
    }

    /// A definition, or what it imports.
    pub(super) fn follow(&mut self, def: DefRef, space: Spaces) -> Found<'db> {
        if self.def(def).sort != Sort::Import {
            let is_constructor = space == Spaces::ALL && self.def(def).is(Kind::Constructor);
            return if self.def(def).spaces.meets(space) || is_constructor || def.id == FILE {
                Found::def(def)
            } else {
                Found::default()
            };
        }
        let (mut found, is_guess) = match self.imports.get(&def) {
            Some(known) => known.clone(),
            None => {
                let work = |this: &mut Self| this.watching(|this| this.imported(def));
                let Some((result, is_whole)) = self.guarded(Task::Import(def), work) else { return Found::default() };
                if is_whole {
                    self.imports.insert(def, result.clone());
                }
                result
            }
        };
        self.is_guess |= is_guess;
        found
            .hits
            .retain(|hit| hit.def.id == FILE || hit.def.file().is_none() || self.def(hit.def).spaces.meets(space));
        found
    }

    fn imported(&mut self, import: DefRef) -> Found<'db> {
        let (model, value) = (self.model(import.unit), self.def(import).value);
        let is_path =
            matches!(model.expr(value), Expr::Name { .. } | Expr::Member { .. } | Expr::Module { .. } | Expr::Def(_));
        if !is_path {
            return Found::def(import);
        }
        let found = self.find(import.unit, value);
        match found.hits.first().map(|hit| hit.def) {
            Some(module) if module.id == FILE => {
                let whole = self.named(module, WHOLE_EXPORT).last().map(|whole| self.follow(whole, Spaces::ALL));
                let is_code = |whole: &Found| whole.hits.iter().any(|hit| !self.def(hit.def).is(Kind::Struct));
                whole.filter(is_code).unwrap_or(found)
            }
            _ => found,
        }
    }

    pub(super) fn follow_all(&mut self, defs: impl Iterator<Item = DefRef>, space: Spaces) -> Found<'db> {
        let mut found = Found::default();
        for def in defs {
            found.add(self.follow(def, space));
        }
        // An outside import says nothing about a namesake in another namespace.
        if found.is_found() && found.hits.iter().all(|hit| hit.def.file().is_some()) && space != Spaces::ALL {
            found.miss = Miss::None;
        }
        found
    }

    /// A bare name, from the inside of `within` outwards.
    pub(super) fn lookup(&mut self, within: DefRef, name: &'db str, space: Spaces) -> Found<'db> {
        let (unit, rules) = (within.unit, self.rules(within.unit));
        let (mut scope, mut doubt) = (within, Miss::None);
        loop {
            let found = if self.def(scope).is(Kind::Module) {
                if rules.declares_namespaces() && scope.file().is_some() {
                    return self.in_namespaces(within, name, space);
                }
                self.own_member(scope, name, space, Asker::Inside)
            } else if self.def(scope).sort == Sort::Import {
                let imported = self.through(scope, &[scope], name, space, Asker::Inside);
                if imported.is_found() { imported } else { Found::default() }
            } else if rules.implicit_members {
                self.implicit_member(scope, name, space)
            } else if scope == within {
                // What a method assigns to `self` is not in the scope of the class.
                let members: Vec<DefRef> =
                    self.named(scope, name).filter(|&it| !self.def(it).flags.has(Flags::ASSIGNED)).collect();
                self.follow_all(members.into_iter(), space)
            } else {
                Found::default()
            };
            if found.is_settled() {
                return found;
            }
            if scope.id == FILE || (self.def(scope).is(Kind::Module) && rules.modules == Some(Modules::Cargo)) {
                break;
            }
            scope = scope.with(self.def(scope).around);
        }
        if let Unit::File(file) = unit {
            let near = self.in_own_package(file, name, space);
            let found = if near.is_found() { near } else { self.through_wildcards(scope, name, space, Asker::Inside) };
            if found.is_found() || found.outside_path.is_some() {
                return found;
            }
            let global = self.global(file, name, space);
            if global.is_found() {
                return global;
            }
            doubt = found.miss.max(global.miss);
        }
        let mut found = self.outside_in(unit, name, space);
        if !found.is_found() {
            found.miss = found.miss.max(doubt);
        }
        found
    }

    /// A bare name as a member of a class, of what a block extends, or of a function's receiver.
    fn implicit_member(&mut self, scope: DefRef, name: &'db str, space: Spaces) -> Found<'db> {
        let (unit, def) = (scope.unit, self.def(scope));
        let (found, is_guess) = self.without_doubt(|this| {
            this.watching(|this| {
                let ty = if def.sort.is_callable() { this.ty(unit, def.receiver) } else { this.self_type(scope) };
                let found = if ty.is_vague() {
                    Found::default()
                } else {
                    this.member(&ty.clone().into_value(), name, space, unit)
                };
                if found.is_found() || !def.is(Kind::Impl) {
                    return found;
                }
                let own = this.follow_all(this.named(scope, name), space);
                match ty {
                    Ty::Named(extended, _) if !own.is_found() => this.around_type(extended, scope, name, space),
                    _ => own,
                }
            })
        });
        // Doubt about a type that lacks the name says little about what lies further out.
        self.is_guess |= is_guess && (found.is_found() || self.rules(unit).modules == Some(Modules::Java));
        if found.is_found() { Found { miss: Miss::None, ..found } } else { Found::default() }
    }

    /// An outside name, which the prelude may describe.
    pub(super) fn outside(&mut self, unit: Unit, name: &'db str) -> Found<'db> {
        let described = self.prelude_of(unit).map(|prelude| self.follow_all(self.named(prelude, name), Spaces::ALL));
        described.filter(Found::is_found).unwrap_or(Found::outside(name))
    }

    /// As `outside`, where a macro does not hide the module of its name.
    pub(super) fn outside_in(&mut self, unit: Unit, name: &'db str, space: Spaces) -> Found<'db> {
        let found = self.outside(unit, name);
        let is_macro = found.hits.iter().any(|hit| self.def(hit.def).is(Kind::Macro));
        if is_macro && space == Spaces::TYPE { Found::outside(name) } else { found }
    }

    fn own_member(&mut self, module: DefRef, name: &'db str, space: Spaces, asker: Asker) -> Found<'db> {
        let rules = self.rules(module.unit);
        let mut defs: Vec<DefRef> = self.named(module, name).collect();
        let has = |def: &DefRef, flags| self.def(*def).flags.has(flags);
        match (asker, rules.modules) {
            (Asker::Inside, Some(Modules::Node)) => defs.retain(|def| !has(def, Flags::EXPORT_ONLY)),
            (_, Some(Modules::Node)) if defs.iter().any(|def| has(def, Flags::EXPORT_ONLY)) => {
                defs.retain(|def| has(def, Flags::EXPORT_ONLY | Flags::PUBLIC));
            }
            (_, Some(Modules::Node)) if module.id == FILE => {
                let is_ambient = module.file().is_some_and(|file| file.path(self.db).ends_with(".d.ts"));
                defs.retain(|def| has(def, Flags::PUBLIC) || is_ambient);
            }
            (Asker::Wildcard, _) => defs.retain(|def| !has(def, Flags::PRIVATE)),
            (Asker::Outside, Some(Modules::Go | Modules::Java)) => {
                defs.retain(|def| self.def(*def).sort != Sort::Import)
            }
            _ => {}
        }
        if let [only] = defs[..] {
            return self.follow(only, space);
        }
        defs.sort_by_key(|&def| self.is_unlikely(def));
        // What a usual build leaves out counts only when nothing else does.
        let likely = defs.partition_point(|&def| !self.is_unlikely(def));
        let found = self.follow_all(defs[..likely].iter().copied(), space);
        if found.is_settled() {
            // Twins that lead to the same place, as `pub mod a;` and `mod a;` do, leave no doubt.
            let others = self.without_doubt(|this| this.follow_all(defs[likely..].iter().copied(), space));
            let place = |hit: &Hit| self.module_body(hit.def).unwrap_or(hit.def);
            let has_rival = others.hits.iter().any(|other| !found.hits.iter().any(|hit| place(hit) == place(other)));
            self.is_guess |= has_rival;
            return found;
        }
        self.follow_all(defs[likely..].iter().copied(), space)
    }

    fn through_wildcards(&mut self, module: DefRef, name: &'db str, space: Spaces, asker: Asker) -> Found<'db> {
        if self.rules(module.unit).modules == Some(Modules::Include) {
            return Found::default();
        }
        self.through(module, &self.named(module, WILDCARD).collect::<Vec<_>>(), name, space, asker)
    }

    /// `scope` is the module that has the wildcard `imports`, or the one import of a block.
    fn through(
        &mut self,
        scope: DefRef,
        imports: &[DefRef],
        name: &'db str,
        space: Spaces,
        asker: Asker,
    ) -> Found<'db> {
        let (module, system) = (self.module_around(scope), self.rules(scope.unit).modules);
        let work = |this: &mut Self| {
            let mut result = Found::default();
            for &import in imports {
                let flags = this.def(import).flags;
                let is_hidden = match asker {
                    Asker::Inside => flags.has(Flags::EXPORT_ONLY),
                    Asker::Outside if system == Some(Modules::Dart) => flags.has(Flags::PRIVATE),
                    Asker::Outside => matches!(system, Some(Modules::Go | Modules::Java)),
                    Asker::Wildcard => flags.has(Flags::PRIVATE),
                };
                if is_hidden {
                    continue;
                }
                let source = this.follow(import, Spaces::ALL);
                let source = this.type_of(&source);
                for source in source.choices() {
                    let found = match source {
                        Ty::Named(other, _) if this.def(*other).is(Kind::Module) => {
                            let sees_all = system == Some(Modules::Cargo) && this.is_inside(module, *other)
                                || flags.has(Flags::PARTIAL) && asker == Asker::Inside;
                            this.module_member(
                                *other,
                                name,
                                space,
                                if sees_all { Asker::Inside } else { Asker::Wildcard },
                            )
                        }
                        Ty::Named(..) | Ty::Package(..) => this.member(source, name, space, module.unit),
                        Ty::Nothing => continue,
                        _ => {
                            result.miss = Miss::Foreign;
                            continue;
                        }
                    };
                    let is_member = found.hits.iter().any(|hit| hit.def.file().is_some()) || found.package.is_some();
                    let is_reexport = matches!(source, Ty::Named(other, _) if this.def(*other).is(Kind::Module))
                        && (found.is_found() || found.outside_path.is_some());
                    if is_member || is_reexport {
                        if imports.len() == 1 || !this.is_unlikely(import) {
                            return found;
                        }
                        result.add(found);
                    } else if found.miss == Miss::Foreign {
                        result.miss = Miss::Foreign;
                    }
                }
            }
            result
        };
        self.guarded(Task::Wildcards(scope, name), work).map_or_else(Found::default, |(found, _)| found)
    }

    fn is_inside(&self, module: DefRef, outer: DefRef) -> bool {
        std::iter::successors(Some(module), |&module| self.module_above(module)).take(32).any(|above| above == outer)
    }

    fn module_above(&self, module: DefRef) -> Option<DefRef> {
        if module.id != FILE {
            return Some(self.module_around(self.parent(module)));
        }
        cargo::parent(self.db, self.view, module.file()?).map(|(file, id)| DefRef::new(file, id))
    }

    fn module_around(&self, def: DefRef) -> DefRef {
        let mut outwards = std::iter::successors(Some(def), |&def| Some(self.parent(def))).take(128);
        outwards.find(|&def| self.def(def).is(Kind::Module)).unwrap_or(DefRef::root(def.unit))
    }

    pub(super) fn module_member(&mut self, module: DefRef, name: &'db str, space: Spaces, asker: Asker) -> Found<'db> {
        let system = self.rules(module.unit).modules;
        if name == "super" && system == Some(Modules::Cargo) {
            return self.module(module, name);
        }
        if self.rules(module.unit).declares_namespaces() && module.file().is_some() {
            return self.namespace_member(module, name, space, module.unit);
        }
        let own = self.own_member(module, name, space, asker);
        if own.is_settled() {
            return own;
        }
        if module.file().is_none() {
            return self.outside(module.unit, name);
        }
        let imported = self.through_wildcards(module, name, space, asker);
        let Some(file) = module.file().filter(|_| !imported.is_found() && asker == Asker::Outside) else {
            return imported;
        };
        let path = file.path(self.db);
        let found = match system {
            Some(Modules::Python) if path.file_name().starts_with("__init__.") => {
                self.located(python::below(self.db, self.view, &modules::folder_of(path), name), Modules::Python, name)
            }
            Some(Modules::Cargo) if space.meets(Spaces::MACRO) && module.id == FILE => self.macro_named(file, name),
            Some(Modules::Node) => match self.named(module, WHOLE_EXPORT).last() {
                Some(whole) if name == "default" => self.follow(whole, space),
                Some(whole) => {
                    let ty = self.ty(whole.unit, self.def(whole).value);
                    self.nested(|this| this.member(&ty, name, space, module.unit)).unwrap_or_default()
                }
                None if name == "default" => Found::def(module),
                None => Found::default(),
            },
            _ => Found::default(),
        };
        if found.is_settled() {
            return found;
        }
        let is_open = name.starts_with("__")
            || self.named(module, "__getattr__").next().is_some()
            || self.model(module.unit).defs().next().is_none();
        if imported.is_settled() { imported } else { Found::miss(if is_open { Miss::Foreign } else { Miss::Missing }) }
    }

    pub(super) fn located(&self, located: Option<Located>, system: Modules, name: &'db str) -> Found<'db> {
        match located {
            Some(Located::File(file)) => Found::def(DefRef::new(file, FILE)),
            Some(Located::Package(folder)) => Found { package: Some((system, folder)), ..Found::default() },
            Some(Located::Outside) => Found::outside(name),
            Some(Located::Missing) => Found::miss(Miss::Missing),
            None => Found::default(),
        }
    }

    fn module(&mut self, within: DefRef, path: &'db str) -> Found<'db> {
        let Some((file, system)) = within.file().zip(self.rules(within.unit).modules) else {
            return Found::outside(path);
        };
        if matches!(system, Modules::Declared(_)) && system != Modules::NATIVE {
            return self.at_path(within, path);
        }
        if system != Modules::Cargo {
            return self.located(Some(modules::locate(self.db, self.view, file, path.to_owned())), system, path);
        }
        let module = match path {
            "self" => Some(self.module_around(within)),
            "super" => self.module_above(self.module_around(within)),
            _ => Some(DefRef::new(cargo::root(self.db, self.view, file), FILE)),
        };
        module.map_or(Found::miss(Miss::Unknown), Found::def)
    }

    /// The file that holds the items of `mod name;`.
    pub fn module_body(&self, def: DefRef) -> Option<DefRef> {
        let is_declared = self.def(def).is(Kind::Module) && self.def(def).flags.has(Flags::DECLARATION);
        let file = def.file().filter(|_| is_declared)?;
        cargo::child(self.db, self.view, file, def.id).map(|file| DefRef::new(file, FILE))
    }
}
