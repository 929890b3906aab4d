//! Everything that must take a new name together.
//!
//! Definitions of one name are joined when one overrides or redeclares the other, when they stand at one token, or
//! when one use may mean either, or when values pass between their types. The family is all that is joined to the first, and its sites are their names and uses.

use std::collections::BTreeMap;

use rustc_hash::{FxHashMap, FxHashSet};

use super::shapes::{self, Outside};
use crate::analysis::hierarchy;
use crate::db::{self, DefRef, Entity, File, Miss, Resolved, Resolver, Unit, modules};
use crate::syntax::model::{Expr, FILE, Flags, Sort};
use crate::syntax::rules::{Locals, Modules};
use crate::syntax::{Facts, Kind};
use crate::text::Span;
use crate::workspace::Snapshot;

const MAX_MACRO_CALLS: usize = 16;

/// `{ a }` names a field and a variable at once, and has to be spelled out when only one of them is renamed.
#[derive(Clone, Copy, PartialEq)]
pub enum Part {
    Whole,
    Key,
    Value,
}

pub struct Family {
    pub members: Vec<DefRef>,
    pub sites: Vec<(File, Span, Part)>,
    /// Uses of the name whose meaning is not known.
    pub unknown: Vec<(File, Span)>,
    /// Named arguments that match no parameter, where a function may take any.
    pub loose_arguments: Vec<(File, Span)>,
    /// Every token of that name which is a use or a definition.
    pub understood: FxHashSet<(File, u32)>,
    pub outside: Outside,
}

/// What one token stands for.
#[derive(Default)]
struct Token {
    keys: Vec<DefRef>,
    values: Vec<DefRef>,
    is_key: bool,
    is_value: bool,
    is_used_as_value: bool,
    is_import: bool,
    /// It follows a dot.
    is_selected: bool,
    is_unknown: bool,
    is_loose_argument: bool,
}

impl Token {
    fn is_shorthand(&self) -> bool {
        self.is_key && self.is_value && !self.is_import && !self.is_selected
    }
}

fn defs_of(resolved: &Resolved) -> impl Iterator<Item = DefRef> {
    resolved.entities.iter().filter_map(|entity| if let Entity::Def(def) = entity { Some(*def) } else { None })
}

#[derive(Default)]
pub struct Links(FxHashMap<DefRef, Vec<DefRef>>);

impl Links {
    pub fn join(&mut self, defs: impl IntoIterator<Item = DefRef>) {
        let mut defs = defs.into_iter();
        let Some(first) = defs.next() else { return };
        for other in defs.filter(|&other| other != first) {
            self.0.entry(first).or_default().push(other);
            self.0.entry(other).or_default().push(first);
        }
    }

    pub fn reachable(&self, start: DefRef) -> Vec<DefRef> {
        let (mut found, mut seen, mut done) = (vec![start], FxHashSet::from_iter([start]), 0);
        while let Some(def) = found.get(done) {
            let linked = self.0.get(def).into_iter().flatten();
            found.extend(linked.filter(|&&other| seen.insert(other)).collect::<Vec<_>>());
            done += 1;
        }
        found
    }
}

/// Without `joins_overloads`, those of a language that tells them apart stay apart even where one use may mean either.
pub fn find(snapshot: &Snapshot, start: DefRef, name: &str, files: &[File], joins_overloads: bool) -> Family {
    let (db, view) = (snapshot.db(), snapshot.view());
    snapshot.prefetch(files);
    let (mut links, mut tokens) = (Links::default(), Vec::new());
    let mut redeclared: FxHashMap<String, Vec<DefRef>> = FxHashMap::default();
    for &file in files {
        let (facts, text) = (snapshot.facts(file), snapshot.text(file));
        let mut resolver = Resolver::at(db, view, file, &facts.model);
        let mut in_file: BTreeMap<Span, Token> = BTreeMap::new();
        // A quoted key, or the last part of an embedded type, holds the name without being it.
        let narrowed = |span: Span| {
            let start = span.start + text.slice(span).trim_end_matches(['"', '\'']).strip_suffix(name)?.len() as u32;
            Some(Span { start, end: start + name.len() as u32 })
        };
        for (index, resolved) in db::uses_named(db, view, file, name.to_owned()) {
            let used = facts.uses[*index as usize];
            let Some(span) = narrowed(used.span).filter(|span| span.start <= used.span.start + 1) else { continue };
            let (token, is_key) = (
                in_file.entry(span).or_default(),
                matches!(facts.model.expr(used.expr), Expr::Key { .. } | Expr::Member { .. }),
            );
            *(if is_key { &mut token.is_key } else { &mut token.is_value }) = true;
            (if is_key { &mut token.keys } else { &mut token.values }).extend(defs_of(resolved));
            token.is_selected = text[..span.start as usize].ends_with('.');
            token.is_used_as_value |= !is_key;
            token.is_unknown |= resolved.entities.is_empty() && resolved.miss != Miss::Outside;
            if let Expr::Keyword { callee, .. } = facts.model.expr(used.expr) {
                let takes_any =
                    resolver.rules(Unit::File(file)).dynamic || facts.model.last_name(callee) == Some("copy");
                token.is_loose_argument |= resolved.entities.is_empty() && takes_any;
            }
        }
        for (id, def) in facts
            .model
            .defs()
            .filter(|&(id, def)| id != FILE && !def.is(Kind::Impl) && facts.model.def_name(id) == name)
        {
            let (own, place) = (DefRef::new(file, id), facts.places[id as usize]);
            let Some(span) = narrowed(place.name) else { continue };
            let token = in_file.entry(span).or_default();
            if def.sort == Sort::Import {
                // `import a.b` and Go's imports bind a name that is part of a path.
                if span == place.name {
                    token.is_import = true;
                    token.values.push(own);
                    token.values.extend(defs_of(&resolver.resolve_def(own)));
                }
                continue;
            }
            // Go's embedded field is named for its type, whereas a literal's field only takes a variable's value.
            token.is_key |= def.is(Kind::Field) && token.is_used_as_value && resolver.rules(own.unit).dynamic;
            // An object without a named type may be passed where one is expected.
            let container = facts.model.def(def.parent);
            let is_loose =
                container.is(Kind::Struct) || facts.model.name(container.name).is_empty() && def.parent != FILE;
            let is_member = def.is(Kind::Field) || def.is(Kind::Method);
            let is_typed = token.keys.iter().any(|&key| key != own);
            token.is_unknown |= is_member && is_loose && !is_typed && resolver.rules(own.unit).dynamic;
            if def.is(Kind::Function)
                && def.flags.has(Flags::LOCAL)
                && resolver.rules(own.unit).modules == Some(Modules::Cargo)
            {
                // A macro can write a method for an `impl` in any file.
                token.is_unknown |= def.flags.has(Flags::RECEIVER);
                links.join(std::iter::once(own).chain(implemented_by_macro(&mut resolver, facts, span, name)));
            }
            token.is_value |= !is_member;
            (if def.is(Kind::Field) && token.is_key { &mut token.keys } else { &mut token.values }).push(own);
            links.join(std::iter::once(own).chain(hierarchy::overridden(db, view, &mut resolver, own)));
            if def.is(Kind::Constructor) && facts.model.def_name(def.parent) == name {
                links.join(std::iter::once(own).chain(resolver.owner(own)));
            }
            if resolver.rules(own.unit).declares_namespaces() {
                links.join(std::iter::once(own).chain(resolver.redeclarations(own)));
            }
            for key in redeclaration_keys(snapshot, &mut resolver, own, place.reach) {
                redeclared.entry(key).or_default().push(own);
            }
        }
        tokens.extend(in_file.into_iter().map(|(span, token)| (file, span, token)));
    }
    redeclared.into_values().for_each(|defs| links.join(defs));
    for (file, _, token) in &tokens {
        let (keys, values) = (token.keys.iter().copied(), token.values.iter().copied());
        let resolver = Resolver::at(db, view, *file, &snapshot.facts(*file).model);
        if !joins_overloads && resolver.rules(start.unit).overloads {
            let all: Vec<DefRef> = keys.chain(values).collect();
            for &def in &all {
                links.join(
                    std::iter::once(def).chain(all.iter().copied().filter(|&it| resolver.is_same_thing(it, def))),
                );
            }
        } else if token.is_shorthand() {
            links.join(keys);
            links.join(values);
        } else {
            links.join(keys.chain(values));
        }
    }

    let outside = shapes::follow(snapshot, start, name, files, &mut links);
    let members = links.reachable(start);
    let is_member: FxHashSet<DefRef> = members.iter().copied().collect();
    let mut family = Family {
        members,
        sites: Vec::new(),
        unknown: Vec::new(),
        loose_arguments: Vec::new(),
        understood: FxHashSet::default(),
        outside,
    };
    for (file, span, token) in tokens {
        family.understood.insert((file, span.start));
        let [key, value] = [&token.keys, &token.values].map(|defs| defs.iter().any(|def| is_member.contains(def)));
        match (key, value) {
            (false, false) if token.is_loose_argument => family.loose_arguments.push((file, span)),
            (false, false) => family.unknown.extend(token.is_unknown.then_some((file, span))),
            (true, false) if token.is_shorthand() => family.sites.push((file, span, Part::Key)),
            (false, true) if token.is_shorthand() => family.sites.push((file, span, Part::Value)),
            _ => family.sites.push((file, span, Part::Whole)),
        }
    }
    family
}

/// The methods called `name` of the traits in whose `impl` blocks the file calls the macro around `method`.
fn implemented_by_macro(resolver: &mut Resolver, facts: &Facts, method: Span, name: &str) -> Vec<DefRef> {
    let model = &facts.model;
    let around = |kind: Kind, span: Span| {
        model.defs().find(|&(id, def)| def.is(kind) && facts.places[id as usize].reach.covers(span))
    };
    let Some((writer, _)) = around(Kind::Macro, method) else { return Vec::new() };
    let calls = facts.uses.iter().filter(|used| model.last_name(used.expr) == Some(model.def_name(writer)));
    let blocks = calls.take(MAX_MACRO_CALLS).filter_map(|call| around(Kind::Impl, call.span));
    let traits: Vec<DefRef> = blocks
        .flat_map(|(_, block)| model.list(block.supers))
        .filter_map(|&it| defs_of(&resolver.resolve(it)).next())
        .collect();
    traits.into_iter().flat_map(|it| resolver.namesakes_in(it, name)).collect()
}

/// Definitions that share one of these are one thing written twice: a prototype and its body, a getter and its setter,
/// the versions for two platforms.
fn redeclaration_keys(snapshot: &Snapshot, resolver: &mut Resolver, own: DefRef, reach: Span) -> Vec<String> {
    let (def, rules) = (resolver.def(own), resolver.rules(own.unit));
    let Some(path) = own.file().map(|file| snapshot.path(file)) else { return Vec::new() };
    if def.sort == Sort::Parameter {
        return Vec::new();
    }
    let is_member = resolver.model(own.unit).members_named(def.parent, resolver.name(own)).contains(&own.id);
    // C can declare a function inside another.
    if !is_member
        && rules.modules == Some(Modules::Include)
        && def.is(Kind::Function)
        && def.flags.has(Flags::DECLARATION)
    {
        return vec!["linked".into()];
    }
    if !is_member {
        let is_one_variable = rules.locals == Locals::WholeScope && def.flags.has(Flags::LOCAL);
        return Vec::from_iter(is_one_variable.then(|| format!("{path} {reach:?}")));
    }
    // A class and its companion object keep one name.
    if rules.declares_namespaces() && def.sort.is_type() {
        return vec![format!("{path} {}", def.parent)];
    }
    if rules.overloads {
        return Vec::new();
    }
    let spaces = if rules.dynamic && !rules.declares_namespaces() { None } else { Some(def.spaces) };
    let mut keys = vec![format!(
        "{path} {} {spaces:?} {}",
        def.parent,
        def.flags.has(Flags::STATIC) && matches!(rules.modules, Some(Modules::Node | Modules::RUBY))
    )];
    let parent = resolver.parent(own);
    match rules.modules {
        Some(Modules::Go) if def.parent == FILE || resolver.def(parent).is(Kind::Impl) => {
            let owner = if def.parent == FILE { "" } else { resolver.name(parent) };
            // A package may have any number of `init`, and a folder may hold a second package for its tests.
            let package = resolver.name(own.with(FILE));
            keys.extend(
                (resolver.name(own) != "init").then(|| format!("{}/ {package} {owner}", modules::folder_of(path))),
            );
        }
        Some(Modules::Include) if resolver.is_linked(own) => keys.push("linked".into()),
        Some(Modules::Lua) if def.parent == FILE && !def.flags.has(Flags::PRIVATE) => keys.push("global".into()),
        // A stub describes the module beside it.
        Some(Modules::Python) if def.parent == FILE => keys.push(path.trim_end_matches('i').into()),
        _ => {}
    }
    keys
}
