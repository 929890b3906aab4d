//! From a use to its definitions and back.

mod by_name;
mod definitions;
mod imports;
mod references;
mod scope;
#[cfg(test)]
mod tests;

use serde::{Deserialize, Serialize};

pub use by_name::outlined_language;
pub use definitions::{
    Meaning, UseSite, declarations_at, definitions_at, possible_targets, type_definitions_at, uses_in,
};
pub use imports::{ImportedFiles, imported_files, importers};
pub use references::{Reference, references, references_in};
pub use scope::{VisibleName, importable_at, members_of_receiver_at, names_in_scope_at};

use crate::db::{self, Db, DefRef, File, SymbolRef, View};
pub use crate::syntax::Role;
use crate::syntax::SymbolId;
use crate::syntax::model::{FILE, Sort};
use crate::text::Span;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Confidence {
    /// The name matches, and nothing more is known.
    Possible,
    /// It rests on a heuristic, or another definition fits as well.
    Likely,
    Exact,
}

/// A definition: a symbol, a local, or a whole file as a module.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Target {
    pub file: File,
    /// Its name. Empty for a file, and for a function that has none.
    pub span: Span,
    /// `None` for what an outline does not list: locals, parameters, files, and fields made by assignment.
    pub symbol: Option<SymbolId>,
    pub confidence: Confidence,
}

impl Target {
    pub fn of_symbol(db: &dyn Db, view: View, symbol: SymbolRef) -> Target {
        let span = db::facts(db, view, symbol.file).symbol(symbol.id).name_span;
        Target { file: symbol.file, span, symbol: Some(symbol.id), confidence: Confidence::Exact }
    }

    pub fn symbol_ref(&self) -> Option<SymbolRef> {
        self.symbol.map(|id| SymbolRef { file: self.file, id })
    }

    pub(super) fn of_def(db: &dyn Db, view: View, def: DefRef, confidence: Confidence) -> Option<Target> {
        let file = def.file()?;
        let place = db::facts(db, view, file).places.get(def.id as usize);
        let (span, symbol) = place.map_or((Span::default(), None), |place| (place.name, place.symbol));
        Some(Target { file, span, symbol, confidence })
    }

    /// The definitions that stand at this name. `typedef struct a {…} a` has two.
    pub(super) fn defs(&self, db: &dyn Db, view: View) -> Vec<DefRef> {
        if self.span == Span::default() && self.symbol.is_none() {
            return vec![DefRef::new(self.file, FILE)];
        }
        let facts = db::facts(db, view, self.file);
        let is_it = |&(id, place): &(u32, &crate::syntax::Place)| {
            let is_named = place.name == self.span || (place.symbol.is_some() && place.symbol == self.symbol);
            is_named && (facts.model.def(id).sort != Sort::Import || self.symbol.is_none())
        };
        (0..).zip(&facts.places).filter(is_it).map(|(id, _)| DefRef::new(self.file, id)).collect()
    }
}
