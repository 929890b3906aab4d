//! Imports of names that do not exist, and private symbols that nothing uses.
//!
//! Invariant: a doubt means silence. Macros, reflection and generated files hide uses and definitions from any parser.

use rustc_hash::FxHashMap;

use super::diagnostics::{Fault, Problem};
use super::navigation::{self, ImportedFiles};
use crate::db::{self, File};
use crate::syntax::{Kind, Symbol, Visibility};
use crate::text::{Span, words};
use crate::workspace::{Document, Snapshot};

/// Called by a runtime, by name.
const HOOKS: &[&str] = &[
    "main",
    "init",
    "serialVersionUID",
    "serialPersistentFields",
    "readObject",
    "readObjectNoData",
    "writeObject",
    "readResolve",
    "writeReplace",
];

/// Signs that a file builds names at run time or in a macro.
const BUILDS_NAMES: &[&str] =
    &["getattr(", "globals()", "locals()", "eval(", "paste!", "//go:linkname", "//export ", "dead_code"];

pub fn broken_imports(snapshot: &Snapshot, document: &Document, file: File) -> Vec<Problem> {
    let mut problems: Vec<Problem> = Vec::new();
    // A bundle hands its modules a `require` of its own.
    if document.text.contains("(require,") {
        return problems;
    }
    for import in navigation::imported_files(snapshot.db(), snapshot.view(), file) {
        let statement = document.text.slice(import.statement);
        for name in import.unresolved.iter().filter(|name| is_surely_missing(snapshot, document, import, name)) {
            let found = words::occurrences(statement, name).last().or_else(|| statement.find(name));
            let span = found.map_or(import.statement, |at| {
                let start = import.statement.start + at as u32;
                Span { start, end: start + name.len() as u32 }
            });
            let message = match import.files.first().filter(|_| *name != import.module) {
                Some(&home) => format!("{} has no `{name}`", snapshot.path(home)),
                None => format!("the workspace has no `{name}`"),
            };
            if problems.last().is_none_or(|last| last.span != span) {
                problems.push(Problem { span, message, fault: Fault::BrokenImport });
            }
        }
    }
    problems
}

fn is_surely_missing(snapshot: &Snapshot, document: &Document, import: &ImportedFiles, name: &str) -> bool {
    let text = &document.text;
    // An indented import may be guarded by a `try`, and one under an attribute by a `cfg`.
    let line = text.line_of(import.statement.start);
    if text.line(line).starts_with([' ', '\t']) || (line > 1 && text.line(line - 1).starts_with("#[cfg")) {
        return false;
    }
    let has_on_disk = |folder: Option<crate::base::path::RelPath>, stem: &str| {
        let entries = folder.and_then(|folder| std::fs::read_dir(snapshot.scope().absolute(&folder)).ok());
        entries
            .into_iter()
            .flatten()
            .flatten()
            .any(|entry| entry.file_name().to_string_lossy().split('.').next() == Some(stem))
    };
    if name == import.module {
        // The file may be ignored, compiled or an asset, and a bundler's query may follow its name.
        let is_node = name.contains('/');
        let (folder, last) = name.rsplit_once(if is_node { '/' } else { '.' }).unwrap_or(("", name));
        let stem = last.split(['.', '?']).next().unwrap_or(last);
        let own = document.path.parent();
        return match is_node {
            true => !has_on_disk(own.and_then(|own| own.join(folder)), stem),
            false => {
                let below = folder.trim_start_matches('.').replace('.', "/");
                let bases = std::iter::successors(own, |folder| folder.parent())
                    .flat_map(|base| [base.join("src"), Some(base)]);
                !bases.flatten().any(|base| has_on_disk(base.join(&below), stem))
            }
        };
    }
    let family = |file| db::modules::family_of(snapshot.db(), snapshot.view(), file);
    let may_have = |&home: &File| {
        let (path, facts, text) = (snapshot.path(home), snapshot.facts(home), snapshot.text(home));
        // What a macro declares is named in its arguments, if it is named anywhere.
        let in_macro = path.extension() == Some("rs")
            && (words::occurrences(&text, name).next().is_some() || text.contains("include"));
        let is_package = matches!(path.file_name(), "__init__.py" | "__init__.pyi") && has_on_disk(path.parent(), name);
        let assigns_names = ["globals()", "sys.modules", "module.exports", "exports[", "export ="]
            .iter()
            .any(|sign| text.contains(sign));
        // A file that no `mod` is seen to reach gets a guess for its crate's root.
        let top = import.module.strip_prefix("crate").map(|rest| rest.split("::").nth(1).unwrap_or("lib.rs"));
        let is_misplaced = path.extension() == Some("rs")
            && top.is_some_and(|top| {
                !path.contains(&format!("src/{top}")) && !matches!(path.file_name(), "lib.rs" | "main.rs")
            });
        let is_global =
            |line: &str| line.trim_start().starts_with("global ") && words::words(line).any(|it| it == name);
        // A bundler decides what a style sheet or another asset offers.
        let is_asset = family(home) != document.file.and_then(family);
        is_misplaced
            || in_macro
            || is_package
            || is_asset
            || assigns_names
            || text.lines().any(is_global)
            || facts.failure.is_some()
            || !facts.errors.is_empty()
    };
    !import.files.is_empty() && !import.files.iter().any(may_have)
}

pub fn unused_symbols(snapshot: &Snapshot, document: &Document, file: File) -> Vec<Problem> {
    let (text, facts) = (&document.text, &document.facts);
    let candidates: Vec<_> = facts.definitions().filter(|(_, symbol)| is_private_to_us(document, symbol)).collect();
    let pastes_tokens = document.path.extension() == Some("c") && text.contains("##");
    if candidates.is_empty() || pastes_tokens || BUILDS_NAMES.iter().any(|sign| text.contains(sign)) {
        return Vec::new();
    }
    // Comments and strings count, since they may be all that shows of a use by reflection.
    let mut counts: FxHashMap<&str, u32> =
        candidates.iter().map(|(_, it)| (it.name.trim_start_matches('#'), 0)).collect();
    words::words(text).for_each(|word| counts.get_mut(word).into_iter().for_each(|count| *count += 1));
    let is_unused = |symbol: &Symbol| {
        let name = symbol.name.trim_start_matches('#');
        counts[name] == 1
            && db::files_mentioning(snapshot.db(), snapshot.view(), name.to_owned()).iter().all(|&other| other == file)
    };
    let problem = |(id, symbol): (u32, &Symbol)| Problem {
        span: symbol.name_span,
        message: format!("`{}` is never used", symbol.name),
        fault: Fault::Unused(id),
    };
    candidates.into_iter().filter(|(_, symbol)| is_unused(symbol)).map(problem).collect()
}

fn is_private_to_us(document: &Document, symbol: &Symbol) -> bool {
    let (text, name, language) = (&document.text, symbol.name.as_str(), document.language.map_or("", |it| it.name()));
    let is_private =
        symbol.visibility == Visibility::Private || (language == "go" && symbol.visibility == Visibility::Restricted);
    let is_plain = matches!(symbol.kind, Kind::Function | Kind::Method | Kind::Constant) || symbol.kind.is_type();
    if !is_private
        || document.language.is_some_and(|it| it.rules().modules.is_none())
        || !is_plain
        || symbol.is_test
        || symbol.is_declaration
        || HOOKS.contains(&name)
        || name.ends_with('_')
    {
        return false;
    }
    // A decorator, attribute or annotation may register it.
    let lead = text.slice(Span { start: symbol.span.start, end: symbol.name_span.start });
    let line = text.line_of(symbol.span.start);
    let mut above = (1..line).rev().map(|line| text.line(line).trim()).skip_while(|line| line.starts_with("//"));
    let has_attribute =
        above.next().is_some_and(|line| line.starts_with(['@', ')']) || line.starts_with("#[") || line.ends_with(']'));
    let parent = symbol.parent.map(|parent| document.facts.symbol(parent));
    let heading = parent.map_or("", |parent| text.slice(parent.signature));
    let has_other_users = match language {
        "c" => document.path.extension() == Some("h") || symbol.kind.is_type() || lead.contains("__attribute__"),
        // Its place in a list may give the others their values.
        "go" => symbol.kind == Kind::Constant || symbol.kind == Kind::Method,
        "java" => false,
        "cpp" if db::modules::include::is_header(&document.path) || symbol.kind.is_type() => true,
        "cpp" | "csharp" | "dart" | "kotlin" | "scala" | "swift" => {
            super::implicit::is_called_unseen(language, text, symbol)
        }
        // A base class may call it, and a class registers with its base.
        "python" => heading.contains('(') || (symbol.kind.is_type() && text.slice(symbol.signature).contains('(')),
        "rust" => {
            name.starts_with('_') || heading.contains(" for ") || parent.is_some_and(|it| it.kind == Kind::Interface)
        }
        "javascript" | "typescript" | "tsx" => {
            let is_global = parent.is_none() && document.facts.imports.is_empty() && !text.contains("export ");
            // A function that is a value may have a name all the same.
            let is_value = parent.map_or(!text.line(line).starts_with(lead), |parent| !parent.kind.is_type());
            is_global || is_value || document.path.ends_with(".d.ts")
        }
        // Nothing is known of what its runtime or its frameworks call by name.
        _ => true,
    };
    !has_other_users && !has_attribute && !lead.contains('@') && !lead.contains("#[")
}
