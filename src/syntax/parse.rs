//! From text to tree, and from tree to facts.

use std::ops::ControlFlow;

use tree_sitter::{InputEdit, ParseOptions, ParseState, Parser, Tree};

use super::Language;
use super::query::Matches;

/// Part of every key of the fact cache. It changes whenever the same text would give other facts.
pub const FACTS_VERSION: &str = env!("PARSIMON_FACTS_VERSION");

/// A tree, and whatever else makes the next parse of the same buffer cheap.
#[derive(Clone, Debug)]
pub struct Parsed {
    pub tree: Tree,
    pub(super) matches: Matches,
}

impl Parsed {
    /// Records a change of the text, so that this can serve as `previous`.
    pub fn edit(&mut self, edit: &InputEdit) {
        self.tree.edit(edit);
        self.matches.edit(edit);
    }
}

/// `None` when `give_up` said so, which it is asked often.
pub fn parse(language: Language, text: &str, previous: Option<&Parsed>, give_up: &dyn Fn() -> bool) -> Option<Parsed> {
    let mut parser = Parser::new();
    parser.set_language(&language.grammar()).ok()?;
    let mut read = |text: &str, old: Option<&Tree>| {
        let mut progress = |_: &ParseState| if give_up() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) };
        let options = ParseOptions::new().progress_callback(&mut progress);
        parser.parse_with_options(
            &mut |offset, _| text.as_bytes().get(offset..).unwrap_or_default(),
            old,
            Some(options),
        )
    };
    let tree = read(text, previous.map(|previous| &previous.tree))?;
    let previous = previous.map(|previous| (&previous.tree, &previous.matches));
    let matches = match language.query() {
        Ok(query) => Matches::find(query, &tree, text, previous, &mut |code| read(code, None).filter(|_| !give_up()))?,
        Err(_) => Matches::default(),
    };
    Some(Parsed { tree, matches })
}
