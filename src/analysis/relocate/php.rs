//! A PHP class in another folder, which an autoloader takes for another namespace.

use super::{Move, stem};
use crate::analysis::navigation::{self, Confidence, Target};
use crate::db::SymbolRef;
use crate::syntax::model::FILE;
use crate::text::words;

impl Move<'_> {
    /// The autoloader's roots are not known, so the `namespace` line and the class's users are only pointed out.
    pub(super) fn php(&mut self) {
        let (db, view, facts) = (self.snapshot.db(), self.snapshot.view(), self.snapshot.facts(self.file));
        let name = stem(self.from);
        let class = facts.definitions().find(|(_, it)| it.parent.is_none() && it.kind.is_type() && it.name == name);
        let Some((id, _)) = class else { return self.point_out_loaders() };
        if name != stem(self.to) {
            self.notes.push(format!("the class is still called {name}: `rename` changes it, and its file"));
        }
        let (namespace, text) = (facts.model.def_name(FILE), self.snapshot.text(self.file));
        let is_clause = |&at: &usize| text[..at].trim_end().ends_with("namespace");
        let clause = words::occurrences(&text, namespace).filter(|_| !namespace.is_empty()).find(is_clause);
        let Some(clause) = clause.filter(|_| self.from.parent() != self.to.parent()) else { return };
        self.notes.push("an autoloader finds the class only if its namespace follows its folder".into());
        self.leave(self.file, clause as u32);
        let target = Target::of_symbol(db, view, SymbolRef { file: self.file, id });
        let mut uses = navigation::references(db, view, target);
        uses.retain(|it| it.confidence > Confidence::Possible && it.file != self.file);
        // One `use` serves a whole file, but a qualified name stands for itself.
        uses.dedup_by(|later, first| {
            later.file == first.file && !self.snapshot.text(later.file)[..later.span.start as usize].ends_with('\\')
        });
        uses.into_iter().for_each(|used| self.doubt(used.file, used.span));
    }
}
