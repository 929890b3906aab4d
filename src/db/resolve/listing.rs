//! Questions about a definition or a scope as a whole: its type, its bases, and every name in it.

use rustc_hash::FxHashSet;

use super::resolver::Resolver;
use super::types::{DefRef, Env, Found, Hit, Ty, Unit};
use super::{Entity, Resolved};
use crate::db::File;
use crate::db::modules::{self, include, java};
use crate::syntax::Kind;
use crate::syntax::model::{ExprId, FILE, Flags, Sort, Spaces, WILDCARD};
use crate::syntax::rules::Modules;

const MAX_LISTED_TYPES: usize = 64;

impl<'db> Resolver<'db> {
    /// What an import stands for; any other definition is itself.
    pub fn resolve_def(&mut self, def: DefRef) -> Resolved {
        self.begin();
        let found = self.follow(def, Spaces::ALL);
        self.summary(found)
    }

    /// The workspace's types in the type of a definition, outermost first.
    pub fn types_in(&mut self, def: DefRef) -> Vec<DefRef> {
        self.begin();
        let (mut pending, mut found) = (vec![self.hit_type(&Hit { def, env: Env::new() })], Vec::new());
        while let Some(ty) = pending.pop() {
            if let Ty::Named(def, _) | Ty::Parameter(def) = ty
                && def.file().is_some()
                && !found.contains(&def)
            {
                found.push(def);
            }
            let parts = if let Ty::Either(choices) = &ty { choices } else { ty.arguments() };
            pending.extend(parts.iter().rev().cloned());
        }
        found
    }

    /// The type that a member belongs to: its container, or what that `impl` block extends.
    pub fn owner(&mut self, member: DefRef) -> Option<DefRef> {
        let container = self.parent(member);
        match self.def(container).sort {
            Sort::Item(Kind::Impl) => self.extended_type(container),
            Sort::Item(Kind::Module) => None,
            _ => Some(container),
        }
    }

    fn named_types(&mut self, unit: Unit, exprs: &[ExprId]) -> Vec<DefRef> {
        let mut types = Vec::new();
        for &expr in exprs {
            self.begin();
            let ty = self.ty(unit, expr);
            types.extend(self.expand(&ty).choices().iter().filter_map(|ty| match ty {
                Ty::Named(def, _) if def.file().is_some() => Some(*def),
                _ => None,
            }));
        }
        types
    }

    /// The workspace's types that a type or an `impl` block names as its supertypes.
    pub fn written_supers(&mut self, def: DefRef) -> Vec<DefRef> {
        let mut supers = self.named_types(def.unit, self.model(def.unit).list(self.def(def).supers));
        supers.retain(|&base| base != def);
        supers
    }

    pub fn extended_type(&mut self, block: DefRef) -> Option<DefRef> {
        self.named_types(block.unit, &[self.def(block).ty]).into_iter().next()
    }

    /// Every container in the workspace whose members a type has, itself first.
    pub fn layers(&mut self, def: DefRef) -> Vec<DefRef> {
        self.begin();
        self.lineage(def).layers.iter().map(|layer| layer.def).filter(|layer| layer.file().is_some()).collect()
    }

    pub fn members_of(&self, container: DefRef) -> impl Iterator<Item = DefRef> + use<'db> {
        self.defs(container, self.def(container).members)
    }

    pub fn parameter_count(&self, function: DefRef) -> usize {
        self.defs(function, self.def(function).parameters).count()
    }

    /// The members of the value of an expression in the home file, the nearest first.
    pub fn members_of_value(&mut self, expr: ExprId) -> Vec<DefRef> {
        self.begin();
        let Some(unit) = self.home.map(Unit::File) else { return Vec::new() };
        let ty = self.ty(unit, expr);
        self.members_of_types(vec![ty], unit)
    }

    fn members_of_types(&mut self, mut pending: Vec<Ty<'db>>, unit: Unit) -> Vec<DefRef> {
        let (mut members, mut seen) = (Vec::new(), FxHashSet::default());
        for _ in 0..MAX_LISTED_TYPES {
            let Some(ty) = pending.pop() else { break };
            match self.expand(&ty) {
                Ty::Either(choices) => pending.extend(choices.iter().rev().cloned()),
                Ty::Parameter(parameter) if seen.insert((parameter, true)) => pending.push(self.bounds(parameter)),
                Ty::Super(class) => {
                    pending.extend(self.values(class.unit, self.def(class).supers).iter().rev().cloned())
                }
                Ty::Package(system, package) => members.extend(self.package_members(system, package)),
                Ty::Named(def, _) if !seen.insert((def, false)) => {}
                Ty::Named(def, _) if self.def(def).is(Kind::Module) && self.rules(def.unit).declares_namespaces() => {
                    members.extend(
                        std::iter::once(def).chain(self.redeclarations(def)).flat_map(|it| self.members_of(it)),
                    );
                }
                Ty::Named(def, _) if self.def(def).is(Kind::Module) => {
                    let hides = self.rules(def.unit).modules == Some(Modules::Node) && def.id == FILE;
                    let is_offered = |it: &DefRef| !hides || self.def(*it).flags.has(Flags::PUBLIC);
                    members.extend(self.members_of(def).filter(is_offered));
                    pending.extend(self.wildcard_sources(def));
                }
                Ty::Named(def, _) => {
                    members.extend(self.lineage(def).layers.iter().flat_map(|layer| self.members_of(layer.def)));
                    let pointee = self.member(&ty, self.rules(unit).protocols.target, Spaces::TYPE, unit);
                    pending.extend(pointee.is_found().then(|| self.type_of(&pointee)));
                }
                _ => {}
            }
        }
        members
    }

    /// What other files can import from `file`.
    pub fn members_of_module(&mut self, file: File) -> Vec<DefRef> {
        self.begin();
        let module = self.type_of(&Found::def(DefRef::new(file, FILE)));
        self.members_of_types(vec![module], Unit::File(file))
    }

    fn wildcard_sources(&mut self, module: DefRef) -> Vec<Ty<'db>> {
        let imports = self.named(module, WILDCARD);
        imports
            .map(|import| self.follow(import, Spaces::ALL))
            .collect::<Vec<_>>()
            .iter()
            .map(|found| self.type_of(found))
            .collect()
    }

    /// The source files of a package.
    pub fn package_files(&self, system: Modules, package: File) -> Vec<File> {
        let folders = match system {
            Modules::Java => {
                java::folders(self.db, self.view, package.path(self.db)).iter().map(|it| self.db.file(it)).collect()
            }
            _ => vec![package],
        };
        folders.into_iter().flat_map(|folder| modules::files_in(self.db, self.view, folder, system)).copied().collect()
    }

    fn package_members(&self, system: Modules, package: File) -> Vec<DefRef> {
        let files = if system == Modules::Python { Vec::new() } else { self.package_files(system, package) };
        self.definitions_in(&files)
    }

    fn definitions_in(&self, files: &[File]) -> Vec<DefRef> {
        modules::prefetch_closed(self.db, self.view, files);
        let members = files.iter().flat_map(|&file| self.members_of(DefRef::new(file, FILE)));
        members.filter(|&def| self.def(def).sort != Sort::Import).collect()
    }

    /// What bare names can mean inside `containers`, which are given innermost first and end with the file.
    pub fn visible_in(&mut self, containers: &[DefRef]) -> Vec<DefRef> {
        self.begin();
        let mut visible = Vec::new();
        for &container in containers {
            let rules = self.rules(container.unit);
            if self.def(container).is(Kind::Module) {
                visible.extend(self.members_of(container).filter(|&it| !self.def(it).flags.has(Flags::EXPORT_ONLY)));
                let sources =
                    if rules.modules == Some(Modules::Node) { Vec::new() } else { self.wildcard_sources(container) };
                visible.extend(self.members_of_types(sources, container.unit));
                if rules.modules == Some(Modules::Cargo) {
                    break;
                }
            } else if rules.implicit_members {
                let own = self.self_type(container);
                visible.extend(self.members_of_types(vec![own], container.unit));
            }
        }
        let Some(file) = self.home else { return visible };
        match self.rules(Unit::File(file)).modules {
            Some(system @ (Modules::Go | Modules::Java)) => {
                visible.extend(self.definitions_in(modules::files_in(
                    self.db,
                    self.view,
                    self.folder_of(file),
                    system,
                )));
            }
            Some(Modules::Include | Modules::NATIVE) => {
                visible.extend(self.definitions_in(include::closure(self.db, self.view, file)))
            }
            _ => {}
        }
        visible
    }

    /// The files that an entity stands for or lies in.
    pub fn files_of(&self, entity: Entity) -> Vec<File> {
        match entity {
            Entity::Def(def) => self.module_body(def).unwrap_or(def).file().into_iter().collect(),
            Entity::Package(system, package) => self.package_files(system, package),
        }
    }
}
