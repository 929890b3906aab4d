//! What can reach a symbol other than a use in the workspace: a runtime, a framework, or a library's users.

use std::collections::HashSet;

use super::links;
use super::manifests::{self, Package};
use crate::analysis::navigation::{self, Role};
use crate::db::{self, Db, File, View};
use crate::syntax::{Facts, Kind, Symbol, SymbolId, Visibility};
use crate::text::{Span, Text, words};

/// Called by a runtime, under these names.
const HOOKS: &[&str] = &[
    "main",
    "init",
    "_",
    "constructor",
    "toString",
    "toJSON",
    "valueOf",
    "equals",
    "hashCode",
    "clone",
    "finalize",
    "readObject",
    "writeObject",
    "readResolve",
    "writeReplace",
    "serialVersionUID",
    "initialize_copy",
    "method_missing",
    "respond_to_missing?",
    "included",
    "extended",
    "inherited",
    "to_s",
    "inspect",
];

/// Decorators and attributes that register nothing.
const PLAIN_DECORATORS: &[&str] = &[
    "staticmethod",
    "classmethod",
    "property",
    "cached_property",
    "dataclass",
    "dataclasses",
    "functools",
    "cache",
    "lru_cache",
    "Deprecated",
    "SuppressWarnings",
    "SafeVarargs",
    "FunctionalInterface",
    "derive",
    "inline",
    "cold",
    "allow",
    "must_use",
    "doc",
    "cfg",
    "track_caller",
    "spec",
];

#[derive(Clone, Copy, PartialEq)]
pub enum Reacher {
    /// It is in use whenever what encloses it is.
    Sure,
    /// It may be, for this reason.
    Maybe(&'static str),
}

#[derive(Clone, Copy, PartialEq)]
pub enum Exposure {
    /// Its public names are a library's API.
    Open,
    /// Nothing says whether anybody outside imports it.
    Unknown,
    Closed,
}

pub struct Surface<'db> {
    db: &'db dyn Db,
    view: View,
    packages: &'db [Package],
    /// The entry files of packages, and those that they export in full.
    entries: HashSet<File>,
}

impl<'db> Surface<'db> {
    pub fn new(db: &'db dyn Db, view: View) -> Surface<'db> {
        let packages = manifests::packages(db, view);
        let mut pending: Vec<File> = packages.iter().flat_map(|it| &it.entries).map(|path| db.file(path)).collect();
        let mut entries = HashSet::new();
        while let Some(file) = pending.pop() {
            if entries.insert(file) {
                let text = db::text(db, view, file).unwrap_or_default();
                let is_whole = |statement: &str| statement.starts_with("export") && statement.contains('*');
                let imports = navigation::imported_files(db, view, file).iter();
                pending
                    .extend(imports.filter(|import| is_whole(text.slice(import.statement))).flat_map(|it| &it.files));
            }
        }
        Surface { db, view, packages, entries }
    }

    /// Whether what the file imports is thereby offered to others.
    pub fn re_exports(&self, file: File) -> bool {
        self.entries.contains(&file) || file.path(self.db).file_name() == "__init__.py"
    }

    pub fn exposure(&self, file: File) -> Exposure {
        let (db, view, path) = (self.db, self.view, file.path(self.db));
        let nearest = |manifest: &str| {
            let holds = |it: &&Package| it.manifest.parent().is_some_and(|folder| path.is_within(&folder));
            self.packages.iter().rev().filter(|it| it.manifest.file_name() == manifest).find(holds)
        };
        let is_in = |name: &str| path.split('/').any(|folder| folder == name);
        let open_if = |is_open: bool| if is_open { Exposure::Open } else { Exposure::Closed };
        match db::language(db, view, file).map_or("", |language| language.name()) {
            "go" => {
                let text = db::text(db, view, file).unwrap_or_default();
                open_if(!is_in("internal") && !text.lines().any(|line| line.trim_end() == "package main"))
            }
            "java" => nearest("module-info.java").map_or(Exposure::Unknown, |it| {
                open_if(path.parent().is_some_and(|own| it.open_folders.contains(&own)))
            }),
            "rust" => nearest("Cargo.toml")
                .map_or(Exposure::Unknown, |it| open_if(it.entries.iter().any(|entry| entry.file_name() == "lib.rs"))),
            "javascript" | "typescript" | "tsx" => match nearest("package.json") {
                _ if self.entries.contains(&file) || path.ends_with(".d.ts") => Exposure::Open,
                Some(package) if package.open_folders.iter().any(|folder| path.is_within(folder)) => Exposure::Open,
                // Frameworks load these by their place.
                _ if ["pages", "app", "routes", "api"].into_iter().any(is_in) => Exposure::Unknown,
                Some(package) if !package.entries.is_empty() => Exposure::Closed,
                _ => Exposure::Unknown,
            },
            "c" | "cpp" if is_in("include") => Exposure::Open,
            _ => Exposure::Unknown,
        }
    }
}

pub fn is_public(text: &Text, symbol: &Symbol) -> bool {
    symbol.visibility == Visibility::Public
        || words::words(text.slice(symbol.signature)).any(|word| word == "protected")
}

/// Python's `_step` is private only by convention, and C++ and Ruby let a subclass replace a private method.
pub fn can_be_overridden(language: &str, member: &Symbol) -> bool {
    match language {
        "python" => !member.name.starts_with("__"),
        "cpp" | "ruby" | "dart" => true,
        _ => member.visibility != Visibility::Private,
    }
}

/// Whether the type around a member extends or implements anything.
pub fn has_supertypes(facts: &Facts, member: &Symbol) -> bool {
    member.parent.is_some_and(|parent| {
        let header = facts.symbol(parent).signature;
        let uses = &facts.uses[facts.uses.partition_point(|used| used.span.start < header.start)..];
        uses.iter().take_while(|used| used.span.start < header.end).any(|used| used.role == Role::Inherit)
    })
}

/// An interface inside `declare global { … }` adds to one that is declared elsewhere.
fn is_ambient(text: &Text, symbol: &Symbol) -> bool {
    let above = (1..=text.line_of(symbol.span.start)).rev().map(|line| text.line(line));
    let mut openings = above.filter(|line| line.starts_with(char::is_alphabetic));
    symbol.kind == Kind::Interface && openings.next().is_some_and(|line| line.starts_with("declare "))
}

/// As in JavaScript's `register(class Widget {})`: what stands around it takes its value, so nothing need name it.
pub fn is_named_expression(language: &str, text: &Text, symbol: &Symbol) -> bool {
    let lead = text.slice(Span { start: symbol.span.start, end: symbol.name_span.start });
    let start = symbol.doc.map_or(symbol.span.start, |doc| doc.start.min(symbol.span.start));
    let before = text.slice(Span { start: 0, end: start }).trim_end();
    let is_operand = before.ends_with(['(', '[', ',', '=', ':', '?', '!', '|', '&']) || before.ends_with("=>");
    matches!(language, "javascript" | "typescript" | "tsx")
        && matches!(words::words(lead).find(|word| *word != "async"), Some("class" | "function"))
        && (is_operand || before.rsplit(char::is_whitespace).next() == Some("new"))
}

/// What reaches a symbol by its own form, whatever its file offers.
pub fn of_form(language: &str, facts: &Facts, text: &Text, shape: links::Shape, id: SymbolId) -> Option<Reacher> {
    let symbol = facts.symbol(id);
    let name = symbol.name.as_str();
    let parent = symbol.parent.map(|parent| facts.symbol(parent));
    let is_part = matches!(symbol.kind, Kind::Field | Kind::Variant | Kind::Constructor | Kind::Impl | Kind::Module)
        || parent.is_some_and(|parent| {
            parent.kind == Kind::Interface
                || !(parent.kind.is_type() || matches!(parent.kind, Kind::Impl | Kind::Module))
        })
        || is_ambient(text, symbol)
        || (symbol.is_declaration && parent.is_some());
    let implements = parent.is_some_and(|parent| parent.kind == Kind::Impl)
        && parent.is_some_and(|parent| words::words(text.slice(parent.signature)).any(|word| word == "for"));
    // PHP's `__get` and Lua's `__add`. In Python such a name is private.
    let is_open_member = (parent.is_some() || symbol.owner.is_some()) && symbol.visibility == Visibility::Public;
    let is_hook = HOOKS.contains(&name)
        || name.starts_with('[')
        || (name.starts_with("__") && (name.ends_with("__") || is_open_member));
    let lead = text.slice(Span { start: symbol.span.start, end: symbol.name_span.start });
    let decorators =
        lead.match_indices('@').chain(lead.match_indices("#[")).filter_map(|(at, _)| words::words(&lead[at..]).next());
    let is_marked = words::words(lead).any(|word| matches!(word, "override" | "native" | "extern" | "declare"))
        || symbol.doc.is_some_and(|doc| ["//export ", "//go:linkname"].iter().any(|it| text.slice(doc).contains(it)));
    if shape.is_test
        || is_part
        || implements
        || is_hook
        || is_marked
        || decorators.into_iter().any(|it| !PLAIN_DECORATORS.contains(&it))
    {
        return Some(Reacher::Sure);
    }
    let is_member = parent.is_some() && can_be_overridden(language, symbol);
    if is_member && has_supertypes(facts, symbol) && !words::words(lead).any(|word| word == "static") {
        return Some(Reacher::Maybe("may override or implement something outside"));
    }
    if symbol.owner.is_some() && symbol.visibility == Visibility::Public {
        return Some(Reacher::Maybe("may satisfy an interface outside"));
    }
    words::words(lead).any(|word| word == "default").then_some(Reacher::Maybe("a default export"))
}
