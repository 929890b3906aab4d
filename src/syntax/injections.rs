//! The arguments of Rust's macros and the bodies of C's, which a grammar leaves as tokens, read as code.

use tree_sitter::Parser;

use super::query::{self, Tag};
use super::{Language, parse};
use crate::text::{Span, words};

pub struct Injection {
    pub span: Span,
    /// The text of `span` as the grammar can read it, with every offset kept.
    pub code: String,
    pub has_error: bool,
}

/// Those that hold `word`, nested ones too. Parses in this process, which is safe only for a text that a worker has parsed.
pub fn holding(language: Language, text: &str, word: &str) -> Vec<Injection> {
    let found = || {
        let (query, mut parser) = (language.query().as_ref().ok()?, Parser::new());
        parser.set_language(&language.grammar()).ok()?;
        let matches = parse(language, text, None, &|| false)?.matches;
        let injections = matches.list.iter().filter_map(|found| {
            let span = matches.captures(found).iter().find(|it| it.tag == Tag::Inject)?.span;
            let written =
                text.get(span.range()).filter(|it| word.is_empty() || words::occurrences(it, word).next().is_some())?;
            let separator = query.settings(found.pattern).separator;
            let (code, tree) = query::parse_injected(written, separator, &mut |code| parser.parse(code, None))?;
            Some(Injection { span, code, has_error: tree.root_node().has_error() })
        });
        Some(injections.collect())
    };
    matches!(language.name(), "rust" | "c" | "cpp").then(found).flatten().unwrap_or_default()
}
