//! What a use means.

use std::cmp::Reverse;

use rustc_hash::FxHashMap;

use super::{Confidence, Role, Target, by_name};
use crate::db::{self, Db, DefRef, Entity, File, Miss, Resolved, Resolver, Unit, View, modules};
use crate::syntax::model::{Expr, FILE, Flags, Sort, Spaces};
use crate::syntax::{Facts, Kind, Use};
use crate::text::{Span, words};

/// How many `possible` definitions stand in for an unknown one.
const MAX_POSSIBLE: usize = 5;

#[derive(Clone, Debug, PartialEq)]
pub struct UseSite {
    pub span: Span,
    pub role: Role,
    pub meaning: Meaning,
    pub is_on_super: bool,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Meaning {
    /// Never empty, the best first, each `exact` or `likely`.
    Targets(Vec<Target>),
    /// Surely or probably not defined in the workspace.
    Outside,
    /// The receiver's type is not known. `possible_targets` lists what it could be.
    Unknown,
    /// A module of the workspace is missing, or lacks the name.
    Unresolved,
}

/// The definitions of the name at `offset`, the best first. On a definition's own name, that definition.
pub fn definitions_at(db: &dyn Db, view: View, file: File, offset: u32) -> Vec<Target> {
    let mut resolver = Resolver::at(db, view, file, &db::facts(db, view, file).model);
    let (entities, confidence) = entities_at(db, view, &mut resolver, file, offset);
    let mut targets = Vec::new();
    for (entity, confidence) in with_bodies(db, view, &resolver, file, entities, confidence) {
        let entity = match entity {
            Entity::Def(def) => Entity::Def(resolver.module_body(def).unwrap_or(def)),
            package => package,
        };
        targets.extend(target_of(db, view, &resolver, entity, confidence).filter(|it| !targets.contains(it)));
    }
    targets
}

/// Prototypes and signatures where there are any, else the definitions.
pub fn declarations_at(db: &dyn Db, view: View, file: File, offset: u32) -> Vec<Target> {
    let mut resolver = Resolver::at(db, view, file, &db::facts(db, view, file).model);
    let (mut entities, confidence) = entities_at(db, view, &mut resolver, file, offset);
    if let Some(&Entity::Def(def)) = entities.first() {
        entities.extend(namesakes(db, view, &resolver, def).into_iter().map(Entity::Def));
    }
    let is_declaration =
        |it: &Entity| matches!(it, Entity::Def(def) if resolver.def(*def).flags.has(Flags::DECLARATION));
    let mut targets = Vec::new();
    for entity in entities.into_iter().filter(is_declaration) {
        targets.extend(target_of(db, view, &resolver, entity, confidence).filter(|it| !targets.contains(it)));
    }
    if targets.is_empty() { definitions_at(db, view, file, offset) } else { targets }
}

/// The workspace's types in the type of the name at `offset`: for a `Vec<Order>`, that is `Order`.
pub fn type_definitions_at(db: &dyn Db, view: View, file: File, offset: u32) -> Vec<Target> {
    let mut resolver = Resolver::at(db, view, file, &db::facts(db, view, file).model);
    let (entities, confidence) = entities_at(db, view, &mut resolver, file, offset);
    let Some(&Entity::Def(def)) = entities.first() else { return Vec::new() };
    resolver.types_in(def).into_iter().filter_map(|def| Target::of_def(db, view, def, confidence)).collect()
}

/// Every use that starts in `span`, in order. The keys of literals whose type is unknown are left out.
pub fn uses_in(db: &dyn Db, view: View, file: File, span: Span) -> Vec<UseSite> {
    let facts = db::facts(db, view, file);
    let mut resolver = Resolver::at(db, view, file, &facts.model);
    let uses = &facts.uses[facts.uses.partition_point(|found| found.span.start < span.start)..];
    let (mut sites, mut meanings) = (Vec::new(), FxHashMap::default());
    for found in uses.iter().take_while(|found| found.span.start < span.end) {
        let meaning = meanings.entry(found.expr).or_insert_with(|| meaning_of(db, view, &mut resolver, file, found));
        sites.extend(meaning.clone().map(|meaning| UseSite {
            span: found.span,
            role: found.role,
            meaning,
            is_on_super: facts.model.is_on_super(found.expr),
        }));
    }
    sites
}

fn meaning_of(db: &dyn Db, view: View, resolver: &mut Resolver, file: File, used: &Use) -> Option<Meaning> {
    let resolved = resolver.resolve(used.expr);
    let is_label = matches!(resolver.model(Unit::File(file)).expr(used.expr), Expr::Key { .. } | Expr::Keyword { .. });
    Some(match resolved.miss {
        _ if !resolved.entities.is_empty() => {
            let sure = confidence_of(&resolved);
            let entities = with_bodies(db, view, resolver, file, resolved.entities, sure).into_iter();
            let targets: Vec<Target> =
                entities.filter_map(|(it, sure)| target_of(db, view, resolver, it, sure)).collect();
            if targets.is_empty() { Meaning::Outside } else { Meaning::Targets(targets) }
        }
        _ if is_label => return None,
        Miss::Outside | Miss::Foreign => Meaning::Outside,
        Miss::Missing => Meaning::Unresolved,
        Miss::None | Miss::Unknown => Meaning::Unknown,
    })
}

/// The members called `name` that a use in `file` could mean, the nearest first.
pub fn possible_targets(db: &dyn Db, view: View, file: File, name: &str) -> Vec<Target> {
    let resolver = Resolver::new(db, view);
    let members = members_named(db, view, &resolver, file, name, Spaces::ALL);
    members.into_iter().filter_map(|def| Target::of_def(db, view, def, Confidence::Possible)).collect()
}

pub(super) fn confidence_of(resolved: &Resolved) -> Confidence {
    if resolved.is_guess { Confidence::Likely } else { Confidence::Exact }
}

fn target_of(db: &dyn Db, view: View, resolver: &Resolver, entity: Entity, confidence: Confidence) -> Option<Target> {
    let def = match entity {
        Entity::Def(def) => def,
        Entity::Package(..) => DefRef::new(*resolver.files_of(entity).first()?, FILE),
    };
    Target::of_def(db, view, def, confidence)
}

/// A cursor may also stand just after a name.
fn use_at(facts: &Facts, offset: u32) -> impl Iterator<Item = &Use> {
    let started = &facts.uses[..facts.uses.partition_point(|found| found.span.start <= offset)];
    let span = started.last().map(|last| last.span).filter(|span| offset <= span.end);
    started[started.partition_point(|found| Some(found.span) < span)..]
        .iter()
        .filter(move |found| Some(found.span) == span)
}

fn entities_at(db: &dyn Db, view: View, resolver: &mut Resolver, file: File, offset: u32) -> (Vec<Entity>, Confidence) {
    let facts = db::facts(db, view, file);
    let offset = db::text(db, view, file).map_or(offset, |text| words::past_sigil(&text, offset));
    let holds = |span: Span| span.start <= offset && offset <= span.end && span.start < span.end;
    let defined =
        (0..).zip(&facts.places).find(|(id, place)| holds(place.name) && !facts.model.def(*id).is(Kind::Impl));
    let defined = defined.map(|(id, place)| (DefRef::new(file, id), place.name));
    let mut unknown = None;
    for found in use_at(facts, offset).filter(|found| defined.is_none_or(|(_, name)| name.start <= found.span.start)) {
        // In the pattern `{ a }`, the variable is what one means.
        if defined.is_some_and(|(def, _)| resolver.def(def).is(Kind::Variable)) {
            break;
        }
        // And in `attr_reader :a`, the attribute.
        if defined.is_some() && matches!(facts.model.expr(found.expr), Expr::Member { space: Spaces::SIGIL, .. }) {
            break;
        }
        let resolved = resolver.resolve(found.expr);
        if !resolved.entities.is_empty() {
            return (resolved.entities.clone(), confidence_of(&resolved));
        }
        unknown = unknown.or((resolved.miss == Miss::Unknown).then_some(found));
    }
    if let Some((def, _)) = defined {
        let resolved = resolver.resolve_def(def);
        return (resolved.entities.clone(), confidence_of(&resolved));
    }
    let member = unknown.and_then(|found| {
        let expr = match facts.model.expr(found.expr) {
            Expr::Call { callee, .. } => facts.model.expr(callee),
            other => other,
        };
        match if let Expr::Apply { of, .. } = expr { facts.model.expr(of) } else { expr } {
            Expr::Name { name, space, .. } if resolver.rules(Unit::File(file)).modules.is_none() => {
                Some((facts.model.name(name), space))
            }
            Expr::Member { name, space, .. } => Some((facts.model.name(name), space)),
            Expr::Key { name, .. } if !resolver.rules(Unit::File(file)).dynamic => {
                Some((facts.model.name(name), Spaces::VALUE))
            }
            _ => None,
        }
    });
    let mut candidates = match member {
        Some((name, space)) if !resolver.prelude_has_member(Unit::File(file), name) => {
            members_named(db, view, resolver, file, name, space)
        }
        _ => Vec::new(),
    };
    // Where nothing has a declared type, `site.config` most probably means that of `Site`.
    if let Some(receiver) =
        unknown.filter(|_| resolver.rules(Unit::File(file)).self_calls).and_then(|it| receiver_name(facts, it))
    {
        let class = receiver.replace('_', "");
        candidates.sort_by_key(|&def| !resolver.name(resolver.parent(def)).eq_ignore_ascii_case(&class));
    }
    (candidates.into_iter().take(MAX_POSSIBLE).map(Entity::Def).collect(), Confidence::Possible)
}

/// `b` in `a.b.c`.
fn receiver_name<'a>(facts: &'a Facts, used: &Use) -> Option<&'a str> {
    let Expr::Member { of, .. } = facts.model.expr(used.expr) else { return None };
    facts.model.last_name(of)
}

fn members_named(db: &dyn Db, view: View, resolver: &Resolver, from: File, name: &str, space: Spaces) -> Vec<DefRef> {
    if by_name::outlined_language(db, view, from).is_some() {
        return by_name::definitions(db, view, from, name, space);
    }
    let system = modules::family_of(db, view, from);
    let mut files = db::files_defining(db, view, name.to_owned()).to_vec();
    files.retain(|&file| file != from && modules::family_of(db, view, file) == system);
    let own = resolver.model(Unit::File(from));
    let mut members = Vec::new();
    for file in std::iter::once(from).chain(files) {
        let model = resolver.model(Unit::File(file));
        let is_member = |&(id, def): &(u32, &crate::syntax::model::Def)| {
            let in_type =
                (!model.def(def.parent).is(Kind::Module) || def.receiver != 0) && !def.flags.has(Flags::LOCAL);
            in_type && def.spaces.meets(space) && def.sort != Sort::Import && model.def_name(id) == name
        };
        members.extend(model.defs().filter(is_member).map(|(id, _)| DefRef::new(file, id)));
    }
    members.sort_by_cached_key(|&def| {
        let class = resolver.name(resolver.parent(def));
        let is_mentioned = !class.is_empty() && own.defs().any(|(id, _)| own.def_name(id) == class);
        let closeness = def.file().map(|file| modules::closeness(file.path(db), from.path(db)));
        let flags = resolver.def(def).flags;
        (Reverse(is_mentioned), flags.has(Flags::UNLIKELY), Reverse(closeness), !flags.has(Flags::PUBLIC))
    });
    members
}

/// The other declarations and definitions of the same thing.
pub(super) fn namesakes(db: &dyn Db, view: View, resolver: &Resolver, def: DefRef) -> Vec<DefRef> {
    if resolver.rules(def.unit).declares_namespaces() {
        return resolver.redeclarations(def);
    }
    let name = resolver.name(def);
    let mut containers = vec![resolver.parent(def)];
    if resolver.is_linked(def) {
        let files = db::files_defining(db, view, name.to_owned()).iter();
        containers.extend(files.filter(|&&file| Some(file) != def.file()).map(|&file| DefRef::new(file, FILE)));
    }
    let named = containers
        .into_iter()
        .flat_map(|it| resolver.model(it.unit).members_named(it.id, name).iter().map(move |&id| it.with(id)));
    named.filter(|&other| other != def && resolver.is_same_thing(def, other)).collect()
}

/// Puts the definitions of a prototype in its place.
fn with_bodies(
    db: &dyn Db,
    view: View,
    resolver: &Resolver,
    from: File,
    entities: Vec<Entity>,
    confidence: Confidence,
) -> Vec<(Entity, Confidence)> {
    let is_declaration = |def: DefRef| resolver.def(def).flags.has(Flags::DECLARATION);
    if let Some(&Entity::Def(first)) = entities.first()
        && is_declaration(first)
        && (resolver.is_linked(first) || resolver.def(first).is(Kind::Function))
    {
        let mut bodies = namesakes(db, view, resolver, first);
        bodies.retain(|&def| !is_declaration(def));
        let near = first.file().unwrap_or(from).path(db);
        bodies.sort_by_key(|&def| {
            (resolver.is_unlikely(def), Reverse(def.file().map(|it| modules::closeness(it.path(db), near))))
        });
        let confidence = if bodies.len() > 1 { confidence.min(Confidence::Likely) } else { confidence };
        if !bodies.is_empty() {
            return bodies.into_iter().map(|def| (Entity::Def(def), confidence)).collect();
        }
    }
    entities.into_iter().map(|entity| (entity, confidence)).collect()
}
