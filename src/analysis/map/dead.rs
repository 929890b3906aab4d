//! Symbols that nothing reaches.
//!
//! Invariant: doubt counts as use. A name that could not be resolved keeps every namesake alive, and what a symbol of
//! doubtful use needs is never listed.

use std::collections::HashSet;
use std::hash::BuildHasher;

use rustc_hash::{FxBuildHasher, FxHashMap};

use super::reachers::{self, Exposure, Reacher, Surface};
use super::tokens::{self, Class};
use super::{extent, links};
use crate::analysis::implicit;
use crate::analysis::navigation::{self, Confidence, Meaning};
use crate::analysis::roles::{self, Role};
use crate::analysis::routes;
use crate::base::path::RelPath;
use crate::db::{self, Db, File, SymbolRef, View};
use crate::syntax::{Kind, Symbol, SymbolId, embedded};
use crate::text::{Span, words};

/// Prose, translations and data name code without using it.
const INERT_EXTENSIONS: &[&str] = &["md", "rst", "txt", "adoc", "po", "pot", "csv", "log"];

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Dead {
    pub symbol: SymbolRef,
    /// `Exact` means that it can be deleted on its own.
    pub confidence: Confidence,
    pub reason: &'static str,
}

/// Hashes of the names in a file that may mean any symbol so called.
#[derive(Debug, Default, PartialEq)]
struct LooseNames {
    /// In code that was not resolved exactly, each with the symbol around it.
    unresolved: Vec<(u64, Option<SymbolId>)>,
    /// In strings, or anywhere in a template or a settings file.
    quoted: Vec<u64>,
}

/// Of a name such as `empty?` or `my-task`, only the first word is a token.
fn hash(name: &str) -> u64 {
    FxBuildHasher.hash_one(name.split(['?', '!', '=', '-', ':', '.']).next().unwrap_or(name))
}

#[salsa::tracked]
fn loose_names(db: &dyn Db, view: View, file: File) -> LooseNames {
    let (text, mut names) = (db::text(db, view, file).unwrap_or_default(), LooseNames::default());
    let code = db::language(db, view, file).filter(|it| !it.is_document()).map(|it| (it, db::facts(db, view, file)));
    match code.filter(|(_, facts)| facts.failure.is_none()) {
        None => names.quoted.extend(words::words(&text).map(hash)),
        Some((language, facts)) => {
            let sites = navigation::uses_in(db, view, file, Span { start: 0, end: u32::MAX }).into_iter();
            let is_exact = |it: &Meaning| matches!(it, Meaning::Targets(all) if all.iter().all(|it| it.confidence == Confidence::Exact));
            let mut settled: HashSet<u32> =
                sites.filter(|site| is_exact(&site.meaning)).map(|site| site.span.start).collect();
            settled.extend(facts.symbols.iter().map(|symbol| symbol.name_span.start));
            let code = embedded::code_of(language, &text);
            let shown = code.as_ref().map_or(&**text, |code| code.text());
            for token in tokens::tokens(shown, language.of_code()) {
                let (written, around) =
                    (shown.get(token.span.range()).unwrap_or_default(), || facts.enclosing(token.span.start));
                match token.class {
                    Class::Word if !settled.contains(&token.span.start) => {
                        names.unresolved.push((hash(written), around()))
                    }
                    Class::Quoted
                        if around().and_then(|id| facts.symbol(id).doc).is_none_or(|doc| !doc.covers(token.span)) =>
                    {
                        // A function that names itself in a message does not call itself that way.
                        let own = around().map_or("", |id| &facts.symbol(id).name);
                        names.quoted.extend(words::words(written).filter(|word| *word != own).map(hash));
                    }
                    _ => {}
                }
            }
        }
    }
    names.unresolved.sort_unstable();
    names.unresolved.dedup();
    names.quoted.sort_unstable();
    names.quoted.dedup();
    names
}

/// Has salsa remember what `dead` needs of a file.
pub fn warm(db: &dyn Db, view: View, file: File) {
    links::warm(db, view, file);
    loose_names(db, view, file);
}

struct Node<'db> {
    at: SymbolRef,
    symbol: &'db Symbol,
    parent: Option<usize>,
    is_source: bool,
    reacher: Option<Reacher>,
    /// The most that can be said of it, and why no more.
    limit: Option<&'static str>,
    /// Something outside it names it, dead or not.
    is_named: bool,
}

/// Every symbol, and what each keeps alive.
#[derive(Default)]
struct Reach<'db> {
    nodes: Vec<Node<'db>>,
    first: FxHashMap<File, usize>,
    named: FxHashMap<u64, Vec<usize>>,
    needs: Vec<Vec<usize>>,
    roots: Vec<usize>,
}

/// In the order of files. The members of a dead type are not listed beside it.
#[salsa::tracked(returns(deref))]
pub fn dead(db: &dyn Db, view: View) -> Vec<Dead> {
    let (surface, mut reach) = (Surface::new(db, view), Reach::default());
    let files = extent::code_files(db, view, RelPath::default());
    let offered =
        files.iter().filter(|&&file| surface.re_exports(file)).flat_map(|&file| &links::of_file(db, view, file).uses);
    let offered: HashSet<SymbolRef> = offered.filter(|link| link.from.is_none()).map(|link| link.to).collect();
    files.iter().for_each(|&file| reach.add_symbols(db, view, file, surface.exposure(file), &offered));
    reach.join_namesakes(db, view);
    let handlers = routes::of_source(db, view).routes.iter().flat_map(|it| [it.handler.symbol, it.handler.class]);
    handlers.flatten().for_each(|handler| reach.add_handler(handler));
    files.iter().for_each(|&file| reach.add_uses(db, view, file));

    let is_read = |path: &&RelPath| {
        !path.extension().is_some_and(|it| INERT_EXTENSIONS.contains(&it) || it == "mo")
            && roles::of_path(path) != Role::Generated
    };
    for path in db::paths_within(db, view, "").into_iter().filter(is_read) {
        for &node in
            loose_names(db, view, db.file(path)).quoted.iter().filter_map(|name| reach.named.get(name)).flatten()
        {
            reach.nodes[node].reacher.get_or_insert(Reacher::Maybe("named in a string, template or setting"));
        }
    }
    reach.verdicts()
}

impl<'db> Reach<'db> {
    fn add_symbols(
        &mut self,
        db: &'db dyn Db,
        view: View,
        file: File,
        exposure: Exposure,
        offered: &HashSet<SymbolRef>,
    ) {
        let (facts, links, first) = (db::facts(db, view, file), links::of_file(db, view, file), self.nodes.len());
        let text = db::text(db, view, file).unwrap_or_default();
        let is_python = file.path(db).extension().is_some_and(|extension| extension.starts_with("py"));
        // What uses a make target or a style is rarely in its own language.
        let is_outlined = navigation::outlined_language(db, view, file).is_some();
        let language = db::language(db, view, file).map_or("", |it| it.name());
        self.first.insert(file, first);
        for ((id, symbol), &shape) in (0..).zip(&facts.symbols).zip(links::shapes(db, view, file)) {
            let is_public =
                |id| matches!(facts.symbol(id).kind, Kind::Impl) || reachers::is_public(&text, facts.symbol(id));
            let mut around = facts.ancestry(id);
            let is_offered =
                around.by_ref().take_while(|&id| is_public(id) || offered.contains(&SymbolRef { file, id }));
            let is_offered = is_offered.into_iter().any(|id| offered.contains(&SymbolRef { file, id }));
            let is_visible = facts.ancestry(id).all(is_public);
            let reacher = match reachers::of_form(language, facts, &text, shape, id) {
                _ if is_outlined || implicit::is_called_unseen(language, &text, symbol) => Some(Reacher::Sure),
                _ if reachers::is_named_expression(language, &text, symbol) => Some(Reacher::Sure),
                _ if links.role != Role::Source || is_offered || (is_visible && exposure == Exposure::Open) => {
                    Some(Reacher::Sure)
                }
                // What is written on a table is a module's function as often as a method.
                Some(Reacher::Maybe(_)) if symbol.owner.is_some() && language == "lua" => {
                    Some(Reacher::Maybe("public, but unused here"))
                }
                None if is_visible && exposure == Exposure::Unknown => Some(Reacher::Maybe("public, but unused here")),
                of_form => of_form,
            };
            let limit = match symbol.kind {
                Kind::Constant | Kind::Variable => Some("never read, but defining it may have an effect"),
                _ if !facts.errors.is_empty() && !file.path(db).ends_with(".c") => Some("its file has syntax errors"),
                Kind::Method if is_python || (is_public(id) && !file.path(db).ends_with(".java")) => {
                    Some("never called, but its object may be handed outside")
                }
                _ => None,
            };
            let (at, parent) = (SymbolRef { file, id }, symbol.parent.map(|parent| first + parent as usize));
            // An entry point keeps its class alive, and not the other way round.
            let is_entry = symbol.kind == Kind::Method && matches!(symbol.name.as_str(), "main" | "Main");
            let is_source = links.role == Role::Source && !shape.is_test && !is_entry;
            self.named.entry(hash(&symbol.name)).or_default().push(self.nodes.len());
            self.nodes.push(Node { at, symbol, parent, is_source, reacher, limit, is_named: false });
            self.needs.push(Vec::from_iter(parent));
        }
    }

    /// Overloads, prototypes and variants for other platforms live and die together. A method that shares its name
    /// with one of an interface or of a class hierarchy may be reached through that.
    fn join_namesakes(&mut self, db: &dyn Db, view: View) {
        for group in self.named.values().filter(|group| group.len() > 1) {
            let is_method =
                |node: &&Node| node.symbol.kind.is_callable() && (node.parent.is_some() || node.symbol.owner.is_some());
            let is_virtual = group.iter().map(|&node| &self.nodes[node]).filter(is_method).any(|node| {
                node.symbol.is_declaration || reachers::has_supertypes(db::facts(db, view, node.at.file), node.symbol)
            });
            let mut firsts = FxHashMap::default();
            for &index in group {
                let (at, path) = (self.nodes[index].at, self.nodes[index].at.file.path(db));
                let home = match path.extension() {
                    Some("c" | "h" | "cc" | "cpp" | "cxx" | "hh" | "hpp" | "hxx") => None,
                    Some("go") => path.parent(),
                    _ => Some(path.clone()),
                };
                let first = *firsts.entry((home, db::facts(db, view, at.file).qualified_name(at.id))).or_insert(index);
                if first != index && ![first, index].iter().any(|&it| self.nodes[it].symbol.kind == Kind::Impl) {
                    self.needs[first].push(index);
                    self.needs[index].push(first);
                    for it in [first, index] {
                        self.nodes[it].limit.get_or_insert("never used, but declared more than once");
                    }
                }
                let (node, language) =
                    (&mut self.nodes[index], db::language(db, view, at.file).map_or("", |it| it.name()));
                if is_virtual
                    && is_method(&&*node)
                    && (reachers::can_be_overridden(language, node.symbol) || node.symbol.owner.is_some())
                {
                    node.reacher = Some(Reacher::Sure);
                }
            }
        }
    }

    /// A request reaches it, and with it whatever encloses it.
    fn add_handler(&mut self, handler: SymbolRef) {
        let mut next = self.first.get(&handler.file).map(|first| first + handler.id as usize);
        while let Some(node) = next {
            self.roots.push(node);
            (self.nodes[node].reacher, next) = (Some(Reacher::Sure), self.nodes[node].parent);
        }
    }

    fn add_uses(&mut self, db: &dyn Db, view: View, file: File) {
        let (first, mut names) = (self.first[&file], Vec::new());
        for link in &links::of_file(db, view, file).uses {
            if let Some(to) = self.first.get(&link.to.file).map(|first| first + link.to.id as usize) {
                self.add_use(link.from.map(|id| first + id as usize), to, link.is_import);
            }
        }
        for (name, around) in &loose_names(db, view, file).unresolved {
            // Only what is still in question needs the edge, which keeps common names from costing their square.
            let open =
                self.named.get(name).into_iter().flatten().filter(|&&it| self.nodes[it].reacher != Some(Reacher::Sure));
            names.extend(open.map(|&to| (around.map(|id| first + id as usize), to)));
        }
        names.into_iter().for_each(|(from, to)| self.add_use(from, to, false));
    }

    fn add_use(&mut self, from: Option<usize>, to: usize, is_import: bool) {
        if std::iter::successors(from, |&node| self.nodes[node].parent).any(|around| around == to) {
            return;
        }
        self.nodes[to].is_named = true;
        // An initial value is computed whether or not anything reads it.
        let is_run_anyway = |from: &usize| matches!(self.nodes[*from].symbol.kind, Kind::Variable | Kind::Constant);
        match from.filter(|from| !is_run_anyway(from)) {
            _ if is_import => {}
            Some(from) => self.needs[from].push(to),
            None => self.roots.push(to),
        }
    }

    fn verdicts(mut self) -> Vec<Dead> {
        for (index, node) in self.nodes.iter().enumerate().filter(|(_, node)| node.reacher.is_some()) {
            match node.parent.filter(|_| node.is_source) {
                Some(parent) => self.needs[parent].push(index),
                None => self.roots.push(index),
            }
        }
        let mut is_live = vec![false; self.nodes.len()];
        while let Some(node) = self.roots.pop() {
            if !std::mem::replace(&mut is_live[node], true) {
                self.roots.extend(&self.needs[node]);
            }
        }
        let (mut found, mut is_covered) = (Vec::new(), vec![false; self.nodes.len()]);
        for (index, node) in self.nodes.iter().enumerate() {
            is_covered[index] = node.parent.is_some_and(|parent| is_covered[parent]);
            let (confidence, reason) = match (node.reacher, is_live[index], node.limit) {
                _ if is_covered[index] || !node.is_source || node.symbol.is_declaration => continue,
                (Some(Reacher::Maybe(reason)), ..) if !node.is_named => (Confidence::Possible, reason),
                (_, true, _) => continue,
                _ if node.is_named => (Confidence::Likely, "only dead code or an import names it"),
                (.., Some(limit)) => (Confidence::Likely, limit),
                _ => (Confidence::Exact, "nothing names it"),
            };
            is_covered[index] = confidence > Confidence::Possible;
            found.push(Dead { symbol: node.at, confidence, reason });
        }
        found
    }
}
