//! From text to tree, and from tree to facts.

use std::ops::ControlFlow;

use tree_sitter::{InputEdit, ParseOptions, ParseState, Parser, Tree};

use super::{Facts, Language};

/// Part of every key of the fact cache. It changes whenever the same text would give other facts.
pub const FACTS_VERSION: &str = "0";

/// A tree, and whatever else makes the next parse of the same buffer cheap.
#[derive(Clone, Debug)]
pub struct Parsed {
    pub tree: Tree,
}

impl Parsed {
    /// Records a change of the text, so that this can serve as `previous`.
    pub fn edit(&mut self, edit: &InputEdit) {
        self.tree.edit(edit);
    }
}

/// `None` when `give_up` said so, which it is asked often.
pub fn parse(language: Language, text: &str, previous: Option<&Parsed>, give_up: &dyn Fn() -> bool) -> Option<Parsed> {
    let mut parser = Parser::new();
    parser.set_language(&language.grammar()).ok()?;
    let mut progress = |_: &ParseState| if give_up() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) };
    let tree = parser.parse_with_options(
        &mut |offset, _| text.as_bytes().get(offset..).unwrap_or_default(),
        previous.map(|previous| &previous.tree),
        Some(ParseOptions::new().progress_callback(&mut progress)),
    )?;
    Some(Parsed { tree })
}

pub fn extract(_language: Language, _text: &str, _parsed: &Parsed) -> Facts {
    Facts::failed("no queries for this language")
}
