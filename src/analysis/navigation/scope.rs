//! The names that can be written at a position.

use rustc_hash::FxHashSet;

use super::{Confidence, ImportedFiles, Target, imported_files};
use crate::db::{self, Db, DefRef, Entity, File, Resolver, View};
use crate::syntax::model::{Expr, FILE, Flags, Sort};
use crate::syntax::{self, Kind};
use crate::text::Span;

/// Stands in for the name that has not been typed yet.
const PLACEHOLDER: &str = "x";

#[derive(Clone, Debug, PartialEq)]
pub struct VisibleName {
    pub name: String,
    /// A parameter is a `Variable`, and an outside import a `Module`.
    pub kind: Kind,
    /// `None` for what is defined outside the workspace.
    pub target: Option<Target>,
    pub is_local: bool,
}

/// Each name once, the nearest scope first.
pub fn names_in_scope_at(db: &dyn Db, view: View, file: File, offset: u32) -> Vec<VisibleName> {
    let facts = db::facts(db, view, file);
    let mut around: Vec<_> =
        (0..).zip(&facts.places).filter(|(_, it)| it.reach.start <= offset && offset <= it.reach.end).collect();
    around.sort_by_key(|(_, place)| std::cmp::Reverse(place.reach.start));
    let having = |test: &dyn Fn(&syntax::model::Def) -> bool| -> Vec<DefRef> {
        around
            .iter()
            .filter(|(id, _)| *id != FILE && test(facts.model.def(*id)))
            .map(|(id, _)| DefRef::new(file, *id))
            .collect()
    };
    let mut defs = having(&|def| def.flags.has(Flags::LOCAL));
    let mut containers = having(&|def| def.sort.is_container());
    containers.push(DefRef::new(file, FILE));
    let mut resolver = Resolver::at(db, view, file, &facts.model);
    defs.extend(resolver.visible_in(&containers));
    describe(&mut resolver, defs, &|def| Target::of_def(db, view, def, Confidence::Exact))
}

/// What a module offers, where `offset` is in the list of names that an import takes from it.
pub fn importable_at(db: &dyn Db, view: View, file: File, offset: u32) -> Option<Vec<VisibleName>> {
    let text = db::text(db, view, file)?;
    let holds = |import: &&ImportedFiles| import.statement.start <= offset && offset <= import.statement.end;
    let import = imported_files(db, view, file).iter().find(holds)?;
    let lead = text.slice(Span { start: import.statement.start, end: offset });
    let is_in_braces = lead.contains('{') && !lead.contains('}') && !lead.contains("::");
    if !(is_in_braces || lead.starts_with("from ") && lead.contains(" import ")) {
        return None;
    }
    let mut resolver = Resolver::new(db, view);
    let offered = import.files.iter().take(1).flat_map(|&module| resolver.members_of_module(module)).collect();
    Some(describe(&mut resolver, offered, &|def| Target::of_def(db, view, def, Confidence::Exact)))
}

/// What can follow the `.`, `->` or `::` before the word at `offset`. `None` when there is no such receiver.
pub fn members_of_receiver_at(db: &dyn Db, view: View, file: File, offset: u32) -> Option<Vec<VisibleName>> {
    let (text, language) = (db::text(db, view, file)?, db::language(db, view, file)?);
    let before = text.get(..offset as usize)?.trim_end_matches(|c: char| c.is_alphanumeric() || c == '_' || c == '$');
    if ![".", "->", "::"].iter().any(|operator| before.trim_end().ends_with(operator)) {
        return None;
    }
    // Half-typed code parses badly, so it is finished in a few ways until one shows a receiver.
    let (start, after) = (before.len() as u32, &text[offset as usize..]);
    ["", ";", "();"].iter().find_map(|ending| {
        let patched = format!("{before}{PLACEHOLDER}{ending}{after}");
        let mut parsed = None;
        let started = std::time::Instant::now();
        let give_up = || started.elapsed().as_secs() >= 1;
        db.store().guard_parse(&text, &mut || parsed = syntax::parse(language, &patched, None, &give_up));
        let facts = syntax::extract(language, &patched, &parsed?);
        let used = facts.uses.iter().find(|used| used.span.start == start)?;
        let member = if let Expr::Call { callee, .. } = facts.model.expr(used.expr) { callee } else { used.expr };
        let Expr::Member { of: receiver @ 1.., .. } = facts.model.expr(member) else { return None };
        let mut resolver = Resolver::at(db, view, file, &facts.model);
        let members = resolver.members_of_value(receiver);
        let shift = |position: u32| {
            if position > start {
                position + offset - start - (PLACEHOLDER.len() + ending.len()) as u32
            } else {
                position
            }
        };
        let own = db::facts(db, view, file);
        let target = |def: DefRef| {
            if def.file() != Some(file) {
                return Target::of_def(db, view, def, Confidence::Exact);
            }
            let name_start = shift(facts.places.get(def.id as usize)?.name.start);
            let place = own.places.iter().find(|place| place.name.start == name_start)?;
            Some(Target { file, span: place.name, symbol: place.symbol, confidence: Confidence::Exact })
        };
        let is_typed_here = |def: &DefRef| {
            def.file() == Some(file) && facts.places.get(def.id as usize).is_some_and(|it| it.name.start == start)
        };
        Some(describe(&mut resolver, members.into_iter().filter(|def| !is_typed_here(def)).collect(), &target))
    })
}

fn describe(resolver: &mut Resolver, defs: Vec<DefRef>, target: &dyn Fn(DefRef) -> Option<Target>) -> Vec<VisibleName> {
    let (mut names, mut seen) = (Vec::new(), FxHashSet::default());
    for def in defs {
        let (name, found) = (resolver.name(def), resolver.def(def));
        let is_word = name.starts_with(|c: char| c.is_alphabetic() || "_$#".contains(c)) && !name.contains('.');
        if !is_word || found.is(Kind::Impl) || found.is(Kind::Constructor) || !seen.insert(name) {
            continue;
        }
        let meant = match found.sort {
            Sort::Import => resolver
                .resolve_def(def)
                .entities
                .iter()
                .find_map(|it| if let Entity::Def(def) = it { Some(*def) } else { None }),
            _ => Some(def),
        };
        let kind = match meant.map(|def| resolver.def(def).sort) {
            Some(Sort::Item(kind)) => kind,
            Some(Sort::Parameter) => Kind::Variable,
            Some(Sort::TypeParameter) => Kind::TypeAlias,
            Some(Sort::Import) | None => Kind::Module,
        };
        names.push(VisibleName {
            name: name.to_owned(),
            kind,
            target: meant.and_then(target),
            is_local: found.flags.has(Flags::LOCAL),
        });
    }
    names
}
