//! Resolved languages whose code need not declare its types.

use super::{Row, source};
use crate::syntax::rules::{Exposure, Locals, Modules, Namespaces, Protocols, Rules};
use crate::syntax::unreadable;

const ECMASCRIPT: Rules = Rules {
    modules: Some(Modules::Node),
    namespaces: Namespaces::TypesApart,
    locals: Locals::WholeScope,
    exposure: Exposure::Exported,
    dynamic: true,
    future_type: "Promise",
    protocols: Protocols { call: "()", index: "[]", ..Protocols::NONE },
    prelude: source!("typescript/prelude.d.ts"),
    ..Rules::OUTLINED
};

pub const ROWS: &[Row] = &[
    #[cfg(feature = "lang-bash")]
    Row {
        name: "bash",
        comments: &["#"],
        extensions: &["sh", "bash", "bats", "ksh"],
        file_names: &[".bashrc", ".bash_profile", ".bash_aliases", ".profile", "PKGBUILD", "APKBUILD"],
        interpreters: &["sh", "bash", "dash", "ksh", "ash"],
        aliases: &["shell", "shellscript"],
        grammar: || tree_sitter_bash::LANGUAGE.into(),
        queries: &[source!("bash/facts.scm")],
        highlights: &[tree_sitter_bash::HIGHLIGHT_QUERY],
        rules: Rules {
            modules: Some(Modules::Shell),
            namespaces: Namespaces::MethodsApart,
            locals: Locals::AfterValue,
            ..Rules::OUTLINED
        },
        ..Row::OUTLINED
    },
    #[cfg(feature = "lang-elixir")]
    Row {
        name: "elixir",
        comments: &["#"],
        extensions: &["ex", "exs"],
        interpreters: &["elixir"],
        grammar: || tree_sitter_elixir::LANGUAGE.into(),
        queries: &[source!("elixir/facts.scm")],
        highlights: &[tree_sitter_elixir::HIGHLIGHTS_QUERY],
        rules: Rules {
            modules: Some(Modules::ELIXIR),
            namespaces: Namespaces::MethodsApart,
            locals: Locals::Shadowing,
            dynamic: true,
            arities: true,
            ..Rules::OUTLINED
        },
        ..Row::OUTLINED
    },
    #[cfg(feature = "lang-typescript")]
    Row {
        name: "javascript",
        extensions: &["js", "jsx", "mjs", "cjs"],
        interpreters: &["node", "nodejs", "bun"],
        aliases: &["javascriptreact"],
        grammar: || tree_sitter_javascript::LANGUAGE.into(),
        queries: &[source!("javascript/facts.scm"), source!("javascript/common.scm"), source!("javascript/jsx.scm")],
        highlights: &[tree_sitter_javascript::HIGHLIGHT_QUERY, tree_sitter_javascript::JSX_HIGHLIGHT_QUERY],
        locals: &[tree_sitter_javascript::LOCALS_QUERY],
        rules: ECMASCRIPT,
        ..Row::OUTLINED
    },
    #[cfg(feature = "lang-lua")]
    Row {
        name: "lua",
        comments: &["--"],
        extensions: &["lua", "rockspec"],
        interpreters: &["lua", "luajit"],
        grammar: || tree_sitter_lua::LANGUAGE.into(),
        queries: &[source!("lua/facts.scm")],
        highlights: &[tree_sitter_lua::HIGHLIGHTS_QUERY],
        rules: Rules {
            modules: Some(Modules::Lua),
            locals: Locals::AfterValue,
            dynamic: true,
            tables: true,
            prelude: source!("lua/prelude.lua"),
            ..Rules::OUTLINED
        },
        ..Row::OUTLINED
    },
    #[cfg(feature = "lang-php")]
    Row {
        name: "php",
        comments: &["//", "/*", "# "],
        extensions: &["php", "phtml"],
        interpreters: &["php"],
        grammar: || tree_sitter_php::LANGUAGE_PHP.into(),
        queries: &[source!("php/facts.scm")],
        highlights: &[tree_sitter_php::HIGHLIGHTS_QUERY],
        rules: Rules {
            modules: Some(Modules::PHP),
            namespaces: Namespaces::MethodsApart,
            locals: Locals::WholeScope,
            dynamic: true,
            sealed_functions: true,
            named_arguments: true,
            separator: "\\",
            list_type: "array",
            protocols: Protocols { call: "__invoke", index: "offsetGet", ..Protocols::NONE },
            ..Rules::OUTLINED
        },
        ..Row::OUTLINED
    },
    #[cfg(feature = "lang-python")]
    Row {
        name: "python",
        comments: &["#"],
        extensions: &["py", "pyi"],
        interpreters: &["python", "pypy"],
        grammar: || tree_sitter_python::LANGUAGE.into(),
        queries: &[source!("python/facts.scm")],
        highlights: &[tree_sitter_python::HIGHLIGHTS_QUERY],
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
            prelude: source!("python/prelude.pyi"),
            ..Rules::OUTLINED
        },
        ..Row::OUTLINED
    },
    #[cfg(feature = "lang-ruby")]
    Row {
        name: "ruby",
        comments: &["#"],
        extensions: &["rb", "rake", "gemspec", "ru"],
        file_names: &["Gemfile", "Rakefile", "Guardfile", "Podfile", "Vagrantfile", "Brewfile", "Fastfile"],
        interpreters: &["ruby", "jruby"],
        grammar: || tree_sitter_ruby::LANGUAGE.into(),
        queries: &[source!("ruby/facts.scm")],
        highlights: &[tree_sitter_ruby::HIGHLIGHTS_QUERY],
        rules: Rules {
            modules: Some(Modules::RUBY),
            namespaces: Namespaces::MethodsApart,
            locals: Locals::AfterValue,
            dynamic: true,
            lexical_members: true,
            self_calls: true,
            sealed_functions: true,
            named_arguments: true,
            separator: "::",
            prelude: source!("ruby/prelude.rb"),
            ..Rules::OUTLINED
        },
        ..Row::OUTLINED
    },
    #[cfg(feature = "lang-typescript")]
    Row {
        name: "tsx",
        dialect_of: Some("typescript"),
        extensions: &["tsx"],
        aliases: &["typescriptreact"],
        grammar: || tree_sitter_typescript::LANGUAGE_TSX.into(),
        queries: &[source!("typescript/facts.scm"), source!("javascript/common.scm"), source!("javascript/jsx.scm")],
        highlights: &[
            tree_sitter_javascript::HIGHLIGHT_QUERY,
            tree_sitter_javascript::JSX_HIGHLIGHT_QUERY,
            tree_sitter_typescript::HIGHLIGHTS_QUERY,
        ],
        locals: &[tree_sitter_javascript::LOCALS_QUERY, tree_sitter_typescript::LOCALS_QUERY],
        rules: ECMASCRIPT,
        ..Row::OUTLINED
    },
    #[cfg(feature = "lang-typescript")]
    Row {
        name: "typescript",
        extensions: &["ts", "mts", "cts"],
        interpreters: &["deno", "ts-node", "tsx"],
        hides: unreadable::in_typescript,
        grammar: || tree_sitter_typescript::LANGUAGE_TYPESCRIPT.into(),
        queries: &[
            source!("typescript/facts.scm"),
            source!("typescript/assertions.scm"),
            source!("javascript/common.scm"),
        ],
        highlights: &[tree_sitter_javascript::HIGHLIGHT_QUERY, tree_sitter_typescript::HIGHLIGHTS_QUERY],
        locals: &[tree_sitter_javascript::LOCALS_QUERY, tree_sitter_typescript::LOCALS_QUERY],
        rules: ECMASCRIPT,
        ..Row::OUTLINED
    },
];
