//! A PHP class in another folder, which an autoloader takes for another namespace.

use std::collections::BTreeSet;

use super::{Move, parts, stem};
use crate::analysis::navigation::{self, Confidence, Meaning, Reference, Target};
use crate::analysis::symbols;
use crate::base::path::RelPath;
use crate::db::{File, SymbolRef, modules};
use crate::syntax::Kind;
use crate::syntax::model::{FILE, Sort};
use crate::text::{Span, words};

pub fn is_in_name(letter: char) -> bool {
    letter.is_alphanumeric() || letter == '_' || letter == '\\'
}

impl Move<'_> {
    pub(super) fn php(&mut self) {
        let (db, view, facts) = (self.snapshot.db(), self.snapshot.view(), self.snapshot.facts(self.file));
        let (name, old) = (stem(self.from), facts.model.def_name(FILE));
        let class = facts.definitions().find(|(_, it)| it.parent.is_none() && it.kind.is_type() && it.name == name);
        let Some((id, _)) = class else { return self.point_out_loaders() };
        if name != stem(self.to) {
            self.notes.push(format!("the class is still called {name}: `rename` changes it, and its file"));
        }
        let Some(clause) = self.namespace_name(self.file).filter(|_| self.from.parent() != self.to.parent()) else {
            return;
        };
        let target = Target::of_symbol(db, view, SymbolRef { file: self.file, id });
        let mut uses = navigation::references(db, view, target);
        uses.retain(|it| it.confidence > Confidence::Possible);
        // Whatever else the file declares would change its namespace too.
        let is_alone =
            facts.definitions().all(|(other, it)| other == id || it.parent.is_some() || it.kind == Kind::Variable);
        let new = self.autoloaded_namespace(old).filter(|_| is_alone);
        if new.as_deref() == Some(old) {
            return;
        } else if let Some(new) = &new {
            self.replace(self.file, clause, new);
            self.import_former_neighbours(old);
        } else {
            self.notes.push("an autoloader finds the class only if its namespace follows its folder".into());
            self.leave(self.file, clause.start);
        }
        for uses in uses.chunk_by(|a, b| a.file == b.file) {
            match &new {
                Some(new) => self.requalify(uses, old, new),
                None if uses[0].file == self.file => {}
                None => self.doubt(uses[0].file, uses[0].span),
            }
        }
    }

    /// The namespace of the new folder under PSR-4, if `composer.json` gives one, and gave `old` for the old folder.
    fn autoloaded_namespace(&self, old: &str) -> Option<String> {
        let (from, to) = (modules::folder_of(self.from), modules::folder_of(self.to));
        let mut above = std::iter::successors(Some(from.clone()), RelPath::parent);
        let manifest = above.find_map(|folder| self.snapshot.file(&folder.join("composer.json")?))?;
        let settings: serde_json::Value = serde_json::from_str(&self.snapshot.text(manifest)).ok()?;
        let package = modules::folder_of(self.snapshot.path(manifest));
        let mut roots: Vec<(&str, RelPath)> = Vec::new();
        for section in ["autoload", "autoload-dev"] {
            for (prefix, folders) in settings[section]["psr-4"].as_object().into_iter().flatten() {
                let folders = folders.as_array().map_or(std::slice::from_ref(folders), Vec::as_slice);
                roots.extend(folders.iter().filter_map(|it| Some((prefix.as_str(), package.join(it.as_str()?)?))));
            }
        }
        let namespace_of = |folder: &RelPath| {
            let (prefix, root) =
                roots.iter().filter(|(_, root)| folder.is_within(root)).max_by_key(|(_, it)| it.len())?;
            let names = prefix.split('\\').filter(|it| !it.is_empty()).chain(parts(&folder[root.len()..]));
            Some(names.collect::<Vec<_>>().join("\\")).filter(|it| !it.is_empty() && it.chars().all(is_in_name))
        };
        namespace_of(&to).filter(|_| namespace_of(&from).as_deref() == Some(old))
    }

    /// `uses` are those of the moved class in one file.
    fn requalify(&mut self, uses: &[Reference], old: &str, new: &str) {
        let (file, name) = (uses[0].file, stem(self.from));
        let (facts, text) = (self.snapshot.facts(file), self.snapshot.text(file));
        let mut needs_import = false;
        for used in uses.iter().filter(|used| text.slice(used.span) == name) {
            let before = &text[..used.span.start as usize];
            let qualifier = before[before.trim_end_matches(is_in_name).len()..].trim_start_matches('\\');
            let is_imported = facts.imports.iter().any(|import| import.statement.covers(used.span));
            if qualifier.strip_suffix('\\') == Some(old) {
                self.replace(file, (before.len() - qualifier.len()..before.len() - 1).into(), new);
            } else if is_imported || !qualifier.is_empty() {
                self.doubt(file, used.span);
            } else {
                needs_import = file != self.file && !self.imports_name(file, name);
            }
        }
        if needs_import {
            self.add_use(file, &format!("{new}\\{name}"));
        }
    }

    fn import_former_neighbours(&mut self, old: &str) {
        let (snapshot, text) = (self.snapshot, self.snapshot.text(self.file));
        let mut needed = BTreeSet::new();
        for used in navigation::uses_in(snapshot.db(), snapshot.view(), self.file, (0..text.len()).into()) {
            let Meaning::Targets(targets) = used.meaning else { continue };
            let Some(found) = targets.first().and_then(Target::symbol_ref) else { continue };
            let (symbol, end) = (symbols::symbol(snapshot, found), used.span.end as usize);
            let written = &text[text[..end].trim_end_matches(is_in_name).len()..end];
            let first = written.split('\\').next().unwrap_or_default();
            let namespace = snapshot.facts(found.file).model.def_name(FILE);
            let is_relative = format!("{namespace}\\{}", symbol.name) == format!("{old}\\{written}");
            if found.file == self.file || symbol.parent.is_some() || !is_relative || self.imports_name(self.file, first)
            {
                continue;
            }
            let sort = match symbol.kind {
                Kind::Function if first == written => "function ",
                Kind::Constant if first == written => "const ",
                _ => "",
            };
            needed.insert(format!("{sort}{old}\\{first}"));
        }
        needed.iter().for_each(|it| self.add_use(self.file, it));
    }

    fn imports_name(&self, file: File, name: &str) -> bool {
        let model = &self.snapshot.facts(file).model;
        model.defs().any(|(id, def)| def.sort == Sort::Import && model.def_name(id) == name)
    }

    fn add_use(&mut self, file: File, what: &str) {
        let (text, imports) = (self.snapshot.text(file), &self.snapshot.facts(file).imports);
        let first = imports.iter().map(|it| it.statement).find(|&it| text.slice(it).starts_with("use"));
        let below = |name: Span| text[name.end as usize..].find([';', '{']).map(|at| name.end + at as u32 + 1);
        match (first, self.namespace_name(file).and_then(below)) {
            (Some(first), _) => self.insert(file, first.start, &format!("use {what};\n")),
            (None, Some(at)) => self.insert(file, at, &format!("\n\nuse {what};")),
            (None, None) => self.doubt(file, Span::default()),
        }
    }

    fn namespace_name(&self, file: File) -> Option<Span> {
        let (name, text) = (self.snapshot.facts(file).model.def_name(FILE), self.snapshot.text(file));
        let is_clause = |&at: &usize| text[..at].trim_end().ends_with("namespace");
        let start = words::occurrences(&text, name).filter(|_| !name.is_empty()).find(is_clause)?;
        Some((start..start + name.len()).into())
    }
}
