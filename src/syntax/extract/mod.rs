//! Builds facts from a query's matches and the text. It knows the capture vocabulary, and no language.
//!
//! `marks` indexes the matches by span, `bindings` and `placing` lay out scopes and definitions, `symbols` makes the outline,
//! and `lower` writes the model and the uses.

mod annotations;
mod bindings;
mod conditions;
mod context;
mod documents;
pub(super) mod errors;
mod expansions;
mod extents;
mod flows;
mod generics;
mod imports;
mod lower;
mod marks;
mod narrowing;
mod placing;
mod prototypes;
mod scopes;
mod scripts;
mod symbols;
mod tables;
mod uses;

pub use self::flows::{Flow, Flows, flows};
use super::{Facts, Form, Language, Parsed, generated};

/// Bounds the nesting that is followed, of scopes, patterns and expressions alike.
const MAX_DEPTH: u32 = 100;

pub fn extract(language: Language, text: &str, parsed: &Parsed) -> Facts {
    let own = of_own_language(language, text, parsed);
    let facts = match &parsed.script {
        Some(script) => script.add_to(own),
        None => own,
    };
    Facts { is_generated: generated::is_generated(text), ..facts }
}

fn of_own_language(language: Language, text: &str, parsed: &Parsed) -> Facts {
    let query = match language.query() {
        Ok(query) => query,
        Err(problem) => return Facts::failed(format!("queries/{}/facts.scm, {problem}", language.name())),
    };
    if language.form() != Form::Code {
        return documents::extract(language.form(), text, parsed);
    }
    let marks = marks::Marks::new(query, parsed, text, language.rules());
    let mut bindings = bindings::Bindings::new(&marks, language.rules());
    let symbols = symbols::outline(&mut bindings);
    let (lowering, facts) = lower::lower(&bindings);
    let unlisted = symbols::unlisted(&bindings);
    Facts { symbols, unlisted, model: lowering.model, errors: errors::collect(&parsed.tree, text), ..facts }
}
