//! Lua and the shell, in which a name that is not local belongs to every file that runs in the same process.

use std::cmp::Reverse;

use crate::db::modules::{self, include};
use crate::db::resolve::resolver::Resolver;
use crate::db::resolve::types::{DefRef, Found, Miss, Ty, Unit};
use crate::db::{File, files_defining, files_mentioning};
use crate::syntax::Kind;
use crate::syntax::model::{Expr, FILE, Flags, Spaces, WHOLE_EXPORT};

impl<'db> Resolver<'db> {
    pub(super) fn find_in_lua(&mut self, unit: Unit, expr: Expr) -> Option<Found<'db>> {
        let model = self.model(unit);
        match expr {
            Expr::Name { name, .. } => Some(self.lua_name(unit, model.name(name))),
            Expr::Member { of, name, .. } => {
                let ty = self.ty(unit, of);
                Some(self.lua_member(&ty, model.name(name), unit))
            }
            _ => None,
        }
    }

    fn lua_name(&mut self, unit: Unit, name: &'db str) -> Found<'db> {
        let own = self.at_top(unit, name, Spaces::ALL, Flags::EXPORT_ONLY);
        let Unit::File(file) = unit else { return own };
        if own.is_settled() {
            return own;
        }
        if self.outside(unit, name).is_found() {
            return Found::outside(name);
        }
        let global = self.in_any(self.defining(file, name), name, Spaces::ALL);
        if global.is_found() { global } else { Found::miss(Miss::Foreign) }
    }

    fn lua_member(&mut self, ty: &Ty<'db>, name: &'db str, asker: Unit) -> Found<'db> {
        let (&Ty::Named(table, _) | &Ty::Parameter(table)) = ty else {
            return self.member(ty, name, Spaces::ORDINARY, asker);
        };
        if table.id == FILE {
            return self.returned_member(table, name, asker);
        }
        let found = self.member(ty, name, Spaces::ORDINARY, asker);
        let Some(file) = table.file().filter(|_| !found.is_found()) else { return found };
        // Another file may have written it on the table.
        let mut added = Found::default();
        for other in self.defining(file, name) {
            let model = self.model(Unit::File(other));
            for (block, _) in model.defs().filter(|(_, def)| def.is(Kind::Impl)) {
                let block = DefRef::new(other, block);
                if self.named(block, name).next().is_some()
                    && self.ty(block.unit, self.def(block).ty) == Ty::named(table)
                {
                    added.add(self.follow_all(self.named(block, name), Spaces::ALL));
                }
            }
        }
        if added.is_found() { added } else { found }
    }

    /// A member of what a file returns. The names that a returned literal only hands on are imports.
    fn returned_member(&mut self, module: DefRef, name: &'db str, asker: Unit) -> Found<'db> {
        let handed_on = self.named(module, name).filter(|&it| self.def(it).flags.has(Flags::EXPORT_ONLY));
        let found = self.follow_all(handed_on.collect::<Vec<_>>().into_iter(), Spaces::ALL);
        if found.is_settled() {
            return found;
        }
        let Some(whole) = self.named(module, WHOLE_EXPORT).last() else {
            return self.at_top(module.unit, name, Spaces::ALL, Flags::PRIVATE);
        };
        let ty = self.ty(module.unit, self.def(whole).value);
        self.nested(|this| this.lua_member(&ty, name, asker)).unwrap_or_default()
    }

    /// What the script and the files that it sources define, or else the scripts that source it.
    pub(super) fn shell_name(&mut self, unit: Unit, name: &'db str, space: Spaces) -> Found<'db> {
        let Unit::File(file) = unit else { return Found::outside(name) };
        let own = self.in_any(self.with_sourced(file), name, space);
        // A function replaces the one that was sourced, whereas a variable stays the same one.
        let is_here = own.hits.first().is_some_and(|hit| hit.def.unit == unit);
        if is_here && space == Spaces::CALL {
            return self.at_top(unit, name, space, Flags::PRIVATE);
        }
        if own.is_found() {
            return own;
        }
        let stem = file.path(self.db).file_name().split('.').find(|part| !part.is_empty()).unwrap_or_default();
        let mut around = Vec::new();
        for &other in files_mentioning(self.db, self.view, stem.to_owned()) {
            if self.rules(Unit::File(other)).modules == self.rules(unit).modules {
                around.extend(Some(self.with_sourced(other)).filter(|files| files.contains(&file)).unwrap_or_default());
            }
        }
        let found = self.in_any(around, name, space);
        // Programs are seldom named like this, so it is a function from a file that was loaded in some other way.
        if found.is_found() || space != Spaces::CALL || !name.contains(['_', ':']) {
            return if found.is_found() { found } else { Found::miss(Miss::Foreign) };
        }
        self.is_guess = true;
        let found = self.in_any(self.defining(file, name), name, space);
        if found.is_found() { found } else { Found::miss(Miss::Foreign) }
    }

    fn with_sourced(&self, file: File) -> Vec<File> {
        std::iter::once(file).chain(include::closure(self.db, self.view, file).iter().copied()).collect()
    }

    /// The files of the language of `from` that have a symbol called `name`, the nearest first.
    fn defining(&self, from: File, name: &str) -> Vec<File> {
        let system = self.rules(Unit::File(from)).modules;
        let mut files = files_defining(self.db, self.view, name.to_owned()).to_vec();
        files.retain(|&file| modules::system_of(self.db, self.view, file) == system);
        files.sort_by_key(|file| Reverse(modules::closeness(file.path(self.db), from.path(self.db))));
        files
    }

    fn in_any(&mut self, files: Vec<File>, name: &'db str, space: Spaces) -> Found<'db> {
        let mut found = Found::default();
        for file in files {
            found.add(self.at_top(Unit::File(file), name, space, Flags::PRIVATE | Flags::EXPORT_ONLY));
        }
        found
    }

    /// The definitions at the top of a file that have none of the flags `hidden`.
    fn at_top(&mut self, unit: Unit, name: &'db str, space: Spaces, hidden: Flags) -> Found<'db> {
        let defs = self.named(DefRef::root(unit), name).filter(|&it| !self.def(it).flags.has(hidden));
        self.follow_all(defs.collect::<Vec<_>>().into_iter(), space)
    }
}
