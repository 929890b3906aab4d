//! Name resolution and light type inference, for every language alike.
//!
//! Invariant: a `Resolver` sees its home file whole and any other only through `interface`, which holds no position.
//! No edge is stored: a use is resolved when asked about, and salsa remembers the answer.

mod blanket;
mod calls;
mod declarations;
mod extensions;
mod infer;
mod javascript;
mod lineage;
mod listing;
mod lookup;
mod members;
mod namesakes;
mod namespaces;
mod narrowing;
mod overloads;
mod packages;
mod redeclarations;
mod resolver;
mod scripts;
mod steps;
mod ties;
mod types;
mod unify;

use std::sync::OnceLock;

pub use resolver::Resolver;
pub use ties::Tie;
pub use types::{DefRef, Entity, Miss, Unit};

use super::{Db, File, View, facts_in_passing};
use crate::syntax::model::Model;
use crate::syntax::{self, Language};

/// What other files can see of a file. Typing in a body leaves it equal, so salsa reruns none of its readers.
#[salsa::tracked(lru = 8192)]
pub fn interface(db: &dyn Db, view: View, file: File) -> Model {
    facts_in_passing(db, view, file).model.interface()
}

fn prelude(language: Language) -> &'static Model {
    static MODELS: OnceLock<Vec<(Language, OnceLock<Model>)>> = OnceLock::new();
    static EMPTY: OnceLock<Model> = OnceLock::new();
    let models = MODELS.get_or_init(|| Language::all().map(|language| (language, OnceLock::new())).collect());
    let Some((_, model)) = models.iter().find(|(other, _)| *other == language) else {
        return EMPTY.get_or_init(Model::default);
    };
    model.get_or_init(|| {
        let (language, text) = (language.prelude_language(), language.rules().prelude.text());
        let parsed = syntax::parse(language, text, None, &|| false);
        parsed.map(|parsed| syntax::extract(language, text, &parsed).model).unwrap_or_default()
    })
}

/// What one use means.
#[derive(Clone, Debug, PartialEq)]
pub struct Resolved {
    /// In the workspace, the best first.
    pub entities: Vec<Entity>,
    /// Why there are none, or why there may be others.
    pub miss: Miss,
    /// It rests on a heuristic, or several different definitions fit.
    pub is_guess: bool,
}

/// The uses in `file` that end in `name`, by their index.
#[salsa::tracked(returns(deref), lru = 16384)]
pub fn uses_named(db: &dyn Db, view: View, file: File, name: String) -> Vec<(u32, Resolved)> {
    let facts = facts_in_passing(db, view, file);
    let mut resolver = Resolver::at(db, view, file, &facts.model);
    let uses = (0..).zip(&facts.uses).filter(|(_, found)| facts.model.last_name(found.expr) == Some(&name));
    uses.map(|(index, found)| (index, resolver.resolve(found.expr))).collect()
}
