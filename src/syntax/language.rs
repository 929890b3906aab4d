//! The registry: one row per language.

use serde::{Deserialize, Serialize};
use tree_sitter_language::LanguageFn;

use crate::base::path::RelPath;

struct Row {
    name: &'static str,
    extensions: &'static [&'static str],
    /// What editors and `lang` arguments call it, beside its name and extensions.
    aliases: &'static [&'static str],
    grammar: LanguageFn,
}

const ROWS: &[Row] = &[
    Row { name: "c", extensions: &["c", "h"], aliases: &[], grammar: tree_sitter_c::LANGUAGE },
    Row { name: "go", extensions: &["go"], aliases: &["golang"], grammar: tree_sitter_go::LANGUAGE },
    Row { name: "java", extensions: &["java"], aliases: &[], grammar: tree_sitter_java::LANGUAGE },
    Row {
        name: "javascript",
        extensions: &["js", "jsx", "mjs", "cjs"],
        aliases: &["javascriptreact"],
        grammar: tree_sitter_javascript::LANGUAGE,
    },
    Row { name: "python", extensions: &["py", "pyi"], aliases: &[], grammar: tree_sitter_python::LANGUAGE },
    Row { name: "rust", extensions: &["rs"], aliases: &[], grammar: tree_sitter_rust::LANGUAGE },
    Row {
        name: "tsx",
        extensions: &["tsx"],
        aliases: &["typescriptreact"],
        grammar: tree_sitter_typescript::LANGUAGE_TSX,
    },
    Row {
        name: "typescript",
        extensions: &["ts", "mts", "cts"],
        aliases: &[],
        grammar: tree_sitter_typescript::LANGUAGE_TYPESCRIPT,
    },
];

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Language(u8);

impl Language {
    pub fn all() -> impl Iterator<Item = Language> {
        (0..ROWS.len() as u8).map(Language)
    }

    pub fn of_path(path: &RelPath) -> Option<Language> {
        let extension = path.extension()?;
        Language::all().find(|language| language.extensions().contains(&extension))
    }

    /// By name, extension or an editor's language id.
    pub fn named(name: &str) -> Option<Language> {
        let name = name.trim_start_matches('.').to_ascii_lowercase();
        let name = name.as_str();
        Language::all().find(|language| {
            language.name() == name || language.row().aliases.contains(&name) || language.extensions().contains(&name)
        })
    }

    fn row(self) -> &'static Row {
        &ROWS[usize::from(self.0)]
    }

    pub fn name(self) -> &'static str {
        self.row().name
    }

    pub fn extensions(self) -> &'static [&'static str] {
        self.row().extensions
    }

    pub fn grammar(self) -> tree_sitter::Language {
        self.row().grammar.into()
    }
}
