//! A Java class in another package: its `package` line, the imports of it, and those that neighbours did not need.

use std::collections::BTreeSet;

use super::{Move, parts, stem};
use crate::analysis::navigation::{self, Confidence, Meaning, Role, Target};
use crate::analysis::symbols;
use crate::base::path::RelPath;
use crate::db::{File, SymbolRef, modules};
use crate::syntax::Visibility;
use crate::syntax::model::FILE;
use crate::text::{Span, words};

impl Move<'_> {
    pub(super) fn java(&mut self) {
        let (db, view, facts) = (self.snapshot.db(), self.snapshot.view(), self.snapshot.facts(self.file));
        if stem(self.from) != stem(self.to) {
            self.notes
                .push(format!("the class is still called {}: `rename` changes it, and its file", stem(self.from)));
        }
        let (old, from, to) = (facts.model.def_name(FILE), modules::folder_of(self.from), modules::folder_of(self.to));
        // Another source root, such as that of the tests, is as deep as this one.
        let root = parts(&from).len().saturating_sub(old.split('.').count());
        let new = parts(&to).get(root..).unwrap_or_default().join(".");
        if from == to || new == old {
            return;
        }
        let Some(clause) = self.package_name(self.file).filter(|_| !new.is_empty()) else {
            return self.notes.push("no import was updated, since the unnamed package cannot be imported".into());
        };
        self.replace(self.file, clause, &new);
        self.point_out_package_access(old, &new);

        let text = self.snapshot.text(self.file);
        let mut needed: BTreeSet<(&RelPath, String)> = BTreeSet::new();
        for used in navigation::uses_in(db, view, self.file, (0..text.len()).into()) {
            let Meaning::Targets(targets) = used.meaning else { continue };
            let is_neighbour = |target: &Target| {
                let other = self.snapshot.facts(target.file);
                let is_top_level = target.symbol.is_some_and(|id| other.symbol(id).parent.is_none());
                target.file != self.file && is_top_level && other.model.def_name(FILE) == old
            };
            if targets.iter().any(is_neighbour) && !text[..used.span.start as usize].ends_with('.') {
                needed.insert((self.from, format!("{old}.{}", text.slice(used.span))));
            }
        }
        for (id, class) in facts.definitions().filter(|(_, symbol)| symbol.parent.is_none()) {
            let target = Target::of_symbol(db, view, SymbolRef { file: self.file, id });
            for used in
                navigation::references(db, view, target).into_iter().filter(|it| it.confidence > Confidence::Possible)
            {
                let text = self.snapshot.text(used.file);
                match text[..used.span.start as usize].strip_suffix(&format!("{old}.")) {
                    Some(before) => self.replace(used.file, (before.len()..before.len() + old.len()).into(), &new),
                    None if used.file == self.file || self.snapshot.facts(used.file).model.def_name(FILE) == new => {}
                    None if words::occurrences(&text, &format!("import {old}.{};", class.name)).next().is_some() => {}
                    None => drop(needed.insert((self.snapshot.path(used.file), format!("{new}.{}", class.name)))),
                }
            }
        }
        for (path, class) in needed {
            let Some(file) = self.snapshot.file(path) else { continue };
            let (text, first) = (self.snapshot.text(file), self.snapshot.facts(file).imports.first());
            match (first, self.package_name(file)) {
                (Some(first), _) => self.insert(file, first.statement.start, &format!("import {class};\n")),
                (None, Some(name)) => {
                    self.insert(file, text.line_start(text.line_of(name.end) + 1), &format!("import {class};\n"))
                }
                (None, None) => self.insert(file, 0, &format!("import {class};\n")),
            }
        }
    }

    /// The uses, either way, of what only the old package may see.
    fn point_out_package_access(&mut self, old: &str, new: &str) {
        let (snapshot, home, known) = (self.snapshot, self.file, self.left.len());
        let (db, view) = (snapshot.db(), snapshot.view());
        let package = |file: File| snapshot.facts(file).model.def_name(FILE);
        let is_hidden_from = |found: SymbolRef, user: File| {
            let symbol = symbols::symbol(snapshot, found);
            let is_protected =
                words::words(snapshot.text(found.file).slice(symbol.signature)).any(|it| it == "protected");
            let may_inherit = || snapshot.facts(user).uses.iter().any(|used| used.role == Role::Inherit);
            symbol.visibility == Visibility::Restricted && !(is_protected && may_inherit())
        };
        for used in navigation::uses_in(db, view, home, (0..snapshot.text(home).len()).into()) {
            let Meaning::Targets(targets) = used.meaning else { continue };
            let found = targets.first().and_then(Target::symbol_ref);
            if found.is_some_and(|it| it.file != home && package(it.file) == old && is_hidden_from(it, home)) {
                self.doubt(home, used.span);
            }
        }
        for (id, _) in snapshot.facts(home).definitions().filter(|(_, it)| it.visibility == Visibility::Restricted) {
            let found = SymbolRef { file: home, id };
            for used in navigation::references(db, view, Target::of_symbol(db, view, found)) {
                let is_direct = used.confidence > Confidence::Possible && used.through.is_none();
                if is_direct && used.file != home && package(used.file) == old && is_hidden_from(found, used.file) {
                    self.doubt(used.file, used.span);
                }
            }
        }
        if self.left.len() > known {
            self.notes.push(format!("names that are not `public` are now used between {old} and {new}"));
        }
    }

    fn package_name(&self, file: File) -> Option<Span> {
        let (name, text) = (self.snapshot.facts(file).model.def_name(FILE), self.snapshot.text(file));
        let is_clause = |&at: &usize| {
            text[..at].trim_end().ends_with("package") && text[at + name.len()..].trim_start().starts_with(';')
        };
        let start = words::occurrences(&text, name).filter(|_| !name.is_empty()).find(is_clause)?;
        Some((start..start + name.len()).into())
    }
}
