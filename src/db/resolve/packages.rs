//! Names that a file sees without binding them: its package, its headers, and what is global.

use super::declarations::Reach;
use super::resolver::Resolver;
use super::types::{DefRef, Found, Miss, Unit};
use crate::db::modules::{self, Located, cargo, include, java, python};
use crate::db::{File, files_defining, language};
use crate::syntax::Kind;
use crate::syntax::model::{FILE, Flags, Sort, Spaces};
use crate::syntax::rules::Modules;

/// What C programs most often define again, in a header that not all of their files include.
const STANDARD_NAMES: [&str; 12] = [
    "assert", "calloc", "exit", "free", "malloc", "memcpy", "memmove", "memset", "realloc", "snprintf", "strdup",
    "strlen",
];

impl<'db> Resolver<'db> {
    pub(super) fn in_files(
        &mut self,
        files: impl IntoIterator<Item = File>,
        name: &'db str,
        space: Spaces,
    ) -> Found<'db> {
        let mut found = Found::default();
        for file in files {
            let defs = self.named(DefRef::new(file, FILE), name).filter(|&def| self.def(def).sort != Sort::Import);
            found.add(self.follow_all(defs.collect::<Vec<_>>().into_iter(), space));
        }
        found
    }

    /// In any file of a family of languages, the nearest to `from` first.
    pub(super) fn anywhere_in(&mut self, family: Modules, from: File, name: &'db str, space: Spaces) -> Found<'db> {
        let mut files = files_defining(self.db, self.view, name.to_owned()).to_vec();
        files.retain(|&other| self.rules(Unit::File(other)).family() == Some(family));
        files.sort_by_key(|other| std::cmp::Reverse(modules::closeness(other.path(self.db), from.path(self.db))));
        self.in_files(files, name, space)
    }

    fn package_name(&self, file: File) -> &'db str {
        self.name(DefRef::new(file, FILE))
    }

    pub(super) fn in_folder(&self, folder: File, system: Modules, name: &str) -> &'db [File] {
        modules::names_in(self.db, self.view, folder, system).get(name).map_or(&[], Vec::as_slice)
    }

    pub(super) fn folder_of(&self, file: File) -> File {
        self.db.file(&modules::folder_of(file.path(self.db)))
    }

    pub(super) fn package_member(
        &mut self,
        system: Modules,
        package: File,
        name: &'db str,
        space: Spaces,
    ) -> Found<'db> {
        let path = package.path(self.db);
        let found = match system {
            Modules::Java => {
                let class = self.in_files(java::files_of_class(self.db, self.view, path, name), name, space);
                let class = if class.is_found() { class } else { self.class_of_other_language(path, name, space) };
                if class.is_found() {
                    return class;
                }
                return match java::package(self.db, self.view, &format!("{path}/{name}")) {
                    Located::Outside => self.java_outside(name),
                    inner => self.located(Some(inner), system, name),
                };
            }
            Modules::Python => self.located(python::below(self.db, self.view, path, name), system, name),
            _ => {
                let mut files = self.in_folder(package, system, name).to_vec();
                files.retain(|&file| !self.package_name(file).ends_with("_test"));
                self.in_files(files, name, space)
            }
        };
        if found.is_settled() {
            found
        } else {
            Found::miss(if system == Modules::Go { Miss::Missing } else { Miss::Foreign })
        }
    }

    fn class_of_other_language(&mut self, package: &str, name: &'db str, space: Spaces) -> Found<'db> {
        if !name.starts_with(char::is_uppercase) || !java::has_other_languages(self.db, self.view) {
            return Found::default();
        }
        let declared = self.declared(Reach::Family(Modules::JVM), name);
        let in_package = declared.iter().filter(|it| it.owner.iter().copied().eq(package.split_terminator(['.', '/'])));
        let classes: Vec<DefRef> = in_package.map(|it| it.def).filter(|&it| self.def(it).sort.is_type()).collect();
        self.follow_all(classes.into_iter(), space)
    }

    /// A package can be spread over the workspace and its libraries.
    fn java_outside(&mut self, name: &'db str) -> Found<'db> {
        let prelude = crate::syntax::Language::all().find(|language| language.rules().modules == Some(Modules::Java));
        prelude.map_or(Found::outside(name), |language| self.outside(Unit::Prelude(language), name))
    }

    pub(super) fn in_own_package(&mut self, file: File, name: &'db str, space: Spaces) -> Found<'db> {
        let Some(system @ (Modules::Go | Modules::Java)) = self.rules(Unit::File(file)).modules else {
            return Found::default();
        };
        let package = self.package_name(file);
        let mut files = Vec::new();
        if system == Modules::Java {
            if !name.starts_with(char::is_uppercase) {
                return Found::default();
            }
            files = java::files_of_class(self.db, self.view, &package.replace('.', "/"), name);
            let nearness = |other: &File| modules::closeness(other.path(self.db), file.path(self.db));
            let nearest = files.iter().map(nearness).max();
            files.retain(|other| Some(nearness(other)) == nearest);
        }
        if files.is_empty() {
            files = self.in_folder(self.folder_of(file), system, name).to_vec();
        }
        files.retain(|&other| self.package_name(other) == package);
        let found = self.in_files(files, name, space);
        if found.is_found() || system != Modules::Java {
            found
        } else {
            self.class_of_other_language(package, name, space)
        }
    }

    /// What a file can name without any binding of its own.
    pub(super) fn global(&mut self, file: File, name: &'db str, space: Spaces) -> Found<'db> {
        match self.rules(Unit::File(file)).modules {
            Some(Modules::Cargo) if space == Spaces::MACRO => self.macro_named(file, name),
            Some(Modules::Cargo) if space.meets(Spaces::TYPE) => {
                let library = cargo::library(self.db, self.view, name).map(|root| Found::def(DefRef::new(root, FILE)));
                library.unwrap_or_default()
            }
            Some(Modules::Cargo) => Found::miss(Miss::Foreign),
            Some(Modules::Java) if space != Spaces::CALL && name.starts_with(char::is_lowercase) => {
                self.located(Some(java::package(self.db, self.view, name)), Modules::Java, name)
            }
            Some(Modules::Go) => self.package_imported_as(file, name),
            Some(Modules::Include) => self.included(file, name, space),
            Some(Modules::Node) => {
                let declared = self.in_files(modules::ambient_files(self.db, self.view).iter().copied(), name, space);
                let is_comment = space == Spaces::TYPE
                    && language(self.db, self.view, file).is_some_and(|it| it.name() == "javascript");
                let declared =
                    if declared.is_found() || !is_comment { declared } else { self.documented_type(file, name) };
                if declared.is_found() { declared } else { Found::miss(Miss::Foreign) }
            }
            Some(Modules::Java) => Found::miss(Miss::Foreign),
            _ => Found::default(),
        }
    }

    /// A package need not be named as its folder is.
    fn package_imported_as(&mut self, file: File, name: &'db str) -> Found<'db> {
        let root = DefRef::new(file, FILE);
        if self.outside(root.unit, name).is_found() {
            return Found::default();
        }
        for import in
            self.defs(root, self.def(root).members).filter(|&it| self.def(it).sort == Sort::Import).collect::<Vec<_>>()
        {
            let found = self.follow(import, Spaces::ALL);
            let files =
                found.package.map_or(&[][..], |(system, folder)| modules::files_in(self.db, self.view, folder, system));
            if files.iter().take(2).any(|&file| self.package_name(file) == name) {
                return found;
            }
        }
        Found::default()
    }

    /// `macro_rules!` is scoped by the order of the text, which comes close to "anywhere in the package".
    pub(super) fn macro_named(&mut self, from: File, name: &'db str) -> Found<'db> {
        if self.prelude_of(Unit::File(from)).is_some_and(|prelude| self.named(prelude, name).next().is_some()) {
            return Found::default();
        }
        let package = cargo::package_of(self.db, self.view, from.path(self.db));
        let (mut own, mut others) = (Found::default(), Found::default());
        for &file in files_defining(self.db, self.view, name.to_owned()) {
            let (model, is_own) =
                (self.model(Unit::File(file)), cargo::package_of(self.db, self.view, file.path(self.db)) == package);
            for (id, def) in model.defs().filter(|&(id, def)| def.is(Kind::Macro) && model.def_name(id) == name) {
                match is_own {
                    true => own.add(Found::def(DefRef::new(file, id))),
                    false if def.flags.has(Flags::PUBLIC) => others.add(Found::def(DefRef::new(file, id))),
                    false => {}
                }
            }
        }
        // `#[macro_use] extern crate` brings in what another package exports.
        self.is_guess |= !own.is_found() && others.is_found();
        if own.is_found() { own } else { others }
    }

    fn included(&mut self, file: File, name: &'db str, space: Spaces) -> Found<'db> {
        let mut found = self.in_files(include::offering(self.db, self.view, file, name), name, space);
        found.hits.retain(|hit| !(self.def(hit.def).flags.has(Flags::SHIM) && self.def(hit.def).sort.is_type()));
        // A header may use what its includer has seen, and a structure may be completed there.
        let is_header = include::is_header(file.path(self.db));
        if let Some(home) = self.home.filter(|&home| home != file && !found.is_found()) {
            let seen = include::offering(self.db, self.view, home, name);
            found = self.in_files(std::iter::once(home).chain(seen), name, space);
            found.hits.retain(|hit| !self.def(hit.def).flags.has(Flags::SHIM));
        }
        let has_gaps = include::has_gaps(self.db, self.view, file) && !STANDARD_NAMES.contains(&name);
        // A file that names our types and none of our headers is included itself.
        let is_included = space == Spaces::TYPE && include::includes_none(self.db, self.view, file);
        if found.is_found() || !(is_header || is_included || has_gaps || space == Spaces::TAG) {
            return Found { miss: if found.is_found() { Miss::None } else { Miss::Foreign }, ..found };
        }
        let mut found = self.anywhere_in(Modules::NATIVE, file, name, space);
        let in_header = |def: DefRef| def.file().is_some_and(|file| include::is_header(file.path(self.db)));
        found.hits.retain(|hit| {
            (space == Spaces::TAG || in_header(hit.def) || self.is_linked(hit.def)) && !self.is_unlikely(hit.def)
        });
        found.hits.retain(|hit| !self.def(hit.def).flags.has(Flags::SHIM));
        self.is_guess |= found.is_found() && space != Spaces::TAG;
        Found { miss: if found.is_found() { Miss::None } else { Miss::Foreign }, ..found }
    }
}
