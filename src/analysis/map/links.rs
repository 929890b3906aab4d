//! What each file uses and imports, and the graph of files that follows.
//!
//! Invariant: no position is kept, so typing that changes no use leaves everything built on these as it was.

use std::collections::{BTreeMap, HashSet};

use rustc_hash::FxHashMap;

use super::extent;
use crate::analysis::navigation::{self, Meaning, Role};
use crate::analysis::roles;
use crate::base::path::RelPath;
use crate::db::{self, Db, File, SymbolRef, View};
use crate::syntax::{Facts, Kind, SymbolId, Visibility};
use crate::text::{Span, Text, words};

#[derive(Debug, PartialEq)]
pub struct FileLinks {
    pub role: roles::Role,
    pub uses: Vec<Link>,
    imports: Vec<Import>,
    /// The outside packages that it imports.
    pub outside: Vec<String>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Shape {
    pub kind: Kind,
    pub parent: Option<SymbolId>,
    pub visibility: Visibility,
    pub is_declaration: bool,
    /// It is a test, or lies within one.
    pub is_test: bool,
}

/// The exact and likely uses of one symbol by another.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Link {
    /// `None` at the top level.
    pub from: Option<SymbolId>,
    pub to: SymbolRef,
    pub is_import: bool,
    pub count: u32,
}

#[derive(Debug, PartialEq)]
struct Import {
    files: Vec<File>,
    /// How often the names that it brings in are used.
    uses: u32,
    is_eager: bool,
}

#[derive(Debug, PartialEq)]
pub struct Graph {
    /// The files of code in the folder, sorted by path, then those that they import from outside it.
    pub files: Vec<File>,
    pub index: FxHashMap<File, usize>,
    /// Sorted by their ends.
    pub edges: Vec<Edge>,
}

/// One file imports another, or uses it within a package that needs no import.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Edge {
    pub from: usize,
    pub to: usize,
    pub uses: u32,
    /// It is an import that takes effect on loading: not inside a function, and not of types alone.
    pub is_eager: bool,
}

/// One for each of the file's symbols.
#[salsa::tracked(returns(deref))]
pub fn shapes(db: &dyn Db, view: View, file: File) -> Vec<Shape> {
    let facts = db::facts_in_passing(db, view, file);
    let mut shapes: Vec<Shape> = Vec::with_capacity(facts.symbols.len());
    for symbol in &facts.symbols {
        let is_test = symbol.is_test || symbol.parent.is_some_and(|parent| shapes[parent as usize].is_test);
        let (kind, parent, visibility) = (symbol.kind, symbol.parent, symbol.visibility);
        shapes.push(Shape { kind, parent, visibility, is_declaration: symbol.is_declaration, is_test });
    }
    shapes
}

/// Has salsa remember all that this module knows of a file, while its facts are in memory.
pub fn warm(db: &dyn Db, view: View, file: File) {
    of_file(db, view, file);
    shapes(db, view, file);
}

#[salsa::tracked]
pub fn of_file(db: &dyn Db, view: View, file: File) -> FileLinks {
    let (facts, text) = (db::facts(db, view, file), db::text(db, view, file).unwrap_or_default());
    let (mut uses, mut places) = (Vec::<Link>::new(), FxHashMap::default());
    for site in navigation::uses_in(db, view, file, Span { start: 0, end: u32::MAX }) {
        let Meaning::Targets(targets) = site.meaning else { continue };
        let (from, is_import) = (facts.enclosing(site.span.start), site.role == Role::Import);
        for to in targets.iter().filter_map(|target| target.symbol_ref()) {
            let place = *places.entry((from, to, is_import)).or_insert_with(|| {
                uses.push(Link { from, to, is_import, count: 0 });
                uses.len() - 1
            });
            uses[place].count += 1;
        }
    }
    uses.shrink_to_fit();
    let mut counts: FxHashMap<&str, u32> = FxHashMap::default();
    for used in facts.uses.iter().filter(|used| used.role != Role::Import) {
        *counts.entry(text.slice(used.span)).or_default() += 1;
    }
    let (mut imports, mut outside) = (Vec::new(), Vec::new());
    let language = db::language(db, view, file).map_or("", |language| language.of_code().name());
    for import in navigation::imported_files(db, view, file) {
        if !import.files.is_empty() {
            let written = text.slice(import.statement).replacen(&import.module, "", 1);
            let names: HashSet<&str> = words::words(&written).collect();
            let uses = names.iter().filter_map(|name| counts.get(name)).sum();
            imports.push(Import {
                files: import.files.clone(),
                uses,
                is_eager: is_eager(facts, &text, import.statement),
            });
        } else if import.unresolved.is_empty() {
            outside.extend(package_of(&import.module, language));
        }
    }
    outside.sort();
    outside.dedup();
    FileLinks { role: roles::of(db, view, file), uses, imports, outside }
}

fn is_eager(facts: &Facts, text: &Text, statement: Span) -> bool {
    let mut around = facts.enclosing(statement.start).into_iter().flat_map(|id| facts.ancestry(id));
    let line = text.line_of(statement.start);
    let is_top = |line: &&str| line.starts_with(|c: char| !c.is_whitespace());
    let block = (line.saturating_sub(100).max(1)..=line).rev().map(|line| text.line(line)).find(is_top);
    !around.any(|id| facts.symbol(id).kind.is_callable() || facts.symbol(id).is_test)
        && !["import type ", "export type "].iter().any(|start| text.slice(statement).starts_with(start))
        && !block.is_some_and(|opening| opening.starts_with("if ") && opening.contains("TYPE_CHECKING"))
}

/// The part of an outside module's path that names what one would install.
fn package_of(module: &str, language: &str) -> Option<String> {
    let (separator, parts) = match language {
        "go" if module.split('/').next()?.contains('.') => ("/", 3),
        "python" | "lua" | "elixir" | "zig" => (".", 1),
        "php" => ("\\", 2),
        "java" | "kotlin" | "scala" | "csharp" => (".", 2),
        "cpp" if module.contains("::") => return None,
        "rust" => ("::", 1),
        _ => ("/", 1 + usize::from(module.starts_with('@'))),
    };
    let name = module.split(separator).take(parts).collect::<Vec<_>>().join(separator);
    let is_own = matches!(name.as_str(), "" | "." | ".." | "crate" | "self" | "super" | "Self");
    let is_rust_type = language == "rust" && name.starts_with(char::is_uppercase);
    (!is_own && !is_rust_type).then_some(name)
}

/// The files of code that those in `folder` import from elsewhere, sorted by path.
pub fn imported_from_outside(db: &dyn Db, view: View, folder: &RelPath) -> Vec<File> {
    let own = if folder.is_empty() { &[] } else { extent::code_files(db, view, folder.clone()) };
    let imported = own.iter().flat_map(|&file| &of_file(db, view, file).imports).flat_map(|import| &import.files);
    let by_path: BTreeMap<&RelPath, File> = imported.map(|&file| (file.path(db), file)).collect();
    let is_wanted = |file: &File| !file.path(db).is_within(folder) && extent::is_code(db, view, *file);
    by_path.into_values().filter(is_wanted).collect()
}

/// The graph that a map of `within` rests on.
pub fn graph<'db>(db: &'db dyn Db, view: View, within: &RelPath) -> &'db Graph {
    graph_of(db, view, extent::around(db, view, within))
}

#[salsa::tracked]
fn graph_of(db: &dyn Db, view: View, folder: RelPath) -> Graph {
    let files = [extent::code_files(db, view, folder.clone()), &imported_from_outside(db, view, &folder)].concat();
    let index: FxHashMap<File, usize> = files.iter().enumerate().map(|(index, &file)| (file, index)).collect();
    let mut edges = Vec::new();
    for (from, &file) in files.iter().enumerate() {
        let links = of_file(db, view, file);
        let mut used: FxHashMap<File, u32> = FxHashMap::default();
        links
            .uses
            .iter()
            .filter(|link| !link.is_import)
            .for_each(|link| *used.entry(link.to.file).or_default() += link.count);
        let mut own: BTreeMap<usize, Edge> = BTreeMap::new();
        let mut add = |target: &File, uses: u32, is_eager: bool| {
            let Some(&to) = index.get(target).filter(|&&to| to != from) else { return };
            let edge = own.entry(to).or_insert(Edge { from, to, uses: 0, is_eager: false });
            // A file that only passes names on defines nothing that is used, so there the imported names count.
            edge.uses = used.get(target).copied().unwrap_or(edge.uses + uses);
            edge.is_eager |= is_eager;
        };
        for import in &links.imports {
            // Of a package's files, only those that are used are depended on.
            let needed: Vec<&File> = import.files.iter().filter(|file| used.contains_key(file)).collect();
            match needed.as_slice() {
                [] | [_] => add(needed.first().copied().unwrap_or(&import.files[0]), import.uses, import.is_eager),
                several => several.iter().for_each(|file| add(file, 0, import.is_eager)),
            }
        }
        if matches!(file.path(db).extension(), Some("go" | "java")) {
            let folder = file.path(db).parent();
            used.keys().filter(|other| other.path(db).parent() == folder).for_each(|other| add(other, 0, false));
        }
        edges.extend(own.into_values());
    }
    Graph { files, index, edges }
}
