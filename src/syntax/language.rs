//! The registry: one row per language.

use std::sync::OnceLock;

use serde::{Deserialize, Serialize};
use tree_sitter_language::LanguageFn;

use super::query::Query;
use super::rules::{Exposure, Locals, Modules, Namespaces, Protocols, Rules};
use crate::base::path::RelPath;

struct Row {
    name: &'static str,
    extensions: &'static [&'static str],
    /// What editors and `lang` arguments call it, beside its name and extensions.
    aliases: &'static [&'static str],
    grammar: LanguageFn,
    /// Together they are one query.
    queries: &'static [&'static str],
    rules: Rules,
}

macro_rules! queries {
    ($path:literal) => {
        include_str!(concat!("../../queries/", $path))
    };
}

const ECMASCRIPT: Rules = Rules {
    modules: Some(Modules::Node),
    namespaces: Namespaces::TypesApart,
    locals: Locals::WholeScope,
    exposure: Exposure::Exported,
    dynamic: true,
    future_type: "Promise",
    protocols: Protocols { call: "()", index: "[]", ..Protocols::NONE },
    prelude: queries!("typescript/prelude.d.ts"),
    ..Rules::OUTLINED
};

const ROWS: &[Row] = &[
    Row {
        name: "c",
        extensions: &["c", "h"],
        aliases: &[],
        grammar: tree_sitter_c::LANGUAGE,
        queries: &[queries!("c/facts.scm")],
        rules: Rules { modules: Some(Modules::Include), stray_macros: true, ..Rules::OUTLINED },
    },
    Row {
        name: "go",
        extensions: &["go"],
        aliases: &["golang"],
        grammar: tree_sitter_go::LANGUAGE,
        queries: &[queries!("go/facts.scm")],
        rules: Rules {
            modules: Some(Modules::Go),
            locals: Locals::AfterValue,
            exposure: Exposure::Capitalised,
            structural: true,
            prelude: queries!("go/prelude.go"),
            ..Rules::OUTLINED
        },
    },
    Row {
        name: "java",
        extensions: &["java"],
        aliases: &[],
        grammar: tree_sitter_java::LANGUAGE,
        queries: &[queries!("java/facts.scm")],
        rules: Rules {
            modules: Some(Modules::Java),
            namespaces: Namespaces::MethodsApart,
            exposure: Exposure::Restricted,
            implicit_members: true,
            overloads: true,
            protocols: Protocols { element: "iterator", ..Protocols::NONE },
            prelude: queries!("java/prelude.java"),
            ..Rules::OUTLINED
        },
    },
    Row {
        name: "javascript",
        extensions: &["js", "jsx", "mjs", "cjs"],
        aliases: &["javascriptreact"],
        grammar: tree_sitter_javascript::LANGUAGE,
        queries: &[queries!("javascript/facts.scm"), queries!("javascript/common.scm"), queries!("javascript/jsx.scm")],
        rules: ECMASCRIPT,
    },
    Row {
        name: "python",
        extensions: &["py", "pyi"],
        aliases: &[],
        grammar: tree_sitter_python::LANGUAGE,
        queries: &[queries!("python/facts.scm")],
        rules: Rules {
            modules: Some(Modules::Python),
            locals: Locals::WholeScope,
            exposure: Exposure::NoUnderscore,
            first_parameter_receives: true,
            dynamic: true,
            list_type: "list",
            map_type: "dict",
            future_type: "Awaitable",
            protocols: Protocols {
                call: "__call__",
                index: "__getitem__",
                element: "__iter__",
                enter: &["__enter__", "__aenter__"],
                get: "__get__",
                ..Protocols::NONE
            },
            prelude: queries!("python/prelude.pyi"),
            ..Rules::OUTLINED
        },
    },
    Row {
        name: "rust",
        extensions: &["rs"],
        aliases: &[],
        grammar: tree_sitter_rust::LANGUAGE,
        queries: &[queries!("rust/facts.scm")],
        rules: Rules {
            modules: Some(Modules::Cargo),
            namespaces: Namespaces::FieldsApart,
            locals: Locals::Shadowing,
            exposure: Exposure::Private,
            list_type: "Vec",
            protocols: Protocols {
                index: "Output",
                element: "Item",
                awaited: "Output",
                target: "Target",
                ..Protocols::NONE
            },
            prelude: queries!("rust/prelude.rs"),
            ..Rules::OUTLINED
        },
    },
    Row {
        name: "tsx",
        extensions: &["tsx"],
        aliases: &["typescriptreact"],
        grammar: tree_sitter_typescript::LANGUAGE_TSX,
        queries: &[queries!("typescript/facts.scm"), queries!("javascript/common.scm"), queries!("javascript/jsx.scm")],
        rules: ECMASCRIPT,
    },
    Row {
        name: "typescript",
        extensions: &["ts", "mts", "cts"],
        aliases: &[],
        grammar: tree_sitter_typescript::LANGUAGE_TYPESCRIPT,
        queries: &[queries!("typescript/facts.scm"), queries!("javascript/common.scm")],
        rules: ECMASCRIPT,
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
        Language::all().find(|language| language.extensions().iter().any(|it| it.eq_ignore_ascii_case(extension)))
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

    pub fn rules(self) -> &'static Rules {
        &self.row().rules
    }

    /// The language in which the prelude is written: the last of those that share it.
    pub fn prelude_language(self) -> Language {
        Language::all().filter(|other| other.rules().modules == self.rules().modules).last().unwrap_or(self)
    }

    /// `resolved` when names are followed across files, else `outlined`.
    pub fn tier(self) -> &'static str {
        if self.rules().modules.is_some() { "resolved" } else { "outlined" }
    }

    pub(super) fn query(self) -> &'static Result<Query, String> {
        static QUERIES: [OnceLock<Result<Query, String>>; ROWS.len()] = [const { OnceLock::new() }; ROWS.len()];
        QUERIES[usize::from(self.0)].get_or_init(|| Query::new(&self.grammar(), self.row().queries))
    }

    #[cfg(test)]
    pub(super) fn query_source(self) -> String {
        self.row().queries.concat()
    }
}
