//! The size and complexity of files and symbols, and which of them tests reach.

use std::collections::HashSet;

use rustc_hash::FxHashMap;

use super::{extent, links, tokens};
use crate::analysis::roles::Role;
use crate::analysis::symbols;
use crate::base::path::RelPath;
use crate::db::{self, Db, File, SymbolRef, View};

/// As far as `graph` looks for tests.
const TEST_DEPTH: usize = 4;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Measure {
    pub lines: u32,
    /// Branches, loops and boolean operators, and one more for each function.
    pub complexity: u32,
    pub methods: u32,
}

#[salsa::tracked(returns(copy))]
pub fn lines(db: &dyn Db, view: View, file: File) -> u32 {
    db::text(db, view, file).map_or(0, |text| text.line_count())
}

/// One for each symbol. A type's covers its methods in this file, wherever in it they are declared.
#[salsa::tracked(returns(deref))]
pub fn of_symbols(db: &dyn Db, view: View, file: File) -> Vec<Measure> {
    let (facts, text) = (db::facts(db, view, file), db::text(db, view, file).unwrap_or_default());
    let own = |symbol: &crate::syntax::Symbol| {
        let (first, last) = symbols::lines_of(&text, symbol.span);
        Measure { lines: last - first + 1, complexity: symbol.kind.is_callable().into(), methods: 0 }
    };
    let mut measures: Vec<Measure> = facts.symbols.iter().map(own).collect();
    for token in db::language(db, view, file).into_iter().flat_map(|language| tokens::tokens(&text, language)) {
        let written = text.slice(token.span);
        let is_arm =
            written == "=" && file.path(db).ends_with(".rs") && text[token.span.end as usize..].starts_with('>');
        if let Some(id) = (is_arm || tokens::is_branch(written)).then(|| facts.enclosing(token.span.start)).flatten() {
            measures[id as usize].complexity += 1;
        }
    }
    let types: FxHashMap<&str, u32> =
        facts.definitions().filter(|(_, it)| it.kind.is_type()).map(|(id, it)| (&*it.name, id)).collect();
    for (id, method) in facts.definitions().filter(|(_, symbol)| symbol.kind.is_callable()) {
        let inside = method.parent.filter(|&parent| facts.symbol(parent).kind.is_type());
        let named = method.owner.as_deref().or(method.parent.map(|parent| &*facts.symbol(parent).name));
        if let Some(owner) = inside.or_else(|| types.get(named?).copied()) {
            let (of_method, of_type) = (measures[id as usize], &mut measures[owner as usize]);
            of_type.methods += 1;
            of_type.complexity += of_method.complexity;
            of_type.lines += if inside.is_some() { 0 } else { of_method.lines };
        }
    }
    measures
}

/// The symbols that tests reach by resolved uses, with the types around them. `None` where there are no tests.
pub fn tested<'db>(db: &'db dyn Db, view: View, within: &RelPath) -> Option<&'db HashSet<SymbolRef>> {
    tested_in(db, view, extent::around(db, view, within)).as_ref()
}

#[salsa::tracked]
fn tested_in(db: &dyn Db, view: View, folder: RelPath) -> Option<HashSet<SymbolRef>> {
    let (mut frontier, mut uses) = (Vec::new(), FxHashMap::<SymbolRef, Vec<SymbolRef>>::default());
    for &file in extent::code_files(db, view, folder) {
        let (links, shapes) = (links::of_file(db, view, file), links::shapes(db, view, file));
        for link in links.uses.iter().filter(|link| !link.is_import) {
            match link.from {
                from if links.role == Role::Test || from.is_some_and(|id| shapes[id as usize].is_test) => {
                    frontier.push(link.to)
                }
                Some(id) => uses.entry(SymbolRef { file, id }).or_default().push(link.to),
                None => {}
            }
        }
    }
    let mut reached = HashSet::new();
    for _ in 0..TEST_DEPTH {
        frontier.retain(|&symbol| reached.insert(symbol));
        frontier = frontier.iter().filter_map(|symbol| uses.get(symbol)).flatten().copied().collect();
    }
    (!reached.is_empty()).then_some(reached)
}
